//! Searches for an order of the anchors that keeps a sweep narrow (a path decomposition).
//!
//! The *width* at a step is the information in the items that are open there. A sweep's cost is
//! exponential in it, so the search goes on beside the sweep, with ever wider beams. The connected
//! parts of a problem come one after another, and each is improved by itself.

mod beam;
mod graph;

use std::collections::BinaryHeap;

use fastrand::Rng;

use super::instance::Instance;
use super::memory::MemoryBudget;
use crate::parts::leaders;
use crate::problem::FlatLists;
use graph::{Graph, step_cost};

/// The first attempts are greedy and straight in turn. Each later one has a wider beam.
const QUICK_ATTEMPTS: u32 = 4;
const BEAM_GROWTH: f64 = 1.6;
const MAX_LOG_BEAM_WIDTH: usize = 14;
/// A sweep sets out once the worst part has had a greedy and a straight attempt.
const ATTEMPTS_BEFORE_SWEEP: u32 = 2;
/// An attempt cannot pause, so the search ends at one that needs more work than this.
const MAX_ATTEMPT_WORK: u64 = 150_000_000;
/// Nor can the making of the graphs, which visits each pair of items in each option.
const MAX_PAIRS: usize = 40_000_000;
/// A greedy attempt that takes longer than this many passes over its graph has a very wide front.
const GREEDY_PASSES: u64 = 100;
const LEAST_GREEDY_WORK: u64 = 20_000_000;
/// A part whose steps cost no more than this each is not worth improving.
const TRIVIAL_STEP: f64 = 8.0;
/// A part with no more anchors than this is as narrow in any order.
const TRIVIAL_ANCHORS: usize = 2;

const WORK_PER_PAIR: usize = 2;
const WORK_PER_USE: usize = 10;
const WORK_PER_PART: u64 = 500;
/// The passes over a graph that its straight orders take.
const STRAIGHT_PASSES: u64 = 8;

#[derive(Clone, Default)]
pub(super) struct Order {
    pub anchors: Vec<u32>,
    /// The width before each of them.
    pub widths: Vec<f32>,
}

/// The guessed cost of steps of these widths, in no unit.
pub(super) fn cost(widths: &[f32]) -> f64 {
    widths.iter().copied().map(step_cost).sum()
}

/// The search for the order of one connected part.
struct PartSearch {
    graph: Graph,
    /// Where the part stands in the whole order.
    start: usize,
    /// The cost of its best order.
    cost: f64,
    attempts: u32,
    work: u64,
}

pub(super) struct Orderer {
    best: Order,
    parts: Vec<PartSearch>,
    /// The parts that may still improve, by their cost for the work spent on them.
    queue: BinaryHeap<(u64, usize)>,
    random: Rng,
    pub work: u64,
}

impl Orderer {
    /// Starts from the order of the input. Returns `None` if the options are too long.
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
            work: (WORK_PER_PAIR * pairs + WORK_PER_USE * instance.uses.total()) as u64,
        };
        let mut scratch = vec![0; instance.rules.len()];
        let item_count = instance.rules.len();
        let parts = FlatLists::grouped(leaders(&instance.uses, item_count), item_count);
        for leader in 0..item_count {
            let mut items = parts.get(leader).to_vec();
            items.sort_unstable_by_key(|&item| (!instance.is_anchor[item as usize], item));
            let anchor_count = items.partition_point(|&item| instance.is_anchor[item as usize]);
            if anchor_count <= TRIVIAL_ANCHORS {
                orderer.best.anchors.extend(&items[..anchor_count]);
                orderer.best.widths.resize(orderer.best.anchors.len(), 0.0);
            } else {
                orderer.add_part(Graph::new(instance, &items, anchor_count, &mut scratch));
            }
        }
        Some(orderer)
    }

    fn add_part(&mut self, graph: Graph) {
        let widths = graph.widths(&Vec::from_iter(graph.anchors()));
        let part = PartSearch {
            start: self.best.anchors.len(),
            cost: cost(&widths),
            attempts: 0,
            work: graph.pass_work(),
            graph,
        };
        self.best.anchors.extend(&part.graph.instance_items);
        self.best.widths.extend(widths);
        self.work += WORK_PER_PART + part.work;
        self.parts.push(part);
        self.enqueue(self.parts.len() - 1);
    }

    fn enqueue(&mut self, at: usize) {
        let part = &self.parts[at];
        if part.cost > TRIVIAL_STEP * part.graph.anchor_count() as f64 {
            // Positive doubles sort as their bits do.
            let urgency = (part.cost / part.work as f64).to_bits();
            self.queue.push((urgency, at));
        }
    }

    pub(super) fn best(&self) -> &Order {
        &self.best
    }

    /// Whether no part can be improved any further.
    pub(super) fn is_exhausted(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the worst part has had enough attempts for a sweep to set out.
    pub(super) fn is_ready(&self) -> bool {
        self.queue.peek().is_none_or(|&(_, at)| self.parts[at].attempts >= ATTEMPTS_BEFORE_SWEEP)
    }

    /// Makes one attempt at the part that needs it most, and says whether it found a better order.
    pub(super) fn improve(&mut self) -> bool {
        let Some((_, at)) = self.queue.pop() else { return false };
        let part = &mut self.parts[at];
        let (orders, mut work) = part.attempt(&mut self.random);
        let mut is_better = false;
        for order in &orders {
            let widths = part.graph.widths(order);
            work += part.graph.pass_work();
            let order_cost = cost(&widths);
            if order_cost < part.cost {
                part.cost = order_cost;
                is_better = true;
                let span = part.start..part.start + order.len();
                self.best.widths[span.clone()].copy_from_slice(&widths);
                for (place, &anchor) in self.best.anchors[span].iter_mut().zip(order) {
                    *place = part.graph.instance_items[anchor as usize];
                }
            }
        }
        part.work += work;
        self.work += work;
        // A part that is too large for a beam still gets its straight orders, which come second.
        if !orders.is_empty() || part.attempts == 1 {
            self.enqueue(at);
        }
        is_better
    }
}

impl PartSearch {
    /// Returns some new orders, and the work of finding them. There are none if it has run out of
    /// ways.
    fn attempt(&mut self, random: &mut Rng) -> (Vec<Vec<u32>>, u64) {
        let graph = &self.graph;
        self.attempts += 1;
        if self.attempts <= QUICK_ATTEMPTS && self.attempts.is_multiple_of(2) {
            let orders = graph.straight_orders(random.u32(graph.anchors()));
            return (orders.into(), STRAIGHT_PASSES * graph.pass_work());
        }
        let widenings = self.attempts.saturating_sub(QUICK_ATTEMPTS);
        let beam_width = BEAM_GROWTH.powi(widenings as i32).round();
        if beam_width.log2() > graph.anchor_count().min(MAX_LOG_BEAM_WIDTH) as f64 {
            return (Vec::new(), 0);
        }
        let beam_bytes = beam::bytes(graph, beam_width as usize);
        if MemoryBudget::new(beam_bytes).take_available(beam_bytes).is_err() {
            return (Vec::new(), 0);
        }
        let mut max_work = MAX_ATTEMPT_WORK;
        if widenings == 0 {
            max_work = (GREEDY_PASSES * graph.pass_work()).clamp(LEAST_GREEDY_WORK, max_work);
        }
        let (order, work) = beam::search(graph, beam_width as usize, random, max_work);
        let Some(order) = order else { return (Vec::new(), work) };
        let reversed = order.iter().rev().copied().collect();
        (vec![reversed, order], work)
    }
}
