//! The vector in AVX2 and AVX-512 registers.
//!
//! These instructions are unsafe only on a CPU that lacks them. Both vector types are named by
//! `with_vector!` alone, inside the `run` of a proof that the CPU has them. `docs/benchmarks.md`
//! has the gain over the portable code.
#![expect(unsafe_code)]

use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Line, Vector, operators};

macro_rules! proof {
    ($name:ident: $($feature:tt),*) => {
        /// Exists only on a CPU that has these features.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(has!($feature))&&*).then_some(Self(()))
            }

            #[inline(always)]
            pub(crate) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                // SAFETY: `detect` found the features.
                unsafe { with_features(kernel) }
            }
        }
    };
}
proof!(HasAvx2: "popcnt", "bmi1", "bmi2", "avx2");
proof!(HasAvx512: "popcnt", "bmi1", "bmi2", "avx2", "avx512f", "avx512dq", "avx512vl", "avx512vpopcntdq");

/// Defines methods whose bodies are intrinsics.
macro_rules! methods {
    ($(fn $name:ident($($arguments:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) -> $output {
            // SAFETY: see the top of this file.
            unsafe { $body }
        }
    )*};
}

#[derive(Clone, Copy)]
pub(crate) struct Avx512(__m512i);

impl Avx512 {
    methods! {
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
    }
}

operators!(Avx512);

impl Vector for Avx512 {
    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(cast(line.0))
    }

    #[inline(always)]
    fn to_line(self) -> Line {
        Line(cast(self.0))
    }

    methods! {
        fn shift_left(self, bits: u32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn shift_right(self, bits: u32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
        fn nonzero_words(self) -> u8 { _mm512_test_epi64_mask(self.0, self.0) }
        fn count_ones(self) -> Self { Self(_mm512_popcnt_epi32(self.0)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_epi32(self.0, other.0)) }
        fn mul(self, other: Self) -> Self { Self(_mm512_mullo_epi32(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_epu32(self.0, other.0)) }
        fn equals(self, other: Self) -> Self { Self(_mm512_movm_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0))) }
        fn top_bits(self) -> u16 { _mm512_movepi32_mask(self.0) }
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn splat_lanes(lane: u32) -> Self { Self(_mm512_set1_epi32(lane as i32)) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Avx2([__m256i; 2]);

/// Applies an intrinsic to both halves.
macro_rules! halves {
    ($op:ident($a:expr, $b:expr)) => {
        Avx2([$op($a.0[0], $b.0[0]), $op($a.0[1], $b.0[1])])
    };
    ($op:ident($a:expr; $count:expr)) => {
        Avx2([$op($a.0[0], $count), $op($a.0[1], $count)])
    };
}

impl Avx2 {
    methods! {
        fn and(self, other: Self) -> Self { halves!(_mm256_and_si256(self, other)) }
        fn or(self, other: Self) -> Self { halves!(_mm256_or_si256(self, other)) }
        fn xor(self, other: Self) -> Self { halves!(_mm256_xor_si256(self, other)) }
    }
}

operators!(Avx2);

impl Vector for Avx2 {
    #[inline(always)]
    fn load(line: &Line) -> Self {
        Self(cast(line.0))
    }

    #[inline(always)]
    fn to_line(self) -> Line {
        Line(cast(self.0))
    }

    methods! {
        fn shift_left(self, bits: u32) -> Self { halves!(_mm256_sll_epi64(self; _mm_cvtsi32_si128(bits as i32))) }
        fn shift_right(self, bits: u32) -> Self { halves!(_mm256_srl_epi64(self; _mm_cvtsi32_si128(bits as i32))) }
        fn nonzero_words(self) -> u8 {
            let [low, high] = halves!(_mm256_cmpeq_epi64(self, Self::splat(0))).0;
            !(_mm256_movemask_pd(cast(low)) | _mm256_movemask_pd(cast(high)) << 4) as u8
        }
        fn count_ones(self) -> Self {
            // Looks up the count of each nibble, then sums the bytes of each lane.
            let counts = Self([cast([0x0302_0201_0201_0100_u64, 0x0403_0302_0302_0201, 0x0302_0201_0201_0100, 0x0403_0302_0302_0201]); 2]);
            let nibble = Self::splat_lanes(0x0f0f_0f0f);
            let low = halves!(_mm256_shuffle_epi8(counts, self & nibble));
            let high = halves!(_mm256_shuffle_epi8(counts, self.shift_right(4) & nibble));
            let pairs = halves!(_mm256_maddubs_epi16(low.add(high), Self::splat_lanes(0x0101_0101)));
            halves!(_mm256_madd_epi16(pairs, Self::splat_lanes(0x0001_0001)))
        }
        fn add(self, other: Self) -> Self { halves!(_mm256_add_epi32(self, other)) }
        fn sub(self, other: Self) -> Self { halves!(_mm256_sub_epi32(self, other)) }
        fn mul(self, other: Self) -> Self { halves!(_mm256_mullo_epi32(self, other)) }
        fn min(self, other: Self) -> Self { halves!(_mm256_min_epu32(self, other)) }
        fn equals(self, other: Self) -> Self { halves!(_mm256_cmpeq_epi32(self, other)) }
        fn top_bits(self) -> u16 {
            (_mm256_movemask_ps(cast(self.0[0])) | _mm256_movemask_ps(cast(self.0[1])) << 8) as u16
        }
        fn splat(word: u64) -> Self { Self([_mm256_set1_epi64x(word as i64); 2]) }
        fn splat_lanes(lane: u32) -> Self { Self([_mm256_set1_epi32(lane as i32); 2]) }
    }
}
