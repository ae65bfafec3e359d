//! Logs the nogoods of clause learning, and lets the checker forget what the learner forgets.

use foldhash::HashMap;

use super::log::{Id, Log};
use super::{Case, Written};
use crate::engine::{Derived, Engine, Learned, Learner};
use crate::problem::Solution;
use crate::search::{Method, Next, Task};

/// The learner knows no costs, so it meets every solution, and the checker must keep a nogood for
/// each. After this many it retires, and leaves the proof to branch and bound.
const MAX_SOLUTIONS: u32 = 1000;

pub(crate) struct Learning<'a> {
    learner: Learner,
    log: Log<'a>,
    /// The nogoods that the checker holds and the learner may forget, with their options ascending.
    forgettable: HashMap<Vec<u32>, Id>,
    solutions: u32,
}

impl<'a> Learning<'a> {
    pub(crate) fn new(case: &'a Case<'a>) -> Self {
        let Task { model, scope, settings, .. } = case.task;
        let mut learner = Learner::new(model, scope, settings.seed);
        learner.keep_journal();
        Self { learner, log: Log::new(case), forgettable: HashMap::default(), solutions: 0 }
    }

    fn log_derived(&mut self) {
        for derived in self.learner.take_journal() {
            let (Derived::FromConflict(options) | Derived::Searched(options)) = &derived;
            let id = self.log.nogood(options);
            if matches!(derived, Derived::FromConflict(_)) && options.len() > 1 {
                self.forgettable.insert(ascending(options), id);
            }
        }
    }

    fn delete_forgotten(&mut self) {
        let stored = self.learner.stored_nogoods();
        if stored.len() >= self.forgettable.len() {
            return;
        }
        let mut forgotten = std::mem::take(&mut self.forgettable);
        self.forgettable.extend(stored.filter_map(|kept| forgotten.remove_entry(&ascending(kept))));
        // A hash map has no fixed order, and a proof should repeat.
        let mut ids: Vec<Id> = forgotten.into_values().collect();
        ids.sort_unstable();
        self.log.delete(ids);
    }
}

impl Method<Written> for Learning<'_> {
    fn run(&mut self, fuel: u64) -> Next<Written> {
        let learned = self.learner.run(fuel);
        self.log_derived();
        match learned {
            Learned::Exhausted => return self.log.conclude(),
            Learned::OutOfFuel => self.delete_forgotten(),
            Learned::Solution(chosen) => {
                let Case { claim, task, .. } = self.log.case;
                if let Err(error) = claim.withstands(&Solution::new(&task.model, &chosen)) {
                    return Next::Found(Err(error));
                }
                self.solutions += 1;
            }
        }
        if self.solutions > MAX_SOLUTIONS { Next::Retire } else { self.log.pause() }
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    fn nodes(&self) -> u64 {
        self.learner.nodes()
    }

    fn engine(&self) -> Engine {
        Engine::Learn
    }
}

fn ascending(options: &[u32]) -> Vec<u32> {
    let mut sorted = options.to_vec();
    sorted.sort_unstable();
    sorted
}
