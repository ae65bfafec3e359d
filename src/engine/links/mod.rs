//! The DLX core: Dancing Links with colours and multiplicities, fewest options first.
//!
//! It can do every job in memory linear in the problem, and is the reference for the other engines.

mod matrix;

use std::sync::Arc;

pub(crate) use matrix::{Mark, Matrix};

use super::failures::Failures;
use super::{Node, Scope};
use crate::problem::Model;

/// With more open items than this, a full scan at each node would make a deep search quadratic.
const FULL_SCAN_LIMIT: usize = 8192;
const SHORT_SCAN: usize = 128;
const MANY_RIVALS: u32 = 4;

pub(super) struct Links {
    matrix: Matrix,
    levels: Vec<Level>,
    /// The options of the items that open nodes have covered.
    covered: Vec<u32>,
    scope_fits: bool,
    work: u64,
}

/// An open node.
struct Level {
    choice: Choice,
    /// The node's position, with the options of finished branches hidden.
    mark: Mark,
    taken: Option<u32>,
    /// No option before this one is live.
    first_live: u32,
    /// Where the node's part of [`Links::covered`] begins, and which of it comes next.
    covered: usize,
    next: usize,
}

#[derive(Clone, Copy)]
enum Choice {
    /// A branch for each option of this item, which needs one.
    Item(u32),
    /// Every lower bound is met, but this item has room for one: with each option, then without any.
    Spare(u32),
    /// Every lower bound is met, but this option still fits: with it, then without.
    Extra(u32),
}

impl Links {
    pub(super) fn new(model: &Arc<Model>, seed: Option<u64>) -> Self {
        let matrix = Matrix::new(model, seed);
        Self { matrix, levels: Vec::new(), covered: Vec::new(), scope_fits: true, work: 0 }
    }

    /// The open item with the fewest branches, and their number.
    fn tightest_item(&mut self, failures: &Failures) -> Option<(u32, u32)> {
        let matrix = &self.matrix;
        let window = match matrix.open_count() {
            count if count > FULL_SCAN_LIMIT => SHORT_SCAN,
            count => count,
        };
        self.work += window as u64;
        let (mut best, mut best_score) = (None, u64::MAX);
        for item in matrix.open_items().take(window) {
            // The last `need - 1` options cannot be the first that the item takes.
            let branches = matrix.size(item) + 1 - matrix.need(item);
            let score = u64::from(branches) * u64::from(failures.factor(item));
            if score < best_score {
                (best, best_score) = (Some((item, branches)), score);
                if branches == 2 && !failures.enabled {
                    break;
                }
            }
        }
        best
    }

    /// Extra options are decided in ascending order, so the search goes on from the last one.
    fn extra_option(&self) -> Option<u32> {
        if self.matrix.live_count() == 0 {
            return None;
        }
        let from = self.levels.last().map_or(0, |level| level.first_live);
        (from..self.matrix.model().options().end).find(|&option| self.matrix.is_live(option))
    }

    /// How to decide an extra option: together with its rivals in an item, if it has many.
    fn choice_for_extra(&self, option: u32) -> (Choice, u32) {
        let (matrix, model) = (&self.matrix, self.matrix.model());
        let has_no_colors = |item| model.shade_count() == 0 || model.demand(item).primary;
        let items = model.entries(option).iter().map(|entry| entry.item);
        let for_one = items.filter(|&item| matrix.room(item) == 1 && has_no_colors(item));
        match for_one.max_by_key(|&item| matrix.size(item)) {
            Some(item) if matrix.size(item) > MANY_RIVALS => {
                (Choice::Spare(item), matrix.size(item) + 1)
            }
            _ => (Choice::Extra(option), 2),
        }
    }

    pub(super) fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    pub(super) fn start(&mut self, scope: &Scope) {
        self.levels.clear();
        self.covered.clear();
        self.scope_fits = self.matrix.start(scope);
    }

    pub(super) fn open(&mut self, failures: &mut Failures) -> Node {
        self.work += 10;
        let is_dead = !self.scope_fits || self.matrix.propagate().is_err();
        if failures.enabled
            && let Some(Choice::Item(item)) = self.levels.last().map(|parent| parent.choice)
        {
            failures.record(item, is_dead);
        }
        if is_dead {
            return Node::Dead;
        }
        let mut first_live = 0;
        let (choice, branches) = if let Some((item, branches)) = self.tightest_item(failures) {
            (Choice::Item(item), branches)
        } else if let Some(option) = self.extra_option() {
            first_live = option;
            self.choice_for_extra(option)
        } else {
            return Node::Solved;
        };
        let (mark, covered) = (self.matrix.mark(), self.covered.len());
        self.levels.push(Level { choice, mark, taken: None, first_live, covered, next: covered });
        Node::Branch(branches)
    }

    pub(super) fn next(&mut self) -> Option<u32> {
        let level = self.levels.last_mut().expect("a node is open");
        self.matrix.undo(level.mark);
        if let Choice::Item(item) | Choice::Spare(item) = level.choice
            && self.matrix.room(item) == 1
        {
            if level.next == level.covered {
                self.matrix.cover(item, &mut self.covered);
                level.mark = self.matrix.mark();
            }
            let option = self.covered.get(level.next).copied();
            level.next += 1;
            return option.inspect(|&option| self.matrix.take_covered(option));
        }
        if let Some(previous) = level.taken {
            self.matrix.hide(previous);
            level.mark = self.matrix.mark();
        }
        level.taken = match level.choice {
            Choice::Item(item) | Choice::Spare(item) => Some(self.matrix.first_option(item)),
            Choice::Extra(option) => level.taken.is_none().then_some(option),
        };
        level.taken.inspect(|&option| self.matrix.take(option))
    }

    pub(super) fn close(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.covered.truncate(level.covered);
        }
    }

    pub(super) fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    pub(super) fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }
}
