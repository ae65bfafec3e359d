//! A file in which each line has its puzzle in one column, as a spreadsheet's export does.
//!
//! A row whose puzzle is missing looks like a title. To skip it would shift every later answer.

use std::ops::Range;

use super::cells::Cells;
use super::record::{Record, starts_with_formula_error};
use crate::text::ReadError;
use crate::text::words::{is_delimiter, is_missing, words};

/// The columns of the first puzzle's line. The default has the puzzle alone.
#[derive(Default)]
pub(super) struct Table {
    delimiter: Option<u8>,
    puzzle_column: usize,
    column_count: usize,
    /// The glyphs of the line that names the columns. Files that were joined repeat it.
    header: Vec<u8>,
}

impl Table {
    /// The table in which `record` holds the puzzle `cells`, under these `titles`. Also returns an
    /// error for each title that is really a row without its puzzle.
    pub(super) fn of(record: &Record, cells: &Cells, titles: &[Record]) -> (Self, Vec<ReadError>) {
        let field = cells.extent();
        let glyphs = &record.glyphs;
        let parts_columns = |&&glyph: &&u8| is_delimiter(glyph) || glyph == b'|';
        let mut table = Self::default();
        if !glyphs[field.clone()].iter().any(|glyph| parts_columns(&glyph)) {
            let mut around = glyphs[..field.start].iter().rev().chain(&glyphs[field.end..]);
            table.delimiter = around.find(parts_columns).copied();
        }
        let columns = table.columns(record);
        table.puzzle_column = columns.partition_point(|column| column.end <= field.start);
        table.column_count = columns.len();

        let header = titles.iter().rposition(|title| table.may_be_header(title));
        if let Some(at) = header {
            table.header = titles[at].glyphs.clone();
        }
        let rows = &titles[header.map_or(0, |at| at + 1)..];
        let errors = rows.iter().filter_map(|row| table.missing_puzzle(row)).collect();
        (table, errors)
    }

    /// The error for a first row whose full grid follows an empty column. That grid is likelier to
    /// be the solution of a missing puzzle than a puzzle.
    pub(super) fn solution_alone(&self, record: &Record) -> Option<ReadError> {
        let may_be_margin = match self.delimiter? {
            b'|' => true,
            b'\t' => self.header.is_empty(),
            _ => false,
        };
        if may_be_margin {
            return None;
        }
        let mut earlier = self.columns(record).into_iter().take(self.puzzle_column);
        let empty = earlier.rfind(|column| is_void(&record.glyphs[column.clone()]))?;
        Some(no_puzzle(record, empty))
    }

    /// The error for a row that has nothing in the puzzle's column.
    pub(super) fn missing_puzzle(&self, record: &Record) -> Option<ReadError> {
        let own = self.columns(record).into_iter().nth(self.puzzle_column)?;
        // A lone column has no delimiter to show an empty cell by, so programs write `""`.
        let is_row = !record.is_empty() || record.glyphs.trim_ascii() == b"\"\"";
        let is_missing = is_row && !record.is_comment() && is_void(&record.glyphs[own.clone()]);
        is_missing.then(|| no_puzzle(record, own))
    }

    /// The error for a `title` below the first puzzle that is really a row, with nothing or with a
    /// remark in place of its puzzle.
    pub(super) fn row_among_titles(&self, title: &Record) -> Option<ReadError> {
        let columns = self.columns(title);
        let filled = columns.iter().filter(|&column| !is_void(&title.glyphs[column.clone()]));
        if filled.count() > 1 && self.may_be_header(title) && title.glyphs != self.header {
            return Some(no_puzzle(title, columns[self.puzzle_column].clone()));
        }
        self.missing_puzzle(title)
    }

    fn may_be_header(&self, title: &Record) -> bool {
        let columns = self.columns(title);
        !title.is_comment()
            && columns.len() == self.column_count
            && !is_void(&title.glyphs[columns[self.puzzle_column].clone()])
    }

    /// What stands between the delimiters. A delimiter between quotes is text.
    fn columns(&self, record: &Record) -> Vec<Range<usize>> {
        let mut columns = Vec::new();
        let mut start = 0;
        let mut is_quoted = false;
        for (at, &glyph) in record.glyphs.iter().enumerate() {
            if glyph == b'"' {
                is_quoted = !is_quoted;
            } else if Some(glyph) == self.delimiter && !is_quoted {
                columns.push(start..at);
                start = at + 1;
            }
        }
        columns.push(start..record.glyphs.len());
        columns
    }
}

/// Whether a column is empty, or says that its value is missing.
fn is_void(column: &[u8]) -> bool {
    // In a JSON object, the value follows its key.
    let after_key = memchr::memmem::find(column, b"\":").map_or(column, |at| &column[at + 2..]);
    let value = after_key.trim_ascii_end().strip_suffix(b"}").unwrap_or(after_key);
    let says_nothing =
        |word: &[u8]| is_missing(word) || matches!(word, b"-" | b"?" | b"N/A" | b"n/a" | b"NULL");
    starts_with_formula_error(value) || words(value).all(|word| says_nothing(&value[word]))
}

fn no_puzzle(record: &Record, column: Range<usize>) -> ReadError {
    let error = record.error(column, "this row of the table has no puzzle");
    error.with_fix("fill it in, or start the line with `#` to skip it")
}
