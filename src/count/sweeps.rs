//! Counts all the scopes that a job has left, with a sweep for each.

use std::sync::Arc;

use super::number::Tally;
use super::sweep::{Keeps, Sweep, Swept};
use crate::problem::Model;
use crate::search::{Frontier, Method, Next, Task};

pub(crate) struct Sweeps {
    model: Arc<Model>,
    max_bytes: usize,
    left: Vec<Frontier>,
    running: Option<Sweep>,
    tally: Tally,
    /// The work and the nodes of the sweeps that have ended.
    work: u64,
    nodes: u64,
}

impl Sweeps {
    pub(crate) fn new(task: &Task, left: Vec<Frontier>) -> Self {
        let model = Arc::clone(&task.model);
        let max_bytes = task.settings.memo_size;
        Self { model, max_bytes, left, running: None, tally: Tally::default(), work: 0, nodes: 0 }
    }
}

impl Method<Tally> for Sweeps {
    fn run(&mut self, fuel: u64) -> Next<Tally> {
        let Some(sweep) = &mut self.running else {
            let Some(mut frontier) = self.left.pop() else {
                return Next::Found(std::mem::take(&mut self.tally));
            };
            self.left.extend(frontier.keep_tip());
            self.running =
                Some(Sweep::new(&self.model, &frontier.scope(), Keeps::Counts, self.max_bytes));
            return Next::NotYet;
        };
        match sweep.run(fuel) {
            Next::Found(Swept::Count(count)) => self.tally.count += &count,
            Next::NotYet => return Next::NotYet,
            _ => return Next::Retire,
        }
        self.work += sweep.work();
        self.nodes += sweep.nodes();
        self.running = None;
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work + self.running.as_ref().map_or(0, Sweep::work)
    }

    fn nodes(&self) -> u64 {
        self.nodes + self.running.as_ref().map_or(0, Sweep::nodes)
    }

    fn work_left(&self) -> Option<f64> {
        self.running.as_ref().map_or(Some(0.0), Sweep::work_left)
    }
}
