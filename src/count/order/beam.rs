//! Beam search for a narrow order: it keeps the narrowest few beginnings of each length.

use fastrand::Rng;
use foldhash::HashSet;
use typed_arena::Arena;

use super::graph::{Graph, step_cost};

/// An anchor is tried only if it widens the frontier by fewer than this many bits beyond the best.
const TOLERANCE: f32 = 2.5;
/// What a doubling of the cost so far weighs against one bit of width.
const PAST_WEIGHT: f32 = 0.3;
/// The bits by which an anchor is preferred to the next that came near, which keeps a front
/// straight.
const SENIORITIES: [f32; 3] = [0.001, 0.02, 0.1];
const MAX_STARTS: usize = 8;
/// The candidates that are sorted for each place in the beam. Many are the same set of anchors.
const SHORTLIST: usize = 6;

const WORK_PER_STEP: u64 = 100;
const WORK_PER_CANDIDATE: u64 = 20;
const WORK_PER_COPY: u64 = 100;
const WORK_PER_EXTENSION: usize = 60;

/// An order, from its last anchor back. Prefixes share their histories, which grow as a tree in an
/// arena and are freed together.
struct History<'a> {
    anchor: u32,
    before: Option<&'a History<'a>>,
}

/// The beginning of an order.
#[derive(Clone, Default)]
struct Prefix<'a> {
    history: Option<&'a History<'a>>,
    /// For each item, the number of anchors still to come that touch it.
    waiting: Vec<u32>,
    /// For each anchor, what it would add to the width.
    growth: Vec<f32>,
    /// For each anchor, whether it is in the prefix or near it.
    is_reached: Vec<bool>,
    /// The anchors still to come that touch an open item, oldest first.
    near: Vec<u32>,
    width: f32,
    cost: f64,
    /// The same for the same set of anchors, in any order.
    hash: u64,
}

/// A prefix of the beam, and an anchor that could come next. Low scores are best.
struct Candidate {
    score: f32,
    parent: usize,
    anchor: u32,
}

/// The most memory that a search takes: two beams of prefixes, and all their histories.
pub(super) fn bytes(graph: &Graph, beam_width: usize) -> usize {
    let per_item = size_of::<u32>();
    let per_anchor = size_of::<f32>() + size_of::<bool>() + size_of::<u32>() + size_of::<History>();
    2 * beam_width * (per_item * graph.weights.len() + per_anchor * graph.anchor_count())
}

/// Returns an order and the work of finding it. There is no order if that passes `max_work`.
pub(super) fn search(
    graph: &Graph,
    beam_width: usize,
    random: &mut Rng,
    max_work: u64,
) -> (Option<Vec<u32>>, u64) {
    let histories = Arena::new();
    let hashes: Vec<u64> = graph.anchors().map(|_| random.u64(..)).collect();
    let seniority = SENIORITIES[random.usize(..SENIORITIES.len())];
    let mut beam = vec![Prefix::empty(graph)];
    let mut candidates = Vec::new();
    for _ in 0..beam_width.min(MAX_STARTS) {
        let distances = graph.distances(random.u32(graph.anchors()));
        let anchor = graph.corner(|anchor| distances[anchor]);
        candidates.push(Candidate { score: 0.0, parent: 0, anchor });
    }
    let mut work = (2 + candidates.len() as u64) * graph.pass_work();
    let mut seen = HashSet::default();

    for _ in graph.anchors() {
        work += WORK_PER_STEP + WORK_PER_CANDIDATE * candidates.len() as u64;
        if work > max_work {
            return (None, work);
        }
        keep_best(&mut candidates, SHORTLIST * beam_width);
        seen.clear();
        candidates.retain(|candidate| {
            let hash = beam[candidate.parent].hash ^ hashes[candidate.anchor as usize];
            seen.len() < beam_width && seen.insert(hash)
        });

        let mut children_left = vec![0; beam.len()];
        for candidate in &candidates {
            children_left[candidate.parent] += 1;
        }
        let mut children = Vec::with_capacity(candidates.len());
        for Candidate { parent, anchor, .. } in candidates.drain(..) {
            children_left[parent] -= 1;
            // A parent's last child needs no copy of it.
            let mut child = if children_left[parent] == 0 {
                std::mem::take(&mut beam[parent])
            } else {
                work += WORK_PER_COPY + graph.weights.len() as u64 / 4;
                beam[parent].clone()
            };
            work += child.extend(graph, anchor);
            child.hash ^= hashes[anchor as usize];
            child.history = Some(histories.alloc(History { anchor, before: child.history }));
            children.push(child);
        }
        beam = children;
        for (parent, prefix) in beam.iter().enumerate() {
            prefix.propose(parent, seniority, &mut candidates);
        }
    }
    let history = std::iter::successors(beam[0].history, |history| history.before);
    let mut order: Vec<u32> = history.map(|history| history.anchor).collect();
    order.reverse();
    (Some(order), work)
}

