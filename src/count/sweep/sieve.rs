//! Tests a state against many conditions at once, with one table look-up for each few of its bits.

use std::ops::Range;

use super::key::Key;

/// The most bits of a state that one table is indexed by, and the same beyond `MANY_CONDITIONS`.
const MAX_WINDOW_BITS: u32 = 8;
const MAX_WINDOW_BITS_OF_MANY: u32 = 4;
const MANY_CONDITIONS: usize = 4096;

/// It holds in a state that has none of the bits of `clear`, and all of `set`.
#[derive(Clone, Copy)]
pub(super) struct Condition<const W: usize> {
    pub clear: Key<W>,
    pub set: Key<W>,
}

impl<const W: usize> Condition<W> {
    pub(super) const ALWAYS: Self = Self { clear: Key([0; W]), set: Key([0; W]) };

    pub(super) fn all_clear(clear: Key<W>) -> Self {
        Self { clear, ..Self::ALWAYS }
    }

    pub(super) fn all_set(set: Key<W>) -> Self {
        Self { set, ..Self::ALWAYS }
    }
}

/// The conditions come in blocks of `64 * N`, a bit for each. A *window* is a few adjacent bits of
/// a state, and its table has the conditions of a block that fail for each of their values.
#[derive(Default)]
pub(super) struct Sieve<const W: usize, const N: usize> {
    /// The windows that matter to each block.
    blocks: Vec<Range<usize>>,
    /// The lowest bit of each window.
    windows: Vec<u32>,
    /// The tables of the windows, end to end.
    tables: Vec<Key<N>>,
    window_bits: u32,
}

/// The conditions of a block that fail for each value of one bit of a state.
#[derive(Clone, Copy, Default)]
struct Failures<const N: usize> {
    if_clear: Key<N>,
    if_set: Key<N>,
}

impl<const W: usize, const N: usize> Sieve<W, N> {
    /// The tables are no larger than the tests of `state_count` states repay.
    pub(super) fn new(conditions: &[Condition<W>], state_count: usize) -> Self {
        let has_many = conditions.len() > MANY_CONDITIONS;
        let most_bits = if has_many { MAX_WINDOW_BITS_OF_MANY } else { MAX_WINDOW_BITS };
        let window_bits = (state_count + 2).ilog2().min(most_bits);
        let mut sieve = Self { window_bits, ..Self::default() };
        for block in conditions.chunks(64 * N) {
            sieve.add_block(block);
        }
        sieve
    }

    fn add_block(&mut self, conditions: &[Condition<W>]) {
        let mut by_word = [[Failures::<N>::default(); 64]; W];
        let by_bit = by_word.as_flattened_mut();
        let mut watched = Key::default();
        for (at, condition) in (0..).zip(conditions) {
            watched |= condition.set | condition.clear;
            for bit in condition.set.bits() {
                by_bit[bit].if_clear |= Key::shifted(1, at);
            }
            for bit in condition.clear.bits() {
                by_bit[bit].if_set |= Key::shifted(1, at);
            }
        }
        let window_bits = self.window_bits as usize;
        let first_window = self.windows.len();
        let mut first_unseen = 0;
        for bit in watched.bits() {
            if bit >= first_unseen {
                // A window stays within one word.
                let end_of_word = (bit / 64 + 1) * 64;
                let lowest = bit.min(end_of_word - window_bits);
                first_unseen = lowest + window_bits;
                self.windows.push(lowest as u32);
                self.add_table(&by_bit[lowest..first_unseen]);
            }
        }
        self.blocks.push(first_window..self.windows.len());
    }

    /// Adds the table of a window. It doubles in length with each of the window's `bits`.
    fn add_table(&mut self, bits: &[Failures<N>]) {
        let start = self.tables.len();
        self.tables.push(Key::default());
        for bit in bits {
            for at in start..self.tables.len() {
                self.tables.push(self.tables[at] | bit.if_set);
                self.tables[at] |= bit.if_clear;
            }
        }
    }

    /// For each block, the conditions that a state fails.
    #[inline]
    pub(super) fn failures(&self, state: Key<W>) -> impl Iterator<Item = Key<N>> {
        let mask = (1 << self.window_bits) - 1;
        self.blocks.iter().map(move |block| {
            let mut failed = Key::default();
            for (window, &lowest) in block.clone().zip(&self.windows[block.clone()]) {
                // The remainder changes nothing, but spares a bounds check.
                let word = state.0[lowest as usize / 64 % W];
                let value = (word >> (lowest % 64)) as usize & mask;
                failed |= self.tables[(window << self.window_bits) + value];
            }
            failed
        })
    }

    /// The work of testing one state, at most.
    pub(super) fn test_work(&self) -> u64 {
        let look_ups = self.windows.len() * (N + 3) / 6;
        (self.blocks.len() + look_ups) as u64
    }

    /// The work of making it.
    pub(super) fn making_work(&self) -> u64 {
        let clearing = 20 * W * N * self.blocks.len();
        let filling = (1 + N / 2) * self.tables.len();
        (clearing + filling) as u64
    }
}
