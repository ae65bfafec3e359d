//! The cells of one row.

use std::ops::Range;

use crate::text::words::{self, is_delimiter, is_padding};

pub(super) type Cells<'a> = Box<dyn Iterator<Item = Range<usize>> + 'a>;

/// The cells of a row of bits, which may stand in brackets. An empty one is kept, to be refused.
pub(super) fn plain(text: &str) -> Cells<'_> {
    let is_blank = |c: char| c.is_whitespace() || c.is_ascii() && is_padding(c as u8);
    let row = text.trim_end_matches(|c| is_blank(c) || "]})".contains(c));
    let parts_cells = |c: char| c.is_ascii() && is_delimiter(c as u8);
    let is_lead = |c: char| is_blank(c) && !parts_cells(c) || "[{(".contains(c);
    let start = row.len() - row.trim_start_matches(is_lead).len();
    let row = &row[start..];
    let is_space = |byte: u8| is_padding(byte) || byte.is_ascii_whitespace();
    let cells: Cells = match words::delimiter(row.as_bytes()) {
        Some(delimiter) => Box::new(words::columns(row.as_bytes(), delimiter)),
        None if row.bytes().any(is_space) || bit(row).is_some() => {
            Box::new(words::runs(row.as_bytes(), is_space))
        }
        None => Box::new(row.char_indices().map(|(at, c)| at..at + c.len_utf8())),
    };
    Box::new(cells.map(move |cell| cell.start + start..cell.end + start))
}

/// The cells of a row that may hold names, inside which quotes keep a delimiter.
pub(super) fn named(text: &str, delimiter: u8) -> Cells<'_> {
    let row = text.trim_end_matches(|c: char| c.is_whitespace() || c == char::from(delimiter));
    let mut is_quoted = false;
    let cells = row.split(move |c| {
        is_quoted ^= c == '"';
        c == char::from(delimiter) && !is_quoted
    });
    Box::new(cells.filter(move |cell| delimiter != b' ' || !cell.is_empty()).map(|cell| {
        let cell = cell.trim();
        let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
        let start = cell.as_ptr().addr() - text.as_ptr().addr();
        start..start + cell.len()
    }))
}

#[inline]
pub(in crate::formats) fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        // In an indented array, a cell has a line to itself.
        _ => spelled_bit(cell.trim()),
    }
}

fn spelled_bit(cell: &str) -> Option<bool> {
    match cell {
        "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        // NumPy writes `1.` or `1.000000e+00`, but `01` is two cells.
        _ if !cell.starts_with(['0', '1']) || !cell.contains(['.', 'e', 'E']) => None,
        _ if cell.parse() == Ok(0.0) => Some(false),
        _ if cell.parse() == Ok(1.0) => Some(true),
        _ => None,
    }
}
