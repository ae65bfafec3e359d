//! Matrices of 0 and 1, with a row for each option: on lines, in a table, or in nested arrays.

mod cells;
mod labels;

use std::mem::take;
use std::ops::Range;

pub(super) use self::cells::bit;
use self::labels::Labels;
use super::draft::Draft;
use super::names::Texts;
use super::{Document, Format, MAX_LINE_BYTES, Parser, is_comment};
use crate::text::arrays::{Arrays, Piece};
use crate::text::{Line, ReadError, words};

pub(super) struct Matrix {
    arrays: Arrays,
    /// An array of rows has been closed.
    has_ended: bool,
    rows: Rows,
}

#[derive(Default)]
struct Rows {
    draft: Draft,
    size: Option<Size>,
    labels: Option<Labels>,
    /// The cells of every row, once that is known.
    width: Option<usize>,
    /// The columns that hold a 1, row after row, and where each row ends among them.
    ones: Vec<u32>,
    ends: Vec<usize>,
    has_begun: bool,
    /// A first line of `1 1` is a row, unless a lone cell after it shows that it was the size.
    one_by_one: Option<Size>,
}

/// What a first line of `ROWS COLUMNS` promised.
struct Size {
    rows: usize,
    columns: usize,
    line: Piece,
}

impl Size {
    fn parse(line: &Piece) -> Option<Self> {
        let text = line.text.trim();
        let mut words = words::runs(text.as_bytes(), words::is_padding).map(|word| &text[word]);
        let (rows, columns) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        // `,0,1` names two columns.
        let is_size = words.next().is_none() && !line.text.starts_with([',', ';', '\t']);
        is_size.then(|| Self { rows, columns, line: line.clone() })
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self { arrays: Arrays::new(MAX_LINE_BYTES), has_ended: false, rows: Rows::default() }
    }
}

impl Parser for Matrix {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let content = line.text.trim_start_matches(['"', ' ']);
        if !self.arrays.is_open() && is_comment(content) {
            return Ok(());
        }
        let has_brackets = memchr::memchr3(b'[', b'{', b'(', line.text.as_bytes()).is_some();
        if !self.arrays.is_open()
            && (!has_brackets || self.rows.labels.is_some() || !self.arrays.takes(line.text))
        {
            return self.rows.take_line(Piece::of_line(line), line.text.trim());
        }
        let mut found = Vec::new();
        let scanned = self.arrays.scan(line, |piece| found.push(piece));
        if let [Some(array)] = &found[..]
            && !self.arrays.is_open()
            && !self.rows.has_begun
            && let Some(rows) = rows_of_flat_array(array)
        {
            found = rows.into_iter().map(Some).chain([None]).collect();
        }
        let is_alone = found.iter().flatten().count() == 1;
        for piece in found {
            let Some(row) = piece else {
                self.has_ended = true;
                continue;
            };
            if self.has_ended {
                return Err(row.error(0..1, "a second matrix starts here"));
            } else if !row.is_array && bit(&row.text[1..row.text.len() - 1]).is_some() {
                return Err(row.error(0..row.text.len(), "a truth value stands in quotes"));
            }
            let words = Vec::from_iter(row.text.split_whitespace()).join(" ");
            let is_its_line = is_alone && row.line == line.number;
            self.rows.add(row, if is_its_line { line.text.trim() } else { &words })?;
        }
        scanned
    }

    fn is_plausible(&self) -> bool {
        self.rows.has_begun
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        self.arrays.finish()?;
        self.rows.finish()
    }
}

impl Rows {
    fn take_line(&mut self, line: Piece, text: &str) -> Result<(), ReadError> {
        let first_cell = cells::plain(&line.text).next();
        if first_cell.is_none() {
            return Ok(());
        }
        if !self.has_begun && self.labels.is_none() {
            match Size::parse(&line) {
                Some(size) if size.rows > 1 || size.columns > 1 => {
                    (self.width, self.size, self.has_begun) =
                        (Some(size.columns), Some(size), true);
                    return Ok(());
                }
                size => self.one_by_one = size.filter(|size| (size.rows, size.columns) == (1, 1)),
            }
            self.labels = Labels::of_header(&line);
            if self.labels.is_some() {
                return Ok(());
            }
        } else if let Some(size) = self.one_by_one.take()
            && cells::plain(&line.text).count() == 1
        {
            *self = Self { width: Some(1), size: Some(size), ..Self::default() };
        }
        let is_first = self.width.is_none() && self.labels.is_none();
        // A spreadsheet's first row may be damaged in its first cell.
        self.has_begun |= is_first
            && words::delimiter(text.as_bytes()).is_some()
            && cells::plain(text).filter_map(|cell| bit(&text[cell])).nth(1).is_some();
        self.add(line, text).map_err(|error| match is_first && !self.has_begun {
            true => error.with_fix("put `# ` before a title"),
            false => error,
        })
    }

