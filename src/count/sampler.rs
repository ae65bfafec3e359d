//! Draws solutions independently and exactly uniformly, by whichever method is ready first.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::plan;
use crate::engine::Scope;
use crate::problem::{Model, Solution};
use crate::search::{Next, Portfolio, Settings, Stats};
use crate::solve::{Reduced, add_reduction};

/// It runs on one thread, so that a seed gives the same samples whatever the threads.
pub(crate) struct Sampler {
    settings: Settings,
    scope: Scope,
    wanted: u64,
    seed: u64,
    portfolio: Portfolio<'static, Solution>,
    reduced: Reduced,
    /// The rows from before the reduction.
    earlier: Stats,
    has_begun: bool,
}

impl Sampler {
    pub(crate) fn new(model: &Arc<Model>, settings: &Settings, scope: &Scope, wanted: u64) -> Self {
        let seed = settings.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        // The seed is for the draws. Shuffled ties would only slow the search.
        let settings = Settings { seed: None, ..settings.clone() };
        let mut portfolio = plan::samplers(model, &settings, scope, wanted, seed);
        let reduced = add_reduction(&mut portfolio, model, &settings, scope);
        let (scope, earlier) = (scope.clone(), Stats::default());
        Self { settings, scope, wanted, seed, portfolio, reduced, earlier, has_begun: false }
    }

    /// Works for one slice at most. It finishes only if there is no solution.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        if let Some(smaller) = self.reduced.take() {
            self.earlier.add_rows(&self.portfolio.stats());
            self.portfolio =
                plan::samplers(&smaller, &self.settings, &self.scope, self.wanted, self.seed);
        }
        let (method, next) = self.portfolio.step();
        if matches!(next, Next::Found(_)) && !std::mem::replace(&mut self.has_begun, true) {
            self.portfolio.retain(|other| other == method);
        }
        next
    }

    pub(crate) fn share_left(&self) -> f64 {
        self.portfolio.share_left().unwrap_or(1.0)
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.portfolio.stats();
        stats.add_rows(&self.earlier);
        stats
    }
}
