//! The front of the library: a [`Search`] with its settings and verbs, and what they return.

mod checkpoint;
#[cfg(test)]
mod differential;
mod drafts;
mod fanout;
mod file_lock;
mod job;
mod long;
mod outcome;
mod progress;
mod proof;
mod queries;
mod sampling;
mod series;
mod solutions;
mod store;
#[cfg(test)]
mod tests;
mod ties;
mod trace;
mod unusable;
mod verbs;
mod why;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use checkpoint::Checkpoint;
pub(crate) use fanout::{Fanout, MANY_QUERIES};
pub use job::{Goal, Job};
pub use outcome::{Best, Outcome};
pub use progress::Progress;
pub use queries::Query;
pub use sampling::{Frequencies, Possible};
pub(crate) use series::Series;
pub use solutions::Solutions;
pub use trace::Trace;
pub use why::Conflict;

use crate::engine::{Auto, Engine, Scope};
use crate::error::{Error, ErrorKind};
use crate::plan;
use crate::platform::Instant;
use crate::problem::{OptionId, Problem, Solution};
use crate::search::{CancelToken, Settings, Task};

const MAX_THREADS: usize = 1024;

type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A search of one problem: settings first, then a verb.
///
/// The verbs are [`first`](Self::first), [`solutions`](Self::solutions), [`count`](Self::count),
/// [`minimize`](Self::minimize), [`maximize`](Self::maximize) and [a few more](crate#searching).
/// Each can be called any number of times. The set of solutions and the best cost are promised;
/// their order, and which of several equal ones is found, are not.
///
/// ```
/// use std::time::Duration;
/// use gavotte::{OptionId, Problem};
///
/// let problem = Problem::from_options([vec![1, 2], vec![1], vec![2]])?;
/// let search = problem.search().time_limit(Duration::from_secs(60));
/// assert_eq!(search.count()?.complete()?, 2);
/// assert_eq!(search.forbid(OptionId::new(0)).count()?.complete()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "a search does nothing until one of its verbs is called"]
pub struct Search {
    problem: Problem,
    pub(crate) settings: Settings,
    required: Vec<OptionId>,
    forbidden: Vec<OptionId>,
    limit: Option<u64>,
    top: usize,
    exhaustive: bool,
    start: Option<Vec<OptionId>>,
    time_limit: Option<Duration>,
    listener: Option<Listener>,
    checkpoint: Option<PathBuf>,
}

impl Problem {
    /// Starts a search: on one thread, with no limits, and with the engine chosen for you.
    pub fn search(&self) -> Search {
        Search {
            problem: self.clone(),
            settings: Settings::default(),
            required: Vec::new(),
            forbidden: Vec::new(),
            limit: None,
            top: 1,
            exhaustive: false,
            start: None,
            time_limit: None,
            listener: None,
            checkpoint: None,
        }
    }
}

impl Search {
    /// Considers only the solutions that hold this option.
    pub fn require(mut self, option: OptionId) -> Self {
        self.required.push(option);
        self
    }

    /// Considers only the solutions without this option.
    pub fn forbid(mut self, option: OptionId) -> Self {
        self.forbidden.push(option);
        self
    }

    /// Lists or counts this many solutions at most. Reaching the limit is an answer, not a stop.
    ///
    /// A small limit also lets [`Engine::Auto`] use clause learning: `limit(2).count()` is the
    /// fast way to ask whether a solution is unique.
    pub fn limit(mut self, solutions: u64) -> Self {
        self.limit = Some(solutions);
        self
    }

    /// Keeps this many of the best solutions when optimising. The default, and the least, is one.
    pub fn top(mut self, solutions: usize) -> Self {
        self.top = solutions.max(1);
        self
    }

    /// Optimises by visiting every solution, with no bound, and counts them on the way.
    pub fn exhaustive(mut self, exhaustive: bool) -> Self {
        self.exhaustive = exhaustive;
        self
    }

