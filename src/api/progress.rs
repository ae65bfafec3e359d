//! Tells a listener how a search is coming along.

use std::time::Duration;

use super::{Listener, Search};
use crate::count::Count;
use crate::platform::Instant;

/// How far a search has come, as [`Search::on_progress`] reports it.
///
/// ```
/// let problem = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?;
/// let search = problem.search().on_progress(|progress| {
///     eprintln!("{:.0}% done, {:?} left", 100.0 * progress.share_done(), progress.time_left());
/// });
/// assert_eq!(search.count()?.complete()?, 1024);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    share_done: f64,
    time_left: Option<Duration>,
    count: Option<Count>,
    best: Option<i64>,
    bound: Option<i64>,
}

impl Progress {
    /// The share of the search that is done, from 0 to 1. It is a guess, which takes all branches
    /// of a node to be alike.
    pub fn share_done(&self) -> f64 {
        self.share_done
    }

    /// The time left at the pace so far, once there is a pace.
    pub fn time_left(&self) -> Option<Duration> {
        self.time_left
    }

    /// The solutions found so far, when listing or counting.
    pub fn count(&self) -> Option<&Count> {
        self.count.as_ref()
    }

    /// The best cost found so far, when optimising.
    pub fn best(&self) -> Option<i64> {
        self.best
    }

    /// A cost that no solution beats, when optimising.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }
}

pub(super) struct Reporter {
    listener: Listener,
    started: Instant,
    share_left_at_start: f64,
}

impl Reporter {
    /// There is none if nobody listens.
    pub(super) fn new(search: &Search, share_left: f64) -> Option<Self> {
        Some(Self {
            listener: search.listener.clone()?,
            started: Instant::now(),
            share_left_at_start: share_left,
        })
    }

    pub(super) fn counted(&self, share_left: f64, count: Count) {
        (self.listener)(&Progress { count: Some(count), ..self.pace(share_left) });
    }

    pub(super) fn scored(&self, share_left: f64, best: Option<i64>, bound: Option<i64>) {
        (self.listener)(&Progress { best, bound, ..self.pace(share_left) });
    }

    fn pace(&self, share_left: f64) -> Progress {
        let done_in_this_run = self.share_left_at_start - share_left;
        let seconds_left = self.started.elapsed().as_secs_f64() * share_left / done_in_this_run;
        Progress {
            share_done: (1.0 - share_left).clamp(0.0, 1.0),
            time_left: Duration::try_from_secs_f64(seconds_left).ok(),
            ..Progress::default()
        }
    }
}
