//! The dense bound's part in a proof: a first try with no bound, and then the rounds.

use std::sync::Arc;

use super::root::{DenseRoot, UnpricedRoot};
use super::square::Square;
use super::tree::DenseTree;
use crate::engine::{Engine, Scope};
use crate::optimize::Objective;
use crate::optimize::aspiration::AimSteps;
use crate::optimize::branch_and_bound::{Bound, Ending, run_rounds};
use crate::optimize::branching::Pseudocosts;
use crate::optimize::context::{Context, Watcher};
use crate::optimize::state::OptimizeState;
use crate::relax::RootBound;
use crate::search::{Frontier, MethodId, Portfolio, Task};
use crate::simd::Cpu;

/// What the plan decides about the dense bound.
#[derive(Clone, Copy)]
pub(crate) struct DensePolicy {
    /// The first try ends at this many solutions, or gives up after this many nodes.
    pub first_try_solutions: u64,
    pub first_try_nodes: u64,
    /// Dancing Links takes over once a tree's [`futility`](DenseTree::futility) is above this.
    pub max_futility: u64,
}

/// Searches on from `state` if the problem is a sudoku, and hands over what it cannot do.
pub(in crate::optimize) fn prove(
    context: &Context,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Ending {
    let Some(side) = Square::side_of(context.model) else { return Ending::HandOver };
    let Some(policy) = context.strategy.dense(context.task, side) else { return Ending::HandOver };
    let Some(square) = Square::of(context.model) else { return Ending::HandOver };
    let scope = Frontier::common_scope(&state.left);
    let Some(unpriced) = UnpricedRoot::new(Cpu::best(), square, scope) else {
        return finish(context, state, MethodId::Dense);
    };

    // A bound is of no use to a grid with one completion or none.
    let found = unpriced.complete(policy.first_try_solutions, policy.first_try_nodes);
    context.rows().add(unpriced.completer(), found.work, found.nodes);
    if let Some(digits) = &found.first {
        context.incumbents.consider(context.model, &unpriced.square.options_of_digits(digits));
    }
    if found.is_exhausted && found.count <= 1 {
        return finish(context, state, unpriced.completer());
    }
    // So few completions in so long a search call for clause learning.
    if !found.is_exhausted && found.count < policy.first_try_solutions {
        return Ending::HandOver;
    }

    let root = Arc::new(unpriced.price(context.task, context.objective));
    context.rows().add(MethodId::Dense, root.work(), 1);
    let pseudocosts = Pseudocosts::new(context.model);
    let bound = DenseBound { context, root, max_futility: policy.max_futility, pseudocosts };
    let resumed_aim = aim_under_way(state);
    let ending = run_rounds(context, &bound, bound.tree(), state, watcher);
    // An aim that this bound chose is too coarse for the links. One from an earlier run may be
    // their own, with much of its round done.
    if matches!(ending, Ending::HandOver) && aim_under_way(state) != resumed_aim {
        state.round = None;
    }
    ending
}

/// A tree with no history, unless the problem is no sudoku or forced moves refute the task's scope.
pub(in crate::optimize) fn tree_for(task: &Task, objective: Objective) -> Option<DenseTree> {
    let square = Square::of(&task.model)?;
    let unpriced = UnpricedRoot::new(Cpu::best(), square, Scope::clone(&task.scope))?;
    let root = Arc::new(unpriced.price(task, objective));
    Some(DenseTree::new(&root, Pseudocosts::new(&task.model)))
}

fn aim_under_way(state: &OptimizeState) -> Option<i64> {
    state.round.as_ref().map(|round| round.aim)
}

fn finish(context: &Context, state: &mut OptimizeState, method: MethodId) -> Ending {
    context.finish(method, Engine::Auto);
    state.finish();
    Ending::Over(None)
}

struct DenseBound<'a> {
    context: &'a Context<'a>,
    root: Arc<DenseRoot>,
    max_futility: u64,
    pseudocosts: Arc<Pseudocosts>,
}

impl Bound for DenseBound<'_> {
    type Tree<'a>
        = DenseTree
    where
        Self: 'a;

    /// A dense node costs the same however few options are left, so short rounds save less.
    const AIM_STEPS: AimSteps = AimSteps { first_drop: 0.35, growth: 6.4 };

    fn method(&self) -> MethodId {
        MethodId::Dense
    }

    fn at_root(&self) -> RootBound {
        self.root.summary()
    }

    fn tree(&self) -> DenseTree {
        DenseTree::new(&self.root, Arc::clone(&self.pseudocosts))
    }

    fn helpers(&self, thread: u64) -> Portfolio<'_, ()> {
        self.context.strategy.dense_helpers(self.context, &self.root, thread)
    }

    fn yields(&self, tree: &DenseTree, _ceiling: i64) -> bool {
        tree.futility() > self.max_futility
    }
}
