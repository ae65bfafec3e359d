//! Draws solutions independently and exactly uniformly, by whichever method is ready first.

use crate::problem::Solution;
use crate::search::{Next, Reducing, Stats, Stream};

/// It runs on one thread, so that a seed gives the same samples whatever the threads.
pub(crate) struct Sampler {
    methods: Reducing<Solution>,
    has_drawn: bool,
}

impl Sampler {
    pub(crate) fn new(methods: Reducing<Solution>) -> Self {
        Self { methods, has_drawn: false }
    }
}

impl Stream for Sampler {
    /// It is exhausted only if there is no solution.
    fn step(&mut self) -> Next<Solution> {
        self.methods.restart_if_reduced();
        let (method, next) = self.methods.portfolio.step();
        if matches!(next, Next::Found(_)) && !self.has_drawn {
            self.has_drawn = true;
            self.methods.portfolio.retain(|other| other == method);
        }
        next
    }

    fn fraction_left(&self) -> f64 {
        self.methods.fraction_left()
    }

    fn stats(&self) -> Stats {
        self.methods.stats()
    }
}
