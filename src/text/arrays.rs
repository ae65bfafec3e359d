//! Strips the wrapping from rows in JSON and source code: nested `[]`, `{}` or `()`, with a
//! declaration before them and comments inside.
//!
//! A parser for one language would refuse the others, and lose the places of the values. Only the
//! brackets and quotes matter here: what stands between them is read by the same rules as a line.

use std::ops::Range;

use super::words::{is_missing, words};
use super::{Line, ReadError};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
const QUOTES: [char; 2] = ['"', '\''];
const QUOTES_ROUND_A_STRING: usize = 2;
const MAX_DEPTH: usize = 32;
/// How far into a line an `=` is looked for, and how far after it a bracket.
const MAX_DECLARATION: usize = 200;
/// With this many digits and dots before it, a bracket is in a remark after a puzzle.
const CELLS_OF_A_PUZZLE: usize = 12;
/// The length of the shortest name that is taken for code, such as `vec`.
const SHORTEST_CALLEE: usize = 3;
/// A word no longer than this may be a cell, whatever it says.
const LONGEST_SYMBOL: usize = 2;

/// Fewer values than this in brackets are likelier to be part of a title, and fewer characters in
/// quotes to be one cell.
const SHORTEST_ROW: usize = 4;
/// Inside two brackets, fewer values will do.
const SHORTEST_NESTED_ROW: usize = 2;

/// Calls that move, drop or invert cells. Any other call is taken to pass its array on as it is.
const CHANGING_CALLS: [&str; 10] = [
    "transpose(",
    "rot90(",
    "flip(",
    "fliplr(",
    "flipud(",
    "reversed(",
    "zip(",
    "roll(",
    "delete(",
    "logical_not(",
];

/// Text that may hold a row, and its place.
#[derive(Clone)]
pub(crate) struct Passage {
    pub(crate) line: usize,
    /// How many characters of its first line stand before it.
    pub(crate) indent: usize,
    /// An array keeps its brackets, and may span lines.
    pub(crate) text: String,
    pub(crate) is_array: bool,
}

impl Passage {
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

    /// Whether anything follows an array's opening bracket.
    fn has_values(&self) -> bool {
        !self.text[1..].trim().is_empty()
    }
}

/// A scanner that is fed one line at a time.
pub(crate) struct Arrays {
    /// The brackets that are open, outermost first.
    open: Vec<Passage>,
    /// The innermost open array, while it has held nothing but cells.
    row: Option<Passage>,
    max_row_bytes: usize,
    skips_reshape: bool,
}

impl Arrays {
    pub(crate) fn new(max_row_bytes: usize) -> Self {
        Self { open: Vec::new(), row: None, max_row_bytes, skips_reshape: false }
    }

    /// A grid's shape follows from its cells, so `.reshape(9, 9)` tells nothing new.
    pub(crate) fn for_grids(max_row_bytes: usize) -> Self {
        Self { skips_reshape: true, ..Self::new(max_row_bytes) }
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
        mut found: impl FnMut(Option<Passage>),
    ) -> Result<(), ReadError> {
        let mut rest = line.text;
        let mut column = 0;
        while !rest.is_empty() {
            let wrapping = self.wrapping(rest);
            let Some(token) = wrapping.or_else(|| first_token(rest)) else {
                return Err(line.error_at(rest, "this string is not closed on its line"));
            };
            if let Some(change) = self.change(rest, wrapping) {
                let error = line.error_at(change, "this code could change the array");
                return Err(error.with_fix("run it, and give the array that it makes"));
            }
            rest = &rest[token.len()..];
            let width = token.chars().count();
            let passage = |is_array| Passage {
                line: line.number,
                indent: column,
                text: token.into(),
                is_array,
            };
            let is_string = token.starts_with(QUOTES);
            let is_long_string = is_string && width >= SHORTEST_ROW + QUOTES_ROUND_A_STRING;
            if wrapping.is_some() {
                // Spaces in its stead keep the cells in their columns.
                self.append(line, &" ".repeat(width))?;
            } else if token.starts_with(OPENERS) {
                self.open(passage(true))?;
            } else if token.starts_with(CLOSERS) {
                self.close(passage(true), &mut found)?;
            } else if is_string && rest.trim_start().starts_with(':') {
                // Its keys could mean anything, so none is guessed at.
                let error = line.error_at(token, "a JSON object");
                return Err(error.with_fix("give bare arrays or strings, for instance with `jq`"));
            } else if is_long_string && !self.has_cells() {
                self.row = None;
                found(Some(passage(false)));
            } else {
                self.append(line, token)?;
            }
            column += width;
        }
        self.end_line(line)
    }

