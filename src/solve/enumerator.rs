//! Lists the solutions lazily, each once, from all the methods of a portfolio.
//!
//! The list ends when any method has finished, and only those that give each solution once ever do.
//! A solution is given when the first method finds it, and remembered while another still may.

use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{self, FEW, MANY};
use super::reduction::{Reduced, add_reduction};
use crate::engine::Scope;
use crate::problem::{Model, Solution};
use crate::search::{MethodId, Next, Portfolio, Settings, Stats};

/// One method goes on alone at the latest when the solutions remembered hold this many options.
const MAX_OPTIONS: usize = 1 << 22;

/// Adds a method from a room below this one, given the most solutions that will be asked for.
pub(crate) type AddLister =
    fn(&mut Portfolio<'static, Solution>, &Arc<Model>, &Settings, &Scope, u64);

pub(crate) struct Enumerator {
    portfolio: Portfolio<'static, Solution>,
    /// Where preprocessing leaves a smaller problem to start again on.
    reduced: Reduced,
    settings: Settings,
    scope: Scope,
    add_lister: Option<AddLister>,
    /// What was done before that.
    earlier: Stats,
    earlier_work: u64,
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
        let mut portfolio = plan::portfolio(model, settings, scope, wanted);
        Self {
            reduced: add_reduction(&mut portfolio, model, settings, scope),
            portfolio,
            settings: settings.clone(),
            scope: scope.clone(),
            add_lister: None,
            earlier: Stats::default(),
            earlier_work: 0,
            given: HashMap::default(),
            options_given: 0,
            is_alone: false,
            wanted,
        }
    }

    /// Lets one more method take part. `model` is the one that it was made for.
    pub(crate) fn with_lister(mut self, model: &Arc<Model>, add: AddLister) -> Self {
        add(&mut self.portfolio, model, &self.settings, &self.scope, self.wanted);
        Self { add_lister: Some(add), ..self }
    }

    /// Works for one slice at most. It never gives up.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        if let Some(smaller) = self.reduced.take().filter(|_| !self.is_alone) {
            self.start_again(&smaller);
        }
        match self.portfolio.step() {
            (finder, Next::Found(solution)) if !self.is_new(&solution, finder) => Next::NotYet,
            (_, Next::GaveUp) => unreachable!("every plan has a method that finishes"),
            (_, next) => next,
        }
    }

    fn start_again(&mut self, model: &Arc<Model>) {
        (self.earlier, self.earlier_work) = (self.portfolio.stats(), self.portfolio.work());
        self.portfolio = plan::portfolio(model, &self.settings, &self.scope, self.wanted);
        if let Some(add) = self.add_lister {
            add(&mut self.portfolio, model, &self.settings, &self.scope, self.wanted);
        }
        self.given.values_mut().for_each(Vec::clear);
        if !self.given.is_empty() {
            plan::retire_refuters(&mut self.portfolio);
        }
    }

    /// Whether the methods now work on a reduced problem, whose items have other numbers.
    pub(super) fn is_reduced(&self) -> bool {
        self.earlier_work > 0
    }

    fn is_new(&mut self, solution: &Solution, finder: MethodId) -> bool {
        if self.is_alone {
            return self.given.is_empty() || self.given.remove(solution).is_none();
        }
        if let Some(finders) = self.given.get_mut(solution) {
            finders.extend(Some(finder).filter(|finder| !finders.contains(finder)));
            return false;
        }
        self.wanted = self.wanted.saturating_sub(1);
        if self.wanted > 0 {
            self.remember(solution, finder);
        }
        true
    }

    fn remember(&mut self, solution: &Solution, finder: MethodId) {
        if self.given.is_empty() {
            plan::retire_refuters(&mut self.portfolio);
        }
        self.given.insert(solution.clone(), vec![finder]);
        self.options_given += solution.options().len() + FEW as usize;
        let count = self.given.len() as u64;
        let is_full = self.options_given >= MAX_OPTIONS && count > FEW;
        let last = plan::last_lister(&self.portfolio);
        let is_settled =
            count >= MANY && !plan::awaits_diagram(&self.portfolio, self.options_given);
        if is_full || last == MethodId::Sweep || (is_settled && self.portfolio.finds(last) >= FEW) {
            self.portfolio.retain(|method| method == last);
            self.given.retain(|_, finders| !finders.contains(&last));
            self.is_alone = true;
        }
    }

    /// The share of the search that is not yet done, as far as any method can tell.
    pub(crate) fn share_left(&self) -> f64 {
        self.portfolio.share_left().unwrap_or(1.0)
    }

    pub(crate) fn work(&self) -> u64 {
        self.earlier_work + self.portfolio.work()
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.portfolio.stats();
        stats.add_rows(&self.earlier);
        stats
    }
}
