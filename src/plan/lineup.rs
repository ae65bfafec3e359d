//! Builds a portfolio as the table says.

use super::rules::Situation;
use super::{Cell, Question, cell};
use crate::relax::{Farkas, Parity, Root};
use crate::search::{Method, MethodId, Portfolio, SmallerModel, Task};
use crate::solve::{OneSolution, Reduction};

/// A portfolio in the making. Of methods that are equally due, the one added first goes first.
pub(super) struct Lineup<'situation, 'methods, T> {
    question: Question,
    situation: Situation<'situation>,
    portfolio: Portfolio<'methods, T>,
}

impl<'situation, 'methods, T> Lineup<'situation, 'methods, T> {
    pub(super) fn new(question: Question, task: &'situation Task) -> Self {
        let situation = Situation { task, root: None };
        Self { question, situation, portfolio: Portfolio::new(&task.settings) }
    }

    /// Lets the rules see the prices of an optimisation.
    pub(super) fn at_root(mut self, root: &'situation Root) -> Self {
        self.situation.root = Some(root);
        self
    }

    /// Adds a method if its rule admits it. `build` makes it when its first turn comes.
    pub(super) fn add<M: Method<T> + 'methods>(
        &mut self,
        method: MethodId,
        build: impl FnOnce(&Task) -> M + Send + 'methods,
    ) {
        let Cell::Joins(rule) = cell(method, self.question) else {
            unreachable!("the table gives {method:?} no turns in {:?}", self.question);
        };
        let Some(mut schedule) = rule(&self.situation) else { return };
        let task = self.situation.task.clone();
        // One that is switched off still runs when no other is left, so that there is an answer.
        if !task.settings.switches.is_on(method) {
            schedule.delay = u64::MAX;
            schedule.floor = None;
        }
        self.portfolio.add(method, schedule, move || build(&task));
    }

    /// Adds the methods for "none" to a question that one solution does not settle.
    pub(super) fn add_refuters(&mut self)
    where
        T: 'methods,
    {
        self.add_quick_refuters();
        self.add(MethodId::Refutation, OneSolution::as_refutation);
    }

    /// Adds the methods that need no search to prove that there is no solution.
    pub(super) fn add_quick_refuters(&mut self) {
        self.add(MethodId::Farkas, |task| Farkas::new(&task.model, &task.scope));
        self.add(MethodId::Parity, |task| Parity::new(&task.model, &task.scope));
    }

    /// Adds the reduction, if there is a place for its result. After a restart there is none.
    pub(super) fn add_reduction(&mut self, smaller: Option<SmallerModel>) {
        if let Some(smaller) = smaller {
            self.add(MethodId::Reduction, |task| Reduction::new(task, smaller));
        }
    }

    pub(super) fn into_portfolio(self) -> Portfolio<'methods, T> {
        self.portfolio
    }
}
