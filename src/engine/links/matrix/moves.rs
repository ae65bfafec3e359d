//! The dance: the moves that change the matrix, each beside its inverse.
//!
//! There are two moves. To *hide* an option is to unlink it from all its items. To *take* one is
//! to count it toward its items, and to hide it and all that no longer fit. Both are written on
//! the trail, and [`Matrix::undo`] reads that backwards.

use super::{ItemState, Matrix, Node};
use crate::engine::Scope;
use crate::problem::Entry;

/// The work of unlinking one node, and of linking it again later.
const WORK_PER_NODE: u64 = 4;

/// A step on the trail, with its option.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Hid(u32),
    Chose(u32),
}

/// A position to come back to with [`Matrix::undo`], with the forced moves that are pending there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    trail_length: usize,
    tight_length: usize,
    next_tight: usize,
}

impl Matrix {
    /// Takes a live option out of the rings of all its items.
    #[inline]
    pub(crate) fn hide(&mut self, option: u32) {
        debug_assert!(self.is_live(option));
        self.trail.push(Change::Hid(option));
        self.is_live[option as usize] = false;
        self.live_count -= 1;
        let nodes = self.nodes_of(option);
        self.work += WORK_PER_NODE * nodes.len() as u64;
        for node in nodes {
            let Node { up, down, item, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;

            let state = &mut self.items[item as usize];
            state.size -= 1;
            if state.need > 0 && i64::from(state.size) <= state.need {
                self.tight.push(item);
            }
        }
    }

    /// Puts the option that was hidden last back between its old neighbours.
    fn unhide(&mut self, option: u32) {
        self.is_live[option as usize] = true;
        self.live_count += 1;
        for node in self.nodes_of(option) {
            let Node { up, down, item, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.items[item as usize].size += 1;
        }
    }

    /// Chooses a live option, and hides those that no longer fit.
    pub(crate) fn take(&mut self, option: u32) {
        self.choose(option);
        self.hide(option);
        self.hide_rivals_of(option);
    }

    /// Hides every option of an item, and appends them to `options`. This is Knuth's *cover*. It is
    /// done once for all the item's branches, which keeps their cost linear in their number.
    pub(in crate::engine::links) fn cover(&mut self, item: u32, options: &mut Vec<u32>) {
        let start = options.len();
        options.extend(self.options_of(item));
        for &option in &options[start..] {
            self.hide(option);
        }
    }

    /// Takes one of the options that [`cover`](Self::cover) has just hidden.
    pub(in crate::engine::links) fn take_covered(&mut self, option: u32) {
        self.work += WORK_PER_NODE * self.nodes_of(option).len() as u64;
        self.choose(option);
        self.hide_rivals_of(option);
    }

    /// Counts an option toward each of its items, and closes those that then need no more.
    #[inline]
    fn choose(&mut self, option: u32) {
        self.trail.push(Change::Chose(option));
        self.chosen.push(option);
        for node in self.nodes_of(option) {
            let Node { item, color_id, .. } = self.nodes[node];
            let state = &mut self.items[item as usize];
            if color_id != 0 {
                state.colorers += 1;
                continue;
            }
            state.room -= 1;
            state.need -= 1;
            if state.need == 0 {
                self.close_item(item);
            }
        }
    }

    /// Takes back the option that was chosen last.
    #[inline]
    fn unchoose(&mut self, option: u32) {
        self.chosen.pop();
        for node in self.nodes_of(option).rev() {
            let Node { item, color_id, .. } = self.nodes[node];
            let state = &mut self.items[item as usize];
            if color_id != 0 {
                state.colorers -= 1;
                continue;
            }
            state.room += 1;
            state.need += 1;
            if state.need == 1 {
                self.open_item(item);
            }
        }
    }

    /// Takes an item out of the ring of open items.
    fn close_item(&mut self, item: u32) {
        let ItemState { left, right, .. } = self.items[item as usize];
        self.items[left as usize].right = right;
        self.items[right as usize].left = left;
        self.open_count -= 1;
    }

    /// Puts an item in that ring, between the neighbours that its own links name.
    pub(super) fn open_item(&mut self, item: u32) {
        let ItemState { left, right, .. } = self.items[item as usize];
        self.items[left as usize].right = item;
        self.items[right as usize].left = item;
        self.open_count += 1;
    }

    /// Hides the options that no longer fit, now that this one is chosen.
    #[inline]
    fn hide_rivals_of(&mut self, option: u32) {
        for node in self.nodes_of(option) {
            let entry = self.nodes[node].entry();
            let state = &self.items[entry.item as usize];
            let is_full = state.room == 0;
            // Later options of the same colour find the other colours hidden already.
            let is_newly_colored = entry.color_id != 0 && state.colorers == 1;
            if is_full || is_newly_colored {
                self.hide_clashes_with(entry);
            }
        }
    }

    /// Hides the live options of the entry's item, except those that share the entry's colour.
    fn hide_clashes_with(&mut self, entry: Entry) {
        let head = entry.item;
        let mut node = self.nodes[head as usize].down;
        while node != head {
            let rival = self.nodes[node as usize];
            if entry.clashes(rival.color_id) {
                self.hide(rival.option);
            }
            node = rival.down;
        }
    }

    /// Takes the options of each item that has none to spare, until there is no such item.
    /// Fails with an item that has fewer options than it needs.
    pub(crate) fn propagate(&mut self) -> Result<(), u32> {
        while let Some(&item) = self.tight.get(self.next_tight) {
            let ItemState { size, need, .. } = self.items[item as usize];
            if i64::from(size) < need {
                return Err(item);
            }
            self.next_tight += 1;
            if need > 0 && i64::from(size) == need {
                // If the item needs more, hiding this option puts it in the queue again.
                self.take(self.first_option(item));
            }
        }
        self.check_invariants();
        Ok(())
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark {
            trail_length: self.trail.len(),
            tight_length: self.tight.len(),
            next_tight: self.next_tight,
        }
    }

    /// Goes back to a marked position. Whatever left a ring remembers its neighbours as they were
    /// then, so all must come back in the opposite order.
    pub(crate) fn undo(&mut self, mark: Mark) {
        self.tight.truncate(mark.tight_length);
        self.next_tight = mark.next_tight;
        for index in (mark.trail_length..self.trail.len()).rev() {
            match self.trail[index] {
                Change::Hid(option) => self.unhide(option),
                Change::Chose(option) => self.unchoose(option),
            }
        }
        self.trail.truncate(mark.trail_length);
        self.check_invariants();
    }

    /// Goes to the root of a scope, and returns whether its required options fit together.
    pub(crate) fn start(&mut self, scope: &Scope) -> bool {
        self.undo(Mark::default());
        self.tight = self.open_items().collect();
        self.work += self.tight.len() as u64;
        for &option in &scope.forbidden {
            if self.is_live(option) {
                self.hide(option);
            }
        }
        for &option in &scope.required {
            if !self.is_live(option) {
                return false;
            }
            self.take(option);
        }
        true
    }

    /// Goes to the root of a scope, and makes its forced moves. Returns whether the scope survives.
    pub(crate) fn settle_at(&mut self, scope: &Scope) -> bool {
        self.start(scope) && self.propagate().is_ok()
    }
}