/// Keeps the best `count` candidates, best first.
fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    let by_score = |a: &Candidate, b: &Candidate| a.score.total_cmp(&b.score);
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, by_score);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by(by_score);
}

impl Prefix<'_> {
    fn empty(graph: &Graph) -> Self {
        let items = 0..graph.weights.len() as u32;
        let waiting: Vec<u32> = items.map(|item| graph.touched_by[item].len() as u32).collect();
        let growth = graph.anchors().map(|anchor| {
            let stays_open = |&&item: &&u32| {
                item != anchor && (graph.is_anchor(item) || waiting[item as usize] > 1)
            };
            let opened = graph.touches[anchor].iter().filter(stays_open);
            opened.map(|&item| graph.weights[item as usize]).sum()
        });
        let is_reached = vec![false; graph.anchor_count()];
        Self { growth: growth.collect(), waiting, is_reached, ..Self::default() }
    }

    /// Appends an anchor, and returns the work of doing so.
    fn extend(&mut self, graph: &Graph, anchor: u32) -> u64 {
        self.width += self.growth[anchor as usize];
        self.cost += step_cost(self.width);
        self.is_reached[anchor as usize] = true;
        self.near.retain(|&other| other != anchor);
        let mut work = WORK_PER_EXTENSION + 3 * (self.near.len() + graph.touches[anchor].len());
        for &item in &graph.touches[anchor] {
            let touchers = &graph.touched_by[item];
            let waiting = &mut self.waiting[item as usize];
            let opens_now = *waiting as usize == touchers.len();
            *waiting -= 1;
            let closes_next = *waiting == 1 && !graph.is_anchor(item);
            if !opens_now && !closes_next {
                continue;
            }
            // The others need no longer open the item, and the last of them closes it.
            let savings = f32::from(u8::from(opens_now) + u8::from(closes_next));
            for &other in touchers {
                self.growth[other as usize] -= savings * graph.weights[item as usize];
                if !self.is_reached[other as usize] {
                    self.is_reached[other as usize] = true;
                    self.near.push(other);
                }
            }
            work += 2 * touchers.len();
        }
        work as u64
    }

    /// Adds the anchors that may well come next to `candidates`. `parent` is its place in the beam.
    fn propose(&self, parent: usize, seniority: f32, candidates: &mut Vec<Candidate>) {
        let growth = |anchor: u32| self.growth[anchor as usize];
        let least = self.near.iter().copied().map(growth).fold(f32::INFINITY, f32::min);
        let base = self.width + PAST_WEIGHT * (self.cost + 1.0).log2() as f32;
        let good = self.near.iter().filter(|&&anchor| growth(anchor) < least + TOLERANCE);
        candidates.extend(good.enumerate().map(|(rank, &anchor)| Candidate {
            score: base + growth(anchor) + seniority * rank as f32,
            parent,
            anchor,
        }));
    }
}
