//! Lists the solutions that reach a threshold. The method that proved it best is the one that suits
//! the problem, so that decides how.

use super::best::ByTheTable;
use super::ties_by_parts::TiesByParts;
use crate::count::{FromDiagram, TieLister};
use crate::engine::Engine;
use crate::optimize::{ListedTies, Strategy, Threshold, TreeTies};
use crate::problem::Solution;
use crate::search::{Method, MethodId, Next, Stats, Stream, Task};

pub(crate) fn ties(task: Task, threshold: Threshold, prover: Option<MethodId>) -> Box<dyn Stream> {
    match prover.unwrap_or(MethodId::BranchAndBound) {
        bound @ (MethodId::BranchAndBound | MethodId::Dense | MethodId::Simplex) => {
            let subsolves = ByTheTable.subsolves(&task.settings);
            Box::new(TreeTies::new(&task, threshold, bound, subsolves))
        }
        MethodId::Sweep => Box::new(SweptTies::new(task, threshold)),
        MethodId::Parts | MethodId::Dominance => Box::new(TiesByParts::new(task, threshold)),
        _ => Box::new(ListedTies::new(task, threshold)),
    }
}

/// Reads the ties from a diagram, or walks the tree if that no longer fits the memory.
struct SweptTies {
    task: Task,
    threshold: Threshold,
    sweep: Option<FromDiagram<TieLister>>,
    tree: Option<Box<dyn Stream>>,
    stats: Stats,
}

impl SweptTies {
    fn new(task: Task, threshold: Threshold) -> Self {
        let lister = TieLister::new(threshold.objective.maximize, threshold.cost);
        let sweep = Some(FromDiagram::new(&task, lister));
        Self { task, threshold, sweep, tree: None, stats: Stats::default() }
    }
}

impl Stream for SweptTies {
    fn step(&mut self) -> Next<Solution> {
        let Some(sweep) = &mut self.sweep else {
            return self.tree.as_mut().map_or(Next::Exhausted, |tree| tree.step());
        };
        match sweep.run(self.task.settings.slice) {
            next @ (Next::Found(_) | Next::NotYet) => return next,
            Next::Exhausted => self.stats.finish(MethodId::Sweep, Engine::Auto),
            // It retires only before its first solution.
            Next::Retire => self.tree = Some(ties(self.task.clone(), self.threshold, None)),
        }
        self.stats.add_method(MethodId::Sweep, sweep);
        self.sweep = None;
        Next::NotYet
    }

    fn fraction_left(&self) -> f64 {
        self.tree.as_ref().map_or(1.0, |tree| tree.fraction_left())
    }

    fn stats(&self) -> Stats {
        let mut stats = self.stats;
        if let Some(sweep) = &self.sweep {
            stats.add_method(MethodId::Sweep, sweep);
        }
        if let Some(tree) = &self.tree {
            stats.merge(&tree.stats());
        }
        stats
    }
}
