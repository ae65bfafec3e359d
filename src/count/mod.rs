//! How many solutions there are, exactly or by estimate, and what they are like as a whole.
//! [`plan`] has the strategy.

mod counter;
mod diagram;
mod estimate;
mod instance;
mod limbs;
mod lists;
mod mean;
mod number;
mod order;
mod plan;
mod possible;
mod sampler;
mod sweep;
mod sweeps;
#[cfg(test)]
mod tests;
mod tree_sampler;
mod visitor;

pub(crate) use counter::{CountState, count, frequencies};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub use number::Count;
pub(crate) use number::as_decimal;
pub(crate) use plan::add_lister;
pub(crate) use possible::possible;
pub(crate) use sampler::Sampler;
