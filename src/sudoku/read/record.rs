//! A record is a piece of input that may hold a row or a whole puzzle: a line, or an array.
//!
//! It is read by its *marks*: one byte for each character, in which all that look alike are alike.

use std::ops::Range;

use crate::sudoku::Symbols;
use crate::text::ReadError;
use crate::text::arrays::{Passage, is_comment};
use crate::text::words::{is_bar, is_padding, words};

/// A character that has no meaning in a grid.
pub(super) const FOREIGN: u8 = 0x80;
/// A piece of a drawn frame other than an upright bar.
const FRAME: u8 = 0x81;
/// A symbol that the user has [given](Symbols) has this mark plus its digit.
pub(super) const GIVEN: u8 = 0xC0;

#[derive(Clone)]
pub(super) struct Record {
    pub(super) piece: Passage,
    pub(super) marks: Vec<u8>,
}

impl Record {
    pub(super) fn new(piece: Passage, symbols: Option<&Symbols>) -> Self {
        let mark = |c| symbols.map_or_else(|| plain_mark(c), |symbols| given_mark(c, symbols));
        let marks = if piece.is_array {
            // Each replacement keeps the length, so that marks stay in their characters' places.
            let inside = &piece.text[1..piece.text.len() - 1];
            let cells = inside.replace(['\n', '\t'], " ").replace("null", ".   ");
            format!(" {} ", cells.replace("None", ".   ")).chars().map(mark).collect()
        } else {
            piece.text.chars().map(mark).collect()
        };
        Self { piece, marks }
    }

    /// The record without its first `marks` marks.
    pub(super) fn after(&self, marks: usize) -> Self {
        let text = self.text(marks..self.marks.len()).into();
        let piece = Passage { text, indent: self.piece.indent + marks, ..self.piece };
        Self { piece, marks: self.marks[marks..].into() }
    }

    pub(super) fn words(&self) -> Vec<Range<usize>> {
        words(&self.marks).collect()
    }

    /// Whether it has nothing but spaces, and a spreadsheet's delimiters and quotes.
    pub(super) fn is_empty(&self) -> bool {
        self.marks.iter().all(|&mark| is_padding(mark))
    }

    pub(super) fn is_comment(&self) -> bool {
        let text = self.piece.text.trim_start();
        (is_comment(text) || text.starts_with('[')) && !self.piece.is_array
    }

    /// Whether it has nothing but what frames are drawn with, or what closes a block of code.
    pub(super) fn is_frame(&self) -> bool {
        let is_frame = |mark| is_bar(mark) || mark == FRAME || b"-=+*.:'`_ \t".contains(&mark);
        self.marks.iter().all(|&mark| is_frame(mark)) || self.marks.trim_ascii() == b"}"
    }

    /// Whether it has a letter or a digit of any script.
    pub(super) fn has_text(&self) -> bool {
        self.piece.text.contains(char::is_alphanumeric)
    }

    /// The bytes of the text that a range of marks stands for.
    fn bytes(&self, marks: Range<usize>) -> Range<usize> {
        let text = &self.piece.text;
        if text.len() == self.marks.len() {
            return marks;
        }
        let offset = |mark| text.char_indices().nth(mark).map_or(text.len(), |(at, _)| at);
        offset(marks.start)..offset(marks.end)
    }

    /// The user's own characters for a range of marks.
    pub(super) fn text(&self, marks: Range<usize>) -> &str {
        &self.piece.text[self.bytes(marks)]
    }

    /// An error at a range of marks.
    pub(super) fn error(&self, marks: Range<usize>, message: impl Into<String>) -> ReadError {
        self.piece.error(self.bytes(marks), message)
    }

    /// An error at the whole record.
    pub(super) fn error_all(&self, message: impl Into<String>) -> ReadError {
        self.error(0..self.marks.len(), message)
    }
}

/// The mark of `c` where the `symbols` are given, so that no other letter or digit is one.
fn given_mark(c: char, symbols: &Symbols) -> u8 {
    let plain = plain_mark(c);
    if let Some(digit) = symbols.digit(c) {
        return GIVEN + digit;
    }
    if plain.is_ascii()
        && let Some(digit) = symbols.digit(plain.into())
    {
        return GIVEN + digit;
    }
    match plain {
        b'0' => b'.',
        b'x' | b'X' => b'?',
        _ if plain.is_ascii_alphanumeric() => FOREIGN,
        _ => plain,
    }
}

/// The ASCII character that `c` looks like, or else its kind.
fn plain_mark(c: char) -> u8 {
    const FULL_WIDTH_OFFSET: u32 = 0xFF01 - b'!' as u32;
    match c {
        '\0'..='\x7f' => c as u8,
        '\u{FF01}'..='\u{FF5E}' => (c as u32 - FULL_WIDTH_OFFSET) as u8,
        '·' | '•' | '∙' | '⋅' | '・' | '。' => b'.',
        '\u{2010}'..='\u{2015}' | '−' => b'-',
        '“' | '”' | '‘' | '’' => b'"',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' => b'|',
        '\u{2500}'..='\u{257F}' => FRAME,
        '\u{200B}' | '\u{FEFF}' => b' ',
        _ if c.is_whitespace() => b' ',
        _ => FOREIGN,
    }
}
