//! One solution, or a list of them. [`plan`] has the strategy.

mod dfs;
mod enumerator;
mod learning;
mod parallel;
mod plan;

pub(crate) use enumerator::Enumerator;
pub(crate) use plan::{FEW, add_refuters};
