//! Turns costs of any size into *gains*: fixed-point numbers that leave room for prices.
//!
//! The [`Scale`] leads back to scores. Gains are exact, unless costs differ by so much (some 2^47
//! steps) that they had to be rounded up.

use super::scale::{Scale, div_up};
use crate::problem::Model;

/// A price may be this many times the largest gain.
const PRICE_HEADROOM: i64 = 64;
/// A step of the score is split into at most two to this power units of gain.
const FINEST_BITS: u32 = 24;

pub(crate) struct Gains {
    of_option: Vec<i64>,
    /// For each item, the part of its options' scores that was moved into the base.
    shifts: Vec<i128>,
    pub scale: Scale,
    /// No price may exceed this in size, and no gain does.
    pub price_limit: i64,
    /// No gain less the prices of its rows exceeds this in size.
    pub reduced_limit: i64,
}

impl Gains {
    /// The gains hold in every scope. `score` turns a cost into a score: it keeps it, negates it,
    /// or makes it zero, and may add a constant.
    pub(crate) fn new(model: &Model, score: impl Fn(i64) -> i64) -> Self {
        let Shifted { base, shifts, rests } = without_what_all_pay(model, score);

        // A reduced gain has a term for each item, one for a cap and one for the gain. The dual
        // bound moves it by `reduced_limit` at most for each row, which then stays below 2^60.
        let lengths = model.options().map(|option| model.entries(option).len());
        let terms = lengths.max().unwrap_or(0) as i64 + 2;
        let price_limit = ((1 << 60) / terms / terms).max(1);
        let gain_limit = (price_limit / PRICE_HEADROOM).max(1) as u128;

        // A step is the greatest common divisor, or a multiple of it if the gains would not fit.
        let divisor = common_divisor(&rests);
        let largest = rests.iter().map(|rest| rest.unsigned_abs()).max().unwrap_or(0);
        let largest_in_divisors = (largest / divisor).max(1);
        let step = (divisor * largest_in_divisors.div_ceil(gain_limit)) as i128;
        let bits = (gain_limit / largest_in_divisors).max(1).ilog2().min(FINEST_BITS);
        let gain = |&rest: &i128| (div_up(rest, step) << bits) as i64;
        let of_option: Vec<i64> = rests.iter().map(gain).collect();
        let floor = least_total(model, |option| of_option[option as usize].into());
        let scale = Scale { base, step, one: 1 << bits, floor };
        Self { of_option, shifts, scale, price_limit, reduced_limit: price_limit * terms }
    }

    pub(crate) fn of(&self, option: u32) -> i64 {
        self.of_option[option as usize]
    }

    /// What each option that holds the item has lost of its score, before it became a gain.
    pub(crate) fn shift(&self, item: u32) -> i128 {
        self.shifts[item as usize]
    }

    pub(crate) fn total(&self, options: &[u32]) -> i128 {
        options.iter().map(|&option| i128::from(self.of(option))).sum()
    }

    /// The least by which the gains of two solutions can differ.
    pub(crate) fn one(&self) -> f32 {
        // It fits 32 bits, which convert far more quickly than 128.
        self.scale.one as i32 as f32
    }
}

/// Scores, split into what every solution has and what each option adds.
struct Shifted {
    base: i128,
    /// For each item, what was taken off each of its options.
    shifts: Vec<i128>,
    rests: Vec<i128>,
}

/// An item that is covered a fixed number of times puts the same amount into every score. Without
/// those amounts, costs that are huge but alike become small.
fn without_what_all_pay(model: &Model, score: impl Fn(i64) -> i64) -> Shifted {
    let mut base = i128::from(score(0));
    let rest = |option| {
        if model.is_usable(option) { i128::from(score(model.cost(option))) - base } else { 0 }
    };
    let mut rests: Vec<i128> = model.options().map(rest).collect();
    let mut shifts = vec![0; model.item_count()];
    for item in model.items() {
        let demand = model.demand(item);
        let options = || model.options_of(item).iter().map(|&option| option as usize);
        if demand.low == demand.high
            && let Some(best) = options().map(|option| rests[option]).max()
            && best != 0
        {
            shifts[item as usize] = best;
            base += best * i128::from(demand.low);
            for option in options() {
                rests[option] -= best;
            }
        }
    }
    Shifted { base, shifts, rests }
}

/// A lower bound on the sum of `value` over the options of any solution. Each negative value is
/// charged to the option's tightest primary item, whose upper bound limits how many of them count.
pub(crate) fn least_total(model: &Model, value: impl Fn(u32) -> i128) -> i128 {
    #[derive(Clone, Default)]
    struct Charges {
        worst: i128,
        sum: i128,
    }
    let mut charges = vec![Charges::default(); model.item_count()];
    for option in model.options().filter(|&option| value(option) < 0) {
        let items = model.entries(option).iter().map(|entry| entry.item);
        let primary = items.filter(|&item| model.demand(item).primary);
        if let Some(item) = primary.min_by_key(|&item| model.demand(item).high) {
            let charged = &mut charges[item as usize];
            charged.worst = charged.worst.min(value(option));
            charged.sum += value(option);
        }
    }
    let mut total = 0;
    for (item, Charges { worst, sum }) in model.items().zip(charges) {
        total += sum.max(worst * i128::from(model.demand(item).high));
    }
    total
}

/// The greatest common divisor of the numbers, or 1 if all are zero.
fn common_divisor(numbers: &[i128]) -> u128 {
    let mut divisor = 0;
    for size in numbers.iter().map(|number| number.unsigned_abs()) {
        if !size.is_multiple_of(divisor) {
            divisor = num_integer::gcd(divisor, size);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}
