//! A problem as flat arrays, which is all that the engines see.

use std::ops::Range;
use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3;

use super::{FlatLists, OptionId};
use crate::error::{Error, ErrorKind};

/// How often an item is to be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Demand {
    pub low: u32,
    pub high: u32,
    pub primary: bool,
}

impl Demand {
    pub(crate) const ONCE: Self = Self { low: 1, high: 1, primary: true };
    pub(crate) const SECONDARY: Self = Self { low: 0, high: 1, primary: false };
}

/// One item of one option.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub item: u32,
    /// Numbers the problem's distinct (item, colour) pairs from 1. Zero is no colour.
    pub color_id: u32,
}

impl Entry {
    /// Whether this entry rules out another for the same item, where that has room for one option.
    pub(crate) fn clashes(self, other_color_id: u32) -> bool {
        self.color_id == 0 || self.color_id != other_color_id
    }
}

/// Items and options are numbered from 0, in the order the builder got them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub(super) demands: Vec<Demand>,
    /// The entries of each option.
    pub(super) entries: FlatLists<Entry>,
    pub(super) costs: Vec<i64>,
    /// For each colour id, the number of its colour as the builder got it.
    pub(super) colors: Vec<u32>,
    pub(super) has_secondary_items: bool,
    pub(super) has_multiplicities: bool,
    /// The options of each item. Built on first use, since a small search is over before it pays.
    columns: OnceLock<FlatLists<u32>>,
}

impl Model {
    pub(crate) fn item_count(&self) -> usize {
        self.demands.len()
    }

    pub(crate) fn option_count(&self) -> usize {
        self.costs.len()
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.total()
    }

    pub(crate) fn has_colors(&self) -> bool {
        self.color_id_count() > 0
    }

    /// The highest [`Entry::color_id`].
    pub(crate) fn color_id_count(&self) -> usize {
        self.colors.len()
    }

    /// The number of the [`Color`](crate::Color) that a colour id was made from.
    pub(crate) fn color(&self, color_id: u32) -> u32 {
        self.colors[color_id as usize - 1]
    }

    /// Whether some primary item has bounds other than `1..=1`.
    pub(crate) fn has_multiplicities(&self) -> bool {
        self.has_multiplicities
    }

    pub(crate) fn items(&self) -> Range<u32> {
        0..self.item_count() as u32
    }

    pub(crate) fn options(&self) -> Range<u32> {
        0..self.option_count() as u32
    }

    #[inline]
    pub(crate) fn demand(&self, item: u32) -> Demand {
        self.demands[item as usize]
    }

    #[inline]
    pub(crate) fn cost(&self, option: u32) -> i64 {
        self.costs[option as usize]
    }

    /// Where an option's entries stand among all entries.
    #[inline]
    pub(crate) fn span(&self, option: u32) -> Range<usize> {
        self.entries.span(option as usize)
    }

    #[inline]
    pub(crate) fn entries(&self, option: u32) -> &[Entry] {
        &self.entries[option]
    }

    /// An option without a primary item keeps its number, but is never chosen.
    #[inline]
    pub(crate) fn is_usable(&self, option: u32) -> bool {
        let is_primary = |entry: &Entry| self.demand(entry.item).primary;
        if self.has_secondary_items {
            self.entries(option).iter().any(is_primary)
        } else {
            !self.span(option).is_empty()
        }
    }

    /// The usable options that hold an item, ascending.
    pub(crate) fn options_of(&self, item: u32) -> &[u32] {
        &self.columns.get_or_init(|| self.transpose())[item]
    }

    fn transpose(&self) -> FlatLists<u32> {
        let usable = self.options().filter(|&option| self.is_usable(option));
        self.entries.transpose_of(usable, self.item_count(), |entry| entry.item)
    }

    /// The number of an option that a caller names.
    pub(crate) fn index_of(&self, option: OptionId) -> Result<u32, Error> {
        if option.index() < self.option_count() {
            return Ok(option.index() as u32);
        }
        let message = format!("the problem has only {} options", self.option_count());
        Err(Error::new(ErrorKind::UnknownOption, message).at_option(option.index()))
    }

    /// Identifies the problem in stored jobs, so what is hashed here can never change.
    pub(crate) fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut put = |number: i64| hasher.update(&number.to_le_bytes());
        put(self.item_count() as i64);
        for demand in &self.demands {
            put(demand.low.into());
            put(demand.high.into());
            put(demand.primary.into());
        }
        for option in self.options() {
            put(self.cost(option));
            put(self.entries(option).len() as i64);
            for entry in self.entries(option) {
                put(entry.item.into());
                put(entry.color_id.into());
            }
        }
        hasher.digest128()
    }
}
