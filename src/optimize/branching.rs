//! Picks the option to branch on: the search takes it, and then goes on without it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::engine::Matrix;
use crate::problem::Model;
use crate::relax::PricedOption;

/// Without prices, only this many items and options are looked at, which keeps a deep search
/// linear.
const GLANCE: usize = 64;
/// A fall counts as this many typical costs at most, so that one lucky branch does not decide all
/// later ones.
const MAX_FALL: f32 = 2.0;
/// The fall in a branch that moves less than this is mostly chance.
const LEAST_MOVE: f32 = 0.05;
/// The fall that is expected before any has been seen, in typical costs.
const FIRST_GUESS: f32 = 0.05;
/// In an option's expected fall, the mean of all options counts as this many falls of its own.
const TRUST_IN_OTHERS: f32 = 0.1;

/// One of the two branches on an option.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub option: u32,
    /// The option's value in the fractional solution, or zero if the node had none.
    pub value: f32,
    pub takes: bool,
}

impl Decision {
    /// The first branch on an option with this value.
    pub(super) fn take(option: u32, value: f32) -> Self {
        Self { option, value, takes: true }
    }

    /// The first branch on an option that no fractional solution suggested.
    pub(super) fn blind(option: u32) -> Self {
        Self::take(option, 0.0)
    }

    /// How far the branch moves the option's value.
    fn moved(self) -> f32 {
        if self.takes { 1.0 - self.value } else { self.value }
    }

    /// Whether the fall of the bound in this branch says anything about the option.
    pub(super) fn is_telling(self) -> bool {
        self.value > 0.0 && self.moved() >= LEAST_MOVE
    }
}

/// How far the bound has fallen in the branches so far, for each unit of value that they moved.
///
/// Threads share it without a lock. An update that is lost only makes it a slightly worse guide.
pub(super) struct Pseudocosts {
    of_option: Vec<BothBranches>,
    overall: BothBranches,
}

#[derive(Default)]
struct BothBranches {
    hiding: Falls,
    taking: Falls,
}

impl BothBranches {
    fn of(&self, decision: Decision) -> &Falls {
        if decision.takes { &self.taking } else { &self.hiding }
    }
}

/// The sum and the count of some falls, as the bits of two floats.
#[derive(Default)]
struct Falls {
    sum: AtomicU32,
    count: AtomicU32,
}

impl Falls {
    fn sum(&self) -> f32 {
        f32::from_bits(self.sum.load(Relaxed))
    }

    fn count(&self) -> f32 {
        f32::from_bits(self.count.load(Relaxed))
    }

    fn mean(&self) -> f32 {
        self.sum() / self.count()
    }

    fn add(&self, fall: f32) {
        self.sum.store((self.sum() + fall).to_bits(), Relaxed);
        self.count.store((self.count() + 1.0).to_bits(), Relaxed);
    }
}

impl Pseudocosts {
    pub(super) fn new(model: &Model) -> Arc<Self> {
        let overall = BothBranches::default();
        overall.hiding.add(FIRST_GUESS);
        overall.taking.add(FIRST_GUESS);
        let of_option = model.options().map(|_| BothBranches::default()).collect();
        Arc::new(Self { of_option, overall })
    }

    /// Notes that the bound fell by `fall` typical costs in a branch.
    pub(super) fn record(&self, decision: Decision, fall: f32) {
        let per_unit = fall.clamp(0.0, MAX_FALL) / decision.moved().max(LEAST_MOVE);
        self.of_option[decision.option as usize].of(decision).add(per_unit);
        self.overall.of(decision).add(per_unit);
    }

    /// Whether both branches on the option have been seen.
    pub(super) fn knows(&self, option: u32) -> bool {
        let own = &self.of_option[option as usize];
        own.hiding.count() > 0.0 && own.taking.count() > 0.0
    }

    /// How far the bound is expected to fall in a branch, in typical costs.
    pub(super) fn expected_fall(&self, decision: Decision) -> f32 {
        let own = self.of_option[decision.option as usize].of(decision);
        let all = self.overall.of(decision);
        let sum = own.sum() + TRUST_IN_OTHERS * all.sum() / all.count();
        sum / (own.count() + TRUST_IN_OTHERS) * decision.moved()
    }

    /// The product of the falls in an option's two branches, each as a multiple of the usual fall.
    pub(super) fn merit(&self, option: u32) -> f32 {
        let own = &self.of_option[option as usize];
        let relative =
            |own: &Falls, all: &Falls| (own.sum() / all.mean() + 1.0) / (own.count() + 1.0);
        relative(&own.hiding, &self.overall.hiding) * relative(&own.taking, &self.overall.taking)
    }

    /// The option whose two branches promise the greatest product of falls. Options of high value
    /// are favoured, since the search takes them first and so meets good solutions sooner.
    pub(super) fn best(&self, priced: impl Iterator<Item = PricedOption>) -> Option<Decision> {
        let usual_hiding = self.overall.hiding.mean();
        let usual_taking = self.overall.taking.mean();
        let mut best = None;
        let mut best_promise = 0.0;
        for PricedOption { option, value, .. } in priced {
            // The usual fall counts as one more of the option's own.
            let BothBranches { hiding, taking } = &self.of_option[option as usize];
            let sums = (hiding.sum() + usual_hiding) * (taking.sum() + usual_taking);
            let counts = (hiding.count() + 1.0) * (taking.count() + 1.0);
            let promise = value * value * (1.0 - value) * sums;
            // Only a new best pays for the division.
            if promise > best_promise * counts {
                best_promise = promise / counts;
                best = Some(Decision::take(option, value));
            }
        }
        best
    }
}

/// For a node without prices: of an open item with few to spare, the option that loses least.
pub(super) fn at_a_glance(matrix: &Matrix, reduced_costs: &[f32]) -> Option<u32> {
    let spare = |&item: &u32| matrix.size(item) - matrix.need(item);
    let item = matrix.open_items().take(GLANCE).min_by_key(spare)?;
    let options = matrix.options_of(item).take(GLANCE);
    options.min_by(|&a, &b| reduced_costs[a as usize].total_cmp(&reduced_costs[b as usize]))
}
