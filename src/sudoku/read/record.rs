//! A record is a piece of input that may hold a row or a whole puzzle: a line, or a part of JSON.

use std::ops::Range;

use super::alphabet::{SEPARATOR, symbol_of};
use super::marks;
use crate::sudoku::Symbols;
use crate::text::ReadError;

pub(super) struct Record {
    pub(super) line: usize,
    /// How many characters of its first line stand before it.
    indent: usize,
    /// A JSON array may span lines.
    pub(super) text: String,
    pub(super) is_array: bool,
    /// The marks, where they differ from the text's bytes.
    marks: Option<Vec<u8>>,
}

impl Record {
    pub(super) fn new(line: usize, indent: usize, text: String, symbols: Option<&Symbols>) -> Self {
        let is_plain = symbols.is_none() && text.is_ascii();
        let marks = (!is_plain).then(|| marks::marks(&text, symbols));
        Self { line, indent, text, is_array: false, marks }
    }

    /// Makes spaces of the brackets and line breaks of a JSON array, and blanks of its nulls.
    pub(super) fn with_array_marks(mut self) -> Self {
        let mut marks = self.marks().to_vec();
        let chars: Vec<char> = self.text.chars().collect();
        for at in 0..chars.len() {
            let spells = |word: &str| chars[at..].iter().copied().take(4).eq(word.chars());
            if matches!(chars[at], '[' | ']' | '\n' | '\t') {
                marks[at] = b' ';
            } else if spells("null") || spells("None") {
                marks[at..at + 4].copy_from_slice(b".   ");
            }
        }
        (self.marks, self.is_array) = (Some(marks), true);
        self
    }

    pub(super) fn marks(&self) -> &[u8] {
        self.marks.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The runs of marks between separators.
    pub(super) fn fields(&self) -> impl Iterator<Item = Range<usize>> {
        runs(self.marks(), |mark| symbol_of(mark) == SEPARATOR)
    }

    fn offset(&self, mark: usize) -> usize {
        let offset = self.text.char_indices().nth(mark);
        offset.map_or(self.text.len(), |(offset, _)| offset)
    }

    /// The user's own characters for a range of marks.
    pub(super) fn slice(&self, marks: Range<usize>) -> &str {
        &self.text[self.offset(marks.start)..self.offset(marks.end)]
    }

    /// An error at a range of marks.
    #[cold]
    pub(super) fn error(&self, marks: Range<usize>, message: impl Into<String>) -> ReadError {
        let (start, end) = (self.offset(marks.start), self.offset(marks.end));
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[line_start..].split('\n').next().unwrap_or("");
        let line = self.line + before.matches('\n').count();
        let mark = start - line_start..text.len().min(end - line_start);
        let indent = if line_start == 0 { self.indent } else { 0 };
        ReadError::new(line, text, mark, message.into()).indented(indent)
    }

    /// An error at the whole record.
    pub(super) fn error_all(&self, message: impl Into<String>) -> ReadError {
        self.error(0..self.marks().len(), message)
    }
}

/// The longest runs of marks that have no separator in them.
pub(super) fn runs(
    marks: &[u8],
    separates: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + marks[end..].iter().position(|&mark| !separates(mark))?;
        let length = marks[start..].iter().position(|&mark| separates(mark));
        end = length.map_or(marks.len(), |length| start + length);
        Some(start..end)
    })
}
