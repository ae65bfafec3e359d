//! Conflict weights and clause learning, directly on items and options.
//!
//! Plain search forgets why it failed, so one bad early choice can cost it hours. This engine
//! works out the cause of each failure, and remembers it.
//!
//! 1. It takes an option of the item that has failed most for its size ([`branching`]).
//! 2. A taken option hides its rivals, and an item with one option left takes it ([`trail`]).
//! 3. When an item has none left, the forced moves are traced back to a small set of taken options
//!    that no solution holds together, a *nogood* ([`analysis`]).
//! 4. The search jumps back to where all but one of those were taken, and bans that one. The
//!    nogood stays, and does the same wherever it applies again ([`nogoods`]).
//!
//! A SAT solver would need a clause for each pair of rivals, and a variable to reason about for
//! each hidden option. Here a hidden option only points at the move that hid it, and a nogood is a
//! clause of taken options alone. That proves as much for each conflict, in a fraction of the work.
//!
//! An item with multiplicities is one of the [`counters`]. It takes all its options when it has
//! none to spare, and hides the rest when it is full; the reasons are spelt out only in a conflict.
//!
//! # Listing every solution
//!
//! A nogood for each solution would fill the memory. Instead the last decision is undone and its
//! option banned, as in plain search, and the level of that ban becomes a *floor* that no jump or
//! restart may pass. When all that is above the floor is searched, the floor's own decision is
//! banned in turn (Gebser, Kaufmann, Neumann and Schaub, 2007).

mod analysis;
mod branching;
mod counters;
mod events;
mod journal;
mod layout;
mod nogoods;
mod restarts;
mod targets;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::Arc;

use super::Scope;
use crate::problem::Model;
use analysis::Analysis;
use branching::Branching;
use events::{Conflict, Reason};
pub(crate) use journal::Derived;
use layout::Layout;
use nogoods::Nogoods;
use restarts::Restarts;
use trail::Trail;

/// Where a run of the [`Learner`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Learned {
    /// The options of a solution that it has not given before.
    Solution(Vec<u32>),
    OutOfFuel,
    Exhausted,
}

pub(crate) struct Learner {
    layout: Layout,
    trail: Trail,
    nogoods: Nogoods,
    analysis: Analysis,
    branching: Branching,
    restarts: Restarts,
    /// The decisions up to this level stand until all that is under them is searched.
    floor: usize,
    is_exhausted: bool,
    decisions: u64,
    /// Kept only for a proof.
    journal: Option<Vec<Derived>>,
}

impl Learner {
    pub(crate) fn new(model: &Arc<Model>, scope: &Scope, seed: Option<u64>) -> Self {
        let (layout, tallies) = Layout::new(model, seed);
        let mut trail = Trail::new(&layout, tallies);
        let scope_fits = trail.start(&layout, scope);
        Self {
            nogoods: Nogoods::default(),
            analysis: Analysis::default(),
            branching: Branching::new(&layout),
            restarts: Restarts::new(),
            layout,
            trail,
            floor: 0,
            is_exhausted: !scope_fits,
            decisions: 0,
            journal: None,
        }
    }

    /// Of an item's options, tries first the one with the least of these numbers.
    pub(crate) fn prefer_low(&mut self, of_options: &[f32]) {
        self.branching.dislikes = of_options.into();
    }

    /// Searches on for about `fuel` units of work, and for one decision or conflict at least.
    pub(crate) fn run(&mut self, fuel: u64) -> Learned {
        let work_before = self.work();
        while !self.is_exhausted {
            if let Some(chosen) = self.step() {
                return Learned::Solution(chosen);
            }
            if self.work() - work_before >= fuel && !self.is_exhausted {
                return Learned::OutOfFuel;
            }
        }
        Learned::Exhausted
    }

    /// Makes the forced moves, and then learns from their conflict, restarts or makes a decision.
    /// If there is nothing left to decide, it returns the solution and moves on from it.
    #[inline]
    fn step(&mut self) -> Option<Vec<u32>> {
        if let Err(conflict) = self.propagate() {
            if self.trail.level() == self.floor {
                self.leave_level();
            } else {
                self.learn_from(conflict);
            }
        } else if self.restarts.is_due() {
            self.restarts.begin_next_run();
            self.jump_to(self.floor);
        } else if let Some(option) = self.branching.choose(&self.layout, &self.trail) {
            self.decide(option);
        } else {
            let chosen = self.trail.taken_since(0).collect();
            self.branching.note_solution();
            self.leave_level();
            return Some(chosen);
        }
        None
    }

    fn decide(&mut self, option: u32) {
        self.decisions += 1;
        // Each check takes longer than many decisions do.
        if cfg!(debug_assertions) && self.decisions.is_power_of_two() {
            self.trail.check_invariants(&self.layout);
            self.nogoods.check_invariants(&self.trail);
        }
        self.trail.decide(&self.layout, option);
    }

    /// The root, and one for each decision.
    pub(crate) fn nodes(&self) -> u64 {
        1 + self.decisions
    }

    /// The work done so far, in repeatable units of very roughly a nanosecond.
    pub(crate) fn work(&self) -> u64 {
        self.trail.work() + self.nogoods.work() + self.analysis.work() + self.branching.work()
    }

    /// Makes every forced move. Items go first, since they are cheaper than nogoods.
    fn propagate(&mut self) -> Result<(), Conflict> {
        loop {
            self.trail.propagate(&self.layout)?;
            let has_banned = self.nogoods.propagate(&mut self.trail)?;
            if !has_banned {
                return Ok(());
            }
        }
    }

    /// Learns a nogood, jumps back to where it first applies, and makes its ban.
    fn learn_from(&mut self, conflict: Conflict) {
        let lesson = self.analysis.trace(&self.layout, &self.trail, &mut self.nogoods, conflict);
        self.branching.blame(&self.layout, &self.trail, self.analysis.involved());
        self.note_conflict_nogood();
        self.restarts.note_conflict();
        self.jump_to(lesson.level.max(self.floor));
        if self.nogoods.is_full() {
            self.nogoods.forget_half(&mut self.trail);
        }
        let nogood = self.analysis.nogood();
        let reason = self.nogoods.add(nogood, lesson.glue, &self.layout);
        self.trail.ban(nogood[0], reason);
    }

    /// Goes on without the last decision, since no new solution holds it.
    fn leave_level(&mut self) {
        let Some(below) = self.trail.level().checked_sub(1) else {
            self.is_exhausted = true;
            return;
        };
        let option = self.trail.event(self.trail.level_starts()[below]).option;
        self.note_decisions_searched();
        self.floor = below;
        self.jump_to(below);
        self.trail.ban(option, Reason::Searched);
    }

    /// Undoes every decision after the first `level`.
    fn jump_to(&mut self, level: usize) {
        self.branching.jump_to(level, &self.trail);
        self.trail.jump_to(level, &self.layout);
        self.nogoods.rewind(&self.trail);
    }
}
