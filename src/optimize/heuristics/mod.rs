//! Primal heuristics: they find good solutions, and prove nothing.
//!
//! Branch and bound aims too high to find any before its last round, and a search that is stopped
//! needs one.

mod guided_learning;
mod lns;
mod local_search;
mod neighborhood;
#[cfg(test)]
mod tests;

pub(crate) use guided_learning::GuidedLearning;
pub(crate) use lns::Lns;
pub(crate) use local_search::CostLocalSearch;
