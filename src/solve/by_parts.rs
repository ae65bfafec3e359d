//! One solution from a search of each independent part, or none if any part has none.
//!
//! A search of the whole solves one part again for each failure in another.

use std::collections::VecDeque;

use crate::parts::{Partition, Parts, Residual, WORK_PER_ENTRY};
use crate::problem::Solution;
use crate::search::{Method, Next, Stats, Stream, Task};

/// It gives one solution at most, so it is exhausted only if there is none.
pub(crate) struct ByParts {
    task: Task,
    /// There are none if the problem does not fall apart, or once their solution is given.
    parts: Option<Parts>,
    solutions: Vec<Option<Solution>>,
    /// The parts without a solution, which take turns. A search begins at its first turn.
    queue: VecDeque<(usize, Option<Box<dyn Stream>>)>,
    /// The rows of the searches that have ended.
    ended: Stats,
    work: u64,
}

impl ByParts {
    /// Parts of up to `small` options give a search no trouble, so it needs two that are larger.
    pub(crate) fn new(task: &Task, small: usize) -> Self {
        let parts = Residual::new(&task.model, &task.scope).and_then(|residual| {
            let partition = Partition::new(&residual, small);
            (partition.large_count > 1).then(|| Parts::new(residual, &partition))
        });
        let part_count = parts.as_ref().map_or(0, |parts| parts.list.len());
        Self {
            task: task.on_one_thread().without_memo(),
            parts,
            solutions: vec![None; part_count],
            queue: (0..part_count).map(|part| (part, None)).collect(),
            ended: Stats::default(),
            work: WORK_PER_ENTRY * (task.model.item_count() + task.model.entry_count()) as u64,
        }
    }
}

impl Method<Solution> for ByParts {
    fn run(&mut self, _fuel: u64) -> Next<Solution> {
        let Some(parts) = &self.parts else { return Next::Retire };
        let Some((part, search)) = self.queue.pop_front() else {
            let whole = parts.join(self.solutions.iter().flatten());
            self.parts = None;
            return Next::Found(whole);
        };
        let mut search = search.unwrap_or_else(|| self.task.about(&parts.list[part].model).list(1));
        let before = search.work();
        let next = search.step();
        self.work += search.work() - before;
        match next {
            Next::NotYet | Next::Retire => self.queue.push_back((part, Some(search))),
            Next::Found(solution) => {
                self.solutions[part] = Some(solution);
                self.ended.add_rows(&search.stats());
            }
            Next::Exhausted => {
                self.ended.add_rows(&search.stats());
                return Next::Exhausted;
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn nodes(&self) -> u64 {
        self.solutions.len() as u64
    }

    fn nested(&self) -> Option<Stats> {
        let mut stats = self.ended;
        for search in self.queue.iter().filter_map(|(_, search)| search.as_ref()) {
            stats.add_rows(&search.stats());
        }
        Some(stats)
    }
}
