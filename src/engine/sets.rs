//! Sets of small numbers, as the bits of a slice of words.

use std::ops::Range;

#[inline(always)]
pub(super) fn contains(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn set(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(super) fn clear(set: &mut [u64], bit: usize) {
    set[bit / 64] &= !(1 << (bit % 64));
}

pub(super) fn set_range(set: &mut [u64], bits: Range<usize>) {
    let bits_below = |end: usize, word: usize| match end.saturating_sub(64 * word) {
        64.. => !0,
        count => (1_u64 << count) - 1,
    };
    for (index, word) in set.iter_mut().enumerate() {
        *word |= bits_below(bits.end, index) & !bits_below(bits.start, index);
    }
}

/// Keeps only the members of `other`. Words beyond its end stay as they are.
#[inline(always)]
pub(super) fn intersect(set: &mut [u64], other: &[u64]) {
    for (word, kept) in set.iter_mut().zip(other) {
        *word &= kept;
    }
}

/// Removes the members of `other`.
#[inline(always)]
pub(super) fn subtract(set: &mut [u64], other: &[u64]) {
    for (word, removed) in set.iter_mut().zip(other) {
        *word &= !removed;
    }
}

#[inline(always)]
pub(super) fn size_of_set(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

/// The number of members that two sets share.
#[inline(always)]
pub(super) fn count_common(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// The least member that two sets share.
#[inline(always)]
pub(super) fn first_common(a: &[u64], b: &[u64]) -> Option<usize> {
    let mut words = a.iter().zip(b).map(|(a, b)| a & b).enumerate();
    let (index, word) = words.find(|&(_, word)| word != 0)?;
    Some(64 * index + word.trailing_zeros() as usize)
}

/// The members of a one-word set, ascending.
#[inline(always)]
pub(crate) fn bits_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}

/// The members of a set, ascending.
#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    let words = set.iter().enumerate();
    words.flat_map(|(index, &word)| bits_of(word).map(move |bit| 64 * index + bit))
}
