//! One connected part of a problem, reduced to what decides the width of a sweep.

use std::collections::VecDeque;
use std::ops::Range;

use crate::count::instance::Instance;
use crate::problem::FlatLists;

/// Few of the conceivable states ever occur: each bit of width is guessed to be worth this much.
const USED_OF_A_BIT: f32 = 0.6;
/// It keeps the sum of the steps' costs within a double.
const MAX_LOG_COST: f64 = 900.0;

/// The items have numbers of their own, the anchors first.
pub(super) struct Graph {
    /// Each anchor's number in the instance.
    pub instance_items: Vec<u32>,
    /// The bits of information in each item's state.
    pub weights: Vec<f32>,
    /// For each anchor the items that share an option with it, itself included; and the reverse.
    pub touches: FlatLists<u32>,
    pub touched_by: FlatLists<u32>,
}

/// The guessed cost of a step of this width, in no unit.
pub(super) fn step_cost(width: f32) -> f64 {
    f64::from(USED_OF_A_BIT * width).min(MAX_LOG_COST).exp2()
}

impl Graph {
    /// The first `anchor_count` of `items` are the anchors. `numbers` is scratch space, with a
    /// place for each item of the instance.
    pub(super) fn new(
        instance: &Instance,
        items: &[u32],
        anchor_count: usize,
        numbers: &mut [u32],
    ) -> Self {
        for (number, &item) in items.iter().enumerate() {
            numbers[item as usize] = number as u32;
        }
        let anchors = &items[..anchor_count];
        let mut touches = FlatLists::default();
        let mut last_toucher = vec![u32::MAX; items.len()];
        for &anchor in anchors {
            for &option in &instance.options_of[anchor] {
                for entry in &instance.uses[option] {
                    let item = numbers[entry.item as usize];
                    if last_toucher[item as usize] != anchor {
                        last_toucher[item as usize] = anchor;
                        touches.push_value(item);
                    }
                }
            }
            touches.close_list();
        }
        Self {
            instance_items: anchors.to_vec(),
            weights: items.iter().map(|&item| instance.information(item)).collect(),
            touched_by: touches.transpose_of(0..anchor_count as u32, items.len(), |&item| item),
            touches,
        }
    }

    pub(super) fn anchor_count(&self) -> usize {
        self.instance_items.len()
    }

    pub(super) fn anchors(&self) -> Range<u32> {
        0..self.anchor_count() as u32
    }

    pub(super) fn is_anchor(&self, item: u32) -> bool {
        (item as usize) < self.anchor_count()
    }

    /// The work of one pass over the graph.
    pub(super) fn pass_work(&self) -> u64 {
        const WORK_PER_TOUCH: usize = 3;
        const WORK_PER_ANCHOR: usize = 20;
        (WORK_PER_TOUCH * self.touches.total() + WORK_PER_ANCHOR * self.anchor_count()) as u64
    }

    /// The width before each step. An item is open from the first anchor that touches it until its
    /// own step, or else until the last such anchor.
    pub(super) fn widths(&self, order: &[u32]) -> Vec<f32> {
        let mut step_of = vec![0; order.len()];
        for (step, &anchor) in order.iter().enumerate() {
            step_of[anchor as usize] = step;
        }
        let mut changes = vec![0.0; order.len() + 1];
        for (item, &weight) in self.weights.iter().enumerate() {
            let mut first = usize::MAX;
            let mut last = 0;
            for &anchor in self.touched_by.get(item) {
                first = first.min(step_of[anchor as usize]);
                last = last.max(step_of[anchor as usize]);
            }
            if self.is_anchor(item as u32) {
                last = step_of[item];
            }
            changes[first + 1] += f64::from(weight);
            changes[last + 1] -= f64::from(weight);
        }
        let mut widths = Vec::with_capacity(order.len());
        let mut width = 0.0;
        for change in &changes[..order.len()] {
            width += change;
            widths.push(width as f32);
        }
        widths
    }

    /// For each anchor, how many shared items lie between it and the anchor `from`.
    pub(super) fn distances(&self, from: u32) -> Vec<i32> {
        const UNREACHED: i32 = -1;
        let mut distances = vec![UNREACHED; self.anchor_count()];
        let mut is_crossed = vec![false; self.weights.len()];
        let mut queue = VecDeque::from([from]);
        distances[from as usize] = 0;
        while let Some(anchor) = queue.pop_front() {
            for &item in &self.touches[anchor] {
                if is_crossed[item as usize] {
                    continue;
                }
                is_crossed[item as usize] = true;
                for &other in &self.touched_by[item] {
                    if distances[other as usize] == UNREACHED {
                        distances[other as usize] = distances[anchor as usize] + 1;
                        queue.push_back(other);
                    }
                }
            }
        }
        distances
    }

    /// The anchor with the highest score, and among those one with few neighbours, as at a corner.
    pub(super) fn corner(&self, score: impl Fn(usize) -> i32) -> u32 {
        let rank = |&anchor: &u32| (-score(anchor as usize), self.touches[anchor].len());
        self.anchors().min_by_key(rank).expect("a graph has an anchor")
    }

    /// Orders along two axes and their diagonals, which a greedy search misses on shapes like the
    /// Aztec diamond. The distances to two opposite corners give an axis.
    pub(super) fn straight_orders(&self, start: u32) -> [Vec<u32>; 4] {
        let opposite = |from: &[i32]| self.distances(self.corner(|anchor| from[anchor]));
        let north = opposite(&self.distances(start));
        let south = opposite(&north);
        let east = self.distances(self.corner(|anchor| north[anchor].min(south[anchor])));
        let west = opposite(&east);
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(cos, sin)| {
            let mut order: Vec<u32> = self.anchors().collect();
            order.sort_by_cached_key(|&anchor| {
                let x = north[anchor as usize] - south[anchor as usize];
                let y = east[anchor as usize] - west[anchor as usize];
                let along = cos * x + sin * y;
                let across = sin * x - cos * y;
                (along, across)
            });
            order
        })
    }
}
