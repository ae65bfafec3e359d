//! A branching rule that learns from failures (Li, Yin and Li, 2021).
//!
//! An item's size is divided by the rate at which its branches have died at once, so the search
//! keeps to the tight part of a problem.

use crate::problem::Model;

/// Item sizes are multiplied by a factor from 1 to this.
pub(super) const MAX_FACTOR: u32 = 255;
/// The factor of an item that has not been branched on.
const NEUTRAL_FACTOR: u32 = 8;
/// With fewer items than this, plain sizes are the better guide.
const MANY_ITEMS: usize = 500;
/// With more options for each item than this on average, plain sizes are the better guide too.
const SPARSE_ITEM_SIZE: usize = 16;

pub(super) struct Failures {
    /// Empty until the first branch is recorded.
    items: Vec<Record>,
    item_count: usize,
    /// Where this is off, all items count alike.
    pub enabled: bool,
}

#[derive(Clone, Copy)]
struct Record {
    tries: f32,
    /// The fraction of them that failed.
    rate: f32,
}

/// What is assumed of an item before its first branch.
const UNTRIED: Record = Record { tries: 1.0, rate: 0.5 };

impl Failures {
    pub(super) fn new(model: &Model) -> Self {
        let items = model.item_count();
        let enabled = items >= MANY_ITEMS && model.entry_count() <= SPARSE_ITEM_SIZE * items;
        Self { items: Vec::new(), item_count: items, enabled }
    }

    /// Notes whether a branch on this item died at once.
    #[inline]
    pub(super) fn record(&mut self, item: u32, failed: bool) {
        if self.items.is_empty() {
            self.items = vec![UNTRIED; self.item_count];
        }
        let record = &mut self.items[item as usize];
        record.tries += 1.0;
        record.rate += (f32::from(u8::from(failed)) - record.rate) / record.tries;
    }

    /// What to multiply an item's size by. The more often it has failed, the less.
    #[inline]
    pub(super) fn factor(&self, item: u32) -> u32 {
        match self.items.get(item as usize) {
            Some(record) if self.enabled => {
                // On bits, a factor of zero would make the item look as if it had no option.
                ((NEUTRAL_FACTOR as f32 * UNTRIED.rate / record.rate) as u32).clamp(1, MAX_FACTOR)
            }
            _ => NEUTRAL_FACTOR,
        }
    }
}
