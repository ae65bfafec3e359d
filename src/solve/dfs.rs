//! Lists the solutions by depth-first search.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::parallel::ParallelDfs;
use crate::engine::{Auto, Engine, Tree};
use crate::problem::{Model, Solution};
use crate::search::{Frontier, Method, Next, Pause, SOLO_SLICES, Settings, Task, Visitor, Walk};

/// Starts on the caller's thread, and hands over to a [`ParallelDfs`] if the search is long.
pub(crate) struct Dfs {
    settings: Settings,
    walk: Walk<Auto>,
    visitor: PauseAtSolution,
    parallel: Option<ParallelDfs>,
    /// The work of one of the parallel threads.
    parallel_work: u64,
}

impl Dfs {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        let mut walk = Walk::new(settings.tree(model));
        walk.start(Frontier::whole(scope));
        let visitor = PauseAtSolution { model: Arc::clone(model), solution: None };
        Self { settings: settings.clone(), walk, visitor, parallel: None, parallel_work: 0 }
    }

    fn hand_over(&mut self) {
        if let Some(left) = self.walk.frontier() {
            self.parallel = ParallelDfs::start(&self.visitor.model, &self.settings, left);
        }
        if self.parallel.is_none() {
            // No thread could be had, and one try is enough.
            self.settings.threads = 1;
        }
    }
}

impl Method<Solution> for Dfs {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        if let Some(parallel) = &mut self.parallel {
            let next = parallel.step();
            if matches!(next, Next::NotYet) {
                self.parallel_work += fuel.div_ceil(self.settings.threads as u64);
            }
            return next;
        }
        let pause = self.walk.run(&mut self.visitor, fuel);
        let solo_work = u64::from(SOLO_SLICES) * self.settings.slice;
        if self.settings.threads > 1 && self.walk.tree.work() > solo_work {
            self.hand_over();
        }
        match self.visitor.solution.take() {
            Some(solution) => Next::Found(solution),
            None if pause == Pause::Finished => Next::Exhausted,
            None => Next::NotYet,
        }
    }

    fn work(&self) -> u64 {
        self.walk.tree.work() + self.parallel_work
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes() + self.parallel.as_ref().map_or(0, ParallelDfs::nodes)
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(match &self.parallel {
            Some(parallel) => parallel.fraction_left(),
            None => self.walk.frontier().map_or(0.0, |left| left.fraction()),
        })
    }

    fn engine(&self) -> Engine {
        self.walk.tree.engine()
    }
}

struct PauseAtSolution {
    model: Arc<Model>,
    solution: Option<Solution>,
}

impl Visitor<Auto> for PauseAtSolution {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.solution = Some(Solution::new(&self.model, tree.chosen()));
        ControlFlow::Break(())
    }
}
