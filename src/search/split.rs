//! Splits the work left into pieces of similar size.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Settings;
use super::frontier::{Frontier, Step};
use super::probe::{ln_sum, probe};
use crate::engine::{Auto, Node, Tree};
use crate::problem::Model;

/// The probes that size up one piece end at whichever of these comes first.
const PROBES: u32 = 48;
const PROBE_WORK: u64 = 400_000;
/// A piece that goes deeper than this is too large to size up, and is judged by its fraction.
const PROBE_DEPTH: usize = 400;

/// Halves the largest piece until there are `wanted`, or nothing is left to halve.
pub(crate) fn split(
    model: &Arc<Model>,
    settings: &Settings,
    work: Vec<Frontier>,
    wanted: usize,
) -> Vec<Frontier> {
    let mut splitter = Splitter {
        tree: settings.tree(model),
        random: fastrand::Rng::with_seed(settings.seed.unwrap_or(0)),
    };
    let mut pieces: BinaryHeap<SizedFrontier> =
        work.into_iter().map(|f| splitter.size_up(f)).collect();
    let mut leaves = Vec::new();
    while pieces.len() + leaves.len() < wanted
        && settings.limits.reached().is_none()
        && let Some(SizedFrontier { frontier, .. }) = pieces.pop()
    {
        match splitter.halve(&frontier) {
            Some(halves) => pieces.extend(halves.map(|half| splitter.size_up(half))),
            None => leaves.push(frontier),
        }
    }
    // Largest first is the order in which a queue of workers finishes soonest.
    let pieces = pieces.into_sorted_vec().into_iter().rev();
    pieces.map(|piece| piece.frontier).chain(leaves).collect()
}

struct Splitter {
    tree: Auto,
    random: fastrand::Rng,
}

impl Splitter {
    /// Returns `None` if the frontier is a single leaf.
    fn halve(&mut self, frontier: &Frontier) -> Option<[Frontier; 2]> {
        if let Some(halves) = frontier.split_at_fork() {
            return Some(halves);
        }
        self.tree.start(&frontier.scope());
        let Node::Branch(branches) = self.tree.open() else {
            return None;
        };
        let mut forked = frontier.clone();
        forked.tip_fraction /= f64::from(branches);
        let others = frontier.tip_fraction - forked.tip_fraction;
        forked.steps.push(Step::Fork(self.tree.next()?, others));
        forked.split_at_fork()
    }

    fn size_up(&mut self, frontier: Frontier) -> SizedFrontier {
        // A piece that cannot be sized up goes before all that can.
        let beyond_any_size = f64::MAX * frontier.fraction().min(1.0);
        let ln_nodes = self.ln_nodes(&frontier).unwrap_or(beyond_any_size);
        SizedFrontier { ln_nodes, frontier }
    }

    /// The logarithm of the estimated number of nodes under a frontier.
    fn ln_nodes(&mut self, frontier: &Frontier) -> Option<f64> {
        // Forks cost nothing to cut at, and hide scopes that a probe would not see.
        if frontier.split_at_fork().is_some() {
            return None;
        }
        let mut ln_total = f64::NEG_INFINITY;
        let mut probes = 0;
        let work_limit = self.tree.work() + PROBE_WORK;
        while probes < PROBES && self.tree.work() < work_limit {
            let probe = probe(&mut self.tree, frontier, PROBE_DEPTH, &mut self.random);
            if !probe.ends_at_leaf {
                return None;
            }
            ln_total = ln_sum(ln_total, ln_sum(probe.ln_nodes_above, probe.ln_weight));
            probes += 1;
        }
        Some(ln_total - f64::from(probes).ln())
    }
}

/// Ordered by size.
struct SizedFrontier {
    ln_nodes: f64,
    frontier: Frontier,
}

impl Ord for SizedFrontier {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ln_nodes.total_cmp(&other.ln_nodes)
    }
}

impl PartialOrd for SizedFrontier {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SizedFrontier {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SizedFrontier {}
