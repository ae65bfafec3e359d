//! Why there is no solution: a minimal set of rules that cannot all hold.
//!
//! It leaves rules out, a run of them at a time, for as long as the rest still have no solution. A
//! proof by prices or by colouring names the rules that it used, and so drops all others at once.
//! Each try has a budget, and the rules that it leaves undecided get a larger one in the next
//! round.

use std::sync::Arc;

use crate::engine::Scope;
use crate::problem::{Color, Demand, Model, Problem, Solution};
use crate::relax::{Certificate, Farkas, Parity, Shortage};
use crate::search::{MethodId, Next, Stats, Stop, Stream, Task};

/// The slices of a try in the first round, and how many times more each later round gives.
const FIRST_BUDGET: u64 = 50;
const BUDGET_GROWTH: u64 = 4;
/// The least work spent on looking for prices, and how many times longer they may take to get
/// simple.
const PROOF_WORK: u64 = 20_000_000;
const SETTLING: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CoreRule {
    Item(u32),
    Required(u32),
    Forbidden(u32),
}

/// Rules that cannot all hold.
pub(crate) struct Core {
    /// Ascending.
    pub rules: Vec<CoreRule>,
    pub is_minimal: bool,
    pub shortage: Option<Shortage>,
}

/// A problem under some of the rules.
struct Relaxed {
    model: Arc<Model>,
    /// The rule that each of its items stands for.
    rules: Vec<CoreRule>,
}

enum Verdict {
    Solvable,
    /// These of the rules, or all of them, have no solution.
    Refuted(Vec<CoreRule>),
    Undecided,
}

