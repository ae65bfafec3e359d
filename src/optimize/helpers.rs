//! The methods that need no prices. They run beside whatever leads on the first thread: the cooling
//! of the root, the rounds under either bound, or an exhaustive search.

use std::ops::ControlFlow;

use super::context::Context;
use crate::search::{Next, Portfolio, Stats, Task};
use crate::threads::lock;

pub(super) struct RootlessHelpers {
    portfolio: Portfolio<'static, ()>,
    /// All the other work of the first thread.
    lead_work: u64,
}

impl RootlessHelpers {
    pub(super) fn stats(&self) -> Stats {
        self.portfolio.stats()
    }
}

impl Context<'_> {
    /// Sets the helpers to work on a task whose scope holds all that is left.
    pub(super) fn start_helpers(&self, task: &Task) {
        let portfolio = self.strategy.rootless_helpers(task, self.incumbents);
        *lock(&self.helpers) = Some(RootlessHelpers { portfolio, lead_work: 0 });
    }

    /// Gives the helpers the turns that they are due for this much more `work` of the others.
    /// No missing solution scores above `ceiling`. It breaks if a helper finishes the search.
    pub(super) fn give_turns(&self, work: u64, ceiling: i64) -> ControlFlow<()> {
        let mut helpers = lock(&self.helpers);
        let Some(RootlessHelpers { portfolio, lead_work }) = &mut *helpers else {
            return ControlFlow::Continue(());
        };
        *lead_work += work;
        loop {
            if self.incumbents.is_closed_to(ceiling) {
                return ControlFlow::Continue(());
            }
            self.brief(portfolio, ceiling);
            match portfolio.catch_up(*lead_work) {
                Next::Found(()) => {}
                Next::NotYet | Next::Retire => return ControlFlow::Continue(()),
                Next::Exhausted => {
                    self.finish_as(&portfolio.stats());
                    return ControlFlow::Break(());
                }
            }
        }
    }

    /// Tells a portfolio whether a solution is known, and how far the best is from `ceiling`.
    pub(super) fn brief(&self, portfolio: &mut Portfolio<()>, ceiling: i64) {
        if let Some(best) = self.incumbents.best_cost() {
            portfolio.note_solution();
            portfolio.set_gap(relative_gap(best, self.objective.cost(ceiling)));
        }
    }
}

/// How far a cost is from its bound, as a fraction of the larger of the two.
fn relative_gap(cost: i64, bound: i64) -> f64 {
    let size = cost.unsigned_abs().max(bound.unsigned_abs()).max(1);
    cost.abs_diff(bound) as f64 / size as f64
}
