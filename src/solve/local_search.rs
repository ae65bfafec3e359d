//! Local search as a way to one solution after another.

use super::Breakout;
use crate::problem::Solution;
use crate::search::{Method, Next, Task};

/// The options that are dropped from a solution, on the way to the next.
const DROPS: usize = 3;

/// It has no search if the scope contradicts itself.
pub(crate) struct LocalSearch(Option<Breakout>);

impl LocalSearch {
    pub(crate) fn new(task: &Task) -> Self {
        Self(Breakout::new(task))
    }
}

impl Method<Solution> for LocalSearch {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        let Some(search) = &mut self.0 else { return Next::Retire };
        let Some(solution) = search.search_until(search.work() + fuel) else { return Next::NotYet };
        search.drop_some(DROPS);
        Next::Found(solution)
    }

    fn work(&self) -> u64 {
        self.0.as_ref().map_or(0, Breakout::work)
    }

    fn nodes(&self) -> u64 {
        self.0.as_ref().map_or(0, Breakout::steps)
    }
}
