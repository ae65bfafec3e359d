//! Uniform samples by depth-first search, for problems too wide for a diagram.
//!
//! A first walk counts the solutions, and notes the subtrees that hold them. A sample is then a
//! number below the count, and a second walk through its subtree finds the solution of that rank.
//! The two walks need not keep one order, since any order is as fair as another.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::visitor::tree;
use crate::engine::{Auto, Engine, Scope, Tree};
use crate::problem::{Model, Solution};
use crate::search::{Frontier, Method, Next, Pause, Task, Visitor, Walk};

/// The most options in the notes on subtrees, and in one batch of samples.
const MAX_OPTIONS: usize = 1 << 23;
/// A note or a sample takes the memory of this many options besides its own.
const OPTIONS_OF_OVERHEAD: usize = 16;
/// A small first batch lets the first samples come soon.
const FIRST_BATCH: usize = 1024;
/// Each batch is this many times as large as the last.
const BATCH_GROWTH: usize = 16;

pub(crate) struct TreeSampler {
    walk: Walk<Auto>,
    scope: Scope,
    census: Census,
    is_counted: bool,
    picker: Picker,
    is_picking: bool,
    random: Rng,
    wanted: u64,
    batch: usize,
}

impl TreeSampler {
    pub(crate) fn new(task: &Task, wanted: u64, random: Rng) -> Self {
        let Task { model, settings, scope, .. } = task;
        let mut walk = Walk::new(tree(model, settings));
        walk.start(Frontier::whole(scope));
        let picker = Picker {
            model: Arc::clone(model),
            ranks: Vec::new(),
            passed: 0,
            end: 0,
            picked: Vec::new(),
        };
        Self {
            walk,
            scope: Scope::clone(scope),
            census: Census::default(),
            is_counted: false,
            picker,
            is_picking: false,
            random,
            wanted,
            batch: FIRST_BATCH,
        }
    }

    fn draw_ranks(&mut self) {
        let most = (MAX_OPTIONS / (OPTIONS_OF_OVERHEAD + self.census.longest)).max(1);
        let size = self.wanted.clamp(1, self.batch.min(most) as u64);
        self.wanted = self.wanted.saturating_sub(size);
        self.batch = self.batch.saturating_mul(BATCH_GROWTH);
        self.picker.ranks.extend((0..size).map(|_| self.random.u64(..self.census.total)));
        self.picker.ranks.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Sets out on the subtree that holds this rank, and says whether it has to be walked.
    fn seek(&mut self, rank: u64) -> bool {
        let Census { subtrees, total, .. } = &self.census;
        let after = subtrees.partition_point(|subtree| subtree.first_rank <= rank);
        let mut scope = self.scope.clone();
        self.picker.passed = 0;
        self.picker.end = *total;
        if let Some(subtree) = subtrees[..after].last() {
            self.picker.passed = subtree.first_rank;
            self.picker.end = subtrees.get(after).map_or(*total, |next| next.first_rank);
            let Some(passed_over) = &subtree.passed_over else {
                self.picker.pick(&subtree.chosen);
                return false;
            };
            scope.required.clone_from(&subtree.chosen);
            scope.forbidden.extend(passed_over);
        }
        self.walk.start(Frontier::whole(&scope));
        true
    }
}

impl Method<Solution> for TreeSampler {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        if !self.is_counted {
            self.is_counted = self.walk.run(&mut self.census, fuel) == Pause::Finished;
            let is_none = self.is_counted && self.census.total == 0;
            return if is_none { Next::Exhausted } else { Next::NotYet };
        }
        let Some(&rank) = self.picker.ranks.last() else {
            let picked = &mut self.picker.picked;
            if !picked.is_empty() {
                return Next::Found(picked.swap_remove(self.random.usize(..picked.len())));
            }
            self.draw_ranks();
            return Next::NotYet;
        };
        if !self.is_picking && !self.seek(rank) {
            return Next::NotYet;
        }
        let pause = self.walk.run(&mut self.picker, fuel);
        assert!(pause != Pause::Finished, "a subtree has as many solutions as were counted");
        self.is_picking = pause == Pause::OutOfFuel;
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.walk.tree.work()
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes()
    }

    fn fraction_left(&self) -> Option<f64> {
        if self.is_counted {
            return Some(0.0);
        }
        Some(self.walk.frontier().map_or(0.0, |left| left.fraction()))
    }

    fn engine(&self) -> Engine {
        self.walk.tree.engine()
    }
}

/// A subtree with solutions, as the options that lead to it.
struct Subtree {
    first_rank: u64,
    chosen: Vec<u32>,
    /// The options of earlier branches. A subtree that is just a solution needs none.
    passed_over: Option<Vec<u32>>,
}

/// Counts the solutions in the first walk, and notes where they are.
#[derive(Default)]
struct Census {
    total: u64,
    /// Given up if they grow too many. The whole tree is then walked again.
    subtrees: Vec<Subtree>,
    noted_options: usize,
    /// The most options that lead to one subtree.
    longest: usize,
}

impl Census {
    fn note(&mut self, chosen: &[u32], tried: Option<&[u32]>, solutions: u64) {
        self.longest = self.longest.max(chosen.len());
        self.noted_options += OPTIONS_OF_OVERHEAD + chosen.len() + tried.map_or(0, <[u32]>::len);
        if self.noted_options <= MAX_OPTIONS {
            let mut chosen = chosen.to_vec();
            chosen.sort_unstable();
            let is_passed_over = |option: &u32| chosen.binary_search(option).is_err();
            let passed_over = tried.map(|all| all.iter().copied().filter(is_passed_over).collect());
            self.subtrees.push(Subtree { first_rank: self.total, chosen, passed_over });
        } else {
            self.subtrees = Vec::new();
        }
        self.total += solutions;
    }
}

impl Visitor<Auto> for Census {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.note(tree.chosen(), None, 1);
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Auto, tried: &[u32]) -> bool {
        let Some(solutions) = tree.count_at_once() else { return true };
        if solutions > 0 {
            self.note(tree.chosen(), Some(tried), solutions);
        }
        false
    }
}

/// Finds the solutions of given ranks in one subtree, and pauses when none is left there.
struct Picker {
    model: Arc<Model>,
    /// The ranks that are still wanted, in descending order.
    ranks: Vec<u64>,
    /// The rank of the next solution, and the first beyond the subtree.
    passed: u64,
    end: u64,
    picked: Vec<Solution>,
}

impl Picker {
    fn pick(&mut self, chosen: &[u32]) {
        while self.ranks.pop_if(|rank| *rank == self.passed).is_some() {
            self.picked.push(Solution::new(&self.model, chosen));
        }
        self.passed += 1;
    }
}

impl Visitor<Auto> for Picker {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.pick(tree.chosen());
        match self.ranks.last() {
            Some(&rank) if rank < self.end => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }

    /// Skips a node that holds no wanted rank. The subtree's root is known to hold one.
    fn enter(&mut self, tree: &mut Auto, tried: &[u32]) -> bool {
        let is_root = tried.is_empty();
        if !is_root
            && let Some(&rank) = self.ranks.last()
            && let Some(solutions) = tree.count_at_once()
            && self.passed + solutions <= rank
        {
            self.passed += solutions;
            return false;
        }
        true
    }
}
