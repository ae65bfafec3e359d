//! Beam search for a narrow order: it keeps the narrowest few beginnings of each length.

use fastrand::Rng;
use foldhash::HashSet;
use typed_arena::Arena;

use super::graph::{Graph, step_cost};

/// A pivot is tried only if it widens the frontier by at most so many bits more than the best does.
const TOLERANCE: f32 = 2.5;
/// What a doubling of the cost so far weighs against one bit of width.
const PAST_WEIGHT: f32 = 0.3;
/// The bits by which a pivot is preferred to the next that came near, which keeps a front straight.
const SENIORITIES: [f32; 3] = [0.001, 0.02, 0.1];
const MAX_STARTS: usize = 8;

/// An order, from its last pivot back. Beginnings share their pasts, which grow as a tree in an
/// arena and are freed together.
struct Trail<'a> {
    pivot: u32,
    before: Option<&'a Trail<'a>>,
}

/// The beginning of an order.
#[derive(Clone, Default)]
struct Prefix<'a> {
    trail: Option<&'a Trail<'a>>,
    /// For each item, the pivots still to come that touch it.
    waiting: Vec<u32>,
    /// For each pivot, what it would add to the width.
    growth: Vec<f32>,
    is_reached: Vec<bool>,
    /// The pivots still to come that touch an open item, oldest first.
    near: Vec<u32>,
    width: f32,
    cost: f64,
    /// The same for the same set of pivots, in any order.
    hash: u64,
}

struct Candidate {
    score: f32,
    parent: usize,
    pivot: u32,
}

/// Gives the order, unless it takes more than `max_work`, and the work.
pub(super) fn search(
    graph: &Graph,
    beam_width: usize,
    random: &mut Rng,
    max_work: u64,
) -> (Option<Vec<u32>>, u64) {
    let trails = Arena::new();
    let tags: Vec<u64> = graph.pivots().map(|_| random.u64(..)).collect();
    let seniority = SENIORITIES[random.usize(..SENIORITIES.len())];
    let mut beam = vec![Prefix::empty(graph)];
    let starts = (0..beam_width.min(MAX_STARTS)).map(|_| {
        let distances = graph.distances(random.u32(graph.pivots()));
        Candidate { score: 0.0, parent: 0, pivot: graph.corner(|pivot| distances[pivot]) }
    });
    let mut candidates: Vec<Candidate> = starts.collect();
    let mut work = (2 + candidates.len() as u64) * graph.pass_work();
    let mut seen = HashSet::default();

    for _ in graph.pivots() {
        work += 100 + 20 * candidates.len() as u64;
        if work > max_work {
            return (None, work);
        }
        let by_score = |a: &Candidate, b: &Candidate| a.score.total_cmp(&b.score);
        if candidates.len() > 6 * beam_width {
            candidates.select_nth_unstable_by(6 * beam_width, by_score);
            candidates.truncate(6 * beam_width);
        }
        candidates.sort_unstable_by(by_score);
        seen.clear();
        candidates.retain(|next| {
            seen.len() < beam_width
                && seen.insert(beam[next.parent].hash ^ tags[next.pivot as usize])
        });

        let mut heirs = vec![0; beam.len()];
        candidates.iter().for_each(|candidate| heirs[candidate.parent] += 1);
        let children = candidates.drain(..).map(|Candidate { parent, pivot, .. }| {
            heirs[parent] -= 1;
            let mut child = match heirs[parent] {
                0 => std::mem::take(&mut beam[parent]),
                _ => {
                    work += 100 + graph.weights.len() as u64 / 4;
                    beam[parent].clone()
                }
            };
            work += child.take(graph, pivot);
            child.hash ^= tags[pivot as usize];
            child.trail = Some(trails.alloc(Trail { pivot, before: child.trail }));
            child
        });
        beam = children.collect();
        for (parent, prefix) in beam.iter().enumerate() {
            prefix.offer(parent, seniority, &mut candidates);
        }
    }
    let trail = std::iter::successors(beam[0].trail, |trail| trail.before);
    let mut order: Vec<u32> = trail.map(|trail| trail.pivot).collect();
    order.reverse();
    (Some(order), work)
}

impl Prefix<'_> {
    fn empty(graph: &Graph) -> Self {
        let items = 0..graph.weights.len() as u32;
        let waiting: Vec<u32> = items.map(|item| graph.touched_by[item].len() as u32).collect();
        let growth = graph.pivots().map(|pivot| {
            let stays_open = |&&item: &&u32| {
                item != pivot && (graph.is_pivot(item) || waiting[item as usize] > 1)
            };
            let opened = graph.touches[pivot].iter().filter(stays_open);
            opened.map(|&item| graph.weights[item as usize]).sum()
        });
        let is_reached = vec![false; graph.names.len()];
        Self { growth: growth.collect(), waiting, is_reached, ..Self::default() }
    }

    /// Returns the work.
    fn take(&mut self, graph: &Graph, pivot: u32) -> u64 {
        self.width += self.growth[pivot as usize];
        self.cost += step_cost(self.width);
        self.is_reached[pivot as usize] = true;
        self.near.retain(|&other| other != pivot);
        let mut work = 60 + 3 * self.near.len();
        for &item in &graph.touches[pivot] {
            let (touchers, waiting) = (&graph.touched_by[item], &mut self.waiting[item as usize]);
            let opens = *waiting as usize == touchers.len();
            *waiting -= 1;
            let next_closes = *waiting == 1 && !graph.is_pivot(item);
            work += 3;
            if opens || next_closes {
                let times = f32::from(u8::from(opens) + u8::from(next_closes));
                for &other in touchers {
                    self.growth[other as usize] -= times * graph.weights[item as usize];
                    if !std::mem::replace(&mut self.is_reached[other as usize], true) {
                        self.near.push(other);
                    }
                }
                work += 2 * touchers.len();
            }
        }
        work as u64
    }

    fn offer(&self, parent: usize, seniority: f32, candidates: &mut Vec<Candidate>) {
        let growth = |pivot: u32| self.growth[pivot as usize];
        let least = self.near.iter().copied().map(growth).fold(f32::INFINITY, f32::min);
        let base = self.width + PAST_WEIGHT * (self.cost + 1.0).log2() as f32;
        let good = self.near.iter().filter(|&&pivot| growth(pivot) < least + TOLERANCE);
        candidates.extend(good.enumerate().map(|(rank, &pivot)| Candidate {
            score: base + growth(pivot) + seniority * rank as f32,
            parent,
            pivot,
        }));
    }
}
