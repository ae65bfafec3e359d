//! Answers the puzzles of the input, in its order.
//!
//! They are taken one at a time, each with every thread, until the input proves long. Then they are
//! spread over the threads, and only one that is slow gets them all to itself again.

mod queue;

use std::time::{Duration, Instant};

use self::queue::Queue;
use super::answer::{self, Answer, Json};
use super::console::message::Failure;
use super::console::progress::{self, Reading};
use super::console::{self, signals};
use super::flags::{Common, Format};
use super::puzzle_run::{Halt, Held, Plan, PuzzleRun};

/// An input that needs less work than this starts no threads.
const SMALL_JOB: Duration = Duration::from_millis(5);

/// A puzzle, or what was wrong with it.
pub(super) struct Entry<T> {
    pub(super) puzzle: Result<T, Failure>,
    /// How far into its file it stands, where that is known.
    pub(super) share: Option<f64>,
}

pub(super) struct Batch<'a> {
    plan: Plan<'a>,
    keeps_going: bool,
    lists_all: bool,
    started: Instant,
}

/// How a turn beside others ended.
enum Tried<T> {
    Answered(Held, Option<f64>),
    /// It has to be done, or reported, when its place in the output comes.
    PutOff(Entry<T>, Duration),
}

impl<'a> Batch<'a> {
    pub(super) fn new(common: &'a Common, lists_all: bool) -> Self {
        Self {
            plan: Plan::new(common.format(), &common.effort),
            keeps_going: common.keep_going,
            lists_all,
            started: Instant::now(),
        }
    }

    /// For problems that may be too large to hold more than one of.
    pub(super) fn one_by_one<T>(
        &self,
        puzzles: impl Iterator<Item = Result<T, Failure>>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        for (number, puzzle) in numbered(puzzles) {
            let entry = Entry { puzzle, share: None };
            self.answer_alone(number, entry, Duration::ZERO, &solve);
        }
    }

    pub(super) fn spread<T: Send>(
        &self,
        entries: impl Iterator<Item = Entry<T>>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt> + Sync,
    ) {
        let mut entries = numbered(entries).peekable();
        let mut work = Duration::ZERO;
        while (work < SMALL_JOB || self.plan.threads == 1)
            && let Some((number, entry)) = entries.next()
        {
            work += self.answer_alone(number, entry, Duration::ZERO, &solve);
        }
        if entries.peek().is_none() {
            return;
        }
        let attempt = |(number, entry)| (number, self.try_beside_others(number, entry, &solve));
        let print = |(number, tried)| match tried {
            Tried::Answered(held, share) => {
                held.print();
                self.count_off(number, share);
            }
            Tried::PutOff(entry, spent) => _ = self.answer_alone(number, entry, spent, &solve),
        };
        Queue::map_in_order(self.plan.threads, entries, attempt, print);
    }

    fn try_beside_others<T>(
        &self,
        number: usize,
        entry: Entry<T>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) -> Tried<T> {
        let mut turn = self.plan.beside_others(number);
        match &entry.puzzle {
            Ok(puzzle) if solve(puzzle, &mut turn).is_ok() => {
                Tried::Answered(turn.into_held(), entry.share)
            }
            _ => Tried::PutOff(entry, turn.elapsed()),
        }
    }

    /// Returns the time that it took.
    fn answer_alone<T>(
        &self,
        number: usize,
        entry: Entry<T>,
        spent: Duration,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) -> Duration {
        let mut turn = self.plan.alone(number).after(spent);
        let puzzle = entry.puzzle.map_err(Halt::Failed);
        if let Err(Halt::Failed(failure)) = puzzle.and_then(|puzzle| solve(&puzzle, &mut turn)) {
            self.report(number, &failure);
        }
        self.count_off(number, entry.share);
        turn.elapsed()
    }

    fn report(&self, number: usize, failure: &Failure) {
        console::fail(failure);
        if !self.keeps_going {
            answer::exit();
        }
        let format = self.plan.format;
        if self.lists_all && format != Format::Json {
            answer::leave_gap();
        }
        let json = Json::status("error").with_some("puzzle", self.lists_all.then_some(number));
        Answer::words(format, "error", json).print();
    }

    fn count_off(&self, number: usize, share_done: Option<f64>) {
        if signals::received() {
            answer::exit();
        }
        if number == 1 {
            return;
        }
        progress::show(|| {
            let left = |share| self.started.elapsed().as_secs_f64() * (1.0 - share) / share;
            Reading {
                share_done,
                time_left: share_done.and_then(|done| Duration::try_from_secs_f64(left(done)).ok()),
                found: format!("{number} puzzles"),
            }
        });
    }
}

/// Counts from 1, and ends at a signal: what is read from then on is cut off, not malformed.
fn numbered<T>(items: impl Iterator<Item = T>) -> impl Iterator<Item = (usize, T)> {
    (1..).zip(items.take_while(|_| !signals::received()))
}
