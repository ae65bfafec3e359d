//! A 512-bit vector on every CPU, and the choice among its forms at run time.
//!
//! Each kernel is written once, over [`Vector`]. The compiler's own vectoriser is not enough: it
//! cut the same code into pieces of odd widths, which ran at half the speed.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub(crate) use portable::Portable;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512, HasAvx2, HasAvx512};

/// A vector at rest: eight words, or sixteen lanes of 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Line(pub [u64; 8]);

impl Line {
    #[inline(always)]
    pub(crate) fn from_lanes(lanes: [u32; 16]) -> Self {
        Self(bytemuck::cast(lanes))
    }

    #[inline(always)]
    pub(crate) fn lanes_mut(&mut self) -> &mut [u32; 16] {
        bytemuck::cast_mut(&mut self.0)
    }
}

/// The forms other than [`Portable`] may be named only by [`with_vector`].
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn load(line: &Line) -> Self;
    fn to_line(self) -> Line;

    // These work on each of the eight words.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// A bit for each word that is not zero.
    fn nonzero_words(self) -> u8;

    // These work on each of the sixteen lanes, as unsigned numbers that wrap.
    fn count_ones(self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// All ones in the lanes that are equal.
    fn equals(self, other: Self) -> Self;
    /// The top bit of each lane.
    fn top_bits(self) -> u16;

    fn splat(word: u64) -> Self;
    fn splat_lanes(lane: u32) -> Self;

    /// `yes` where this vector's bits are set, and `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        no ^ (self & (yes ^ no))
    }
}

/// An instruction set that this machine is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(pub(crate) Level);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(HasAvx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(HasAvx512),
}

impl Cpu {
    pub(crate) fn best() -> Self {
        Self::supported().last().unwrap_or(Self(Level::Portable))
    }

    /// Slowest first.
    pub(crate) fn supported() -> impl Iterator<Item = Self> {
        let levels = [
            Some(Level::Portable),
            #[cfg(target_arch = "x86_64")]
            HasAvx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            HasAvx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self)
    }
}

/// Runs a kernel with a CPU's instructions, and with `$vector` as the name of its vector type.
///
/// All that the kernel calls in its hot loops must be `#[inline(always)]`, closures aside. What
/// is not inlined here is compiled without those instructions.
macro_rules! with_vector {
    ($cpu:expr, $vector:ident => $kernel:expr) => {{
        use $crate::simd;
        match $cpu.0 {
            simd::Level::Portable => simd::Portable::run(
                #[inline(always)]
                || {
                    type $vector = simd::Portable;
                    $kernel
                },
            ),
            #[cfg(target_arch = "x86_64")]
            simd::Level::Avx2(proof) => proof.run(
                #[inline(always)]
                || {
                    type $vector = simd::Avx2;
                    $kernel
                },
            ),
            #[cfg(target_arch = "x86_64")]
            simd::Level::Avx512(proof) => proof.run(
                #[inline(always)]
                || {
                    type $vector = simd::Avx512;
                    $kernel
                },
            ),
        }
    }};
}
pub(crate) use with_vector;

impl Cpu {
    /// See [`compiled`].
    #[inline(always)]
    pub(crate) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        with_vector!(self, _Unused => kernel())
    }
}

/// Evaluates plain code with a CPU's instructions. As above, only what is inlined into it gains.
macro_rules! compiled {
    ($cpu:expr, $kernel:expr) => {
        $cpu.run(
            #[inline(always)]
            || $kernel,
        )
    };
}
pub(crate) use compiled;

/// Gives a vector type its logical operators, from its own `and`, `or` and `xor`.
macro_rules! operators {
    ($vector:ty) => {
        operators!($vector: BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);
        impl std::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self.xor(Self::splat(!0))
            }
        }
    };
    ($vector:ty: $($trait:ident $method:ident $own:ident),*) => {$(
        impl std::ops::$trait for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.$own(other)
            }
        }
    )*};
}
use operators;

#[cfg(test)]
mod tests {
    use super::*;

    #[inline(always)]
    fn all_operations<V: Vector>(a: &Line, b: &Line, bits: u32) -> (Vec<Line>, u8, u16) {
        let (word, lane) = (a.0[0], a.0[1] as u32);
        let (a, b) = (V::load(a), V::load(b));
        let logic = [a & b, a | b, a ^ b, !a, a.shift_left(bits), a.shift_right(bits)];
        let sums = [a.count_ones(), a.add(b), a.sub(b), a.mul(b), a.min(b), a.equals(b)];
        let all = [&logic[..], &sums, &[V::splat(word), V::splat_lanes(lane)]].concat();
        (all.into_iter().map(V::to_line).collect(), a.nonzero_words(), a.top_bits())
    }

    #[test]
    fn every_cpu_computes_as_the_portable_code_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..500 {
            let mut lane = |_| [0, 0, 1, !0, random.u32(..)][random.usize(..5)];
            let [a, b] = [(); 2].map(|()| Line::from_lanes(std::array::from_fn(&mut lane)));
            let wanted = all_operations::<Portable>(&a, &b, round % 64);
            for cpu in Cpu::supported() {
                assert_eq!(
                    with_vector!(cpu, V => all_operations::<V>(&a, &b, round % 64)),
                    wanted,
                    "{cpu:?}"
                );
            }
        }
    }
}
