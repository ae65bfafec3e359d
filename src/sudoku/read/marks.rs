//! Marks: a line with one byte for each character, in which all that look alike are alike.
//!
//! ASCII stands for itself, so an ordinary line is its own marks and needs no copy.

use crate::sudoku::Symbols;

/// A character that has no meaning in a grid.
pub(super) const FOREIGN: u8 = 0x80;
/// A piece of a drawn frame other than an upright bar.
pub(super) const FRAME: u8 = 0x81;
/// Add a digit for the mark of its symbol among given [`Symbols`].
pub(super) const GIVEN: u8 = 0xC0;

pub(super) fn marks(text: &str, symbols: Option<&Symbols>) -> Vec<u8> {
    let Some(symbols) = symbols else {
        return text.chars().map(plain_mark).collect();
    };
    let mark = |c| {
        let plain = plain_mark(c);
        let ascii = || symbols.digit(plain.is_ascii().then_some(plain)?.into());
        match (symbols.digit(c).or_else(ascii), plain) {
            (Some(digit), _) => GIVEN + digit,
            (None, b'0') => b'.',
            (None, plain) if plain.is_ascii_alphanumeric() => FOREIGN,
            (None, plain) => plain,
        }
    };
    text.chars().map(mark).collect()
}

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

pub(super) const fn is_blank(mark: u8) -> bool {
    matches!(mark, b'.' | b'*' | b'-' | b'_')
}

/// What a spreadsheet puts between cells. Two in a row have an empty cell between them.
pub(super) const fn is_delimiter(mark: u8) -> bool {
    matches!(mark, b'\t' | b',' | b';')
}

pub(super) const fn is_bar(mark: u8) -> bool {
    matches!(mark, b'|' | b'!')
}

/// What a line can be made of and still be empty.
pub(super) const fn is_padding(mark: u8) -> bool {
    const FORM_FEED: u8 = 0x0C;
    const DOS_END_OF_FILE: u8 = 0x1A;
    is_delimiter(mark) || matches!(mark, b' ' | b'"' | FORM_FEED | DOS_END_OF_FILE)
}

/// Whether the mark ends a field.
pub(super) const fn is_separator(mark: u8) -> bool {
    is_padding(mark) || is_bar(mark) || matches!(mark, b':' | b'=' | b'\'')
}

pub(super) fn is_frame(mark: u8) -> bool {
    is_bar(mark) || mark == FRAME || b"-=+*.:'`_ \t".contains(&mark)
}
