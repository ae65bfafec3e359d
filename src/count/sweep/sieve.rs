//! Tests a state against many conditions at once, with one table look-up for each few of its bits.

use std::ops::Range;

use super::key::Key;

/// It holds in a state that has none of the first bits and all of the second.
#[derive(Clone, Copy, Default)]
pub(super) struct Condition<const W: usize> {
    pub clear: Key<W>,
    pub set: Key<W>,
}

/// The conditions come in blocks of `64 * N`, a bit for each.
#[derive(Default)]
pub(super) struct Sieve<const W: usize, const N: usize> {
    /// The slices that matter to each block.
    blocks: Vec<Range<usize>>,
    /// The lowest bit of each slice of a state. Its table has the conditions that each value fails.
    slices: Vec<u32>,
    tables: Vec<Key<N>>,
    slice_bits: u32,
}

impl<const W: usize, const N: usize> Sieve<W, N> {
    /// The tables are as large as so many `states` repay.
    pub(super) fn new(conditions: &[Condition<W>], states: usize) -> Self {
        let most_bits = if conditions.len() > 4096 { 4 } else { 8 };
        let slice_bits = (states + 2).ilog2().min(most_bits);
        let mut sieve = Self { slice_bits, ..Self::default() };
        conditions.chunks(64 * N).for_each(|block| sieve.add_block(block));
        sieve
    }

    fn add_block(&mut self, conditions: &[Condition<W>]) {
        // For each bit, the conditions that fail if it is 0, and if it is 1.
        let mut fails = [[[Key::<N>::default(); 2]; 64]; W];
        let mut watched = Key::default();
        for (at, condition) in conditions.iter().enumerate() {
            for (value, bits) in [condition.set, condition.clear].into_iter().enumerate() {
                watched |= bits;
                for bit in bits.bits() {
                    fails[bit / 64][bit % 64][value] |= Key::shifted(1, at as u32);
                }
            }
        }
        let (first_slice, mut covered) = (self.slices.len(), 0);
        for bit in watched.bits() {
            if bit < covered {
                continue;
            }
            let low = (bit % 64).min(64 - self.slice_bits as usize);
            self.slices.push((bit / 64 * 64 + low) as u32);
            covered = bit / 64 * 64 + low + self.slice_bits as usize;
            let start = self.tables.len();
            self.tables.push(Key::default());
            for &[if_clear, if_set] in &fails[bit / 64][low..][..self.slice_bits as usize] {
                for at in start..self.tables.len() {
                    self.tables.push(self.tables[at] | if_set);
                    self.tables[at] |= if_clear;
                }
            }
        }
        self.blocks.push(first_slice..self.slices.len());
    }

    /// For each block, the conditions that a state fails.
    #[inline]
    pub(super) fn failures(&self, state: Key<W>) -> impl Iterator<Item = Key<N>> {
        let mask = (1 << self.slice_bits) - 1;
        self.blocks.iter().map(move |block| {
            let mut failed = Key::default();
            for (slice, &at) in block.clone().zip(&self.slices[block.clone()]) {
                let value = (state.0[at as usize / 64 % W] >> (at % 64)) as usize & mask;
                failed |= self.tables[(slice << self.slice_bits) + value];
            }
            failed
        })
    }

    /// The work of testing one state, at most.
    pub(super) fn test_work(&self) -> u64 {
        (self.blocks.len() + self.slices.len() * (N + 3) / 6) as u64
    }

    pub(super) fn making_work(&self) -> u64 {
        (20 * W * N * self.blocks.len() + (1 + N / 2) * self.tables.len()) as u64
    }
}
