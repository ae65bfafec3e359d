//! A decision diagram of all solutions, made from the transitions of a sweep.
//!
//! Each path from the root to the goal is one solution, and no path is a dead end. Every node knows
//! how many paths lead on from it. So listing, sampling and frequencies need no search.

mod readers;

use std::sync::Arc;

use super::limbs;
use super::lists::Lists;
use super::sweep::{Edge, Keeps, Sweep, Swept, Trace};
use crate::problem::Model;
use crate::search::{Method, Next, Task};
pub(crate) use readers::{Drawer, FrequencyCounter, Lister};

const GOAL: u32 = 0;
const DEAD: u32 = u32::MAX;

/// An edge leads to a node of a lower number, and the root is the last.
pub(super) struct Diagram {
    model: Arc<Model>,
    /// The options that every solution has beside those on its path.
    taken: Vec<u32>,
    edges: Lists<Edge>,
    /// The number of paths from each node to the goal, without leading zeros.
    paths: Lists<u64>,
    /// The bytes that are left for a reader.
    room: usize,
}

impl Diagram {
    fn root(&self) -> u32 {
        self.edges.len() as u32 - 1
    }
}

/// Answers a question from a finished diagram.
pub(super) trait Reader<T>: Send {
    /// Works on for about `fuel` units, which it adds to `work`, or until it has something to say.
    fn read(&mut self, diagram: &Diagram, fuel: u64, work: &mut u64) -> Next<T>;
}

/// Goes through a trace backwards, and moves its live nodes into a diagram.
struct Pruner {
    trace: Trace,
    /// The number in the diagram for each name in the trace.
    numbers: Vec<u32>,
    /// The memory of the trace and the numbers, which is freed only at the end.
    bytes: usize,
    sum: Vec<u64>,
}

impl Pruner {
    fn new(mut trace: Trace, diagram: &mut Diagram) -> Self {
        diagram.taken = std::mem::take(&mut trace.taken);
        diagram.edges.push([]);
        diagram.paths.push([1]);
        let mut numbers = vec![DEAD; trace.last_name as usize + 1];
        numbers[trace.goal as usize] = GOAL;
        Self { bytes: trace.bytes() + size_of_val(&numbers[..]), trace, numbers, sum: Vec::new() }
    }

    /// Deals with one node, and returns the work. There is none when all are done.
    #[inline]
    fn step(&mut self, diagram: &mut Diagram) -> Option<u64> {
        let (name, start) = self.trace.sources.pop()?;
        let edges = self.trace.edges[start as usize..].iter();
        let mut work = 5 + 4 * edges.len();
        let renumbered = edges.map(|edge| Edge { to: self.numbers[edge.to as usize], ..*edge });
        let live = renumbered.filter(|edge| edge.to != DEAD);
        self.sum.clear();
        for edge in live.clone() {
            let paths = &diagram.paths[edge.to];
            self.sum.resize(self.sum.len().max(paths.len()), 0);
            if limbs::add(&mut self.sum, paths) {
                self.sum.push(1);
            }
            work += 10 + paths.len();
        }
        if !self.sum.is_empty() {
            diagram.edges.push(live);
            diagram.paths.push(self.sum.iter().copied());
            self.numbers[name as usize] = diagram.root();
        }
        self.trace.edges.truncate(start as usize);
        Some(work as u64)
    }
}

/// Sweeps, prunes and then reads. It finishes without a find if there is no solution.
pub(crate) struct FromDiagram<R> {
    sweep: Sweep,
    pruner: Option<Pruner>,
    diagram: Diagram,
    reader: R,
    work: u64,
}

impl<R> FromDiagram<R> {
    pub(crate) fn of(task: &Task) -> Self
    where
        R: Default,
    {
        Self::new(task, R::default())
    }

    pub(crate) fn new(Task { model, settings, scope, .. }: &Task, reader: R) -> Self {
        let ((edges, paths), room) = (Default::default(), settings.memo_size);
        let diagram = Diagram { model: Arc::clone(model), taken: Vec::new(), edges, paths, room };
        let sweep = Sweep::new(model, scope, Keeps::Edges, room);
        Self { sweep, pruner: None, diagram, reader, work: 0 }
    }
}

impl<T, R: Reader<T>> Method<T> for FromDiagram<R> {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let diagram = &mut self.diagram;
        if let Some(pruner) = &mut self.pruner {
            let end = self.work + fuel;
            while self.work < end
                && let Some(work) = pruner.step(diagram)
            {
                self.work += work;
            }
            let bytes = diagram.edges.bytes() + diagram.paths.bytes();
            if bytes + pruner.bytes > diagram.room || diagram.paths.total() > 1 << 31 {
                return Next::Retire;
            }
            if pruner.trace.sources.is_empty() {
                (self.pruner, diagram.room) = (None, diagram.room - bytes);
            }
            return Next::NotYet;
        }
        if diagram.edges.len() > 0 {
            return self.reader.read(diagram, fuel, &mut self.work);
        }
        match self.sweep.run(fuel) {
            Next::Found(Swept::Trace(trace)) => self.pruner = Some(Pruner::new(trace, diagram)),
            Next::Found(Swept::Count(_)) | Next::Exhausted => return Next::Exhausted,
            Next::Retire => return Next::Retire,
            Next::NotYet => {}
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.sweep.work() + self.work
    }

    fn nodes(&self) -> u64 {
        self.sweep.nodes()
    }

    fn work_left(&self) -> Option<f64> {
        self.sweep.work_left()
    }
}
