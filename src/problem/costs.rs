//! Makes sure that no solution's cost, nor any part of it, leaves the range of `i64`.

use std::cmp::Reverse;

use super::Model;
use crate::error::{Error, ErrorKind};

pub(super) fn overflow() -> Error {
    let message = "a total of costs could overflow 64 bits";
    Error::new(ErrorKind::CostOverflow, message)
}

pub(super) fn refuse_overflow(model: &Model) -> Result<(), Error> {
    let magnitudes = model.costs.iter().map(|cost| cost.unsigned_abs());
    let sum_of_all = magnitudes.fold(0, u64::saturating_add);
    if sum_of_all <= i64::MAX as u64 {
        return Ok(());
    }
    refuse_overflow_of_sign(model, 1)?;
    refuse_overflow_of_sign(model, -1)
}

/// Bounds the total of the costs that have this `sign`.
///
/// Each option is charged to its primary item of the least upper bound. A solution holds no more of
/// an item's options than that bound, so only the largest of them are added up.
fn refuse_overflow_of_sign(model: &Model, sign: i64) -> Result<(), Error> {
    let mut options: Vec<u32> =
        model.options().filter(|&option| model.cost(option).signum() == sign).collect();
    options.sort_by_key(|&option| Reverse(model.cost(option).unsigned_abs()));

    let mut room: Vec<u32> = model.demands.iter().map(|demand| demand.high).collect();
    let mut total = 0_i64;
    for option in options {
        let items = model.entries(option).iter().map(|entry| entry.item);
        let tightest = items
            .filter(|&item| model.demand(item).primary)
            .min_by_key(|&item| (model.demand(item).high, item));
        if let Some(item) = tightest
            && room[item as usize] > 0
        {
            room[item as usize] -= 1;
            total = total
                .checked_add(model.cost(option))
                .ok_or_else(|| overflow().at_option(option as usize))?;
        }
    }
    Ok(())
}
