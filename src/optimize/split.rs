//! Cuts an optimisation into parts that can run with no word from each other.
//!
//! A part prunes only as well as the best solution that it knows of, so a short search comes first.
//! The cuts are then the bounded search's own, since any others would repeat its work in each part.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::History;
use super::podium::Podium;
use super::root::Root;
use super::tree::Bounded;
use super::{Objective, Quest, Standing, Watcher, branch_and_bound};
use crate::engine::{Matrix, Tree};
use crate::problem::Model;
use crate::search::{self, Frontier, Settings, Visitor, Walk};

/// About a second.
const HEAD_START_SLICES: u64 = 2000;

/// Returns about `wanted` pieces, which hold every solution that `standing` may still miss.
pub(crate) fn split(
    model: &Arc<Model>,
    settings: &Settings,
    objective: Objective,
    standing: &mut Standing,
    wanted: usize,
) -> Vec<Frontier> {
    if !objective.exhaustive && !standing.is_finished() {
        let podium = Podium::new(objective, std::mem::take(&mut standing.best));
        let quest = Quest {
            model,
            // The same split must come out every time.
            settings: &Settings { threads: 1, ..settings.clone() },
            objective,
            podium: &podium,
            slice_limit: HEAD_START_SLICES,
        };
        head_start(&quest, standing);
        let pieces = cut(&quest, &standing.left, wanted);
        standing.best = podium.into_solutions();
        // Otherwise the bound leaves so little to do that the cuts no longer matter.
        if pieces.len() >= wanted.max(1) {
            return pieces;
        }
    }
    search::split(model, settings, standing.left.clone(), wanted)
}

/// Keeps the solutions and the ceiling of a short search, but not its place in the tree.
fn head_start(quest: &Quest, standing: &mut Standing) {
    let mut ahead = standing.clone();
    let mut unwatched = |_| ControlFlow::Continue(());
    branch_and_bound(quest, &mut ahead, &mut Watcher::new(&mut unwatched));
    let last_place = quest.podium.bar().checked_sub(1);
    match last_place {
        Some(score) if ahead.is_finished() => standing.lower_ceiling(quest.objective, score),
        _ => standing.limit = ahead.limit.or(standing.limit),
    }
}

/// Halves the piece of the highest bound again and again, and drops those that fall short.
fn cut(quest: &Quest, work: &[Frontier], wanted: usize) -> Vec<Frontier> {
    let Quest { model, settings, .. } = quest;
    let mut matrix = Matrix::new(model, settings.seed);
    let scope = Frontier::common_scope(work);
    let Some(mut root) = Root::new(&mut matrix, scope, quest.objective, settings.seed) else {
        return Vec::new();
    };
    root.cool(&matrix, &settings.limits);
    let mut cutter = Cutter {
        walk: Walk::new(Bounded::new(&root, matrix, History::new(model))),
        gauge: Gauge { quest, bound: None },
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
        self.walk.tree.aim_at(self.gauge.quest.podium.bar());
        let rest = self.walk.start(whole.clone(), &mut self.gauge);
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
    quest: &'a Quest<'a>,
    bound: Option<i128>,
}

impl Visitor<Bounded<'_>> for Gauge<'_> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.quest.podium.consider(self.quest.model, tree.chosen());
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        self.bound = Some(tree.bound());
        true
    }
}
