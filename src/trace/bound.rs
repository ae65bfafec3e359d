//! A bound that one sentence explains: each option's cost is split evenly among its primary items,
//! and each item gets the best part that is left to it.

use std::cmp::Reverse;

use crate::engine::Matrix;
use crate::problem::Model;

/// A unit of cost is split this finely. Parts are rounded up, so that the bound is sound.
const PARTS_PER_UNIT: i128 = 1 << 24;

/// Which way costs are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Minimize,
    Maximize,
}

impl Sense {
    /// What a cost is multiplied by, so that more is better.
    fn sign(self) -> i128 {
        match self {
            Self::Minimize => -1,
            Self::Maximize => 1,
        }
    }
}

pub(super) struct EvenSplit {
    sense: Sense,
    /// For each option, what each of its primary items gains by it. More is better.
    parts: Vec<i128>,
}

impl EvenSplit {
    pub(super) fn new(model: &Model, sense: Sense) -> Self {
        let part = |option: u32| {
            let entries = model.entries(option).iter();
            let primaries = entries.filter(|entry| model.demand(entry.item).primary).count();
            let gain = sense.sign() * i128::from(model.cost(option)) * PARTS_PER_UNIT;
            num_integer::div_ceil(gain, primaries.max(1) as i128)
        };
        Self { sense, parts: model.options().map(part).collect() }
    }

    pub(super) fn beats(&self, cost: i64, other: i64) -> bool {
        match self.sense {
            Sense::Minimize => cost < other,
            Sense::Maximize => cost > other,
        }
    }

    /// A cost that no solution from the matrix's position beats.
    pub(super) fn bound(&self, matrix: &Matrix) -> i64 {
        let model = matrix.model();
        let taken: i128 = matrix.chosen().iter().map(|&id| i128::from(model.cost(id))).sum();
        let primaries = model.items().filter(|&item| model.demand(item).primary);
        let parts_to_come: i128 = primaries.map(|item| self.best_for(item, matrix)).sum();
        let gain_to_come = parts_to_come.div_euclid(PARTS_PER_UNIT);
        let bound = taken + self.sense.sign() * gain_to_come;
        // Every solution's cost is an `i64`, so none lies beyond either end.
        bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The most that an item can gain: its best parts up to its need, and then those that help.
    fn best_for(&self, item: u32, matrix: &Matrix) -> i128 {
        let mut parts = Vec::from_iter(matrix.options_of(item).map(|id| self.parts[id as usize]));
        parts.sort_unstable_by_key(|&part| Reverse(part));
        parts.truncate(matrix.room(item) as usize);
        let (needed, spare) = parts.split_at(parts.len().min(matrix.need(item) as usize));
        needed.iter().chain(spare.iter().filter(|&&part| part > 0)).sum()
    }
}
