//! Puts a model together from items and options that need no checking.

use super::{Demand, Entry, Model};

impl Model {
    /// Adds an item, and returns its number.
    #[inline]
    pub(crate) fn push_item(&mut self, demand: Demand) -> u32 {
        self.has_secondary_items |= !demand.primary;
        self.has_multiplicities |= demand.primary && demand != Demand::ONCE;
        self.demands.push(demand);
        self.item_count() as u32 - 1
    }

    /// Adds the colour ids of an item whose colours are `0..count`, and returns the first of them.
    pub(crate) fn push_color_ids(&mut self, count: u32) -> u32 {
        let first = self.color_id_count() as u32 + 1;
        self.colors.extend(0..count);
        first
    }

    #[inline]
    pub(crate) fn push_option(&mut self, entries: impl IntoIterator<Item = Entry>, cost: i64) {
        self.entries.push(entries);
        self.costs.push(cost);
    }
}
