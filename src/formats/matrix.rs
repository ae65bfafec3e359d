//! Matrices of 0 and 1, with a row for each option.

use std::mem::take;

use super::draft::Draft;
use super::names::Texts;
use super::{Document, Format, Parser, is_comment};
use crate::text::{Line, ReadError};

#[derive(Default)]
pub(super) struct Matrix {
    draft: Draft,
    size: Option<Size>,
    /// The columns that hold a 1 in the row being read.
    ones: Vec<usize>,
    has_begun: bool,
    /// A first line of `1 1` is a row, unless a lone cell after it shows that it was the size.
    one_by_one: Option<Size>,
}

/// What a first line of `ROWS COLUMNS` promised.
struct Size {
    rows: usize,
    columns: usize,
    line: usize,
    text: String,
}

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Quotes from a spreadsheet, or the brackets of a printed array, may stand around a row.
fn is_padding(c: char) -> bool {
    c != '\t' && c.is_whitespace() || c == '"'
}

/// The cells of a row. An empty one is kept, to be refused.
fn cells(row: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    if let Some(delimiter) = DELIMITERS.into_iter().find(|&c| row.contains(c)) {
        let trim = |cell| str::trim_matches(cell, |c| c == '\t' || is_padding(c));
        return Box::new(row.split(delimiter).map(trim));
    }
    if row.contains(is_padding) || bit(row).is_some() {
        return Box::new(row.split(is_padding).filter(|cell| !cell.is_empty()));
    }
    Box::new(row.split_inclusive(|_| true))
}

fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        // NumPy writes `1.` or `1.000000e+00`.
        _ if !cell.starts_with(['0', '1']) || !cell.contains(['.', 'e', 'E']) => None,
        _ if cell.parse() == Ok(0.0) => Some(false),
        _ if cell.parse() == Ok(1.0) => Some(true),
        _ => None,
    }
}

impl Size {
    fn parse(line: Line, row: &str) -> Option<Self> {
        let mut words =
            row.split(|c| DELIMITERS.contains(&c) || is_padding(c)).filter(|w| !w.is_empty());
        let (rows, columns) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        words.next().is_none().then(|| Self {
            rows,
            columns,
            line: line.number,
            text: line.text.into(),
        })
    }

    fn mismatch(&self, found: &str) -> ReadError {
        let (number, text) = (self.line, self.text.as_str());
        let message = format!("{} rows are promised here, but {found}", self.rows);
        Line { number, text }.error_at(text, message)
    }
}

impl Parser for Matrix {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let is_end = |c| is_padding(c) || c == ']' || DELIMITERS.contains(&c);
        let row = line.text.trim_end_matches(is_end);
        let row = row.trim_start_matches(|c| is_padding(c) || c == '[');
        if row.is_empty() || is_comment(row) {
            return Ok(());
        }
        if !self.has_begun {
            match Size::parse(line, row) {
                Some(size) if size.rows > 1 || size.columns > 1 => {
                    (self.size, self.has_begun) = (Some(size), true);
                    return Ok(());
                }
                size => self.one_by_one = size.filter(|size| (size.rows, size.columns) == (1, 1)),
            }
        } else if let Some(size) = self.one_by_one.take().filter(|_| bit(row).is_some()) {
            (self.draft, self.size) = (Draft::default(), Some(size));
        }
        self.add_row(line, row)
    }

    fn is_plausible(&self) -> bool {
        self.has_begun
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let rows = self.draft.option_count();
        match &self.size {
            Some(size) if size.rows != rows => Err(size.mismatch(&format!("there are {rows}"))),
            _ if rows == 0 => Err(ReadError::whole_input("the input has no rows")),
            _ => take(&mut self.draft).finish(Format::Matrix, Texts::default()),
        }
    }
}

impl Matrix {
    fn add_row(&mut self, line: Line, row: &str) -> Result<(), ReadError> {
        let first_row = Some(self.draft.items.len()).filter(|&columns| columns > 0);
        let expected = self.size.as_ref().map(|size| size.columns).or(first_row);
        self.ones.clear();
        let mut count = 0;
        for cell in cells(row) {
            let is_one = bit(cell).ok_or_else(|| not_a_bit(line, cell))?;
            if expected == Some(count) {
                return Err(line.error_at(cell, format!("long row: expected {count} cells")));
            }
            self.ones.extend(is_one.then_some(count));
            count += 1;
            self.has_begun |= count > 1;
        }
        if let Some(expected) = expected.filter(|&expected| count < expected) {
            let message = format!("short row: found {count} cells, expected {expected}");
            return Err(line.error_at_end(message));
        }

        self.has_begun = true;
        let draft = &mut self.draft;
        draft.declare_items(count);
        draft.note_option(line.number, line.text.trim());
        let items = self.ones.iter().map(|&column| draft.items[column]);
        let added = draft.builder.option().items(items).add();
        added.map_err(|error| draft.place(&error))?;
        if self.ones.is_empty() {
            draft.warn_never_chosen(line, row);
        }
        Ok(())
    }
}

#[cold]
fn not_a_bit(line: Line, cell: &str) -> ReadError {
    if cell.is_empty() {
        return line.error_at(cell, "a cell is empty").with_fix("write 0 in it");
    }
    let message = format!("a cell is 0, 1, True or False, not {}", ReadError::quote(cell));
    line.error_at(cell, message)
}
