//! Lets an adapter answer one question with many searches.

use std::time::Instant;

use super::progress::Reporter;
use super::{Outcome, Search};
use crate::error::Error;
use crate::problem::Problem;
use crate::search::{CancelToken, Limits, Settings, Stats, Stop, Ticker, WATCH_INTERVAL};

/// The settings of a [`Search`], for any number of searches that share its time limit.
pub(crate) struct Series {
    template: Search,
    reporter: Option<Reporter>,
    ticker: Ticker,
    pub(crate) stats: Stats,
}

impl Series {
    /// Starts the clock.
    pub(crate) fn new(search: &Search) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        // A seed is for the question as a whole.
        let (settings, listener) =
            (Settings { seed: None, ..search.begin()? }, search.listener.clone());
        Ok(Self::of(Search { settings, listener, ..search.problem.search() }))
    }

    fn of(template: Search) -> Self {
        let (reporter, ticker) = (Reporter::new(&template, 1.0), Ticker::every(WATCH_INTERVAL));
        Self { template, reporter, ticker, stats: Stats::default() }
    }

    /// A series for another thread. It starts none itself, tells nobody, and heeds only the token.
    pub(crate) fn for_worker(&self, token: CancelToken) -> Self {
        let mut template = self.template.clone().threads(1);
        (template.listener, template.settings.limits) = (None, Limits::default());
        Self::of(template.cancel_token(token))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.template.settings
    }

    /// The settings as a search, with no time limit.
    pub(crate) fn template(&self) -> Search {
        self.template.clone()
    }

    /// A search that has the time that is left.
    pub(crate) fn search(&self, problem: &Problem) -> Search {
        let deadline = self.settings().limits.deadline;
        let time_limit = deadline.map(|end| end.saturating_duration_since(Instant::now()));
        Search { problem: problem.clone(), time_limit, ..self.template.clone() }
    }

    /// Tells the listener, if that is due, and looks at the limits.
    pub(crate) fn check(&mut self, share_done: f64, found: u64) -> Result<(), Stop> {
        if let Some(reporter) = self.reporter.as_ref().filter(|_| self.ticker.is_due()) {
            reporter.counted(1.0 - share_done, found.into());
        }
        self.settings().limits.reached().map_or(Ok(()), Err)
    }

    pub(crate) fn outcome<T>(&self, value: T, stop: Option<Stop>) -> Outcome<T> {
        Outcome::new(value, stop, self.stats)
    }
}
