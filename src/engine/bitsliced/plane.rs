//! A plane is a vector that holds one bit of each of 512 nodes. Here is arithmetic on planes, and
//! the transposition that makes them.

use crate::simd::{Line, Vector};

pub(super) const GROUPS: usize = 8;
/// The nodes that are worked on together. Node `n` is bit `n / GROUPS` of word `n % GROUPS`.
pub(super) const LANES: usize = 64 * GROUPS;

#[inline(always)]
pub(super) fn none<V: Vector>() -> V {
    V::splat(0)
}

/// The same bit of a number, for every node.
#[inline(always)]
pub(super) fn bit_of<V: Vector>(number: usize, bit: usize) -> V {
    V::splat((number as u64 >> bit & 1).wrapping_neg())
}

/// The first `lanes` nodes.
pub(super) fn first(lanes: usize) -> Line {
    let rows = |group| (lanes + GROUPS - 1 - group) / GROUPS;
    Line(std::array::from_fn(|group| ((1_u128 << rows(group)) - 1) as u64))
}

#[inline(always)]
pub(super) fn population<V: Vector>(plane: V) -> u32 {
    plane.to_line().0.into_iter().map(u64::count_ones).sum()
}

pub(super) const NIBBLE_MAX: u32 = 15;

/// A number from 0 to 15 for each node, lowest bit first.
#[derive(Clone, Copy)]
pub(super) struct Nibble<V>([V; 4]);

impl<V: Vector> Nibble<V> {
    #[inline(always)]
    pub(super) fn splat(value: u32) -> Self {
        let value = value as usize;
        Self([bit_of(value, 0), bit_of(value, 1), bit_of(value, 2), bit_of(value, 3)])
    }

    #[inline(always)]
    pub(super) fn load(planes: &[Line]) -> Self {
        let planes = &planes[..4];
        Self([V::load(&planes[0]), V::load(&planes[1]), V::load(&planes[2]), V::load(&planes[3])])
    }

    #[inline(always)]
    pub(super) fn store(self, planes: &mut [Line]) {
        for (line, plane) in planes.iter_mut().zip(self.0) {
            *line = plane.to_line();
        }
    }

    #[inline(always)]
    pub(super) fn is_nonzero(self) -> V {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    /// Adds four bits, and returns where that overflowed.
    #[inline(always)]
    pub(super) fn add_four(&mut self, [a, b, c, d]: [V; 4]) -> V {
        let [ones, twos, fours, eights] = &mut self.0;
        let (first, second) = (add_two(ones, a, b), add_two(ones, c, d));
        let carry = add_two(twos, first, second);
        let carry = add_two(fours, carry, none());
        add_two(eights, carry, none())
    }

    /// The wrapped difference, and where it is negative.
    #[inline(always)]
    pub(super) fn minus(mut self, other: Self) -> (Self, V) {
        let mut borrow = none();
        for (own, other) in self.0.iter_mut().zip(other.0) {
            let differ = *own ^ other;
            *own = differ ^ borrow;
            borrow = differ.select(other, borrow);
        }
        (self, borrow)
    }

    #[inline(always)]
    pub(super) fn set_where(&mut self, nodes: V, value: Self) {
        for (own, value) in self.0.iter_mut().zip(value.0) {
            *own = nodes.select(value, *own);
        }
    }
}

/// A full adder. Returns the carry.
#[inline(always)]
fn add_two<V: Vector>(sum: &mut V, a: V, b: V) -> V {
    let carry = (a ^ b).select(*sum, a);
    *sum = *sum ^ a ^ b;
    carry
}

/// Transposes the 64x64 bit matrix in each group: words of nodes become planes, and back.
#[inline(always)]
pub(super) fn transpose<V: Vector>(from: &[Line; 64], to: &mut [Line; 64]) {
    // Eight rows at a time stay in registers for three of the six steps.
    let mut rows = [none::<V>(); 8];
    for first in 0..8 {
        for (index, row) in rows.iter_mut().enumerate() {
            *row = V::load(&from[first + 8 * index]);
        }
        exchange_among_eight::<V, 8>(&mut rows);
        for (index, row) in rows.iter().enumerate() {
            to[first + 8 * index] = row.to_line();
        }
    }
    for lines in to.as_chunks_mut::<8>().0 {
        for (row, line) in rows.iter_mut().zip(&*lines) {
            *row = V::load(line);
        }
        exchange_among_eight::<V, 1>(&mut rows);
        for (row, line) in rows.iter().zip(lines) {
            *line = row.to_line();
        }
    }
}

#[inline(always)]
fn exchange_among_eight<V: Vector, const UNIT: u32>(rows: &mut [V; 8]) {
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
fn exchange<V: Vector>(rows: &mut [V; 8], low: usize, high: usize, width: u32) {
    let even = V::splat(u64::MAX / ((1 << width) + 1));
    (rows[low], rows[high]) = (
        even.select(rows[low], rows[high].shift_left(width)),
        even.select(rows[low].shift_right(width), rows[high]),
    );
}
