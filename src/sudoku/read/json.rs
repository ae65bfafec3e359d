//! Finds the rows and puzzles in JSON arrays, and in Python's and NumPy's lists.
//!
//! A JSON library would hold the whole document or lose the places of its values. Only the brackets
//! and quotes matter here: what stands between them is read by the same rules as a line.

use std::collections::VecDeque;

use super::record::Record;
use super::source::Event;
use crate::sudoku::shape::MIN_SIDE;
use crate::sudoku::{MAX_LINE_BYTES, Symbols};
use crate::text::{Line, ReadError};

const MAX_DEPTH: usize = 32;

/// A scanner that is fed one line at a time.
#[derive(Default)]
pub(super) struct Json {
    depth: usize,
    /// The innermost open array, while it has held nothing but cells.
    cells: Option<Piece>,
    /// What to report if the input ends inside the outermost array.
    unclosed: Option<ReadError>,
}

struct Piece {
    line: usize,
    indent: usize,
    text: String,
}

impl Piece {
    fn new(line: Line, indent: usize, text: &str) -> Self {
        let (line, text) = (line.number, text.into());
        Self { line, indent, text }
    }

    fn has_values(&self) -> bool {
        !self.text[1..].trim().is_empty()
    }

    fn into_record(self, symbols: Option<&Symbols>) -> Record {
        Record::new(self.line, self.indent, self.text, symbols)
    }
}

impl Json {
    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Whether a line is JSON. Others that start with `[` are titles, such as `[Puzzle]` or `[12]`.
    pub(super) fn takes(&self, text: &str) -> bool {
        if self.is_open() {
            return true;
        }
        let Some(rest) = text.trim_start().strip_prefix('[').map(str::trim) else {
            return false;
        };
        let words = || rest.split([',', ' ', '\t', ']']).filter(|word| !word.is_empty());
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let is_value = |word: &str| word.len() <= 2 || is_number(word) || is_null(word);
        let is_list = !rest.contains(']') || words().count() >= MIN_SIDE;
        rest.starts_with(['[', '{', '"', '\'']) || is_list && words().all(is_value)
    }

    pub(super) fn scan(
        &mut self,
        line: Line,
        symbols: Option<&Symbols>,
        events: &mut VecDeque<Event>,
    ) -> Result<(), ReadError> {
        let (mut rest, mut column) = (line.text, 0);
        while !rest.is_empty() {
            let token = first_token(rest)
                .ok_or_else(|| line.error_at(rest, "this string is not closed on its line"))?;
            let width = token.chars().count();
            match token.as_bytes()[0] {
                b'[' => self.open(line, column, token)?,
                b']' => events.push_back(self.close(symbols)),
                b'{' | b'}' => return Err(object(line.error_at(token, "a JSON object"))),
                // A string too long for a cell is a row or a whole puzzle.
                b'"' | b'\'' if width >= MIN_SIDE + 2 && self.has_no_cells() => {
                    self.cells = None;
                    let record = Piece::new(line, column, token).into_record(symbols);
                    events.push_back(Event::Record(record));
                }
                _ => self.append(line, token)?,
            }
            rest = &rest[token.len()..];
            column += width;
        }
        if let Some(cells) = &mut self.cells {
            cells.text.push('\n');
        }
        self.refuse_long_array(line)
    }

    pub(super) fn finish(&mut self) -> Result<(), ReadError> {
        let unclosed = self.unclosed.take().filter(|_| self.is_open());
        unclosed.map_or(Ok(()), Err)
    }

    fn has_no_cells(&self) -> bool {
        !self.cells.as_ref().is_some_and(Piece::has_values)
    }

    fn open(&mut self, line: Line, column: usize, bracket: &str) -> Result<(), ReadError> {
        if !self.has_no_cells() {
            let error = line.error_at(bracket, "an array stands among cells");
            return Err(error.with_fix("close the row before it with `]`"));
        }
        if self.depth == MAX_DEPTH {
            let message = format!("arrays are nested deeper than the limit of {MAX_DEPTH}");
            return Err(line.error_at(bracket, message));
        }
        if self.depth == 0 {
            let message = "the input ends before this array is closed";
            let error = ReadError::new(line.number, bracket, 0..1, message.into());
            self.unclosed = Some(error.indented(column));
        }
        self.depth += 1;
        self.cells = Some(Piece::new(line, column, bracket));
        Ok(())
    }

    fn close(&mut self, symbols: Option<&Symbols>) -> Event {
        self.depth = self.depth.saturating_sub(1);
        let Some(mut cells) = self.cells.take().filter(Piece::has_values) else {
            return Event::EndOfArray;
        };
        cells.text.push(']');
        Event::Record(cells.into_record(symbols).with_array_marks())
    }

    fn append(&mut self, line: Line, token: &str) -> Result<(), ReadError> {
        let value = token.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        match &mut self.cells {
            Some(cells) => cells.text.push_str(token),
            None if value.is_empty() => {}
            None => return Err(line.error_at(value, "expected a row or a puzzle")),
        }
        Ok(())
    }

    fn refuse_long_array(&self, line: Line) -> Result<(), ReadError> {
        if (self.cells.as_ref()).is_some_and(|cells| cells.text.len() > MAX_LINE_BYTES) {
            let message = format!("the array is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Err(line.error_at_end(message));
        }
        Ok(())
    }
}

/// Explains an error at a JSON object. Its keys could mean anything, so none is guessed at.
pub(super) fn object(error: ReadError) -> ReadError {
    error.with_fix("give the puzzles as bare arrays or strings, for instance with `jq`")
}

fn is_null(word: &str) -> bool {
    word == "null" || word == "None"
}

/// A bracket, a string, or all that stands before the next of either. `None` for an open string.
fn first_token(text: &str) -> Option<&str> {
    let length = match text.find(['[', ']', '{', '}', '"', '\'']) {
        Some(0) if text.starts_with(['"', '\'']) => text[1..].find(&text[..1])? + 2,
        Some(0) => 1,
        length => length.unwrap_or(text.len()),
    };
    Some(&text[..length])
}
