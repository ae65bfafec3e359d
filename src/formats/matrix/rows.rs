//! Collects the rows of a matrix, and what stands above them.

use std::mem::take;
use std::ops::Range;

use super::cells::{self, bit};
use super::costs::CostColumn;
use super::header::{Columns, Header};
use crate::formats::draft::Draft;
use crate::formats::{Document, Format, broken_promise};
use crate::problem::FlatLists;
use crate::text::arrays::Passage;
use crate::text::{Line, ReadError, words};

#[derive(Default)]
pub(super) struct Rows {
    draft: Draft,
    size: Option<Size>,
    header: Option<Header>,
    /// The number of cells in every row, once that is known.
    width: Option<usize>,
    cost_column: Option<CostColumn>,
    /// The columns in which each row has a 1.
    ones: FlatLists<u32>,
    /// The input has shown itself to be a matrix.
    has_begun: bool,
    follows_empty_line: bool,
    /// A first line of `1 1` is a row, unless a lone cell after it shows that it was the size.
    one_by_one: Option<Size>,
    /// The error at the first comment that could be a row, if the rows have labels.
    comment_like_a_row: Option<ReadError>,
}

/// What a first line of `ROWS COLUMNS` promised.
struct Size {
    rows: usize,
    columns: usize,
    line: Passage,
}

impl Size {
    fn parse(line: &Passage) -> Option<Self> {
        let text = line.text.trim();
        let mut words = words::runs(text.as_bytes(), words::is_padding).map(|word| &text[word]);
        let rows = words.next()?.parse().ok()?;
        let columns = words.next()?.parse().ok()?;
        // `,0,1` names two columns.
        let is_size = words.next().is_none() && !line.text.starts_with([',', ';', '\t']);
        is_size.then(|| Self { rows, columns, line: line.clone() })
    }

    fn could_be_a_row(&self) -> bool {
        self.rows <= 1 && self.columns <= 1
    }
}

impl Rows {
    pub(super) fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub(super) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Whether nothing but comments and empty lines has come yet.
    pub(super) fn is_at_start(&self) -> bool {
        !self.has_begun && self.header.is_none()
    }

    /// Passes over a comment, but notes one that may be a row: a damaged one, or one with a label
    /// such as `#7`.
    pub(super) fn skip_comment(&mut self, line: Line) {
        if is_row_with_error_code(line.text) {
            let message = "this could be a comment, or a row with an error in its first cell";
            let fix = "mend the cell, or put a space after the mark of a comment";
            self.draft.doubt(|| line.error_at(line.text, message).with_fix(fix));
        }
        let Some(header) = &self.header else { return };
        let after_mark =
            line.text.trim_start_matches(['"', ' ']).trim_start_matches(['#', '/', '|']);
        if self.comment_like_a_row.is_none()
            && !after_mark.starts_with(' ')
            && header.fits(line.text)
        {
            let message = "this could be a comment, or a row with its label";
            let fix = "put a space after the mark of a comment, or start the label otherwise";
            self.comment_like_a_row = Some(line.error_at(line.text, message).with_fix(fix));
        }
    }

    /// Takes a line that stands in no array: a size, a header, a row or nothing.
    pub(super) fn take_line(&mut self, line: Line) -> Result<(), ReadError> {
        let row = Passage::of_line(line);
        if cells::plain(&row.text).next().is_none() {
            self.follows_empty_line = true;
            return Ok(());
        }
        if self.is_at_start() {
            if self.take_size_or_header(&row) {
                return Ok(());
            }
        } else if let Some(size) = self.one_by_one.take()
            && cells::plain(&row.text).count() == 1
        {
            *self = Self { width: Some(1), size: Some(size), ..Self::default() };
        }
        let text = line.text.trim();
        let is_first = self.width.is_none() && self.header.is_none();
        // A spreadsheet's first row may be damaged in its first cell.
        self.has_begun |= is_first
            && words::delimiter(text.as_bytes()).is_some()
            && cells::plain(text).filter_map(|cell| bit(&text[cell])).nth(1).is_some();
        match self.add(row, text) {
            Ok(()) => {
                self.follows_empty_line = false;
                Ok(())
            }
            Err(error) if is_first && !self.has_begun => {
                Err(error.with_fix("put `# ` before a title"))
            }
            Err(_) if self.starts_another_matrix(line) => {
                Err(second_matrix(&Passage::of_line(line)))
            }
            Err(error) => Err(error),
        }
    }

    /// Returns whether the first line was a size or a header.
    fn take_size_or_header(&mut self, line: &Passage) -> bool {
        match Size::parse(line) {
            Some(size) if !size.could_be_a_row() => {
                self.width = Some(size.columns);
                self.size = Some(size);
                self.has_begun = true;
                return true;
            }
            Some(size) if size.rows == 1 && size.columns == 1 => self.one_by_one = Some(size),
            _ => {}
        }
        self.header = Header::parse(line);
        self.header.is_some()
    }

    /// Whether a line that is no row of this matrix looks like the top of another.
    fn starts_another_matrix(&self, line: Line) -> bool {
        let line = Passage::of_line(line);
        let rows = self.ones.len();
        if let Some(size) = &self.size {
            return rows >= size.rows && Size::parse(&line).is_some();
        }
        if let Some(header) = &self.header {
            let is_new_header = self.follows_empty_line && Header::parse(&line).is_some();
            return rows > 0 && (header.is_repeated_by(&line) || is_new_header);
        }
        false
    }

