//! Proposes moves of the prices. Nothing here has to be exact, and sums may wrap.
//!
//! It is gradient descent with momentum on a smoothed dual. At *coldness* `k`, an option's value in
//! the fractional solution is `max(0, anchor + k * reduced gain)`. The anchor lies between 1 and
//! the value that it last had, which makes this a proximal method. Each step lowers the price of
//! every item whose values add up to less than 1, and raises the others, all in one pass over the
//! grid.

use fearless_simd::u8x32;

use super::board::Board;
use super::bound::ceiling_of;
use super::lanes::{
    BOXES, CELLS, COLUMNS, Lanes, PerItem, PerOption, ROWS, across_digits, box_of, fraction,
    merge_boxes, merge_cells, sum, times,
};
use super::tuning::Tuning;
use crate::simd::{Bytes, Simd, SimdBase, SimdInt, SimdMask, vectorized};

/// A value of 1.
pub(super) const WHOLE: i16 = 512;
/// How far the anchor lies from 1 towards the last value.
const PULL: f32 = 0.55;
/// A step goes further by this much of the newest gradient, as in Nesterov's method.
const LOOK_AHEAD: i16 = fraction(0.2);
/// An item with far too much counts as having this much too much.
const MAX_EXCESS: i16 = 2 * WHOLE;
/// An item's step is as short as if it had this many more options in play.
const DAMPING: f32 = 3.8;
/// The high byte that a [`fraction`] of 1 would have, were it in range.
const HIGH_BYTE_OF_ONE: f32 = 128.0;
/// The range of coldness times reduced gain, which leaves room for an anchor.
const LOWEST_PRODUCT: i16 = -32_000;
const HIGHEST_PRODUCT: i16 = 16_000;
/// Adding this turns a signed number into an unsigned one. A value is then one saturating
/// subtraction, where it would be an addition and a maximum.
const BIAS: i16 = i16::MIN;

#[derive(Clone, Copy)]
pub(super) struct Descent<S: Simd, const N: usize> {
    /// An option's *level* is its value before it is cut off at zero. These are [`BIAS`] less the
    /// levels before the moves.
    headrooms: PerOption<S, N>,
    /// How far each price has fallen: times the coldness during the steps, and in gain after them.
    pub moves: PerItem<S, N>,
    velocities: PerItem<S, N>,
    step_sizes: PerItem<S, N>,
    /// The high byte of an item's step size, by the number of its options in play. It is there
    /// twice.
    step_size_table: [u8; 32],
    momentum: i16,
    /// An option with a level above this is in play.
    in_play: i16,
}

impl<S: Simd, const N: usize> Descent<S, N> {
    pub(super) fn new(simd: S, tuning: &Tuning) -> Self {
        let step_size = |index: usize| {
            let in_play = (index % 16).max(1) as f32;
            let high_byte = HIGH_BYTE_OF_ONE * tuning.step_size / (in_play + DAMPING);
            (high_byte + 0.5).min(HIGH_BYTE_OF_ONE - 1.0) as u8
        };
        Self {
            headrooms: [[Lanes::splat(simd, 0); N]; N],
            moves: PerItem::filled(simd, 0),
            velocities: PerItem::filled(simd, 0),
            step_sizes: PerItem::filled(simd, 0),
            step_size_table: std::array::from_fn(step_size),
            momentum: fraction(tuning.momentum),
            in_play: -tuning.play * WHOLE,
        }
    }

    /// Sets out from these reduced gains, with the fraction `speed_kept` of the last velocities.
    pub(super) fn begin(
        &mut self,
        board: &Board<S, N>,
        reduced_gains: &PerOption<S, N>,
        values: &PerOption<S, N>,
        coldness: i16,
        speed_kept: i16,
    ) {
        vectorized!(board.rows[0].simd, {
            let simd = board.rows[0].simd;
            // A comparison gives -1 for true, so these counts are negative.
            let mut counts = PerItem::<S, N>::filled(simd, 0);
            for (row, &places) in board.rows.iter().enumerate() {
                let mut are_in_play = [Lanes::splat(simd, 0); N];
                for column in 0..N {
                    let level = level(reduced_gains[row][column], values[row][column], coldness);
                    let level = level.min(ceiling_of::<S, N>(places, column));
                    self.headrooms[row][column] = Lanes::splat(simd, BIAS) - level.max(-i16::MAX);
                    are_in_play[column] = level.simd_gt(self.in_play).to_vector();
                    counts.0[ROWS][row] += are_in_play[column];
                    counts.0[COLUMNS][column] += are_in_play[column];
                    counts.0[BOXES][box_of::<N>(row, column)] += are_in_play[column];
                }
                counts.0[CELLS][row] = across_digits(&are_in_play, sum);
            }
            let table = u8x32::load_array(simd, self.step_size_table);
            for (size, count) in self.step_sizes.vectors_mut().iter_mut().zip(counts.vectors_mut())
            {
                let indices = (-*count).min(15).to_bytes();
                *size = table.swizzle_dyn_within_blocks(indices).bitcast::<Lanes<S>>() << 8;
            }
            for velocity in self.velocities.vectors_mut() {
                *velocity = times(*velocity, Lanes::splat(simd, speed_kept));
            }
            self.moves = PerItem::filled(simd, 0);
        })
    }