    /// Begins an optimisation, or its [`job`](Self::job), from a solution that is already known.
    /// The answer is never worse, even if the search is stopped at once.
    ///
    /// If the options are no solution, or go against [`require`](Self::require) or
    /// [`forbid`](Self::forbid), the verb gives [`ErrorKind::NotASolution`], which names the item
    /// or the option at fault. The other verbs have no use for a start.
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// let dear = builder.option().item("a").cost(9).add()?;
    /// builder.option().item("a").cost(4).add()?;
    /// let search = builder.build()?.search();
    /// assert_eq!(search.clone().start([dear]).minimize()?.complete()?.bound(), Some(4));
    /// assert!(search.start([]).minimize().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        self.start = Some(options.into_iter().collect());
        self
    }

    /// Forces an engine. A verb that it cannot do gives [`ErrorKind::Unsupported`].
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self
    }

    /// Uses up to this many threads, or every core for 0. A short search starts none.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = match threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            _ => threads.min(MAX_THREADS),
        };
        self
    }

    /// Shuffles ties, in the same way for the same seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Caps the memory, in bytes, for the states that a count remembers. The default is 1 GiB,
    /// taken only as it is needed. With 0, every solution is visited.
    pub fn memo_size(mut self, bytes: usize) -> Self {
        self.settings.memo_size = bytes;
        self
    }

    /// Says that this is one of a long run of small searches. A 9x9 target sudoku is then solved
    /// under the dense bound, in a third of the time. A lone one stays on Dancing Links.
    pub fn one_of_many(mut self, is_one_of_many: bool) -> Self {
        self.settings.is_one_of_many = is_one_of_many;
        self
    }

    /// Stops each verb after this long, with [`Stop::TimeLimit`](crate::Stop::TimeLimit).
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops when the token is cancelled, with [`Stop::Cancelled`](crate::Stop::Cancelled).
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.settings.limits.token = Some(token);
        self
    }

    /// Calls `listener` many times a second while the search runs, on the thread that called the
    /// verb. The search waits for it.
    pub fn on_progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Saves a count, an optimisation or a [`run`](Self::run) to this file every two seconds and
    /// when it ends, and resumes from the file if it is there.
    ///
    /// A file that holds anything but the same job, or that another run is using, is refused and
    /// left as it is. If a save fails, the last good one stays, and the verb ends with the error.
    /// But an answer that is proved is still returned, with an [`Outcome::save_error`]. The other
    /// verbs refuse a checkpoint.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("count.checkpoint");
    /// let problem = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?;
    /// assert_eq!(problem.search().checkpoint(&path).count()?.complete()?, 1024);
    /// assert!(gavotte::Job::load(&path)?.is_finished());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.checkpoint = Some(path.into());
        self
    }

    /// The settings for a verb that starts now.
    fn begin(&self) -> Result<Settings, Error> {
        Auto::accepts(self.problem.model(), self.settings.engine)?;
        let mut settings = self.settings.clone();
        let from_now = |limit| Instant::now().checked_add(limit);
        settings.limits.deadline = self.time_limit.and_then(from_now);
        Ok(settings)
    }

    pub(crate) fn task(&self) -> Result<Task, Error> {
        Ok(plan::task(self.problem.model(), self.begin()?, self.scope()?))
    }

    fn scope(&self) -> Result<Scope, Error> {
        let as_set = |options: &[OptionId]| {
            let indices = options.iter().map(|&id| self.problem.model().index_of(id));
            let mut indices = indices.collect::<Result<Vec<u32>, Error>>()?;
            indices.sort_unstable();
            indices.dedup();
            Ok(indices)
        };
        let required = as_set(&self.required)?;
        self.refuse_unusable_among(&required)?;
        Ok(Scope { required, forbidden: as_set(&self.forbidden)? })
    }

    /// The solution that `options` are, if this search could have found it.
    fn check(&self, options: &[OptionId]) -> Result<Solution, Error> {
        let solution = self.problem.check(options)?;
        let holds = |option: &OptionId| solution.options().binary_search(option).is_ok();
        let fault = |message, option: &OptionId| {
            Err(Error::new(ErrorKind::NotASolution, message).at_option(option.index()))
        };
        if let Some(option) = self.required.iter().find(|option| !holds(option)) {
            return fault("a required option is missing", option);
        }
        if let Some(option) = self.forbidden.iter().find(|option| holds(option)) {
            return fault("a forbidden option is chosen", option);
        }
        Ok(solution)
    }

    fn refuse_checkpoint(&self) -> Result<(), Error> {
        if self.checkpoint.is_none() {
            return Ok(());
        }
        let message = "only counting and optimising can use a checkpoint";
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    fn refuse_learning(&self, task: &str) -> Result<(), Error> {
        if self.settings.engine != Engine::Learn {
            return Ok(());
        }
        let message = format!("the learn engine cannot {task}; use auto, links or bits");
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search")
            .field("problem", &self.problem)
            .field("engine", &self.settings.engine)
            .field("threads", &self.settings.threads)
            .finish_non_exhaustive()
    }
}
