//! A whole search for one solution, as a method inside another search.

use crate::problem::Solution;
use crate::search::{Method, Next, Stats, Stream, Task};

/// It gives one solution at most, so it is exhausted only if there is none.
pub(crate) struct OneSolution<T> {
    search: Box<dyn Stream>,
    /// What the solution means to the question that it is nested in.
    on_solution: fn(Solution) -> Next<T>,
    has_found: bool,
}

impl OneSolution<Solution> {
    pub(crate) fn new(task: &Task) -> Self {
        Self::with(task, Next::Found)
    }
}

impl<T> OneSolution<T> {
    /// Brings every method for "none" to a question that one solution does not settle.
    pub(crate) fn as_refutation(task: &Task) -> Self {
        Self::with(task, |_| Next::Retire)
    }

    fn with(task: &Task, on_solution: fn(Solution) -> Next<T>) -> Self {
        let search = task.on_one_thread().without_memo().list(1);
        Self { search, on_solution, has_found: false }
    }
}

impl<T> Method<T> for OneSolution<T> {
    fn run(&mut self, _fuel: u64) -> Next<T> {
        if self.has_found {
            return Next::Retire;
        }
        match self.search.step() {
            Next::Found(solution) => {
                self.has_found = true;
                (self.on_solution)(solution)
            }
            Next::Exhausted => Next::Exhausted,
            Next::NotYet | Next::Retire => Next::NotYet,
        }
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    fn nested(&self) -> Option<Stats> {
        Some(self.search.stats())
    }
}
