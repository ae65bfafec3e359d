//! The verbs. Each works with the GIL released.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gavotte::{Error, Goal, Outcome, Solutions};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::covers::Covers;
use crate::errors::{exception, invalid};
use crate::job::{Checkpoint, Job};
use crate::problem::Problem;
use crate::report::{Report, indices, integer};
use crate::settings::Settings;
use crate::signals::Signals;

type Indices = Vec<usize>;
type Figure = Option<f64>;
type EstimateFields = (Figure, Figure, Figure, Figure, Figure, Option<BigUint>);

#[pyclass(module = "gavotte._native", frozen)]
pub(crate) struct Search {
    search: gavotte::Search,
    time_limit: Option<Duration>,
    listener: Option<Arc<Py<PyAny>>>,
    may_start_threads: bool,
}

#[pymethods]
impl Search {
    #[new]
    fn new(problem: &Problem, settings: Settings) -> Self {
        Self {
            search: settings.apply(problem.problem.search()),
            time_limit: settings.time_limit(),
            may_start_threads: settings.threads != 1,
            listener: settings.listener.map(Arc::new),
        }
    }

    fn covers(&self, py: Python<'_>) -> PyResult<Covers> {
        let (solutions, signals) = self.detached(py, gavotte::Search::solutions)?;
        Ok(self.iterator(solutions, signals))
    }

    fn sample(&self, py: Python<'_>, samples: u64) -> PyResult<Covers> {
        let (solutions, signals) = self.detached(py, |search| search.sample(samples))?;
        Ok(self.iterator(solutions, signals))
    }

    fn frequencies(&self, py: Python<'_>) -> PyResult<(Vec<BigUint>, Report)> {
        self.reported(py, gavotte::Search::frequencies, |found| {
            found.by_option().iter().map(integer).collect()
        })
    }

    /// The options in some solution and those in all, if there is a solution.
    fn possible(&self, py: Python<'_>) -> PyResult<(Option<(Indices, Indices)>, Report)> {
        self.reported(py, gavotte::Search::possible, |found| {
            let possible = indices(found.options()).collect();
            let forced = indices(found.forced()).collect();
            found.has_solution().then_some((possible, forced))
        })
    }

    /// The items, required options and forbidden options of a conflict.
    fn why(&self, py: Python<'_>) -> PyResult<(Option<[Indices; 3]>, Report)> {
        self.reported(py, gavotte::Search::why, |found| {
            let found = found.as_ref()?;
            let items = found.items().iter().map(|item| item.index()).collect();
            Some([items, indices(found.required()).collect(), indices(found.forbidden()).collect()])
        })
    }

    /// The fields of Python's `Estimate`, in their order. An unknown figure is `None`.
    fn estimate(&self, py: Python<'_>) -> PyResult<EstimateFields> {
        let estimate = self.unless_interrupted(py, gavotte::Search::estimate)?;
        let known = |figure: f64| (!figure.is_nan()).then_some(figure);
        Ok((
            known(estimate.solutions()),
            known(estimate.solutions_error()),
            known(estimate.seconds()),
            known(estimate.seconds_error()),
            known(estimate.log10_solutions()),
            estimate.exact().map(integer),
        ))
    }

    /// A best solution and, if it is proved so, all that are as good.
    fn optima(&self, py: Python<'_>, maximize: bool) -> PyResult<(Option<Covers>, Report)> {
        let signals =
            Signals::with_time_limit(self.time_limit).with_listener(self.listener.clone());
        let search = signals.watch(&self.search);
        let verb = || {
            let best = if maximize { search.maximize() } else { search.minimize() }?;
            let is_proved = best.stop().is_none() && best.so_far().solution().is_some();
            let ties = is_proved.then(|| search.ties(best.so_far())).transpose()?;
            Ok((ties, Report::from(best)))
        };
        let (ties, report) = py.detach(verb).map_err(exception)?;
        let report = Report { interruption: signals.raised(py), ..report };
        Ok((ties.map(|ties| self.iterator(ties, signals)), report))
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

    /// The job as the file has it, and the file, which is this run's alone.
    fn resume(&self, py: Python<'_>, job: &Job, path: PathBuf) -> PyResult<(Job, Checkpoint)> {
        let mut job = job.0.clone();
        let checkpoint = py.detach(|| self.search.resume(&mut job, path)).map_err(exception)?;
        Ok((Job(job), Checkpoint(Some(checkpoint))))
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
    fn iterator(&self, solutions: Solutions, signals: Signals) -> Covers {
        Covers::new(solutions, signals, self.may_start_threads)
    }

    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        verb: impl FnOnce(&gavotte::Search) -> Result<T, Error> + Send,
    ) -> PyResult<(T, Signals)> {
        let signals = Signals::default().with_listener(self.listener.clone());
        let search = signals.watch(&self.search);
        Ok((py.detach(|| verb(&search)).map_err(exception)?, signals))
    }

    fn reported<T: Send, U>(
        &self,
        py: Python<'_>,
        verb: impl FnOnce(&gavotte::Search) -> Result<Outcome<T>, Error> + Send,
        convert: impl FnOnce(&T) -> U,
    ) -> PyResult<(U, Report)> {
        let (outcome, signals) = self.detached(py, verb)?;
        Ok((convert(outcome.so_far()), signals.report(py, outcome.stop().is_none())))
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
