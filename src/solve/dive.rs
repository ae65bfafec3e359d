//! Backtracking with restarts, steered by a fractional solution: for tilings with many copies of a
//! piece, and wide counters of any kind.
//!
//! Of an item's options it tries first the one with the largest share, which matrix scaling keeps up
//! to date. That uses awkward options up in step with the easy ones, where a plain search leaves
//! them all for the last corner.

use fastrand::Rng;

use crate::engine::{Engine, Mark, Matrix};
use crate::problem::Solution;
use crate::search::{Method, Next, Task};

/// The dead ends of a run are this many times 1, 2, 1, 4, 1, 2, 1, 8, ...
const PATIENCE: u64 = 1000;
/// The shares get so many sweeps at the root, and one more at every few levels that are new.
const ROOT_SWEEPS: u32 = 20;
const LEVELS_PER_SWEEP: usize = 3;
/// Each run favours each option by up to this part of its share.
const NOISE: f32 = 0.1;

pub(crate) struct Dive {
    matrix: Matrix,
    scope_fits: bool,
    /// The options taken by choice, each with the position before it.
    guesses: Vec<(u32, Mark)>,
    /// An option's share is the product of its items' factors. Items with colours have none.
    factors: Vec<(u32, f64)>,
    shares: Vec<f64>,
    noise: Vec<f32>,
    random: Rng,
    runs: u64,
    patience: u64,
    sweeps_due: u32,
    next_sweep_level: usize,
    nodes: u64,
    work: u64,
}

impl Dive {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        let mut matrix = Matrix::new(model, settings.seed);
        let is_plain = |&item: &u32| matrix.entries_of(item).all(|(_, shade)| shade == 0);
        Self {
            factors: model.items().filter(is_plain).map(|item| (item, 1.0)).collect(),
            scope_fits: matrix.start(scope),
            matrix,
            guesses: Vec::new(),
            shares: vec![1.0; model.option_count()],
            noise: vec![1.0; model.option_count()],
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            runs: 0,
            patience: 0,
            sweeps_due: 0,
            next_sweep_level: 0,
            nodes: 0,
            work: 10 * model.entry_count() as u64,
        }
    }

    fn restart(&mut self) {
        if let Some(&(_, root)) = self.guesses.first() {
            self.matrix.undo(root);
        }
        self.guesses.clear();
        self.runs += 1;
        self.patience = PATIENCE << self.runs.trailing_zeros();
        (self.sweeps_due, self.next_sweep_level) = (ROOT_SWEEPS, LEVELS_PER_SWEEP);
        self.noise.fill_with(|| 1.0 + NOISE * self.random.f32());
        self.work += 2 * self.noise.len() as u64;
    }

    /// Brings each item's shares within its bounds, with a factor as near to 1 as those allow.
    fn sweep(&mut self) {
        const FACTORS: std::ops::Range<f64> = 1e-13..1e13;
        let Self { matrix, factors, shares, .. } = self;
        for (item, factor) in factors.iter_mut().filter(|(item, _)| matrix.size(*item) > 0) {
            let options = matrix.model().options_of(*item);
            let live = |&option: &u32| shares[option as usize] * f64::from(matrix.is_live(option));
            let sum = options.iter().map(live).sum::<f64>().max(f64::MIN_POSITIVE);
            let (need, room) = (f64::from(matrix.need(*item)), f64::from(matrix.room(*item)));
            let change = factor.recip().max(need / sum).min(room / sum).clamp(0.01, 100.0);
            self.work += 5 + 2 * options.len() as u64;
            if (change - 1.0).abs() > 1e-3 && FACTORS.contains(&(*factor * change)) {
                *factor *= change;
                options.iter().for_each(|&option| shares[option as usize] *= change);
            }
        }
        self.work += factors.len() as u64;
    }

    fn step(&mut self) -> Next<Solution> {
        if self.matrix.propagate().is_err() {
            let Some((option, before)) = self.guesses.pop() else { return Next::Exhausted };
            self.matrix.undo(before);
            self.matrix.hide(option);
            self.patience = self.patience.saturating_sub(1);
        } else if self.patience == 0 {
            self.restart();
        } else if self.sweeps_due > 0 {
            self.sweeps_due -= 1;
            self.sweep();
        } else if let Some(option) = self.likeliest_option() {
            self.nodes += 1;
            self.guesses.push((option, self.matrix.mark()));
            self.matrix.take(option);
            // Only on the way to a new depth, so that thrashing costs no more than in a plain search.
            if self.guesses.len() == self.next_sweep_level {
                self.sweeps_due = 1;
                self.next_sweep_level += LEVELS_PER_SWEEP;
            }
        } else {
            self.patience = 0;
            return Next::Found(Solution::new(self.matrix.model(), self.matrix.chosen()));
        }
        Next::NotYet
    }

    /// Of the item that has the fewest to spare.
    fn likeliest_option(&mut self) -> Option<u32> {
        let matrix = &self.matrix;
        let item = matrix.open_items().min_by_key(|&item| matrix.size(item) - matrix.need(item))?;
        self.work += 10 + 2 * (matrix.open_count() as u64 + u64::from(matrix.size(item)));
        let merit =
            |option: u32| self.shares[option as usize] * f64::from(self.noise[option as usize]);
        matrix.options_of(item).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    }
}

impl Method<Solution> for Dive {
    /// Each solution ends a run, so one that gets to its end proves that there is none.
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        let end = self.work() + fuel;
        let mut next = if self.scope_fits { Next::NotYet } else { Next::Exhausted };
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
