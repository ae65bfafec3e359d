//! Finds a file's side by looking ahead over its first puzzle.
//!
//! Each line votes for the sides that it suits, so that a damaged first row is reported as such and
//! does not set the side for the sound rows after it.

use std::io::Read;

use super::alphabet::{BLANK, are_mostly_cells};
use super::cells::{Cells, LONG_FIELD};
use super::record::Record;
use super::role::{Role, is_dashed};
use super::source::{Event, Source};
use crate::sudoku::shape::{MAX_SIDE, MIN_SIDE};
use crate::sudoku::{MAX_LINE_BYTES, Shape};

/// Room for the largest grid with a ruler under every row, and its titles.
const MAX_LOOKAHEAD: usize = 3 * MAX_SIDE;

#[derive(Clone, Copy, Default)]
struct Votes {
    rows: usize,
    puzzles: usize,
    /// Lines of the right length that have a stray symbol.
    strays: usize,
    /// Lines of dashes, which are blanks only if nothing says that they are rulers.
    dashes: usize,
    has_clues: bool,
}

/// How well a side suits the lines. Each field breaks the ties of those above it.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    of_right_length: usize,
    sound: usize,
    /// Lines of 16 that all fit 4x4 are puzzles, unless they are all blank.
    is_whole_with_clues: bool,
    /// Nine rows with a trailing comma are 9x9, and no cut-off 10x10.
    is_full_of_rows: bool,
    dashes: usize,
    rows: usize,
}

impl Votes {
    fn standing(self, side: usize) -> Standing {
        // A long puzzle says more than a row, for which a count of puzzles can pass.
        let weight = if side * side >= LONG_FIELD { 2 } else { 1 };
        let sound = self.rows + self.puzzles * weight;
        Standing {
            of_right_length: sound + self.strays,
            sound,
            is_whole_with_clues: self.puzzles > 0 && self.has_clues,
            is_full_of_rows: self.rows >= side,
            dashes: self.dashes,
            rows: self.rows,
        }
    }
}

struct Survey {
    votes: [Votes; MAX_SIDE + 1],
    /// The most cells in any line, for when no line suits any side.
    widest: usize,
}

fn sides() -> impl Iterator<Item = usize> {
    (MIN_SIDE..=MAX_SIDE).filter(|&side| Shape::usual(side).is_some())
}

/// Reads no further than the first puzzle, if that is sound, and puts back what it read.
pub(super) fn find_shape<R: Read>(source: &mut Source<R>) -> Shape {
    let mut survey = Survey { votes: [Votes::default(); MAX_SIDE + 1], widest: 0 };
    let mut seen = Vec::new();
    let mut bytes = 0;
    while seen.len() < MAX_LOOKAHEAD && bytes < MAX_LINE_BYTES / 2 && !survey.is_settled() {
        match source.next_event() {
            // Any number of titles may come first, so they are not kept.
            Some(Event::Record(record)) => {
                if survey.count(&record) || !seen.is_empty() {
                    bytes += record.text.len();
                    seen.push(Event::Record(record));
                }
            }
            Some(event) => seen.push(event),
            None => break,
        }
    }
    for event in seen.into_iter().rev() {
        source.waiting.push_front(event);
    }
    Shape::usual(survey.side()).expect("only sides that have a shape get votes")
}

impl Survey {
    /// Counts a record's votes, and tells whether it is more than a title or a ruler.
    fn count(&mut self, record: &Record) -> bool {
        if let Some(side) = side_of_plain_line(record) {
            self.votes[side].puzzles += 1;
            return true;
        }
        let mut matters = false;
        for side in sides() {
            let votes = &mut self.votes[side];
            let (tally, cells) = match Role::of(record, side) {
                Role::Empty | Role::Ruler | Role::Title => continue,
                Role::Puzzle(cells) if is_dashed(record) && side * side >= LONG_FIELD => {
                    (Some(&mut votes.dashes), cells)
                }
                Role::Puzzle(cells) => (Some(&mut votes.puzzles), cells),
                Role::Row(cells) => (Some(&mut votes.rows), cells),
                Role::Damaged(cells) => (cells.fits(side).then_some(&mut votes.strays), cells),
            };
            if let Some(tally) = tally {
                *tally += 1;
                votes.has_clues |= cells.symbols.iter().any(|&symbol| !matches!(symbol, 0 | BLANK));
            }
            matters = true;
        }
        if matters && self.widest <= MAX_SIDE {
            self.widest = self.widest.max(width(record));
        }
        matters
    }

    fn is_settled(&self) -> bool {
        self.votes.iter().enumerate().skip(MIN_SIDE).any(|(side, votes)| {
            // A short line that reads as a whole puzzle may yet be a row of a larger one.
            votes.rows >= side || votes.puzzles > 0 && side * side >= LONG_FIELD
        })
    }

    fn side(&self) -> usize {
        let standing = |&side: &usize| self.votes[side].standing(side);
        let best = sides().max_by_key(standing);
        if let Some(best) = best.filter(|best| standing(best) > Standing::default()) {
            return best;
        }
        let distance =
            |side: usize| self.widest.abs_diff(side).min(self.widest.abs_diff(side * side));
        sides().min_by_key(|&side| (distance(side), side != 9)).unwrap_or(MIN_SIDE)
    }
}

/// Spares the commonest input, a puzzle alone on its line, a trial of every side.
fn side_of_plain_line(record: &Record) -> Option<usize> {
    let field = record.fields().next()?;
    let length = field.len();
    let side = Shape::usual(length.isqrt())?.side();
    let is_plain = side * side == length && length >= LONG_FIELD && !is_dashed(record);
    let cells = Cells::packed(record.marks(), field);
    (is_plain && are_mostly_cells(&cells.symbols, side)).then_some(side)
}

/// The cells in a record's first whole puzzle, or in the pieces of one, or else in all of it.
fn width(record: &Record) -> usize {
    let mut cells = 0;
    for field in record.fields().filter(|field| field.len() > MAX_SIDE) {
        cells += field.len();
        if cells >= LONG_FIELD {
            return cells;
        }
    }
    Cells::split(record, MIN_SIDE).len()
}
