//! Picks the option to branch on: the search takes it, and then goes on without it.

use super::gains::Gains;
use super::pricer::Verdict;
use crate::engine::Matrix;

/// Without prices, only so many items and options are looked at, which keeps a deep search linear.
const GLANCE: usize = 64;
/// In grains. One lucky branch must not decide all later ones.
const MAX_FALL: f32 = 2.0;

/// One of the two branches on an option.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub option: u32,
    /// The option's share in the fractional solution, or zero if the node had none.
    pub weight: f32,
    pub takes: bool,
}

/// How far the bound has fallen in the branches so far, for each unit of weight that they moved.
#[derive(Clone)]
pub(super) struct History {
    /// Without the option, and with it.
    of_option: Vec<[Falls; 2]>,
    overall: [Falls; 2],
}

#[derive(Clone, Copy, Default)]
struct Falls {
    sum: f32,
    count: f32,
}

impl History {
    pub(super) fn new(option_count: usize) -> Self {
        Self {
            of_option: vec![Default::default(); option_count],
            overall: [Falls { sum: 0.05, count: 1.0 }; 2],
        }
    }

    /// `fall` is in grains.
    pub(super) fn record(&mut self, decision: Decision, fall: f32) {
        let side = usize::from(decision.takes);
        let moved = [decision.weight, 1.0 - decision.weight][side];
        if moved < 0.05 {
            return;
        }
        let of_option = &mut self.of_option[decision.option as usize];
        for falls in [&mut of_option[side], &mut self.overall[side]] {
            falls.sum += fall.clamp(0.0, MAX_FALL) / moved;
            falls.count += 1.0;
        }
    }

    /// The option whose two branches promise the greatest product of falls. Heavy options are
    /// favoured, since the search takes them first and so meets good solutions sooner.
    pub(super) fn best(&self, verdicts: impl Iterator<Item = Verdict>) -> Option<Decision> {
        let usual = self.overall.map(|falls| falls.sum / falls.count);
        let (mut best, mut best_promise) = (None, 0.0);
        for Verdict { option, weight, .. } in verdicts {
            let [without, with] = self.of_option[option as usize];
            let sums = (without.sum + usual[0]) * (with.sum + usual[1]);
            let promise = weight * weight * (1.0 - weight) * sums;
            let counts = (without.count + 1.0) * (with.count + 1.0);
            if promise > best_promise * counts {
                best_promise = promise / counts;
                best = Some(Decision { option, weight, takes: true });
            }
        }
        best
    }
}

/// For a node without prices: the best option of an item with few to spare, if an item is open.
pub(super) fn at_a_glance(matrix: &Matrix, gains: &Gains) -> Option<u32> {
    let spare = |&item: &u32| matrix.size(item) - matrix.need(item);
    let item = matrix.open_items().take(GLANCE).min_by_key(spare)?;
    let options = matrix.options_of(item).take(GLANCE);
    options.min_by_key(|&option| -gains.of(option))
}
