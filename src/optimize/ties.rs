//! Lists the solutions that reach a known score, lazily and each once.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::Pseudocosts;
use super::dense;
use super::handover::solve_program;
use super::objective::Objective;
use super::rooted_walk::RootedWalk;
use super::subsolve::SubsolvePolicy;
use super::tree::{Bounded, BoundedTree};
use crate::engine::Matrix;
use crate::problem::{Model, Solution};
use crate::relax::Root;
use crate::search::{Frontier, MethodId, Next, Pause, Stats, Stream, Task, Visitor, Walk};

/// The solutions that are wanted: those as good as `cost`, or better.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    pub objective: Objective,
    pub cost: i64,
}

impl Threshold {
    fn score(self) -> i64 {
        self.objective.score(self.cost)
    }

    fn is_reached_by(self, solution: &Solution) -> bool {
        self.objective.score(solution.cost()) >= self.score()
    }
}

/// Picks the ties out of a list of all solutions.
pub(crate) struct ListedTies {
    list: Box<dyn Stream>,
    threshold: Threshold,
}

impl ListedTies {
    pub(crate) fn new(task: Task, threshold: Threshold) -> Self {
        Self { list: task.list(u64::MAX), threshold }
    }
}

impl Stream for ListedTies {
    fn step(&mut self) -> Next<Solution> {
        match self.list.step() {
            Next::Found(solution) if !self.threshold.is_reached_by(&solution) => Next::NotYet,
            next => next,
        }
    }

    fn fraction_left(&self) -> f64 {
        self.list.fraction_left()
    }

    fn stats(&self) -> Stats {
        self.list.stats()
    }
}

/// Walks the bounded tree once, aiming at the threshold.
pub(crate) struct TreeTies {
    /// There is none if forced moves refute the scope.
    walk: Option<Box<dyn TieWalk>>,
    /// Where the prices come from: scaling, the dense bound or the simplex method.
    bound: MethodId,
    collector: TieCollector,
    slice: u64,
}

impl TreeTies {
    pub(crate) fn new(
        task: &Task,
        threshold: Threshold,
        bound: MethodId,
        subsolves: Option<SubsolvePolicy>,
    ) -> Self {
        let walk = if bound == MethodId::Dense {
            dense_walk(task, threshold)
        } else {
            walk_on_links(task, threshold, bound, subsolves)
        };
        let collector =
            TieCollector { model: Arc::clone(&task.model), threshold, ties: Vec::new() };
        Self { walk, bound, collector, slice: task.settings.slice }
    }
}

impl Stream for TreeTies {
    fn step(&mut self) -> Next<Solution> {
        if let Some(tie) = self.collector.ties.pop() {
            return Next::Found(tie);
        }
        let Some(walk) = &mut self.walk else { return Next::Exhausted };
        let pause = walk.collect(&mut self.collector, self.slice);
        if pause == Pause::Finished && self.collector.ties.is_empty() {
            return Next::Exhausted;
        }
        Next::NotYet
    }

    fn fraction_left(&self) -> f64 {
        self.walk.as_ref().map_or(0.0, |walk| walk.fraction_left())
    }

    fn stats(&self) -> Stats {
        self.walk.as_ref().map_or_else(Stats::default, |walk| walk.stats(self.bound))
    }
}

fn dense_walk(task: &Task, threshold: Threshold) -> Option<Box<dyn TieWalk>> {
    let tree = dense::tree_for(task, threshold.objective)?;
    Some(Box::new(started(tree, task, threshold)))
}

fn walk_on_links(
    task: &Task,
    threshold: Threshold,
    bound: MethodId,
    subsolves: Option<SubsolvePolicy>,
) -> Option<Box<dyn TieWalk>> {
    let Task { model, settings, scope, .. } = task;
    let mut matrix = Matrix::new(model, settings.seed);
    let score = |cost| threshold.objective.score(cost);
    let mut root = Root::new(&mut matrix, (**scope).clone(), score, settings.seed)?;
    root.cool(&matrix, &settings.limits);
    if bound == MethodId::Simplex {
        solve_program(&mut root, &matrix, settings);
    }
    Some(Box::new(RootedWalk::new(root, |root| {
        started(Bounded::new(root, matrix, Pseudocosts::new(model), subsolves), task, threshold)
    })))
}

fn started<T: BoundedTree>(tree: T, task: &Task, threshold: Threshold) -> Walk<T> {
    let mut walk = Walk::new(tree);
    walk.tree.aim_at(threshold.score());
    walk.start(Frontier::whole(&task.scope));
    walk
}

/// A walk of either tree.
trait TieWalk: Send {
    fn collect(&mut self, collector: &mut TieCollector, fuel: u64) -> Pause;
    fn fraction_left(&self) -> f64;
    fn stats(&self, bound: MethodId) -> Stats;
}

impl<T: BoundedTree + Send> TieWalk for Walk<T> {
    fn collect(&mut self, collector: &mut TieCollector, fuel: u64) -> Pause {
        self.run(collector, fuel)
    }

    fn fraction_left(&self) -> f64 {
        self.frontier().map_or(0.0, |left| left.fraction())
    }

    fn stats(&self, bound: MethodId) -> Stats {
        let mut stats = Stats::default();
        let subsolve_work = self.tree.subsolve_work();
        stats.add(bound, self.tree.work() - subsolve_work, self.nodes());
        stats.add(MethodId::Subsolve, subsolve_work, 0);
        if self.frontier().is_none() {
            stats.finish(bound, T::ENGINE);
        }
        stats
    }
}

impl TieWalk for RootedWalk {
    fn collect(&mut self, collector: &mut TieCollector, fuel: u64) -> Pause {
        self.with_dependent_mut(|_, walk| walk.collect(collector, fuel))
    }

    fn fraction_left(&self) -> f64 {
        self.with_dependent(|_, walk| walk.fraction_left())
    }

    fn stats(&self, bound: MethodId) -> Stats {
        self.with_dependent(|_, walk| walk.stats(bound))
    }
}

struct TieCollector {
    model: Arc<Model>,
    threshold: Threshold,
    /// Those that have yet to be given, the last first.
    ties: Vec<Solution>,
}

impl TieCollector {
    fn as_tie(&self, chosen: &[u32]) -> Option<Solution> {
        let solution = Solution::new(&self.model, chosen);
        self.threshold.is_reached_by(&solution).then_some(solution)
    }
}

impl<T: BoundedTree> Visitor<T> for TieCollector {
    fn solved(&mut self, tree: &mut T) -> ControlFlow<()> {
        self.ties.extend(self.as_tie(tree.chosen()));
        ControlFlow::Break(())
    }

    fn enter(&mut self, tree: &mut T, _tried: &[u32]) -> bool {
        let mut found = Vec::new();
        let is_finished = tree.subsolve(|chosen| {
            found.extend(self.as_tie(chosen));
            self.threshold.score()
        });
        // Otherwise the branches will find them again.
        if is_finished {
            found.sort_unstable_by(|a, b| b.options().cmp(a.options()));
            found.dedup();
            self.ties.append(&mut found);
        }
        !is_finished
    }
}
