//! Takes the puzzles of a file in turn, past the titles and the count that stand between them.

use std::collections::VecDeque;
use std::io::Read;

use super::block::{Block, is_damaged_row, is_long};
use super::cells::Cells;
use super::clashes::most_clues_clash;
use super::faults::{self, damage};
use super::heading::Heading;
use super::labels::{drop_column, is_header};
use super::puzzle::{CellLine, PLAIN_CELLS, Puzzle, Settings};
use super::record::Record;
use super::role::{Role, is_dashed};
use super::source::{Event, Source};
use super::survey::{find_side, side_of_plain_line, sides};
use super::table::Table;
use crate::sudoku::Shape;
use crate::sudoku::shape::{MIN_SIDE, USUAL_SIDE};
use crate::text::{Line, ReadError};

/// The most lines above the first puzzle that are kept, to look among them for rows of a table.
const MAX_TITLES: usize = 64;

/// A puzzle, or what is wrong with it.
type Entry = Result<Puzzle, ReadError>;

/// The form of the last sound puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Unknown,
    OneLine,
    Rows,
}

/// A file, and what its puzzles so far have shown about it.
pub(super) struct PuzzleFile<R> {
    pub(super) source: Source<R>,
    pub(super) settings: Settings,
    /// Given, or set by the first puzzle.
    pub(super) shape: Option<Shape>,
    form: Form,
    writes_blanks: bool,
    heading: Option<Heading>,
    /// The lines that were skipped above the first puzzle.
    titles: Vec<Record>,
    /// Set by the first puzzle that stands on one line.
    table: Option<Table>,
    /// Entries that were found together, and wait for their turn.
    waiting: VecDeque<Entry>,
    entry_count: usize,
}

pub(super) fn no_puzzle() -> ReadError {
    ReadError::whole_input("the input has no puzzle")
}

fn is_row(record: &Record, side: usize) -> bool {
    matches!(Role::of(record, side), Role::Row(_))
}

