//! How far an optimisation has come. It is stored in jobs, for good.

use serde::{Deserialize, Serialize};

use super::incumbents::Incumbents;
use super::objective::Objective;
use crate::count::Count;
use crate::parts::Saved;
use crate::problem::Solution;
use crate::search::Frontier;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OptimizeState {
    /// Best first.
    #[serde(with = "crate::problem::as_lists")]
    pub best: Vec<Solution>,
    /// The solutions that an exhaustive search has visited.
    #[serde(with = "crate::count::as_decimal")]
    pub visited: Count,
    /// Where a solution that belongs in `best` may still be missing.
    pub(super) left: Vec<Frontier>,
    /// A cost that no missing solution beats. There is none before the first run.
    pub(super) limit: Option<i64>,
    pub(super) round: Option<Round>,
    /// The states of the independent parts of what is left, if it is being searched by those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Saved<OptimizeState>>,
}

/// A search of all that is left for the solutions that are as good as `aim`, or better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Round {
    pub aim: i64,
    /// Where one of those may still be missing.
    pub left: Vec<Frontier>,
}

impl OptimizeState {
    pub(crate) fn new(root: Frontier) -> Self {
        Self {
            best: Vec::new(),
            visited: Count::default(),
            left: vec![root],
            limit: None,
            round: None,
            parts: Vec::new(),
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.left.is_empty()
    }

    /// Whether no run has given it a ceiling yet.
    pub(super) fn is_fresh(&self) -> bool {
        self.limit.is_none()
    }

    pub(super) fn finish(&mut self) {
        self.left.clear();
        self.parts.clear();
        self.limit = None;
        self.round = None;
    }

    /// The fraction that is left of the search, of its present round, or of the part that is
    /// furthest from its end.
    pub(crate) fn fraction_left(&self) -> f64 {
        let left = self.round.as_ref().map_or(&self.left, |round| &round.left);
        let of_parts = self.parts.iter().map(|saved| saved.state.fraction_left()).reduce(f64::max);
        of_parts.unwrap_or_else(|| left.iter().map(Frontier::fraction).sum())
    }

    /// A cost that no solution beats, if one is known and a solution may exist.
    pub(crate) fn bound(&self, objective: Objective) -> Option<i64> {
        let best = self.best.first().map(Solution::cost);
        if self.is_finished() {
            return best;
        }
        let limit = self.limit?;
        Some(best.map_or(limit, |best| better(objective, best, limit)))
    }

    /// No missing solution scores more.
    pub(super) fn ceiling(&self, objective: Objective) -> i64 {
        self.limit.map_or(i64::MAX, |cost| objective.score(cost))
    }

    pub(super) fn lower_ceiling(&mut self, objective: Objective, score: i64) {
        self.limit = Some(objective.cost(score.min(self.ceiling(objective))));
    }

    /// Whether all that a stored state refers to exists in a problem with `option_count` options.
    pub(crate) fn fits(&self, option_count: usize) -> bool {
        let in_round = self.round.iter().flat_map(|round| &round.left);
        (self.left.iter().chain(in_round)).all(|left| left.fits(option_count))
    }

    /// Keeps the best of its own solutions and these.
    pub(crate) fn offer(&mut self, objective: Objective, solutions: &[Solution]) {
        let mut all = std::mem::take(&mut self.best);
        all.extend_from_slice(solutions);
        self.best = Incumbents::new(objective, all).take_solutions();
    }

    /// The state of one part of a split. The first part carries what must be counted once.
    pub(crate) fn part(&self, piece: Frontier, is_first: bool) -> Self {
        let mut part = Self::new(piece);
        part.best.clone_from(&self.best);
        part.limit = self.limit;
        if is_first {
            part.visited = self.visited.clone();
        }
        part
    }

    /// Takes in another part of the same split, finished or not. Rounds under way are given up.
    pub(crate) fn merge(&mut self, objective: Objective, other: Self) {
        self.offer(objective, &other.best);
        self.visited += &other.visited;
        if self.is_finished() {
            self.limit = other.limit;
            self.round = other.round;
        } else if !other.is_finished() {
            self.limit = self.limit.zip(other.limit).map(|(a, b)| better(objective, a, b));
            self.round = None;
        }
        self.left.extend(other.left);
        self.parts.clear();
    }
}

/// The better of two costs.
fn better(objective: Objective, one: i64, other: i64) -> i64 {
    std::cmp::max_by_key(one, other, |&cost| objective.score(cost))
}
