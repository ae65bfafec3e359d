//! Vectors of 512 bits on every CPU, and the choice of instructions at run time.
//!
//! Each kernel is written once, on the types of `fearless_simd`. They have the same width
//! everywhere, so no CPU searches in another order than the next. The compiler's own vectoriser is
//! not enough: it cut the same code into pieces of odd widths, which ran at half the speed.

use fearless_simd::Level;
pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{mask16x32, mask32x16, u8x64, u16x32, u32x16};

/// Whether the target has vector instructions at all. Without them, each lane takes a step.
pub(crate) const HAS_VECTORS: bool = cfg!(any(
    target_arch = "x86",
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
));

/// Eight words in registers. `S` is the proof that the CPU has the instructions.
pub(crate) type Vector<S> = fearless_simd::u64x8<S>;

/// A vector at rest: eight words, or sixteen lanes of 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Line(pub [u64; 8]);

impl Line {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, vector: Vector<S>) {
        vector.store_array(&mut self.0);
    }

    #[inline(always)]
    pub(crate) fn from_lanes(lanes: [u32; 16]) -> Self {
        Self(bytemuck::cast(lanes))
    }

    #[inline(always)]
    pub(crate) fn load_lanes<S: Simd>(&self, simd: S) -> u32x16<S> {
        self.load(simd).bitcast()
    }

    #[inline(always)]
    pub(crate) fn lanes_mut(&mut self) -> &mut [u32; 16] {
        bytemuck::cast_mut(&mut self.0)
    }
}

/// A vector as a set of bits.
pub(crate) trait BitSet: Copy {
    /// A bit for each word that is not zero.
    fn nonzero_words(self) -> u8;
    fn is_empty(self) -> bool;
    fn population(self) -> u32;
    /// `yes` where this vector's bits are set, and `no` elsewhere.
    fn blend(self, yes: Self, no: Self) -> Self;
}

impl<S: Simd> BitSet for Vector<S> {
    #[inline(always)]
    fn nonzero_words(self) -> u8 {
        vectorized!(self.simd, { !self.simd_eq(0).to_bitmask() as u8 })
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        vectorized!(self.simd, {
            let (low, high) = self.split();
            (low | high).simd_eq(0).all_true()
        })
    }

    #[inline(always)]
    fn population(self) -> u32 {
        self.to_array().into_iter().map(u64::count_ones).sum()
    }

    #[inline(always)]
    fn blend(self, yes: Self, no: Self) -> Self {
        vectorized!(self.simd, { no ^ (self & (yes ^ no)) })
    }
}

/// An instruction set that this machine is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(pub(crate) Level);

impl Cpu {
    #[cfg(not(feature = "ablation"))]
    pub(crate) fn best() -> Self {
        Self(Level::new())
    }

    /// The best up to `GAVOTTE_CPU=portable` or `avx2`.
    #[cfg(feature = "ablation")]
    pub(crate) fn best() -> Self {
        static BEST: std::sync::LazyLock<Cpu> = std::sync::LazyLock::new(|| {
            let levels = match std::env::var("GAVOTTE_CPU").as_deref() {
                Ok("portable") => 1,
                Ok("avx2") => 2,
                Ok(other) => panic!("there is no level {other}"),
                Err(_) => usize::MAX,
            };
            Cpu::supported().take(levels).last().expect("every CPU has the portable level")
        });
        *BEST
    }

    /// The portable level, which the target always has (SSE2, NEON), and then the faster ones.
    #[cfg(any(test, feature = "ablation"))]
    pub(crate) fn supported() -> impl Iterator<Item = Self> {
        let levels = [
            Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self)
    }

    /// See [`compiled`].
    #[inline(always)]
    pub(crate) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        with_simd!(self, _simd => kernel())
    }
}

/// Runs a kernel with a CPU's instructions, and with `$simd` as the proof of them.
///
/// All that the kernel calls in its hot loops must be `#[inline(always)]`. What is not inlined
/// here is compiled without those instructions.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    ($cpu:expr, $simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($cpu.0, $simd => $kernel)
    };
}

/// The same, less a copy of every kernel for SSE4.2.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($cpu:expr, $simd:ident => $kernel:expr) => {
        match $cpu.0 {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            level => {
                let $simd = level.as_sse2().expect("x86-64 has SSE2");
                $crate::simd::out_of_line(
                    #[inline(always)]
                    || $kernel,
                )
            }
        }
    };
}
pub(crate) use with_simd;

/// Keeps the portable copy of a kernel, and its large frame, out of the caller.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Makes the body of a helper a function of its own, with the instructions that `$simd` proves.
///
/// This is for the sake of build times. Forced inlining comes before any simplification, and one
/// operation on a vector is hundreds of lines until then, so a kernel would reach the optimiser as
/// one function of 400,000 lines. This way a helper is simplified once, and then inlined as usual.
/// It suits a small helper with many callers. A large one gains nothing, and runs a little slower.
macro_rules! vectorized {
    ($simd:expr, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use vectorized;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[inline(always)]
    fn as_sets<S: Simd>(simd: S, [a, b, c]: &[Line; 3]) -> (u8, bool, u32, [u64; 8]) {
        let a = a.load(simd);
        let blend = a.blend(b.load(simd), c.load(simd)).to_array();
        (a.nonzero_words(), a.is_empty(), a.population(), blend)
    }

    #[test]
    fn every_cpu_computes_as_plain_code_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..500 {
            let mut word = |_| if random.usize(..20) < round % 20 { random.u64(..) } else { 0 };
            let lines = [(); 3].map(|()| Line(std::array::from_fn(&mut word)));
            let [a, b, c] = lines.map(|line| line.0);
            let wanted = (
                (0..8).map(|word| u8::from(a[word] != 0) << word).sum(),
                a == [0; 8],
                a.iter().map(|word| word.count_ones()).sum(),
                std::array::from_fn(|word| a[word] & b[word] | !a[word] & c[word]),
            );
            for cpu in Cpu::supported() {
                assert_eq!(with_simd!(cpu, simd => as_sets(simd, &lines)), wanted, "{cpu:?}");
            }
        }
    }
}
