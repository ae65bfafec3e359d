//! Refuses a question whose answer would hang on an option that is never chosen.
//!
//! An option with no primary item is left out of every search. Whoever requires one, or gives it a
//! cost that would improve the answer, expects otherwise.

use super::{Goal, Search};
use crate::engine::Scope;
use crate::error::{Error, ErrorKind};

impl Search {
    pub(super) fn refuse_unusable_among(&self, required: &[u32]) -> Result<(), Error> {
        match required.iter().find(|&&option| !self.problem.model().is_usable(option)) {
            Some(&option) => Err(never_chosen(option, "is required")),
            None => Ok(()),
        }
    }

    pub(super) fn refuse_unusable_gain(&self, goal: Goal, scope: &Scope) -> Result<(), Error> {
        let better_sign = match goal {
            Goal::Count => return Ok(()),
            Goal::Minimize => -1,
            Goal::Maximize => 1,
        };
        let model = self.problem.model();
        let missed = model.options().find(|&option| {
            model.cost(option).signum() == better_sign
                && !model.is_usable(option)
                && scope.forbidden.binary_search(&option).is_err()
        });
        match missed {
            Some(option) => Err(never_chosen(option, "has a cost that would improve the answer")),
            None => Ok(()),
        }
    }
}

fn never_chosen(option: u32, expectation: &str) -> Error {
    let message = format!(
        "an option {expectation}, but has no primary item and so is never chosen; \
         give it one of its own that is covered 0 to 1 times"
    );
    Error::new(ErrorKind::NoPrimaryItem, message).at_option(option as usize)
}
