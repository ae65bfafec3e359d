//! Decimal costs, held exactly as whole numbers of their smallest place.

use crate::{Error, ErrorKind};

/// Enough for the shortest form of any `f64`.
const MAX_PLACES: u32 = 400;

pub(super) const UNSCALABLE: &str = "the costs cannot be scaled to whole numbers of 64 bits";

/// The number `units / 10^places`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decimal {
    units: i128,
    places: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    NoNumber,
    Unscalable,
}

impl Fault {
    fn into_error(self) -> Error {
        match self {
            Self::NoNumber => Error::new(ErrorKind::InvalidCost, "a cost is no number"),
            Self::Unscalable => Error::new(ErrorKind::CostOverflow, UNSCALABLE),
        }
    }
}

impl Decimal {
    /// Reads `7`, `-0.25`, `.5` or `2.5e-3`, with as few places as hold it.
    pub(super) fn parse(text: &str) -> Result<Self, Fault> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(Self { units: whole.into(), places: 0 });
        }
        // Floats have the same grammar, but for `inf` and `nan`.
        if text.parse::<f64>().is_err() || !text.contains(|c: char| c.is_ascii_digit()) {
            return Err(Fault::NoNumber);
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let significant = digits.trim_end_matches('0');
        if matches!(significant, "" | "+" | "-") {
            return Ok(Self::default());
        }
        let trailing_zeros = digits.len() - significant.len();
        let shift = trailing_zeros as i64 - fraction.len() as i64;
        Self::from_parts(significant, exponent, shift).ok_or(Fault::Unscalable)
    }

    /// The number `digits * 10^(exponent + shift)`, if it can be held.
    fn from_parts(digits: &str, exponent: &str, shift: i64) -> Option<Self> {
        let units = digits.parse().ok()?;
        let power = exponent.parse::<i64>().ok()?.checked_add(shift)?;
        let places = power.unsigned_abs().try_into().ok()?;
        if power >= 0 {
            Some(Self { units: shifted(units, places)?, places: 0 })
        } else if places <= MAX_PLACES {
            Some(Self { units, places })
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        let units = self.units_at(places)?.checked_add(other.units_at(places)?)?;
        Some(Self { units, places })
    }

    /// The number in units of a place that is no coarser than its own.
    fn units_at(self, places: u32) -> Option<i128> {
        shifted(self.units, places - self.places)
    }
}

/// Returns `units * 10^places`, unless that overflows.
#[inline]
fn shifted(units: i128, places: u32) -> Option<i128> {
    if units == 0 || places == 0 {
        return Some(units);
    }
    units.checked_mul(10_i128.checked_pow(places)?)
}

/// The decimal place that a problem's whole costs count in: with two places, 25 stands for 0.25.
///
/// The default has no places.
///
/// ```
/// use gavotte::formats::CostScale;
///
/// let (scale, costs) = CostScale::fit(["0.1", "0.20", "35e-2"])?;
/// assert_eq!((scale.places(), &costs[..]), (2, &[10, 20, 35][..]));
/// assert_eq!(scale.format(costs[0] + costs[1]), "0.3");
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CostScale {
    places: u32,
}

impl CostScale {
    /// The scale with the fewest places that makes all these decimals whole, and what they become.
    ///
    /// # Errors
    ///
    /// If a text is no finite number, or a scaled cost would not fit 64 bits. Nothing is rounded.
    pub fn fit(
        costs: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(Self, Vec<i64>), Error> {
        let mut scale = Self::default();
        let mut scaled = Vec::new();
        for (option, text) in costs.into_iter().enumerate() {
            let refusal = |fault: Fault| fault.into_error().at_option(option);
            let cost = Decimal::parse(text.as_ref()).map_err(refusal)?;
            let units = scale.admit(cost, &mut scaled).ok_or_else(|| refusal(Fault::Unscalable))?;
            scaled.push(units);
        }
        Ok((scale, scaled))
    }

    /// Scales one more cost. If it has more places, the scale and the `earlier` costs follow it.
    #[inline]
    pub(super) fn admit(&mut self, cost: Decimal, earlier: &mut [i64]) -> Option<i64> {
        if cost.places > self.places {
            for units in earlier {
                *units = shifted((*units).into(), cost.places - self.places)?.try_into().ok()?;
            }
            self.places = cost.places;
        }
        cost.units_at(self.places)?.try_into().ok()
    }

    /// How many digits of a cost stand after the decimal point.
    pub fn places(self) -> u32 {
        self.places
    }

    /// A cost, or a sum of costs, as the decimal that it stands for, without trailing zeros.
    pub fn format(self, cost: i64) -> String {
        let places = self.places as usize;
        let digits = format!("{:0width$}", cost.unsigned_abs(), width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let fraction = fraction.trim_end_matches('0');
        let sign = if cost < 0 { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        [sign, whole, point, fraction].concat()
    }
}
