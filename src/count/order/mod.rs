//! Searches for an order of the pivots that keeps a sweep narrow (a path decomposition).
//!
//! The *width* at a step is the information in the items that are open there. A sweep's cost is
//! exponential in it, so the search goes on beside the sweep, with ever wider beams. The connected
//! parts of a problem come one after another, and each is improved by itself.

mod beam;
mod graph;

use std::collections::BinaryHeap;

use fastrand::Rng;

use super::instance::Instance;
use graph::{Graph, step_cost};

/// The first attempts are greedy and straight in turn. Each later one has a wider beam.
const QUICK_ATTEMPTS: u32 = 4;
const BEAM_GROWTH: f64 = 1.6;
/// An attempt cannot pause, so the search ends at one that needs more work than this.
const MAX_ATTEMPT_WORK: u64 = 150_000_000;
/// Nor can the making of the graphs, which visits each pair of items in each option.
const MAX_PAIRS: usize = 40_000_000;
/// A part whose steps cost no more than this each is not worth improving.
const TRIVIAL_STEP: f64 = 8.0;

#[derive(Clone, Default)]
pub(super) struct Order {
    pub pivots: Vec<u32>,
    /// The width before each of them.
    pub widths: Vec<f32>,
}

/// The guessed cost of steps of these widths, in no unit.
pub(super) fn cost(widths: &[f32]) -> f64 {
    widths.iter().copied().map(step_cost).sum()
}

struct Part {
    graph: Graph,
    /// Where it stands in the whole order.
    start: usize,
    cost: f64,
    attempts: u32,
    work: u64,
}

pub(super) struct Orderer {
    best: Order,
    parts: Vec<Part>,
    /// The parts that may still improve, by their cost for the work spent on them.
    queue: BinaryHeap<(u64, usize)>,
    random: Rng,
    pub work: u64,
}

impl Orderer {
    /// Starts from the order of the input. There is none if the options are too long.
    pub(super) fn new(instance: &Instance) -> Option<Self> {
        let options = 0..instance.uses.len() as u32;
        let pairs: usize = options.map(|option| instance.uses[option].len().pow(2)).sum();
        if pairs > MAX_PAIRS {
            return None;
        }
        let mut orderer = Self {
            best: Order::default(),
            parts: Vec::new(),
            queue: BinaryHeap::new(),
            random: Rng::with_seed(0),
            work: (2 * pairs + 10 * instance.uses.total()) as u64,
        };
        let mut numbers = vec![0; instance.rules.len()];
        for_each_part(instance, |items| {
            items.sort_unstable_by_key(|&item| (!instance.is_pivot[item as usize], item));
            let pivots = items.partition_point(|&item| instance.is_pivot[item as usize]);
            if pivots <= 2 {
                orderer.best.pivots.extend(&items[..pivots]);
                orderer.best.widths.resize(orderer.best.pivots.len(), 0.0);
            } else {
                orderer.add_part(Graph::new(instance, items, pivots, &mut numbers));
            }
        });
        Some(orderer)
    }

    fn add_part(&mut self, graph: Graph) {
        let widths = graph.widths(&Vec::from_iter(graph.pivots()));
        let (start, cost, work) = (self.best.pivots.len(), cost(&widths), graph.pass_work());
        self.best.pivots.extend(&graph.names);
        self.best.widths.extend(widths);
        self.work += 500 + work;
        self.parts.push(Part { graph, start, cost, attempts: 0, work });
        self.enqueue(self.parts.len() - 1);
    }

    fn enqueue(&mut self, at: usize) {
        let part = &self.parts[at];
        if part.cost > TRIVIAL_STEP * part.graph.names.len() as f64 {
            // Positive doubles sort as their bits do.
            self.queue.push(((part.cost / part.work as f64).to_bits(), at));
        }
    }

    pub(super) fn best(&self) -> &Order {
        &self.best
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the worst part has had too little thought for a sweep to set out.
    pub(super) fn is_raw(&self) -> bool {
        self.queue.peek().is_some_and(|&(_, at)| self.parts[at].attempts < 2)
    }

    /// Makes one attempt at the part that needs it most, and says whether it found a better order.
    pub(super) fn improve(&mut self) -> bool {
        let Some((_, at)) = self.queue.pop() else { return false };
        let part = &mut self.parts[at];
        let (orders, work) = part.attempt(&mut self.random);
        let cost_before = part.cost;
        for order in &orders {
            let widths = part.graph.widths(order);
            if cost(&widths) < part.cost {
                part.cost = cost(&widths);
                let span = part.start..part.start + order.len();
                self.best.widths[span.clone()].copy_from_slice(&widths);
                for (place, &pivot) in self.best.pivots[span].iter_mut().zip(order) {
                    *place = part.graph.names[pivot as usize];
                }
            }
        }
        let work = work + orders.len() as u64 * part.graph.pass_work();
        (part.work, self.work) = (part.work + work, self.work + work);
        let is_better = part.cost < cost_before;
        if !orders.is_empty() || part.attempts == 1 {
            self.enqueue(at);
        }
        is_better
    }
}

impl Part {
    /// Gives some orders, and the work.
    fn attempt(&mut self, random: &mut Rng) -> (Vec<Vec<u32>>, u64) {
        let (graph, attempt) = (&self.graph, self.attempts);
        self.attempts += 1;
        if attempt < QUICK_ATTEMPTS && attempt % 2 == 1 {
            let orders = graph.straight_orders(random.u32(graph.pivots()));
            return (orders.into(), 8 * graph.pass_work());
        }
        let beam_width =
            BEAM_GROWTH.powi((attempt + 1).saturating_sub(QUICK_ATTEMPTS) as i32).round();
        if beam_width.log2() > graph.names.len().min(14) as f64 {
            return (Vec::new(), 0);
        }
        let (order, work) = beam::search(graph, beam_width as usize, random, MAX_ATTEMPT_WORK);
        let both_ways = |order: Vec<u32>| [order.iter().rev().copied().collect(), order];
        (order.into_iter().flat_map(both_ways).collect(), work)
    }
}

/// Visits the items of each connected part.
fn for_each_part(instance: &Instance, mut visit: impl FnMut(&mut [u32])) {
    let mut item_is_seen = vec![false; instance.rules.len()];
    let mut option_is_seen = vec![false; instance.uses.len()];
    let see = |seen: &mut [bool], at: u32| !std::mem::replace(&mut seen[at as usize], true);
    let mut items = Vec::new();
    for first in 0..instance.rules.len() as u32 {
        items.extend(see(&mut item_is_seen, first).then_some(first));
        let mut done = 0;
        while let Some(&item) = items.get(done) {
            done += 1;
            for &option in
                instance.options_of[item].iter().filter(|&&o| see(&mut option_is_seen, o))
            {
                let others = instance.uses[option].iter().map(|entry| entry.item);
                items.extend(others.filter(|&other| see(&mut item_is_seen, other)));
            }
        }
        visit(&mut items);
        items.clear();
    }
}
