//! A search that gives its solutions one at a time.

use super::{Next, Stats};
use crate::problem::Solution;

/// A lazy source of solutions: a list of them, samples, or those that tie with the best.
pub(crate) trait Stream: Send {
    /// Works for one slice at most. It never retires.
    fn step(&mut self) -> Next<Solution>;

    /// All its work so far.
    fn work(&self) -> u64 {
        self.stats().work()
    }

    /// The fraction of the search that is not yet done, as far as any method can tell.
    fn fraction_left(&self) -> f64;

    fn stats(&self) -> Stats;

    /// Whether its methods have gone over to a smaller problem, whose items have other numbers.
    fn is_reduced(&self) -> bool {
        false
    }
}
