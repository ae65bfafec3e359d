//! What the methods of a portfolio work on.

use std::sync::Arc;

use super::{Next, Settings, Stats, Stream};
use crate::engine::{Engine, Scope};
use crate::problem::{Model, Solution};

#[derive(Clone)]
pub(crate) struct Task {
    pub model: Arc<Model>,
    pub settings: Settings,
    pub scope: Arc<Scope>,
    /// The plan's way to list solutions. A method cannot name the plan, so a search that is nested
    /// in one gets the other methods from here.
    pub lister: fn(Task, u64) -> Box<dyn Stream>,
}

/// What a short try at a task has brought.
pub(crate) struct ShortTry {
    pub solutions: Vec<Solution>,
    /// Whether there are no others.
    pub is_exhausted: bool,
    pub stats: Stats,
}

impl Task {
    /// Begins to list the solutions, of which `wanted` at most will be asked for.
    pub(crate) fn list(self, wanted: u64) -> Box<dyn Stream> {
        (self.lister)(self, wanted)
    }

    /// Looks for `wanted` solutions on one thread, with about `work_each` for each.
    pub(crate) fn short_try(&self, wanted: u64, work_each: u64) -> ShortTry {
        let mut task = self.on_one_thread().without_memo();
        task.settings.slice = work_each.clamp(1, task.settings.slice);
        let mut list = task.list(wanted);
        let mut solutions = Vec::new();
        loop {
            let mut is_exhausted = false;
            match list.step() {
                Next::Found(solution) => solutions.push(solution),
                Next::NotYet | Next::Retire => {}
                Next::Exhausted => is_exhausted = true,
            }
            let found = solutions.len() as u64;
            let is_out_of_work = list.work() >= (found + 1) * work_each;
            let is_over = is_exhausted || found == wanted || is_out_of_work;
            if is_over || self.settings.limits.reached().is_some() {
                return ShortTry { solutions, is_exhausted, stats: list.stats() };
            }
        }
    }

    /// The same task in another scope.
    pub(crate) fn within(&self, scope: Scope) -> Self {
        Self { scope: Arc::new(scope), ..self.clone() }
    }

    /// The same question about all of another problem.
    pub(crate) fn about(&self, model: &Arc<Model>) -> Self {
        Self { model: Arc::clone(model), ..self.within(Scope::default()) }
    }

    /// The same task, for a search that takes its turns on another's thread.
    pub(crate) fn on_one_thread(&self) -> Self {
        let mut task = self.clone();
        task.settings.threads = 1;
        task
    }

    /// The same task, for a search that is nested in one which has the sweep and its memory.
    pub(crate) fn without_memo(&self) -> Self {
        let mut task = self.clone();
        task.settings.memo_size = 0;
        task
    }

    /// Whether the choice of methods is left to the plan.
    pub(crate) fn is_auto(&self) -> bool {
        self.settings.engine == Engine::Auto
    }
}
