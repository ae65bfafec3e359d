//! A search with all its solutions, and the answers that follow from them.

use super::{Spec, indices};
use crate::{Best, Goal, Job, OptionId, Search};

pub(crate) const GOALS: [Goal; 3] = [Goal::Count, Goal::Minimize, Goal::Maximize];

pub(crate) struct Case {
    pub seed: u64,
    pub spec: Spec,
    pub search: Search,
    pub solutions: Vec<Vec<usize>>,
    top: usize,
}

/// Small random problems. Some require or forbid options, and some shuffle their ties.
pub(crate) fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|seed| Case::new(seed, Spec::small(seed)))
}

impl Case {
    pub(crate) fn new(seed: u64, spec: Spec) -> Self {
        let solutions = spec.brute_force();
        Self::with_solutions(seed, spec, solutions)
    }

    /// For a problem that is too large for brute force. Its `solutions` must be sorted.
    pub(crate) fn with_solutions(seed: u64, spec: Spec, mut solutions: Vec<Vec<usize>>) -> Self {
        let mut random = fastrand::Rng::with_seed(!seed);
        let top = [1, 1, 3, 50][random.usize(..4)];
        let mut search = spec.build().search().top(top).exhaustive(random.u8(..4) == 0);
        let odds = spec.options.len().max(40) as u32;
        for option in 0..spec.options.len() {
            match random.u32(..odds) {
                0 if spec.is_usable(option) => {
                    search = search.require(OptionId::new(option));
                    solutions.retain(|solution| solution.contains(&option));
                }
                1 => {
                    search = search.forbid(OptionId::new(option));
                    solutions.retain(|solution| !solution.contains(&option));
                }
                _ => {}
            }
        }
        if random.bool() {
            search = search.seed(seed);
        }
        Self { seed, spec, search, solutions, top }
    }

    /// For each option, the number of solutions that hold it.
    pub(crate) fn frequencies(&self) -> Vec<u64> {
        let holding = |option| self.solutions.iter().filter(|s| s.contains(&option)).count() as u64;
        (0..self.spec.options.len()).map(holding).collect()
    }

    /// The options that at least `least` solutions hold.
    pub(crate) fn held_by(&self, least: u64) -> Vec<OptionId> {
        let numbered = self.frequencies().into_iter().enumerate();
        numbered.filter(|&(_, times)| times >= least).map(|(at, _)| OptionId::new(at)).collect()
    }

    pub(crate) fn costs_best_first(&self, goal: Goal) -> Vec<i64> {
        let mut costs: Vec<i64> = self.solutions.iter().map(|s| self.spec.cost(s)).collect();
        costs.sort_unstable();
        if goal == Goal::Maximize {
            costs.reverse();
        }
        costs
    }

    pub(crate) fn assert_best(&self, best: &Best, goal: Goal) {
        let mut wanted = self.costs_best_first(goal);
        wanted.truncate(self.top);
        let mut found: Vec<_> = best.solutions().iter().map(indices).collect();
        let costs: Vec<i64> = found.iter().map(|solution| self.spec.cost(solution)).collect();
        assert_eq!(costs, wanted, "seed {} {goal:?}", self.seed);
        assert_eq!(best.bound(), wanted.first().copied(), "seed {}", self.seed);
        assert!(found.iter().all(|solution| self.solutions.contains(solution)));
        found.sort();
        found.dedup();
        assert_eq!(found.len(), wanted.len(), "seed {}", self.seed);
        if let Some(visited) = best.visited() {
            assert_eq!(*visited, self.solutions.len() as u64, "seed {}", self.seed);
        }
    }

    pub(crate) fn assert_answered(&self, job: &Job) {
        match job.count() {
            Some(count) => {
                let wanted = self.solutions.len() as u64;
                assert_eq!(count.complete().unwrap(), wanted, "seed {}", self.seed);
            }
            None => self.assert_best(&job.best().unwrap().complete().unwrap(), job.goal()),
        }
    }

    pub(crate) fn assert_true_so_far(&self, job: &Job) {
        if let Some(count) = job.count() {
            assert!(count.so_far().to_u64().unwrap() <= self.solutions.len() as u64);
        } else if let Some(&optimum) = self.costs_best_first(job.goal()).first()
            && let Some(bound) = job.best().unwrap().so_far().bound()
        {
            let holds =
                if job.goal() == Goal::Maximize { bound >= optimum } else { bound <= optimum };
            assert!(holds, "seed {}: bound {bound}, optimum {optimum}", self.seed);
        }
    }
}
