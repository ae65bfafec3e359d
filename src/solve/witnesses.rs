//! Which options are in some solution, and which in all, as far as the solutions seen can show.
//!
//! Each solution is a witness for the options that it holds, and against those that it lacks.
//! Listing them all settles everything where solutions are few.

use std::sync::{Arc, Mutex};

use crate::problem::{Model, Solution};
use crate::search::{Method, Next, Stats, Stream, Task};
use crate::threads::lock;

/// The work of taking in a witness, besides that for each of its options.
const WITNESS_WORK: u64 = 50;

/// Both lists ascend.
#[derive(Debug, Default)]
pub(crate) struct Backbone {
    pub has_solution: bool,
    pub possible: Vec<u32>,
    pub forced: Vec<u32>,
}

/// What the solutions seen so far show. Clones share it.
#[derive(Clone)]
pub(crate) struct Witnesses(Arc<Mutex<Seen>>);

struct Seen {
    /// A solution that came twice counts twice.
    solutions: u64,
    /// The most that one listing has given, which are all different.
    longest_list: u64,
    /// For each option, how many of the solutions hold it.
    holders: Vec<u64>,
}

impl Witnesses {
    pub(crate) fn new(model: &Model) -> Self {
        let seen = Seen { solutions: 0, longest_list: 0, holders: vec![0; model.option_count()] };
        Self(Arc::new(Mutex::new(seen)))
    }

    pub(super) fn add(&self, solution: &Solution) {
        let mut seen = lock(&self.0);
        seen.solutions += 1;
        for option in solution.options() {
            seen.holders[option.index()] += 1;
        }
    }

    pub(crate) fn has_any(&self) -> bool {
        lock(&self.0).solutions > 0
    }

    pub(super) fn has_one_with(&self, option: u32) -> bool {
        lock(&self.0).holders[option as usize] > 0
    }

    pub(super) fn has_one_without(&self, option: u32) -> bool {
        let seen = lock(&self.0);
        seen.holders[option as usize] < seen.solutions
    }

    /// The least number of different solutions among them.
    pub(crate) fn distinct(&self) -> u64 {
        let seen = lock(&self.0);
        seen.longest_list.max(seen.solutions.min(1))
    }

    /// This is the answer once a method is exhausted. Before that, only `possible` is proved.
    pub(crate) fn backbone(&self) -> Backbone {
        let seen = lock(&self.0);
        let mut backbone = Backbone { has_solution: seen.solutions > 0, ..Backbone::default() };
        for (option, &holders) in (0..).zip(&seen.holders) {
            if holders > 0 {
                backbone.possible.push(option);
            }
            if holders > 0 && holders == seen.solutions {
                backbone.forced.push(option);
            }
        }
        backbone
    }
}

/// Takes every solution as a witness.
pub(crate) struct WitnessListing {
    list: Box<dyn Stream>,
    witnesses: Witnesses,
    listed: u64,
    /// The work of taking the witnesses in.
    own_work: u64,
}

impl WitnessListing {
    pub(crate) fn new(task: Task, witnesses: Witnesses) -> Self {
        Self { list: task.list(u64::MAX), witnesses, listed: 0, own_work: 0 }
    }

    fn take_in(&mut self, solution: &Solution) {
        self.own_work += WITNESS_WORK + Solution::work(solution.options().len());
        self.listed += 1;
        self.witnesses.add(solution);
        let mut seen = lock(&self.witnesses.0);
        seen.longest_list = seen.longest_list.max(self.listed);
    }
}

impl Method<Backbone> for WitnessListing {
    fn run(&mut self, fuel: u64) -> Next<Backbone> {
        let end = self.work() + fuel;
        while self.work() < end {
            match self.list.step() {
                Next::Found(solution) => self.take_in(&solution),
                Next::Exhausted => return Next::Exhausted,
                Next::NotYet | Next::Retire => break,
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.list.work() + self.own_work
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(self.list.fraction_left())
    }

    fn nested(&self) -> Option<Stats> {
        Some(self.list.stats())
    }
}
