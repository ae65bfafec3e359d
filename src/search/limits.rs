//! What can end a search early.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use crate::platform::Instant;

/// Why a search ended before its answer was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// Its time ran out.
    TimeLimit,
    /// Its [`CancelToken`] was cancelled.
    Cancelled,
    /// It is a [`Job`](crate::Job) that has not been run to its end, or a
    /// [`Trace`](crate::Trace) with steps left.
    Unfinished,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the search reached its time limit",
            Self::Cancelled => "the search was cancelled",
            Self::Unfinished => "the job is not finished",
        })
    }
}

impl std::error::Error for Stop {}

/// Stops searches from another thread. Clones share one switch, which cannot be reset.
///
/// ```
/// use gavotte::{CancelToken, Problem, Stop};
///
/// let problem = Problem::from_options((0..200).map(|n| [n / 2]))?;
/// let token = CancelToken::new();
/// let search = problem.search().memo_size(0).cancel_token(token.clone());
/// let counting = std::thread::spawn(move || search.count());
/// token.cancel();
/// assert_eq!(counting.join().unwrap()?.stop(), Some(Stop::Cancelled));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that holds this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A token that is cancelled when the flag is set, as by a signal handler.
impl From<Arc<AtomicBool>> for CancelToken {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub deadline: Option<Instant>,
    pub token: Option<CancelToken>,
    /// How often a nested search may still ask whether to go on, before its turn is over.
    pub allowance: Option<Arc<AtomicI64>>,
    /// Lets a test stop after any number of slices.
    #[cfg(test)]
    pub looks_left: Option<Arc<AtomicI64>>,
}

impl Limits {
    /// Ends the search as unfinished after about `looks` slices, in the same place on every run.
    pub(crate) fn allow_looks(&mut self, looks: u64) {
        self.allowance = Some(Arc::new(AtomicI64::new(looks.try_into().unwrap_or(i64::MAX))));
    }

    pub(crate) fn reached(&self) -> Option<Stop> {
        #[cfg(test)]
        if (self.looks_left.iter()).any(|left| left.fetch_sub(1, Ordering::Relaxed) <= 0) {
            return Some(Stop::TimeLimit);
        }
        if self.token.as_ref().is_some_and(CancelToken::is_cancelled) {
            return Some(Stop::Cancelled);
        }
        if self.allowance.as_ref().is_some_and(|left| left.fetch_sub(1, Ordering::Relaxed) <= 0) {
            return Some(Stop::Unfinished);
        }
        let is_late = self.deadline.is_some_and(|end| Instant::now() >= end);
        if is_late { Some(Stop::TimeLimit) } else { None }
    }
}

/// Says when it is time for something that is done at intervals.
#[derive(Debug)]
pub(crate) struct Ticker {
    interval: Duration,
    /// Set at the first look, so that a short search never reads the clock.
    last: Option<Instant>,
}

impl Ticker {
    pub(crate) const fn every(interval: Duration) -> Self {
        Self { interval, last: None }
    }

    pub(crate) fn is_due(&mut self) -> bool {
        let now = Instant::now();
        let is_due = now - *self.last.get_or_insert(now) >= self.interval;
        if is_due {
            self.last = Some(now);
        }
        is_due
    }
}
