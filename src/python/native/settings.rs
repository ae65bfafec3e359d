//! The settings of a search.

use std::path::PathBuf;
use std::time::Duration;

use gavotte::{OptionId, Search};
use pyo3::prelude::*;

/// The attributes of `gavotte._settings.Settings`, which has checked them.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    require: Vec<usize>,
    forbid: Vec<usize>,
    start: Option<Vec<usize>>,
    limit: Option<u64>,
    top: usize,
    pub(crate) threads: usize,
    seed: Option<u64>,
    time_limit: Option<f64>,
    memo_size: Option<usize>,
    checkpoint: Option<PathBuf>,
    /// A `gavotte._progress.Listener`.
    pub(crate) listener: Option<Py<PyAny>>,
}

impl Settings {
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    pub(crate) fn apply(&self, mut search: Search) -> Search {
        search = search.top(self.top).threads(self.threads);
        for &option in &self.require {
            search = search.require(OptionId::new(option));
        }
        for &option in &self.forbid {
            search = search.forbid(OptionId::new(option));
        }
        if let Some(options) = &self.start {
            search = search.start(options.iter().copied().map(OptionId::new));
        }
        if let Some(solutions) = self.limit {
            search = search.limit(solutions);
        }
        if let Some(seed) = self.seed {
            search = search.seed(seed);
        }
        if let Some(limit) = self.time_limit() {
            search = search.time_limit(limit);
        }
        if let Some(bytes) = self.memo_size {
            search = search.memo_size(bytes);
        }
        if let Some(path) = &self.checkpoint {
            search = search.checkpoint(path);
        }
        search
    }
}
