//! How many solutions there are, exactly or by estimate, and what they are like as a whole.
//! [`plan`](crate::plan) schedules the methods.

mod counter;
mod diagram;
mod estimate;
mod instance;
mod limbs;
mod memory;
mod number;
mod order;
mod possible;
mod sampler;
mod scaled;
mod sweep;
mod sweeps;
#[cfg(test)]
mod tests;
mod tree_sampler;
mod visitor;

pub(crate) use counter::{CountOn, CountState, CountWatcher, count, frequencies};
pub(crate) use diagram::{Drawer, FrequencyCounter, FromDiagram, Lister, Ranker, TieLister};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub use number::Count;
pub(crate) use number::{Tally, as_decimal};
pub(crate) use possible::possible;
pub(crate) use sampler::Sampler;
pub(crate) use scaled::ScaledCount;
pub(crate) use sweeps::Sweeps;
pub(crate) use tree_sampler::TreeSampler;
