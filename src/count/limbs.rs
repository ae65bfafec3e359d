//! Arithmetic in place on whole numbers that lie in shared tables, lowest word first. A table of
//! millions of counts cannot afford an allocation for each.

/// Adds a number that is no longer than `sum`, and returns the carry.
#[inline]
pub(super) fn add(sum: &mut [u64], term: &[u64]) -> bool {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = false;
    for (limb, &more) in low.iter_mut().zip(term) {
        let wide = u128::from(*limb) + u128::from(more) + u128::from(carry);
        *limb = wide as u64;
        carry = wide >> 64 != 0;
    }
    for limb in high {
        if !carry {
            break;
        }
        (*limb, carry) = limb.overflowing_add(1);
    }
    carry
}

/// Adds a product to a sum that is known to have room for it.
#[inline]
pub(super) fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) {
    for (shift, &factor) in a.iter().enumerate() {
        let mut carry = 0;
        let mut b = b.iter();
        for limb in &mut sum[shift..] {
            let product = b.next().map_or(0, |&other| u128::from(factor) * u128::from(other));
            let wide = u128::from(*limb) + product + carry;
            *limb = wide as u64;
            carry = wide >> 64;
        }
        debug_assert_eq!(carry, 0);
    }
}

/// Subtracts a number without leading zeros if that leaves zero or more, and says whether it did.
pub(super) fn try_subtract(from: &mut [u64], term: &[u64]) -> bool {
    if is_less(trimmed(from), term) {
        return false;
    }
    let mut borrow = false;
    for (at, limb) in from.iter_mut().enumerate() {
        let less = u128::from(term.get(at).copied().unwrap_or(0)) + u128::from(borrow);
        borrow = u128::from(*limb) < less;
        *limb = limb.wrapping_sub(less as u64);
    }
    true
}

/// Compares numbers without leading zeros.
pub(super) fn is_less(a: &[u64], b: &[u64]) -> bool {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev())).is_lt()
}

/// The number without its leading zeros.
#[inline]
pub(super) fn trimmed(number: &[u64]) -> &[u64] {
    &number[..number.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1)]
}

/// The number's logarithm to base 2.
pub(super) fn log2(number: &[u64]) -> f64 {
    match trimmed(number) {
        [] => f64::NEG_INFINITY,
        [only] => (*only as f64).log2(),
        [rest @ .., next, top] => {
            ((u128::from(*top) << 64 | u128::from(*next)) as f64).log2() + 64.0 * rest.len() as f64
        }
    }
}

/// A uniform number below a positive one that has no leading zeros.
pub(super) fn random_below(bound: &[u64], random: &mut fastrand::Rng) -> Vec<u64> {
    let (top, rest) = bound.split_last().expect("the bound is positive");
    loop {
        let mut number: Vec<u64> = rest.iter().map(|_| random.u64(..)).collect();
        number.push(random.u64(..=*top));
        if is_less(trimmed(&number), bound) {
            return number;
        }
    }
}
