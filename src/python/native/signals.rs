//! Lets Python's signal handlers run during a search, and stop it.

use std::sync::{Arc, OnceLock};

use gavotte::{CancelToken, Search};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

/// Keeps the exception that a handler raised, which for Ctrl-C is `KeyboardInterrupt`.
#[derive(Clone, Default)]
pub(crate) struct Signals {
    token: CancelToken,
    raised: Arc<OnceLock<Py<PyBaseException>>>,
}

impl Signals {
    /// Python runs handlers on its main thread alone, so this relies on progress being reported
    /// on the thread that called the verb.
    pub(crate) fn watch(&self, search: &Search) -> Search {
        let signals = self.clone();
        let search = search.clone().cancel_token(self.token.clone());
        search.on_progress(move |_| {
            // An interpreter that is shutting down has no use for the answer.
            Python::try_attach(|py| signals.check(py)).unwrap_or_else(|| signals.token.cancel());
        })
    }

    pub(crate) fn check(&self, py: Python<'_>) {
        if let Err(error) = py.check_signals() {
            self.raised.get_or_init(|| error.into_value(py));
            self.token.cancel();
        }
    }

    pub(crate) fn raised(&self, py: Python<'_>) -> Option<Py<PyBaseException>> {
        self.raised.get().map(|raised| raised.clone_ref(py))
    }
}
