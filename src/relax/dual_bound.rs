//! The dual bound: an exact bound, in integers, from any prices at all.
//!
//! Give each row `i` a price `y[i]`, and let an option's *reduced* gain be its gain less the prices of
//! its rows. If a completion holds `n[i]` options of row `i`, then
//!
//! ```text
//! its gain  =  sum of n[i] y[i]  +  the reduced gains of its options.
//! ```
//!
//! As `need[i] <= n[i] <= room[i]`, each `n[i] y[i]` is at most `room[i] y[i]` for a positive price
//! and `need[i] y[i]` for any other. Call the sum of those `B`. If no reduced gain is positive, then no
//! completion gains more than `B`, and none that holds option `o` gains more than `B + reduced[o]`.
//!
//! A repair, here called the *tax*, makes it so. Each row in turn adds to its price the highest reduced gain among its options,
//! which leaves them all at zero or below. Every option is in a row that does this, and no row
//! lowers its price by enough to lift an option above zero again.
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
    untaxed: Vec<i64>,
    taxed_prices: Vec<Lanes<i64>>,
}

impl DualBound {
    /// Works out the reduced gains of the live options.
    #[inline(always)]
    pub(super) fn charge(&mut self, prices: &Prices, gains: &Gains, matrix: &Matrix) {
        let sliced = prices.sliced();
        let gain = |&option| select_unpredictable(matrix.is_live(option), gains.of(option), HIDDEN);
        (self.reduced_gains).set(sliced, HIDDEN, sliced.options().iter().map(gain));
        let price = |block, _| prices.of_block(block);
        (self.reduced_gains).pass(
            sliced,
            |_, reduced| reduced,
            price,
            |reduced, price| reduced - price,
        );
        self.untaxed.resize(sliced.options().len(), 0);
        for (untaxed, reduced) in self.untaxed.iter_mut().zip(self.reduced_gains.iter(sliced)) {
            *untaxed = reduced;
        }
    }

    /// Levies the tax on what was charged, and returns the most that a completion can gain.
    #[inline(always)]
    pub(super) fn bound(&mut self, prices: &Prices, gains: &Gains, quotas: &Quotas) -> i128 {
        self.taxed_prices.clear();
        self.reduced_gains.pass(
            prices.sliced(),
            i64::max,
            #[inline(always)]
            |block, highest| {
                let (need, room) = (&quotas.need[block], &quotas.room[block]);
                let prices = prices.of_block(block);
                let mut taxes = [0; LANES];
                for lane in 0..LANES {
                    let highest = highest[lane].max(-gains.reduced_limit);
                    taxes[lane] = tax(highest, prices[lane], need[lane], room[lane]);
                }
                (self.taxed_prices).push(zip(prices, taxes, |price, tax| price + tax));
                taxes
            },
            |reduced, tax| reduced - tax,
        );
        let quotas = quotas.need.as_flattened().iter().zip(quotas.room.as_flattened());
        let rows = self.taxed_prices.as_flattened().iter().zip(quotas);
        rows.map(|(&price, (&need, &room))| {
            i128::from(price) * i128::from(select_unpredictable(price > 0, room, need))
        })
        .sum()
    }

    /// The reduced gain of each option of the sliced matrix before the tax.
    pub(super) fn untaxed(&self) -> &[i64] {
        &self.untaxed
    }

    /// The same after the tax: a completion that holds the option falls so far short of the bound.
    #[inline(always)]
    pub(super) fn taxed(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = i64> {
        self.reduced_gains.iter(sliced)
    }
}

#[inline(always)]
fn tax(highest: i64, price: i64, need: u32, room: u32) -> i64 {
    // A row with room for several would pay a rise several times over, so it leaves that to others.
    let tax = if room > 1 { highest.min(0) } else { highest };
    // A row that needs nothing gains nothing from a price below zero.
    if need == 0 { tax.max(-price) } else { tax }
}
