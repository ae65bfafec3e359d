//! Shares the time between plain search and learning, since either can be a thousand times faster.
//!
//! Plain search can tell roughly how much work it has left, from the share of its tree that is
//! done. Learning leads until it has used a fraction of that; then plain search leads. The side
//! that trails still gets a fixed part, which bounds the loss when the forecast is wrong.
//!
//! Work is counted, not timed, so a search on one thread repeats exactly.

use super::{FEW, Next, Settings};
use crate::problem::Model;

/// The side that leads works this many times as much as the other.
const LEAD: u64 = 12;
/// A problem whose items have more options than this, on average, starts with plain search. Each
/// conflict has too many causes there for learning to pay soon.
const MAX_SPARSE_SIZE: usize = 24;
/// The slices that the first side has to itself.
const HEAD_START: u64 = 10;

/// The race ends when it has to remember this many solutions, or options in them.
const MAX_SOLUTIONS: u64 = 256;
const MAX_OPTIONS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Plain,
    Learn,
}

#[derive(Clone, Copy, Default)]
struct Record {
    work: u64,
    solutions: u64,
}

pub(super) struct Race {
    plain: Record,
    learn: Record,
    leader: Side,
    /// The work that the side that trails is owed, times [`LEAD`]. It has a turn when this is positive.
    owed: i64,
    /// Whether plain search has worked since its last forecast.
    is_stale: bool,
    forecast: f64,
    /// Plain search's work and share left at two earlier times, the later after half of its work.
    marks: [(u64, f64); 2],
    options_found: usize,
}

impl Race {
    pub(super) fn new(model: &Model, settings: &Settings, wanted: Option<u64>) -> Self {
        let is_sparse = model.entry_count() <= MAX_SPARSE_SIZE * model.item_count();
        let wants_few = wanted.is_some_and(|wanted| wanted <= FEW);
        let learns_first = is_sparse && wants_few;
        Self {
            plain: Record::default(),
            learn: Record::default(),
            leader: if learns_first { Side::Learn } else { Side::Plain },
            owed: -((HEAD_START * settings.slice) as i64),
            is_stale: false,
            forecast: f64::INFINITY,
            marks: [(0, 1.0); 2],
            options_found: 0,
        }
    }

    /// `share_left` gives the share of its tree that plain search has not done.
    pub(super) fn whose_turn(&mut self, share_left: impl FnOnce() -> f64) -> Side {
        if self.owed <= 0 {
            return self.leader;
        }
        if std::mem::take(&mut self.is_stale) {
            self.forecast = self.forecast(share_left());
        }
        let trailer = match self.leader {
            Side::Plain => Side::Learn,
            Side::Learn => Side::Plain,
        };
        let learning_is_cheap = ((LEAD * self.learn.work) as f64) < self.forecast;
        if learning_is_cheap == (trailer == Side::Learn) {
            (self.leader, self.owed) = (trailer, 0);
        }
        trailer
    }

    /// The work that plain search needs to reach its end, or to end the race by its solutions.
    ///
    /// Only the recent pace counts, since the easy branches of a lopsided tree say nothing of the rest.
    fn forecast(&mut self, share_left: f64) -> f64 {
        let work = self.plain.work;
        if work >= 2 * self.marks[1].0 {
            self.marks = [self.marks[1], (work, share_left)];
        }
        let (work_then, left_then) = self.marks[0];
        if work_then == 0 {
            return f64::INFINITY;
        }
        let to_the_end = (work - work_then) as f64 * share_left / (left_then - share_left).max(0.0);
        let by_solutions = (work * MAX_SOLUTIONS) as f64 / self.plain.solutions as f64;
        (work as f64 + to_the_end).min(by_solutions)
    }

    /// Notes a turn, after which the side has done so much work in all.
    pub(super) fn note(&mut self, side: Side, work: u64, next: &Next) {
        let record = match side {
            Side::Plain => &mut self.plain,
            Side::Learn => &mut self.learn,
        };
        let spent = (work - std::mem::replace(&mut record.work, work)) as i64;
        self.owed += if side == self.leader { spent } else { -spent * LEAD as i64 };
        self.is_stale |= side == Side::Plain;
        if let Next::Solution(solution) = next {
            record.solutions += 1;
            self.options_found += solution.options().len();
        }
    }

    /// The side to go on alone, once solutions are too many to remember. Plain search gets the
    /// benefit of the doubt: it is faster where solutions abound, and can use every thread.
    pub(super) fn winner(&self) -> Option<Side> {
        let (plain, learn) = (self.plain, self.learn);
        let found = plain.solutions + learn.solutions;
        if found < MAX_SOLUTIONS && (self.options_found < MAX_OPTIONS || found < 2 * FEW) {
            return None;
        }
        let pace = |record: Record| record.solutions as f64 / (1 + record.work) as f64;
        let learning_wins = pace(learn) > LEAD as f64 * pace(plain);
        Some(if learning_wins { Side::Learn } else { Side::Plain })
    }
}
