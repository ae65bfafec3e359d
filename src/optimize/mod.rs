//! The branch-and-bound wrapper: walks the covers while tracking the best score.
//!
//! It knows only items, options and costs. Inside, higher *scores* are better, whether the caller
//! minimises or maximises. The bound itself is in [`relax`](crate::relax).
//!
//! | To see | Read |
//! |---|---|
//! | the strategy | [`plan`] |
//! | the search with no bound | [`exhaustive`] |
//! | the search with one | [`branch_and_bound`], which walks the [`tree`] in rounds |
//! | how a node is bounded, and when that changes | [`bounding`], [`handover`] |
//! | what each round aims at, and how it branches | [`aspiration`], [`branching`] |
//! | what stands in where the bound is weak | [`subsolve`], [`enumeration`] |
//! | every solution of the best score | [`ties`] |
//! | one solution of a problem without costs | [`feasibility`] |
//! | where a stopped search gets its solution | [`heuristics`] |

mod aspiration;
mod bounding;
mod branch_and_bound;
mod branching;
mod context;
mod enumeration;
mod exhaustive;
mod feasibility;
mod handover;
mod heuristics;
mod incumbents;
mod objective;
mod plan;
mod split;
mod state;
mod subsolve;
#[cfg(test)]
mod tests;
mod ties;
mod tree;

use std::ops::ControlFlow;
use std::sync::Arc;

use context::{Context, Watcher};
use incumbents::Incumbents;
pub(crate) use objective::Objective;
pub(crate) use plan::add_feasibility;
pub(crate) use split::split;
pub(crate) use state::OptimizeState;
pub(crate) use ties::Ties;

use crate::problem::Model;
use crate::search::{Settings, Stats, Stop};

/// Searches on from `state` until it is finished, the search is stopped or the watcher breaks.
pub(crate) fn optimize(
    model: &Arc<Model>,
    settings: &Settings,
    objective: Objective,
    state: &mut OptimizeState,
    watcher: &mut dyn FnMut(OptimizeState) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let incumbents = Incumbents::new(objective, std::mem::take(&mut state.best));
    let context = Context::new(model, settings, objective, &incumbents);
    let mut watcher = Watcher::new(watcher);
    let stop = match objective.exhaustive {
        true => exhaustive::visit_all(&context, state, &mut watcher),
        false => branch_and_bound::prove(&context, state, &mut watcher),
    };
    let stats = context.stats(state.is_finished());
    state.best = incumbents.into_solutions();
    (stop, stats)
}
