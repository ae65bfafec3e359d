//! What a data frame writes round a matrix: the names of the columns, and a column of row labels.

use foldhash::HashSet;

use super::cells::{self, Cells, bit};
use crate::formats::names::{Names, Texts};
use crate::text::arrays::Piece;
use crate::text::{ReadError, words};

/// What pandas calls its index column.
const INDEX_NAMES: [&str; 3] = ["", "Unnamed: 0", "index"];

pub(super) struct Labels {
    header: Piece,
    delimiter: u8,
    /// How many cells the header has.
    width: usize,
    /// R and printed frames have no name above the labels, so that rows are one cell longer.
    is_short: bool,
    first_column: FirstColumn,
}

/// Only the whole of the first column shows whether it holds labels, or bits and a slip.
#[derive(Default)]
struct FirstColumn {
    rows: usize,
    bits: usize,
    numbers: HashSet<i64>,
    first_fault: Option<ReadError>,
}

impl Labels {
    /// A header has no cell that is a bit, unless it numbers the columns. So no damaged row is one.
    pub(super) fn of_header(row: &Piece) -> Option<Self> {
        let text = &row.text;
        let delimiter = words::delimiter(text.as_bytes()).unwrap_or(b' ');
        let names = || cells::named(text, delimiter).map(|cell| &text[cell]);
        let width = names().count();
        let is_numbered = |skipped: usize, least: usize| {
            let numbers = || names().skip(skipped).map(|name| name.parse::<usize>().ok());
            let counts_from = |first| numbers().eq((first..first + width - skipped).map(Some));
            width >= skipped + least && (counts_from(0) || counts_from(1))
        };
        let first = names().next()?;
        let is_header = width > 1 && names().all(|name| bit(name).is_none() && name != "|")
            || is_numbered(0, 3)
            || bit(first).is_none() && is_numbered(1, if first.is_empty() { 2 } else { 3 });
        let first_column = FirstColumn::default();
        is_header.then(|| Self {
            header: row.clone(),
            delimiter,
            width,
            is_short: false,
            first_column,
        })
    }

    pub(super) fn cells<'a>(&self, text: &'a str) -> Cells<'a> {
        cells::named(text, self.delimiter)
    }

    /// How many cells every row has, judged by the first.
    pub(super) fn settle_width(&mut self, first_row: &str) -> usize {
        let mut cells = self.cells(first_row);
        let first = cells.next().map(|cell| &first_row[cell]);
        // With a delimiter, an unnamed column of zeros and ones is likelier to be a slip.
        let may_be_label =
            self.delimiter == b' ' || first_row.starts_with('"') || first.and_then(bit).is_none();
        self.is_short = cells.count() == self.width && may_be_label;
        self.width + usize::from(self.is_short)
    }

    /// Takes note of a row's first cell, and of the error that it is if it has to be a bit.
    pub(super) fn note_first(&mut self, cell: &str, fault: impl FnOnce() -> ReadError) {
        let column = &mut self.first_column;
        column.rows += 1;
        column.numbers.extend(words::whole_number(cell.as_bytes()));
        match bit(cell) {
            Some(_) => column.bits += 1,
            None => _ = column.first_fault.get_or_insert_with(fault),
        }
    }

    /// Whether the first column holds labels, and the names of the other columns.
    pub(super) fn finish(self) -> Result<(bool, Texts), ReadError> {
        let (text, column) = (&self.header.text, self.first_column);
        let mut cells = cells::named(text, self.delimiter).peekable();
        let first = cells.peek().map_or("", |cell| &text[cell.clone()]);
        let is_distinct = column.numbers.len() == column.rows;
        let has_labels = match column.first_fault {
            _ if INDEX_NAMES.contains(&first) && (first.is_empty() || is_distinct) => true,
            None => self.is_short && is_distinct,
            Some(_)
                if (is_distinct || column.bits == 0) && (self.is_short || bit(first).is_none()) =>
            {
                true
            }
            Some(fault) => return Err(fault),
        };
        if self.is_short && !has_labels {
            return Err(self
                .header
                .error(0..text.len(), "the rows have more cells than there are names"));
        }
        let mut names = Names::default();
        for cell in cells.skip(usize::from(has_labels && !self.is_short)) {
            let name = text[cell.clone()].replace("\"\"", "\"");
            if name.is_empty() {
                return Err(self.header.error(cell, "a column has no name"));
            } else if names.find(&name).is_some() {
                let message = format!("two columns are called {}", ReadError::quote(&name));
                return Err(self.header.error(cell, message));
            }
            names.add(&name);
        }
        Ok((has_labels, names.into_texts()))
    }
}
