//! Strips the wrapping from rows in JSON and source code: nested `[]`, `{}` or `()`, with a
//! declaration before them and comments inside.
//!
//! A parser for one language would refuse the others, and lose the places of the values. Only the
//! brackets and quotes matter here: what stands between them is read by the same rules as a line.

use std::ops::Range;

use super::words::{is_missing, is_separator};
use super::{Line, ReadError};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
const QUOTES: [char; 2] = ['"', '\''];
const MAX_DEPTH: usize = 32;

/// Fewer values than this in brackets are likelier to be part of a title, and fewer characters in
/// quotes to be one cell.
const SHORTEST_ROW: usize = 4;

/// Text that may hold a row, and its place.
#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) line: usize,
    /// How many characters of its first line stand before it.
    pub(crate) indent: usize,
    /// An array keeps its brackets, and may span lines.
    pub(crate) text: String,
    pub(crate) is_array: bool,
}

impl Piece {
    pub(crate) fn of_line(line: Line) -> Self {
        Self { line: line.number, indent: 0, text: line.text.into(), is_array: false }
    }

    /// An error at a range of the text's bytes.
    #[cold]
    pub(crate) fn error(&self, bytes: Range<usize>, message: impl Into<String>) -> ReadError {
        let before = &self.text[..bytes.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[line_start..].split('\n').next().unwrap_or("");
        let line = self.line + before.matches('\n').count();
        let mark = bytes.start - line_start..text.len().min(bytes.end - line_start);
        let indent = if line_start == 0 { self.indent } else { 0 };
        ReadError::new(line, text, mark, message.into()).indented(indent)
    }

    fn has_values(&self) -> bool {
        !self.text[1..].trim().is_empty()
    }
}

/// A scanner that is fed one line at a time.
pub(crate) struct Arrays {
    /// The brackets that are open, outermost first.
    open: Vec<Piece>,
    /// The innermost open array, while it has held nothing but cells.
    row: Option<Piece>,
    max_row_bytes: usize,
}

impl Arrays {
    pub(crate) fn new(max_row_bytes: usize) -> Self {
        Self { open: Vec::new(), row: None, max_row_bytes }
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether a line is for [`scan`](Self::scan), unlike `[Puzzle]` or `Grid 1 (hard)`.
    pub(crate) fn takes(&self, text: &str) -> bool {
        self.is_open() || array_start(text).is_some()
    }

    /// Hands over each innermost array or long string, and `None` where an array of them ends.
    pub(crate) fn scan(
        &mut self,
        line: Line,
        mut found: impl FnMut(Option<Piece>),
    ) -> Result<(), ReadError> {
        let (mut rest, mut column) = (line.text, 0);
        while !rest.is_empty() {
            let wrapping = self.wrapping(rest);
            let token = wrapping.or_else(|| first_token(rest));
            let token = token
                .ok_or_else(|| line.error_at(rest, "this string is not closed on its line"))?;
            rest = &rest[token.len()..];
            let width = token.chars().count();
            let piece = |is_array| Piece {
                line: line.number,
                indent: column,
                text: token.into(),
                is_array,
            };
            if wrapping.is_some() {
                self.append(line, &" ".repeat(width))?;
            } else if token.starts_with(OPENERS) {
                self.open(piece(true))?;
            } else if token.starts_with(CLOSERS) {
                self.close(piece(true), &mut found)?;
            } else if token.starts_with(QUOTES) && rest.trim_start().starts_with(':') {
                // Its keys could mean anything, so none is guessed at.
                let error = line.error_at(token, "a JSON object");
                return Err(error.with_fix("give bare arrays or strings, for instance with `jq`"));
            } else if token.starts_with(QUOTES) && width >= SHORTEST_ROW + 2 && !self.has_cells() {
                self.row = None;
                found(Some(piece(false)));
            } else {
                self.append(line, token)?;
            }
            column += width;
        }
        let Some(row) = &mut self.row else { return Ok(()) };
        row.text.push('\n');
        let limit = self.max_row_bytes;
        if row.text.len() > limit {
            let message = format!("the array is longer than the limit of {limit} bytes");
            return Err(line.error_at_end(message));
        }
        Ok(())
    }

    /// The input has ended.
    pub(crate) fn finish(&self) -> Result<(), ReadError> {
        match self.open.first() {
            Some(bracket) => Err(bracket.error(0..1, "the input ends before this array is closed")),
            None => Ok(()),
        }
    }

    /// The start of `text`, if that is code which says nothing about the cells.
    fn wrapping<'a>(&self, text: &'a str) -> Option<&'a str> {
        let code = &text[..text.find(ends_code).unwrap_or(text.len())];
        let length = if is_comment(text) || !self.is_open() && text.starts_with(".reshape(") {
            text.len()
        } else if text.starts_with("/*") {
            text.find("*/").map_or(text.len(), |at| at + 2)
        } else if self.has_cells() || code.is_empty() {
            return None;
        } else if !self.is_open() && code.contains(char::is_alphabetic) {
            array_start(text)?
        } else if self.row.is_none() && code.contains('=') {
            // NumPy's `dtype=int8`.
            text.find(')')?
        } else if is_callee(code) && text[code.len()..].starts_with(OPENERS) {
            code.len()
        } else {
            return None;
        };
        Some(&text[..length])
    }

