//! A document in the making: what all parsers collect.

use super::decimal::{CostScale, Decimal, UNSCALABLE};
use super::names::Texts;
use super::{Document, Format};
use crate::text::{Line, ReadError};
use crate::{Builder, Error, ErrorKind, Item};

const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub(super) struct Draft {
    pub(super) builder: Builder,
    pub(super) items: Vec<Item>,
    scale: CostScale,
    options: Texts,
    /// The line of each option, for faults that show only when the problem is complete.
    lines: Vec<usize>,
    warnings: Vec<ReadError>,
}

impl Draft {
    pub(super) fn option_count(&self) -> usize {
        self.lines.len()
    }

    /// Declares primary items until there are so many.
    pub(super) fn declare_items(&mut self, count: usize) {
        self.items.resize_with(count, || self.builder.primary());
    }

    /// Keeps the words of the next option.
    pub(super) fn note_option(&mut self, line: usize, text: &str) {
        self.options.push(text);
        self.lines.push(line);
    }

    /// Gives the option that was added last its cost. `None` is one that is out of all range.
    pub(super) fn set_cost(&mut self, cost: Option<Decimal>) -> Result<(), ReadError> {
        let (last, earlier) = self.builder.costs_mut().split_last_mut().expect("it was added");
        let option = earlier.len();
        match cost.and_then(|cost| self.scale.admit(cost, earlier)) {
            Some(cost) => *last = cost,
            None => return Err(at_option(&self.options, &self.lines, option, UNSCALABLE.into())),
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: impl FnOnce() -> ReadError) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(warning()),
            MAX_WARNINGS => self.warnings.push(warning().with_fix("later warnings are left out")),
            _ => {}
        }
    }

    pub(super) fn warn_never_chosen(&mut self, option: usize) {
        if self.warnings.len() <= MAX_WARNINGS {
            let message =
                format!("option {} has no primary item, so it is never chosen", option + 1);
            let warning = at_option(&self.options, &self.lines, option, message);
            self.warn(|| warning);
        }
    }

    /// Places an error of the builder at the option that it names.
    pub(super) fn place(&self, error: &Error) -> ReadError {
        place(&self.options, &self.lines, self.scale, error)
    }

    pub(super) fn finish(self, format: Format, items: Texts) -> Result<Document, ReadError> {
        let problem = self.builder.build();
        Ok(Document {
            problem: problem
                .map_err(|error| place(&self.options, &self.lines, self.scale, &error))?,
            format,
            items,
            colors: Texts::default(),
            options: self.options,
            scale: self.scale,
            warnings: self.warnings,
        })
    }
}

fn place(options: &Texts, lines: &[usize], scale: CostScale, error: &Error) -> ReadError {
    let message = match error.kind() {
        ErrorKind::CostOverflow if scale.places() > 0 => format!("a total of {UNSCALABLE}"),
        // The builder's own message counts options from 0.
        ErrorKind::CostOverflow => "a total of costs could overflow 64 bits".into(),
        _ => error.to_string(),
    };
    at_option(options, lines, error.option_index().unwrap_or(usize::MAX), message)
}

fn at_option(options: &Texts, lines: &[usize], option: usize, message: String) -> ReadError {
    match lines.get(option).zip(options.get(option)) {
        Some((&number, text)) => Line { number, text }.error_at(text, message),
        None => ReadError::whole_input(message),
    }
}
