//! Searches one part of a symmetric problem in place of all the parts that are like it.
//!
//! The [`breaker`] narrows the scope, with symmetries that it finds in the [`graph`]. A search of
//! the narrowed scope is then nested in this method.

mod breaker;
mod graph;
#[cfg(test)]
mod tests;

use breaker::SymmetryBreaker;

use crate::engine::Engine;
use crate::search::{Method, Next, Stats, Task};

/// Begins the search of a narrowed task. The whole has as many solutions as it, times each of the
/// orbit sizes.
pub(crate) type NarrowedSearch<T> = fn(Task, &[u32]) -> Box<dyn Method<T>>;

pub(crate) struct Symmetry<T> {
    breaker: SymmetryBreaker,
    /// After this much work, it makes do with the options that it has required.
    max_work: u64,
    begin: NarrowedSearch<T>,
    search: Option<Box<dyn Method<T>>>,
}

impl<T> Symmetry<T> {
    pub(crate) fn new(task: &Task, max_work: u64, begin: NarrowedSearch<T>) -> Self {
        Self { breaker: SymmetryBreaker::new(task), max_work, begin, search: None }
    }
}

impl<T> Method<T> for Symmetry<T> {
    fn run(&mut self, fuel: u64) -> Next<T> {
        if let Some(search) = &mut self.search {
            return search.run(fuel);
        }
        if self.breaker.work() < self.max_work && self.breaker.step() {
            return Next::NotYet;
        }
        if self.breaker.orbit_sizes().is_empty() {
            return Next::Retire;
        }
        self.search = Some((self.begin)(self.breaker.narrowed(), self.breaker.orbit_sizes()));
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.breaker.work() + self.search.as_ref().map_or(0, |search| search.work())
    }

    fn nodes(&self) -> u64 {
        let choices = self.breaker.orbit_sizes().len() as u64;
        choices + self.search.as_ref().map_or(0, |search| search.nodes())
    }

    fn fraction_left(&self) -> Option<f64> {
        self.search.as_ref()?.fraction_left()
    }

    fn engine(&self) -> Engine {
        self.search.as_ref().map_or(Engine::Auto, |search| search.engine())
    }

    fn nested(&self) -> Option<Stats> {
        self.search.as_ref()?.nested()
    }
}