    fn has_cells(&self) -> bool {
        self.row.as_ref().is_some_and(Piece::has_values)
    }

    fn open(&mut self, bracket: Piece) -> Result<(), ReadError> {
        if self.has_cells() {
            let error = bracket.error(0..1, "an array stands among cells");
            return Err(error.with_fix("close the row before it"));
        }
        if self.open.len() == MAX_DEPTH {
            let message = format!("arrays are nested deeper than the limit of {MAX_DEPTH}");
            return Err(bracket.error(0..1, message));
        }
        self.open.push(bracket.clone());
        self.row = Some(bracket);
        Ok(())
    }

    fn close(
        &mut self,
        bracket: Piece,
        mut found: impl FnMut(Option<Piece>),
    ) -> Result<(), ReadError> {
        if let Some(Piece { text, line, .. }) = self.open.pop()
            && !["[]", "{}", "()"].contains(&(text.clone() + &bracket.text).as_str())
        {
            return Err(
                bracket.error(0..1, format!("this does not close the `{text}` of line {line}"))
            );
        }
        match self.row.take() {
            Some(mut row) if row.has_values() => {
                row.text.push_str(&bracket.text);
                found(Some(row));
            }
            // Empty brackets are part of a type, as in `new int[]`.
            Some(_) => {}
            None => found(None),
        }
        Ok(())
    }

    fn append(&mut self, line: Line, token: &str) -> Result<(), ReadError> {
        let value = token.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        // How Prolog and TypeScript end a statement.
        let is_ending = !self.is_open() && matches!(value, "." | "as const");
        match &mut self.row {
            Some(row) => row.text.push_str(token),
            None if value.is_empty() || is_ending => {}
            None => return Err(line.error_at(value, "expected a row")),
        }
        Ok(())
    }
}

pub(crate) fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

fn ends_code(c: char) -> bool {
    OPENERS.contains(&c) || CLOSERS.contains(&c) || QUOTES.contains(&c) || c == '#' || c == '/'
}

/// A bracket, a string, or all that stands before the next of either. `None` for an open string.
fn first_token(text: &str) -> Option<&str> {
    let length = match text.find(ends_code) {
        Some(0) if text.starts_with(QUOTES) => text[1..].find(&text[..1])? + 2,
        Some(0) => 1,
        length => length.unwrap_or(text.len()),
    };
    Some(&text[..length])
}

/// Whether code such as `vec!`, `np.array` or `new int` stands here, perhaps after a comma.
fn is_callee(code: &str) -> bool {
    let name = code.trim_start_matches([',', ' ', '\t']);
    name.len() >= 3 && name.starts_with(char::is_alphabetic) && !name.contains(',')
}

/// Where the outermost array of a line opens.
fn array_start(text: &str) -> Option<usize> {
    const MAX_DECLARATION: usize = 200;
    let first = text.find(OPENERS)?;
    let is_flat_object =
        text[first..].starts_with('{') && text.contains(':') && !text.contains('[');
    if is_comment(text.trim_start()) || is_flat_object && text[first + 1..].contains(QUOTES) {
        return None;
    }
    // A puzzle may have remarks after it, and `dtype=` is no declaration.
    let is_code =
        |end: usize| text[..end].matches(|c: char| c.is_numeric() || c == '.').count() < 12;
    let equals = text.bytes().take(MAX_DECLARATION).position(|byte| byte == b'=');
    let equals = equals.filter(|&at| is_code(at) && text[at..].contains(OPENERS));
    let from = equals.map_or(0, |at| at + 1);
    let brackets = text[from..].match_indices(OPENERS).map(|(at, _)| from + at);
    let mut brackets =
        brackets.take_while(|&at| (at == first || at < from + MAX_DECLARATION) && is_code(at));
    brackets.find(|&at| {
        let is_announced = equals.is_some() || text[..at].trim().is_empty();
        let inside = text[at + 1..].trim_start();
        let name = &inside[..inside.find(ends_code).unwrap_or(0)];
        let inside = inside.strip_prefix(name).filter(|_| is_callee(name)).unwrap_or(inside);
        match inside.starts_with(OPENERS) {
            true => {
                is_announced || holds_values(inside.trim_start_matches(OPENERS).trim_start(), 2)
            }
            false => is_announced && holds_values(text[at + 1..].trim_start(), SHORTEST_ROW),
        }
    })
}

/// Whether what follows an opening bracket is a string, so many values, or values to be continued.
fn holds_values(inside: &str, enough: usize) -> bool {
    let code = inside.split(['#', '/']).next().unwrap_or(inside);
    let list = code.split(CLOSERS).next().unwrap_or(code);
    let is_value = |word: &[u8]| {
        let is_truth = word.eq_ignore_ascii_case(b"true") || word.eq_ignore_ascii_case(b"false");
        let is_number = str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
        word.len() <= 2 || is_number || is_missing(word) || is_truth
    };
    let words =
        || list.as_bytes().split(|&byte| is_separator(byte)).filter(|word| !word.is_empty());
    let is_list = list.len() == code.len() || words().nth(enough - 1).is_some();
    inside.starts_with(QUOTES) || is_list && words().all(is_value)
}
