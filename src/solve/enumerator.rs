//! Lists the solutions lazily, each once, from all the methods of a portfolio.
//!
//! The list ends when any method has finished, and only those that give each solution once ever do.
//! A solution is given when the first method finds it, and remembered while another still may.

use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{self, FEW, MANY};
use super::reduction::Reducing;
use crate::engine::Scope;
use crate::problem::{Model, Solution};
use crate::search::{MethodId, Next, Portfolio, Settings, Stats, Task};

/// One method goes on alone at the latest when the solutions remembered hold this many options.
const MAX_OPTIONS: usize = 1 << 22;

pub(crate) struct Enumerator {
    methods: Reducing<Solution>,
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
        Self::with_others(Task::new(model, settings, scope), wanted, |_, _, _| {})
    }

    /// Lets methods from the rooms below this one take part.
    pub(crate) fn with_others(
        task: Task,
        wanted: Option<u64>,
        add_others: fn(&mut Portfolio<'static, Solution>, &Task, u64),
    ) -> Self {
        let wanted = wanted.unwrap_or(u64::MAX);
        let methods = Reducing::new(task, move |task| {
            let mut portfolio = plan::portfolio(task, wanted);
            add_others(&mut portfolio, task, wanted);
            portfolio
        });
        Self { methods, given: HashMap::default(), options_given: 0, is_alone: false, wanted }
    }

    /// Works for one slice at most. It never gives up.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        if !self.is_alone && self.methods.restart_if_reduced() && !self.given.is_empty() {
            self.given.values_mut().for_each(Vec::clear);
            plan::retire_refuters(&mut self.methods.portfolio);
        }
        match self.methods.portfolio.step() {
            (finder, Next::Found(solution)) if !self.is_new(&solution, finder) => Next::NotYet,
            (_, Next::Retire) => unreachable!("every plan has a method that finishes"),
            (_, next) => next,
        }
    }

    pub(super) fn is_reduced(&self) -> bool {
        self.methods.is_reduced()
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
        let portfolio = &mut self.methods.portfolio;
        if self.given.is_empty() {
            plan::retire_refuters(portfolio);
        }
        self.given.insert(solution.clone(), vec![finder]);
        self.options_given += solution.options().len() + FEW as usize;
        let count = self.given.len() as u64;
        let is_full = self.options_given >= MAX_OPTIONS && count > FEW;
        let last = plan::last_lister(portfolio);
        let is_settled = count >= MANY && portfolio.finds(last) >= FEW;
        let awaits_diagram = plan::awaits_diagram(portfolio, self.options_given);
        if is_settled {
            portfolio.retain(|method| method == last || method == MethodId::Sweep);
        }
        if is_full || last == MethodId::Sweep || (is_settled && !awaits_diagram) {
            portfolio.retain(|method| method == last);
            self.given.retain(|_, finders| !finders.contains(&last));
            self.is_alone = true;
        }
    }

    /// The share of the search that is not yet done, as far as any method can tell.
    pub(crate) fn fraction_left(&self) -> f64 {
        self.methods.fraction_left()
    }

    pub(crate) fn work(&self) -> u64 {
        self.methods.work()
    }

    pub(crate) fn stats(&self) -> Stats {
        self.methods.stats()
    }
}
