//! The branching rule of a query: take the option whose items have failed most often.

use crate::simd::{BitSet, Line, Simd};

/// A weight for each option, as a set of options for each binary digit, the lowest first.
#[derive(Default)]
pub(super) struct Weights(Vec<Line>);

impl Weights {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds one to the weights of a set of options, which it uses up.
    #[inline(always)]
    pub(super) fn raise<S: Simd>(&mut self, simd: S, options: &mut [Line]) {
        let length = options.len();
        let mut has_carry = false;
        for (index, line) in options.iter_mut().enumerate() {
            let mut carry = line.load(simd);
            for digit in self.0.iter_mut().skip(index).step_by(length) {
                let old = digit.load(simd);
                digit.store(old ^ carry);
                carry &= old;
            }
            line.store(carry);
            has_carry |= !carry.is_empty();
        }
        if has_carry {
            self.0.extend_from_slice(options);
        }
    }

    /// The first of the heaviest in a set of options, which it uses up.
    #[inline(always)]
    pub(super) fn heaviest<S: Simd>(&self, simd: S, options: &mut [Line]) -> usize {
        // From the highest digit down, keep the options that have it, unless none does.
        let mut rest = &self.0[..];
        while let Some(lower) = rest.len().checked_sub(options.len()) {
            let digit;
            (rest, digit) = rest.split_at(lower);
            let mut heavy = Line::default().load(simd);
            for (line, digit) in options.iter().zip(digit) {
                heavy |= line.load(simd) & digit.load(simd);
            }
            let keep_all = u64::from(heavy.is_empty()).wrapping_neg();
            for (line, digit) in options.iter_mut().zip(digit) {
                line.store(line.load(simd) & (digit.load(simd) | keep_all));
            }
        }
        let mut occupied = 0;
        for (index, line) in options.iter().enumerate() {
            occupied |= u64::from(line.load(simd).nonzero_words()) << (8 * index);
        }
        let word = occupied.trailing_zeros() as usize;
        64 * word + options[word / 8].0[word % 8].trailing_zeros() as usize
    }
}
