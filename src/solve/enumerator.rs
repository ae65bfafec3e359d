//! Lists the solutions lazily, each once, from all the methods of a portfolio.
//!
//! A method gives a solution once at most, and the list ends when any of them has finished. So a
//! solution is given when the first method finds it, and remembered while another still may.

use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{self, FEW, MANY};
use crate::engine::Scope;
use crate::problem::{Model, Solution};
use crate::search::{MethodId, Next, Portfolio, Settings, Stats};

/// Fewer than [`MANY`] solutions are remembered if they hold this many options together.
const MAX_OPTIONS: usize = 1 << 22;

pub(crate) struct Enumerator {
    portfolio: Portfolio<'static, Solution>,
    /// The solutions given, and the methods that have found each.
    given: HashMap<Solution, Vec<MethodId>>,
    options_given: usize,
    is_alone: bool,
    /// How many more solutions may be asked for.
    wanted: u64,
}

impl Enumerator {
    /// `wanted` is the most solutions that will be asked for.
    pub(crate) fn new(
        model: &Arc<Model>,
        settings: &Settings,
        scope: &Scope,
        wanted: Option<u64>,
    ) -> Self {
        let wanted = wanted.unwrap_or(u64::MAX);
        Self {
            portfolio: plan::portfolio(model, settings, scope, wanted),
            given: HashMap::default(),
            options_given: 0,
            is_alone: false,
            wanted,
        }
    }

    /// Works for one slice at most. It never gives up.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        match self.portfolio.step() {
            (finder, Next::Found(solution)) if !self.is_new(&solution, finder) => Next::NotYet,
            (_, Next::GaveUp) => unreachable!("every plan has a method that finishes"),
            (_, next) => next,
        }
    }

    fn is_new(&mut self, solution: &Solution, finder: MethodId) -> bool {
        if self.is_alone {
            return self.given.is_empty() || self.given.remove(solution).is_none();
        }
        if let Some(finders) = self.given.get_mut(solution) {
            finders.push(finder);
            return false;
        }
        self.wanted = self.wanted.saturating_sub(1);
        if self.wanted > 0 {
            self.remember(solution, finder);
        }
        true
    }

    fn remember(&mut self, solution: &Solution, finder: MethodId) {
        self.given.insert(solution.clone(), vec![finder]);
        self.options_given += solution.options().len();
        let count = self.given.len() as u64;
        if count >= MANY || (self.options_given >= MAX_OPTIONS && count > FEW) {
            let last = plan::last_lister(&self.portfolio);
            self.portfolio.keep_only(last);
            self.given.retain(|_, finders| !finders.contains(&last));
            self.is_alone = true;
        }
    }

    /// The share of the search that is not yet done, as far as any method can tell.
    pub(crate) fn share_left(&self) -> f64 {
        self.portfolio.share_left().unwrap_or(1.0)
    }

    pub(crate) fn work(&self) -> u64 {
        self.portfolio.work()
    }

    pub(crate) fn stats(&self) -> Stats {
        self.portfolio.stats()
    }
}
