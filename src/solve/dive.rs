//! Backtracking with restarts, steered by a fractional solution: for tilings with many copies of a
//! piece, and wide counters of any kind.
//!
//! Of an item's options it tries first the one with the largest value, which matrix scaling keeps
//! up to date. That uses awkward options up in step with the easy ones, where a plain search leaves
//! them all for the last corner.
//!
//! A *filler* covers just one exactly-once item, as the gap in a packing does. Its value is not
//! shared among many places, so it would be the largest nearly everywhere, and all gaps would be
//! spent at the start. So fillers come first only where together they have nearly all the value.

use std::ops::Range;

use fastrand::Rng;

use crate::engine::{Engine, Mark, Matrix};
use crate::problem::{Demand, Model, Solution};
use crate::search::{Method, Next, Task};

/// The dead ends of a run are this many times 1, 2, 1, 4, 1, 2, 1, 8, ...
const PATIENCE: u64 = 1000;
/// The values get this many iterations of scaling at the root, and one more at every few new
/// levels.
const ROOT_ITERATIONS: u32 = 20;
const LEVELS_PER_ITERATION: usize = 3;
/// Each run favours each option by up to this part of its value.
const NOISE: f32 = 0.1;
/// The part of an item's value at which its fillers come first. At a half, too few gaps are left
/// for those that awkward pieces force; near 1, pieces are laid that the values say are not wanted.
const FILLERS_FIRST_AT: f64 = 0.8;
/// An item's factor stays in this range. It changes by no more than the first figure at once, and
/// not at all if the change is less than the second.
const FACTORS: Range<f64> = 1e-13..1e13;
const MAX_CHANGE: f64 = 100.0;
const MIN_CHANGE: f64 = 1e-3;

const SET_UP_WORK_PER_ENTRY: u64 = 10;
const ITEM_WORK: u64 = 5;
const CHOICE_WORK: u64 = 10;
/// For each option or item that a loop looks at.
const LOOK_WORK: u64 = 2;

pub(crate) struct Dive {
    matrix: Matrix,
    scope_fits: bool,
    guesses: Vec<Guess>,
    /// An option's value is the product of its items' factors. Items with colours have none.
    factors: Vec<ItemFactor>,
    values: Vec<f64>,
    noise: Vec<f32>,
    is_filler: Vec<bool>,
    random: Rng,
    runs: u64,
    dead_ends_left: u64,
    iterations_due: u32,
    next_scaling_level: usize,
    nodes: u64,
    work: u64,
}

/// An option that was taken by choice, and the position before it.
struct Guess {
    option: u32,
    before: Mark,
}

struct ItemFactor {
    item: u32,
    factor: f64,
}

