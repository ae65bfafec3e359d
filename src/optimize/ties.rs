//! Lists the solutions that reach a known score, lazily and each once.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::Pseudocosts;
use super::handover::solve_program;
use super::objective::Objective;
use super::plan;
use super::tree::Bounded;
use crate::engine::{Engine, Matrix, Scope, Tree};
use crate::problem::{Model, Solution};
use crate::relax::Root;
use crate::search::{Frontier, MethodId, Next, Pause, Settings, Stats, Visitor, Walk};
use crate::solve::Enumerator;

type TreeWalk<'a> = Walk<Bounded<'a>>;

self_cell::self_cell!(
    pub(super) struct RootedWalk {
        owner: Root,
        #[not_covariant]
        dependent: TreeWalk,
    }
);

enum Source {
    Empty,
    Tree(RootedWalk, MethodId),
    List(Box<Enumerator>),
}

pub(crate) struct Ties {
    source: Source,
    catcher: Catcher,
    slice: u64,
}

impl Ties {
    /// The method that proved the score best is the one that suits the problem, so it lists them.
    pub(crate) fn new(
        model: &Arc<Model>,
        settings: &Settings,
        scope: &Scope,
        (objective, cost): (Objective, i64),
        prover: Option<MethodId>,
    ) -> Self {
        let score = objective.score(cost);
        let mut catcher =
            Catcher { model: Arc::clone(model), objective, score, caught: Vec::new() };
        let source = match prover {
            Some(MethodId::Enumeration | MethodId::Dfs) => {
                Source::List(Box::new(Enumerator::new(model, settings, scope, None)))
            }
            _ => tree(settings, scope, prover, &mut catcher).unwrap_or(Source::Empty),
        };
        Self { source, catcher, slice: settings.slice }
    }

    /// Works for one slice at most.
    pub(crate) fn step(&mut self) -> Next<Solution> {
        let Self { source, catcher, slice } = self;
        if let Some(solution) = catcher.caught.pop() {
            return Next::Found(solution);
        }
        match source {
            Source::Empty => Next::Exhausted,
            Source::Tree(tree, _) => {
                match tree.with_dependent_mut(|_, walk| walk.run(catcher, *slice)) {
                    Pause::Finished if catcher.caught.is_empty() => Next::Exhausted,
                    _ => Next::NotYet,
                }
            }
            Source::List(list) => match list.step() {
                Next::Found(solution) if !catcher.wants(&solution) => Next::NotYet,
                next => next,
            },
        }
    }

    pub(crate) fn fraction_left(&self) -> f64 {
        match &self.source {
            Source::Empty => 0.0,
            Source::Tree(tree, _) => {
                tree.with_dependent(|_, walk| walk.frontier().map_or(0.0, |left| left.fraction()))
            }
            Source::List(list) => list.fraction_left(),
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        match &self.source {
            Source::Empty => {}
            Source::Tree(tree, method) => tree.with_dependent(|_, walk| {
                stats.add(*method, walk.tree.work() - walk.tree.subsolve_work(), walk.nodes());
                stats.add(MethodId::Subsolve, walk.tree.subsolve_work(), 0);
                if walk.frontier().is_none() {
                    stats.finish(*method, Engine::Links);
                }
            }),
            Source::List(list) => stats = list.stats(),
        }
        stats
    }
}

fn tree(
    settings: &Settings,
    scope: &Scope,
    prover: Option<MethodId>,
    catcher: &mut Catcher,
) -> Option<Source> {
    let Catcher { objective, score, .. } = *catcher;
    let mut matrix = Matrix::new(&catcher.model, settings.seed);
    let mut root =
        Root::new(&mut matrix, scope.clone(), |cost| objective.score(cost), settings.seed)?;
    root.cool(&matrix, &settings.limits);
    let mut method = MethodId::BranchAndBound;
    if prover == Some(MethodId::Simplex) {
        solve_program(&mut root, &matrix, settings);
        method = MethodId::Simplex;
    }
    let pseudocosts = Pseudocosts::new(&catcher.model);
    let walk = RootedWalk::new(root, |root| {
        let mut walk =
            Walk::new(Bounded::new(root, matrix, pseudocosts, plan::subsolves(settings)));
        walk.tree.aim_at(score);
        walk.start(Frontier::whole(scope));
        walk
    });
    Some(Source::Tree(walk, method))
}

struct Catcher {
    model: Arc<Model>,
    objective: Objective,
    score: i64,
    caught: Vec<Solution>,
}

impl Catcher {
    fn wants(&self, solution: &Solution) -> bool {
        self.objective.score(solution.cost()) >= self.score
    }

    fn catch(&self, chosen: &[u32]) -> Option<Solution> {
        Some(Solution::new(&self.model, chosen)).filter(|solution| self.wants(solution))
    }
}

impl Visitor<Bounded<'_>> for Catcher {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.caught.extend(self.catch(tree.chosen()));
        ControlFlow::Break(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        let mut found = Vec::new();
        let is_finished = tree.subsolve(|chosen| {
            found.extend(self.catch(chosen));
            self.score
        });
        // Otherwise the branches will find them again.
        if is_finished {
            found.sort_unstable_by(|a, b| b.options().cmp(a.options()));
            found.dedup();
            self.caught.append(&mut found);
        }
        !is_finished
    }
}
