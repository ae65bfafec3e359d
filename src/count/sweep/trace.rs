//! What a sweep keeps, and what it gives at its end.

use crate::count::Count;

#[derive(Clone)]
pub(in crate::count) enum Keeps {
    /// For each state, the number of ways to reach it.
    Counts,
    /// The same for a random few states of each step, which estimates the count without bias.
    Sample { states: usize, random: fastrand::Rng },
    /// Every transition.
    Edges,
}

pub(in crate::count) enum Swept {
    /// Also comes in place of a trace if there is no solution.
    Count(Count),
    Trace(Trace),
}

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

/// The transitions of a sweep, dead ends included. Nodes are named from 1, which is the root.
#[derive(Default)]
pub(in crate::count) struct Trace {
    /// The nodes that have edges, each after all that lead to it, and where its edges start.
    pub sources: Vec<(u32, u32)>,
    pub edges: Vec<Edge>,
    pub last_name: u32,
    pub goal: u32,
    /// The options that every solution has beside those on its path.
    pub taken: Vec<u32>,
}

impl Trace {
    pub(super) fn new(taken: Vec<u32>) -> Self {
        Self { last_name: 1, taken, ..Self::default() }
    }

    pub(super) fn next_name(&self) -> u64 {
        u64::from(self.last_name) + 1
    }

    #[inline]
    pub(super) fn add(&mut self, from: u32, edge: Edge) {
        if self.sources.last().is_none_or(|&(source, _)| source != from) {
            self.sources.push((from, self.edges.len() as u32));
        }
        self.edges.push(edge);
        self.last_name = self.last_name.max(edge.to);
    }

    pub(in crate::count) fn bytes(&self) -> usize {
        size_of_val(&self.sources[..]) + size_of_val(&self.edges[..])
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.edges.len() > 1 << 31
    }
}
