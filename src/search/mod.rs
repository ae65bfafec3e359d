//! The one search loop, and what it is used for: listing, counting and estimating.

mod count;
mod counter;
mod enumerate;
mod estimate;
mod frontier;
mod limits;
mod memo;
mod plain;
mod pool;
mod probe;
mod race;
mod relay;
mod split;
mod walk;

use std::sync::Arc;

pub use count::Count;
pub(crate) use count::as_decimal;
pub(crate) use counter::{Tally, count};
pub(crate) use enumerate::{Enumeration, FEW, Next};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub(crate) use frontier::Frontier;
pub use limits::{CancelToken, Stop};
pub(crate) use limits::{Limits, Ticker};
pub(crate) use pool::{Explored, WATCH_INTERVAL, Worker, explore};
pub(crate) use split::split;
pub(crate) use walk::{Pause, Visitor, Walk};

use crate::engine::{Auto, Engine};
use crate::problem::Model;

/// How a search is to be run. Its answer does not depend on this, unless it is stopped.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub engine: Engine,
    pub threads: usize,
    pub seed: Option<u64>,
    pub memo_size: usize,
    pub limits: Limits,
    /// The work between two looks at the limits and at the other threads.
    pub slice: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            threads: 1,
            seed: None,
            memo_size: 1 << 30,
            limits: Limits::default(),
            slice: 400_000,
        }
    }
}

impl Settings {
    pub(crate) fn tree(&self, model: &Arc<Model>) -> Auto {
        Auto::new(model, self.engine, self.seed)
    }
}

/// What a search did. The figures repeat on one thread, but may differ between releases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub(crate) engine: Engine,
    pub(crate) nodes: u64,
}

impl Stats {
    /// The engine that gave the answer, or [`Engine::Auto`] if there was nothing left to search.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The nodes of the search tree that were visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
