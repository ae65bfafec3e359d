//! Sixteen lanes of 16 bits, and how a grid is laid out in them.
//!
//! Most vectors have a lane for each digit. One that has a lane for each cell of a row gives every
//! box four lanes, so that 9x9 and 16x16 grids share their code: see [`spot`].

use fearless_simd::{i16x16, i32x8, i64x4, u8x32};

use crate::simd::{Bytes, Simd, SimdBase, SimdCombine, SimdIntWiden, SimdMask, SimdNarrow};
use crate::simd::{SimdSplit, vectorized};

pub(super) type Lanes<S> = i16x16<S>;

/// A value for each option: by row, by column, and then by digit in the lanes.
pub(super) type PerOption<S, const N: usize> = [[Lanes<S>; N]; N];

/// The lane, or the bit, that stands for a column in a grid of side `N`.
#[inline(always)]
pub(super) const fn spot<const N: usize>(column: usize) -> usize {
    let box_side = const { N.isqrt() };
    4 * (column / box_side) + column % box_side
}

/// The number of the box that holds a cell.
#[inline(always)]
pub(super) const fn box_of<const N: usize>(row: usize, column: usize) -> usize {
    let box_side = const { N.isqrt() };
    row / box_side * box_side + column / box_side
}

/// The bits of all columns.
pub(super) const fn all_spots<const N: usize>() -> i16 {
    if N == 9 { 0x777 } else { !0 }
}

/// All ones in the lanes whose bits are set in `bits`, and zero in the others.
#[inline(always)]
pub(super) fn lane_mask<S: Simd>(simd: S, bits: i16) -> Lanes<S> {
    Lanes::from_fn(simd, |lane| -(bits >> lane & 1))
}

/// All ones in the lanes that stand for a digit.
#[inline(always)]
pub(super) fn digit_lanes<S: Simd, const N: usize>(simd: S) -> Lanes<S> {
    lane_mask(simd, ((1_u32 << N) - 1) as i16)
}

/// A value for each item. The items of cells lie in a vector for each row, by [`spot`]. The others
/// lie in a vector for each row, column or box, by digit.
#[derive(Clone, Copy)]
pub(super) struct PerItem<S: Simd, const N: usize>(pub [[Lanes<S>; N]; 4]);

/// The four families of items.
pub(super) const CELLS: usize = 0;
pub(super) const ROWS: usize = 1;
pub(super) const COLUMNS: usize = 2;
pub(super) const BOXES: usize = 3;

impl<S: Simd, const N: usize> PerItem<S, N> {
    #[inline(always)]
    pub(super) fn filled(simd: S, value: i16) -> Self {
        Self([[Lanes::splat(simd, value); N]; 4])
    }

    #[inline(always)]
    pub(super) fn vectors_mut(&mut self) -> &mut [Lanes<S>] {
        self.0.as_flattened_mut()
    }

    /// The value of a cell's item, in every lane.
    #[inline(always)]
    pub(super) fn of_cell(&self, row: usize, column: usize) -> Lanes<S> {
        vectorized!(self.0[CELLS][0].simd, {
            let cells = &self.0[CELLS][row];
            Lanes::splat(cells.simd, cells[spot::<N>(column)])
        })
    }

    /// For each option of a cell, the sum over its four items. It wraps on overflow.
    #[inline(always)]
    pub(super) fn of_options(&self, row: usize, column: usize) -> Lanes<S> {
        vectorized!(self.0[CELLS][0].simd, {
            let of_row_and_box = self.0[ROWS][row] + self.0[BOXES][box_of::<N>(row, column)];
            of_row_and_box + self.0[COLUMNS][column] + self.of_cell(row, column)
        })
    }

    /// The exact sum over all items.
    #[inline(always)]
    pub(super) fn total(&self, simd: S) -> i64 {
        vectorized!(simd, {
            let mut sums = i32x8::splat(simd, 0);
            for (family, vectors) in self.0.iter().enumerate() {
                let mut is_item = digit_lanes::<S, N>(simd);
                if family == CELLS {
                    is_item = lane_mask(simd, all_spots::<N>());
                }
                for &values in vectors {
                    sums += (values & is_item).pairwise_widening_add();
                }
            }
            sums.reduce_sum().into()
        })
    }
}

/// A factor from 0 to 1, as [`times`] takes it.
pub(super) const fn fraction(value: f32) -> i16 {
    (value * i16::MAX as f32) as i16
}