    fn end_line(&mut self, line: Line) -> Result<(), ReadError> {
        let Some(row) = &mut self.row else { return Ok(()) };
        row.text.push('\n');
        let limit = self.max_row_bytes;
        if row.text.len() > limit {
            let message = format!("the array is longer than the limit of {limit} bytes");
            return Err(line.error_at_end(message));
        }
        Ok(())
    }

    /// Refuses an input that ends inside an array.
    pub(crate) fn finish(&self) -> Result<(), ReadError> {
        match self.open.first() {
            Some(bracket) => Err(bracket.error(0..1, "the input ends before this array is closed")),
            None => Ok(()),
        }
    }

    /// The start of `text`, if that is code which says nothing about the cells.
    fn wrapping<'a>(&self, text: &'a str) -> Option<&'a str> {
        let code = &text[..text.find(ends_code).unwrap_or(text.len())];
        let length = if is_comment(text) {
            text.len()
        } else if self.skips_reshape && !self.is_open() && text.starts_with(".reshape(") {
            end_of_plain_call(text)?
        } else if text.starts_with("/*") {
            text.find("*/").map_or(text.len(), |at| at + "*/".len())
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

    /// Code at the start of `text`, or in its `wrapping`, that could change the cells.
    fn change<'a>(&self, text: &'a str, wrapping: Option<&'a str>) -> Option<&'a str> {
        match wrapping {
            Some(comment) if is_comment(comment) || comment.starts_with("/*") => None,
            Some(code) if text[code.len()..].starts_with(OPENERS) => {
                let with_bracket = &text[..=code.len()];
                changing_call(with_bracket)
                    .or_else(|| operator_in_declaration(code))
                    .or_else(|| operator_before_call(with_bracket))
            }
            None if !self.is_open() => method(text),
            _ => None,
        }
    }

    fn has_cells(&self) -> bool {
        self.row.as_ref().is_some_and(Passage::has_values)
    }

    fn open(&mut self, bracket: Passage) -> Result<(), ReadError> {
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
        bracket: Passage,
        mut found: impl FnMut(Option<Passage>),
    ) -> Result<(), ReadError> {
        if let Some(Passage { text, line, .. }) = self.open.pop()
            && !matches!((&*text, &*bracket.text), ("[", "]") | ("{", "}") | ("(", ")"))
        {
            let message = format!("this does not close the `{text}` of line {line}");
            return Err(bracket.error(0..1, message));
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
        Some(0) if text.starts_with(QUOTES) => text[1..].find(&text[..1])? + QUOTES_ROUND_A_STRING,
        Some(0) => 1,
        Some(length) => length,
        None => text.len(),
    };
    Some(&text[..length])
}

/// Whether code such as `vec!`, `np.array` or `new int` stands here, perhaps after a comma.
fn is_callee(code: &str) -> bool {
    let name = code.trim_start_matches([',', ' ', '\t']);
    name.len() >= SHORTEST_CALLEE && name.starts_with(char::is_alphabetic) && !name.contains(',')
}

/// Where a call ends, unless it has a setting such as `order='F'`.
fn end_of_plain_call(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth == 1 => return Some(at + 1),
            ')' => depth -= 1,
            '=' | '"' | '\'' => break,
            _ => {}
        }
    }
    None
}

fn changing_call(code: &str) -> Option<&str> {
    CHANGING_CALLS.iter().find_map(|call| code.matches(call).next())
}

