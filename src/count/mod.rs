//! How many solutions there are: exactly, or by estimate.

mod counter;
mod estimate;
mod memo;
mod number;
mod plan;
mod possible;
mod sampler;
#[cfg(test)]
mod tests;
mod tree_sampler;

pub(crate) use counter::{CountState, count};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub use number::Count;
pub(crate) use number::as_decimal;
pub(crate) use possible::possible;
pub(crate) use sampler::Sampler;
