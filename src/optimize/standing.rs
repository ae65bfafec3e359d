//! What an optimisation is after, and how far it has come. Both are stored in jobs.

use serde::{Deserialize, Serialize};

use crate::problem::Solution;
use crate::search::{Count, Frontier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Objective {
    pub maximize: bool,
    /// How many of the best solutions are wanted.
    pub top: usize,
    /// Whether every solution is visited, with no bound.
    pub exhaustive: bool,
}

impl Objective {
    /// Higher is better.
    pub(super) fn score(self, cost: i64) -> i128 {
        i128::from(cost) * if self.maximize { 1 } else { -1 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// Best first.
    #[serde(with = "crate::problem::as_lists")]
    pub best: Vec<Solution>,
    /// The solutions that an exhaustive search has visited.
    #[serde(with = "crate::search::as_decimal")]
    pub visited: Count,
    pub(super) left: Vec<Frontier>,
}

impl Standing {
    pub(crate) fn new(root: Frontier) -> Self {
        Self {
            best: Vec::new(),
            visited: Count::default(),
            left: vec![root],
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.left.is_empty()
    }

    /// The share of the search that is left, for progress reports.
    pub(crate) fn share_left(&self) -> f64 {
        self.left.iter().map(Frontier::share).sum()
    }

    /// A cost that no solution beats, if one is known and a solution may exist.
    pub(crate) fn bound(&self, _objective: Objective) -> Option<i64> {
        let best = self.best.first().map(Solution::cost);
        best.filter(|_| self.is_finished())
    }

    /// Whether all that a stored standing refers to exists in a problem with so many options.
    pub(crate) fn fits(&self, option_count: usize) -> bool {
        self.left.iter().all(|left| left.fits(option_count))
    }

    /// Keeps a solution if it is among the best, and not yet known.
    pub(crate) fn offer(&mut self, objective: Objective, solution: &Solution) {
        let score = objective.score(solution.cost());
        let place = (self.best).partition_point(|known| objective.score(known.cost()) >= score);
        if place < objective.top && !self.best[..place].contains(solution) {
            self.best.insert(place, solution.clone());
            self.best.truncate(objective.top);
        }
    }

    /// The scopes that a split must share out.
    pub(crate) fn work_to_split(&self) -> Vec<Frontier> {
        self.left.clone()
    }

    /// The standing of one part of a split. The first part carries what must be counted once.
    pub(crate) fn part(&self, piece: Frontier, is_first: bool) -> Self {
        let mut part = Self::new(piece);
        part.best.clone_from(&self.best);
        if is_first {
            part.visited = self.visited.clone();
        }
        part
    }

    /// Takes in another part of the same split, finished or not.
    pub(crate) fn merge(&mut self, objective: Objective, other: Self) {
        (other.best.iter()).for_each(|solution| self.offer(objective, solution));
        self.visited += &other.visited;
        self.left.extend(other.left);
    }
}
