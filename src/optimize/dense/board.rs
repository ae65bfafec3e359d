//! The live options of a grid as bits, and the moves that they force.
//!
//! A row is a vector with a lane for each digit and a bit for each column, so a box is a nibble
//! wide. A taken option stays live, as the only one of its items.

use super::lanes::{Lanes, across_digits, all_spots, any, digit_lanes, spot, union};
use super::square::Placement;
use crate::simd::{Bytes, Select, Simd, SimdBase, SimdInt, SimdMask, vectorized};

/// The lowest and the highest bit of each nibble.
const ONES: i16 = 0x1111;
const TOPS: i16 = 0x8888_u16 as i16;

#[derive(Clone, Copy)]
pub(super) struct Board<S: Simd, const N: usize> {
    pub rows: [Lanes<S>; N],
}

/// The bits that at least one, and at least two, of some vectors have.
#[derive(Clone, Copy)]
struct Tally<S: Simd> {
    once: Lanes<S>,
    twice: Lanes<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { once: Lanes::splat(simd, 0), twice: Lanes::splat(simd, 0) }
    }

    #[inline(always)]
    fn add(&mut self, bits: Lanes<S>) {
        vectorized!(bits.simd, {
            self.twice |= self.once & bits;
            self.once |= bits;
        })
    }

    /// Counts the digits of each cell of a row. Every lane gets the same result.
    #[inline(always)]
    fn of_cells(row: Lanes<S>) -> Self {
        let mut tally = Self { once: row, twice: Lanes::splat(row.simd, 0) };
        tally.add(row.slide::<8>(row));
        tally.add_rotated::<4>();
        tally.add_rotated::<2>();
        tally.add_rotated::<1>();
        tally
    }

    #[inline(always)]
    fn add_rotated<const LANES: usize>(&mut self) {
        self.twice |= self.twice.slide_within_blocks::<LANES>(self.twice);
        self.add(self.once.slide_within_blocks::<LANES>(self.once));
    }
}

impl<S: Simd, const N: usize> Board<S, N> {
    const BOX_SIDE: usize = N.isqrt();

    pub(super) fn of(simd: S, placements: &[Placement]) -> Self {
        let mut rows = [[0; 16]; N];
        for &Placement { row, column, digit } in placements {
            rows[usize::from(row)][usize::from(digit)] |= Self::bit(column);
        }
        Self { rows: rows.map(|row| Lanes::load_array(simd, row)) }
    }

    #[inline(always)]
    fn bit(column: u8) -> i16 {
        1 << spot::<N>(column.into())
    }

    /// Leaves the digit no other place in its row, and so none at all if this one is hidden.
    #[inline(always)]
    pub(super) fn take(&mut self, Placement { row, column, digit }: Placement) {
        self.rows[usize::from(row)][usize::from(digit)] &= Self::bit(column);
    }

    #[inline(always)]
    pub(super) fn hide(&mut self, Placement { row, column, digit }: Placement) {
        self.rows[usize::from(row)][usize::from(digit)] &= !Self::bit(column);
    }

    /// The live options beyond one for each cell. After [`propagate`](Self::propagate), a board
    /// with none is solved.
    #[inline(always)]
    pub(super) fn surplus(&self) -> usize {
        let mut counts = Lanes::splat(self.rows[0].simd, 0);
        for row in self.rows {
            counts += row.count_ones();
        }
        counts.reduce_sum() as usize - N * N
    }

    /// The digit of each cell of a solved board, counted from 1.
    pub(super) fn digits(&self) -> Vec<u8> {
        let mut digits = vec![0; N * N];
        for (places, cells) in self.rows.iter().zip(digits.chunks_exact_mut(N)) {
            for (digit, &places) in (1..).zip(&places.as_array()[..N]) {
                cells[usize::from(Self::first_column(places))] = digit;
            }
        }
        digits
    }

    /// For each cell, a bit for each of its live digits.
    #[inline(always)]
    pub(super) fn candidates(&self) -> Vec<u64> {
        let mut cells = vec![0; N * N];
        for (&places, cells) in self.rows.iter().zip(cells.chunks_exact_mut(N)) {
            for (column, digits) in cells.iter_mut().enumerate() {
                *digits = in_column::<S, N>(places, column).simd_lt(0).to_bitmask();
            }
        }
        cells
    }

    #[inline(always)]
    fn first_column(places: i16) -> u8 {
        let spot = places.trailing_zeros() as usize;
        (spot / 4 * Self::BOX_SIDE + spot % 4) as u8
    }

    /// The first place of a digit that has the fewest in its row, of those that have several.
    #[inline(always)]
    pub(super) fn tightest(&self) -> Placement {
        let simd = self.rows[0].simd;
        let digits = Lanes::from_fn(simd, |digit| digit as i16);
        // A key has the number of places in its high byte, and then the row and the digit.
        let mut least_keys = Lanes::splat(simd, i16::MAX);
        for (row, places) in self.rows.iter().enumerate() {
            let counts = places.count_ones();
            let keys = counts << 8 | digits | (row << 4) as i16;
            least_keys = counts.simd_gt(1).select(keys.min(least_keys), least_keys);
        }
        let [_, row_and_digit] = least_keys.reduce_min().to_be_bytes();
        let (row, digit) = (row_and_digit >> 4, row_and_digit & 15);
        let column = Self::first_column(self.rows[usize::from(row)][usize::from(digit)]);
        Placement { row, column, digit }
    }

