//! Why there is no solution: a minimal set of rules that cannot all hold.
//!
//! It leaves rules out, a run of them at a time, for as long as the rest still have no solution. A
//! proof by prices or by colouring names the rules that it used, and so drops all others at once.
//! Each try has a budget, and the rules that it leaves undecided get a larger one in the next round.

use std::sync::Arc;

use crate::engine::Scope;
use crate::problem::{Color, Model, Problem};
use crate::relax::{Farkas, Parity, Shortage, farkas};
use crate::search::{MethodId, Next, Stats, Stop, Task};

/// The slices of a try in the first round, and how many times more each later round gives.
const FIRST_BUDGET: u64 = 50;
const BUDGET_GROWTH: u64 = 4;
/// The least work spent on looking for prices, and how many times longer they may take to get simple.
const PROOF_WORK: u64 = 20_000_000;
const SETTLING: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    Item(u32),
    Required(u32),
    Forbidden(u32),
}

/// Rules that cannot all hold.
pub(crate) struct Core {
    /// Ascending.
    pub rules: Vec<Rule>,
    pub is_minimal: bool,
    pub shortage: Option<Shortage>,
}

enum Verdict {
    Solvable,
    /// These of the rules, or all of them, have no solution.
    Refuted(Vec<Rule>),
    Undecided,
}

