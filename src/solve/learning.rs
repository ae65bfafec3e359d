//! Clause learning as a method of the portfolio.

use std::sync::Arc;

use crate::engine::{Engine, Learned, Learner};
use crate::problem::{Model, Solution};
use crate::search::{Method, Next, Task};

pub(crate) struct Learning {
    model: Arc<Model>,
    learner: Learner,
}

impl Learning {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        Self { model: Arc::clone(model), learner: Learner::new(model, scope, settings.seed) }
    }
}

impl Method<Solution> for Learning {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        match self.learner.run(fuel) {
            Learned::Solution(chosen) => Next::Found(Solution::new(&self.model, &chosen)),
            Learned::OutOfFuel => Next::NotYet,
            Learned::Exhausted => Next::Exhausted,
        }
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    fn nodes(&self) -> u64 {
        self.learner.nodes()
    }

    fn engine(&self) -> Engine {
        Engine::Learn
    }
}
