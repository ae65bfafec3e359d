//! Decides what a record is, once the side is known.

use super::alphabet::are_mostly_cells;
use super::cells::{Cells, LONG_FIELD};
use super::marks::{is_bar, is_blank, is_frame};
use super::record::Record;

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
        if record.text.trim_start().starts_with(['#', '[']) && !record.is_array {
            return Self::Title;
        }
        let cells = Cells::split(record, side);
        let is_sound = cells.fits(side) && cells.first_stray(side).is_none();
        if is_sound && cells.len() == side {
            Self::Row(cells)
        } else if is_sound && !is_object_of_arrays(record) {
            Self::Puzzle(cells)
        } else if record.fields().next().is_none() && !record.marks().iter().any(|&m| is_bar(m)) {
            Self::Empty
        } else if record.is_array {
            Self::Damaged(cells)
        } else if is_ruler(record) {
            Self::Ruler
        } else if !is_sound && is_title(record, side) {
            Self::Title
        } else {
            Self::Damaged(cells)
        }
    }
}

/// Such a line may hold many puzzles, and all but the first would be lost.
pub(super) fn is_object_of_arrays(record: &Record) -> bool {
    record.text.starts_with('{') && record.text.contains('[')
}

fn is_ruler(record: &Record) -> bool {
    let marks = record.marks().trim_ascii();
    let all = |allowed: fn(u8) -> bool| marks.iter().all(|&mark| mark == b' ' || allowed(mark));
    // Nobody rules a line with bars alone, or a long one with dots: those are blanks gone wrong.
    let is_hollow = all(is_bar);
    let is_empty_puzzle = marks.len() >= LONG_FIELD && all(|mark| mark == b'.');
    all(is_frame) && !is_hollow && !is_empty_puzzle
}

/// Whether a record is drawn with dashes or stars, which may be a ruler although it reads as blanks.
pub(super) fn is_dashed(record: &Record) -> bool {
    is_ruler(record) && record.marks().iter().any(|mark| b"-*_".contains(mark))
}

fn is_title(record: &Record, side: usize) -> bool {
    if !record.text.contains(char::is_alphabetic) {
        return false;
    }
    let mut words = record.text.split(|c: char| !c.is_alphabetic());
    // One character of Chinese or Japanese is a word's worth.
    let has_word = words.any(|word| word.chars().count() >= 3 || word.chars().any(is_ideograph));
    let is_cell = |c: &char| c.is_numeric() || u8::try_from(*c).is_ok_and(is_blank);
    let cells = record.text.chars().filter(is_cell).count();
    let letters = record.text.chars().filter(|c| c.is_alphabetic()).count();
    // In an alphabet of letters, a damaged row is full of what look like words.
    let is_nearly_a_row = |field: std::ops::Range<usize>| {
        field.len() + 2 >= side.max(LONG_WORD)
            && are_mostly_cells(&Cells::packed(record.marks(), field).symbols, side)
    };
    has_word && cells <= letters && !record.fields().any(is_nearly_a_row)
}

/// Shorter words are too often spelled within an alphabet by chance.
const LONG_WORD: usize = 9;

fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{9FFF}').contains(&c)
}

/// The number that a record holds, if it holds nothing else.
pub(super) fn lone_number(record: &Record) -> Option<&str> {
    let text = record.text.trim_matches([' ', '\t', ',', ';']);
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some(text)
}