impl Dive {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        let mut matrix = Matrix::new(model, settings.seed);
        let has_no_color = |&item: &u32| matrix.entries_of(item).all(|(_, color_id)| color_id == 0);
        let scaled_items = model.items().filter(has_no_color);
        Self {
            factors: scaled_items.map(|item| ItemFactor { item, factor: 1.0 }).collect(),
            scope_fits: matrix.start(scope),
            matrix,
            guesses: Vec::new(),
            values: vec![1.0; model.option_count()],
            noise: vec![1.0; model.option_count()],
            is_filler: model.options().map(|option| is_filler(model, option)).collect(),
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            runs: 0,
            dead_ends_left: 0,
            iterations_due: 0,
            next_scaling_level: 0,
            nodes: 0,
            work: SET_UP_WORK_PER_ENTRY * model.entry_count() as u64,
        }
    }

    fn restart(&mut self) {
        if let Some(first) = self.guesses.first() {
            self.matrix.undo(first.before);
        }
        self.guesses.clear();
        self.runs += 1;
        self.dead_ends_left = PATIENCE << self.runs.trailing_zeros();
        self.iterations_due = ROOT_ITERATIONS;
        self.next_scaling_level = LEVELS_PER_ITERATION;
        self.noise.fill_with(|| 1.0 + NOISE * self.random.f32());
        self.work += LOOK_WORK * self.noise.len() as u64;
    }

    /// Brings each item's values within its bounds, with a factor as near to 1 as those allow.
    fn scale(&mut self) {
        let Self { matrix, factors, values, .. } = self;
        self.work += factors.len() as u64;
        for ItemFactor { item, factor } in factors {
            if matrix.size(*item) == 0 {
                continue;
            }
            let options = matrix.model().options_of(*item);
            self.work += ITEM_WORK + LOOK_WORK * options.len() as u64;
            let live_value =
                |&option: &u32| values[option as usize] * f64::from(matrix.is_live(option));
            let sum = options.iter().map(live_value).sum::<f64>().max(f64::MIN_POSITIVE);
            let to_meet_need = f64::from(matrix.need(*item)) / sum;
            let to_fill_room = f64::from(matrix.room(*item)) / sum;
            let wanted_change = factor.recip().max(to_meet_need).min(to_fill_room);
            let change = wanted_change.clamp(MAX_CHANGE.recip(), MAX_CHANGE);
            if (change - 1.0).abs() > MIN_CHANGE && FACTORS.contains(&(*factor * change)) {
                *factor *= change;
                for &option in options {
                    values[option as usize] *= change;
                }
            }
        }
    }

    fn step(&mut self) -> Next<Solution> {
        if self.matrix.propagate().is_err() {
            let Some(guess) = self.guesses.pop() else { return Next::Exhausted };
            self.matrix.undo(guess.before);
            self.matrix.hide(guess.option);
            self.dead_ends_left = self.dead_ends_left.saturating_sub(1);
        } else if self.dead_ends_left == 0 {
            self.restart();
        } else if self.iterations_due > 0 {
            self.iterations_due -= 1;
            self.scale();
        } else if let Some(option) = self.likeliest_option() {
            self.guess(option);
        } else {
            self.dead_ends_left = 0;
            return Next::Found(Solution::new(self.matrix.model(), self.matrix.chosen()));
        }
        Next::NotYet
    }

    fn guess(&mut self, option: u32) {
        self.nodes += 1;
        self.guesses.push(Guess { option, before: self.matrix.mark() });
        self.matrix.take(option);
        // Only a new depth is scaled, so that thrashing costs no more than in a plain search.
        if self.guesses.len() == self.next_scaling_level {
            self.iterations_due = 1;
            self.next_scaling_level += LEVELS_PER_ITERATION;
        }
    }

    /// The option of most value, of the item that has the fewest to spare.
    fn likeliest_option(&mut self) -> Option<u32> {
        let matrix = &self.matrix;
        let item = matrix.open_items().min_by_key(|&item| matrix.size(item) - matrix.need(item))?;
        let looks = matrix.open_count() as u64 + u64::from(matrix.size(item));
        self.work += CHOICE_WORK + LOOK_WORK * looks;
        let value = |option: u32| self.values[option as usize];
        let is_filler = |option: u32| self.is_filler[option as usize];
        let total: f64 = matrix.options_of(item).map(value).sum();
        let of_fillers: f64 =
            matrix.options_of(item).filter(|&one| is_filler(one)).map(value).sum();
        let fillers_come_first = of_fillers >= FILLERS_FIRST_AT * total;
        let comes_first = |option: u32| is_filler(option) == fillers_come_first;
        let merit = |option: u32| value(option) * f64::from(self.noise[option as usize]);
        matrix.options_of(item).max_by(|&a, &b| {
            comes_first(a).cmp(&comes_first(b)).then(merit(a).total_cmp(&merit(b)))
        })
    }
}

fn is_filler(model: &Model, option: u32) -> bool {
    let entries = model.entries(option).iter();
    entries.filter(|entry| model.demand(entry.item) == Demand::ONCE).count() == 1
}

impl Method<Solution> for Dive {
    /// Each solution ends a run, so one that gets to its end proves that there is none.
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        if !self.scope_fits {
            return Next::Exhausted;
        }
        let end = self.work() + fuel;
        let mut next = Next::NotYet;
        while next == Next::NotYet && self.work() < end {
            next = self.step();
        }
        next
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn engine(&self) -> Engine {
        Engine::Links
    }
}
