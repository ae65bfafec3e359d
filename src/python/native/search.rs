//! The verbs. Each works with the GIL released.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use gavotte::{Error, Goal, OptionId, Solutions};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::errors::{exception, invalid};
use crate::job::Job;
use crate::problem::Problem;
use crate::report::{Report, indices};
use crate::signals::Signals;

/// The attributes of `gavotte._settings.Settings`, which has checked them.
#[derive(FromPyObject)]
struct Settings {
    require: Vec<usize>,
    forbid: Vec<usize>,
    limit: Option<u64>,
    top: usize,
    threads: usize,
    time_limit: Option<f64>,
    memo_size: Option<usize>,
    checkpoint: Option<PathBuf>,
}

#[pyclass(module = "gavotte._native", frozen)]
pub(crate) struct Search(gavotte::Search);

#[pymethods]
impl Search {
    #[new]
    fn new(problem: &Problem, settings: Settings) -> Self {
        let ids = |indices: Vec<usize>| indices.into_iter().map(OptionId::new);
        let mut search = problem.0.search();
        search = search.top(settings.top).threads(settings.threads);
        search = ids(settings.require).fold(search, gavotte::Search::require);
        search = ids(settings.forbid).fold(search, gavotte::Search::forbid);
        if let Some(solutions) = settings.limit {
            search = search.limit(solutions);
        }
        if let Some(seconds) = settings.time_limit {
            let limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
            search = search.time_limit(limit);
        }
        if let Some(bytes) = settings.memo_size {
            search = search.memo_size(bytes);
        }
        if let Some(path) = settings.checkpoint {
            search = search.checkpoint(path);
        }
        Self(search)
    }

    fn covers(&self, py: Python<'_>) -> PyResult<Covers> {
        let (solutions, signals) = self.detached(py, gavotte::Search::solutions)?;
        Ok(Covers { solutions: Mutex::new(solutions), signals, found: 0, stopped: false })
    }

    fn answer(&self, py: Python<'_>, goal: &str) -> PyResult<Report> {
        let goal = goal_named(goal)?;
        let (mut report, signals) = self.detached(py, |search| match goal {
            Goal::Minimize => search.minimize().map(Report::from),
            Goal::Maximize => search.maximize().map(Report::from),
            _ => search.count().map(Report::from),
        })?;
        report.interruption = signals.raised(py);
        Ok(report)
    }

    fn job(&self, py: Python<'_>, goal: &str) -> PyResult<Job> {
        let goal = goal_named(goal)?;
        self.unless_interrupted(py, |search| search.job(goal).map(Job))
    }

    /// The job after it has run to its end or to the time limit.
    fn run(&self, py: Python<'_>, job: &Job) -> PyResult<Job> {
        let mut job = job.0.clone();
        self.unless_interrupted(py, |search| search.run(&mut job).map(|_| Job(job)))
    }

    fn split(&self, py: Python<'_>, job: &Job, parts: usize) -> PyResult<Vec<Job>> {
        let parts = self.unless_interrupted(py, |search| search.split(&job.0, parts))?;
        Ok(parts.into_iter().map(Job).collect())
    }
}

impl Search {
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        verb: impl FnOnce(&gavotte::Search) -> Result<T, Error> + Send,
    ) -> PyResult<(T, Signals)> {
        let signals = Signals::default();
        let search = signals.watch(&self.0);
        Ok((py.detach(|| verb(&search)).map_err(exception)?, signals))
    }

    fn unless_interrupted<T: Send>(
        &self,
        py: Python<'_>,
        verb: impl FnOnce(&gavotte::Search) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (value, signals) = self.detached(py, verb)?;
        match signals.raised(py) {
            Some(raised) => Err(PyErr::from_value(raised.into_bound(py).into_any())),
            None => Ok(value),
        }
    }
}

fn goal_named(name: &str) -> PyResult<Goal> {
    match name {
        "count" => Ok(Goal::Count),
        "minimize" => Ok(Goal::Minimize),
        "maximize" => Ok(Goal::Maximize),
        _ => Err(invalid(format!("no goal is named {name}"))),
    }
}

/// An iterator that also ends when it is stopped. Its report tells the two apart.
#[pyclass(module = "gavotte._native")]
pub(crate) struct Covers {
    /// Never locked: the mutex only makes the class `Sync`.
    solutions: Mutex<Solutions>,
    signals: Signals,
    found: u64,
    stopped: bool,
}

#[pymethods]
impl Covers {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        // Under `list()` no bytecode runs that would look at signals.
        self.signals.check(py);
        let solutions = self.solutions.get_mut().expect("it is never locked");
        match py.detach(|| solutions.next()) {
            Some(Ok(solution)) => {
                self.found += 1;
                return PyList::new(py, indices(&solution)).map(Some);
            }
            Some(Err(_)) => self.stopped = true,
            None => {}
        }
        Ok(None)
    }

    fn report(&self, py: Python<'_>) -> Report {
        Report {
            complete: !self.stopped,
            count: Some(self.found.into()),
            interruption: self.signals.raised(py),
            ..Report::default()
        }
    }
}
