//! Answers the puzzles of the input, in its order.
//!
//! They are taken one at a time, each with every thread, until the input proves long. Then they are
//! spread over the threads, and only one that is slow gets them all to itself again. Puzzles for
//! which a command has a [`Shortcut`] go in packs.

mod pack;

use std::cell::Cell;
use std::time::{Duration, Instant};

pub(super) use self::pack::{Entry, Feed, Runs, Shortcut};
use self::pack::{MAX_PACK, Pace, Pack, Packer, Tried};
use super::answer::{self, Answer, Json};
use super::console::message::Failure;
use super::console::progress::{self, Update};
use super::console::{self, output, signals};
use super::flags::{Common, Format};
use super::puzzle_run::{Halt, PuzzleRun, Setup};
use super::threads::OrderedMap;

/// An input that needs less work than this starts no threads.
const SMALL_JOB: Duration = Duration::from_millis(5);

/// A pack of more puzzles than this is worth threads, however quick those before it were.
const LARGE_PACK: usize = MAX_PACK / 8;
/// The most puzzles that are read ahead of the output, for each thread.
const READ_AHEAD: usize = 2 * MAX_PACK;

/// Once a pack has taken this long, its other puzzles are put off, so that its answers can be printed.
const LONG_PACK: Duration = Duration::from_millis(100);

pub(super) struct Batch<'a> {
    setup: Setup<'a>,
    keeps_going: bool,
    lists_all: bool,
    names_files: bool,
    started: Instant,
}

impl<'a> Batch<'a> {
    pub(super) fn new(common: &'a Common, lists_all: bool) -> Self {
        Self {
            setup: Setup::new(common.format(), &common.effort),
            keeps_going: common.keep_going,
            lists_all,
            names_files: common.has_several_files(),
            started: Instant::now(),
        }
    }

    /// For problems that may be too large to hold more than one of.
    pub(super) fn one_by_one<T>(
        &self,
        puzzles: impl Iterator<Item = Result<T, Failure>>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        // What is read after a signal is cut off, not malformed.
        for (number, puzzle) in (1..).zip(puzzles.take_while(|_| !signals::received())) {
            let entry = Entry { puzzle, fraction_read: None };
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
        let threads = self.setup.threads;
        let pace = Pace::default();
        let try_shortcut = |pack: &mut Pack<T>| {
            if let Some(shortcut) = shortcut {
                pack.try_shortcut(shortcut, self.setup, &pace);
            }
        };
        let attempt = |mut pack: Pack<T>| {
            let _guard = AbortOnPanic;
            try_shortcut(&mut pack);
            self.try_beside_others(&mut pack, &solve);
            pack
        };
        let print = |pack: Pack<T>| {
            let _guard = AbortOnPanic;
            self.finish(pack, &solve);
        };
        let feed = |give_to_workers: &dyn Fn(Pack<T>, usize)| {
            let time_alone = Cell::new(Duration::ZERO);
            // Once one pack has gone to the workers, all must, so that they keep their order.
            let is_spread = Cell::new(false);
            let send = |mut pack: Pack<T>| {
                let puzzles = pack.entries.len();
                if threads > 1 && (time_alone.get() >= SMALL_JOB || puzzles > LARGE_PACK) {
                    is_spread.set(true);
                }
                if is_spread.get() {
                    return give_to_workers(pack, puzzles);
                }
                let started = Instant::now();
                try_shortcut(&mut pack);
                print(pack);
                time_alone.set(time_alone.get() + started.elapsed());
            };
            let packer = Packer::new(shortcut, &pace, &send);
            read(&packer);
            packer.flush();
        };
        let map = OrderedMap { workers: threads, window: threads * READ_AHEAD, tick: &|| () };
        map.run(feed, attempt, print);
    }

    /// A puzzle that fails or is slow is left to be done, or reported, when its place in the output comes.
    fn try_beside_others<T>(
        &self,
        pack: &mut Pack<T>,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        let started = Instant::now();
        for ((number, entry), tried) in (pack.first..).zip(&pack.entries).zip(&mut pack.tried) {
            if let Ok(puzzle) = &entry.puzzle
                && matches!(tried, Tried::PutOff(_))
            {
                let mut run = self.setup.beside_others(number);
                *tried = match solve(puzzle, &mut run) {
                    Ok(()) => Tried::Answered(run.into_held()),
                    Err(_) => Tried::PutOff(run.elapsed()),
                };
                if started.elapsed() > LONG_PACK {
                    break;
                }
            }
        }
    }

    /// Prints the answers of a pack in order, and answers alone each puzzle that was put off.
    fn finish<T>(&self, pack: Pack<T>, solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>) {
        let mut puzzles = (pack.first..).zip(pack.entries).zip(pack.tried);
        loop {
            let mut last_printed = None;
            let mut put_off = None;
            output::in_one_burst(|| {
                for ((number, entry), tried) in &mut puzzles {
                    match tried {
                        Tried::Answered(held) => held.print(),
                        Tried::PutOff(spent) => {
                            put_off = Some((number, entry, spent));
                            break;
                        }
                    }
                    last_printed = Some((number, entry.fraction_read));
                }
            });
            if let Some((number, fraction)) = last_printed {
                self.count_off(number, fraction);
            }
            let Some((number, entry, spent)) = put_off else { return };
            self.answer_alone(number, entry, spent, &solve);
        }
    }

    /// Answers a puzzle with every thread. An earlier try has `spent` some of its time limit.
    fn answer_alone<T>(
        &self,
        number: usize,
        entry: Entry<T>,
        spent: Duration,
        solve: impl Fn(&T, &mut PuzzleRun) -> Result<(), Halt>,
    ) {
        let mut run = self.setup.alone(number).after(spent);
        let puzzle = entry.puzzle.map_err(Halt::Failed);
        if let Err(Halt::Failed(failure)) = puzzle.and_then(|puzzle| solve(&puzzle, &mut run)) {
            self.report(number, &failure);
        }
        self.count_off(number, entry.fraction_read);
    }

    /// Prints a puzzle's error. That ends the process, except under `--keep-going`.
    fn report(&self, number: usize, failure: &Failure) {
        console::fail(failure);
        if !self.keeps_going {
            answer::exit();
        }
        let format = self.setup.format;
        if self.lists_all && format != Format::Json {
            answer::leave_gap();
        }
        let json = Json::status("error").with_some("puzzle", self.lists_all.then_some(number));
        let answer = Answer::words(format, "error", json);
        match &failure.file {
            Some(file) if self.names_files => answer.in_file(file, format).print(),
            _ => answer.print(),
        }
    }

    /// Shows that the puzzles up to `number` are done, or ends the process if a signal has come.
    fn count_off(&self, number: usize, fraction_done: Option<f64>) {
        if signals::received() {
            answer::exit();
        }
        // A lone puzzle has its own progress bar.
        if number == 1 {
            return;
        }
        let time_left = |done: f64| {
            let seconds = self.started.elapsed().as_secs_f64() * (1.0 - done) / done;
            Duration::try_from_secs_f64(seconds).ok()
        };
        progress::show(|| Update {
            fraction_done,
            time_left: fraction_done.and_then(time_left),
            found: format!("{number} puzzles"),
        });
    }
}

/// The reader may be waiting for input that comes only after an answer, and would never learn that
/// a worker has panicked.
struct AbortOnPanic;

impl Drop for AbortOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::process::abort();
        }
    }
}
