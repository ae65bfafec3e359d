//! Arithmetic on a few numbers at once, written so that the compiler makes vector code of it.
//!
//! `exp` and `ln` are our own, since the system's are slower, and differ from machine to machine.

use std::array::from_fn;
use std::f32::consts::{LN_2, LOG2_E};

pub(crate) const LANES: usize = 8;

pub(crate) type Lanes<T> = [T; LANES];

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

#[inline(always)]
pub(crate) fn zip<T: Copy>(a: Lanes<T>, b: Lanes<T>, with: impl Fn(T, T) -> T) -> Lanes<T> {
    from_fn(|lane| with(a[lane], b[lane]))
}

/// Unlike `f32::clamp`, this is two instructions, and gives `low` for NaN.
#[inline(always)]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let x = if x > low { x } else { low };
    if x < high { x } else { high }
}

/// Good to five digits. The argument is clamped, so that products of results stay in range.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, which then stands in the low bits.
    const ROUNDER: f32 = (3 << (MANTISSA_BITS - 1)) as f32;
    const LOWEST: f32 = -36.0;
    const HIGHEST: f32 = 24.0;
    let x = clamp(x, LOWEST, HIGHEST);
    let rounded = x * LOG2_E + ROUNDER;
    // The result is `exp(r)`, by its Taylor series, times two to the power of that whole number.
    let r = x - (rounded - ROUNDER) * LN_2;
    let near_one = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r / 120.0))));
    f32::from_bits(near_one.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// Good to five digits, and finite whatever it is given.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    // Split `x` into a power of two and a factor within the square root of two of 1.
    let above = x.to_bits().wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits());
    let exponent = above as i32 >> MANTISSA_BITS;
    let near_one = f32::from_bits(x.to_bits().wrapping_sub((exponent << MANTISSA_BITS) as u32));
    // The logarithm of the factor is twice the series of `artanh(z)`.
    let z = (near_one - 1.0) / (near_one + 1.0);
    exponent as f32 * LN_2 + z * (2.0 + z * z * (2.0 / 3.0 + z * z * 0.4))
}

/// Rounds, and clamps the size to 2^50. Unlike `as`, this needs no branches.
#[inline(always)]
pub(crate) fn whole(x: f32) -> i64 {
    const ROUNDER: f64 = (3_u64 << (f64::MANTISSA_DIGITS - 2)) as f64;
    const LIMIT: f32 = (1_u64 << (f64::MANTISSA_DIGITS - 3)) as f32;
    (f64::from(clamp(x, -LIMIT, LIMIT)) + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_ln_are_near_the_system_s() {
        for x in (-3500..2300).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "exp {x}");
            assert!((ln(x.exp()) - x).abs() < 1e-5, "ln of exp {x}");
        }
    }

    #[test]
    fn nothing_makes_them_infinite() {
        for x in [0.0, -1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
            assert!(exp(x).is_normal() && ln(x).is_finite(), "{x}");
        }
    }
}
