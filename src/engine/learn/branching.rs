//! Chooses the next decision: an item by its weight for its size, then one of its options.
//!
//! Each conflict adds weight to the items that had a part in it, and a little more than the one
//! before, so the search stays where the trouble is.

use std::hint::select_unpredictable;

use super::counters::Counter;
use super::events::Reason;
use super::layout::{Layout, Tally};
use super::targets::Targets;
use super::trail::Trail;
use crate::simd::{Cpu, compiled};

/// Each conflict weighs this many times as much as the one before.
const GROWTH: f32 = 1.02;
/// The part of the blame that goes to a move made before the last decision.
const EARLIER_BLAME: f32 = 0.5;
/// Weights are scaled down by this before they can overflow.
const RESCALE_AT: f32 = 1e20;

/// With more items than this, a full scan at each decision would make a deep search quadratic.
/// It is a power of two, since [`most_urgent`] keeps a place in the bits below it.
const FULL_SCAN_LIMIT: usize = 8192;
/// Then only the suspects are scanned, and this many slots from the first open one.
const SHORT_SCAN: usize = 64;

pub(super) struct Branching {
    cpu: Cpu,
    /// For each slot.
    weights: Vec<f32>,
    /// The weight of the next conflict.
    increment: f32,
    /// For each option, if the caller has a preference: the lower, the sooner it is tried.
    pub dislikes: Vec<f32>,
    targets: Targets,
    /// Under multiplicities: for each option, whether it was taken when it was last settled.
    was_taken: Vec<bool>,
    /// No option before this one is live, since the last jump.
    first_extra: u32,
    /// For each level, a slot before which every item is covered.
    first_open: Vec<u32>,
    /// In a large problem, the slots that have been blamed since they were last seen covered.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
    work: u64,
}

