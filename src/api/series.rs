//! One question that takes many searches, which share its time limit and its listener.

use super::progress::{PacedReporter, Reporter};
use super::{Outcome, Search};
use crate::error::Error;
use crate::platform::Instant;
use crate::problem::Problem;
use crate::search::{CancelToken, Limits, Settings, Stats, Stop};

/// The settings of a [`Search`], for any number of searches that share its time limit.
pub(crate) struct Series {
    template: Search,
    paced: PacedReporter,
    pub(crate) stats: Stats,
}

impl Series {
    /// Starts the clock. The searches get no seed, which is for the question as a whole.
    pub(crate) fn new(search: &Search) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        let settings = Settings { seed: None, ..search.begin()? };
        let listener = search.listener.clone();
        Ok(Self::of(Search { settings, listener, ..search.problem.search() }))
    }

    fn of(template: Search) -> Self {
        Self { paced: PacedReporter::new(&template), stats: Stats::default(), template }
    }

    /// A series with the same limits and listener, and statistics of its own.
    pub(crate) fn sibling(&self) -> Self {
        Self::of(self.template())
    }

    /// A series for another thread. It starts no threads, has no listener, and only `token` stops
    /// it.
    pub(crate) fn for_worker(&self, token: CancelToken) -> Self {
        let mut template = self.template().threads(1);
        template.listener = None;
        template.settings.limits = Limits::default();
        Self::of(template.cancel_token(token))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.template.settings
    }

    pub(super) fn reporter(&self) -> Option<&Reporter> {
        self.paced.reporter.as_ref()
    }

    /// The settings as a search, with no time limit.
    pub(crate) fn template(&self) -> Search {
        self.template.clone()
    }

    /// A search of `problem` in the time that is left.
    pub(crate) fn search(&self, problem: &Problem) -> Search {
        let deadline = self.settings().limits.deadline;
        let time_limit = deadline.map(|end| end.saturating_duration_since(Instant::now()));
        Search { problem: problem.clone(), time_limit, ..self.template() }
    }

    /// Tells the listener how much is done and `found`, if that is due, and looks at the limits.
    pub(crate) fn check(&mut self, fraction_done: f64, found: u64) -> Result<(), Stop> {
        if let Some(reporter) = self.paced.if_due() {
            reporter.counted(1.0 - fraction_done, found.into());
        }
        match self.settings().limits.reached() {
            Some(stop) => Err(stop),
            None => Ok(()),
        }
    }

    /// The answer to the question, with the statistics of all its searches.
    pub(crate) fn outcome<T>(&self, value: T, stop: Option<Stop>) -> Outcome<T> {
        Outcome::new(value, stop, self.stats)
    }
}
