//! Builds a problem whose items are named by any hashable labels.

use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{Builder, Color, Item, OptionBuilder, OptionId, Problem};
use crate::error::{Error, ErrorKind};

impl Problem {
    /// The plainest kind of problem: every label that appears is to be covered exactly once.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options([vec!["a", "b"], vec!["a"], vec!["b"]])?;
    /// assert_eq!(problem.search().count()?.complete()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option lists a label twice.
    pub fn from_options<L: Hash + Eq>(
        options: impl IntoIterator<Item = impl IntoIterator<Item = L>>,
    ) -> Result<Self, Error> {
        let mut builder = LabeledBuilder::new();
        for labels in options {
            builder.option().items(labels).add()?;
        }
        builder.build()
    }
}

/// A [`Builder`] for items that have names. A label that was not declared is a primary item.
///
/// ```
/// use gavotte::{Color, LabeledBuilder};
///
/// let mut builder = LabeledBuilder::new();
/// builder.primary_between("Ann", 1..=2)?;
/// builder.secondary("hall")?;
/// builder.option().items(["Monday", "Ann"]).colored("hall", Color::new(1)).add()?;
/// builder.option().items(["Tuesday", "Ann"]).colored("hall", Color::new(1)).add()?;
/// assert_eq!(builder.build()?.search().count()?.complete()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LabeledBuilder<L> {
    builder: Builder,
    items: HashMap<L, Item>,
}

impl<L> Default for LabeledBuilder<L> {
    fn default() -> Self {
        Self { builder: Builder::default(), items: HashMap::default() }
    }
}

impl<L: Hash + Eq> LabeledBuilder<L> {
    /// A builder with no items and no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an item that is covered exactly once, even if no option names it.
    ///
    /// # Errors
    ///
    /// If the label was declared or used before, as for the other declarations.
    pub fn primary(&mut self, label: L) -> Result<Item, Error> {
        self.declare(label, Builder::primary)
    }

    /// Declares an item as [`Builder::primary_between`] does.
    pub fn primary_between(
        &mut self,
        label: L,
        bounds: RangeInclusive<u32>,
    ) -> Result<Item, Error> {
        self.declare(label, |builder| builder.primary_between(bounds))
    }

    /// Declares an item as [`Builder::secondary`] does.
    pub fn secondary(&mut self, label: L) -> Result<Item, Error> {
        self.declare(label, Builder::secondary)
    }

    fn declare(&mut self, label: L, new: impl FnOnce(&mut Builder) -> Item) -> Result<Item, Error> {
        if let Some(item) = self.items.get(&label) {
            let message = "a label is declared twice, or after its first use";
            return Err(Error::new(ErrorKind::RepeatedItem, message).at_item(item.index()));
        }
        let item = new(&mut self.builder);
        self.items.insert(label, item);
        Ok(item)
    }

    /// Starts an option.
    pub fn option(&mut self) -> LabeledOptionBuilder<'_, L> {
        LabeledOptionBuilder { option: self.builder.option(), items: &mut self.items }
    }

    /// Finishes the problem, as [`Builder::build`] does.
    pub fn build(self) -> Result<Problem, Error> {
        self.builder.build()
    }

    /// Finishes the problem, and hands back the label of each item, by its [`index`](Item::index).
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// builder.option().items(["tea", "cake"]).add()?;
    /// builder.primary("jam")?;
    /// let (problem, labels) = builder.build_with_labels()?;
    /// assert_eq!(labels, ["tea", "cake", "jam"]);
    /// assert_eq!(labels[problem.starved_item().unwrap().index()], "jam");
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn build_with_labels(self) -> Result<(Problem, Vec<L>), Error> {
        let mut labels = Vec::from_iter(self.items);
        labels.sort_unstable_by_key(|(_, item)| item.index());
        Ok((self.builder.build()?, labels.into_iter().map(|(label, _)| label).collect()))
    }
}

/// An option in the making, from [`LabeledBuilder::option`].
#[derive(Debug)]
#[must_use = "an option is not part of the problem until `add` is called"]
pub struct LabeledOptionBuilder<'a, L> {
    option: OptionBuilder<'a>,
    items: &'a mut HashMap<L, Item>,
}

impl<L: Hash + Eq> LabeledOptionBuilder<'_, L> {
    /// Adds an item.
    pub fn item(mut self, label: L) -> Self {
        let item = self.look_up(label);
        self.option = self.option.item(item);
        self
    }

    /// Adds several items.
    pub fn items(self, labels: impl IntoIterator<Item = L>) -> Self {
        labels.into_iter().fold(self, Self::item)
    }

    /// Adds an item that was declared secondary, with a colour.
    pub fn colored(mut self, label: L, color: Color) -> Self {
        let item = self.look_up(label);
        self.option = self.option.colored(item, color);
        self
    }

    /// Adds to the option's cost, which starts at 0.
    pub fn cost(mut self, cost: i64) -> Self {
        self.option = self.option.cost(cost);
        self
    }

    /// Puts the option into the problem, as [`OptionBuilder::add`] does.
    pub fn add(self) -> Result<OptionId, Error> {
        self.option.add()
    }

    fn look_up(&mut self, label: L) -> Item {
        let builder = &mut *self.option.builder;
        *self.items.entry(label).or_insert_with(|| builder.primary())
    }
}
