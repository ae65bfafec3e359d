//! Picks the option to branch on: the search takes it, and then goes on without it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::engine::Matrix;
use crate::problem::Model;
use crate::relax::PricedOption;

/// Without prices, only so many items and options are looked at, which keeps a deep search linear.
const GLANCE: usize = 64;
/// In grains. One lucky branch must not decide all later ones.
const MAX_FALL: f32 = 2.0;
/// The fall in a branch that moves less than this is mostly chance.
pub(super) const LEAST_MOVE: f32 = 0.05;
const FIRST_GUESS: f32 = 0.05;

/// One of the two branches on an option.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub option: u32,
    /// The option's share in the fractional solution, or zero if the node had none.
    pub weight: f32,
    pub takes: bool,
}

impl Decision {
    /// How much of the fractional solution the branch moves.
    pub(super) fn moved(self) -> f32 {
        if self.takes { 1.0 - self.weight } else { self.weight }
    }
}

/// How far the bound has fallen in the branches so far, for each unit of weight that they moved.
///
/// Threads share it without a lock. An update that is lost only makes it a slightly worse guide.
pub(super) struct Pseudocosts {
    /// Without the option, and with it.
    of_option: Vec<[Falls; 2]>,
    overall: [Falls; 2],
}

/// A sum and a count, as the bits of two floats.
#[derive(Default)]
struct Falls([AtomicU32; 2]);

impl Falls {
    #[inline]
    fn get(&self) -> [f32; 2] {
        self.0.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
    }

    fn add(&self, fall: f32) {
        let [sum, count] = self.get();
        self.0[0].store((sum + fall).to_bits(), Relaxed);
        self.0[1].store((count + 1.0).to_bits(), Relaxed);
    }
}

impl Pseudocosts {
    pub(super) fn new(model: &Model) -> Arc<Self> {
        let overall: [Falls; 2] = Default::default();
        overall.iter().for_each(|falls| falls.add(FIRST_GUESS));
        Arc::new(Self { of_option: model.options().map(|_| Default::default()).collect(), overall })
    }

    /// `fall` is in grains.
    pub(super) fn record(&self, decision: Decision, fall: f32) {
        let side = usize::from(decision.takes);
        for falls in [&self.of_option[decision.option as usize], &self.overall] {
            falls[side].add(fall.clamp(0.0, MAX_FALL) / decision.moved().max(LEAST_MOVE));
        }
    }

    /// Whether both branches on the option have been seen.
    pub(super) fn knows(&self, option: u32) -> bool {
        self.of_option[option as usize].iter().all(|falls| falls.get()[1] > 0.0)
    }

    /// Without the option, and with it.
    pub(super) fn expected_falls(&self, Decision { option, weight, .. }: Decision) -> [f32; 2] {
        const TRUST_IN_OTHERS: f32 = 0.1;
        [0, 1].map(|side| {
            let ([sum, count], all) =
                (self.of_option[option as usize][side].get(), self.overall[side].get());
            let per_unit = (sum + TRUST_IN_OTHERS * all[0] / all[1]) / (count + TRUST_IN_OTHERS);
            per_unit * [weight, 1.0 - weight][side]
        })
    }

    /// The option whose two branches promise the greatest product of falls. Heavy options are
    /// favoured, since the search takes them first and so meets good solutions sooner.
    pub(super) fn best(&self, priced: impl Iterator<Item = PricedOption>) -> Option<Decision> {
        let usual = self.overall.each_ref().map(Falls::get).map(|[sum, count]| sum / count);
        let (mut best, mut best_promise) = (None, 0.0);
        for PricedOption { option, weight, .. } in priced {
            let [without, with] = self.of_option[option as usize].each_ref().map(Falls::get);
            let sums = (without[0] + usual[0]) * (with[0] + usual[1]);
            let promise = weight * weight * (1.0 - weight) * sums;
            let counts = (without[1] + 1.0) * (with[1] + 1.0);
            if promise > best_promise * counts {
                best_promise = promise / counts;
                best = Some(Decision { option, weight, takes: true });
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
