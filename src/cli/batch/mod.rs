//! Answers the puzzles of the input, in its order.
//!
//! They are taken one at a time, each with every thread, until the input proves long. Then they are
//! spread over the threads, and only one that is slow gets them all to itself again. Puzzles for
//! which a command has a [`Shortcut`] go in packs.

mod pack;
mod queue;

use std::cell::Cell;
use std::time::{Duration, Instant};

pub(super) use self::pack::{Entry, Feed, Runs, Shortcut};
use self::pack::{MAX_PACK, Pace, Pack, Packer, Tried};
use self::queue::Queue;
use super::answer::{self, Answer, Json};
use super::console::message::Failure;
use super::console::progress::{self, Reading};
use super::console::{self, output, signals};
use super::flags::{Common, Format};
use super::puzzle_run::{Halt, Plan, PuzzleRun};

/// An input that needs less work than this starts no threads.
const SMALL_JOB: Duration = Duration::from_millis(5);

/// After so long, what is left of a pack is put off, so that the rest of it is not held back.
const LONG_PACK: Duration = Duration::from_millis(100);

pub(super) struct Batch<'a> {
    plan: Plan<'a>,
    keeps_going: bool,
    lists_all: bool,
    names_files: bool,
    started: Instant,
}

impl<'a> Batch<'a> {
    pub(super) fn new(common: &'a Common, lists_all: bool) -> Self {
        Self {
            plan: Plan::new(common.format(), &common.effort),
            keeps_going: common.keep_going,
            lists_all,
            names_files: common.files().count() > 1,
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

    /// Answers the puzzles that `read` gives to its feed.
    pub(super) fn spread<T: Send + Sync>(
        &self,
        read: impl FnOnce(&dyn Feed<T>),
        shortcut: Option<&dyn Shortcut<T>>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt> + Sync,
    ) {
        let (threads, pace, work) = (self.plan.threads, Pace::default(), Cell::new(Duration::ZERO));
        let try_shortcut = |pack: &mut Pack<T>| {
            if let Some(shortcut) = shortcut {
                pack.try_shortcut(shortcut, self.plan, &pace);
            }
        };
        let attempt = |mut pack: Pack<T>| {
            try_shortcut(&mut pack);
            self.try_beside_others(&mut pack, &solve);
            pack
        };
        let print = |pack: Pack<T>| self.finish(pack, &solve);
        let feed = |queue: &dyn Fn(Pack<T>, usize)| {
            let send = |mut pack: Pack<T>| {
                if threads > 1 && (work.get() >= SMALL_JOB || pack.entries.len() > MAX_PACK / 8) {
                    // From here on all goes by the queue, which keeps the order.
                    work.set(SMALL_JOB);
                    let weight = pack.entries.len();
                    return queue(pack, weight);
                }
                let started = Instant::now();
                try_shortcut(&mut pack);
                print(pack);
                work.set(work.get() + started.elapsed());
            };
            let packer = Packer::new(shortcut, &pace, &send);
            read(&packer);
            packer.flush();
        };
        Queue::map_in_order((threads, 2 * threads * MAX_PACK), feed, attempt, print);
    }

    /// A puzzle that fails or is slow is left to be done, or reported, when its place in the output comes.
    fn try_beside_others<T>(
        &self,
        pack: &mut Pack<T>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        let started = Instant::now();
        for ((number, entry), tried) in (pack.first..).zip(&pack.entries).zip(&mut pack.tried) {
            if let (Ok(puzzle), Tried::PutOff(_)) = (&entry.puzzle, &tried) {
                let mut run = self.plan.beside_others(number);
                *tried = Tried::of(solve(puzzle, &mut run), run);
                if started.elapsed() > LONG_PACK {
                    break;
                }
            }
        }
    }

    fn finish<T>(&self, pack: Pack<T>, solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>) {
        let mut puzzles = (pack.first..).zip(pack.entries).zip(pack.tried);
        loop {
            let (mut printed, mut put_off) = (None, None);
            output::in_one_burst(|| {
                for ((number, entry), tried) in &mut puzzles {
                    match tried {
                        Tried::Answered(held) => held.print(),
                        Tried::PutOff(spent) => return put_off = Some((number, entry, spent)),
                    }
                    printed = Some((number, entry.share));
                }
            });
            if let Some((number, share)) = printed {
                self.count_off(number, share);
            }
            let Some((number, entry, spent)) = put_off else { return };
            self.answer_alone(number, entry, spent, &solve);
        }
    }

    fn answer_alone<T>(
        &self,
        number: usize,
        entry: Entry<T>,
        spent: Duration,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        let mut run = self.plan.alone(number).after(spent);
        let puzzle = entry.puzzle.map_err(Halt::Failed);
        if let Err(Halt::Failed(failure)) = puzzle.and_then(|puzzle| solve(&puzzle, &mut run)) {
            self.report(number, &failure);
        }
        self.count_off(number, entry.share);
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
        let answer = Answer::words(format, "error", json);
        match failure.file.as_deref().filter(|_| self.names_files) {
            Some(file) => answer.in_file(file, format).print(),
            None => answer.print(),
        }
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
