//! What the methods of a portfolio work on.

use std::sync::Arc;

use super::Settings;
use crate::engine::{Engine, Scope};
use crate::problem::Model;

/// Building a method cannot pause and takes memory, so delays double at this many entries.
const LARGE: u64 = 100_000;

#[derive(Clone)]
pub(crate) struct Task {
    pub model: Arc<Model>,
    pub settings: Settings,
    pub scope: Arc<Scope>,
}

impl Task {
    pub(crate) fn new(model: &Arc<Model>, settings: &Settings, scope: &Scope) -> Self {
        Self { model: Arc::clone(model), settings: settings.clone(), scope: scope.clone().into() }
    }

    /// Whether the choice of methods is left to the plan.
    pub(crate) fn is_auto(&self) -> bool {
        self.settings.engine == Engine::Auto
    }

    /// A delay of so many slices, which is longer on a large problem.
    pub(crate) fn after(&self, slices: u64) -> u64 {
        slices * self.settings.slice * (LARGE + self.model.entry_count() as u64) / LARGE
    }

    /// Puts off building a method until its first turn.
    pub(crate) fn later<M, F>(&self, build: F) -> impl FnOnce() -> M + Send + use<M, F>
    where
        F: FnOnce(&Self) -> M + Send,
    {
        let task = self.clone();
        move || build(&task)
    }
}
