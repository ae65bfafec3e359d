//! Large neighbourhood search: again and again, it takes a few related options out of the solution
//! in hand, and fills the gap as well as a short bounded search can.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::neighborhood::Neighborhoods;
use crate::engine::Matrix;
use crate::optimize::branching::Pseudocosts;
use crate::optimize::context::Context;
use crate::optimize::dense::{DenseRoot, DenseTree};
use crate::optimize::subsolve::SubsolvePolicy;
use crate::optimize::tree::{Bounded, BoundedTree};
use crate::relax::Root;
use crate::search::{Frontier, Method, Next, Pause, Visitor, Walk};

/// How a neighbourhood changes after one that was searched to its end, and after one that was not.
const WIDER: f32 = 1.02;
const NARROWER: f32 = 0.95;
/// The first neighbourhood takes this fraction of the options out, within the two sizes below.
const FIRST_FRACTION: f32 = 0.25;
const MIN_SIZE: f32 = 2.0;
const MAX_FIRST_SIZE: f32 = 256.0;
/// The work of choosing a neighbourhood, for each option of the solution.
const CHOICE_WORK: u64 = 100;
/// A turn without a solution to work from counts as this part of its fuel.
const IDLE_TURNS_PER_SLICE: u64 = 8;

pub(crate) struct Lns<'a, T> {
    walk: Walk<T>,
    current: CurrentSolution<'a>,
    neighborhoods: Neighborhoods<'a>,
    random: Rng,
    /// How many options the next neighbourhood takes out, once there is a solution.
    size: Option<f32>,
    work: u64,
}

/// The solution to work from.
struct CurrentSolution<'a> {
    context: &'a Context<'a>,
    options: Vec<u32>,
    score: Option<i64>,
}

impl<'a> Lns<'a, Bounded<'a>> {
    pub(crate) fn on_links(
        context: &'a Context,
        root: &'a Root,
        subsolves: Option<SubsolvePolicy>,
        thread: u64,
    ) -> Self {
        let Context { model, settings, .. } = context;
        let matrix = Matrix::new(model, settings.seed);
        let tree = Bounded::new(root, matrix, Pseudocosts::new(model), subsolves);
        let neighborhoods = Neighborhoods::new(model, &root.scope, (&root.reduced_costs).into());
        Self::new(context, tree, neighborhoods, thread)
    }
}

impl<'a> Lns<'a, DenseTree> {
    pub(crate) fn dense(context: &'a Context, root: &'a Arc<DenseRoot>, thread: u64) -> Self {
        let tree = DenseTree::new(root, Pseudocosts::new(context.model));
        let reduced_costs = root.reduced_costs().into();
        let neighborhoods = Neighborhoods::new(context.model, &root.scope, reduced_costs);
        Self::new(context, tree, neighborhoods, thread)
    }
}

impl<'a, T: BoundedTree> Lns<'a, T> {
    fn new(context: &'a Context, tree: T, neighborhoods: Neighborhoods<'a>, thread: u64) -> Self {
        Self {
            walk: Walk::new(tree),
            current: CurrentSolution { context, options: Vec::new(), score: None },
            neighborhoods,
            random: Rng::with_seed(context.settings.seed.unwrap_or(0) ^ (thread << 32)),
            size: None,
            work: 0,
        }
    }
}

impl<T: BoundedTree + Send> Method<()> for Lns<'_, T> {
    /// Searches one neighbourhood of the best solution. It has found something if it has beaten
    /// that.
    fn run(&mut self, fuel: u64) -> Next<()> {
        self.current.follow_incumbents();
        let Some(score) = self.current.score else {
            self.work += fuel / IDLE_TURNS_PER_SLICE;
            return Next::NotYet;
        };
        let length = self.current.options.len() as f32;
        let size = self.size.unwrap_or((FIRST_FRACTION * length).clamp(MIN_SIZE, MAX_FIRST_SIZE));
        let scope =
            self.neighborhoods.around(&self.current.options, size as usize, &mut self.random);
        self.walk.tree.aim_at(score.saturating_add(1));
        self.walk.start(Frontier::whole(&scope));
        let is_finished = self.walk.run(&mut self.current, fuel) == Pause::Finished;
        let change = if is_finished { WIDER } else { NARROWER };
        self.size = Some((size * change).min(length).max(MIN_SIZE));
        self.work += CHOICE_WORK * self.current.options.len() as u64;
        if self.current.score > Some(score) { Next::Found(()) } else { Next::NotYet }
    }

    fn work(&self) -> u64 {
        self.work + self.walk.tree.work()
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes()
    }
}

impl CurrentSolution<'_> {
    /// Goes over to the best solution of any method or thread, if that is better.
    fn follow_incumbents(&mut self) {
        let Context { incumbents, objective, .. } = self.context;
        let best_score = incumbents.best_cost().map(|cost| objective.score(cost));
        if best_score > self.score
            && let Some(best) = incumbents.best()
        {
            self.score = Some(objective.score(best.cost()));
            self.options = best.options().iter().map(|option| option.index() as u32).collect();
        }
    }

    /// Takes up a solution if it is better, and returns the least score that would be better still.
    fn consider(&mut self, chosen: &[u32]) -> i64 {
        let score = self.context.incumbents.consider(self.context.model, chosen);
        if Some(score) > self.score {
            self.score = Some(score);
            chosen.clone_into(&mut self.options);
        }
        self.score.unwrap_or(score).saturating_add(1)
    }
}

impl<T: BoundedTree> Visitor<T> for CurrentSolution<'_> {
    fn solved(&mut self, tree: &mut T) -> ControlFlow<()> {
        tree.aim_at(self.consider(tree.chosen()));
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut T, _tried: &[u32]) -> bool {
        !tree.subsolve(|chosen| self.consider(chosen))
    }
}
