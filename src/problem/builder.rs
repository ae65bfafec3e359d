//! Builds a problem, and refuses what would make it meaningless.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use foldhash::HashMap;

use super::{Color, Demand, Entry, FlatLists, Item, Model, OptionId, Problem, costs};
use crate::error::{Error, ErrorKind};

/// Items, options and entries share one range of `u32` node numbers in the engines.
const MAX_SIZE: usize = 1 << 30;

/// Collects the items and options of a [`Problem`].
///
/// ```
/// use gavotte::{Color, Problem};
///
/// let mut builder = Problem::builder();
/// let task = builder.primary();
/// let shift = builder.primary_between(1..=3);
/// let room = builder.secondary();
/// builder.option().items([task, shift]).colored(room, Color::new(2)).cost(7).add()?;
/// let problem = builder.build()?;
/// assert_eq!(problem.option_count(), 1);
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    model: Model,
    tag: u32,
    /// The [`Entry::color_id`] of each item and colour that have been used together.
    color_ids: HashMap<(u32, Color), u32>,
    /// For each item, the last attempt at an option that listed it.
    last_listed: Vec<u64>,
    /// The options that have been started, whether or not they were added.
    attempts: u64,
}

impl Default for Builder {
    fn default() -> Self {
        Self::with_capacity(0, 0, 0)
    }
}

impl Builder {
    /// A builder with room for `items` items, and `options` options that list `entries` together.
    pub fn with_capacity(items: usize, options: usize, entries: usize) -> Self {
        static NEXT_TAG: AtomicU32 = AtomicU32::new(0);
        let mut model = Model::default();
        model.demands.reserve(items);
        model.costs.reserve(options);
        model.entries = FlatLists::with_capacity(options, entries);
        Self {
            model,
            tag: NEXT_TAG.fetch_add(1, Ordering::Relaxed),
            color_ids: HashMap::default(),
            last_listed: Vec::with_capacity(items),
            attempts: 0,
        }
    }

    /// Declares an item that is covered exactly once.
    #[inline]
    pub fn primary(&mut self) -> Item {
        self.declare(Demand::ONCE)
    }

    /// Declares an item that is covered by any number of options within `bounds`.
    ///
    /// [`build`](Self::build) refuses bounds that are empty or end at zero.
    pub fn primary_between(&mut self, bounds: RangeInclusive<u32>) -> Item {
        let (low, high) = bounds.into_inner();
        self.declare(Demand { low, high, primary: true })
    }

    /// Declares an item that is covered once at most, or by options that agree on its colour.
    pub fn secondary(&mut self) -> Item {
        self.declare(Demand::SECONDARY)
    }

    #[inline]
    fn declare(&mut self, demand: Demand) -> Item {
        self.last_listed.push(0);
        Item::new(self.model.push_item(demand), self.tag)
    }

    /// Starts an option. One without a primary item keeps its id, but is never chosen. So a search
    /// refuses to require it, or to optimise if its cost would improve the answer.
    #[inline]
    pub fn option(&mut self) -> OptionBuilder<'_> {
        self.model.entries.discard_open_list();
        self.attempts += 1;
        OptionBuilder { builder: self, cost: 0, fault: None }
    }

    /// Adds an option with none of the checks of [`option`](Self::option), for an adapter whose own
    /// numbering makes its `items` distinct and declared.
    #[inline]
    pub(crate) fn add_trusted(&mut self, items: impl IntoIterator<Item = usize>, cost: i64) {
        let entries = items.into_iter().map(|item| Entry { item: item as u32, color_id: 0 });
        self.model.entries.discard_open_list();
        self.model.push_option(entries, cost);
    }

    /// The costs of the options so far, for a reader that learns their scale as it goes.
    pub(crate) fn costs_mut(&mut self) -> &mut [i64] {
        &mut self.model.costs
    }

    /// Finishes the problem.
    ///
    /// # Errors
    ///
    /// If an item has bad bounds, a total of costs could overflow, or items, options and the items
    /// of all options together number more than 2^30.
    pub fn build(mut self) -> Result<Problem, Error> {
        self.model.entries.discard_open_list();
        let mut model = self.model;
        if model.item_count() + model.option_count() + model.entry_count() > MAX_SIZE {
            return Err(too_large());
        }
        let is_bad = |demand: &Demand| demand.low > demand.high || demand.high == 0;
        if let Some(item) = model.demands.iter().position(is_bad) {
            let Demand { low, high, .. } = model.demands[item];
            let message = format!("the bounds {low}..={high} allow no option");
            return Err(Error::new(ErrorKind::InvalidBounds, message).at_item(item));
        }
        costs::refuse_overflow(&model)?;
        model.colors = vec![0; self.color_ids.len()];
        for ((_, color), color_id) in self.color_ids {
            model.colors[color_id as usize - 1] = color.number();
        }
        Ok(Problem { model: Arc::new(model), builder_tag: self.tag })
    }
}

