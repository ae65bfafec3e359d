//! Proofs of "none", "unique" and "optimal" that the checker VeriPB verifies.
//!
//! Each [`Claim`] comes down to "no solution beats this one". The [`formula`] states the problem as
//! linear constraints. A second search, on one thread and on the problem as it was given, then
//! writes to a [`log`] why no such solution exists. The checker makes every forced move by itself,
//! so the log has only nogoods and sums of constraints, and the inner loops know nothing of it.
//!
//! | Method | Logs | Read |
//! |---|---|---|
//! | Farkas, parity | one sum | [`refuters`] |
//! | learning | each nogood | [`learning`] |
//! | depth-first search | a nogood for each finished branch | [`walking`] |
//! | branch and bound | that, and a sum for the prices of each node | [`bounding`] |
//!
//! The methods race, each with a log of its own, and the first whole log is the proof.

mod bounding;
mod claim;
mod formula;
mod learning;
mod log;
mod refuters;
mod sum;
#[cfg(test)]
mod tests;
mod walking;

use std::io::{self, BufWriter};
use std::sync::OnceLock;

use tempfile::NamedTempFile;

pub(crate) use bounding::{Bounding, PriceSource};
pub use claim::Claim;
use formula::Formula;
pub(crate) use learning::Learning;
pub(crate) use refuters::Refuting;
pub(crate) use walking::Walking;

use crate::error::{Error, ErrorKind};
use crate::relax::Root;
use crate::search::Task;

/// Makes a file that is removed again unless it is given a name.
type NewDraft<'a> = &'a (dyn Fn() -> io::Result<NamedTempFile> + Sync);

/// What a method ends with: its whole log, or why there will be none.
pub(crate) type Written = Result<NamedTempFile, Error>;

/// A claim about a task, and what the methods that try to prove it share.
pub(crate) struct Case<'a> {
    pub task: &'a Task,
    pub claim: &'a Claim,
    formula: Formula<'a>,
    new_draft: NewDraft<'a>,
    /// For each [`PriceSource`], the root once it is priced, where its tree can borrow it.
    roots: [OnceLock<Root>; 2],
}

impl<'a> Case<'a> {
    /// Any solution in the claim must be one of the task.
    pub(crate) fn new(task: &'a Task, claim: &'a Claim, new_draft: NewDraft<'a>) -> Self {
        let formula = Formula::new(&task.model, &task.scope, claim);
        Self { task, claim, formula, new_draft, roots: Default::default() }
    }

    pub(crate) fn write_formula(&self) -> io::Result<NamedTempFile> {
        let mut draft = (self.new_draft)()?;
        let mut writer = BufWriter::new(draft.as_file_mut());
        self.formula.write(&mut writer)?;
        writer.into_inner()?;
        Ok(draft)
    }
}

pub(crate) fn unwritten(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot be written: {error}"))
}
