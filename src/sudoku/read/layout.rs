//! Takes the puzzles of a file in turn, past the titles and the count that stand between them.

use std::io::Read;

use super::block::{Block, is_damaged_row, is_long};
use super::cells::Cells;
use super::faults::{self, damage};
use super::labels::{drop_column, is_header};
use super::puzzle::{Puzzle, Settings};
use super::record::Record;
use super::role::{Role, is_dashed, lone_number};
use super::source::{Event, Source};
use super::survey::{find_side, side_of_plain_line, sides};
use crate::sudoku::Shape;
use crate::sudoku::shape::MIN_SIDE;
use crate::text::ReadError;

pub(super) struct Layout<R> {
    pub(super) source: Source<R>,
    pub(super) settings: Settings,
    /// Given, or set by the first puzzle.
    pub(super) shape: Option<Shape>,
    /// Whether the last sound puzzle had rows, as opposed to being on one line.
    has_rows: Option<bool>,
    writes_blanks: bool,
    heading: Option<Heading>,
    found: usize,
}

/// A number above the first puzzle: a count of puzzles, or the size of the only one.
struct Heading {
    number: usize,
    may_be_count: bool,
    record: Record,
}

pub(super) fn no_puzzle() -> ReadError {
    ReadError::whole_input("the input has no puzzle")
}

fn is_row(record: &Record, side: usize) -> bool {
    matches!(Role::of(record, side), Role::Row(_))
}

