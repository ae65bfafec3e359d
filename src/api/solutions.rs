//! The lazy iterator over solutions.

use std::iter::FusedIterator;

use super::Search;
use super::progress::Reporter;
use crate::count::{Sampler, add_lister};
use crate::error::Error;
use crate::optimize::{Objective, Ties, add_feasibility};
use crate::problem::Solution;
use crate::search::{Limits, MethodId, Next, Stats, Stop, Task, Ticker, WATCH_INTERVAL};
use crate::solve::Enumerator;

/// The solutions of a problem, from [`Search::solutions`], [`Search::sample`] or [`Search::ties`].
///
/// A search that is stopped yields one `Err` and then ends, so a list that was cut short cannot
/// pass for a whole one.
#[must_use = "solutions are found only as they are asked for"]
pub struct Solutions {
    source: Source,
    limits: Limits,
    reporter: Option<(Reporter, Ticker)>,
    found: u64,
    /// Brought down to `found` when the search ends.
    wanted: u64,
    begun: bool,
    is_stopped: bool,
}

enum Source {
    Listing(Box<Enumerator>),
    Sampling(Box<Sampler>),
    Ties(Box<Ties>),
}

impl Solutions {
    pub(super) fn new(search: &Search, wanted: Option<u64>) -> Result<Self, Error> {
        Self::begin(search, wanted.unwrap_or(u64::MAX), |task| {
            let enumerator = Enumerator::with_others(task, wanted, |plan, task, wanted| {
                add_lister(plan, task, wanted);
                add_feasibility(plan, task);
            });
            Source::Listing(Box::new(enumerator))
        })
    }

    pub(super) fn drawn(search: &Search, wanted: u64) -> Result<Self, Error> {
        Self::begin(search, wanted, |task| Source::Sampling(Box::new(Sampler::new(task, wanted))))
    }

    pub(super) fn tied(
        search: &Search,
        goal: (Objective, i64),
        prover: Option<MethodId>,
    ) -> Result<Self, Error> {
        Self::begin(search, search.limit.unwrap_or(u64::MAX), |Task { model, settings, scope }| {
            Source::Ties(Box::new(Ties::new(&model, &settings, &scope, goal, prover)))
        })
    }

    fn begin(
        search: &Search,
        wanted: u64,
        source: impl FnOnce(Task) -> Source,
    ) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        let task = search.task()?;
        let reporter = Reporter::new(search, 1.0);
        Ok(Self {
            limits: task.settings.limits.clone(),
            source: source(task),
            reporter: reporter.map(|reporter| (reporter, Ticker::every(WATCH_INTERVAL))),
            found: 0,
            wanted,
            begun: false,
            is_stopped: false,
        })
    }

    /// What the search has done so far.
    pub fn stats(&self) -> Stats {
        let stats = match &self.source {
            Source::Listing(enumerator) => enumerator.stats(),
            Source::Sampling(sampler) => sampler.stats(),
            Source::Ties(ties) => ties.stats(),
        };
        if self.is_stopped { stats.stopped() } else { stats }
    }

    fn between_steps(&mut self) -> Option<Stop> {
        if let Some((reporter, ticker)) = &mut self.reporter
            && ticker.is_due()
        {
            let fraction_left = match &self.source {
                Source::Listing(enumerator) => enumerator.fraction_left(),
                Source::Sampling(sampler) => sampler.fraction_left(),
                Source::Ties(ties) => ties.fraction_left(),
            };
            reporter.counted(fraction_left, self.found.into());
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
                self.is_stopped = true;
                return Some(Err(stop));
            }
            let next = match &mut self.source {
                Source::Listing(enumerator) => enumerator.step(),
                Source::Sampling(sampler) => sampler.step(),
                Source::Ties(ties) => ties.step(),
            };
            match next {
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