/// Multiplies by a [`fraction`]: `value * factor / 2^15`, rounded to the nearest.
#[inline(always)]
pub(super) fn times<S: Simd>(value: Lanes<S>, factor: Lanes<S>) -> Lanes<S> {
    vectorized!(value.simd, {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = value.simd.level().as_avx2() {
            let product = times_on_avx2(avx2, value.to_array(), factor.to_array());
            return Lanes::load_array(value.simd, product);
        }
        let (low, high) = value.widening_mul(factor);
        ((low + (1 << 14)) >> 15).narrow((high + (1 << 14)) >> 15)
    })
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn times_on_avx2(_avx2: Avx2, value: [i16; 16], factor: [i16; 16]) -> [i16; 16] {
        use bytemuck::cast;
        cast(std::arch::x86_64::_mm256_mulhrs_epi16(cast(value), cast(factor)))
    }
);

/// Combines the lanes of each cell of a row, and gives each cell's result in the lane of its
/// [`spot`]. The other lanes hold junk.
///
/// Each level interleaves two vectors and combines their halves, so a row takes 15 such steps where
/// sixteen separate reductions would take 64.
#[inline(always)]
pub(super) fn across_digits<S: Simd, const N: usize>(
    cells: &[Lanes<S>; N],
    combine: impl Fn(Lanes<S>, Lanes<S>) -> Lanes<S> + Copy,
) -> Lanes<S> {
    let box_side = const { N.isqrt() };
    let mut boxes = [cells[0]; 4];
    for (cells, of_box) in cells.chunks_exact(box_side).zip(&mut boxes) {
        *of_box = merge_cells(cells, combine);
    }
    merge_boxes(&boxes[..box_side], combine)
}

/// The first two levels of [`across_digits`], for the three or four cells that a row has in a box.
#[inline(always)]
pub(super) fn merge_cells<S: Simd>(
    cells: &[Lanes<S>],
    combine: impl Fn(Lanes<S>, Lanes<S>) -> Lanes<S> + Copy,
) -> Lanes<S> {
    let first_pair = merge::<S, Lanes<S>>(cells[0], cells[1], combine);
    let second_pair = merge::<S, Lanes<S>>(cells[2], cells[cells.len() - 1], combine);
    merge::<S, i32x8<S>>(first_pair, second_pair, combine)
}

/// The last two levels, for the three or four results of [`merge_cells`].
#[inline(always)]
pub(super) fn merge_boxes<S: Simd>(
    boxes: &[Lanes<S>],
    combine: impl Fn(Lanes<S>, Lanes<S>) -> Lanes<S> + Copy,
) -> Lanes<S> {
    let (left_low, left_high) = merge::<S, i64x4<S>>(boxes[0], boxes[1], combine).split();
    let right = merge::<S, i64x4<S>>(boxes[2], boxes[boxes.len() - 1], combine);
    let (right_low, right_high) = right.split();
    combine(left_low.combine(right_high), left_high.combine(right_low))
}

/// Interleaves the lanes of two vectors, seen as `V`, within each 128 bits, and combines the two
/// results. That is one instruction for each on every CPU.
#[inline(always)]
fn merge<S: Simd, V>(
    first: Lanes<S>,
    second: Lanes<S>,
    combine: impl Fn(Lanes<S>, Lanes<S>) -> Lanes<S>,
) -> Lanes<S>
where
    V: SimdSplit<S, ByteVector = u8x32<S>>,
{
    vectorized!(first.simd, {
        let (first_low, first_high) = first.bitcast::<V>().split();
        let (second_low, second_high) = second.bitcast::<V>().split();
        let fronts = first_low.zip_low(second_low).combine(first_high.zip_low(second_high));
        let backs = first_low.zip_high(second_low).combine(first_high.zip_high(second_high));
        combine(fronts.bitcast(), backs.bitcast())
    })
}

#[inline(always)]
pub(super) fn any<S: Simd>(lanes: Lanes<S>) -> bool {
    vectorized!(lanes.simd, { !lanes.simd_eq(0).all_true() })
}

/// The ways for [`across_digits`] to combine lanes.
#[inline(always)]
pub(super) fn sum<S: Simd>(first: Lanes<S>, second: Lanes<S>) -> Lanes<S> {
    vectorized!(first.simd, { first + second })
}

#[inline(always)]
pub(super) fn highest<S: Simd>(first: Lanes<S>, second: Lanes<S>) -> Lanes<S> {
    vectorized!(first.simd, { first.max(second) })
}

#[inline(always)]
pub(super) fn union<S: Simd>(first: Lanes<S>, second: Lanes<S>) -> Lanes<S> {
    vectorized!(first.simd, { first | second })
}
