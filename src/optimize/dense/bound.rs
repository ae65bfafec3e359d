//! The exact bound, in 16-bit integers.
//!
//! A node keeps no prices. It keeps what they leave: a reduced gain for each option, and a
//! constant.
//!
//! **Invariant.** Every completion of the node's board gains at most `base` plus the reduced gains of
//! its options. A completion holds each item once, so that stays true when any amount moves between
//! `base` and all the live options of an item. It also stays true when a reduced gain is rounded
//! *up*. So arithmetic here may saturate at the bottom of the range, which only weakens the bound,
//! and must never reach the top or wrap. The limits below see to that, whatever moves are proposed.

use fearless_simd::i32x8;

use super::board::{Board, in_column};
use super::lanes::{
    BOXES, CELLS, COLUMNS, Lanes, PerItem, PerOption, ROWS, across_digits, all_spots, any, box_of,
    highest, lane_mask, spot,
};
use crate::simd::{Simd, SimdBase, SimdInt, SimdIntWiden, SimdMask, vectorized};

/// The reduced gain of a hidden option.
pub(super) const HIDDEN: i16 = i16::MIN;
/// Between two moves, no reduced gain is above this.
const MAX_REDUCED_GAIN: i16 = 16_000;
/// No item's price moves further at once.
const MAX_MOVE: i16 = 4000;
/// No repair lowers an item's price by more.
const LOWEST_REPAIR: i16 = -8000;

// An option's four moves cannot take it to the top of the range, and its four repairs cannot wrap.
const _: () = assert!(MAX_REDUCED_GAIN as i32 + 4 * (MAX_MOVE as i32) < i16::MAX as i32);
const _: () = assert!(4 * LOWEST_REPAIR as i32 > i16::MIN as i32);

#[derive(Clone, Copy)]
pub(super) struct ReducedGains<S: Simd, const N: usize> {
    pub of_options: PerOption<S, N>,
    pub base: i64,
}

impl<S: Simd, const N: usize> ReducedGains<S, N> {
    /// Lowers the price of each item by its move, and returns the bound: no completion gains more.
    ///
    /// The bound comes from `repairs`: further rises in price that leave no reduced gain positive.
    /// They are not made for good, since the descent does better without them.
    pub(super) fn certify(
        &mut self,
        board: &Board<S, N>,
        moves: &mut PerItem<S, N>,
        repairs: &mut PerItem<S, N>,
    ) -> i64 {
        vectorized!(board.rows[0].simd, {
            let simd = board.rows[0].simd;
            for moves in moves.vectors_mut() {
                *moves = moves.max(-MAX_MOVE).min(MAX_MOVE);
            }
            self.base -= moves.total(simd);
            *repairs = PerItem::filled(simd, LOWEST_REPAIR);
            for row in 0..N {
                let best_of_cells = self.move_row(row, board.rows[row], moves);
                repairs.0[CELLS][row] = best_of_cells.max(LOWEST_REPAIR);
                self.repair_row_and_columns(row, repairs);
            }
            self.repair_boxes(repairs);
            self.base + repairs.total(simd)
        })
    }

    /// Applies the moves to the options of one row, and returns the best of each cell.
    #[inline(always)]
    fn move_row(&mut self, row: usize, places: Lanes<S>, moves: &PerItem<S, N>) -> Lanes<S> {
        let simd = places.simd;
        let cells = &mut self.of_options[row];
        for (column, gains) in cells.iter_mut().enumerate() {
            let moved = gains.saturating_add(moves.of_options(row, column));
            *gains = moved.min(ceiling_of::<S, N>(places, column));
        }
        let best = across_digits(cells, highest) & lane_mask(simd, all_spots::<N>());
        if !best.simd_gt(MAX_REDUCED_GAIN).any_true() {
            return best;
        }
        // Each cell's best goes into the base, which makes room at the top again.
        for (column, gains) in cells.iter_mut().enumerate() {
            let best = best[spot::<N>(column)];
            *gains = gains.saturating_sub(best);
            self.base += i64::from(best);
        }
        Lanes::splat(simd, 0)
    }

    /// An item's repair is the highest reduced gain that the repairs before it have left.
    #[inline(always)]
    fn repair_row_and_columns(&self, row: usize, repairs: &mut PerItem<S, N>) {
        let cells = &self.of_options[row];
        let mut of_row = repairs.0[ROWS][row];
        for (column, gains) in cells.iter().enumerate() {
            of_row = of_row.max(gains.saturating_sub(repairs.of_cell(row, column)));
        }
        repairs.0[ROWS][row] = of_row;
        for (column, gains) in cells.iter().enumerate() {
            let left = gains.saturating_sub(repairs.of_cell(row, column) + of_row);
            repairs.0[COLUMNS][column] = repairs.0[COLUMNS][column].max(left);
        }
    }

