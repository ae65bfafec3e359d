//! The branch-and-bound wrapper: walks the covers while tracking the best score.
//!
//! It knows only items, options and costs. Inside, higher *scores* are better, whether the caller
//! minimises or maximises. The bound itself is in [`relax`](crate::relax).
//!
//! | To see | Read |
//! |---|---|
//! | what is left to the plan | [`strategy`] |
//! | the search with no bound | [`exhaustive`] |
//! | the search with one | [`branch_and_bound`], which walks the [`tree`] in rounds |
//! | how a node is bounded, and when that changes | [`bounding`], [`stages`], [`handover`] |
//! | the bound for sudoku | [`dense`] |
//! | what each round aims at, and how it branches | [`aspiration`], [`branching`] |
//! | what stands in where the bound is weak | [`subsolve`], [`helpers`], [`enumeration`] |
//! | what needs no bound on a narrow problem, or on one of many parts | [`swept`], [`parts`] |
//! | every solution of the best score | [`ties`] |
//! | one solution of a problem without costs | [`feasibility`] |
//! | where a stopped search gets its solution | [`heuristics`] |

mod aspiration;
mod bounding;
mod branch_and_bound;
mod branching;
mod context;
mod dense;
mod enumeration;
mod exhaustive;
mod feasibility;
mod handover;
mod helpers;
mod heuristics;
mod incumbents;
mod objective;
mod parts;
mod rooted_walk;
mod split;
mod stages;
mod state;
mod strategy;
mod subsolve;
mod swept;
#[cfg(test)]
mod tests;
mod ties;
mod tree;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use context::Context;
use context::Watcher;
pub(crate) use dense::{DensePolicy, DenseRoot, seems_a_sudoku};
pub(crate) use enumeration::Enumeration;
pub(crate) use feasibility::Feasibility;
pub(crate) use handover::RootSimplex;
pub(crate) use heuristics::{CostLocalSearch, GuidedLearning, Lns};
pub(crate) use incumbents::Incumbents;
pub(crate) use objective::Objective;
pub(crate) use split::split;
pub(crate) use state::OptimizeState;
pub(crate) use strategy::Strategy;
pub(crate) use subsolve::SubsolvePolicy;
pub(crate) use swept::BestBySweep;
pub(crate) use ties::{ListedTies, Threshold, TreeTies};
pub(crate) use tree::tree_aimed_at;

use crate::search::{Stats, Stop, Task};

/// Searches on from `state` until it is finished, the search is stopped or the watcher breaks.
pub(crate) fn optimize(
    task: &Task,
    strategy: &dyn Strategy,
    objective: Objective,
    state: &mut OptimizeState,
    watcher: &mut dyn FnMut(OptimizeState) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let incumbents = Arc::new(Incumbents::new(objective, std::mem::take(&mut state.best)));
    let context = Context::new(task, strategy, objective, &incumbents);
    let mut watcher = Watcher::new(watcher);
    let stop = if objective.exhaustive {
        exhaustive::visit_all(&context, state, &mut watcher)
    } else {
        stages::prove(&context, state, &mut watcher)
    };
    let stats = context.stats(state.is_finished());
    state.best = incumbents.take_solutions();
    (stop, stats)
}
