//! A portfolio that starts again when one of its methods has made the problem smaller.

use std::sync::{Arc, OnceLock};

use super::{Portfolio, Stats, Task};
use crate::problem::Model;

/// Where a method puts a smaller problem that has the same solutions.
pub(crate) type SmallerModel = Arc<OnceLock<Arc<Model>>>;

/// Builds the portfolio for a task. It gets a place for a smaller problem only the first time.
type Builder<T> = dyn Fn(&Task, Option<SmallerModel>) -> Portfolio<'static, T> + Send;

pub(crate) struct Reducing<T> {
    pub portfolio: Portfolio<'static, T>,
    pub task: Task,
    build: Box<Builder<T>>,
    smaller: SmallerModel,
    /// What was done before the fresh start. Most searches have none, and stay small without it.
    earlier: Option<Box<Stats>>,
}

impl<T> Reducing<T> {
    pub(crate) fn new(
        task: Task,
        build: impl Fn(&Task, Option<SmallerModel>) -> Portfolio<'static, T> + Send + 'static,
    ) -> Self {
        let smaller = SmallerModel::default();
        let portfolio = build(&task, Some(Arc::clone(&smaller)));
        Self { portfolio, task, build: Box::new(build), smaller, earlier: None }
    }

    /// Starts again if a smaller problem has just appeared, and returns whether it did.
    pub(crate) fn restart_if_reduced(&mut self) -> bool {
        if self.is_reduced() {
            return false;
        }
        let Some(smaller) = self.smaller.get() else { return false };
        self.earlier = Some(Box::new(self.portfolio.stats()));
        self.task.model = Arc::clone(smaller);
        let was_solution_known = self.portfolio.is_solution_known();
        self.portfolio = (self.build)(&self.task, None);
        if was_solution_known {
            self.portfolio.note_solution();
        }
        true
    }

    /// Whether the methods now work on a smaller problem, whose items have other numbers.
    pub(crate) fn is_reduced(&self) -> bool {
        self.earlier.is_some()
    }

    pub(crate) fn fraction_left(&self) -> f64 {
        self.portfolio.fraction_left().unwrap_or(1.0)
    }

    pub(crate) fn work(&self) -> u64 {
        self.portfolio.work() + self.earlier.as_deref().map_or(0, Stats::work)
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.portfolio.stats();
        if let Some(earlier) = &self.earlier {
            stats.add_rows(earlier);
        }
        stats
    }
}
