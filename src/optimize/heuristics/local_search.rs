//! Local search under costs. It always tries to beat the best solution of any method.

use std::sync::Arc;

use crate::optimize::Incumbents;
use crate::search::{Method, Next, Task};
use crate::solve::Breakout;

pub(crate) struct CostLocalSearch {
    incumbents: Arc<Incumbents>,
    /// There is none if the scope contradicts itself.
    search: Option<Breakout>,
    /// The cost that the search is trying to beat.
    cost_to_beat: Option<i64>,
}

impl CostLocalSearch {
    pub(crate) fn new(task: &Task, incumbents: Arc<Incumbents>) -> Self {
        let maximize = incumbents.objective().maximize;
        let search = Breakout::new(task).map(|search| search.with_costs(maximize));
        Self { incumbents, search, cost_to_beat: None }
    }
}

impl Method<()> for CostLocalSearch {
    /// It has found something if it has beaten the best solution.
    fn run(&mut self, fuel: u64) -> Next<()> {
        let Some(search) = &mut self.search else { return Next::Retire };
        let end = search.work() + fuel;
        if self.incumbents.best_cost() != self.cost_to_beat
            && let Some(best) = self.incumbents.best()
        {
            search.move_to(&best);
            search.beat(best.cost());
            self.cost_to_beat = Some(best.cost());
        }
        let mut next = Next::NotYet;
        while let Some(solution) = search.search_until(end) {
            search.beat(solution.cost());
            self.cost_to_beat = Some(solution.cost());
            self.incumbents.offer(solution);
            next = Next::Found(());
        }
        next
    }

    fn work(&self) -> u64 {
        self.search.as_ref().map_or(0, Breakout::work)
    }

    fn nodes(&self) -> u64 {
        self.search.as_ref().map_or(0, Breakout::steps)
    }
}