impl Branching {
    pub(super) fn new(layout: &Layout) -> Self {
        let is_large = layout.choice_count() > FULL_SCAN_LIMIT;
        let has_counters = !layout.counter_slots().is_empty();
        Self {
            weights: vec![1.0; layout.slot_count()],
            cpu: Cpu::best(),
            increment: 1.0,
            dislikes: Vec::new(),
            targets: Targets::new(layout),
            was_taken: vec![false; if has_counters { layout.option_count() } else { 0 }],
            first_extra: 0,
            first_open: Vec::new(),
            suspects: Vec::new(),
            is_suspect: vec![false; if is_large { layout.slot_count() } else { 0 }],
            work: 0,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Whether the problem has too many items for a full scan.
    fn is_large(&self) -> bool {
        !self.is_suspect.is_empty()
    }

    /// The option to take next, or `None` if the position is a solution and no option is live.
    pub(super) fn choose(&mut self, layout: &Layout, trail: &Trail) -> Option<u32> {
        let tallies = &trail.tallies()[..layout.choice_count()];
        let slot = if self.is_large() {
            self.most_urgent_of_many(tallies)
        } else {
            self.work += 30 + tallies.len() as u64 / 4;
            most_urgent(self.cpu, tallies, &self.weights)
        };
        if !layout.model().has_multiplicities() {
            return self.option_of_primary(slot?, layout, trail);
        }
        let to_beat = slot.map_or(0, |slot| urgency(spare_of(tallies[slot]), self.weights[slot]));
        match (self.most_urgent_counter(layout, trail, to_beat), slot) {
            (Some(counter), _) => self.option_of_counter(counter, layout, trail),
            (None, Some(slot)) => self.option_of_primary(slot, layout, trail),
            (None, None) => self.extra_option(layout, trail),
        }
    }

    /// The first of the most urgent open counters, if its urgency is above `to_beat`.
    fn most_urgent_counter(
        &mut self,
        layout: &Layout,
        trail: &Trail,
        mut to_beat: i32,
    ) -> Option<u32> {
        self.work += 2 * layout.counter_slots().len() as u64;
        let mut best = None;
        for slot in layout.counter_slots() {
            let Counter { need, spare, .. } = trail.counters().get(slot);
            let urgency = urgency(spare as i32, self.weights[slot as usize]);
            if need > 0 && urgency > to_beat {
                best = Some(slot);
                to_beat = urgency;
            }
        }
        best
    }

    /// Picks a live option of a counter: the one that the caller favours, or else one that was
    /// taken before, and among equals the one whose counters are neediest.
    fn option_of_counter(&mut self, slot: u32, layout: &Layout, trail: &Trail) -> Option<u32> {
        let options = layout.column(slot).as_flattened();
        let Counter { need, spare, .. } = trail.counters().get(slot);
        self.work += options.len() as u64 + 10 * (need + spare) as u64;
        let neediness = |slot| {
            let Counter { need, spare, .. } = trail.counters().get(slot);
            need.max(0) as f32 / (need + spare) as f32
        };
        let merit = |option: u32| match self.dislikes.get(option as usize) {
            Some(dislike) => (false, -dislike),
            None => (self.was_taken[option as usize], layout.counters(option).map(neediness).sum()),
        };
        let live = options.iter().filter(|&&option| trail.fate(option).is_live());
        let mut best = None;
        for &option in live {
            let merit = merit(option);
            if best.is_none_or(|(_, best_merit)| merit > best_merit) {
                best = Some((option, merit));
            }
        }
        best.map(|(option, _)| option)
    }

    /// Every lower bound is met, but a list needs the solutions with further options too.
    fn extra_option(&mut self, layout: &Layout, trail: &Trail) -> Option<u32> {
        let model = layout.model();
        let is_live = |&option: &u32| trail.fate(option).is_live() && model.is_usable(option);
        let found = (self.first_extra..model.options().end).find(is_live);
        let reached = found.unwrap_or(model.options().end);
        self.work += u64::from(reached - self.first_extra);
        self.first_extra = reached;
        found
    }

    /// The slot's target if that is live, and else the option that the caller or the rivals favour.
    fn option_of_primary(&mut self, slot: usize, layout: &Layout, trail: &Trail) -> Option<u32> {
        let tallies = &trail.tallies()[..layout.choice_count()];
        if let Some(target) = self.targets.live_option(slot, trail) {
            return Some(target);
        }
        let options = layout.column(slot as u32).as_flattened();
        self.work += options.len() as u64;
        let live = options.iter().filter(|&&option| trail.fate(option).is_live());
        if !self.dislikes.is_empty() {
            let dislike = |option: u32| self.dislikes[option as usize];
            return live.copied().min_by(|&a, &b| dislike(a).total_cmp(&dislike(b)));
        }
        // The option with the most rivals settles the most.
        live.rev().copied().max_by_key(|&option| {
            let mut rivals = 0;
            layout.for_each_primary(option, |slot| {
                rivals += u64::from(tallies.get(slot as usize).map_or(0, |tally| tally.size()));
            });
            rivals
        })
    }

    /// The most urgent among the first open slots and the suspects.
    fn most_urgent_of_many(&mut self, tallies: &[Tally]) -> Option<usize> {
        let is_open = |slot: usize| tallies.get(slot).is_some_and(|tally| tally.size() > 1);
        let from = self.first_open.last().map_or(0, |&slot| slot as usize);
        let first = (from..tallies.len()).find(|&slot| is_open(slot))?;
        self.first_open.push(first as u32);
        self.work += (60 + first - from + 3 * self.suspects.len()) as u64;
        self.suspects.retain(|&slot| {
            self.is_suspect[slot as usize] = is_open(slot as usize);
            self.is_suspect[slot as usize]
        });
        let window = &tallies[first..tallies.len().min(first + SHORT_SCAN)];
        let nearby = first + most_urgent(self.cpu, window, &self.weights[first..])?;
        let candidates = self.suspects.iter().map(|&slot| slot as usize).chain([nearby]);
        candidates.max_by_key(|&slot| urgency(spare_of(tallies[slot]), self.weights[slot]))
    }

    /// Weighs the events that led to a conflict, before they are undone.
    pub(super) fn blame(&mut self, layout: &Layout, trail: &Trail, events: &[u32]) {
        let weights = &mut self.weights[..];
        for event in events.iter().map(|&event| trail.event(event)) {
            let is_recent = event.level as usize == trail.level();
            let blame = self.increment * select_unpredictable(is_recent, 1.0, EARLIER_BLAME);
            layout.for_each_primary(event.option, |slot| weights[slot as usize] += blame);
            if let Reason::Item(slot) = event.reason {
                weights[slot as usize] += blame;
            }
        }
        if !trail.counters().is_empty() {
            self.blame_counters(layout, trail, events);
        }
        if self.is_large() {
            self.add_suspects(layout, trail, events);
        }
        self.increment *= GROWTH;
        if self.increment > RESCALE_AT {
            self.rescale();
        }
        self.targets.note_conflict(layout, trail);
    }

    fn blame_counters(&mut self, layout: &Layout, trail: &Trail, events: &[u32]) {
        for event in events.iter().map(|&event| trail.event(event)) {
            for slot in layout.counters(event.option) {
                self.weights[slot as usize] += self.increment;
            }
        }
        self.was_taken.fill(false);
        for option in trail.taken_since(0) {
            self.was_taken[option as usize] = true;
        }
        self.work += (self.was_taken.len() / 32 + trail.events().len() + 5 * events.len()) as u64;
    }

    fn add_suspects(&mut self, layout: &Layout, trail: &Trail, events: &[u32]) {
        for &event in events {
            layout.for_each_primary(trail.event(event).option, |slot| {
                if !self.is_suspect[slot as usize] {
                    self.is_suspect[slot as usize] = true;
                    self.suspects.push(slot);
                }
            });
        }
    }

    fn rescale(&mut self) {
        /// Keeps weights clear of the subnormal numbers, which are slow.
        const LEAST: f32 = 1e-15;
        for weight in &mut self.weights {
            *weight = *weight / RESCALE_AT + LEAST;
        }
        self.increment /= RESCALE_AT;
    }

    pub(super) fn note_solution(&mut self) {
        self.targets.note_solution();
    }

    /// Call it before the trail jumps.
    pub(super) fn jump_to(&mut self, level: usize, trail: &Trail) {
        if let Some(&first_event) = trail.level_starts().get(level) {
            self.targets.rewind(first_event as usize);
        }
        self.first_open.truncate(level);
        self.first_extra = 0;
    }
}

/// Orders items by weight over spare options, and is zero for a covered one. The bits of a float
/// are close to its logarithm, so a subtraction does for the division.
#[inline(always)]
fn urgency(spare: i32, weight: f32) -> i32 {
    let log_spare = (spare as f32).to_bits() as i32 - 1f32.to_bits() as i32;
    if spare > 0 { (weight.to_bits() as i32).wrapping_sub(log_spare) } else { 0 }
}

#[inline(always)]
fn spare_of(tally: Tally) -> i32 {
    tally.size() as i32 - 1
}

/// The place of the most urgent open item, the first among equals.
fn most_urgent(cpu: Cpu, tallies: &[Tally], weights: &[f32]) -> Option<usize> {
    // With its place in the low bits of each key, a plain maximum finds it, and that vectorises.
    const PLACE: i32 = FULL_SCAN_LIMIT as i32 - 1;
    let best = compiled!(cpu, {
        let mut best = 0;
        for (at, (&tally, &weight)) in tallies.iter().zip(weights).enumerate() {
            best = best.max((urgency(spare_of(tally), weight) | PLACE) - at as i32);
        }
        best
    });
    let is_open = best > PLACE;
    let place = PLACE - (best & PLACE);
    is_open.then_some(place as usize)
}
