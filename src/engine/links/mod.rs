//! The DLX core: Knuth's Algorithm X on Dancing Links, with colours and multiplicities.
//!
//! At each node it makes the forced moves, picks the open item with the fewest options, and takes
//! each of those in turn. The [`matrix`] holds the position, and this file the branching.
//!
//! Once no item is open, the chosen options are a solution. Under multiplicities, further options
//! may still fit and make further solutions, so the search then branches on those *extra* options.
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
/// Then only this many of them are scanned.
const SHORT_SCAN: usize = 128;
/// An extra option is decided together with its rivals in an item that has more options than this.
const MANY_RIVALS: u32 = 4;
/// The work of opening a node, besides its moves and its scan.
const WORK_PER_NODE: u64 = 10;

pub(super) struct Links {
    matrix: Matrix,
    /// The path from the root. It stands in for the recursion, so that a search can pause.
    open_nodes: Vec<OpenNode>,
    /// The options of the items that the open nodes have covered, end to end.
    covered: Vec<u32>,
    /// Whether the required options of the scope fit together.
    scope_fits: bool,
    work: u64,
}

struct OpenNode {
    choice: Choice,
    /// The position that each branch starts from: the options of finished branches are hidden.
    mark: Mark,
    /// The option of the latest branch, if the node has not covered an item.
    taken: Option<u32>,
    /// Where the node's part of [`Links::covered`] begins.
    first_covered: usize,
    /// The place there of the next branch's option.
    next_covered: usize,
    /// No option before this one is live.
    first_live: u32,
}

/// What a node branches on.
#[derive(Clone, Copy)]
enum Choice {
    /// This item needs an option. Each branch takes one.
    OpenItem(u32),
    /// No item is open, but this one has room for an option. Each branch takes one, but the last.
    ItemWithRoom(u32),
    /// No item is open, but this option still fits. The first branch takes it, and the second not.
    ExtraOption(u32),
}

impl Links {
    pub(super) fn new(model: &Arc<Model>, seed: Option<u64>) -> Self {
        Self {
            matrix: Matrix::new(model, seed),
            open_nodes: Vec::new(),
            covered: Vec::new(),
            scope_fits: true,
            work: 0,
        }
    }

