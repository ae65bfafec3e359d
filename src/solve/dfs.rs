//! Lists the solutions by depth-first search.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::parallel::ParallelDfs;
use crate::engine::{Auto, Engine, Tree};
use crate::problem::{Model, Solution};
use crate::search::{Frontier, Method, Next, Pause, SOLO_SLICES, Settings, Task, Visitor, Walk};

/// Starts on the caller's thread, and hands over to a [`ParallelDfs`] if the search is long.
pub(super) struct Dfs {
    settings: Settings,
    walk: Walk<Auto>,
    catcher: Catcher,
    parallel: Option<ParallelDfs>,
    /// The work of one of the parallel threads.
    parallel_work: u64,
}

impl Dfs {
    pub(super) fn new(Task { model, settings, scope }: &Task) -> Self {
        let mut walk = Walk::new(settings.tree(model));
        let catcher = Catcher { model: Arc::clone(model), caught: None };
        walk.start(Frontier::whole(scope));
        Self { settings: settings.clone(), walk, catcher, parallel: None, parallel_work: 0 }
    }

    fn hand_over(&mut self) {
        let start = |left| ParallelDfs::start(&self.catcher.model, &self.settings, left);
        self.parallel = self.walk.frontier().and_then(start);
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
        let pause = self.walk.run(&mut self.catcher, fuel);
        let solo_work = u64::from(SOLO_SLICES) * self.settings.slice;
        if self.settings.threads > 1 && self.walk.tree.work() > solo_work {
            self.hand_over();
        }
        match (self.catcher.caught.take(), pause) {
            (Some(solution), _) => Next::Found(solution),
            (None, Pause::Finished) => Next::Exhausted,
            (None, _) => Next::NotYet,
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

/// Pauses the walk at each solution.
struct Catcher {
    model: Arc<Model>,
    caught: Option<Solution>,
}

impl Visitor<Auto> for Catcher {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.caught = Some(Solution::new(&self.model, tree.chosen()));
        ControlFlow::Break(())
    }
}