pub(crate) struct Shrinker<'a> {
    task: &'a Task,
    /// Whether all items stay, so that the conflict is among the options alone.
    keeps_items: bool,
    /// Is told the share of the rules that are undecided, between any two slices.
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
        let items = self.task.model.items().filter(|_| !self.keeps_items).map(Rule::Item);
        let required = scope.required.iter().copied().map(Rule::Required);
        let forbidden = scope.forbidden.iter().copied().map(Rule::Forbidden);
        let all: Vec<Rule> = items.chain(required).chain(forbidden).collect();
        let Verdict::Refuted(mut rules) = self.judge(all, u64::MAX)? else { return Ok(None) };
        let first_proof = self.stats;
        let is_minimal = self.shrink(&mut rules).is_ok();
        if let Some(method) = first_proof.finisher() {
            self.stats.finish(method, first_proof.engine());
        }
        Ok(Some(Core { shortage: self.shortage(&rules), rules, is_minimal }))
    }

    fn shrink(&mut self, rules: &mut Vec<Rule>) -> Result<(), Stop> {
        let (mut untried, mut deferred) = (rules.clone(), Vec::new());
        let (total, mut run) = (rules.len() as f64, rules.len() / 2);
        let mut budget = FIRST_BUDGET * self.task.settings.slice;
        while !untried.is_empty() {
            self.fraction_left = (untried.len() + deferred.len()) as f64 / total;
            run = run.clamp(1, untried.len());
            let left_out = &untried[untried.len() - run..];
            let rest = rules.iter().filter(|rule| left_out.binary_search(rule).is_err());
            match self.judge(rest.copied().collect(), budget)? {
                Verdict::Refuted(core) => {
                    untried.retain(|rule| core.binary_search(rule).is_ok());
                    deferred.retain(|rule| core.binary_search(rule).is_ok());
                    (*rules, run) = (core, 2 * run);
                }
                _ if run > 1 => run /= 2,
                Verdict::Solvable => drop(untried.pop()),
                Verdict::Undecided => deferred.extend(untried.pop()),
            }
            if untried.is_empty() {
                untried.extend(deferred.drain(..).rev());
                budget = budget.saturating_mul(BUDGET_GROWTH);
            }
        }
        Ok(())
    }

    fn judge(&mut self, rules: Vec<Rule>, budget: u64) -> Result<Verdict, Stop> {
        let (part, meanings) = self.part(&rules);
        let mut enumerator =
            Task { model: Arc::clone(&part), ..self.task.within(Scope::default()) }.list(1);
        let ending = loop {
            (self.watcher)(self.fraction_left);
            match self.task.settings.limits.reached() {
                Some(stop) => break Err(stop),
                None => match enumerator.step() {
                    Next::NotYet if enumerator.work() < budget => {}
                    next => break Ok(next),
                },
            }
        };
        self.stats.merge(&enumerator.stats());
        Ok(match ending? {
            Next::Found(_) => Verdict::Solvable,
            Next::NotYet | Next::Retire => Verdict::Undecided,
            Next::Exhausted if enumerator.is_reduced() => Verdict::Refuted(rules),
            Next::Exhausted => match self.items_of_proof(&part, enumerator.stats().finisher()) {
                None => Verdict::Refuted(rules),
                Some(items) => {
                    let used: Vec<Rule> =
                        items.iter().map(|&item| meanings[item as usize]).collect();
                    let stays = |rule: &Rule| {
                        matches!(rule, Rule::Forbidden(_)) || used.binary_search(rule).is_ok()
                    };
                    Verdict::Refuted(rules.into_iter().filter(stays).collect())
                }
            },
        })
    }

    /// The problem under these rules alone, and the rule that each of its items stands for. A
    /// required option becomes an item that only it covers.
    fn part(&self, rules: &[Rule]) -> (Arc<Model>, Vec<Rule>) {
        let model = &self.task.model;
        let fixed = model.items().filter(|_| self.keeps_items).map(Rule::Item);
        let (mut builder, mut meanings) = (Problem::builder(), Vec::new());
        let (mut items, mut tokens) =
            (vec![None; model.item_count()], vec![None; model.option_count()]);
        let mut is_allowed: Vec<bool> = model.options().map(|o| model.is_usable(o)).collect();
        for rule in fixed.chain(rules.iter().copied()) {
            match rule {
                Rule::Item(item) => {
                    let demand = model.demand(item);
                    items[item as usize] = Some(match demand.primary {
                        true => builder.primary_between(demand.low..=demand.high),
                        false => builder.secondary(),
                    });
                }
                Rule::Required(option) => tokens[option as usize] = Some(builder.primary()),
                Rule::Forbidden(option) => {
                    is_allowed[option as usize] = false;
                    continue;
                }
            }
            meanings.push(rule);
        }
        for option in model.options().filter(|&option| is_allowed[option as usize]) {
            let entries = model.entries(option).iter();
            let kept = entries.filter_map(|entry| Some((entry, items[entry.item as usize]?)));
            let token = tokens[option as usize];
            // One that meets no need can only be in the way.
            if token.is_some() || kept.clone().any(|(entry, _)| model.demand(entry.item).low > 0) {
                let mut copy = builder.option().items(token);
                for (entry, item) in kept {
                    copy = match entry.shade {
                        0 => copy.item(item),
                        shade => copy.colored(item, Color::new(shade)),
                    };
                }
                copy.add().expect("a part of an option is valid");
            }
        }
        let part = builder.build().expect("a part of a problem is valid");
        (Arc::clone(part.model()), meanings)
    }

    /// Goes through a proof again, to see which items it rests on.
    fn items_of_proof(&self, part: &Arc<Model>, prover: Option<MethodId>) -> Option<Vec<u32>> {
        match prover? {
            MethodId::Farkas => {
                self.simplest_proof(part).map(|(farkas, proof)| farkas.items_of(&proof))
            }
            MethodId::Parity => {
                let mut parity = Parity::new(part, &Scope::default());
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

    /// Prices that prove the part short of room, in the smallest numbers that are soon found.
    fn simplest_proof(&self, part: &Arc<Model>) -> Option<(Farkas, farkas::Proof)> {
        let mut farkas = Farkas::new(part, &Scope::default());
        let (mut budget, mut proof) = (self.stats.work_of(MethodId::Farkas).max(PROOF_WORK), None);
        while farkas.work() <= budget && self.task.settings.limits.reached().is_none() {
            match farkas.step() {
                Next::NotYet => {}
                Next::Exhausted | Next::Retire => break,
                Next::Found(fine) => {
                    if let Some(simple) = farkas.simple_proof() {
                        return Some((farkas, simple));
                    }
                    // The prices go on settling after they first prove it.
                    (budget, proof) = (budget.min(SETTLING * farkas.work()), Some(fine));
                }
            }
        }
        proof.map(|proof| (farkas, proof))
    }

    fn shortage(&self, rules: &[Rule]) -> Option<Shortage> {
        if self.keeps_items || rules.iter().any(|rule| matches!(rule, Rule::Required(_))) {
            return None;
        }
        let (farkas, proof) = self.simplest_proof(&self.part(rules).0)?;
        farkas.shortage(proof)
    }
}
