//! The iterator over solutions.

use std::process;
use std::sync::Mutex;

use gavotte::Solutions;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::report::{Report, indices};
use crate::signals::Signals;

/// An iterator that also ends when it is stopped. Its report tells the two apart.
#[pyclass(module = "gavotte._native")]
pub(crate) struct Covers {
    /// Never locked: the mutex only makes the class `Sync`. It is `None` only while being dropped.
    solutions: Option<Mutex<Solutions>>,
    /// The process that has the search's threads, if it may have any. A fork copies none of them.
    home: Option<u32>,
    signals: Signals,
    found: u64,
    is_stopped: bool,
}

impl Covers {
    pub(crate) fn new(solutions: Solutions, signals: Signals, may_start_threads: bool) -> Self {
        Self {
            solutions: Some(Mutex::new(solutions)),
            home: may_start_threads.then(process::id),
            signals,
            found: 0,
            is_stopped: false,
        }
    }

    fn has_lost_its_threads(&self) -> bool {
        self.home.is_some_and(|home| home != process::id())
    }
}

#[pymethods]
impl Covers {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        if self.has_lost_its_threads() {
            let message = "a search on several threads cannot go on in a forked process; \
                           begin a new one there";
            return Err(PyRuntimeError::new_err(message));
        }
        // Under `list()` no bytecode runs that would look at signals.
        self.signals.check(py);
        let solutions = self.solutions.as_mut().expect("it is not being dropped");
        let solutions = solutions.get_mut().expect("it is never locked");
        match py.detach(|| solutions.next()) {
            Some(Ok(solution)) => {
                self.found += 1;
                return PyList::new(py, indices(solution.options())).map(Some);
            }
            Some(Err(_)) => self.is_stopped = true,
            None => {}
        }
        Ok(None)
    }

    fn report(&self, py: Python<'_>) -> Report {
        Report { count: Some(self.found.into()), ..self.signals.report(py, !self.is_stopped) }
    }
}

impl Drop for Covers {
    fn drop(&mut self) {
        // Dropping the search would wait for threads that this process does not have.
        if self.has_lost_its_threads() {
            std::mem::forget(self.solutions.take());
        }
    }
}
