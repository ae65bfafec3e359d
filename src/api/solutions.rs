//! The lazy iterator over solutions.

use std::iter::FusedIterator;

use super::Search;
use super::progress::Reporter;
use crate::error::Error;
use crate::problem::Solution;
use crate::search::{Limits, Next, Stats, Stop, Ticker, WATCH_INTERVAL};
use crate::solve::Enumerator;

/// The solutions of a problem, from [`Search::solutions`].
///
/// A search that is stopped yields one `Err` and then ends, so a list that was cut short cannot
/// pass for a whole one.
#[must_use = "solutions are found only as they are asked for"]
pub struct Solutions {
    enumerator: Box<Enumerator>,
    limits: Limits,
    reporter: Option<(Reporter, Ticker)>,
    found: u64,
    /// Brought down to `found` when the search ends.
    wanted: u64,
    begun: bool,
}

impl Solutions {
    pub(super) fn new(search: &Search, wanted: Option<u64>) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        let (settings, scope) = (search.begin()?, search.scope()?);
        let limits = settings.limits.clone();
        let reporter = Reporter::new(search, 1.0);
        Ok(Self {
            enumerator: Box::new(Enumerator::new(
                search.problem.model(),
                &settings,
                &scope,
                wanted,
            )),
            limits,
            reporter: reporter.map(|reporter| (reporter, Ticker::every(WATCH_INTERVAL))),
            found: 0,
            wanted: wanted.unwrap_or(u64::MAX),
            begun: false,
        })
    }

    /// What the search has done so far.
    pub fn stats(&self) -> Stats {
        self.enumerator.stats()
    }

    fn between_steps(&mut self) -> Option<Stop> {
        if let Some((reporter, ticker)) = &mut self.reporter
            && ticker.is_due()
        {
            reporter.counted(self.enumerator.share_left(), self.found.into());
        }
        self.limits.reached()
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.found < self.wanted {
            if std::mem::replace(&mut self.begun, true)
                && let Some(stop) = self.between_steps()
            {
                self.wanted = self.found;
                return Some(Err(stop));
            }
            match self.enumerator.step() {
                Next::Found(solution) => {
                    self.found += 1;
                    return Some(Ok(solution));
                }
                Next::NotYet | Next::GaveUp => {}
                Next::Finished => self.wanted = self.found,
            }
        }
        None
    }
}

impl FusedIterator for Solutions {}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solutions").field("found", &self.found).finish_non_exhaustive()
    }
}
