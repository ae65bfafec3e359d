//! What all parts of one run share.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::helpers::RootlessHelpers;
use super::incumbents::Incumbents;
use super::objective::Objective;
use super::state::OptimizeState;
use super::strategy::Strategy;
use crate::engine::{Engine, Matrix, Scope};
use crate::problem::Model;
use crate::relax::Root;
use crate::search::{MethodId, Settings, Stats, Task};
use crate::threads::lock;

pub(crate) struct Context<'a> {
    pub task: &'a Task,
    pub strategy: &'a dyn Strategy,
    pub model: &'a Arc<Model>,
    pub settings: &'a Settings,
    pub objective: Objective,
    pub incumbents: &'a Arc<Incumbents>,
    /// The search ends, with no stop, after this many slices.
    pub slice_limit: u64,
    pub(super) helpers: Mutex<Option<RootlessHelpers>>,
    rows: Mutex<Stats>,
    /// The first method to prove that the incumbents miss nothing.
    pub finisher: OnceLock<(MethodId, Engine)>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        task: &'a Task,
        strategy: &'a dyn Strategy,
        objective: Objective,
        incumbents: &'a Arc<Incumbents>,
    ) -> Self {
        Self {
            task,
            strategy,
            model: &task.model,
            settings: &task.settings,
            objective,
            incumbents,
            slice_limit: u64::MAX,
            helpers: Mutex::default(),
            rows: Mutex::default(),
            finisher: OnceLock::new(),
        }
    }

    /// A matrix at the root of a scope, and a rough bound, unless forced moves refute the scope.
    pub(crate) fn root(&self, scope: Scope) -> Option<(Matrix, Root)> {
        let seed = self.settings.seed;
        let mut matrix = Matrix::new(self.model, seed);
        let root = Root::new(&mut matrix, scope, |cost| self.objective.score(cost), seed)?;
        Some((matrix, root))
    }

    /// Another matrix at that root.
    pub(super) fn matrix_at(&self, root: &Root) -> Matrix {
        let mut matrix = Matrix::new(self.model, self.settings.seed);
        let survives = matrix.settle_at(&root.scope);
        assert!(survives, "a root has survived its forced moves");
        matrix
    }

    /// The statistics of the parts that have ended.
    pub(super) fn rows(&self) -> MutexGuard<'_, Stats> {
        lock(&self.rows)
    }

    pub(super) fn finish(&self, method: MethodId, engine: Engine) {
        self.finisher.get_or_init(|| (method, engine));
    }

    /// Names the finisher of a portfolio or a nested search as that of the whole.
    pub(super) fn finish_as(&self, stats: &Stats) {
        self.finish(stats.finisher().expect("a method has finished"), stats.engine());
    }

    pub(super) fn stats(&self, is_finished: bool) -> Stats {
        let mut stats = *self.rows();
        if let Some(helpers) = &*lock(&self.helpers) {
            stats.add_rows(&helpers.stats());
        }
        if is_finished && let Some(&(method, engine)) = self.finisher.get() {
            stats.finish(method, engine);
        }
        stats
    }
}

/// Shows the caller a running search.
pub(super) struct Watcher<'a> {
    watcher: &'a mut dyn FnMut(OptimizeState) -> ControlFlow<()>,
    skips: u64,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(watcher: &'a mut dyn FnMut(OptimizeState) -> ControlFlow<()>) -> Self {
        Self { watcher, skips: 0 }
    }

    /// Incumbents that take long to copy are shown less often.
    pub(super) fn show(
        &mut self,
        context: &Context,
        state: impl FnOnce() -> OptimizeState,
    ) -> ControlFlow<()> {
        const COPY_WORK_PER_SKIP: u64 = 4_000_000;
        self.skips += 1;
        if self.skips <= context.incumbents.copy_work() / COPY_WORK_PER_SKIP {
            return ControlFlow::Continue(());
        }
        self.skips = 0;
        let mut state = state();
        state.best = context.incumbents.solutions();
        (self.watcher)(state)
    }
}