impl<R: Read> Layout<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: Source::new(source),
            settings: Settings::default(),
            shape: None,
            has_rows: None,
            writes_blanks: false,
            heading: None,
            found: 0,
        }
    }

    /// The next puzzle, or `None` at the end of the input.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Result<Puzzle, ReadError>> {
        let puzzle = match self.plain_line() {
            Some(puzzle) => Ok(puzzle),
            None => self.next_of_any_layout()?,
        };
        self.found += 1;
        Some(puzzle)
    }

    #[inline]
    fn plain_line(&mut self) -> Option<Puzzle> {
        let shape = self.shape.or_else(|| Shape::usual(9))?;
        (shape.side() == 9 && self.settings.symbols.is_none()).then_some(())?;
        let puzzle = self.source.offer(|line| Puzzle::of_plain_line(line, shape))?;
        (self.shape, self.has_rows, self.writes_blanks) = (Some(shape), Some(false), true);
        Some(puzzle)
    }

    #[inline(never)]
    fn next_of_any_layout(&mut self) -> Option<Result<Puzzle, ReadError>> {
        loop {
            let outcome = match self.source.peek(0)? {
                Event::Record(_) => self.shape().and_then(|shape| self.take_record(shape)),
                _ => match self.source.pop()? {
                    Event::Fault(error) => Some(Err(error)),
                    _ => None,
                },
            };
            if outcome.is_some() {
                return outcome;
            }
        }
    }

    /// The shape, once the labels at the front are dropped. If what stands there says nothing of a
    /// shape that is not known yet, it is taken instead.
    fn shape(&mut self) -> Option<Shape> {
        let record = self.source.record(0)?.clone();
        self.shape = self.shape.or_else(|| Shape::usual(side_of_plain_line(&record)?));
        if let Some(shape) = self.shape {
            if record.has_text() {
                drop_column(&mut self.source, 0, (shape.side(), true), is_row);
            }
            return self.shape;
        }
        let has_cells = sides().any(|side| Role::of(&record, side).cells().is_some());
        let mut is_labelled = |&side: &usize| {
            // An empty puzzle has no text either, and its answer must not wait for the next line.
            let may_be = record.has_text() || has_cells && record.is_empty();
            may_be && drop_column(&mut self.source, 0, (side, false), is_row).is_some()
        };
        let labelled = sides().find(&mut is_labelled);
        let may_be_row = sides().any(|side| is_row(&record, side));
        if labelled.is_none() && (!has_cells || !may_be_row && self.take_heading(&record, MIN_SIDE))
        {
            self.source.pop();
            return None;
        }
        self.shape = Shape::usual(labelled.unwrap_or_else(|| find_side(&mut self.source)));
        self.shape
    }

    /// Takes the record at the front, and the rest of its grid if it is a row.
    fn take_record(&mut self, shape: Shape) -> Option<Result<Puzzle, ReadError>> {
        let (side, record) = (shape.side(), self.source.record(0)?.clone());
        let outcome = match Role::of(&record, side) {
            Role::Empty | Role::Ruler | Role::Title => None,
            Role::Puzzle(_) if self.has_rows == Some(true) && is_dashed(&record) => None,
            Role::Puzzle(cells) => {
                (self.has_rows, self.writes_blanks) = (Some(false), true);
                Some(Puzzle::new(vec![(record, cells)], shape, &self.settings))
            }
            Role::Row(_) => return self.take_grid(shape),
            Role::Damaged(_) if self.take_heading(&record, side) => None,
            Role::Damaged(cells) if is_long(&cells, side) || self.has_rows == Some(false) => {
                Some(Err(damage(&record, &cells, side, side * side)))
            }
            Role::Damaged(cells) if is_damaged_row(&cells, side) || is_header(&record, side) => {
                return self.take_grid(shape);
            }
            Role::Damaged(cells) => faults::of_row(&record, &cells, shape).map(Err),
        };
        self.source.pop();
        outcome
    }

    fn take_grid(&mut self, shape: Shape) -> Option<Result<Puzzle, ReadError>> {
        let block = Block::find(&mut self.source, shape, self.writes_blanks);
        (self.has_rows, self.writes_blanks) = (Some(true), block.writes_blanks);
        let mut events: Vec<_> = self.source.ahead.drain(..block.end).map(Some).collect();
        let is_whole = block.rows.len() == shape.side();
        let is_cut_off = !is_whole && matches!(self.source.ahead.front(), Some(Event::Fault(_)));
        if !is_whole && !block.has_cells || is_cut_off {
            return None;
        }
        let row = |(at, cells): (usize, Option<Cells>)| match (events[at].take(), cells) {
            (Some(Event::Record(record)), Some(cells)) => {
                faults::of_row(&record, &cells, shape).map_or(Ok((record, cells)), Err)
            }
            (Some(Event::Fault(error)), _) => Err(error),
            _ => unreachable!("a row is a record with cells, or a fault"),
        };
        let rows: Result<Vec<_>, _> = block.rows.into_iter().map(row).collect();
        Some(rows.and_then(|rows| {
            match is_whole {
                false => Err(faults::truncation(&rows, shape.side(), block.ends_at_gap)),
                true if block.is_in_doubt => Err((rows[0].0)
                    .error_all(
                        "the line above could be labels or a first row: neither comes out even",
                    )
                    .with_fix("part the grids with empty lines")),
                true => Puzzle::new(rows, shape, &self.settings),
            }
        }))
    }

    /// Notes a number above the first puzzle. One collection has a line `1` under its size.
    fn take_heading(&mut self, record: &Record, side: usize) -> bool {
        let Some((number, is_twice)) = lone_number(record) else { return false };
        // A number nearly as long as a row is likelier to be a damaged one.
        let digits = record.marks.iter().filter(|mark| mark.is_ascii_digit()).count();
        match &mut self.heading {
            _ if self.found > 0 || digits + 1 >= side.max(5) => return false,
            Some(heading) if number == 1 && heading.may_be_count => heading.may_be_count = false,
            Some(_) => return false,
            none => {
                *none = Some(Heading { number, may_be_count: !is_twice, record: record.clone() })
            }
        }
        true
    }

    /// The input has ended. Gives a note, if a number was not taken as a count.
    pub(super) fn finish(&mut self) -> Result<Option<ReadError>, ReadError> {
        let Some(Heading { number, may_be_count, record }) = self.heading.take() else {
            return if self.found == 0 { Err(no_puzzle()) } else { Ok(None) };
        };
        let is_size = |shape: Shape| [number, number.pow(2)].contains(&shape.side());
        let message = match self.found {
            found if may_be_count && found == number && found > 0 => return Ok(None),
            0 if number == 0 => return Err(no_puzzle()),
            1 if number < 100 && self.shape.is_some_and(is_size) => {
                let note = format!("{number} is taken as the size of the grid, not as a count");
                return Ok(Some(record.error_all(note)));
            }
            found if may_be_count => {
                format!("count mismatch: {number} puzzles promised, {found} found")
            }
            _ => "a size must suit the grid under it, which must be the file's only one".into(),
        };
        Err(record.error_all(message))
    }
}
