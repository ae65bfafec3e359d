//! The best solutions so far, shared by all threads.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::objective::Objective;
use crate::problem::{Model, Solution};
use crate::threads::lock;

const ALLOCATION_WORK: u64 = 50;

pub(crate) struct Incumbents {
    objective: Objective,
    /// A set, since rounds and threads find the same solution more than once.
    places: Mutex<BTreeSet<Place>>,
    bar: AtomicI64,
}

/// Ordered best first.
#[derive(PartialEq, Eq)]
struct Place {
    score: i64,
    solution: Solution,
}

impl Incumbents {
    pub(crate) fn new(objective: Objective, known: impl IntoIterator<Item = Solution>) -> Self {
        let incumbents =
            Self { objective, places: Mutex::default(), bar: AtomicI64::new(i64::MIN) };
        for solution in known {
            incumbents.offer(solution);
        }
        incumbents
    }

    fn places(&self) -> MutexGuard<'_, BTreeSet<Place>> {
        lock(&self.places)
    }

    /// A solution that scores less than this gets no place.
    pub(super) fn bar(&self) -> i64 {
        self.bar.load(Relaxed)
    }

    /// Offers the solution that these options make, and returns its score.
    /// It takes no lock and no memory unless it clears the bar.
    #[inline]
    pub(super) fn consider(&self, model: &Model, chosen: &[u32]) -> i64 {
        let cost = chosen.iter().map(|&option| model.cost(option)).sum();
        let score = self.objective.score(cost);
        if score >= self.bar() {
            self.offer(Solution::new(model, chosen));
        }
        score
    }

    pub(super) fn offer(&self, solution: Solution) {
        let score = self.objective.score(solution.cost());
        let top = self.objective.top;
        let mut places = self.places();
        if score < self.bar() {
            return;
        }
        places.insert(Place { score, solution });
        if places.len() > top {
            places.pop_last();
        }
        if places.len() == top
            && let Some(last) = places.last()
        {
            self.bar.store(last.score.saturating_add(1), Relaxed);
        }
    }

    /// Whether no solution of this score or less is wanted.
    pub(super) fn is_closed_to(&self, score: i64) -> bool {
        let places = self.places();
        places.len() == self.objective.top && places.last().is_some_and(|last| last.score >= score)
    }

    pub(super) fn best(&self) -> Option<Solution> {
        self.places().first().map(|place| place.solution.clone())
    }

    pub(super) fn best_cost(&self) -> Option<i64> {
        self.places().first().map(|place| place.solution.cost())
    }

    pub(crate) fn objective(&self) -> Objective {
        self.objective
    }

    /// The work of copying all the solutions.
    pub(super) fn copy_work(&self) -> u64 {
        let places = self.places();
        let length = places.first().map_or(0, |place| place.solution.options().len());
        places.len() as u64 * (ALLOCATION_WORK + length as u64)
    }

    /// Best first.
    pub(super) fn solutions(&self) -> Vec<Solution> {
        let places = self.places();
        places.iter().map(|place| place.solution.clone()).collect()
    }

    pub(super) fn take_solutions(&self) -> Vec<Solution> {
        let places = std::mem::take(&mut *self.places());
        places.into_iter().map(|place| place.solution).collect()
    }
}

impl Ord for Place {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.score, self.solution.options()).cmp(&(self.score, other.solution.options()))
    }
}

impl PartialOrd for Place {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
