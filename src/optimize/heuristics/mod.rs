//! Primal heuristics: they find good solutions, and prove nothing.
//!
//! Branch and bound aims too high to find any before its last round, and a search that is stopped
//! needs one.

mod dive;
mod lns;
mod neighborhood;

pub(super) use dive::Dive;
pub(super) use lns::Lns;