    /// `words` is what an answer prints for the row.
    fn add(&mut self, mut row: Piece, words: &str) -> Result<(), ReadError> {
        if !row.text.is_ascii() {
            row.text = row.text.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
        }
        let text = &row.text;
        let cells = match &mut self.labels {
            Some(labels) => {
                self.width.get_or_insert_with(|| labels.settle_width(text));
                labels.cells(text)
            }
            None => cells::plain(text),
        };
        let (mut count, mut end) = (0, 0);
        for cell in cells {
            let (value, fault) = (bit(&text[cell.clone()]), || not_a_bit(&row, cell.clone()));
            match &mut self.labels {
                Some(labels) if count == 0 => labels.note_first(&text[cell.clone()], fault),
                _ if value.is_none() => return Err(fault()),
                _ => self.has_begun |= count > 0,
            }
            if self.width == Some(count) {
                return Err(row.error(cell, format!("long row: expected {count} cells")));
            }
            self.ones.extend((value == Some(true)).then_some(count as u32));
            (count, end) = (count + 1, cell.end);
        }
        let width = *self.width.get_or_insert(count);
        if count < width {
            return Err(
                row.error(end..end, format!("short row: found {count} cells, expected {width}"))
            );
        }
        self.has_begun = true;
        self.draft.note_option(row.line, words);
        self.ends.push(self.ones.len());
        Ok(())
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let rows = self.ends.len();
        if let Some(Size { rows: promised, line, .. }) = self.size.take().filter(|s| s.rows != rows)
        {
            let message = format!("{promised} rows are promised here, but there are {rows}");
            return Err(line.error(0..line.text.len(), message));
        } else if rows == 0 {
            return Err(ReadError::whole_input("the input has no rows"));
        }
        let (has_labels, names) = match self.labels.take() {
            Some(labels) => labels.finish()?,
            None => (false, Texts::default()),
        };
        let (mut draft, skipped) = (take(&mut self.draft), usize::from(has_labels));
        draft.declare_items(self.width.unwrap_or(0) - skipped);
        let mut start = 0;
        for (option, &end) in self.ends.iter().enumerate() {
            let columns =
                self.ones[start..end].iter().filter_map(|&c| (c as usize).checked_sub(skipped));
            if columns.clone().next().is_none() {
                draft.warn_never_chosen(option);
            }
            let added = draft.builder.option().items(columns.map(|c| draft.items[c])).add();
            added.map_err(|error| draft.place(&error))?;
            start = end;
        }
        draft.finish(Format::Matrix, names)
    }
}

/// MATLAB, Julia and MiniZinc put all rows in one pair of brackets, parted by `;`, `|` or lines.
fn rows_of_flat_array(array: &Piece) -> Option<Vec<Piece>> {
    let text = array.text.as_str();
    let parts = words::runs(text.as_bytes(), |byte| b"[]{}();|\n".contains(&byte));
    let parts = Vec::from_iter(parts.filter(|part| !text[part.clone()].trim().is_empty()));
    let is_row = |part: &Range<usize>| cells::plain(&text[part.clone()]).nth(1).is_some();
    if !array.is_array || parts.len() < 2 || !is_row(&parts[0]) {
        return None;
    }
    let (mut line, mut indent, mut passed) = (array.line, array.indent, 0);
    let row = |part: Range<usize>| {
        for c in text[passed..part.start].chars() {
            (line, indent) = if c == '\n' { (line + 1, 0) } else { (line, indent + 1) };
        }
        passed = part.start;
        Piece { line, indent, text: text[part].into(), is_array: true }
    };
    Some(parts.into_iter().map(row).collect())
}

#[cold]
fn not_a_bit(row: &Piece, cell: Range<usize>) -> ReadError {
    let text = row.text[cell.clone()].trim();
    if text.is_empty() {
        return row.error(cell, "a cell is empty").with_fix("write 0 in it");
    }
    row.error(cell, format!("a cell is 0, 1, True or False, not {}", ReadError::quote(text)))
}
