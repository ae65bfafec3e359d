//! Prices on the rows, found by Sinkhorn scaling. They are only a guide: the dual bound does the
//! proving.
//!
//! At temperature `T`, give each option the *value* `exp(reduced gain / T)`. An iteration scales
//! the values of each row in turn so that they add up to its quota, and scaling a row by `f` is the
//! same as lowering its price by `T ln f`. The values settle on a fractional solution, and the
//! prices near the best that there are: the nearer the colder it is, but the more slowly too.

use std::array::from_fn;
use std::sync::Arc;

use super::constraints::Constraints;
use super::lanes::{LANES, Lanes, clamp, exp, ln, whole};
use super::sliced::{Quotas, SlicedMatrix, Values};
use crate::engine::Matrix;

/// Added to both a row's sum and its quota, so that an empty row is in balance.
const TINY: f32 = 1e-30;
/// Scaling each row this much too far makes the iterations settle sooner.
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

    /// The price of each item, or zero if it has no row.
    pub(super) fn of_items(&self, item_count: usize) -> Vec<i64> {
        let mut prices = vec![0; item_count];
        let rows = self.sliced.items().as_flattened().iter().zip(self.of_rows.as_flattened());
        for (item, &price) in rows {
            if let Some(item) = *item {
                prices[item as usize] = price;
            }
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
    values: Values<f32>,
    /// Working memory: the first values of a turn, side by side for vector code.
    fresh_values: Vec<f32>,
    blocks: Vec<BlockScaling>,
    /// How far each price has lately fallen in a turn.
    moves: Vec<Lanes<f32>>,
}

/// The rows of one block, during the iterations.
struct BlockScaling {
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
    /// Gives the options their values by their `reduced_gains` under `prices`. Hidden ones get
    /// zero.
    #[inline(always)]
    pub(super) fn set_values(&mut self, prices: &Prices, reduced_gains: &[i64], matrix: &Matrix) {
        let sliced = prices.sliced();
        let coldness = prices.temperature.recip();
        // The conversion has its own loop, since it would keep `exp` from running on vectors.
        self.fresh_values.resize(reduced_gains.len(), 0.0);
        for (value, &reduced) in self.fresh_values.iter_mut().zip(reduced_gains) {
            *value = reduced as f32;
        }
        for value in &mut self.fresh_values {
            *value = exp(*value * coldness);
        }
        let values = self.fresh_values.iter().zip(sliced.options());
        let if_live = |(&value, &option)| value * f32::from(matrix.is_live(option));
        self.values.set(sliced, 0.0, values.map(if_live));
    }

    /// Scales the values `iterations` times, and changes the prices to match. They go further by
    /// `push` times their recent move, but their size stays within `limit`.
    #[inline(always)]
    pub(super) fn balance(
        &mut self,
        prices: &mut Prices,
        quotas: &Quotas,
        iterations: u32,
        push: f32,
        limit: i64,
    ) {
        let rows = quotas.need.iter().zip(&quotas.room).zip(&prices.of_rows);
        self.blocks.clear();
        for ((need, room), of_rows) in rows {
            self.blocks.push(BlockScaling::new(need, room, of_rows, prices.temperature));
        }
        self.moves.resize(self.blocks.len(), [0.0; LANES]);
        for _ in 0..iterations {
            self.values.pass(
                &prices.sliced,
                |sum, value| sum + value,
                #[inline(always)]
                |block, sums| self.blocks[block].factors(sums),
                |value, factor| value * factor,
            );
        }
        let blocks = prices.of_rows.iter_mut().zip(&self.blocks).zip(&mut self.moves);
        for ((of_rows, block), moves) in blocks {
            for ((price, &scaled), recent_move) in of_rows.iter_mut().zip(&block.scaled).zip(moves)
            {
                let step = prices.temperature * ln(scaled);
                *recent_move = step + INERTIA * *recent_move;
                *price = lowered(*price, step + push * *recent_move, limit);
            }
        }
    }

    /// Drops the momentum, which is of no use to other prices than those of the last turn.
    pub(super) fn forget_moves(&mut self) {
        self.moves.clear();
    }

    /// Moves the prices on by `push` times their recent move, within `limit`.
    pub(super) fn push_on(&self, prices: &mut Prices, push: f32, limit: i64) {
        let prices = prices.of_rows.as_flattened_mut();
        for (price, recent_move) in prices.iter_mut().zip(self.moves.as_flattened()) {
            *price = lowered(*price, push * recent_move, limit);
        }
    }

    /// The value that each option of the sliced matrix has in the fractional solution.
    #[inline(always)]
    pub(super) fn values(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = f32> {
        self.values.iter(sliced)
    }
}

/// `price` less `fall`, and no larger in size than `limit`.
#[inline(always)]
fn lowered(price: i64, fall: f32, limit: i64) -> i64 {
    price.wrapping_sub(whole(fall)).max(-limit).min(limit)
}

impl BlockScaling {
    #[inline(always)]
    fn new(need: &Lanes<u32>, room: &Lanes<u32>, prices: &Lanes<i64>, temperature: f32) -> Self {
        let quota = |counts: &Lanes<u32>| from_fn(|lane| counts[lane] as i32 as f32 + TINY);
        let mut leeway = None;
        if need != room {
            let to_zero = from_fn(|lane| exp(prices[lane] as f32 / temperature));
            leeway = Some(Leeway { room: quota(room), to_zero });
        }
        Self { need: quota(need), scaled: [1.0; LANES], leeway }
    }

    /// The factors that bring rows with these `sums` within their quotas, and a little further.
    #[inline(always)]
    fn factors(&mut self, sums: Lanes<f32>) -> Lanes<f32> {
        let mut goals = self.need;
        let mut factors = [0.0; LANES];
        if let Some(Leeway { room, to_zero }) = &self.leeway {
            for lane in 0..LANES {
                let sum_at_zero_price = sums[lane] * to_zero[lane] / self.scaled[lane];
                goals[lane] = clamp(sum_at_zero_price, goals[lane], room[lane]);
            }
        }
        for lane in 0..LANES {
            // Near 1 this is the ratio to the power `1 + OVERSHOOT`, but it never runs away.
            let ratio = goals[lane] / (sums[lane] + TINY);
            let middle = ratio + 1.0;
            let gap = OVERSHOOT * (ratio - 1.0);
            factors[lane] = ratio * ((middle + gap) / (middle - gap));
            self.scaled[lane] *= factors[lane];
        }
        factors
    }
}
