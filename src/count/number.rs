//! A count of any size.

use std::fmt;
use std::ops::{Add, AddAssign};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::solve::Backbone;

/// A number of solutions, however large. It prints in decimal.
///
/// ```
/// let problem = gavotte::Problem::from_options((0..140).map(|n| [n / 2]))?;
/// let count = problem.search().count()?.complete()?;
/// assert_eq!(count.to_string(), "1180591620717411303424");
/// assert_eq!(count.to_u64(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Size);

/// Nearly all counts fit a word, and are added without allocating.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Word(u64),
    /// Always more than a word holds.
    Big(Box<BigUint>),
}

/// A count, and if they were asked for, the counts of the solutions that hold each option.
#[derive(Default)]
pub(crate) struct Tally {
    pub count: Count,
    pub by_option: Vec<Count>,
}

impl From<Tally> for Backbone {
    fn from(Tally { count, by_option }: Tally) -> Self {
        let mut backbone =
            Self { has_solution: count != 0, possible: Vec::new(), forced: Vec::new() };
        for (option, holding) in (0..).zip(&by_option).filter(|(_, holding)| **holding != 0) {
            backbone.possible.push(option);
            if *holding == count {
                backbone.forced.push(option);
            }
        }
        backbone
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::Word(0)
    }
}

impl Count {
    /// The count, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Size::Word(word) => Some(word),
            Size::Big(_) => None,
        }
    }

    /// The nearest double, which is infinite for a count beyond about 1.8e308.
    pub fn to_f64(&self) -> f64 {
        num_traits::ToPrimitive::to_f64(&self.to_big()).unwrap_or(f64::INFINITY)
    }

    /// The count divided by `divisor` and rounded down, as counting up to symmetry needs.
    /// It is `None` for a divisor of zero.
    pub fn checked_div(&self, divisor: u64) -> Option<Self> {
        (divisor != 0).then(|| Self::from_big(self.to_big() / divisor))
    }

    pub(crate) fn reaches(&self, limit: u64) -> bool {
        self.to_u64().is_none_or(|count| count >= limit)
    }

    pub(super) fn product<'a>(factors: impl Iterator<Item = &'a Self>) -> Self {
        Self::from_big(factors.map(Self::to_big).product())
    }

    /// From words, the lowest first.
    pub(super) fn from_limbs(limbs: &[u64]) -> Self {
        let halves = limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
        Self::from_big(BigUint::new(halves.collect()))
    }

    /// The natural logarithm, which a double can hold where it could not hold the count.
    pub(super) fn ln(&self) -> f64 {
        super::limbs::log2(&self.to_big().to_u64_digits()) * std::f64::consts::LN_2
    }

    fn to_big(&self) -> BigUint {
        match &self.0 {
            Size::Word(word) => BigUint::from(*word),
            Size::Big(big) => (**big).clone(),
        }
    }

    fn from_big(big: BigUint) -> Self {
        Self(u64::try_from(&big).map_or_else(|_| Size::Big(Box::new(big)), Size::Word))
    }

    #[cold]
    fn add_big(&mut self, other: &Self) {
        *self = Self::from_big(self.to_big() + other.to_big());
    }
}

impl From<u64> for Count {
    fn from(word: u64) -> Self {
        Self(Size::Word(word))
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        if let (Size::Word(word), Size::Word(more)) = (&mut self.0, &other.0)
            && let Some(sum) = word.checked_add(*more)
        {
            *word = sum;
        } else {
            self.add_big(other);
        }
    }
}

impl Add for Count {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += &other;
        self
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Word(word) => word.fmt(f),
            Size::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Stores a count as a decimal string, without making serde part of the public interface.
pub(crate) mod as_decimal {
    use super::{Count, Deserialize, Serialize};

    pub(crate) fn serialize<S: serde::Serializer>(count: &Count, to: S) -> Result<S::Ok, S::Error> {
        count.to_string().serialize(to)
    }

    pub(crate) fn deserialize<'de, D: serde::Deserializer<'de>>(
        from: D,
    ) -> Result<Count, D::Error> {
        let big = String::deserialize(from)?.parse();
        big.map(Count::from_big).map_err(serde::de::Error::custom)
    }
}
