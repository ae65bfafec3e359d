//! Decides what a record is, for a given side.

use std::ops::Range;

use super::alphabet::{are_mostly_cells, is_blank};
use super::cells::{Cells, LONG_FIELD};
use super::record::Record;
use super::signs::pencil_cells;
use crate::text::words::is_bar;

/// Shorter words are too often spelled within an alphabet by chance.
const LONG_WORD: usize = 9;

pub(super) enum Role {
    Empty,
    Ruler,
    Title,
    Row(Cells),
    Puzzle(Cells),
    /// Meant as cells, but with a stray one, or not as many as a row or a puzzle has.
    Damaged(Cells),
}

impl Role {
    pub(super) fn of(record: &Record, side: usize) -> Self {
        // A pencil grid's row may start with the sign `#`.
        let is_pencil_row = || pencil_cells(&record.glyphs, &record.words(), side).is_some();
        if record.is_comment() && !is_pencil_row() {
            return Self::Title;
        }
        let cells = Cells::split(record, side);
        let is_sound = cells.fits(side) && cells.first_stray(side).is_none();
        if is_sound && cells.len() == side {
            // The large alphabets spell whole sentences.
            let is_prose = cells.separator.is_none() && is_ragged(record) && !cells.writes_blanks();
            if is_prose && is_title(record, side) { Self::Title } else { Self::Row(cells) }
        } else if is_sound {
            Self::Puzzle(cells)
        } else if record.is_empty() {
            Self::Empty
        } else if record.passage.is_array {
            Self::Damaged(cells)
        } else if is_ruler(record) {
            Self::Ruler
        } else if is_title(record, side) {
            Self::Title
        } else {
            Self::Damaged(cells)
        }
    }

    pub(super) fn cells(&self) -> Option<&Cells> {
        match self {
            Self::Row(cells) | Self::Puzzle(cells) | Self::Damaged(cells) => Some(cells),
            Self::Empty | Self::Ruler | Self::Title => None,
        }
    }
}

/// Whether a record has several words of unequal lengths.
fn is_ragged(record: &Record) -> bool {
    let words = record.words();
    words.len() > 2 && words.iter().any(|word| word.len() != words[0].len())
}

fn is_ruler(record: &Record) -> bool {
    let glyphs = record.glyphs.trim_ascii();
    let all = |allowed: fn(u8) -> bool| glyphs.iter().all(|&glyph| glyph == b' ' || allowed(glyph));
    // Nobody rules a line with bars alone, or a long one with dots: those are blanks gone wrong.
    let is_empty_puzzle = glyphs.len() >= LONG_FIELD && all(|glyph| glyph == b'.');
    record.is_frame() && !all(is_bar) && !is_empty_puzzle
}

/// Whether a record is drawn with dashes or stars, which may be a ruler although it reads as
/// blanks.
pub(super) fn is_dashed(record: &Record) -> bool {
    is_ruler(record) && record.glyphs.iter().any(|glyph| b"-*_".contains(glyph))
}

/// Whether a record has a word, and more letters than digits and blanks, or declares a variable.
pub(super) fn is_wordy(record: &Record) -> bool {
    let text = &record.passage.text;
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let cells = text.chars().filter(|&c| c.is_numeric() || is_blank_char(c));
    // One character of Chinese or Japanese is a word's worth.
    let is_ideograph = |c| ('\u{3040}'..='\u{9FFF}').contains(&c);
    let is_word = |word: &str| word.chars().count() >= 3 || word.chars().any(is_ideograph);
    letters >= cells.count().max(1)
        && (text.split(|c: char| !c.is_alphabetic()).any(is_word) || text.trim_end().ends_with('='))
}

/// Cells that are letters spell what look like words, also in a damaged row or a puzzle of another
/// side. To skip those would lose a puzzle in silence.
fn is_title(record: &Record, side: usize) -> bool {
    let is_nearly_a_row = |word: Range<usize>| {
        word.len() + 2 >= side.max(LONG_WORD)
            && are_mostly_cells(&Cells::packed(&record.glyphs, word).symbols, side)
    };
    let mut runs =
        record.passage.text.split(|c: char| !c.is_ascii_alphanumeric() && !is_blank_char(c));
    is_wordy(record)
        && !runs.any(|run| run.len() >= LONG_FIELD)
        && !record.words().into_iter().any(is_nearly_a_row)
}

fn is_blank_char(c: char) -> bool {
    u8::try_from(c).is_ok_and(is_blank)
}
