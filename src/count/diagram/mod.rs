//! A decision diagram of all solutions, made from the transitions of a sweep.
//!
//! Each path from the root to the goal is one solution, and no path is a dead end. So a *reader*
//! needs no search to list, draw or rank the solutions.

mod costs;
mod counts;
mod lister;
mod pruner;

use std::sync::Arc;

use super::memory::{Full, MemoryBudget};
use super::sweep::{Edge, Keeps, Sweep, Swept};
use crate::problem::{FlatLists, Model, Solution};
use crate::search::{Method, Next, Task};
pub(crate) use costs::{Ranker, TieLister};
pub(crate) use counts::{Drawer, FrequencyCounter};
pub(crate) use lister::Lister;
use pruner::Pruner;

const GOAL: u32 = 0;

/// An edge leads to a node of a lower number, and the root is the last.
pub(crate) struct Diagram {
    model: Arc<Model>,
    /// The options that every solution has beside those on its path.
    taken: Vec<u32>,
    edges: FlatLists<Edge>,
}

impl Diagram {
    fn root(&self) -> u32 {
        self.edges.len() as u32 - 1
    }

    /// The solution that a path from the root to the goal stands for.
    fn solution(&self, path: impl Iterator<Item = Edge>) -> Solution {
        let mut chosen = self.taken.clone();
        chosen.extend(path.filter_map(Edge::option));
        Solution::new(&self.model, &chosen)
    }
}

/// What the work after the sweep has taken, and may still take.
pub(crate) struct Meter {
    work: u64,
    /// The work at which the present turn ends.
    end: u64,
    memory: MemoryBudget,
}

impl Meter {
    fn has_fuel(&self) -> bool {
        self.work < self.end
    }
}

/// Answers a question from a finished diagram.
pub(crate) trait Reader<T>: Send {
    /// Works on until the `meter` has no fuel, or until it has something to say.
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<T>, Full>;
}

enum Stage {
    Sweeping,
    Pruning(Pruner),
    Reading,
}

/// Sweeps, prunes and then reads. It is exhausted without a find if there is no solution.
pub(crate) struct FromDiagram<R> {
    stage: Stage,
    sweep: Sweep,
    diagram: Diagram,
    reader: R,
    meter: Meter,
}

impl<R> FromDiagram<R> {
    pub(crate) fn of(task: &Task) -> Self
    where
        R: Default,
    {
        Self::new(task, R::default())
    }

    pub(crate) fn new(task: &Task, reader: R) -> Self {
        let max_bytes = task.settings.memo_size;
        let model = Arc::clone(&task.model);
        Self {
            stage: Stage::Sweeping,
            sweep: Sweep::new(&model, &task.scope, Keeps::Edges, max_bytes),
            diagram: Diagram { model, taken: Vec::new(), edges: FlatLists::default() },
            reader,
            meter: Meter { work: 0, end: 0, memory: MemoryBudget::new(max_bytes) },
        }
    }

    fn turn<T>(&mut self, fuel: u64) -> Result<Next<T>, Full>
    where
        R: Reader<T>,
    {
        let Self { stage, sweep, diagram, reader, meter } = self;
        meter.end = meter.work + fuel;
        match stage {
            Stage::Sweeping => match sweep.run(fuel) {
                Next::Found(Swept::Transitions(transitions)) => {
                    *stage = Stage::Pruning(Pruner::new(transitions, diagram, &mut meter.memory)?);
                }
                Next::Found(Swept::Count(_)) | Next::Exhausted => return Ok(Next::Exhausted),
                Next::Retire => return Ok(Next::Retire),
                Next::NotYet => {}
            },
            Stage::Pruning(pruner) => {
                if pruner.prune(diagram, meter)? {
                    meter.memory.give_back(pruner.bytes());
                    *stage = Stage::Reading;
                }
            }
            Stage::Reading => return reader.read(diagram, meter),
        }
        Ok(Next::NotYet)
    }
}

impl<T, R: Reader<T>> Method<T> for FromDiagram<R> {
    fn run(&mut self, fuel: u64) -> Next<T> {
        self.turn(fuel).unwrap_or(Next::Retire)
    }

    fn work(&self) -> u64 {
        self.sweep.work() + self.meter.work
    }

    fn nodes(&self) -> u64 {
        self.sweep.nodes()
    }

    fn work_left(&self) -> Option<f64> {
        self.sweep.work_left()
    }
}
