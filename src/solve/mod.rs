//! One solution, a list of them, or why there is none. [`plan`] has the strategy.

mod conflict;
mod dfs;
mod dive;
mod enumerator;
mod learning;
mod local_search;
mod parallel;
mod plan;
mod possible;
mod preprocess;
mod reduction;
mod refuters;
#[cfg(test)]
mod tests;

pub(crate) use conflict::{Rule, Shrinker};
pub(crate) use enumerator::Enumerator;
pub(crate) use plan::{FEW, add_refuters, retire_refuters};
pub(crate) use possible::{Backbone, Listing, Probing, Witnesses};
pub(crate) use reduction::Reducing;
