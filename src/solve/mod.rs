//! The methods for one solution, a list of them, the backbone, or why there is none.
//! [`plan`](crate::plan) schedules them.

mod backbone;
mod belief;
mod breakout;
mod by_parts;
mod conflict;
mod dfs;
mod dive;
mod learning;
mod local_search;
mod one_solution;
mod parallel;
mod reduction;
mod refuters;
mod symmetry;
#[cfg(test)]
mod tests;
mod witnesses;

pub(crate) use backbone::BackboneSearch;
pub(crate) use belief::BeliefPropagation;
pub(crate) use breakout::Breakout;
pub(crate) use by_parts::ByParts;
pub(crate) use conflict::{Core, CoreRule, Shrinker};
pub(crate) use dfs::Dfs;
pub(crate) use dive::Dive;
pub(crate) use learning::Learning;
pub(crate) use local_search::LocalSearch;
pub(crate) use one_solution::OneSolution;
pub(crate) use reduction::Reduction;
pub(crate) use symmetry::Symmetry;
pub(crate) use witnesses::{Backbone, WitnessListing, Witnesses};