    pub(super) fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    pub(super) fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    pub(super) fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }

    /// Goes to the root of a scope, from anywhere.
    pub(super) fn start(&mut self, scope: &Scope) {
        self.open_nodes.clear();
        self.covered.clear();
        self.scope_fits = self.matrix.start(scope);
    }

    /// Makes the forced moves of the position just reached, and picks what to branch on.
    pub(super) fn open(&mut self, failures: &mut Failures) -> Node {
        self.work += WORK_PER_NODE;
        let is_dead = !self.scope_fits || self.matrix.propagate().is_err();
        if failures.enabled
            && let Some(parent) = self.open_nodes.last()
            && let Choice::OpenItem(item) = parent.choice
        {
            failures.record(item, is_dead);
        }
        if is_dead {
            return Node::Dead;
        }
        if let Some(item) = self.tightest_item(failures) {
            return self.branch_on(Choice::OpenItem(item), 0);
        }
        match self.first_extra_option() {
            Some(option) => self.branch_on(self.choice_for_extra(option), option),
            None => Node::Solved,
        }
    }

    fn branch_on(&mut self, choice: Choice, first_live: u32) -> Node {
        self.open_nodes.push(OpenNode {
            choice,
            mark: self.matrix.mark(),
            taken: None,
            first_covered: self.covered.len(),
            next_covered: self.covered.len(),
            first_live,
        });
        Node::Branch(match choice {
            Choice::OpenItem(item) => self.branches_of(item),
            Choice::ItemWithRoom(item) => self.matrix.size(item) + 1,
            Choice::ExtraOption(_) => 2,
        })
    }

    /// A branch decides which option an open item takes first. That cannot be one of its last
    /// `need - 1`, since too few would be left.
    fn branches_of(&self, item: u32) -> u32 {
        self.matrix.size(item) + 1 - self.matrix.need(item)
    }

    /// The open item with the fewest branches, weighted by its failures, and the first among
    /// equals.
    fn tightest_item(&mut self, failures: &Failures) -> Option<u32> {
        let open_count = self.matrix.open_count();
        let scanned = if open_count > FULL_SCAN_LIMIT { SHORT_SCAN } else { open_count };
        self.work += scanned as u64;

        let mut best_item = None;
        let mut best_score = u64::MAX;
        for item in self.matrix.open_items().take(scanned) {
            let branches = self.branches_of(item);
            let score = u64::from(branches) * u64::from(failures.factor(item));
            if score < best_score {
                best_item = Some(item);
                best_score = score;
                // The forced moves are made, so no item has fewer than two.
                if branches == 2 && !failures.enabled {
                    break;
                }
            }
        }
        best_item
    }

    /// Extra options are decided in ascending order, so the scan goes on from the parent's.
    fn first_extra_option(&self) -> Option<u32> {
        if self.matrix.live_count() == 0 {
            return None;
        }
        let first_live = self.open_nodes.last().map_or(0, |parent| parent.first_live);
        let end = self.matrix.model().options().end;
        (first_live..end).find(|&option| self.matrix.is_live(option))
    }

    /// Decides an extra option alone, or together with its rivals if one of its items has many.
    fn choice_for_extra(&self, option: u32) -> Choice {
        let matrix = &self.matrix;
        let model = matrix.model();
        let admits_only_one = |&item: &u32| {
            let has_no_colors = !model.has_colors() || model.demand(item).primary;
            matrix.room(item) == 1 && has_no_colors
        };
        let items = model.entries(option).iter().map(|entry| entry.item);
        match items.filter(admits_only_one).max_by_key(|&item| matrix.size(item)) {
            Some(item) if matrix.size(item) > MANY_RIVALS => Choice::ItemWithRoom(item),
            _ => Choice::ExtraOption(option),
        }
    }

    /// Goes to the next branch of the innermost open node, and returns the option that it takes.
    pub(super) fn next(&mut self) -> Option<u32> {
        let node = self.open_nodes.last_mut().expect("a node is open");
        self.matrix.undo(node.mark);
        match node.choice {
            Choice::OpenItem(item) | Choice::ItemWithRoom(item) if self.matrix.room(item) == 1 => {
                node.take_next_covered(item, &mut self.matrix, &mut self.covered)
            }
            _ => node.hide_last_and_take_next(&mut self.matrix),
        }
    }

    /// Leaves the innermost open node. Its moves are undone when its parent goes on.
    pub(super) fn close(&mut self) {
        if let Some(node) = self.open_nodes.pop() {
            self.covered.truncate(node.first_covered);
        }
    }
}

impl OpenNode {
    /// The classic step, for an item with room for one: cover it once, then take each option.
    fn take_next_covered(
        &mut self,
        item: u32,
        matrix: &mut Matrix,
        covered: &mut Vec<u32>,
    ) -> Option<u32> {
        let is_first_branch = self.next_covered == self.first_covered;
        if is_first_branch {
            matrix.cover(item, covered);
            self.mark = matrix.mark();
        }
        let place = self.next_covered;
        self.next_covered += 1;
        let &option = covered.get(place)?;
        matrix.take_covered(option);
        Some(option)
    }

    /// The step where a branch may go on to take the options of later branches too. So those stay
    /// live, and each is hidden only when its own branch is done.
    fn hide_last_and_take_next(&mut self, matrix: &mut Matrix) -> Option<u32> {
        if let Some(previous) = self.taken {
            matrix.hide(previous);
            self.mark = matrix.mark();
        }
        self.taken = match self.choice {
            Choice::OpenItem(item) | Choice::ItemWithRoom(item) => Some(matrix.first_option(item)),
            Choice::ExtraOption(option) if self.taken.is_none() => Some(option),
            Choice::ExtraOption(_) => None,
        };
        let option = self.taken?;
        matrix.take(option);
        Some(option)
    }
}