/// An operator after a declaration's `=`. Without the `=`, a dash is likelier to be in a title.
fn operator_in_declaration(code: &str) -> Option<&str> {
    let (_, value) = code.rsplit_once('=')?;
    let before_comment = value.split("/*").next()?;
    let mut words = before_comment.split_whitespace();
    words.find(|word| word.starts_with(['-', '+', '*', '~']) || word.ends_with(['-', '+', '*']))
}

/// An operator as in `1-array(`. It may follow a label or an `=`, and is no part of an arrow.
fn operator_before_call(code: &str) -> Option<&str> {
    let call = code.strip_suffix('(').filter(|call| call.ends_with(char::is_alphanumeric))?;
    let value = call.rsplit('=').next()?.rsplit(": ").next()?;
    let before_comment = value.split("/*").next()?;
    let mut between_arrows = before_comment.split("->").flat_map(|part| part.split("<-"));
    between_arrows.find_map(|part| part.matches(['-', '+', '*', '~']).next())
}

/// The `.T` or `.reshape` that `text` starts with.
fn method(text: &str) -> Option<&str> {
    let name = text.strip_prefix('.')?;
    let length = name.find(|c: char| !c.is_alphabetic()).unwrap_or(name.len());
    (length > 0).then(|| &text[..".".len() + length])
}

/// Where the outermost array of a line opens.
fn array_start(text: &str) -> Option<usize> {
    let first = text.find(OPENERS)?;
    let is_flat_object = text[first..].starts_with('{')
        && text.contains(':')
        && !text.contains('[')
        && text[first + 1..].contains(QUOTES);
    if is_comment(text.trim_start()) || is_flat_object {
        return None;
    }
    // A puzzle may have remarks after it, and `dtype=` is no declaration.
    let is_code_up_to = |end: usize| {
        text[..end].matches(|c: char| c.is_numeric() || c == '.').count() < CELLS_OF_A_PUZZLE
    };
    let equals = text.bytes().take(MAX_DECLARATION).position(|byte| byte == b'=');
    let equals = equals.filter(|&at| is_code_up_to(at) && text[at..].contains(OPENERS));
    let from = equals.map_or(0, |at| at + 1);
    for (offset, _) in text[from..].match_indices(OPENERS) {
        let at = from + offset;
        let is_near = at == first || offset < MAX_DECLARATION;
        if !is_near || !is_code_up_to(at) {
            break;
        }
        let is_announced = equals.is_some() || text[..at].trim().is_empty();
        if opens_array(text[at + 1..].trim_start(), is_announced) {
            return Some(at);
        }
    }
    None
}

/// Whether the bracket before `inside` opens an array. It `is_announced` if it starts its line or
/// follows an `=`.
fn opens_array(inside: &str, is_announced: bool) -> bool {
    let code = &inside[..inside.find(ends_code).unwrap_or(0)];
    let after_callee = if is_callee(code) { &inside[code.len()..] } else { inside };
    if after_callee.starts_with(OPENERS) {
        let innermost = after_callee.trim_start_matches(OPENERS).trim_start();
        is_announced || holds_values(innermost, SHORTEST_NESTED_ROW)
    } else {
        is_announced && holds_values(inside, SHORTEST_ROW)
    }
}

/// Whether what follows an opening bracket is a string, `enough` values, or values that go on in
/// the next line.
fn holds_values(inside: &str, enough: usize) -> bool {
    if inside.starts_with(QUOTES) {
        return true;
    }
    let code = inside.split(['#', '/']).next().unwrap_or(inside);
    let list = code.split(CLOSERS).next().unwrap_or(code);
    let words = || words(list.as_bytes()).map(|word| &list[word]);
    let goes_on = list.len() == code.len();
    (goes_on || words().count() >= enough) && words().all(is_value)
}

fn is_value(word: &str) -> bool {
    let is_truth = word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    let is_number = word.parse::<f64>().is_ok();
    word.len() <= LONGEST_SYMBOL || is_number || is_truth || is_missing(word.as_bytes())
}
