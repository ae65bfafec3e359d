//! A state of a sweep: the fields of the open items, in a few words.

use std::ops::{Add, BitAnd, BitOr, BitOrAssign, Not};

use crate::engine::bits_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<const W: usize>(pub [u64; W]);

impl<const W: usize> Default for Key<W> {
    fn default() -> Self {
        Self([0; W])
    }
}

impl<const W: usize> Key<W> {
    /// A value that starts at this bit, and stays within its word.
    pub(super) fn shifted(value: u64, at: u32) -> Self {
        let mut key = Self::default();
        key.0[at as usize / 64] = value << (at % 64);
        key
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The places of the bits that are set.
    pub(super) fn bits(self) -> impl Iterator<Item = usize> {
        (0..W).flat_map(move |word| bits_of(self.0[word]).map(move |bit| 64 * word + bit))
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

/// Adds field by field, as long as none overflows.
impl<const W: usize> Add for Key<W> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl<const W: usize> BitAnd for Key<W> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const W: usize> BitOr for Key<W> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const W: usize> BitOrAssign for Key<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> Not for Key<W> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
