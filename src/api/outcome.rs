//! What the verbs return.

use crate::count::Count;
use crate::error::Error;
use crate::optimize::Objective;
use crate::problem::Solution;
use crate::search::{MethodId, Stats, Stop};

/// An answer that is either proved or cut short. The caller has to say which it will accept.
///
/// ```
/// use std::time::Duration;
///
/// let problem = gavotte::Problem::from_options((0..200).map(|n| [n / 2]))?;
/// let outcome = problem.search().memo_size(0).time_limit(Duration::ZERO).count()?;
/// match outcome.stop() {
///     None => println!("exactly {}", outcome.so_far()),
///     Some(stop) => println!("{stop}: at least {}", outcome.so_far()),
/// }
/// assert!(outcome.complete().is_err());
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "the search may have been stopped"]
pub struct Outcome<T> {
    value: T,
    stop: Option<Stop>,
    stats: Stats,
    pub(super) save_error: Option<Error>,
}

impl<T> Outcome<T> {
    pub(crate) fn new(value: T, stop: Option<Stop>, stats: Stats) -> Self {
        let stats = if stop.is_some() { stats.stopped() } else { stats };
        Self { value, stop, stats, save_error: None }
    }

    /// The proved answer, or why there is none.
    pub fn complete(self) -> Result<T, Stop> {
        self.stop.map_or(Ok(self.value), Err)
    }

    /// Why the search ended early, if it did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// What was found, proved or not: after a stop, a count is only a lower bound.
    pub fn so_far(&self) -> &T {
        &self.value
    }

    /// What the search did.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Why a proved answer could not be saved to its [`checkpoint`](crate::Search::checkpoint).
    pub fn save_error(&self) -> Option<&Error> {
        self.save_error.as_ref()
    }

    /// Converts the answer, which stays as proved or unproved as it was.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { value, stop, stats, save_error } = self;
        Outcome { value: convert(value), stop, stats, save_error }
    }
}

/// The best solutions that [`minimize`](crate::Search::minimize) or
/// [`maximize`](crate::Search::maximize) found.
#[derive(Clone, Debug)]
pub struct Best {
    pub(super) solutions: Vec<Solution>,
    pub(super) bound: Option<i64>,
    pub(super) visited: Option<Count>,
    pub(super) objective: Objective,
    /// The method that finished the search, if that is known.
    pub(super) prover: Option<MethodId>,
}

impl Best {
    /// The best solution found.
    pub fn solution(&self) -> Option<&Solution> {
        self.solutions.first()
    }

    /// The [`top`](crate::Search::top) solutions, best first. There may be fewer than were asked
    /// for.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// A cost that no solution beats. After a complete search it is the best cost itself.
    ///
    /// It is `None` if there is no solution, and for a [`Job`](crate::Job) that has not yet run.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// The number of solutions that an [`exhaustive`](crate::Search::exhaustive) search visited.
    pub fn visited(&self) -> Option<&Count> {
        self.visited.as_ref()
    }
}
