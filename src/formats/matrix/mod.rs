//! Matrices of 0 and 1, with a row for each option: on lines, in a table, or in nested arrays.

mod cells;
mod costs;
mod header;
mod rows;

use std::ops::Range;

pub(super) use self::cells::bit;
use self::header::Header;
use self::rows::{Rows, second_matrix};
use super::{Document, MAX_LINE_BYTES, Parser, is_comment};
use crate::text::arrays::{Arrays, Passage};
use crate::text::{Line, ReadError, words};

pub(super) struct Matrix {
    arrays: Arrays,
    /// An array of rows has been closed.
    has_ended: bool,
    rows: Rows,
}

impl Default for Matrix {
    fn default() -> Self {
        Self { arrays: Arrays::new(MAX_LINE_BYTES), has_ended: false, rows: Rows::default() }
    }
}

impl Parser for Matrix {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if self.arrays.is_open() {
            self.take_arrays(line)
        } else if self.is_comment(line.text) {
            self.rows.skip_comment(line);
            Ok(())
        } else if self.opens_array(line.text) {
            self.take_arrays(line)
        } else {
            self.rows.take_line(line)
        }
    }

    fn is_plausible(&self) -> bool {
        self.rows.has_begun()
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        self.arrays.finish()?;
        self.rows.finish()
    }
}

impl Matrix {
    fn is_comment(&self, text: &str) -> bool {
        is_comment(text.trim_start_matches(['"', ' ']))
            && !(self.rows.is_at_start() && Header::is_numbered_by_hash(text))
    }

    fn opens_array(&self, text: &str) -> bool {
        let has_brackets = memchr::memchr3(b'[', b'{', b'(', text.as_bytes()).is_some();
        has_brackets && !self.rows.has_header() && self.arrays.takes(text)
    }

    fn take_arrays(&mut self, line: Line) -> Result<(), ReadError> {
        let mut found = Vec::new();
        // The rows before a fault are taken first, since they may hold an earlier one.
        let scanned = self.arrays.scan(line, |passage| found.push(passage));
        if let [Some(array)] = &found[..]
            && !self.arrays.is_open()
            && !self.rows.has_begun()
            && let Some(rows) = rows_of_flat_array(array)
        {
            found = rows.into_iter().map(Some).chain([None]).collect();
        }
        let is_alone = found.iter().flatten().count() == 1;
        for passage in found {
            let Some(row) = passage else {
                self.has_ended = true;
                continue;
            };
            if self.has_ended {
                return Err(second_matrix(&row));
            }
            if !row.is_array && bit(&row.text[1..row.text.len() - 1]).is_some() {
                return Err(row.error(0..row.text.len(), "a truth value stands in quotes"));
            }
            let words = Vec::from_iter(row.text.split_whitespace()).join(" ");
            let has_line_to_itself = is_alone && row.line == line.number;
            self.rows.add(row, if has_line_to_itself { line.text.trim() } else { &words })?;
        }
        scanned
    }
}

/// MATLAB, Julia and MiniZinc put all rows in one pair of brackets, parted by `;`, `|` or lines.
fn rows_of_flat_array(array: &Passage) -> Option<Vec<Passage>> {
    let text = array.text.as_str();
    let parts = words::runs(text.as_bytes(), |byte| b"[]{}();|\n".contains(&byte));
    let parts = Vec::from_iter(parts.filter(|part| !text[part.clone()].trim().is_empty()));
    let is_row = |part: &Range<usize>| cells::plain(&text[part.clone()]).nth(1).is_some();
    if !array.is_array || parts.len() < 2 || !is_row(&parts[0]) {
        return None;
    }
    let mut rows = Vec::new();
    let mut line = array.line;
    let mut indent = array.indent;
    let mut passed = 0;
    for part in parts {
        for c in text[passed..part.start].chars() {
            if c == '\n' {
                line += 1;
                indent = 0;
            } else {
                indent += 1;
            }
        }
        passed = part.start;
        rows.push(Passage { line, indent, text: text[part].into(), is_array: true });
    }
    Some(rows)
}
