//! A puzzle in the making: its rows so far, and the first thing wrong with them.

use super::Puzzle;
use super::alphabet::{Census, Choice, describe};
use super::cells::Cells;
use super::faults::SYMBOLS_FIX;
use super::record::Record;
use crate::sudoku::style::Alphabet;
use crate::sudoku::{Grid, Shape, Style, Symbols};
use crate::text::ReadError;

#[derive(Default)]
pub(super) struct Draft {
    /// The sound rows, or the one record of a whole puzzle.
    parts: Vec<(Record, Cells)>,
    /// Damaged rows count too, so that the next puzzle starts in the right place.
    pub(super) rows: usize,
    /// The rulers since the first row.
    pub(super) rulers: usize,
    fault: Option<ReadError>,
}

impl Draft {
    pub(super) fn push(&mut self, record: Record, cells: Cells) {
        self.parts.push((record, cells));
        self.rows += 1;
    }

    pub(super) fn push_damaged(&mut self, fault: ReadError) {
        self.fault.get_or_insert(fault);
        self.rows += 1;
    }

    /// Whether all rows so far are nothing but delimiters, as a spreadsheet's unused rows are.
    pub(super) fn is_vacant(&self) -> bool {
        let is_vacant = |(record, _): &(Record, _)| record.fields().next().is_none();
        self.fault.is_none() && self.parts.iter().all(is_vacant)
    }

    /// Whether the rows so far write their blanks as `.` or `0`.
    pub(super) fn is_dotted(&self) -> bool {
        let has = |marks: &[u8]| {
            (self.parts.iter()).any(|(record, _)| record.marks().iter().any(|m| marks.contains(m)))
        };
        has(b".0") && !has(b"-*_")
    }

    pub(super) fn clear(&mut self) {
        self.parts.clear();
        (self.rows, self.rulers, self.fault) = (0, 0, None);
    }

    /// Ends a grid before its last row. There is an error, unless no grid was begun.
    pub(super) fn abandon(&mut self, shape: Shape, hint: Option<&str>) -> Option<ReadError> {
        let error = self.fault.take().or_else(|| self.truncation(shape.side(), hint));
        self.clear();
        error
    }

    fn truncation(&self, side: usize, hint: Option<&str>) -> Option<ReadError> {
        let (first, last) = (&self.parts.first()?.0, &self.parts.last()?.0);
        let (start, rows) = (first.line, self.rows);
        let error = last.error_all(format!(
            "truncated puzzle: the grid that starts at line {start} ends after {rows} of {side} rows"
        ));
        let has_open_end = |(_, cells): &(_, Cells)| cells.span(side - 1).is_empty();
        let hint = match (side, rows) {
            _ if rows + 1 == side && self.parts.iter().all(has_open_end) => Some(
                "if the last column is no part of the grid, remove the last delimiter of each row",
            ),
            _ if hint.is_some() => hint,
            (16, 1) => Some("if this line is a whole 4x4 puzzle, give --box 2x2"),
            (36, 1) => Some("if this line is a whole 6x6 puzzle, give --box 2x3"),
            _ => None,
        };
        Some(hint.into_iter().fold(error, ReadError::with_fix))
    }

    /// Makes a puzzle of a full set of cells.
    pub(super) fn finish(
        &mut self,
        shape: Shape,
        symbols: Option<&Symbols>,
        refuse_doubt: bool,
    ) -> Result<Puzzle, ReadError> {
        let puzzle = match self.fault.take() {
            Some(fault) => Err(fault),
            None => self.to_puzzle(shape, symbols, refuse_doubt),
        };
        self.clear();
        puzzle
    }

    fn to_puzzle(
        &self,
        shape: Shape,
        symbols: Option<&Symbols>,
        refuse_doubt: bool,
    ) -> Result<Puzzle, ReadError> {
        let (first, first_cells) = &self.parts[0];
        let joined: Vec<_>;
        let all = if self.parts.len() == 1 {
            &first_cells.symbols
        } else {
            joined = self.parts.iter().flat_map(|(_, cells)| &cells.symbols).copied().collect();
            &joined
        };
        let separator = self.parts.iter().find_map(|(_, cells)| cells.separator);
        let census = Census::new(all, shape.side());
        let Choice { alphabet, doubt } = match symbols {
            Some(symbols) => Choice { alphabet: Alphabet::Given(symbols.clone()), doubt: None },
            None => census.choose(separator.is_some()),
        };
        let digits = census.digits(&alphabet);
        let digits = digits.map_err(|cell| self.mixed(cell, &alphabet, shape.side()))?;
        if let Some(doubt) = doubt.filter(|_| refuse_doubt) {
            let message = format!("the values of the symbols are in doubt: {doubt}");
            return Err(first.error_all(message).with_fix(SYMBOLS_FIX));
        }
        let style = Style {
            lowercase: (shape.side() > 9 || alphabet == Alphabet::Letters) && self.is_lowercase(),
            alphabet,
            separator,
            has_rows: self.parts.len() > 1,
        };
        Ok(Puzzle {
            grid: Grid::from_checked(shape, digits),
            style,
            line: first.line,
            note: doubt,
            marks: None,
            regions: None,
        })
    }

    /// Whether the first letter among the cells is a small one.
    fn is_lowercase(&self) -> bool {
        let mut marks = self.parts.iter().flat_map(|(record, cells)| {
            (0..cells.len()).flat_map(|cell| &record.marks()[cells.span(cell)])
        });
        (marks.find(|mark| mark.is_ascii_alphabetic())).is_some_and(u8::is_ascii_lowercase)
    }

    fn mixed(&self, cell: usize, alphabet: &Alphabet, side: usize) -> ReadError {
        let width = self.parts[0].1.len();
        let (record, cells) = &self.parts[cell / width];
        let span = cells.span(cell % width);
        let symbol = ReadError::quote(record.slice(span.clone()));
        let others = describe(alphabet, side);
        let message = format!("mixed alphabets: {symbol} does not belong among {others}");
        (record.error(span, message)).with_fix(format!("correct it, or {SYMBOLS_FIX}"))
    }
}
