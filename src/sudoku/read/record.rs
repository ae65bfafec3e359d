//! A record is a passage of input that may hold a row or a whole puzzle: a line, or an array.
//!
//! It is read by its *glyphs*: one byte for each character, in which all that look alike are alike.

use std::ops::Range;

use crate::sudoku::Symbols;
use crate::text::ReadError;
use crate::text::arrays::{Passage, is_comment};
use crate::text::words::{is_bar, is_padding, words};

/// A character that has no meaning in a grid.
pub(super) const FOREIGN: u8 = 0x80;
/// A part of a drawn frame other than an upright bar.
const FRAME: u8 = 0x81;
/// A symbol that the user has [given](Symbols) has this glyph plus its digit.
pub(super) const GIVEN: u8 = 0xC0;

#[derive(Clone)]
pub(super) struct Record {
    pub(super) passage: Passage,
    pub(super) glyphs: Vec<u8>,
}

impl Record {
    pub(super) fn new(passage: Passage, symbols: Option<&Symbols>) -> Self {
        let glyph = |c| symbols.map_or_else(|| plain_glyph(c), |symbols| given_glyph(c, symbols));
        let glyphs = if passage.is_array {
            // Each replacement keeps the length, so that glyphs stay in their characters' places.
            let inside = &passage.text[1..passage.text.len() - 1];
            let cells = inside.replace(['\n', '\t'], " ").replace("null", ".   ");
            format!(" {} ", cells.replace("None", ".   ")).chars().map(glyph).collect()
        } else {
            passage.text.chars().map(glyph).collect()
        };
        Self { passage, glyphs }
    }

    /// The record without its first `count` glyphs.
    pub(super) fn after(&self, count: usize) -> Self {
        let text = self.text(count..self.glyphs.len()).into();
        let passage = Passage { text, indent: self.passage.indent + count, ..self.passage };
        Self { passage, glyphs: self.glyphs[count..].into() }
    }

    pub(super) fn words(&self) -> Vec<Range<usize>> {
        words(&self.glyphs).collect()
    }

    /// Whether it has nothing but spaces, and a spreadsheet's delimiters and quotes.
    pub(super) fn is_empty(&self) -> bool {
        self.glyphs.iter().all(|&glyph| is_padding(glyph))
    }

    pub(super) fn is_comment(&self) -> bool {
        let text = self.passage.text.trim_start();
        let opens_remark = is_comment(text) || text.starts_with('[');
        opens_remark && !self.passage.is_array && !starts_with_formula_error(text.as_bytes())
    }

    /// Whether it has nothing but what frames are drawn with, or what closes a block of code.
    pub(super) fn is_frame(&self) -> bool {
        let is_frame = |glyph| is_bar(glyph) || glyph == FRAME || b"-=+*.:'`_ \t".contains(&glyph);
        self.glyphs.iter().all(|&glyph| is_frame(glyph)) || self.glyphs.trim_ascii() == b"}"
    }

    /// Whether it has a letter or a digit of any script.
    pub(super) fn has_text(&self) -> bool {
        self.passage.text.contains(char::is_alphanumeric)
    }

    /// The bytes of the text that a range of glyphs stands for.
    fn bytes(&self, glyphs: Range<usize>) -> Range<usize> {
        let text = &self.passage.text;
        if text.len() == self.glyphs.len() {
            return glyphs;
        }
        let offset = |glyph| text.char_indices().nth(glyph).map_or(text.len(), |(at, _)| at);
        offset(glyphs.start)..offset(glyphs.end)
    }

    /// The user's own characters for a range of glyphs.
    pub(super) fn text(&self, glyphs: Range<usize>) -> &str {
        &self.passage.text[self.bytes(glyphs)]
    }

    /// An error at a range of glyphs.
    pub(super) fn error(&self, glyphs: Range<usize>, message: impl Into<String>) -> ReadError {
        self.passage.error(self.bytes(glyphs), message)
    }

    /// An error at the whole record.
    pub(super) fn error_all(&self, message: impl Into<String>) -> ReadError {
        self.error(0..self.glyphs.len(), message)
    }
}

/// Whether the first word is what a spreadsheet shows for a formula that has no value.
pub(super) fn starts_with_formula_error(text: &[u8]) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    let start = words(text).next().map_or(0, |word| word.start);
    ERRORS.iter().any(|error| text[start..].starts_with(error.as_bytes()))
}

/// The glyph of `c` where the `symbols` are given, so that no other letter or digit is one.
fn given_glyph(c: char, symbols: &Symbols) -> u8 {
    let plain = plain_glyph(c);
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
fn plain_glyph(c: char) -> u8 {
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
