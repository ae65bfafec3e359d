//! Logs branch and bound. The best score is known, so one round that aims just above it is enough.
//!
//! For a claim that is not about costs, every option gains nothing, and prices can only show that
//! a node has no fractional solution.

use std::sync::OnceLock;

use super::formula::Variable;
use super::log::{Id, Log};
use super::sum::Sum;
use super::walking::Walking;
use super::{Case, Claim, Written};
use crate::engine::{Engine, Matrix};
use crate::optimize::tree_aimed_at;
use crate::relax::{Gains, Journal, Root, Sifting};
use crate::search::{Method, Next, Task};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PriceSource {
    Scaling,
    Simplex,
}

pub(crate) struct Bounding<'a> {
    case: &'a Case<'a>,
    /// Where the root goes once it is priced, so that the tree can borrow it.
    priced_root: &'a OnceLock<Root>,
    /// The walk follows the pricing. If forced moves refute the root there is neither, and the
    /// proof is left to the learner.
    pricing: Option<Pricing>,
    walking: Option<Box<dyn Method<Written> + 'a>>,
    root_work: u64,
}

/// The root, while its prices are being found.
struct Pricing {
    matrix: Matrix,
    root: Root,
    sifting: Option<Sifting>,
}

impl<'a> Bounding<'a> {
    pub(crate) fn new(case: &'a Case<'a>, source: PriceSource) -> Self {
        let priced_root = &case.roots[source as usize];
        let pricing = Pricing::new(case, source);
        let root_work = pricing.as_ref().map_or(0, |pricing| pricing.root.work);
        Self { case, priced_root, pricing, walking: None, root_work }
    }

    fn begin_walk(&mut self, Pricing { matrix, mut root, .. }: Pricing) {
        let claim = self.case.claim;
        let aim = claim.optimum().map_or(0, |best| score(claim, best.cost()).saturating_add(1));
        // The checker has seen no reason for the root's bound or for its floor, so neither may
        // prune.
        root.bound = i128::MAX;
        root.gains.scale.floor = root.gains.scale.needed_for(aim);
        let root = self.priced_root.get_or_init(|| root);

        let mut log = Log::new(self.case);
        let has_costs = claim.optimum().is_some();
        let target = if has_costs { Some(log_target(&mut log, &root.gains)) } else { None };
        let tree = tree_aimed_at(aim, root, matrix);
        self.walking = Some(Box::new(Walking::new(log, tree, Some(&root.journal), target)));
    }
}

impl Pricing {
    fn new(case: &Case, source: PriceSource) -> Option<Self> {
        let Task { model, scope, settings, .. } = case.task;
        let mut matrix = Matrix::new(model, settings.seed);
        let score = |cost| score(case.claim, cost);
        let mut root = Root::new(&mut matrix, (**scope).clone(), score, settings.seed)?;
        root.journal = Journal::kept();
        if case.claim.optimum().is_some() {
            root.cool(&matrix, &settings.limits);
        }
        let sifting = match source {
            PriceSource::Scaling => None,
            PriceSource::Simplex => Some(root.sifting(&matrix)),
        };
        Some(Self { matrix, root, sifting })
    }
}

impl Method<Written> for Bounding<'_> {
    fn run(&mut self, fuel: u64) -> Next<Written> {
        if let Some(Pricing { matrix, root, sifting: Some(sifting) }) = &mut self.pricing {
            let next = sifting.run(matrix, &root.gains, fuel);
            self.root_work = root.work + sifting.work();
            match next {
                Next::NotYet => return Next::NotYet,
                Next::Found(program) => root.adopt(program, matrix),
                Next::Exhausted | Next::Retire => return Next::Retire,
            }
        }
        if let Some(pricing) = self.pricing.take() {
            self.begin_walk(pricing);
        }
        self.walking.as_mut().map_or(Next::Retire, |walking| walking.run(fuel))
    }

    fn work(&self) -> u64 {
        self.root_work + self.walking.as_ref().map_or(0, |walking| walking.work())
    }

    fn nodes(&self) -> u64 {
        self.walking.as_ref().map_or(0, |walking| walking.nodes())
    }

    fn fraction_left(&self) -> Option<f64> {
        self.walking.as_ref()?.fraction_left()
    }

    fn engine(&self) -> Engine {
        Engine::Links
    }
}

/// Higher is better. Unlike `-cost`, `!cost` reverses the order of every `i64`.
fn score(claim: &Claim, cost: i64) -> i64 {
    match claim {
        Claim::Minimum(Some(_)) => !cost,
        Claim::Maximum(Some(_)) => cost,
        _ => 0,
    }
}

/// Restates the last constraint, which asks for a better score, in the gains that prices refer to.
/// It retraces how [`Gains`] are made.
fn log_target(log: &mut Log, gains: &Gains) -> Id {
    let Case { task, formula, .. } = log.case;
    let model = &task.model;
    let mut in_steps = Sum::default();
    in_steps.add(log.last(), 1);
    for item in model.items() {
        in_steps.add_item(item, gains.shift(item));
    }
    for option in model.options().filter(|&option| model.is_usable(option)) {
        let shift: i128 = model.entries(option).iter().map(|entry| gains.shift(entry.item)).sum();
        let exact = -formula.objective_value(model.cost(option)) - shift;
        let rounded_up = i128::from(gains.of(option)) / gains.scale.one * gains.scale.step;
        in_steps.add(Variable::Option(option), rounded_up - exact);
    }
    in_steps.divide(gains.scale.step);
    let mut in_gains = Sum::default();
    in_gains.add(in_steps, gains.scale.one);
    log.sum(&in_gains)
}
