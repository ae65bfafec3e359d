//! The dual bound: an exact bound, in integers, from any prices at all.
//!
//! Give each row `i` a price `y[i]`, and let an option's *reduced* gain be its gain less the prices
//! of its rows. If a completion holds `n[i]` options of row `i`, then
//!
//! ```text
//! its gain  =  sum of n[i] y[i]  +  the reduced gains of its options.
//! ```
//!
//! As `need[i] <= n[i] <= room[i]`, each `n[i] y[i]` is at most `room[i] y[i]` for a positive price
//! and `need[i] y[i]` for any other. Call the sum of those `B`. If no reduced gain is positive,
//! then no completion gains more than `B`, and none that holds option `o` gains more than
//! `B + reduced[o]`.
//!
//! A *repair* makes it so. Each row in turn adds to its price the highest reduced gain among its
//! options, which leaves them all at zero or below. Every option is in a row that does this, and no
//! row lowers its price by enough to lift an option above zero again.
//!
//! Nothing here asks where the prices came from, so bad ones cost time and never an answer.

use std::hint::select_unpredictable;

use super::gains::Gains;
use super::lanes::{LANES, Lanes, zip};
use super::sinkhorn::Prices;
use super::sliced::{Quotas, SlicedMatrix, Values};
use crate::engine::Matrix;

/// The gain of an option that is not live: far below all others, and far from overflow.
const HIDDEN: i64 = -(1 << 62);

#[derive(Default)]
pub(super) struct DualBound {
    reduced_gains: Values<i64>,
    /// The reduced gains under the proposed prices, before the repair.
    unrepaired_gains: Vec<i64>,
    repaired_prices: Vec<Lanes<i64>>,
}

impl DualBound {
    /// Works out the reduced gains of the live options under `prices`.
    #[inline(always)]
    pub(super) fn compute_reduced_gains(
        &mut self,
        prices: &Prices,
        gains: &Gains,
        matrix: &Matrix,
    ) {
        let sliced = prices.sliced();
        let gain = |&option| select_unpredictable(matrix.is_live(option), gains.of(option), HIDDEN);
        self.reduced_gains.set(sliced, HIDDEN, sliced.options().iter().map(gain));
        // The rows' sums are not needed: each row just takes its price off its options.
        self.reduced_gains.pass(
            sliced,
            |_, reduced| reduced,
            |block, _| prices.of_block(block),
            |reduced, price| reduced - price,
        );
        self.unrepaired_gains.resize(sliced.options().len(), 0);
        for (copy, reduced) in self.unrepaired_gains.iter_mut().zip(self.reduced_gains.iter(sliced))
        {
            *copy = reduced;
        }
    }

    /// Repairs the prices that the reduced gains were just computed from, and returns the most that
    /// a completion can gain.
    #[inline(always)]
    pub(super) fn bound(&mut self, prices: &Prices, gains: &Gains, quotas: &Quotas) -> i128 {
        self.repaired_prices.clear();
        self.reduced_gains.pass(
            prices.sliced(),
            i64::max,
            #[inline(always)]
            |block, highest| {
                let need = &quotas.need[block];
                let room = &quotas.room[block];
                let prices = prices.of_block(block);
                let mut rises = [0; LANES];
                for lane in 0..LANES {
                    let highest = highest[lane].max(-gains.reduced_limit);
                    rises[lane] = price_rise(highest, prices[lane], need[lane], room[lane]);
                }
                self.repaired_prices.push(zip(prices, rises, |price, rise| price + rise));
                rises
            },
            |reduced, rise| reduced - rise,
        );
        let quotas = quotas.need.as_flattened().iter().zip(quotas.room.as_flattened());
        let mut bound = 0;
        for (&price, (&need, &room)) in self.repaired_prices.as_flattened().iter().zip(quotas) {
            let best_count = select_unpredictable(price > 0, room, need);
            bound += i128::from(price) * i128::from(best_count);
        }
        bound
    }

    /// The price of each row after the repair, in the order of the sliced matrix.
    pub(super) fn repaired_prices(&self) -> &[i64] {
        self.repaired_prices.as_flattened()
    }

    /// The reduced gain of each option of the sliced matrix before the repair.
    pub(super) fn unrepaired_gains(&self) -> &[i64] {
        &self.unrepaired_gains
    }

    /// The reduced gain of each option after the repair. A completion that holds the option falls
    /// short of the bound by at least its size.
    #[inline(always)]
    pub(super) fn repaired_gains(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = i64> {
        self.reduced_gains.iter(sliced)
    }
}

/// What the repair adds to the price of a row whose highest reduced gain is `highest`.
#[inline(always)]
fn price_rise(highest: i64, price: i64, need: u32, room: u32) -> i64 {
    // A row with room for several would pay a rise several times over, so it leaves that to others.
    let rise = if room > 1 { highest.min(0) } else { highest };
    // A row that needs nothing gains nothing from a price below zero.
    if need == 0 { rise.max(-price) } else { rise }
}