    /// Makes the moves that singles and locked candidates force, and counts its passes in `passes`.
    /// Returns whether every item still has an option.
    #[inline(always)]
    pub(super) fn propagate(&mut self, passes: &mut u64) -> bool {
        let simd = self.rows[0].simd;
        loop {
            *passes += 1;
            let before = self.rows;
            let faults = self.fill_singles() | self.lock_columns() | self.lock_rows();
            if any(faults & digit_lanes::<S, N>(simd)) {
                return false;
            }
            let mut changes = Lanes::splat(simd, 0);
            for (&row, before) in self.rows.iter().zip(before) {
                changes |= row ^ before;
            }
            if !any(changes) {
                return true;
            }
        }
    }

    /// The only digit of a cell clears its row. The only place of a digit in its row clears its
    /// cell and its column. Like the next two, it returns a vector that is not zero if the board is
    /// dead.
    #[inline(always)]
    fn fill_singles(&mut self) -> Lanes<S> {
        let simd = self.rows[0].simd;
        let mut faults = Lanes::splat(simd, 0);
        let mut singles = self.rows;
        let mut columns = Tally::new(simd);
        for (row, singles) in self.rows.iter_mut().zip(&mut singles) {
            let cells = Tally::of_cells(*row);
            let alone = *row & !cells.twice;
            faults |= (cells.once ^ all_spots::<N>()) | less_lowest(alone);
            *row = alone.simd_eq(0).select(*row, alone);
            *singles = *row & is_zero(less_lowest(*row));
            columns.add(*singles);
        }
        let filled_cells = across_digits(&singles, union);
        for (number, (row, singles)) in self.rows.iter_mut().zip(singles).enumerate() {
            *row = singles | (*row & !(columns.once | filled_cells[spot::<N>(number)]));
        }
        faults | columns.twice
    }

    /// Where a column crosses a box: a crossing that is the last of either for a digit clears the
    /// rest of both.
    #[inline(always)]
    fn lock_columns(&mut self) -> Lanes<S> {
        let simd = self.rows[0].simd;
        let mut bands = [Lanes::splat(simd, 0); 4];
        let bands = &mut bands[..Self::BOX_SIDE];
        let mut columns = Tally::new(simd);
        for (band, rows) in bands.iter_mut().zip(self.rows.chunks_exact(Self::BOX_SIDE)) {
            for &row in rows {
                *band |= row;
            }
            columns.add(*band);
        }
        let mut claims = Tally::new(simd);
        for band in bands.iter_mut() {
            // Only an empty nibble borrows from the next, and then the board is dead anyway.
            let box_has_others = whole_nibbles(occupied(*band & (*band - ONES)));
            *band &= !(columns.twice & box_has_others);
            claims.add(*band);
        }
        for (&needed, rows) in bands.iter().zip(self.rows.chunks_exact_mut(Self::BOX_SIDE)) {
            let kept = needed | !(claims.once | whole_nibbles(occupied(needed)));
            for row in rows {
                *row &= kept;
            }
        }
        (columns.once ^ all_spots::<N>()) | claims.twice
    }

    /// The same where a row crosses a box. A crossing is the top bit of its nibble.
    #[inline(always)]
    fn lock_rows(&mut self) -> Lanes<S> {
        let simd = self.rows[0].simd;
        let all_boxes = all_spots::<N>() << 1 & TOPS;
        let mut faults = Lanes::splat(simd, 0);
        for band in self.rows.chunks_exact_mut(Self::BOX_SIDE) {
            let mut crossings = [Lanes::splat(simd, 0); 4];
            let mut boxes = Tally::new(simd);
            for (crossings, &row) in crossings.iter_mut().zip(&*band) {
                *crossings = occupied(row);
                boxes.add(*crossings);
            }
            let mut needed = crossings;
            let mut claims = Tally::new(simd);
            for needed in &mut needed[..Self::BOX_SIDE] {
                *needed &= !boxes.twice | is_zero(less_lowest(*needed));
                claims.add(*needed);
                faults |= less_lowest(*needed);
            }
            for ((row, crossings), needed) in band.iter_mut().zip(crossings).zip(needed) {
                *row &= whole_nibbles(needed.simd_eq(0).select(crossings & !claims.once, needed));
                faults |= is_zero(*row);
            }
            faults |= (boxes.once ^ all_boxes) | claims.twice;
        }
        faults
    }
}

/// All ones for each digit that a row's vector has in this column.
#[inline(always)]
pub(super) fn in_column<S: Simd, const N: usize>(row: Lanes<S>, column: usize) -> Lanes<S> {
    vectorized!(row.simd, { row << (15 - spot::<N>(column) as u32) >> 15 })
}

/// The places of the digits that have more than one in this row.
#[inline(always)]
pub(super) fn undecided<S: Simd>(row: Lanes<S>) -> Lanes<S> {
    row & !is_zero(less_lowest(row))
}

#[inline(always)]
fn is_zero<S: Simd>(bits: Lanes<S>) -> Lanes<S> {
    vectorized!(bits.simd, { bits.simd_eq(0).to_vector() })
}

#[inline(always)]
fn less_lowest<S: Simd>(bits: Lanes<S>) -> Lanes<S> {
    vectorized!(bits.simd, { bits & (bits - 1) })
}

/// The top bit of each nibble that is not empty.
#[inline(always)]
fn occupied<S: Simd>(bits: Lanes<S>) -> Lanes<S> {
    vectorized!(bits.simd, { (((bits & !TOPS) + !TOPS) | bits) & TOPS })
}

/// Fills the nibbles whose top bits these are.
#[inline(always)]
fn whole_nibbles<S: Simd>(tops: Lanes<S>) -> Lanes<S> {
    vectorized!(tops.simd, {
        let ones: Lanes<S> = (tops.cast_unsigned() >> 3).bitcast();
        tops + tops - ones
    })
}
