//! How many solutions there are: exactly, or by estimate.

mod counter;
mod estimate;
mod memo;
mod number;

pub(crate) use counter::{CountState, count};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub use number::Count;
pub(crate) use number::as_decimal;
