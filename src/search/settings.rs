//! How a search is to be run. Its answer does not depend on this, unless it is stopped.

use std::sync::Arc;

use super::{Limits, Switches};
use crate::engine::{Auto, Engine};
use crate::problem::Model;

/// In bytes.
const DEFAULT_MEMO_SIZE: usize = 1 << 30;
/// This much work takes about 0.4 ms.
const SLICE: u64 = 400_000;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub engine: Engine,
    pub threads: usize,
    pub seed: Option<u64>,
    pub memo_size: usize,
    /// Whether it is one of a long run of small searches.
    pub is_one_of_many: bool,
    pub limits: Limits,
    pub switches: Switches,
    /// The work between two looks at the limits, the other threads and the other methods.
    pub slice: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            threads: 1,
            seed: None,
            memo_size: DEFAULT_MEMO_SIZE,
            is_one_of_many: false,
            limits: Limits::default(),
            switches: Switches::default(),
            slice: SLICE,
        }
    }
}

impl Settings {
    pub(crate) fn tree(&self, model: &Arc<Model>) -> Auto {
        Auto::new(model, self.engine, self.seed)
    }
}