    #[inline(always)]
    fn repair_boxes(&self, repairs: &mut PerItem<S, N>) {
        for (row, cells) in self.of_options.iter().enumerate() {
            for (column, gains) in cells.iter().enumerate() {
                let so_far = repairs.of_cell(row, column)
                    + repairs.0[ROWS][row]
                    + repairs.0[COLUMNS][column];
                let of_box = &mut repairs.0[BOXES][box_of::<N>(row, column)];
                *of_box = of_box.max(gains.saturating_sub(so_far));
            }
        }
    }

    /// Reduced-cost fixing: hides each option that falls more than `slack` short of the bound that
    /// `repairs` gave.
    pub(super) fn fix(
        &self,
        board: &mut Board<S, N>,
        repairs: &PerItem<S, N>,
        values: &PerOption<S, N>,
        slack: i64,
    ) -> Fixed {
        vectorized!(board.rows[0].simd, {
            let simd = board.rows[0].simd;
            let least_kept = (-slack).max(i16::MIN.into()) as i16;
            let mut newly_hidden = Lanes::splat(simd, 0);
            let mut weighted_gains = i32x8::splat(simd, 0);
            for (row, places) in board.rows.iter_mut().enumerate() {
                let mut hidden = Lanes::splat(simd, 0);
                for (column, gains) in self.of_options[row].iter().enumerate() {
                    let repaired = gains.saturating_sub(repairs.of_options(row, column));
                    debug_assert!(repaired.reduce_max() <= 0, "the repairs leave no gain positive");
                    hidden |= repaired.simd_lt(least_kept).to_vector() & (1 << spot::<N>(column));
                    weighted_gains += values[row][column].pairwise_dot_product(repaired);
                }
                newly_hidden |= *places & hidden;
                *places &= !hidden;
            }
            let weighted_loss = weighted_gains.reduce_sum().unsigned_abs();
            Fixed { hid_any: any(newly_hidden), weighted_loss }
        })
    }
}

/// What reduced-cost fixing did and saw.
pub(super) struct Fixed {
    pub hid_any: bool,
    /// The sum of each option's value times its reduced cost. It is only a guide, and may wrap.
    pub weighted_loss: u32,
}

/// For the options of a cell: the top of the range if they are live, and [`HIDDEN`] if not.
#[inline(always)]
pub(super) fn ceiling_of<S: Simd, const N: usize>(places: Lanes<S>, column: usize) -> Lanes<S> {
    in_column::<S, N>(places, column) ^ HIDDEN
}

#[cfg(test)]
mod tests {
    use super::super::square::Placement;
    use super::*;
    use crate::simd::{Cpu, with_simd};

    /// Makes moves of every size, with no sense in them, and watches one completion.
    fn survives_any_moves<S: Simd, const N: usize>(simd: S, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let box_side = N.isqrt();
        let digit_at = |row: usize, column: usize| (row * box_side + row / box_side + column) % N;
        let cells = || (0..N * N).map(|cell| (cell / N, cell % N));
        let mut live = Vec::new();
        let mut gains = ReducedGains { of_options: [[Lanes::splat(simd, 0); N]; N], base: 0 };
        for (row, column) in cells() {
            for digit in 0..N {
                gains.of_options[row][column][digit] = random.i16(i16::MIN..=0) >> (seed % 8);
                if digit == digit_at(row, column) || random.u64(..5) < seed % 5 {
                    live.push(Placement {
                        row: row as u8,
                        column: column as u8,
                        digit: digit as u8,
                    });
                }
            }
        }
        let claimed = |gains: &ReducedGains<S, N>| {
            let of_cell = |(row, column): (usize, usize)| {
                i64::from(gains.of_options[row][column][digit_at(row, column)])
            };
            gains.base + cells().map(of_cell).sum::<i64>()
        };
        let gain = claimed(&gains);

        let mut board = Board::<S, N>::of(simd, &live);
        let values = gains.of_options;
        let mut repairs = PerItem::filled(simd, 0);
        for turn in 0..30 {
            let mut moves = PerItem::filled(simd, [i16::MAX, i16::MIN][seed as usize % 2]);
            if turn >= 6 {
                for lane in moves.vectors_mut().iter_mut().flat_map(|moves| moves.as_mut_slice()) {
                    *lane = random.i16(..) >> (seed % 7);
                }
            }
            let bound = gains.certify(&board, &mut moves, &mut repairs);
            assert!(gain <= claimed(&gains) && claimed(&gains) <= bound, "seed {seed}");

            gains.fix(&mut board, &repairs, &values, bound - claimed(&gains));
            let candidates = board.candidates();
            let is_live =
                |(row, column)| candidates[row * N + column] >> digit_at(row, column) & 1 == 1_u64;
            assert!(cells().all(is_live), "seed {seed}");
        }
    }

    #[test]
    fn no_moves_make_the_bound_false() {
        for cpu in Cpu::supported() {
            for seed in 0..120 {
                with_simd!(cpu, simd => survives_any_moves::<_, 9>(simd, seed));
                with_simd!(cpu, simd => survives_any_moves::<_, 16>(simd, seed));
            }
        }
    }
}
