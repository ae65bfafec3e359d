//! Lists the solutions that reach a known score, lazily and each once.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::Pseudocosts;
use super::handover::solve_program;
use super::objective::Objective;
use super::rooted_walk::RootedWalk;
use super::subsolve::SubsolvePolicy;
use super::tree::{Bounded, BoundedTree};
use crate::engine::{Engine, Matrix, Tree};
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
    walk: Option<RootedWalk>,
    /// Where the prices come from: scaling, or the simplex method.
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
        let Task { model, settings, scope, .. } = task;
        let mut matrix = Matrix::new(model, settings.seed);
        let score = |cost| threshold.objective.score(cost);
        let root = Root::new(&mut matrix, (**scope).clone(), score, settings.seed);
        let walk = root.map(|mut root| {
            root.cool(&matrix, &settings.limits);
            if bound == MethodId::Simplex {
                solve_program(&mut root, &matrix, settings);
            }
            RootedWalk::new(root, |root| {
                let tree = Bounded::new(root, matrix, Pseudocosts::new(model), subsolves);
                let mut walk = Walk::new(tree);
                walk.tree.aim_at(threshold.score());
                walk.start(Frontier::whole(scope));
                walk
            })
        });
        let collector = TieCollector { model: Arc::clone(model), threshold, ties: Vec::new() };
        Self { walk, bound, collector, slice: settings.slice }
    }
}

impl Stream for TreeTies {
    fn step(&mut self) -> Next<Solution> {
        if let Some(tie) = self.collector.ties.pop() {
            return Next::Found(tie);
        }
        let Some(rooted) = &mut self.walk else { return Next::Exhausted };
        let pause = rooted.with_dependent_mut(|_, walk| walk.run(&mut self.collector, self.slice));
        if pause == Pause::Finished && self.collector.ties.is_empty() {
            return Next::Exhausted;
        }
        Next::NotYet
    }

    fn fraction_left(&self) -> f64 {
        let Some(rooted) = &self.walk else { return 0.0 };
        rooted.with_dependent(|_, walk| walk.frontier().map_or(0.0, |left| left.fraction()))
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        let Some(rooted) = &self.walk else { return stats };
        rooted.with_dependent(|_, walk| {
            let subsolve_work = walk.tree.subsolve_work();
            stats.add(self.bound, walk.tree.work() - subsolve_work, walk.nodes());
            stats.add(MethodId::Subsolve, subsolve_work, 0);
            if walk.frontier().is_none() {
                stats.finish(self.bound, Engine::Links);
            }
        });
        stats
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

impl Visitor<Bounded<'_>> for TieCollector {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.ties.extend(self.as_tie(tree.chosen()));
        ControlFlow::Break(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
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
