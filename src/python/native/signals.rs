//! Lets Python's signal handlers and a listener run during a search, and stop it.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use gavotte::{CancelToken, Progress, Search};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::report::{Report, integer};

/// Keeps the exception that a handler or the listener raised, which for Ctrl-C is
/// `KeyboardInterrupt`.
#[derive(Clone, Default)]
pub(crate) struct Signals {
    token: CancelToken,
    raised: Arc<OnceLock<Py<PyBaseException>>>,
    deadline: Option<Instant>,
    listener: Option<Arc<Py<PyAny>>>,
}

impl Signals {
    /// For a call of several searches, which share its time limit.
    pub(crate) fn with_time_limit(limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline, ..Self::default() }
    }

    pub(crate) fn with_listener(self, listener: Option<Arc<Py<PyAny>>>) -> Self {
        Self { listener, ..self }
    }

    /// Python runs handlers on its main thread alone, so this relies on progress being reported
    /// on the thread that called the verb.
    pub(crate) fn watch(&self, search: &Search) -> Search {
        let signals = self.clone();
        let search = search.clone().cancel_token(self.token.clone());
        search.on_progress(move |progress| {
            if !signals.poll() {
                signals.tell(progress);
            }
        })
    }

    fn tell(&self, progress: &Progress) {
        let Some(listener) = &self.listener else { return };
        let count = progress.count().map(integer);
        let figures = (count, progress.best(), progress.bound(), progress.share_done());
        Python::try_attach(|py| {
            if let Err(error) = listener.call1(py, figures) {
                self.stop_for(py, error);
            }
        });
    }

    /// Checks from outside the interpreter, and tells whether to stop.
    pub(crate) fn poll(&self) -> bool {
        // An interpreter that is shutting down has no use for the answer.
        let is_shutting_down = Python::try_attach(|py| self.check(py)).is_none();
        if is_shutting_down || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.token.cancel();
        }
        self.token.is_cancelled()
    }

    /// The report of a verb that gives its answer apart.
    pub(crate) fn report(&self, py: Python<'_>, complete: bool) -> Report {
        Report { complete, interruption: self.raised(py), ..Report::default() }
    }

    pub(crate) fn check(&self, py: Python<'_>) {
        if let Err(error) = py.check_signals() {
            self.stop_for(py, error);
        }
    }

    fn stop_for(&self, py: Python<'_>, error: PyErr) {
        self.raised.get_or_init(|| error.into_value(py));
        self.token.cancel();
    }

    pub(crate) fn raised(&self, py: Python<'_>) -> Option<Py<PyBaseException>> {
        self.raised.get().map(|raised| raised.clone_ref(py))
    }
}
