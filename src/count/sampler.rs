//! Draws solutions independently and exactly uniformly, by whichever method is ready first.

use std::hash::{BuildHasher, RandomState};

use super::plan;
use crate::problem::Solution;
use crate::search::{Next, Stats, Task};
use crate::solve::Reducing;

/// It runs on one thread, so that a seed gives the same samples whatever the threads.
pub(crate) struct Sampler {
    methods: Reducing<Solution>,
    has_begun: bool,
}

impl Sampler {
    pub(crate) fn new(mut task: Task, wanted: u64) -> Self {
        // The seed is for the draws. Shuffled ties would only slow the search.
        let seed = task.settings.seed.take().unwrap_or_else(|| RandomState::new().hash_one(()));
        let methods = Reducing::new(task, move |task| plan::samplers(task, wanted, seed));
        Self { methods, has_begun: false }
    }

    /// Works for one slice at most. It finishes only if there is no solution.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        self.methods.restart_if_reduced();
        let (method, next) = self.methods.portfolio.step();
        if matches!(next, Next::Found(_)) && !std::mem::replace(&mut self.has_begun, true) {
            self.methods.portfolio.retain(|other| other == method);
        }
        next
    }

    pub(crate) fn fraction_left(&self) -> f64 {
        self.methods.fraction_left()
    }

    pub(crate) fn stats(&self) -> Stats {
        self.methods.stats()
    }
}
