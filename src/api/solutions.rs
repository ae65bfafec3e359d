//! The lazy iterator over solutions.

use std::iter::FusedIterator;

use super::Search;
use super::progress::PacedReporter;
use crate::error::Error;
use crate::problem::Solution;
use crate::search::{Limits, Next, Stats, Stop, Stream, Task};

/// The solutions of a problem, from [`Search::solutions`], [`Search::sample`] or [`Search::ties`].
///
/// A search that is stopped yields one `Err` and then ends, so a list that was cut short cannot
/// pass for a whole one.
#[must_use = "solutions are found only as they are asked for"]
pub struct Solutions {
    stream: Box<dyn Stream>,
    limits: Limits,
    reporter: PacedReporter,
    found: u64,
    /// Brought down to `found` when the search ends.
    wanted: u64,
    has_begun: bool,
    is_stopped: bool,
}

impl Solutions {
    pub(super) fn listed(search: &Search, wanted: u64) -> Result<Self, Error> {
        Self::new(search, wanted, |task| task.list(wanted))
    }

    /// Gives `wanted` solutions at most, from the stream that `begin` makes of the search's task.
    pub(super) fn new(
        search: &Search,
        wanted: u64,
        begin: impl FnOnce(Task) -> Box<dyn Stream>,
    ) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        let task = search.task()?;
        Ok(Self {
            limits: task.settings.limits.clone(),
            stream: begin(task),
            reporter: PacedReporter::new(search),
            found: 0,
            wanted,
            has_begun: false,
            is_stopped: false,
        })
    }

    /// What the search has done so far.
    pub fn stats(&self) -> Stats {
        let stats = self.stream.stats();
        if self.is_stopped { stats.stopped() } else { stats }
    }

    fn between_steps(&mut self) -> Option<Stop> {
        if let Some(reporter) = self.reporter.if_due() {
            reporter.counted(self.stream.fraction_left(), self.found.into());
        }
        self.limits.reached()
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.found < self.wanted {
            // The first slice runs under any limit, so that an easy problem always has its answer.
            if self.has_begun
                && let Some(stop) = self.between_steps()
            {
                self.wanted = self.found;
                self.is_stopped = true;
                return Some(Err(stop));
            }
            self.has_begun = true;
            match self.stream.step() {
                Next::Found(solution) => {
                    self.found += 1;
                    return Some(Ok(solution));
                }
                Next::NotYet | Next::Retire => {}
                Next::Exhausted => self.wanted = self.found,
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
