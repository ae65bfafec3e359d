//! Gathers records into puzzles: where titles, rulers, empty lines and a leading count may stand.

use std::collections::VecDeque;

use super::Puzzle;
use super::alphabet::are_mostly_cells;
use super::cells::Cells;
use super::draft::Draft;
use super::faults::{damage, misplaced_bars};
use super::record::Record;
use super::role::{Role, is_dashed, lone_number};
use super::source::Event;
use crate::sudoku::{Shape, Symbols};
use crate::text::ReadError;

pub(super) struct Layout {
    shape: Shape,
    symbols: Option<Symbols>,
    refuse_doubt: bool,
    draft: Draft,
    /// Whether the last sound record was a row, as opposed to a whole puzzle.
    has_rows: Option<bool>,
    /// Blanks are written out in this file, so a line of bare delimiters is an empty line.
    writes_blanks: bool,
    promised: Option<(usize, Record)>,
    found: usize,
    /// One event can end a truncated puzzle and be a whole one.
    pub(super) ready: VecDeque<Result<Puzzle, ReadError>>,
}

pub(super) fn no_puzzle() -> ReadError {
    ReadError::whole_input("the input has no puzzle")
}

impl Layout {
    pub(super) fn new(shape: Shape, symbols: Option<Symbols>, refuse_doubt: bool) -> Self {
        Self {
            shape,
            symbols,
            refuse_doubt,
            draft: Draft::default(),
            has_rows: None,
            writes_blanks: false,
            promised: None,
            found: 0,
            ready: VecDeque::new(),
        }
    }

    pub(super) fn take(&mut self, event: Event) {
        match event {
            Event::Record(record) => self.take_record(record),
            Event::EndOfArray => self.break_off(),
            Event::Fault(error) if self.draft.rows > 0 && error.io_error().is_none() => {
                self.push_damaged_row(error);
            }
            Event::Fault(error) => {
                self.draft.clear();
                self.emit(Err(error));
            }
        }
    }

    /// The input has ended.
    pub(super) fn finish(&mut self) {
        self.break_off();
        let found = self.found;
        match self.promised.take() {
            Some((count, record)) if count != found => {
                let message = format!("count mismatch: {count} puzzles promised, {found} found");
                self.emit(Err(record.error_all(message)));
            }
            _ if found == 0 => self.emit(Err(no_puzzle())),
            _ => {}
        }
    }

    fn take_record(&mut self, record: Record) {
        match Role::of(&record, self.shape.side()) {
            Role::Title => self.break_off(),
            Role::Empty if self.is_between_bands() => {}
            Role::Empty => self.break_off_with(Some("an empty line stands only between bands")),
            Role::Ruler => self.take_ruler(&record),
            Role::Row(cells) => self.take_row(record, cells),
            Role::Puzzle(_) if self.has_rows == Some(true) && is_dashed(&record) => {
                self.take_ruler(&record);
            }
            Role::Puzzle(cells) => {
                self.break_off();
                (self.has_rows, self.writes_blanks) = (Some(false), true);
                self.draft.push(record, cells);
                self.complete();
            }
            Role::Damaged(cells) => self.take_damaged(record, &cells),
        }
    }

    fn is_between_bands(&self) -> bool {
        self.draft.rows.is_multiple_of(self.shape.box_rows())
    }

    fn take_ruler(&mut self, record: &Record) {
        let is_under_every_row = self.draft.rulers + 1 >= self.draft.rows;
        let side = self.shape.side();
        let cells = Cells::split(record, side);
        // Inside a band, a line of blanks is an empty row of the wrong length.
        if !self.is_between_bands() && !is_under_every_row && cells.first_stray(side).is_none() {
            return self.push_damaged_row(damage(record, &cells, side, side));
        }
        self.draft.rulers += usize::from(self.draft.rows > 0);
    }

    fn take_row(&mut self, record: Record, cells: Cells) {
        if !self.writes_blanks && cells.writes_blanks() {
            self.writes_blanks = true;
            if self.draft.is_vacant() {
                self.draft.clear();
            }
        }
        if self.is_between_bands() {
            let is_spacer = self.writes_blanks && record.fields().next().is_none();
            if is_spacer || is_dashed(&record) && self.draft.is_dotted() {
                return;
            }
        }
        self.has_rows = Some(true);
        if let Some(error) = misplaced_bars(&record, &cells, self.shape) {
            return self.push_damaged_row(error);
        }
        self.draft.push(record, cells);
        if self.draft.rows == self.shape.side() {
            self.complete();
        }
    }

    fn take_damaged(&mut self, record: Record, cells: &Cells) {
        let (side, size) = (self.shape.side(), self.shape.cell_count());
        let is_first = self.found == 0 && self.draft.rows == 0 && self.promised.is_none();
        // A number nearly as long as a row is likelier to be a damaged one than a count.
        let is_count = |number: &&str| is_first && number.len() + 1 < side.max(5);
        if let Some(Ok(count)) = lone_number(&record).filter(is_count).map(str::parse) {
            self.promised = Some((count, record));
        } else if cells.len() > (side + size) / 2 || self.has_rows == Some(false) {
            self.break_off();
            self.emit(Err(damage(&record, cells, side, size)));
        } else {
            let bars =
                misplaced_bars(&record, cells, self.shape).filter(|_| !cells.writes_blanks());
            let error = bars.unwrap_or_else(|| damage(&record, cells, side, side));
            // Counting a stray remark as a first row would shift every later grid.
            if self.draft.rows == 0
                && !are_mostly_cells(&cells.symbols, side)
                && cells.len() != side
            {
                return self.emit(Err(error));
            }
            self.push_damaged_row(error);
        }
    }

    fn push_damaged_row(&mut self, error: ReadError) {
        self.draft.push_damaged(error);
        if self.draft.rows == self.shape.side() {
            self.complete();
        }
    }

    fn complete(&mut self) {
        let puzzle = (self.draft).finish(self.shape, self.symbols.as_ref(), self.refuse_doubt);
        self.emit(puzzle);
    }

    /// No grid goes on past this point.
    fn break_off(&mut self) {
        self.break_off_with(None);
    }

    fn break_off_with(&mut self, hint: Option<&str>) {
        if self.draft.is_vacant() {
            self.draft.clear();
        } else if let Some(error) = self.draft.abandon(self.shape, hint) {
            self.emit(Err(error));
        }
    }

    fn emit(&mut self, puzzle: Result<Puzzle, ReadError>) {
        self.found += 1;
        self.ready.push_back(puzzle);
    }
}
