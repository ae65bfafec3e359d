//! One connected part of a problem, reduced to what decides the width of a sweep.

use crate::count::instance::Instance;
use crate::count::lists::Lists;

/// The items have numbers of their own, the pivots first.
pub(super) struct Graph {
    /// Each pivot's number in the instance.
    pub names: Vec<u32>,
    pub weights: Vec<f32>,
    /// For each pivot the items that share an option with it, itself included; and the reverse.
    pub touches: Lists<u32>,
    pub touched_by: Lists<u32>,
}

/// The guessed cost of a step of this width. Few of the conceivable states ever occur.
pub(super) fn step_cost(width: f32) -> f64 {
    f64::from(0.6 * width).min(900.0).exp2()
}

impl Graph {
    /// `items` has the pivots first, and `numbers` is scratch space for all items of the instance.
    pub(super) fn new(
        instance: &Instance,
        items: &[u32],
        pivots: usize,
        numbers: &mut [u32],
    ) -> Self {
        for (number, &item) in items.iter().enumerate() {
            numbers[item as usize] = number as u32;
        }
        let (mut touches, mut last_toucher) = (Lists::default(), vec![u32::MAX; items.len()]);
        for &pivot in &items[..pivots] {
            let uses = instance.options_of[pivot].iter().flat_map(|&option| &instance.uses[option]);
            let is_new =
                |&item: &u32| std::mem::replace(&mut last_toucher[item as usize], pivot) != pivot;
            touches.push(uses.map(|entry| numbers[entry.item as usize]).filter(is_new));
        }
        Self {
            names: items[..pivots].to_vec(),
            weights: items.iter().map(|&item| instance.rule(item).weight()).collect(),
            touched_by: touches.inverted(items.len(), |&item| item),
            touches,
        }
    }

    pub(super) fn pivots(&self) -> std::ops::Range<u32> {
        0..self.names.len() as u32
    }

    pub(super) fn is_pivot(&self, item: u32) -> bool {
        (item as usize) < self.names.len()
    }

    /// The work of one pass over the graph.
    pub(super) fn pass_work(&self) -> u64 {
        (3 * self.touches.total() + 20 * self.names.len()) as u64
    }

    /// The width before each step. An item is open from the first pivot that touches it until its
    /// own step, or else until the last such pivot.
    pub(super) fn widths(&self, order: &[u32]) -> Vec<f32> {
        let mut step_of = vec![0; order.len()];
        for (step, &pivot) in order.iter().enumerate() {
            step_of[pivot as usize] = step;
        }
        let mut changes = vec![0.0; order.len() + 1];
        for (item, &weight) in self.weights.iter().enumerate() {
            let steps = self.touched_by[item as u32].iter().map(|&pivot| step_of[pivot as usize]);
            let (first, last) = steps.fold((usize::MAX, 0), |(a, b), t| (a.min(t), b.max(t)));
            changes[first + 1] += f64::from(weight);
            changes[step_of.get(item).unwrap_or(&last) + 1] -= f64::from(weight);
        }
        let widths = changes[..order.len()].iter().scan(0.0, |width, change| {
            *width += change;
            Some(*width as f32)
        });
        widths.collect()
    }

    /// How many shared items lie between one pivot and each of the others.
    pub(super) fn distances(&self, from: u32) -> Vec<i32> {
        let mut distances = vec![-1; self.names.len()];
        let mut is_spread = vec![false; self.weights.len()];
        let mut queue = std::collections::VecDeque::from([from]);
        distances[from as usize] = 0;
        while let Some(pivot) = queue.pop_front() {
            for &item in &self.touches[pivot] {
                if std::mem::replace(&mut is_spread[item as usize], true) {
                    continue;
                }
                for &other in &self.touched_by[item] {
                    if distances[other as usize] < 0 {
                        distances[other as usize] = distances[pivot as usize] + 1;
                        queue.push_back(other);
                    }
                }
            }
        }
        distances
    }

    /// The pivot with the highest score, and among those one with few neighbours, as at a corner.
    pub(super) fn corner(&self, score: impl Fn(usize) -> i32) -> u32 {
        let rank = |&pivot: &u32| (-score(pivot as usize), self.touches[pivot].len());
        self.pivots().min_by_key(rank).expect("a graph has a pivot")
    }

    /// Orders along two axes and their diagonals, which a greedy search misses on shapes like the
    /// Aztec diamond. The distances to two opposite corners give an axis.
    pub(super) fn straight_orders(&self, start: u32) -> [Vec<u32>; 4] {
        let opposite = |from: &[i32]| self.distances(self.corner(|pivot| from[pivot]));
        let north = opposite(&self.distances(start));
        let south = opposite(&north);
        let east = self.distances(self.corner(|pivot| north[pivot].min(south[pivot])));
        let west = opposite(&east);
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(cos, sin)| {
            let mut order: Vec<u32> = self.pivots().collect();
            order.sort_by_cached_key(|&pivot| {
                let at = pivot as usize;
                let (x, y) = (north[at] - south[at], east[at] - west[at]);
                (cos * x + sin * y, sin * x - cos * y)
            });
            order
        })
    }
}