pub(crate) struct Shrinker<'a> {
    task: &'a Task,
    /// Whether all items stay, so that the conflict is among the options alone.
    keeps_items: bool,
    /// Is told the fraction of the rules that are undecided, between any two slices.
    watcher: &'a mut dyn FnMut(f64),
    fraction_left: f64,
    pub stats: Stats,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(task: &'a Task, keeps_items: bool, watcher: &'a mut dyn FnMut(f64)) -> Self {
        Self { task, keeps_items, watcher, fraction_left: 1.0, stats: Stats::default() }
    }

    /// It is `None` if there is a solution. Once there is known to be none, a stop only cuts the
    /// shrinking short.
    pub(crate) fn conflict(&mut self) -> Result<Option<Core>, Stop> {
        let scope = &self.task.scope;
        let items =
            if self.keeps_items { 0..0 } else { self.task.model.items() }.map(CoreRule::Item);
        let required = scope.required.iter().copied().map(CoreRule::Required);
        let forbidden = scope.forbidden.iter().copied().map(CoreRule::Forbidden);
        let all: Vec<CoreRule> = items.chain(required).chain(forbidden).collect();
        let Verdict::Refuted(mut rules) = self.judge(all, u64::MAX)? else { return Ok(None) };
        let first_proof = self.stats;
        let is_minimal = self.shrink(&mut rules).is_ok();
        if let Some(method) = first_proof.finisher() {
            self.stats.finish(method, first_proof.engine());
        }
        Ok(Some(Core { shortage: self.shortage(&rules), rules, is_minimal }))
    }

    fn shrink(&mut self, rules: &mut Vec<CoreRule>) -> Result<(), Stop> {
        let first_count = rules.len() as f64;
        let mut untried = rules.clone();
        let mut deferred = Vec::new();
        let mut run_length = rules.len() / 2;
        let mut budget = FIRST_BUDGET * self.task.settings.slice;
        while !untried.is_empty() {
            self.fraction_left = (untried.len() + deferred.len()) as f64 / first_count;
            run_length = run_length.clamp(1, untried.len());
            let left_out = &untried[untried.len() - run_length..];
            let rest = rules.iter().filter(|rule| left_out.binary_search(rule).is_err());
            match self.judge(rest.copied().collect(), budget)? {
                Verdict::Refuted(core) => {
                    untried.retain(|rule| core.binary_search(rule).is_ok());
                    deferred.retain(|rule| core.binary_search(rule).is_ok());
                    *rules = core;
                    run_length *= 2;
                }
                _ if run_length > 1 => run_length /= 2,
                Verdict::Solvable => _ = untried.pop(),
                Verdict::Undecided => deferred.extend(untried.pop()),
            }
            if untried.is_empty() {
                untried.extend(deferred.drain(..).rev());
                budget = budget.saturating_mul(BUDGET_GROWTH);
            }
        }
        Ok(())
    }

    /// Searches for a solution under these rules alone, with about `budget` work.
    fn judge(&mut self, rules: Vec<CoreRule>, budget: u64) -> Result<Verdict, Stop> {
        let relaxed = self.relax_to(&rules);
        let model = Arc::clone(&relaxed.model);
        let mut search = Task { model, ..self.task.within(Scope::default()) }.list(1);
        let ending = self.run(&mut *search, budget);
        let stats = search.stats();
        self.stats.merge(&stats);
        match ending? {
            Next::Found(_) => return Ok(Verdict::Solvable),
            Next::NotYet | Next::Retire => return Ok(Verdict::Undecided),
            Next::Exhausted => {}
        }
        // The items of a reduced problem have other numbers.
        let prover = if search.is_reduced() { None } else { stats.finisher() };
        let Some(items) = self.items_of_proof(&relaxed.model, prover) else {
            return Ok(Verdict::Refuted(rules));
        };
        let used: Vec<CoreRule> = items.iter().map(|&item| relaxed.rules[item as usize]).collect();
        let stays = |rule: &CoreRule| {
            matches!(rule, CoreRule::Forbidden(_)) || used.binary_search(rule).is_ok()
        };
        Ok(Verdict::Refuted(rules.into_iter().filter(stays).collect()))
    }

    /// Runs a search until it has something to say, or has used its budget.
    fn run(&mut self, search: &mut dyn Stream, budget: u64) -> Result<Next<Solution>, Stop> {
        loop {
            (self.watcher)(self.fraction_left);
            if let Some(stop) = self.task.settings.limits.reached() {
                return Err(stop);
            }
            let next = search.step();
            if next != Next::NotYet || search.work() >= budget {
                return Ok(next);
            }
        }
    }

    /// The problem under these rules alone. A required option becomes an item that only it covers.
    fn relax_to(&self, rules: &[CoreRule]) -> Relaxed {
        let model = &self.task.model;
        let mut builder = Problem::builder();
        let mut rule_of_item = Vec::new();
        let mut kept_items = vec![None; model.item_count()];
        let mut own_items = vec![None; model.option_count()];
        let mut is_allowed: Vec<bool> = model.options().map(|o| model.is_usable(o)).collect();
        let standing_items = if self.keeps_items { model.items() } else { 0..0 };
        for rule in standing_items.map(CoreRule::Item).chain(rules.iter().copied()) {
            match rule {
                CoreRule::Item(item) => {
                    let Demand { low, high, primary } = model.demand(item);
                    let copy = if primary {
                        builder.primary_between(low..=high)
                    } else {
                        builder.secondary()
                    };
                    kept_items[item as usize] = Some(copy);
                }
                CoreRule::Required(option) => own_items[option as usize] = Some(builder.primary()),
                CoreRule::Forbidden(option) => {
                    is_allowed[option as usize] = false;
                    continue;
                }
            }
            rule_of_item.push(rule);
        }
        for option in model.options().filter(|&option| is_allowed[option as usize]) {
            let entries = model.entries(option).iter();
            let kept = entries.filter_map(|entry| Some((entry, kept_items[entry.item as usize]?)));
            let own_item = own_items[option as usize];
            let meets_a_need = kept.clone().any(|(entry, _)| model.demand(entry.item).low > 0);
            // Any other option could only be in the way.
            if own_item.is_none() && !meets_a_need {
                continue;
            }
            let mut copy = builder.option().items(own_item);
            for (entry, item) in kept {
                copy = match entry.color_id {
                    0 => copy.item(item),
                    color_id => copy.colored(item, Color::new(color_id)),
                };
            }
            copy.add().expect("a part of an option is valid");
        }
        let problem = builder.build().expect("a part of a problem is valid");
        Relaxed { model: Arc::clone(problem.model()), rules: rule_of_item }
    }

    /// Goes through a proof again, to see which items it rests on.
    fn items_of_proof(&self, model: &Arc<Model>, prover: Option<MethodId>) -> Option<Vec<u32>> {
        match prover? {
            MethodId::Farkas => {
                self.simplest_proof(model).map(|(farkas, proof)| farkas.items_of(&proof))
            }
            MethodId::Parity => {
                let mut parity = Parity::new(model, &Scope::default());
                while self.task.settings.limits.reached().is_none() {
                    match parity.step() {
                        Next::NotYet => {}
                        Next::Found(items) => return Some(items),
                        Next::Exhausted | Next::Retire => break,
                    }
                }
                None
            }
            _ => None,
        }
    }

    /// Prices that prove a problem short of room, in the smallest numbers that are soon found.
    fn simplest_proof(&self, model: &Arc<Model>) -> Option<(Farkas, Certificate)> {
        let mut farkas = Farkas::new(model, &Scope::default());
        let mut budget = self.stats.work_of(MethodId::Farkas).max(PROOF_WORK);
        let mut proof = None;
        while farkas.work() <= budget && self.task.settings.limits.reached().is_none() {
            match farkas.step() {
                Next::NotYet => {}
                Next::Exhausted | Next::Retire => break,
                Next::Found(fine) => {
                    if let Some(simple) = farkas.simple_certificate() {
                        return Some((farkas, simple));
                    }
                    // The prices go on settling after they first prove it.
                    budget = budget.min(SETTLING * farkas.work());
                    proof = Some(fine);
                }
            }
        }
        proof.map(|proof| (farkas, proof))
    }

    fn shortage(&self, rules: &[CoreRule]) -> Option<Shortage> {
        if self.keeps_items || rules.iter().any(|rule| matches!(rule, CoreRule::Required(_))) {
            return None;
        }
        let (farkas, proof) = self.simplest_proof(&self.relax_to(rules).model)?;
        farkas.shortage(proof)
    }
}