    /// Adds a row. `words` is what an answer prints for it.
    pub(super) fn add(&mut self, mut row: Passage, words: &str) -> Result<(), ReadError> {
        if !row.text.is_ascii() {
            row.text = row.text.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
        }
        let cells = match &mut self.header {
            Some(header) => {
                if self.width.is_none() {
                    self.width = Some(header.settle_width(&row.text));
                    self.cost_column = header.cost_column();
                }
                header.cells(&row.text)
            }
            None => cells::plain(&row.text),
        };
        let mut count = 0;
        let mut end = 0;
        for cell in cells {
            self.take_cell(&row, cell.clone(), count)?;
            if self.width == Some(count) {
                let error = row.error(cell, format!("long row: expected {count} cells"));
                return Err(self.with_hint_of_second_matrix(error));
            }
            count += 1;
            end = cell.end;
        }
        let width = *self.width.get_or_insert(count);
        if count < width {
            let message = format!("short row: found {count} cells, expected {width}");
            return Err(self.with_hint_of_second_matrix(row.error(end..end, message)));
        }
        self.has_begun = true;
        self.draft.note_option(row.line, words);
        self.ones.close_list();
        Ok(())
    }

    #[inline]
    fn take_cell(
        &mut self,
        row: &Passage,
        cell: Range<usize>,
        column: usize,
    ) -> Result<(), ReadError> {
        if let Some(costs) = &mut self.cost_column
            && costs.index == column
        {
            return costs.take_cell(row, cell);
        }
        let text = &row.text[cell.clone()];
        let value = bit(text);
        if column == 0
            && let Some(header) = &mut self.header
        {
            header.note_first(text, || not_a_bit(row, cell, None));
        } else if value.is_none() {
            let name = self.header.as_ref().and_then(|header| header.name(column));
            return Err(not_a_bit(row, cell, name));
        }
        self.has_begun |= column > 0;
        if value == Some(true) {
            self.ones.push_value(column as u32);
        }
        Ok(())
    }

    fn with_hint_of_second_matrix(&self, error: ReadError) -> ReadError {
        let rows = self.ones.len();
        let is_full = self.size.as_ref().is_some_and(|size| rows >= size.rows);
        if is_full || self.follows_empty_line && rows > 0 {
            error.with_fix("if a second matrix starts here, give it a file of its own")
        } else {
            error
        }
    }

    pub(super) fn finish(&mut self) -> Result<Document, ReadError> {
        let rows = self.ones.len();
        if let Some(Size { rows: promised, line, .. }) = &self.size
            && *promised != rows
        {
            return Err(line.error(0..line.text.len(), broken_promise(*promised, "rows", rows)));
        }
        if rows == 0 {
            let comment = self.comment_like_a_row.take();
            self.has_begun |= comment.is_some();
            return Err(comment.unwrap_or_else(|| ReadError::whole_input("the input has no rows")));
        }
        let columns = match self.header.take() {
            Some(header) => header.finish()?,
            None => Columns::default(),
        };
        let mut draft = take(&mut self.draft);
        if let Some(doubt) = self.cost_column.as_mut().and_then(|column| column.doubt.take()) {
            draft.doubt(|| doubt);
        }
        self.add_options(&mut draft, columns.has_labels)?;
        let mut document = draft.finish(Format::Matrix, columns.items)?;
        if columns.has_labels {
            document.doubt = columns.doubt.or(self.comment_like_a_row.take()).or(document.doubt);
        }
        Ok(document)
    }

    fn add_options(&self, draft: &mut Draft, has_labels: bool) -> Result<(), ReadError> {
        // The items are the columns, less those of the labels and the costs.
        let item_of = |column: usize| {
            let follows_costs = self.cost_column.as_ref().is_some_and(|costs| costs.index < column);
            column - usize::from(has_labels) - usize::from(follows_costs)
        };
        draft.declare_items(item_of(self.width.expect("there is a row")));
        for row in 0..self.ones.len() {
            let mut ones = self.ones.get(row);
            if has_labels && ones.first() == Some(&0) {
                ones = &ones[1..];
            }
            let added = draft.add_option(ones.iter().map(|&column| item_of(column as usize)));
            added.map_err(|error| draft.locate(&error))?;
            if let Some(column) = &self.cost_column {
                draft.set_cost(column.costs[row])?;
            }
        }
        Ok(())
    }
}

#[cold]
pub(super) fn second_matrix(row: &Passage) -> ReadError {
    let error = row.error(0..row.text.len(), "a second matrix starts here");
    error.with_fix("give each matrix a file of its own")
}

/// Whether a comment is a row of bits but for one word in its first cell, as `#¡REF!,0,1` is.
fn is_row_with_error_code(text: &str) -> bool {
    let mut cells = cells::plain(text).map(|cell| &text[cell]);
    let Some(code) = cells.next().and_then(|first| first.strip_prefix('#')) else { return false };
    let is_word = code.contains(char::is_alphabetic) && !code.contains(' ') && bit(code).is_none();
    let is_table_row = words::delimiter(text.as_bytes()).is_some();
    let mut others = cells.peekable();
    is_word && is_table_row && others.peek().is_some() && others.all(|cell| bit(cell).is_some())
}

/// `column` is the name above the cell.
#[cold]
fn not_a_bit(row: &Passage, cell: Range<usize>, column: Option<&str>) -> ReadError {
    let text = row.text[cell.clone()].trim();
    if text.is_empty() {
        return row.error(cell, "a cell is empty").with_fix("write 0 in it");
    }
    let message = format!("a cell is 0, 1, True or False, not {}", ReadError::quote(text));
    let error = row.error(cell, message);
    match column.map(ReadError::quote) {
        Some(name) => error.with_fix(format!(
            "the column {name} is read as an item; only `cost`, and labels in the first, are not"
        )),
        None => error,
    }
}
