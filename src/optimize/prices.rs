//! Prices on the rows, found by scaling. They are only a guide: the certificate does the proving.
//!
//! At temperature `T`, give each option the *weight* `exp(net gain / T)`. A sweep scales the weights
//! of each row in turn so that they add up to its quota, and scaling a row by `f` is the same as
//! lowering its price by `T ln f`. The weights settle on a fractional solution, and the prices near
//! the best that there are: the nearer the colder it is, but the more slowly too.

use std::array::from_fn;
use std::sync::Arc;

use super::lanes::{LANES, Lanes, clamp, exp, ln, whole};
use super::rows::{Quotas, Rows};
use super::sheet::{Sheet, Values};
use crate::engine::Matrix;

/// Added to both a row's weight and its quota, so that an empty row is in balance.
const TRACE: f32 = 1e-30;
/// Scaling each row this much too far makes the sweeps settle sooner.
const OVERSHOOT: f32 = 0.66;

#[derive(Clone)]
pub(super) struct Prices {
    sheet: Arc<Sheet>,
    of_rows: Vec<Lanes<i64>>,
    pub temperature: f32,
}

impl Prices {
    pub(super) fn new(rows: Rows, temperature: f32) -> Self {
        let (sheet, of_rows) = Sheet::new(rows);
        Self { sheet: Arc::new(sheet), of_rows, temperature }
    }

    /// The same prices, on a sheet without the options that are no longer live.
    pub(super) fn narrowed(&self, matrix: &Matrix) -> Self {
        Self::new(self.sheet.narrowed(matrix, &self.of_rows), self.temperature)
    }

    pub(super) fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    #[inline(always)]
    pub(super) fn of_block(&self, block: usize) -> Lanes<i64> {
        self.of_rows[block]
    }
}

#[derive(Default)]
pub(super) struct Scaling {
    weights: Values<f32>,
    fresh_weights: Vec<f32>,
    blocks: Vec<Balance>,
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

impl Scaling {
    /// Weighs the options by their net gains under `prices`. Hidden ones weigh nothing.
    #[inline(always)]
    pub(super) fn weigh(&mut self, prices: &Prices, nets: &[i64], matrix: &Matrix) {
        let (sheet, coldness) = (prices.sheet(), prices.temperature.recip());
        self.fresh_weights.resize(nets.len(), 0.0);
        for (weight, &net) in self.fresh_weights.iter_mut().zip(nets) {
            *weight = net as f32;
        }
        for weight in &mut self.fresh_weights {
            *weight = exp(*weight * coldness);
        }
        let weights = self.fresh_weights.iter().zip(sheet.options());
        let if_live = |(&weight, &option)| weight * f32::from(matrix.is_live(option));
        self.weights.set(sheet, 0.0, weights.map(if_live));
    }

    /// Sweeps over the weights, and changes the prices to match, within `limit`.
    #[inline(always)]
    pub(super) fn balance(
        &mut self,
        prices: &mut Prices,
        quotas: &Quotas,
        sweeps: u32,
        limit: i64,
    ) {
        let rows = quotas.need.iter().zip(&quotas.room).zip(&prices.of_rows);
        self.blocks.clear();
        for ((need, room), of_rows) in rows {
            (self.blocks).push(Balance::new(need, room, of_rows, prices.temperature));
        }
        for _ in 0..sweeps {
            self.weights.pass(
                &prices.sheet,
                |sum, weight| sum + weight,
                #[inline(always)]
                |block, sums| self.blocks[block].factors(sums),
                |weight, factor| weight * factor,
            );
        }
        for (of_rows, block) in prices.of_rows.iter_mut().zip(&self.blocks) {
            for (price, &scaled) in of_rows.iter_mut().zip(&block.scaled) {
                let fall = whole(prices.temperature * ln(scaled));
                *price = price.wrapping_sub(fall).max(-limit).min(limit);
            }
        }
    }

    /// The share that each option of the sheet has in the fractional solution.
    #[inline(always)]
    pub(super) fn weights(&self, sheet: &Sheet) -> impl Iterator<Item = f32> {
        self.weights.iter(sheet)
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
