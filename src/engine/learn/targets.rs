//! Target phases: a decision repeats what the deepest position so far had for its item.
//!
//! So the search keeps near its best partial solution, and mends that instead of starting afresh.
//! That finds solutions sooner, but takes longer to prove that there are no more. So the targets
//! rest while exactly one solution is known, which may well be the only one.

use super::layout::Layout;
use super::trail::Trail;

const NO_TARGET: u32 = u32::MAX;

pub(super) struct Targets {
    /// For each slot, its option in the deepest position so far that had no conflict.
    options: Vec<u32>,
    /// The number of events in that position.
    deepest: usize,
    /// The events of the trail before this one are in `options` already.
    recorded: usize,
    solutions: u64,
}

impl Targets {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            options: vec![NO_TARGET; layout.slot_count()],
            deepest: 0,
            recorded: 0,
            solutions: 0,
        }
    }

    /// The target of a slot, if it has one that can still be taken.
    pub(super) fn live_option(&self, slot: usize, trail: &Trail) -> Option<u32> {
        if self.solutions == 1 {
            return None;
        }
        let option = self.options[slot];
        if option != NO_TARGET && trail.fate(option).is_live() { Some(option) } else { None }
    }

    /// At a conflict, records the position before the last decision if none was deeper.
    pub(super) fn note_conflict(&mut self, layout: &Layout, trail: &Trail) {
        let depth = trail.level_starts()[trail.level() - 1] as usize;
        if depth <= self.deepest {
            return;
        }
        for event in &trail.events()[self.recorded..depth] {
            if event.reason.takes() {
                layout.for_each_primary(event.option, |slot| {
                    self.options[slot as usize] = event.option;
                });
            }
        }
        self.deepest = depth;
        self.recorded = depth;
    }

    pub(super) fn note_solution(&mut self) {
        self.solutions += 1;
    }

    /// Notes that the events from `first_event` on are about to be undone.
    pub(super) fn rewind(&mut self, first_event: usize) {
        self.recorded = self.recorded.min(first_event);
    }
}
