//! One verb that makes many searches: they share its threads, its limits and its listener.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::progress::Reporter;
use super::{Outcome, Search};
use crate::engine::Engine;
use crate::error::Error;
use crate::problem::Problem;
use crate::search::{MethodId, Settings, Stats};

/// Fewer queries than this would leave the lanes too empty to repay compiling their problem.
pub(crate) const MANY_QUERIES: usize = 32;
/// The lanes drain at the end of each share, so a thread takes many queries at a time.
const SHARE: std::ops::RangeInclusive<usize> = 256..=8192;
const REPORT_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct Fanout<'a> {
    search: &'a Search,
    settings: Settings,
}

impl<'a> Fanout<'a> {
    pub(crate) fn begin(search: &'a Search) -> Result<Self, Error> {
        search.refuse_checkpoint()?;
        Ok(Self { search, settings: search.begin()? })
    }

    /// The most solutions to count.
    pub(crate) fn limit(&self) -> u64 {
        self.search.limit.unwrap_or(u64::MAX)
    }

    /// Whether a method that goes round the portfolio may be used. None of them shuffles ties.
    pub(crate) fn allows(&self, method: MethodId) -> bool {
        let Settings { engine, seed, switches, .. } = self.settings;
        engine == Engine::Auto && seed.is_none() && switches.is_on(method)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.settings.limits.reached().is_some()
    }

    /// Answers so many questions. `quick` gets a share of them, as the first one's number and a
    /// place for each answer. Each that it leaves goes to `full`, with a maker of searches.
    pub(crate) fn answer<T: Default + Send>(
        &self,
        count: usize,
        quick: impl Fn(usize, &mut [Option<Outcome<T>>]) + Sync,
        full: impl Fn(usize, &dyn Fn(&Problem) -> Search) -> Result<Outcome<T>, Error> + Sync,
    ) -> Result<Vec<Outcome<T>>, Error> {
        let threads = self.settings.threads;
        let mut answers: Vec<Option<Outcome<T>>> = (0..count).map(|_| None).collect();
        let share = count.div_ceil(threads).clamp(*SHARE.start(), *SHARE.end());
        self.spread(threads, answers.chunks_mut(share).enumerate(), |(index, answers)| {
            quick(index * share, answers);
            Ok(())
        })?;

        let left = Vec::from_iter(answers.iter_mut().enumerate().filter(|(_, a)| a.is_none()));
        let side_by_side = threads.min(left.len()).max(1);
        let search = |problem: &Problem| self.search_of(problem, threads / side_by_side);
        self.spread(side_by_side, left.into_iter(), |(number, answer)| {
            *answer = Some(match self.settings.limits.reached() {
                Some(stop) => Outcome::new(T::default(), Some(stop), Stats::default()),
                None => full(number, &search)?,
            });
            Ok(())
        })?;
        Ok(answers.into_iter().map(|answer| answer.expect("each has had its turn")).collect())
    }

    /// A search with the verb's settings and the time that it has left, and with no scope.
    fn search_of(&self, problem: &Problem, threads: usize) -> Search {
        let deadline = self.settings.limits.deadline;
        Search {
            settings: Settings { threads, ..self.settings.clone() },
            limit: self.search.limit,
            time_limit: deadline
                .map(|end| end.saturating_duration_since(std::time::Instant::now())),
            ..problem.search()
        }
    }

    /// Does the tasks on up to so many threads. The calling thread is kept free for a listener.
    fn spread<Task: Send>(
        &self,
        threads: usize,
        mut tasks: impl ExactSizeIterator<Item = Task> + Send,
        work: impl Fn(Task) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (count, reporter) = (tasks.len(), Reporter::new(self.search, 1.0));
        let threads = threads.min(count);
        if threads <= usize::from(reporter.is_none()) {
            return tasks.try_for_each(work);
        }
        let tasks = Mutex::new(tasks);
        let tasks = || tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || tasks().next();
        let serve = || std::iter::from_fn(next).try_for_each(&work);
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let hire = |sender: mpsc::Sender<_>| {
                std::thread::Builder::new().spawn_scoped(scope, move || sender.send(serve())).ok()
            };
            // A system that has no threads to give still gets its answers.
            if std::iter::repeat_n(sender, threads).map_while(hire).count() == 0 {
                return serve();
            }
            loop {
                match (results.recv_timeout(REPORT_INTERVAL), &reporter) {
                    (Ok(result), _) => result?,
                    (Err(RecvTimeoutError::Disconnected), _) => return Ok(()),
                    (Err(RecvTimeoutError::Timeout), None) => {}
                    (Err(RecvTimeoutError::Timeout), Some(reporter)) => {
                        let share_left = tasks().len() as f64 / count as f64;
                        reporter.scored(share_left, None, None);
                    }
                }
            }
        })
    }
}

impl<T> Outcome<T> {
    /// An answer that one method proved, outside any portfolio.
    pub(crate) fn proved_by(method: MethodId, work: u64, nodes: u64, value: T) -> Self {
        let mut stats = Stats::default();
        stats.add(method, work, nodes);
        stats.finish(method, Engine::Auto);
        Self::new(value, None, stats)
    }
}
