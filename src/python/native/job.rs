//! A job as an immutable value, so that a task which is run twice starts the same both times.

use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::report::Report;

#[pyclass(module = "gavotte._native", frozen)]
pub(crate) struct Job(pub(crate) gavotte::Job);

#[pymethods]
impl Job {
    #[new]
    fn new(stored: &[u8]) -> PyResult<Self> {
        gavotte::Job::from_bytes(stored).map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.to_bytes(),)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[staticmethod]
    fn merge(parts: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        let parts = parts.iter().map(|part| part.0.clone());
        gavotte::Job::merge(parts).map(Self).map_err(exception)
    }

    #[getter]
    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    fn with_best_of(&self, other: &Self) -> PyResult<Self> {
        let mut job = self.0.clone();
        job.share_best(&other.0).map_err(exception)?;
        Ok(Self(job))
    }

    fn report(&self) -> Report {
        let counted = self.0.count().map(Report::from);
        let report = counted.or_else(|| self.0.best().map(Report::from));
        report.expect("a job counts or optimises")
    }
}

/// The file of a job, which no other run can write until it is closed.
#[pyclass(module = "gavotte._native")]
pub(crate) struct Checkpoint(pub(crate) Option<gavotte::Checkpoint>);

#[pymethods]
impl Checkpoint {
    fn save(&mut self, py: Python<'_>, job: &Job) -> PyResult<()> {
        let checkpoint = self.0.as_mut().ok_or_else(|| invalid("the checkpoint is closed"))?;
        py.detach(|| checkpoint.save(&job.0)).map_err(exception)
    }

    /// A traceback can keep this object alive for long after its run.
    fn close(&mut self) {
        self.0 = None;
    }
}
