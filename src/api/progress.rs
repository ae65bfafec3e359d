//! Tells a listener how a search is coming along.

use std::time::Duration;

use super::{Listener, Search};
use crate::count::Count;
use crate::platform::Instant;
use crate::search::{Ticker, WATCH_INTERVAL};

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
    fraction_left_at_start: f64,
}

impl Reporter {
    /// Returns `None` if nobody listens.
    pub(super) fn new(search: &Search, fraction_left: f64) -> Option<Self> {
        Some(Self {
            listener: search.listener.clone()?,
            started: Instant::now(),
            fraction_left_at_start: fraction_left,
        })
    }

    pub(super) fn counted(&self, fraction_left: f64, count: Count) {
        (self.listener)(&Progress { count: Some(count), ..self.pace(fraction_left) });
    }

    pub(super) fn scored(&self, fraction_left: f64, best: Option<i64>, bound: Option<i64>) {
        (self.listener)(&Progress { best, bound, ..self.pace(fraction_left) });
    }

    fn pace(&self, fraction_left: f64) -> Progress {
        let done_in_this_run = self.fraction_left_at_start - fraction_left;
        let seconds_left = self.started.elapsed().as_secs_f64() * fraction_left / done_in_this_run;
        Progress {
            share_done: (1.0 - fraction_left).clamp(0.0, 1.0),
            time_left: Duration::try_from_secs_f64(seconds_left).ok(),
            ..Progress::default()
        }
    }
}

/// A reporter for a loop that comes round far more often than a listener wants to hear.
pub(super) struct PacedReporter {
    pub reporter: Option<Reporter>,
    ticker: Ticker,
}

impl PacedReporter {
    pub(super) fn new(search: &Search) -> Self {
        Self { reporter: Reporter::new(search, 1.0), ticker: Ticker::every(WATCH_INTERVAL) }
    }

    /// The reporter, if somebody listens and a report is due.
    pub(super) fn if_due(&mut self) -> Option<&Reporter> {
        let reporter = self.reporter.as_ref()?;
        self.ticker.is_due().then_some(reporter)
    }
}