    /// This is where most of the time goes.
    pub(super) fn take_steps(&mut self, simd: S, count: u32) {
        vectorized!(simd, {
            for _ in 0..count {
                self.step(simd);
            }
        })
    }

    /// Moves every price once. A *band* is a row of boxes, and a *stack* a column of them.
    #[inline(always)]
    fn step(&mut self, simd: S) {
        let box_side = const { N.isqrt() };
        let zero = Lanes::splat(simd, 0);
        let mut of_columns = [zero; N];
        for band in 0..box_side {
            let mut of_boxes = [zero; 4];
            for row in band * box_side..(band + 1) * box_side {
                let biased_row = self.moves.0[ROWS][row] + BIAS;
                let mut of_row = zero;
                let mut of_cells = [zero; 4];
                for stack in 0..box_side {
                    let row_and_box = biased_row + self.moves.0[BOXES][band * box_side + stack];
                    let mut values = [zero; 4];
                    let mut of_crossing = zero;
                    for (value, column) in values[..box_side].iter_mut().zip(stack * box_side..) {
                        let moved = row_and_box
                            + self.moves.0[COLUMNS][column]
                            + self.moves.of_cell(row, column);
                        *value = excess(moved, self.headrooms[row][column]);
                        of_columns[column] += *value;
                        of_crossing += *value;
                    }
                    of_row += of_crossing;
                    of_boxes[stack] += of_crossing;
                    of_cells[stack] = merge_cells(&values[..box_side], sum);
                }
                self.move_prices(CELLS, row, merge_boxes(&of_cells[..box_side], sum));
                self.move_prices(ROWS, row, of_row);
            }
            for (stack, &of_box) in of_boxes[..box_side].iter().enumerate() {
                self.move_prices(BOXES, band * box_side + stack, of_box);
            }
        }
        for (column, &of_column) in of_columns.iter().enumerate() {
            self.move_prices(COLUMNS, column, of_column);
        }
    }

    /// Takes the step of one vector of items, whose values add up to `totals`.
    #[inline(always)]
    fn move_prices(&mut self, family: usize, unit: usize, totals: Lanes<S>) {
        vectorized!(totals.simd, {
            let simd = totals.simd;
            let gradient = (Lanes::splat(simd, WHOLE) - totals).max(-MAX_EXCESS);
            let velocity = &mut self.velocities.0[family][unit];
            *velocity = times(*velocity, Lanes::splat(simd, self.momentum)) + gradient;
            let direction = *velocity + times(gradient, Lanes::splat(simd, LOOK_AHEAD));
            let moved = &mut self.moves.0[family][unit];
            *moved = moved.saturating_add(times(direction, self.step_sizes.0[family][unit]));
        })
    }

    /// Turns the moves into gain.
    pub(super) fn end(&mut self, simd: S, coldness: i16) {
        vectorized!(simd, {
            let reciprocal = Lanes::splat(simd, i16::MAX / coldness);
            for moved in self.moves.vectors_mut() {
                *moved = times(*moved, reciprocal);
            }
        })
    }
}

/// Gives each option the value that its new reduced gain calls for, from 0 to [`WHOLE`].
pub(super) fn update_values<S: Simd, const N: usize>(
    values: &mut PerOption<S, N>,
    reduced_gains: &PerOption<S, N>,
    coldness: i16,
) {
    vectorized!(values[0][0].simd, {
        for (value, &gains) in
            values.as_flattened_mut().iter_mut().zip(reduced_gains.as_flattened())
        {
            *value = level(gains, *value, coldness).max(0).min(WHOLE);
        }
    })
}

/// How far one unsigned number exceeds another, or zero.
#[inline(always)]
fn excess<S: Simd>(number: Lanes<S>, over: Lanes<S>) -> Lanes<S> {
    vectorized!(number.simd, {
        number.cast_unsigned().saturating_sub(over.cast_unsigned()).bitcast()
    })
}

#[inline(always)]
fn level<S: Simd>(reduced_gains: Lanes<S>, last_values: Lanes<S>, coldness: i16) -> Lanes<S> {
    vectorized!(reduced_gains.simd, {
        let pull = Lanes::splat(last_values.simd, fraction(PULL));
        let anchors = times(last_values - WHOLE, pull) + WHOLE;
        let in_range = reduced_gains.max(LOWEST_PRODUCT / coldness).min(HIGHEST_PRODUCT / coldness);
        in_range * coldness + anchors
    })
}
