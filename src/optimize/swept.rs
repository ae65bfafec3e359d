//! The best solutions of a narrow problem, read from the diagram of a sweep. It needs no bound.

use std::sync::Arc;

use super::incumbents::Incumbents;
use crate::count::{FromDiagram, Ranker};
use crate::search::{Method, Next, Task};

/// Offers the incumbents as many solutions as they have places, best first. None is then missing.
pub(crate) struct BestBySweep {
    ranking: FromDiagram<Ranker>,
    incumbents: Arc<Incumbents>,
}

impl BestBySweep {
    pub(crate) fn new(task: &Task, incumbents: Arc<Incumbents>) -> Self {
        let objective = incumbents.objective();
        let ranker = Ranker::new(objective.maximize, objective.top);
        Self { ranking: FromDiagram::new(task, ranker), incumbents }
    }
}

impl Method<()> for BestBySweep {
    fn run(&mut self, fuel: u64) -> Next<()> {
        let end = self.work().saturating_add(fuel);
        loop {
            match self.ranking.run(fuel) {
                Next::Found(solution) => self.incumbents.offer(solution),
                Next::NotYet => return Next::NotYet,
                Next::Exhausted => return Next::Exhausted,
                Next::Retire => return Next::Retire,
            }
            if self.work() >= end {
                return Next::NotYet;
            }
        }
    }

    fn work(&self) -> u64 {
        self.ranking.work()
    }

    fn nodes(&self) -> u64 {
        self.ranking.nodes()
    }

    fn work_left(&self) -> Option<f64> {
        self.ranking.work_left()
    }
}