impl<R: Read> PuzzleFile<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: Source::new(source),
            settings: Settings::default(),
            shape: None,
            form: Form::Unknown,
            writes_blanks: false,
            heading: None,
            titles: Vec::new(),
            table: None,
            waiting: VecDeque::new(),
            entry_count: 0,
        }
    }

    /// The next puzzle, or `None` at the end of the input.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Entry> {
        let entry = match self.plain_line() {
            Some(puzzle) => Ok(puzzle),
            None => self.next_of_any_layout()?,
        };
        self.entry_count += 1;
        Some(entry)
    }

    /// Takes the next line, if it is a 9x9 puzzle that needs no closer look.
    #[inline]
    fn plain_line(&mut self) -> Option<Puzzle> {
        let variant = &self.settings.variant;
        let shape = self.shape.or_else(|| Shape::usual(USUAL_SIDE))?;
        if shape.side() != USUAL_SIDE || variant.symbols.is_some() || !self.waiting.is_empty() {
            return None;
        }
        let read = |line: Line| Puzzle::of_plain_line(line, shape, variant);
        let puzzle = if self.table.is_some() {
            self.source.offer(read)?
        } else {
            // The first line shows how the file is read, so it must leave no doubt.
            let puzzle = self.source.offer(|line| {
                let is_alone = line.text.len() == PLAIN_CELLS && self.titles.is_empty();
                read(line).filter(|puzzle| is_alone && !most_clues_clash(puzzle.grid()))
            })?;
            self.table = Some(Table::default());
            puzzle
        };
        self.shape = Some(shape);
        self.form = Form::OneLine;
        self.writes_blanks = true;
        Some(puzzle)
    }

    #[inline(never)]
    fn next_of_any_layout(&mut self) -> Option<Entry> {
        while self.waiting.is_empty() {
            if let Event::Record(_) = self.source.peek(0)? {
                let entry = self.find_shape().and_then(|shape| self.take_record(shape));
                self.waiting.extend(entry);
            } else if let Event::Fault(error) = self.source.pop()? {
                return Some(Err(error));
            }
        }
        self.waiting.pop_front()
    }

    /// Drops the labels of the grid at the front, and returns the file's shape. If that is not
    /// known yet and the record at the front is a title or a count, skips it and returns `None`.
    fn find_shape(&mut self) -> Option<Shape> {
        let record = self.source.record(0)?.clone();
        self.shape = self.shape.or_else(|| Shape::usual(side_of_plain_line(&record)?));
        if let Some(shape) = self.shape {
            if record.has_text() {
                drop_column(&mut self.source, 0, shape.side(), true, is_row);
            }
            return self.shape;
        }
        let has_cells = sides().any(|side| Role::of(&record, side).cells().is_some());
        // An empty puzzle has no text either, and its answer must not wait for the next line.
        let may_have_labels = record.has_text() || has_cells && record.is_empty();
        if may_have_labels
            && let Some(side) =
                sides().find(|&side| drop_column(&mut self.source, 0, side, false, is_row))
        {
            self.shape = Shape::usual(side);
            return self.shape;
        }
        let may_be_row = sides().any(|side| is_row(&record, side));
        if !has_cells || !may_be_row && self.take_heading(&record, MIN_SIDE) {
            self.source.pop();
            self.skip(record);
            return None;
        }
        self.shape = Shape::usual(find_side(&mut self.source));
        self.shape
    }

    /// Takes the record at the front, and the rest of its grid if it is a row.
    fn take_record(&mut self, shape: Shape) -> Option<Entry> {
        let side = shape.side();
        let record = self.source.record(0)?.clone();
        let entry = match Role::of(&record, side) {
            Role::Ruler => None,
            Role::Empty | Role::Title => self.skip(record).map(Err),
            Role::Puzzle(_) if self.form == Form::Rows && is_dashed(&record) => None,
            Role::Puzzle(cells) => Some(self.read_line(CellLine { record, cells }, shape)),
            Role::Row(_) => return self.take_grid(shape),
            Role::Damaged(_) if self.take_heading(&record, side) => self.skip(record).map(Err),
            Role::Damaged(cells) if is_long(&cells, side) || self.form == Form::OneLine => {
                let missing = self.table.as_ref().and_then(|table| table.missing_puzzle(&record));
                Some(Err(missing.unwrap_or_else(|| damage(&record, &cells, side, side * side))))
            }
            Role::Damaged(cells) if is_damaged_row(&cells, side) || is_header(&record, side) => {
                return self.take_grid(shape);
            }
            Role::Damaged(cells) => faults::of_row(&record, &cells, shape).map(Err),
        };
        self.source.pop();
        entry
    }

    /// Passes over a line that has no cells. Returns an error if it is a row of a table.
    fn skip(&mut self, title: Record) -> Option<ReadError> {
        if self.settings.is_first_grammar || self.form == Form::Rows {
            return None;
        }
        if let Some(table) = &self.table {
            return table.row_among_titles(&title);
        }
        if self.titles.len() == MAX_TITLES {
            self.titles.remove(0);
        }
        self.titles.push(title);
        None
    }

    /// Reads a puzzle that stands on one line.
    fn read_line(&mut self, line: CellLine, shape: Shape) -> Entry {
        self.form = Form::OneLine;
        self.writes_blanks = true;
        let mut lines = [line];
        let puzzle = Puzzle::new(&mut lines, shape, &self.settings, self.table.is_some());
        let [CellLine { record, cells }] = &lines;
        if let Some(table) = &self.table {
            return table.missing_puzzle(record).map_or(puzzle, Err);
        }
        let (table, empty_rows) = Table::of(record, cells, &std::mem::take(&mut self.titles));
        if !empty_rows.is_empty() {
            // What was taken for a count is the number of such a row.
            self.heading = None;
            self.waiting.extend(empty_rows.into_iter().map(Err));
        }
        let puzzle = puzzle?;
        if !puzzle.grid().digits().contains(&0)
            && !self.settings.is_first_grammar
            && let Some(error) = table.solution_alone(record)
        {
            return Err(error);
        }
        self.table = Some(table);
        Ok(puzzle)
    }

    /// Takes the rows at the front. Returns `None` if they are a spreadsheet's unused rows, or if
    /// a fault of the input cuts them off, which is then the next entry.
    fn take_grid(&mut self, shape: Shape) -> Option<Entry> {
        let block = Block::find(&mut self.source, shape, self.writes_blanks);
        self.form = Form::Rows;
        self.writes_blanks = block.writes_blanks;
        let mut events: Vec<_> = self.source.ahead.drain(..block.end).map(Some).collect();
        let is_whole = block.rows.len() == shape.side();
        let is_cut_off = matches!(self.source.ahead.front(), Some(Event::Fault(_)));
        if !is_whole && (!block.has_cells || is_cut_off) {
            return None;
        }
        let sound_row = |(at, cells): (usize, Option<Cells>)| match (events[at].take(), cells) {
            (Some(Event::Record(record)), Some(cells)) => {
                faults::of_row(&record, &cells, shape).map_or(Ok(CellLine { record, cells }), Err)
            }
            (Some(Event::Fault(error)), _) => Err(error),
            _ => unreachable!("a row is a record with cells, or a fault"),
        };
        let mut rows: Vec<_> = match block.rows.into_iter().map(sound_row).collect() {
            Ok(rows) => rows,
            Err(error) => return Some(Err(error)),
        };
        Some(if !is_whole {
            Err(faults::truncation(&rows, shape.side(), block.ends_at_gap))
        } else if block.is_in_doubt {
            let doubt = "the line above could be labels or a first row: neither comes out even";
            Err(rows[0].record.error_all(doubt).with_fix("part the grids with empty lines"))
        } else {
            Puzzle::new(&mut rows, shape, &self.settings, false)
        })
    }

    /// Notes `record` as the heading, if it is a number above the first puzzle.
    fn take_heading(&mut self, record: &Record, side: usize) -> bool {
        if self.entry_count > 0 {
            return false;
        }
        let Some(found) = Heading::of(record, side) else { return false };
        match &mut self.heading {
            Some(heading) => heading.absorb(&found),
            None => {
                self.heading = Some(found);
                true
            }
        }
    }

    /// The input has ended. Returns a note, if a number was not taken as a count.
    pub(super) fn finish(&mut self) -> Result<Option<ReadError>, ReadError> {
        match self.heading.take() {
            Some(heading) => heading.check(self.entry_count, self.shape),
            None if self.entry_count == 0 => Err(no_puzzle()),
            None => Ok(None),
        }
    }
}
