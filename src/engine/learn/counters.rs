//! The items with multiplicities, each as a count of the options that it still needs and has room
//! for.

use super::layout::{Layout, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counter {
    /// Below 1 once the lower bound is met.
    pub need: i64,
    pub room: u32,
    /// The options that it can lose and still meet the lower bound.
    pub spare: i64,
}

pub(super) struct Counters {
    first_slot: u32,
    counters: Vec<Counter>,
    /// Slots that may have no option to spare.
    pub tight: Vec<u32>,
}

impl Counters {
    pub(super) fn new(layout: &Layout, tallies: &[Tally]) -> Self {
        let slots = layout.counter_slots();
        let mut all = Self {
            first_slot: slots.start,
            counters: vec![Counter::default(); slots.len()],
            tight: slots.clone().collect(),
        };
        for item in layout.model().items().filter(|&item| slots.contains(&layout.slot_of(item))) {
            let slot = layout.slot_of(item);
            let demand = layout.model().demand(item);
            let need = i64::from(demand.low);
            let size = i64::from(tallies[slot as usize].size());
            *all.get_mut(slot) = Counter { need, room: demand.high, spare: size - need };
        }
        all
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.counters.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, slot: u32) -> Counter {
        self.counters[(slot - self.first_slot) as usize]
    }

    #[inline]
    fn get_mut(&mut self, slot: u32) -> &mut Counter {
        &mut self.counters[(slot - self.first_slot) as usize]
    }

    /// Counts a taken option, and says whether the item is now full.
    pub(super) fn take(&mut self, slot: u32) -> bool {
        let counter = self.get_mut(slot);
        counter.need -= 1;
        counter.room -= 1;
        counter.room == 0
    }

    pub(super) fn untake(&mut self, layout: &Layout, option: u32) {
        for slot in layout.counters(option) {
            let counter = self.get_mut(slot);
            counter.need += 1;
            counter.room += 1;
        }
    }

    pub(super) fn hide(&mut self, layout: &Layout, option: u32) {
        for slot in layout.counters(option) {
            self.get_mut(slot).spare -= 1;
            // It is queued once when it becomes tight, and once when it becomes short.
            if matches!(self.get(slot).spare, -1 | 0) {
                self.tight.push(slot);
            }
        }
    }

    pub(super) fn unhide(&mut self, layout: &Layout, option: u32) {
        for slot in layout.counters(option) {
            self.get_mut(slot).spare += 1;
        }
    }
}
