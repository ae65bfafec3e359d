//! Counts up to three, bit by bit: down the vectors of a grid, and across the digits of its cells.

use std::ops::Add;

use crate::simd::{Bytes, Select, Simd, SimdBase, SimdCombine, SimdMask, SimdSplit};
use crate::simd::{mask16x32, u8x64, u16x32, vectorized};

/// Two rows of a grid, eight apart. Each has a lane for each digit, and in it a bit for each
/// column.
pub(super) type Rows<S> = u16x32<S>;

/// Where at least one, two and three bits were set. The compiler drops what nobody reads.
#[derive(Clone, Copy)]
pub(super) struct Tally<S: Simd> {
    pub one: Rows<S>,
    pub two: Rows<S>,
    pub three: Rows<S>,
}

impl<S: Simd> Add for Tally<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vectorized!(self.one.simd, {
            Self {
                one: self.one | other.one,
                two: self.two | other.two | (self.one & other.one),
                three: self.three | other.three | (self.two & other.one) | (self.one & other.two),
            }
        })
    }
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn of(rows: Rows<S>) -> Self {
        let none = Rows::splat(rows.simd, 0);
        Self { one: rows, two: none, three: none }
    }

    /// Over these vectors.
    #[inline(always)]
    pub(super) fn down(vectors: &[Rows<S>]) -> Self {
        let mut tally = Self::of(vectors[0]);
        for &rows in &vectors[1..] {
            tally = tally + Self::of(rows);
        }
        tally
    }

    /// Over both rows of these vectors. The result stands in both.
    #[inline(always)]
    pub(super) fn of_columns(vectors: &[Rows<S>]) -> Self {
        let half = Self::down(vectors);
        half + half.swapped::<16>()
    }

    /// Over the digits of each cell. All eight vectors end up in one: see [`of_vector`].
    #[inline(always)]
    pub(super) fn of_cells(grid: &[Rows<S>; 8]) -> Self {
        let [a, b, c, d, e, f, g, h] = *grid;
        let low =
            Self::of(a).weave::<1>(Self::of(b)).weave::<2>(Self::of(c).weave::<1>(Self::of(d)));
        let high =
            Self::of(e).weave::<1>(Self::of(f)).weave::<2>(Self::of(g).weave::<1>(Self::of(h)));
        let half = low.weave::<4>(high);
        half + half.swapped::<8>()
    }

    /// Adds each lane to the one `DISTANCE` away, and keeps of each such pair one sum from each
    /// tally.
    #[inline(always)]
    fn weave<const DISTANCE: usize>(self, other: Self) -> Self {
        self.alternating::<DISTANCE>(other)
            + other.alternating::<DISTANCE>(self).swapped::<DISTANCE>()
    }

    /// Takes `DISTANCE` lanes from this tally and `DISTANCE` from the other, by turns.
    #[inline(always)]
    fn alternating<const DISTANCE: usize>(self, other: Self) -> Self {
        vectorized!(self.one.simd, {
            let own = mask16x32::from_bitmask(self.one.simd, u64::MAX / ((1 << DISTANCE) + 1));
            Self {
                one: own.select(self.one, other.one),
                two: own.select(self.two, other.two),
                three: own.select(self.three, other.three),
            }
        })
    }

    #[inline(always)]
    fn swapped<const DISTANCE: usize>(self) -> Self {
        Self {
            one: swapped::<S, DISTANCE>(self.one),
            two: swapped::<S, DISTANCE>(self.two),
            three: swapped::<S, DISTANCE>(self.three),
        }
    }

    /// Where nothing was counted but what `own` has.
    #[inline(always)]
    pub(super) fn unopposed(self, own: Rows<S>) -> Rows<S> {
        vectorized!(own.simd, { !self.two & (own | !self.one) })
    }
}

/// Exchanges the lanes whose numbers differ in the bit `DISTANCE`.
#[inline(always)]
fn swapped<S: Simd, const DISTANCE: usize>(rows: Rows<S>) -> Rows<S> {
    vectorized!(rows.simd, {
        let (low, high) = rows.split();
        let (a, b) = low.split();
        let (c, d) = high.split();
        match DISTANCE {
            16 => high.combine(low),
            8 => b.combine(a).combine(d.combine(c)),
            _ => within_eights(rows, const { lane_bytes(7, DISTANCE) }),
        }
    })
}

/// From a plane of [`Tally::of_cells`], the part for one vector of the grid, in all its lanes.
#[inline(always)]
pub(super) fn of_vector<S: Simd>(cells: Rows<S>, vector: usize) -> Rows<S> {
    const BYTES: [[u8; 64]; 8] = {
        let mut all = [[0; 64]; 8];
        let mut vector = 0;
        while vector < 8 {
            all[vector] = lane_bytes(0, vector);
            vector += 1;
        }
        all
    };
    within_eights(cells, BYTES[vector])
}

/// Shuffles the bytes within each group of eight lanes.
#[inline(always)]
fn within_eights<S: Simd>(rows: Rows<S>, bytes: [u8; 64]) -> Rows<S> {
    rows.to_bytes().swizzle_dyn_within_blocks(u8x64::load_array(rows.simd, bytes)).bitcast()
}

/// The shuffle that gives each lane of eight the content of `lane & mask ^ flip`.
const fn lane_bytes(mask: usize, flip: usize) -> [u8; 64] {
    let mut bytes = [0; 64];
    let mut byte = 0;
    while byte < 64 {
        bytes[byte] = (2 * (((byte / 2) & mask) ^ flip) + byte % 2) as u8;
        byte += 1;
    }
    bytes
}
