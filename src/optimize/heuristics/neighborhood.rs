//! Picks the options to take out of a solution, so that better ones may fit into the gap.

use std::borrow::Cow;

use fastrand::Rng;

use crate::engine::Scope;
use crate::problem::Model;

/// The options of an item that are weighed against each other.
const SAMPLE: usize = 16;
/// After this many tries that take nothing out, the gap is continued somewhere else.
const MAX_MISSES: usize = 20;

/// Chance counts for up to this many options in the way.
const NOISE: f32 = 0.5;

pub(super) struct Neighborhoods<'a> {
    model: &'a Model,
    scope: &'a Scope,
    /// As [`Root::reduced_costs`](crate::relax::Root::reduced_costs).
    reduced_costs: Cow<'a, [f32]>,
    /// For each item, one of the options that hold it in the solution.
    holders: Vec<Option<u32>>,
    is_kept: Vec<bool>,
    taken_out: Vec<u32>,
}

impl<'a> Neighborhoods<'a> {
    pub(super) fn new(model: &'a Model, scope: &'a Scope, reduced_costs: Cow<'a, [f32]>) -> Self {
        Self {
            model,
            scope,
            reduced_costs,
            holders: vec![None; model.item_count()],
            is_kept: vec![false; model.option_count()],
            taken_out: Vec::new(),
        }
    }

    /// The solutions that keep all but about `size` options of this one.
    pub(super) fn around(&mut self, solution: &[u32], size: usize, random: &mut Rng) -> Scope {
        let mut free = solution.to_vec();
        free.retain(|&option| self.reduced_costs[option as usize].is_finite());
        random.shuffle(&mut free);
        self.holders.fill(None);
        for &option in &free {
            self.is_kept[option as usize] = true;
            for entry in self.model.entries(option) {
                self.holders[entry.item as usize] = Some(option);
            }
        }

        self.taken_out.clear();
        let mut seeds = free.iter();
        // There is no gap to widen yet, so it begins with a seed.
        let mut misses = MAX_MISSES;
        while self.taken_out.len() < size {
            let before = self.taken_out.len();
            if misses < MAX_MISSES {
                self.make_room(random);
            } else if let Some(&seed) = seeds.next() {
                self.take_out(seed);
            } else {
                break;
            }
            misses = if self.taken_out.len() > before { 0 } else { misses + 1 };
        }

        let mut scope = self.scope.clone();
        for option in free {
            if self.is_kept[option as usize] {
                self.is_kept[option as usize] = false;
                scope.required.push(option);
            }
        }
        scope
    }

    /// Finds a good option that nearly fits into the gap, and takes out what is in its way.
    fn make_room(&mut self, random: &mut Rng) {
        let model = self.model;
        let gone = self.taken_out[random.usize(..self.taken_out.len())];
        let entries = model.entries(gone);
        let options = model.options_of(entries[random.usize(..entries.len())].item);
        let from = random.usize(..options.len());
        let sample = (options[from..].iter().chain(&options[..from])).take(SAMPLE);
        let drawbacks = sample.filter_map(|&option| {
            let in_the_way = self.in_the_way(option).count() as f32;
            let reduced_cost = self.reduced_costs[option as usize];
            let drawback = in_the_way + reduced_cost + NOISE * random.f32();
            (in_the_way > 0.0 && reduced_cost.is_finite()).then_some((drawback, option))
        });
        if let Some((_, option)) = drawbacks.min_by(|(a, _), (b, _)| a.total_cmp(b)) {
            for entry in model.entries(option) {
                if let Some(holder) = self.holders[entry.item as usize] {
                    self.take_out(holder);
                }
            }
        }
    }

    fn in_the_way(&self, option: u32) -> impl Iterator<Item = u32> {
        let entries = self.model.entries(option).iter();
        let holders = entries.filter_map(|entry| self.holders[entry.item as usize]);
        holders.filter(|&holder| self.is_kept[holder as usize])
    }

    fn take_out(&mut self, option: u32) {
        if self.is_kept[option as usize] {
            self.is_kept[option as usize] = false;
            self.taken_out.push(option);
        }
    }
}
