//! A [`Series`] whose searches are independent, and so can be spread over its threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Outcome, Search, Series};
use crate::engine::Engine;
use crate::error::Error;
use crate::problem::Problem;
use crate::search::{MethodId, Stats};
use crate::threads::OrderedMap;

/// Fewer queries than this would leave the lanes too empty to repay compiling their problem.
pub(crate) const MANY_QUERIES: usize = 32;
/// The lanes drain at the end of each chunk, so a thread takes many queries at a time.
const MIN_CHUNK: usize = 256;
const MAX_CHUNK: usize = 8192;
/// The most tasks that a thread is given ahead of the slowest one.
const TASKS_AHEAD: usize = 4096;

pub(crate) struct Fanout<'a> {
    search: &'a Search,
    series: Series,
}

impl<'a> Fanout<'a> {
    pub(crate) fn begin(search: &'a Search) -> Result<Self, Error> {
        Ok(Self { search, series: Series::new(search)? })
    }

    /// The most solutions to count.
    pub(crate) fn limit(&self) -> u64 {
        self.search.limit.unwrap_or(u64::MAX)
    }

    /// Whether a method may answer in place of the portfolio. No such method can shuffle ties.
    pub(crate) fn allows(&self, method: MethodId) -> bool {
        let settings = &self.search.settings;
        settings.engine == Engine::Auto
            && settings.seed.is_none()
            && settings.switches.is_on(method)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.series.settings().limits.reached().is_some()
    }

    /// Answers `count` questions, numbered from 0.
    ///
    /// `quick` gets a chunk of them: the number of the first, and a place for each answer. Each
    /// question that it leaves goes to `full`, with a function that makes a search of a problem.
    pub(crate) fn answer<T: Default + Send>(
        &self,
        count: usize,
        quick: impl Fn(usize, &mut [Option<Outcome<T>>]) + Sync,
        full: impl Fn(usize, &dyn Fn(&Problem) -> Search) -> Result<Outcome<T>, Error> + Sync,
    ) -> Result<Vec<Outcome<T>>, Error> {
        let threads = self.search.settings.threads;
        let mut answers: Vec<Option<Outcome<T>>> = (0..count).map(|_| None).collect();
        let chunk_size = count.div_ceil(threads).clamp(MIN_CHUNK, MAX_CHUNK);
        self.spread(threads, answers.chunks_mut(chunk_size).enumerate(), |(index, chunk)| {
            quick(index * chunk_size, chunk);
            Ok(())
        })?;

        let numbered = answers.iter_mut().enumerate();
        let left = Vec::from_iter(numbered.filter(|(_, answer)| answer.is_none()));
        let side_by_side = threads.min(left.len()).max(1);
        let search = |problem: &Problem| self.search_of(problem, threads / side_by_side);
        self.spread(side_by_side, left.into_iter(), |(number, answer)| {
            *answer = Some(match self.series.settings().limits.reached() {
                Some(stop) => Outcome::new(T::default(), Some(stop), Stats::default()),
                None => full(number, &search)?,
            });
            Ok(())
        })?;
        Ok(answers.into_iter().map(|answer| answer.expect("each has had its turn")).collect())
    }

    /// The search for one question. It may be on any thread, so it has no listener.
    fn search_of(&self, problem: &Problem, threads: usize) -> Search {
        let mut search = self.series.search(problem).threads(threads);
        search.settings.seed = self.search.settings.seed;
        search.limit = self.search.limit;
        search.listener = None;
        search
    }

    /// Does the tasks on up to `threads` threads, until one fails. If there is a listener, the
    /// calling thread is kept free for it.
    fn spread<Task: Send>(
        &self,
        threads: usize,
        mut tasks: impl ExactSizeIterator<Item = Task>,
        work: impl Fn(Task) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let count = tasks.len();
        let workers = threads.min(count);
        let reporter = self.series.reporter();
        if workers <= 1 && reporter.is_none() {
            return tasks.try_for_each(work);
        }
        let tasks_left = AtomicUsize::new(count);
        let failure = OnceLock::new();
        let report = || {
            if let Some(reporter) = reporter {
                reporter.scored(tasks_left.load(Relaxed) as f64 / count as f64, None, None);
            }
        };
        let do_task = |task| {
            if failure.get().is_none()
                && let Err(error) = work(task)
            {
                failure.get_or_init(|| error);
            }
            tasks_left.fetch_sub(1, Relaxed);
        };
        let map = OrderedMap { workers, window: workers * TASKS_AHEAD, tick: &report };
        map.run(|push| tasks.for_each(|task| push(task, 1)), do_task, |()| ());
        failure.into_inner().map_or(Ok(()), Err)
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
