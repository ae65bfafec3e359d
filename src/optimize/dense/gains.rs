//! Turns scores of any size into gains that fit 16 bits.
//!
//! Gains are exact, unless the scores differ by so much that they had to be rounded up.

use num_integer::{Integer, gcd};

use super::lanes::{BOXES, CELLS, COLUMNS, ROWS};
use super::square::Placement;
use super::tuning::Tuning;
use crate::relax::Scale;

/// The gains of one cell's options differ by about this at most, which keeps them off the bottom.
const RANGE: f32 = 32_000.0;
/// The cells of the larger grid, and so the items of one family.
const MOST_CELLS: usize = 256;

pub(super) struct Gains {
    /// The gain of each live option less that of the best in its cell.
    pub reduced: Vec<i16>,
    /// The sum of those bests.
    pub best_of_cells: i64,
    pub scale: Scale,
    /// How far an option's gain usually lies from the mean of its items.
    pub typical_cost: f32,
    /// The most by which two gains can differ.
    pub spread: f32,
    pub tuning: Tuning,
}

impl Gains {
    /// A solution scores `base` and the `points` of its options. `live` has the placements of
    /// those, and at least one in each item.
    pub(super) fn new(side: usize, base: i64, live: &[Placement], mut points: Vec<i64>) -> Self {
        let divisor = common_divisor(&points);
        if divisor > 1 {
            points.iter_mut().for_each(|points| *points /= divisor);
        }
        let items: Vec<[u8; 4]> = live.iter().map(|placement| placement.items(side)).collect();
        let paid_by_all = center(side, &items, &mut points);
        let sizes = points.iter().map(|points| points.abs());
        let undecided = (live.len() - side * side).max(1);
        let typical_cost = (sizes.clone().sum::<i64>() as f32 / undecided as f32).max(1.0);
        let largest = sizes.max().unwrap_or(0).max(1) as f32;

        let tuning = Tuning::of_costs(side, typical_cost);
        // A point becomes several units of gain if there is room, and otherwise several make one.
        let magnification = (tuning.resolution / typical_cost).min(RANGE / (2.0 * largest));
        let one = (magnification as i64).max(1);
        let points_per_step = (magnification.recip().ceil() as i64).max(1);
        let mut gains = points;
        if points_per_step > 1 {
            gains.iter_mut().for_each(|gain| *gain = Integer::div_ceil(gain, &points_per_step));
        } else {
            gains.iter_mut().for_each(|gain| *gain *= one);
        }

        let cells = || items.iter().map(|items| usize::from(items[CELLS]));
        let mut best = vec![i64::MIN; side * side];
        let mut worst = vec![i64::MAX; side * side];
        for (cell, &gain) in cells().zip(&gains) {
            best[cell] = best[cell].max(gain);
            worst[cell] = worst[cell].min(gain);
        }
        let reduce = |(cell, gain): (usize, i64)| (gain - best[cell]).max(i16::MIN.into()) as i16;
        let gain_per_point = one as f32 / points_per_step as f32;
        Self {
            reduced: cells().zip(gains).map(reduce).collect(),
            best_of_cells: best.iter().sum(),
            scale: Scale {
                base: i128::from(base) + i128::from(divisor) * i128::from(paid_by_all),
                step: i128::from(divisor) * i128::from(points_per_step),
                one: one.into(),
                floor: worst.iter().sum::<i64>().into(),
            },
            typical_cost: typical_cost * gain_per_point,
            spread: 2.0 * largest * gain_per_point,
            tuning,
        }
    }
}

/// It stops at a divisor of 1, which most grids reach after a few options.
fn common_divisor(points: &[i64]) -> i64 {
    let mut divisor = 0;
    for &points in points {
        divisor = gcd(divisor, points);
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}

/// Takes from the options of each item their mean, a family of items at a time. Every solution pays
/// each mean once, and their sum is returned. So weights that are huge but alike become small.
fn center(side: usize, items: &[[u8; 4]], points: &mut [i64]) -> i64 {
    let mut paid_by_all = 0;
    // Rows go first. That cancels exactly whatever all cells pay alike for a digit.
    for family in [ROWS, CELLS, COLUMNS, BOXES] {
        let mut means = [0; MOST_CELLS];
        let mut counts = [0_u8; MOST_CELLS];
        for (items, points) in items.iter().zip(&*points) {
            means[usize::from(items[family])] += points;
            counts[usize::from(items[family])] += 1;
        }
        for (mean, count) in means[..side * side].iter_mut().zip(counts) {
            let count = i64::from(count);
            *mean = (*mean + count / 2).div_euclid(count);
            paid_by_all += *mean;
        }
        for (items, points) in items.iter().zip(&mut *points) {
            *points -= means[usize::from(items[family])];
        }
    }
    paid_by_all
}
