//! What a sweep keeps, and what it gives at its end.

use crate::count::Count;
use crate::count::memory::{Full, MemoryBudget};

/// The edges are numbered in 32 bits.
const MAX_EDGES: usize = 1 << 31;

#[derive(Clone)]
pub(in crate::count) enum Keeps {
    /// For each state, the number of ways to reach it.
    Counts,
    /// The same for about `states` random states of each step, which estimates the count without
    /// bias.
    Sample { states: usize, random: fastrand::Rng },
    /// Every transition.
    Edges,
}

pub(in crate::count) enum Swept {
    /// Also comes in place of the transitions if there is no solution.
    Count(Count),
    Transitions(Transitions),
}

/// A transition to the node `to`, which takes one option or none.
#[derive(Clone, Copy)]
pub(in crate::count) struct Edge {
    pub to: u32,
    pub option: u32,
}

impl Edge {
    pub(in crate::count) const NO_OPTION: u32 = u32::MAX;

    pub(in crate::count) fn option(self) -> Option<u32> {
        (self.option != Self::NO_OPTION).then_some(self.option)
    }
}

/// A node that has edges, and where they start among all edges.
#[derive(Clone, Copy)]
pub(in crate::count) struct Source {
    pub node: u32,
    pub first_edge: u32,
}

/// The graph of a sweep, dead ends included. Its nodes are the states, numbered as they appeared.
#[derive(Default)]
pub(in crate::count) struct Transitions {
    /// Each comes after all that lead to it.
    pub sources: Vec<Source>,
    pub edges: Vec<Edge>,
    pub last_node: u32,
    /// The node in which every solution ends.
    pub goal: u32,
    /// The options that every solution has beside those on its path.
    pub taken: Vec<u32>,
}

impl Transitions {
    pub(in crate::count) const ROOT: u32 = 1;

    pub(super) fn new(taken: Vec<u32>) -> Self {
        Self { last_node: Self::ROOT, taken, ..Self::default() }
    }

    /// The number that the next new state gets.
    pub(super) fn next_node(&self) -> u32 {
        self.last_node + 1
    }

    /// Adds an edge. Those of one node must come together.
    #[inline]
    pub(super) fn add(&mut self, from: u32, edge: Edge) {
        if self.sources.last().is_none_or(|source| source.node != from) {
            self.sources.push(Source { node: from, first_edge: self.edges.len() as u32 });
        }
        self.edges.push(edge);
        self.last_node = self.last_node.max(edge.to);
    }

    pub(in crate::count) fn bytes(&self) -> usize {
        size_of_val(&self.sources[..]) + size_of_val(&self.edges[..])
    }

    /// Has the system provide room for `more` edges.
    pub(super) fn allocate(&mut self, more: usize, budget: &MemoryBudget) -> Result<(), Full> {
        if self.edges.len() + more > MAX_EDGES {
            return Err(Full);
        }
        budget.allocate(&mut self.edges, more)?;
        budget.allocate(&mut self.sources, more)
    }
}