fn too_large() -> Error {
    let message = format!("a problem holds at most {MAX_SIZE} items, options and entries");
    Error::new(ErrorKind::TooLarge, message)
}

/// An option in the making, from [`Builder::option`].
#[derive(Debug)]
#[must_use = "an option is not part of the problem until `add` is called"]
pub struct OptionBuilder<'a> {
    pub(super) builder: &'a mut Builder,
    cost: i128,
    /// The first mistake and its item, kept for `add` so that calls can be chained.
    fault: Option<(ErrorKind, u32)>,
}

impl OptionBuilder<'_> {
    /// Adds an item.
    #[inline]
    pub fn item(mut self, item: Item) -> Self {
        self.push(item, 0);
        self
    }

    /// Adds several items.
    #[inline]
    pub fn items(mut self, items: impl IntoIterator<Item = Item>) -> Self {
        for item in items {
            self.push(item, 0);
        }
        self
    }

    /// Adds a secondary item with a colour.
    pub fn colored(mut self, item: Item, color: Color) -> Self {
        let color_ids = &mut self.builder.color_ids;
        let next_color_id = color_ids.len() as u32 + 1;
        let color_id = *color_ids.entry((item.index, color)).or_insert(next_color_id);
        self.push(item, color_id);
        self
    }

    /// Adds to the option's cost, which starts at 0.
    #[inline]
    pub fn cost(mut self, cost: i64) -> Self {
        self.cost += i128::from(cost);
        self
    }

    /// Puts the option into the problem.
    ///
    /// # Errors
    ///
    /// If an item is from another builder, listed twice, or primary and coloured, or if the cost
    /// overflows. The option is then left out, and the builder can go on.
    #[inline]
    pub fn add(self) -> Result<OptionId, Error> {
        let model = &mut self.builder.model;
        let index = model.option_count();
        match (self.fault, i64::try_from(self.cost)) {
            (None, Ok(cost)) if model.entry_count() + index <= MAX_SIZE => {
                model.entries.close_list();
                model.costs.push(cost);
                Ok(OptionId::new(index))
            }
            (fault, cost) => Err(refusal(fault, cost.is_ok(), index)),
        }
    }

    /// Adds an entry or notes its fault. It makes no `Error`, so that the option stays in
    /// registers.
    #[inline(always)]
    fn push(&mut self, item: Item, color_id: u32) {
        let builder = &mut *self.builder;
        let attempt = builder.attempts;
        let kind = match builder.last_listed.get_mut(item.index()) {
            None => ErrorKind::UnknownItem,
            Some(_) if item.builder_tag != builder.tag => ErrorKind::UnknownItem,
            Some(last) if *last == attempt => ErrorKind::RepeatedItem,
            Some(_) if color_id != 0 && builder.model.demand(item.index).primary => {
                ErrorKind::ColoredPrimary
            }
            Some(last) => {
                *last = attempt;
                return builder.model.entries.push_value(Entry { item: item.index, color_id });
            }
        };
        self.fault = self.fault.or(Some((kind, item.index)));
    }
}

#[cold]
fn refusal(fault: Option<(ErrorKind, u32)>, cost_fits: bool, option: usize) -> Error {
    let error = match fault {
        Some((kind, item)) => {
            let message = match kind {
                ErrorKind::UnknownItem => "the item was declared by another builder",
                ErrorKind::RepeatedItem => "an option lists an item twice",
                _ => "only a secondary item can have a colour",
            };
            Error::new(kind, message).at_item(item as usize)
        }
        None if cost_fits => too_large(),
        None => costs::overflow(),
    };
    error.at_option(option)
}
