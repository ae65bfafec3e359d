//! Prices on the rows, found by Sinkhorn scaling. They are only a guide: the dual bound does the proving.
//!
//! At temperature `T`, give each option the *weight* `exp(reduced gain / T)`. A sweep scales the weights
//! of each row in turn so that they add up to its quota, and scaling a row by `f` is the same as
//! lowering its price by `T ln f`. The weights settle on a fractional solution, and the prices near
//! the best that there are: the nearer the colder it is, but the more slowly too.

use std::array::from_fn;
use std::sync::Arc;

use super::constraints::Constraints;
use super::lanes::{LANES, Lanes, clamp, exp, ln, whole};
use super::sliced::{Quotas, SlicedMatrix, Values};
use crate::engine::Matrix;

/// Added to both a row's weight and its quota, so that an empty row is in balance.
const TRACE: f32 = 1e-30;
/// Scaling each row this much too far makes the sweeps settle sooner.
const OVERSHOOT: f32 = 0.5;
/// A price's move includes this much of the move before.
const INERTIA: f32 = 0.6;

#[derive(Clone)]
pub(crate) struct Prices {
    sliced: Arc<SlicedMatrix>,
    of_rows: Vec<Lanes<i64>>,
    pub temperature: f32,
}

impl Prices {
    pub(super) fn new(rows: Constraints, temperature: f32) -> Self {
        let (sliced, of_rows) = SlicedMatrix::new(rows);
        Self { sliced: Arc::new(sliced), of_rows, temperature }
    }

    /// The same prices, on a sliced matrix without the options that are no longer live.
    pub(crate) fn narrowed(&self, matrix: &Matrix) -> Self {
        Self::new(self.sliced.narrowed(matrix, &self.of_rows), self.temperature)
    }

    pub(crate) fn sliced(&self) -> &SlicedMatrix {
        &self.sliced
    }

    /// The price of each of so many items.
    pub(super) fn of_items(&self, count: usize) -> Vec<i64> {
        let mut prices = vec![0; count];
        let rows = self.sliced.items().as_flattened().iter().zip(self.of_rows.as_flattened());
        for (item, &price) in rows {
            item.iter().for_each(|&item| prices[item as usize] = price);
        }
        prices
    }

    #[inline(always)]
    pub(super) fn of_block(&self, block: usize) -> Lanes<i64> {
        self.of_rows[block]
    }
}

#[derive(Default)]
pub(super) struct Sinkhorn {
    weights: Values<f32>,
    fresh_weights: Vec<f32>,
    blocks: Vec<Balance>,
    /// How far each price has lately fallen in a turn.
    moves: Vec<Lanes<f32>>,
}

/// The rows of one block, during the sweeps.
struct Balance {
    need: Lanes<f32>,
    /// The product of the factors so far.
    scaled: Lanes<f32>,
    leeway: Option<Leeway>,
}

/// A row whose quota is a range tends to a price of zero, as far as the range allows.
struct Leeway {
    room: Lanes<f32>,
    /// The factor that would take the first price to zero.
    to_zero: Lanes<f32>,
}

impl Sinkhorn {
    /// Weighs the options by their reduced gains under `prices`. Hidden ones weigh nothing.
    #[inline(always)]
    pub(super) fn weigh(&mut self, prices: &Prices, reduced_gains: &[i64], matrix: &Matrix) {
        let (sliced, coldness) = (prices.sliced(), prices.temperature.recip());
        self.fresh_weights.resize(reduced_gains.len(), 0.0);
        for (weight, &reduced) in self.fresh_weights.iter_mut().zip(reduced_gains) {
            *weight = reduced as f32;
        }
        for weight in &mut self.fresh_weights {
            *weight = exp(*weight * coldness);
        }
        let weights = self.fresh_weights.iter().zip(sliced.options());
        let if_live = |(&weight, &option)| weight * f32::from(matrix.is_live(option));
        self.weights.set(sliced, 0.0, weights.map(if_live));
    }

    /// Sweeps over the weights, and changes the prices to match, within `limit`. They go further by
    /// `push` times their recent move.
    #[inline(always)]
    pub(super) fn balance(
        &mut self,
        prices: &mut Prices,
        quotas: &Quotas,
        sweeps: u32,
        push: f32,
        limit: i64,
    ) {
        let rows = quotas.need.iter().zip(&quotas.room).zip(&prices.of_rows);
        self.blocks.clear();
        for ((need, room), of_rows) in rows {
            (self.blocks).push(Balance::new(need, room, of_rows, prices.temperature));
        }
        self.moves.resize(self.blocks.len(), [0.0; LANES]);
        for _ in 0..sweeps {
            self.weights.pass(
                &prices.sliced,
                |sum, weight| sum + weight,
                #[inline(always)]
                |block, sums| self.blocks[block].factors(sums),
                |weight, factor| weight * factor,
            );
        }
        for ((of_rows, block), moves) in
            prices.of_rows.iter_mut().zip(&self.blocks).zip(&mut self.moves)
        {
            for ((price, &scaled), last) in of_rows.iter_mut().zip(&block.scaled).zip(moves) {
                let step = prices.temperature * ln(scaled);
                *last = step + INERTIA * *last;
                let fall = whole(step + push * *last);
                *price = price.wrapping_sub(fall).max(-limit).min(limit);
            }
        }
    }

    /// For other prices than those of the last turn.
    pub(super) fn forget_moves(&mut self) {
        self.moves.clear();
    }

    pub(super) fn push_on(&self, prices: &mut Prices, by: f32, limit: i64) {
        for (price, last) in
            prices.of_rows.as_flattened_mut().iter_mut().zip(self.moves.as_flattened())
        {
            *price = price.wrapping_sub(whole(by * last)).max(-limit).min(limit);
        }
    }

    /// The share that each option of the sliced matrix has in the fractional solution.
    #[inline(always)]
    pub(super) fn weights(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = f32> {
        self.weights.iter(sliced)
    }
}

impl Balance {
    #[inline(always)]
    fn new(need: &Lanes<u32>, room: &Lanes<u32>, prices: &Lanes<i64>, temperature: f32) -> Self {
        let quota = |counts: &Lanes<u32>| from_fn(|lane| counts[lane] as i32 as f32 + TRACE);
        let leeway = || Leeway {
            room: quota(room),
            to_zero: from_fn(|lane| exp(prices[lane] as f32 / temperature)),
        };
        Self { need: quota(need), scaled: [1.0; LANES], leeway: (need != room).then(leeway) }
    }

    /// The factors that bring rows of these weights within their quotas, and a little further.
    #[inline(always)]
    fn factors(&mut self, weights: Lanes<f32>) -> Lanes<f32> {
        let (mut goals, mut factors) = (self.need, [0.0; LANES]);
        if let Some(Leeway { room, to_zero }) = &self.leeway {
            for lane in 0..LANES {
                let at_zero = weights[lane] * to_zero[lane] / self.scaled[lane];
                goals[lane] = clamp(at_zero, goals[lane], room[lane]);
            }
        }
        for lane in 0..LANES {
            // Near 1 this is the ratio to the power `1 + OVERSHOOT`, but it never runs away.
            let ratio = goals[lane] / (weights[lane] + TRACE);
            let (sum, gap) = (ratio + 1.0, OVERSHOOT * (ratio - 1.0));
            factors[lane] = ratio * ((sum + gap) / (sum - gap));
            self.scaled[lane] *= factors[lane];
        }
        factors
    }
}
