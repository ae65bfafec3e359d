//! What is to be solved: items, the options that cover them, and solutions.

mod assemble;
mod builder;
mod check;
mod costs;
mod derived;
mod flat_lists;
mod ids;
mod labeled;
mod model;
mod reduce;
mod solution;

use std::sync::Arc;

pub use builder::{Builder, OptionBuilder};
pub(crate) use flat_lists::FlatLists;
pub use ids::{Color, Item, OptionId};
pub use labeled::{LabeledBuilder, LabeledOptionBuilder};
pub(crate) use model::{Demand, Entry, Model};
pub use solution::Solution;
pub(crate) use solution::as_lists;

/// An exact-cover problem: choose options so that every item is covered as often as it asks.
///
/// A problem never changes. It is cheap to clone, and can be searched any number of times, from
/// any thread.
///
/// ```
/// use gavotte::Problem;
///
/// let mut builder = Problem::builder();
/// let [a, b] = [builder.primary(), builder.primary()];
/// builder.option().item(a).add()?;
/// let both = builder.option().items([a, b]).add()?;
/// let problem = builder.build()?;
///
/// let solution = problem.search().first()?.complete()?.unwrap();
/// assert_eq!(solution.options(), [both]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Problem {
    model: Arc<Model>,
    builder_tag: u32,
}

impl Problem {
    /// Starts a problem whose items are handed out as ids. [`LabeledBuilder`] takes names instead.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The number of items, primary and secondary.
    pub fn item_count(&self) -> usize {
        self.model.item_count()
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.model.option_count()
    }

    /// The item at this place in the order of declaration, from 0.
    ///
    /// ```
    /// let mut builder = gavotte::Problem::builder();
    /// let only = builder.primary();
    /// let problem = builder.build()?;
    /// assert_eq!([problem.item_at(0), problem.item_at(1)], [Some(only), None]);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn item_at(&self, index: usize) -> Option<Item> {
        (index < self.item_count()).then(|| self.item(index as u32))
    }

    /// The items of an option, in the order they were added, or `None` if there is no such option.
    pub fn items_of(&self, option: OptionId) -> Option<impl ExactSizeIterator<Item = Item>> {
        let entries = self.model.entries(self.model.index_of(option).ok()?);
        Some(entries.iter().map(|entry| self.item(entry.item)))
    }

    /// The first primary item that is in fewer options than it needs, which rules out any solution.
    ///
    /// ```
    /// let mut builder = gavotte::Problem::builder();
    /// let lonely = builder.primary();
    /// assert_eq!(builder.build()?.starved_item(), Some(lonely));
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn starved_item(&self) -> Option<Item> {
        let model = &self.model;
        model
            .items()
            .find(|&item| model.options_of(item).len() < model.demand(item).low as usize)
            .map(|item| self.item(item))
    }

    pub(crate) fn item(&self, index: u32) -> Item {
        Item::new(index, self.builder_tag)
    }

    pub(crate) fn of_model(model: Arc<Model>) -> Self {
        Self { model, builder_tag: 0 }
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.model
    }
}

impl std::fmt::Debug for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Problem")
            .field("items", &self.item_count())
            .field("options", &self.option_count())
            .finish()
    }
}
