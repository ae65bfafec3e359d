//! Gathers puzzles that are alike into packs, which a shortcut answers together.
//!
//! A pack is sent off when it is full or the input would make us wait, so where it ends depends on
//! how the input arrives. No answer depends on that: whether a puzzle counts as part of a long list
//! is decided by the puzzles before it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::cli::console::message::Failure;
use crate::cli::console::signals;
use crate::cli::puzzle_run::{Held, PuzzleRun, Setup};

/// The end of each pack leaves a shortcut partly idle, and a larger one outgrows the cache.
pub(super) const MAX_PACK: usize = 4096;
/// More puzzles than this, in a row and alike, make a long list.
const LONG_LIST: usize = 32;

/// A puzzle, or what was wrong with it.
pub(crate) struct Entry<T> {
    pub(crate) puzzle: Result<T, Failure>,
    /// The fraction of its file that comes before it, where that is known.
    pub(crate) fraction_read: Option<f64>,
}

/// Takes the puzzles of the input.
pub(crate) trait Feed<T> {
    /// Takes the next puzzle, and returns whether more are wanted.
    fn push(&self, entry: Entry<T>) -> bool;

    /// Sends off what has been gathered. It must be called before any wait for input.
    fn flush(&self);
}

/// A way to answer most puzzles of some kinds far quicker than by a search each.
pub(crate) trait Shortcut<T>: Sync {
    /// What puzzles that gain from a pack have in common, if this one does.
    fn kind(&self, puzzle: &T) -> Option<u64>;

    /// Answers those that it can, in any order. They are alike.
    fn answer(&self, puzzles: &[&T], is_long_list: bool, runs: &mut Runs);
}

/// Gives the puzzle at an index a run, in which to say its answer.
pub(crate) type Runs<'a> = dyn FnMut(usize, &mut dyn FnMut(&mut PuzzleRun)) + 'a;

/// How a puzzle's run beside others ended.
pub(super) enum Tried {
    Answered(Held),
    /// It is still to be answered, and has used up this much of its time limit.
    PutOff(Duration),
}

pub(super) struct Pack<T> {
    /// The number of the first puzzle.
    pub first: usize,
    pub entries: Vec<Entry<T>>,
    pub tried: Vec<Tried>,
    is_long_list: bool,
}

/// How the shortcut fared with its last pack.
#[derive(Default)]
pub(super) struct Pace {
    /// It left over a quarter unanswered. Such puzzles are better spread one by one.
    is_poor: AtomicBool,
}

impl<T> Pack<T> {
    pub(super) fn try_shortcut(&mut self, shortcut: &dyn Shortcut<T>, setup: Setup, pace: &Pace) {
        let readable = self.entries.iter().enumerate();
        let readable = readable.filter_map(|(at, entry)| Some((at, entry.puzzle.as_ref().ok()?)));
        let (places, puzzles): (Vec<usize>, Vec<&T>) = readable.unzip();
        let first_run = setup.beside_others(self.first);
        let mut answered = 0;
        shortcut.answer(&puzzles, self.is_long_list, &mut |index, say| {
            let mut run = first_run.begun_together(self.first + places[index]);
            say(&mut run);
            self.tried[places[index]] = Tried::Answered(run.into_held());
            answered += 1;
        });
        if self.is_long_list {
            let unanswered = puzzles.len() - answered;
            let is_over_a_quarter = 4 * unanswered > puzzles.len();
            pace.is_poor.store(is_over_a_quarter, Relaxed);
        }
    }
}

pub(super) struct Packer<'a, T> {
    shortcut: Option<&'a dyn Shortcut<T>>,
    pace: &'a Pace,
    send: &'a dyn Fn(Pack<T>),
    gathered: RefCell<Gathered<T>>,
}

struct Gathered<T> {
    entries: Vec<Entry<T>>,
    sent: usize,
    /// The kind of the last puzzle.
    kind: Option<u64>,
    /// How many puzzles in a row had that kind.
    alike: usize,
}

impl<'a, T> Packer<'a, T> {
    pub(super) fn new(
        shortcut: Option<&'a dyn Shortcut<T>>,
        pace: &'a Pace,
        send: &'a dyn Fn(Pack<T>),
    ) -> Self {
        let gathered = Gathered { entries: Vec::new(), sent: 0, kind: None, alike: 0 };
        Self { shortcut, pace, send, gathered: RefCell::new(gathered) }
    }
}

impl<T> Gathered<T> {
    fn is_long_list(&self) -> bool {
        self.kind.is_some() && self.alike > LONG_LIST
    }

    fn send_to(&mut self, send: &dyn Fn(Pack<T>)) {
        let count = self.entries.len();
        if count > 0 {
            send(Pack {
                first: self.sent + 1,
                entries: std::mem::replace(&mut self.entries, Vec::with_capacity(count)),
                tried: (0..count).map(|_| Tried::PutOff(Duration::ZERO)).collect(),
                is_long_list: self.is_long_list(),
            });
            self.sent += count;
        }
    }
}

impl<T> Feed<T> for Packer<'_, T> {
    fn push(&self, entry: Entry<T>) -> bool {
        // What is read after a signal is cut off, not malformed.
        if signals::received() {
            return false;
        }
        let gathered = &mut *self.gathered.borrow_mut();
        if let Ok(puzzle) = &entry.puzzle
            && let Some(shortcut) = self.shortcut
        {
            let kind = shortcut.kind(puzzle);
            if kind != gathered.kind {
                gathered.send_to(self.send);
                gathered.kind = kind;
                gathered.alike = 0;
            }
            gathered.alike += 1;
        }
        gathered.entries.push(entry);
        let is_worth_packing = gathered.is_long_list() && !self.pace.is_poor.load(Relaxed);
        if !is_worth_packing || gathered.entries.len() == MAX_PACK {
            gathered.send_to(self.send);
        }
        true
    }

    fn flush(&self) {
        self.gathered.borrow_mut().send_to(self.send);
    }
}
