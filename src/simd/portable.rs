//! The vector as a plain array, for any CPU.

use bytemuck::cast;

use super::{Line, Vector, operators};

#[derive(Clone, Copy)]
pub(crate) struct Portable([u64; 8]);

impl Portable {
    /// Keeps a kernel out of its caller, as the other CPUs do.
    #[inline(never)]
    pub(crate) fn run<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn each_word(self, other: Self, op: impl Fn(u64, u64) -> u64) -> Self {
        Self(zip(self.0, other.0, op))
    }

    #[inline(always)]
    fn each_lane(self, other: Self, op: impl Fn(u32, u32) -> u32) -> Self {
        Self(cast(zip::<u32, 16>(cast(self.0), cast(other.0), op)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.each_word(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.each_word(other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.each_word(other, |a, b| a ^ b)
    }
}

#[inline(always)]
fn zip<T: Copy, const N: usize>(mut a: [T; N], b: [T; N], op: impl Fn(T, T) -> T) -> [T; N] {
    for index in 0..N {
        a[index] = op(a[index], b[index]);
    }
    a
}

operators!(Portable);

impl Vector for Portable {
    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(line.0)
    }

    #[inline(always)]
    fn to_line(self) -> Line {
        Line(self.0)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.each_word(self, |word, _| word << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.each_word(self, |word, _| word >> bits)
    }

    #[inline(always)]
    fn nonzero_words(self) -> u8 {
        (0..8).fold(0, |mask, word| mask | u8::from(self.0[word] != 0) << word)
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        self.each_lane(self, |lane, _| lane.count_ones())
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.each_lane(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.each_lane(other, u32::wrapping_sub)
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.each_lane(other, u32::wrapping_mul)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.each_lane(other, u32::min)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.each_lane(other, |a, b| u32::from(a == b).wrapping_neg())
    }

    #[inline(always)]
    fn top_bits(self) -> u16 {
        let lanes: [u32; 16] = cast(self.0);
        (0..16).fold(0, |mask, lane| mask | ((lanes[lane] >> 31) as u16) << lane)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 8])
    }

    #[inline(always)]
    fn splat_lanes(lane: u32) -> Self {
        Self(cast([lane; 16]))
    }
}
