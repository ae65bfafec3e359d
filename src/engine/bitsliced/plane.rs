//! A plane is a vector that holds one bit of each of 512 nodes. Here is arithmetic on planes, and
//! the transposition that makes them.

use crate::simd::{BitSet, Cpu, Line, Simd, SimdBase, Vector, vectorized, with_simd};

pub(super) const GROUPS: usize = 8;
/// The nodes that are worked on together. Node `n` is bit `n / GROUPS` of word `n % GROUPS`.
pub(super) const LANES: usize = 64 * GROUPS;

#[inline(always)]
pub(super) fn none<S: Simd>(simd: S) -> Vector<S> {
    Vector::splat(simd, 0)
}

/// The same bit of a number, for every node.
#[inline(always)]
pub(super) fn bit_of<S: Simd>(simd: S, number: usize, bit: usize) -> Vector<S> {
    vectorized!(simd, { Vector::splat(simd, (number as u64 >> bit & 1).wrapping_neg()) })
}

/// The first `lanes` nodes.
pub(super) fn first(lanes: usize) -> Line {
    let rows = |group| (lanes + GROUPS - 1 - group) / GROUPS;
    Line(std::array::from_fn(|group| ((1_u128 << rows(group)) - 1) as u64))
}

/// One word of every node in a batch. The padding keeps a node's words from sharing a cache set.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Slab {
    pub rows: [Line; 64],
    padding: Line,
}

impl Slab {
    pub(super) const EMPTY: Self =
        Self { rows: [Line([0; GROUPS]); 64], padding: Line([0; GROUPS]) };

    #[inline(always)]
    pub(super) fn word(&self, lane: usize) -> u64 {
        self.rows[lane / GROUPS % 64].0[lane % GROUPS]
    }

    #[inline(always)]
    pub(super) fn word_mut(&mut self, lane: usize) -> &mut u64 {
        &mut self.rows[lane / GROUPS % 64].0[lane % GROUPS]
    }
}

pub(super) const NIBBLE_MAX: u32 = 15;

/// A number from 0 to 15 for each node, lowest bit first.
#[derive(Clone, Copy)]
pub(super) struct Nibble<S: Simd>([Vector<S>; 4]);

impl<S: Simd> Nibble<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, value: u32) -> Self {
        let value = value as usize;
        Self([
            bit_of(simd, value, 0),
            bit_of(simd, value, 1),
            bit_of(simd, value, 2),
            bit_of(simd, value, 3),
        ])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, planes: &[Line]) -> Self {
        let planes = &planes[..4];
        Self([
            planes[0].load(simd),
            planes[1].load(simd),
            planes[2].load(simd),
            planes[3].load(simd),
        ])
    }

    #[inline(always)]
    pub(super) fn store(self, planes: &mut [Line]) {
        for (line, plane) in planes.iter_mut().zip(self.0) {
            line.store(plane);
        }
    }

    #[inline(always)]
    pub(super) fn is_nonzero(self) -> Vector<S> {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    #[inline(always)]
    pub(super) fn is_above_one(self) -> Vector<S> {
        self.0[1] | self.0[2] | self.0[3]
    }

    /// Adds four bits, and returns where that overflowed.
    #[inline(always)]
    pub(super) fn add_four(&mut self, [a, b, c, d]: [Vector<S>; 4]) -> Vector<S> {
        let [ones, twos, fours, eights] = &mut self.0;
        let first = add_two(ones, a, b);
        let second = add_two(ones, c, d);
        let carry = add_two(twos, first, second);
        let carry = add_two(fours, carry, none(a.simd));
        add_two(eights, carry, none(a.simd))
    }

    /// The wrapped difference, and where it is negative.
    #[inline(always)]
    pub(super) fn minus(mut self, other: Self) -> (Self, Vector<S>) {
        let mut borrow = none(self.0[0].simd);
        for (own, other) in self.0.iter_mut().zip(other.0) {
            let differ = *own ^ other;
            *own = differ ^ borrow;
            borrow = differ.blend(other, borrow);
        }
        (self, borrow)
    }

    #[inline(always)]
    pub(super) fn set_where(&mut self, nodes: Vector<S>, value: Self) {
        for (own, value) in self.0.iter_mut().zip(value.0) {
            *own = nodes.blend(value, *own);
        }
    }
}

/// A full adder. Returns the carry.
#[inline(always)]
fn add_two<S: Simd>(sum: &mut Vector<S>, a: Vector<S>, b: Vector<S>) -> Vector<S> {
    vectorized!(a.simd, {
        let carry = (a ^ b).blend(*sum, a);
        *sum = *sum ^ a ^ b;
        carry
    })
}

/// Transposes the 64x64 bit matrix in each group: words of nodes become planes, and back.
pub(super) fn transpose(cpu: Cpu, from: &[Line; 64], to: &mut [Line; 64]) {
    with_simd!(cpu, simd => transpose_with(simd, from, to));
}

#[inline(always)]
fn transpose_with<S: Simd>(simd: S, from: &[Line; 64], to: &mut [Line; 64]) {
    // Eight rows at a time stay in registers for three of the six steps.
    let mut rows = [none(simd); 8];
    for first in 0..8 {
        for (index, row) in rows.iter_mut().enumerate() {
            *row = from[first + 8 * index].load(simd);
        }
        exchange_among_eight::<S, 8>(&mut rows);
        for (index, row) in rows.iter().enumerate() {
            to[first + 8 * index].store(*row);
        }
    }
    for lines in to.as_chunks_mut::<8>().0 {
        for (row, line) in rows.iter_mut().zip(&*lines) {
            *row = line.load(simd);
        }
        exchange_among_eight::<S, 1>(&mut rows);
        for (row, line) in rows.iter().zip(lines) {
            line.store(*row);
        }
    }
}

/// Three steps of a transposition, on fields of four, two and one times `UNIT` bits.
#[inline(always)]
fn exchange_among_eight<S: Simd, const UNIT: u32>(rows: &mut [Vector<S>; 8]) {
    for low in [0, 1, 2, 3] {
        exchange(rows, low, low + 4, 4 * UNIT);
    }
    for low in [0, 1, 4, 5] {
        exchange(rows, low, low + 2, 2 * UNIT);
    }
    for low in [0, 2, 4, 6] {
        exchange(rows, low, low + 1, UNIT);
    }
}

/// Swaps the odd fields of `width` bits in one row with the even fields in another.
#[inline(always)]
fn exchange<S: Simd>(rows: &mut [Vector<S>; 8], low: usize, high: usize, width: u32) {
    let even = Vector::splat(rows[low].simd, u64::MAX / ((1 << width) + 1));
    let new_low = even.blend(rows[low], rows[high] << width);
    rows[high] = even.blend(rows[low] >> width, rows[high]);
    rows[low] = new_low;
}
