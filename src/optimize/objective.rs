//! What an optimisation is after. It is stored in jobs, for good.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Objective {
    pub maximize: bool,
    /// How many of the best solutions are wanted.
    pub top: usize,
    /// Whether every solution is visited, with no bound.
    pub exhaustive: bool,
}

impl Objective {
    /// Higher is better. Unlike `-cost`, `!cost` reverses the order of every `i64`.
    pub(super) fn score(self, cost: i64) -> i64 {
        if self.maximize { cost } else { !cost }
    }

    pub(super) fn cost(self, score: i64) -> i64 {
        self.score(score)
    }
}
