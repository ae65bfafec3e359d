//! Cuts an optimisation into parts that can run with no word from each other.
//!
//! A part prunes only as well as the best solution that it knows of, so a short search comes first.
//! The cuts are then the bounded search's own, since any others would repeat its work in each part.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::branch_and_bound::prove;
use super::branching::Pseudocosts;
use super::context::{Context, Watcher};
use super::incumbents::Incumbents;
use super::objective::Objective;
use super::state::OptimizeState;
use super::strategy::Strategy;
use super::tree::Bounded;
use crate::engine::Tree;
use crate::search::{self, Frontier, Task, Visitor, Walk};

/// About a second.
const HEAD_START_SLICES: u64 = 2000;

/// Returns about `wanted` pieces, which hold every solution that `state` may still miss.
pub(crate) fn split(
    task: &Task,
    strategy: &dyn Strategy,
    objective: Objective,
    state: &mut OptimizeState,
    wanted: usize,
) -> Vec<Frontier> {
    if !objective.exhaustive && !state.is_finished() {
        let incumbents = Incumbents::new(objective, std::mem::take(&mut state.best));
        // The same split must come out every time.
        let task = task.on_one_thread();
        let mut context = Context::new(&task, strategy, objective, &incumbents);
        context.slice_limit = HEAD_START_SLICES;
        head_start(&context, state);
        let pieces = cut(&context, &state.left, wanted);
        state.best = incumbents.into_solutions();
        // Otherwise the bound leaves so little to do that the cuts no longer matter.
        if pieces.len() >= wanted.max(1) {
            return pieces;
        }
    }
    search::split(&task.model, &task.settings, state.left.clone(), wanted)
}

/// Keeps the solutions and the ceiling of a short search, but not its place in the tree.
fn head_start(context: &Context, state: &mut OptimizeState) {
    let mut ahead = state.clone();
    let mut unwatched = |_| ControlFlow::Continue(());
    prove(context, &mut ahead, &mut Watcher::new(&mut unwatched));
    let last_place = context.incumbents.bar().checked_sub(1);
    match last_place {
        Some(score) if ahead.is_finished() => state.lower_ceiling(context.objective, score),
        _ => state.limit = ahead.limit.or(state.limit),
    }
}

/// Halves the piece of the highest bound again and again, and drops those that fall short.
fn cut(context: &Context, work: &[Frontier], wanted: usize) -> Vec<Frontier> {
    let Context { model, settings, .. } = context;
    let Some((matrix, mut root)) = context.root(Frontier::common_scope(work)) else {
        return Vec::new();
    };
    root.cool(&matrix, &settings.limits);
    let mut cutter = Cutter {
        walk: Walk::new(Bounded::new(&root, matrix, Pseudocosts::new(model), None)),
        gauge: Gauge { context, bound: None },
        pieces: BTreeMap::new(),
    };
    work.iter().for_each(|frontier| cutter.add(frontier.clone()));
    // Where nearly every cut has a dead half, there may be no end of them.
    for _ in 0..wanted.saturating_mul(8) {
        if cutter.pieces.len() >= wanted || settings.limits.reached().is_some() {
            break;
        }
        let Some((_, piece)) = cutter.pieces.pop_last() else {
            break;
        };
        (piece.halves.into_iter()).for_each(|half| cutter.add(half));
    }
    let highest_first = cutter.pieces.into_values().rev();
    highest_first.map(|piece| piece.whole).collect()
}

struct Cutter<'a> {
    walk: Walk<Bounded<'a>>,
    gauge: Gauge<'a>,
    /// By bound, and then by age.
    pieces: BTreeMap<(i128, u64), Piece>,
}

struct Piece {
    whole: Frontier,
    halves: Vec<Frontier>,
}

impl Cutter<'_> {
    /// Opens the node at the tip of a frontier.
    fn add(&mut self, whole: Frontier) {
        self.walk.tree.aim_at(self.gauge.context.incumbents.bar());
        let rest = self.walk.start(whole.clone());
        self.walk.run(&mut self.gauge, 0);
        // Forks hide scopes whose bounds are not known.
        let bound = (self.gauge.bound.take()).max(rest.as_ref().map(|_| i128::MAX));
        let halves = [rest, self.walk.give_away(), self.walk.frontier()];
        let halves = halves.into_iter().flatten().collect();
        if let Some(bound) = bound {
            (self.pieces).insert((bound, self.walk.nodes()), Piece { whole, halves });
        }
    }
}

/// Notes the bound of a node that branches.
struct Gauge<'a> {
    context: &'a Context<'a>,
    bound: Option<i128>,
}

impl Visitor<Bounded<'_>> for Gauge<'_> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.context.incumbents.consider(self.context.model, tree.chosen());
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        self.bound = Some(tree.bound());
        true
    }
}
