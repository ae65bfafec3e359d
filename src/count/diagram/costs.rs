//! The readers for the best solutions, which are the shortest or the longest paths.
//!
//! Each node knows the best cost of a path from it to the goal. An edge's *loss* is how much worse
//! the best path through it is. The losses along a path add up to its distance from the optimum.

use std::collections::BTreeSet;

use super::{Diagram, GOAL, Lister, Meter, Reader};
use crate::count::memory::Full;
use crate::count::sweep::Edge;
use crate::problem::Solution;
use crate::search::Next;

const WORK_PER_EDGE: u64 = 4;
const WORK_PER_CANDIDATE: u64 = 60;

/// The best cost of a path from each node to the goal. Such a path is part of a solution, so its
/// cost cannot overflow.
struct BestCosts {
    maximize: bool,
    of_node: Vec<i64>,
}

impl BestCosts {
    fn new(maximize: bool) -> Self {
        Self { maximize, of_node: Vec::new() }
    }

    /// Works on, and says whether it has reached the root.
    fn complete(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<bool, Full> {
        if self.of_node.is_empty() {
            meter.memory.reserve(&mut self.of_node, diagram.edges.len())?;
            self.of_node.push(0);
        }
        while self.of_node.len() < diagram.edges.len() {
            if !meter.has_fuel() {
                return Ok(false);
            }
            let edges = diagram.edges.get(self.of_node.len());
            let costs = edges.iter().map(|&edge| self.through(diagram, edge));
            let best = if self.maximize { costs.max() } else { costs.min() };
            self.of_node.push(best.expect("no node is a dead end"));
            meter.work += WORK_PER_EDGE * edges.len() as u64;
        }
        Ok(true)
    }

    /// The best cost of a path to the goal that begins with `edge`.
    fn through(&self, diagram: &Diagram, edge: Edge) -> i64 {
        let own = edge.option().map_or(0, |option| diagram.model.cost(option));
        own + self.of_node[edge.to as usize]
    }

    fn loss(&self, diagram: &Diagram, from: u32, edge: Edge) -> u64 {
        self.through(diagram, edge).abs_diff(self.of_node[from as usize])
    }

    fn optimum(&self, diagram: &Diagram) -> i64 {
        let taken: i64 = diagram.taken.iter().map(|&option| diagram.model.cost(option)).sum();
        taken + self.of_node[diagram.root() as usize]
    }
}

/// Lists the solutions that are as good as a cost, or better.
pub(crate) struct TieLister {
    costs: BestCosts,
    worst_cost: i64,
    lister: Lister,
}

impl TieLister {
    pub(crate) fn new(maximize: bool, worst_cost: i64) -> Self {
        Self { costs: BestCosts::new(maximize), worst_cost, lister: Lister::default() }
    }
}

impl Reader<Solution> for TieLister {
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<Solution>, Full> {
        let Self { costs, worst_cost, lister } = self;
        if !costs.complete(diagram, meter)? {
            return Ok(Next::NotYet);
        }
        let optimum = costs.optimum(diagram);
        let falls_short =
            if costs.maximize { optimum < *worst_cost } else { optimum > *worst_cost };
        if falls_short {
            return Ok(Next::Exhausted);
        }
        let slack = optimum.abs_diff(*worst_cost);
        Ok(lister.next_within(diagram, meter, slack, |from, edge| costs.loss(diagram, from, edge)))
    }
}

/// Gives the best few solutions, best first, and is then exhausted (Lawler's method).
///
/// A node's *usual* edge is its first with no loss. A path is known by its *detours*, the other
/// edges that it takes. Each path that is given makes candidates of those with one detour more,
/// after its last. So each path comes up once, and after all that are better.
pub(crate) struct Ranker {
    costs: BestCosts,
    wanted: usize,
    /// The last detour of each path that has been given. The first path has none.
    given: Vec<Option<Detour>>,
    candidates: BTreeSet<Detour>,
}

/// The last detour of a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Detour {
    /// The loss of the whole path.
    loss: u64,
    /// The rank of the path that has all the earlier detours.
    parent: usize,
    node: u32,
    edge: usize,
}

impl Ranker {
    pub(crate) fn new(maximize: bool, wanted: usize) -> Self {
        let costs = BestCosts::new(maximize);
        Self { costs, wanted, given: Vec::new(), candidates: BTreeSet::new() }
    }

    /// Follows the path that ends its detours with `last`, and notes the candidates that it makes.
    fn follow(&mut self, last: Option<Detour>, diagram: &Diagram, meter: &mut Meter) -> Solution {
        let rank = self.given.len();
        self.given.push(last);
        let path_loss = last.map_or(0, |detour| detour.loss);
        let mut detours = Vec::from_iter(std::iter::successors(last, |it| self.given[it.parent]));
        let mut path = Vec::new();
        let mut node = diagram.root();
        while node != GOAL {
            let edges = &diagram.edges[node];
            meter.work += WORK_PER_EDGE * edges.len() as u64;
            let taken = if let Some(detour) = detours.pop_if(|detour| detour.node == node) {
                detour.edge
            } else {
                let usual =
                    edges.iter().position(|&edge| self.costs.loss(diagram, node, edge) == 0);
                let usual = usual.expect("some edge is the best");
                for edge in (0..edges.len()).filter(|&edge| detours.is_empty() && edge != usual) {
                    let loss = path_loss + self.costs.loss(diagram, node, edges[edge]);
                    self.consider(Detour { loss, parent: rank, node, edge }, meter);
                }
                usual
            };
            path.push(edges[taken]);
            node = edges[taken].to;
        }
        let solution = diagram.solution(path.into_iter());
        debug_assert_eq!(solution.cost().abs_diff(self.costs.optimum(diagram)), path_loss);
        meter.work += Solution::work(solution.options().len());
        solution
    }

    /// Keeps no more candidates than there are places left.
    fn consider(&mut self, candidate: Detour, meter: &mut Meter) {
        if self.given.len() + self.candidates.len() >= self.wanted {
            if self.candidates.last().is_none_or(|worst| worst.loss <= candidate.loss) {
                return;
            }
            self.candidates.pop_last();
        }
        self.candidates.insert(candidate);
        meter.work += WORK_PER_CANDIDATE;
    }
}

impl Reader<Solution> for Ranker {
    fn read(&mut self, diagram: &Diagram, meter: &mut Meter) -> Result<Next<Solution>, Full> {
        if !self.costs.complete(diagram, meter)? {
            return Ok(Next::NotYet);
        }
        let next = self.candidates.pop_first();
        if next.is_none() && !self.given.is_empty() {
            return Ok(Next::Exhausted);
        }
        Ok(Next::Found(self.follow(next, diagram, meter)))
    }
}
