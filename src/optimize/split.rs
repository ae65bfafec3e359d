//! Cuts an optimisation into parts that can run with no word from each other.
//!
//! A part prunes only as well as the best solution that it knows of, so a short search comes first.
//! The cuts are then the bounded search's own, since any others would repeat its work in each part.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::Pseudocosts;
use super::context::{Context, Watcher};
use super::incumbents::Incumbents;
use super::objective::Objective;
use super::stages::prove;
use super::state::OptimizeState;
use super::strategy::Strategy;
use super::tree::{Bounded, BoundedTree};
use crate::engine::Tree;
use crate::search::{self, Frontier, Task, Visitor, Walk};

/// The length of the short search: about a second.
const HEAD_START_SLICES: u64 = 2000;
/// Where nearly every cut has a dead half, there may be no end of them. So there are at most this
/// many for each piece that is wanted.
const CUTS_PER_PIECE: usize = 8;

/// Returns about `wanted` pieces, which hold every solution that `state` may still miss.
pub(crate) fn split(
    task: &Task,
    strategy: &dyn Strategy,
    objective: Objective,
    state: &mut OptimizeState,
    wanted: usize,
) -> Vec<Frontier> {
    if !objective.exhaustive && !state.is_finished() {
        let incumbents = Arc::new(Incumbents::new(objective, std::mem::take(&mut state.best)));
        // The same split must come out every time.
        let task = task.on_one_thread();
        let mut context = Context::new(&task, strategy, objective, &incumbents);
        context.slice_limit = HEAD_START_SLICES;
        head_start(&context, state);
        let pieces = cut(&context, &state.left, wanted);
        state.best = incumbents.take_solutions();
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
    let bar = context.incumbents.bar();
    if ahead.is_finished() && bar > i64::MIN {
        state.lower_ceiling(context.objective, bar - 1);
    } else if !ahead.is_fresh() {
        state.limit = ahead.limit;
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
        reader: BoundReader { context, bound: None },
        pieces: BTreeMap::new(),
    };
    for frontier in work {
        cutter.add(frontier.clone());
    }
    for _ in 0..wanted.saturating_mul(CUTS_PER_PIECE) {
        if cutter.pieces.len() >= wanted || settings.limits.reached().is_some() {
            break;
        }
        let Some((_, piece)) = cutter.pieces.pop_last() else {
            break;
        };
        for half in piece.halves {
            cutter.add(half);
        }
    }
    let highest_first = cutter.pieces.into_values().rev();
    highest_first.map(|piece| piece.whole).collect()
}

struct Cutter<'a> {
    walk: Walk<Bounded<'a>>,
    reader: BoundReader<'a>,
    /// By bound, and then by age.
    pieces: BTreeMap<(i128, u64), Halvable>,
}

/// A piece of the split, and the two that it would be cut into.
struct Halvable {
    whole: Frontier,
    halves: Vec<Frontier>,
}

impl Cutter<'_> {
    /// Opens the node at the tip of a frontier, and keeps the frontier as a piece if it can be
    /// halved.
    fn add(&mut self, whole: Frontier) {
        self.walk.tree.aim_at(self.reader.context.incumbents.bar());
        let rest = self.walk.start(whole.clone());
        self.walk.run(&mut self.reader, 0);
        let mut bound = self.reader.bound.take();
        if rest.is_some() {
            // The scopes at its forks have no bounds yet.
            bound = Some(i128::MAX);
        }
        let halves = [rest, self.walk.give_away(), self.walk.frontier()];
        let halves = halves.into_iter().flatten().collect();
        if let Some(bound) = bound {
            let age = self.walk.nodes();
            self.pieces.insert((bound, age), Halvable { whole, halves });
        }
    }
}

/// Notes the bound of a node that branches.
struct BoundReader<'a> {
    context: &'a Context<'a>,
    bound: Option<i128>,
}

impl Visitor<Bounded<'_>> for BoundReader<'_> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.context.incumbents.consider(self.context.model, tree.chosen());
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        self.bound = Some(tree.bound());
        true
    }
}
