//! Runs any verb's portfolio beside preprocessing, and starts it again on the smaller problem.

use std::sync::{Arc, OnceLock};

use super::plan;
use crate::problem::Model;
use crate::search::{Portfolio, Stats, Task};

type Plan<T> = Box<dyn Fn(&Task) -> Portfolio<'static, T> + Send>;

pub(crate) struct Reducing<T> {
    pub portfolio: Portfolio<'static, T>,
    pub task: Task,
    plan: Plan<T>,
    smaller: Arc<OnceLock<Arc<Model>>>,
    /// The statistics and the work from before the fresh start.
    earlier: Option<Box<(Stats, u64)>>,
}

impl<T> Reducing<T> {
    pub(crate) fn new(
        task: Task,
        plan: impl Fn(&Task) -> Portfolio<'static, T> + Send + 'static,
    ) -> Self {
        let (mut portfolio, smaller) = (plan(&task), Arc::<OnceLock<_>>::default());
        plan::add_preprocessor(&mut portfolio, &task, Arc::clone(&smaller));
        Self { portfolio, task, plan: Box::new(plan), smaller, earlier: None }
    }

    /// Starts again if a smaller problem has just appeared, and says so.
    pub(crate) fn restart_if_reduced(&mut self) -> bool {
        let Some(smaller) = self.smaller.get().filter(|_| !self.is_reduced()) else { return false };
        self.earlier = Some(Box::new((self.portfolio.stats(), self.portfolio.work())));
        self.task.model = Arc::clone(smaller);
        self.portfolio = (self.plan)(&self.task);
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
        self.portfolio.work() + self.earlier.as_deref().map_or(0, |(_, work)| *work)
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.portfolio.stats();
        if let Some((earlier, _)) = self.earlier.as_deref() {
            stats.add_rows(earlier);
        }
        stats
    }
}
