//! A document in the making: what all parsers collect.

use super::decimal::{CostScale, Decimal, UNSCALABLE};
use super::document::{WrittenOptions, cause};
use super::names::Texts;
use super::{Document, Format};
use crate::text::ReadError;
use crate::{Builder, Error, Item};

const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub(super) struct Draft {
    pub(super) builder: Builder,
    pub(super) items: Vec<Item>,
    scale: CostScale,
    has_costs: bool,
    options: WrittenOptions,
    warnings: Vec<ReadError>,
    doubt: Option<ReadError>,
}

impl Draft {
    /// The number of options that have been noted.
    pub(super) fn option_count(&self) -> usize {
        self.options.texts.len()
    }

    /// Declares primary items until there are `count`.
    pub(super) fn declare_items(&mut self, count: usize) {
        self.items.resize_with(count, || self.builder.primary());
    }

    /// Keeps the words of the next option, for answers and for faults that show only later.
    pub(super) fn note_option(&mut self, line: usize, text: &str) {
        self.options.push(line, text);
    }

    /// Adds the next option, which holds the primary `items` with these indices.
    pub(super) fn add_option(
        &mut self,
        items: impl ExactSizeIterator<Item = usize>,
    ) -> Result<(), Error> {
        let is_empty = items.len() == 0;
        let option = self.builder.option().items(items.map(|item| self.items[item])).add()?;
        if is_empty {
            self.warn_never_chosen(option.index());
        }
        Ok(())
    }

    /// Gives the option that was added last its cost.
    pub(super) fn set_cost(&mut self, cost: Decimal) -> Result<(), ReadError> {
        self.has_costs = true;
        let (last, earlier) = self.builder.costs_mut().split_last_mut().expect("it was added");
        let Some(scaled) = self.scale.admit(cost, earlier) else {
            return Err(self.options.error_at(Some(earlier.len()), UNSCALABLE.into()));
        };
        *last = scaled;
        Ok(())
    }

    /// Notes a place that has a second reading. It is no error yet, or the input might pass for
    /// another format.
    pub(super) fn doubt(&mut self, doubt: impl FnOnce() -> ReadError) {
        self.doubt.get_or_insert_with(doubt);
    }

    pub(super) fn warn_never_chosen(&mut self, option: usize) {
        if self.warnings.len() > MAX_WARNINGS {
            return;
        }
        let message = format!("option {} has no primary item, so it is never chosen", option + 1);
        let mut warning = self.options.error_at(Some(option), message);
        if self.warnings.len() == MAX_WARNINGS {
            warning = warning.with_fix("later warnings are left out");
        }
        self.warnings.push(warning);
    }

    /// Places an error of the builder at the option that it names.
    pub(super) fn locate(&self, error: &Error) -> ReadError {
        self.options.error_at(error.option_index(), cause(error, self.scale))
    }

    pub(super) fn finish(mut self, format: Format, items: Texts) -> Result<Document, ReadError> {
        let built = std::mem::take(&mut self.builder).build();
        Ok(Document {
            problem: built.map_err(|error| self.locate(&error))?,
            format,
            items,
            colors: Texts::default(),
            options: self.options,
            scale: self.scale,
            has_costs: self.has_costs,
            warnings: self.warnings,
            doubt: self.doubt,
        })
    }
}
