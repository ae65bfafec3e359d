//! Decides what a record is, once the side is known.

use std::ops::Range;

use super::alphabet::are_mostly_cells;
use super::cells::{Cells, LONG_FIELD};
use super::marks::{is_bar, is_blank, is_frame, is_padding};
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
        let text = record.text.trim_start();
        if (text.starts_with(['#', '[']) || text.starts_with("//")) && !record.is_array {
            return Self::Title;
        }
        let cells = Cells::split(record, side);
        let is_sound = cells.fits(side) && cells.first_stray(side).is_none();
        if is_sound && cells.len() == side {
            // The large alphabets spell whole sentences.
            if is_ragged(record) && !cells.writes_blanks() && is_title(record, side) {
                return Self::Title;
            }
            Self::Row(cells)
        } else if is_sound && !is_object_of_arrays(record) {
            Self::Puzzle(cells)
        } else if record.marks().iter().all(|&mark| is_padding(mark)) {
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

/// Whether a record has several fields of unequal lengths, as prose does.
fn is_ragged(record: &Record) -> bool {
    let mut lengths = record.fields().map(|field| field.len());
    let first = lengths.next();
    record.fields().nth(2).is_some() && lengths.any(|length| Some(length) != first)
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
    let text = &record.text;
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let cells = text.chars().filter(|&c| c.is_numeric() || is_blank_char(c));
    // One character of Chinese or Japanese is a word's worth.
    let is_word = |word: &str| word.chars().count() >= 3 || word.chars().any(is_ideograph);
    letters > 0
        && letters >= cells.count()
        && text.split(|c: char| !c.is_alphabetic()).any(is_word)
        && !has_lettered_cells(record, side)
}

/// Cells that are letters spell what look like words, also in a damaged row or a puzzle of another
/// side. To skip those would lose a puzzle in silence.
fn has_lettered_cells(record: &Record, side: usize) -> bool {
    let is_nearly_a_row = |field: Range<usize>| {
        field.len() + 2 >= side.max(LONG_WORD)
            && are_mostly_cells(&Cells::packed(record.marks(), field).symbols, side)
    };
    let mut runs = record.text.split(|c: char| !c.is_ascii_alphanumeric() && !is_blank_char(c));
    runs.any(|run| run.len() >= LONG_FIELD) || record.fields().any(is_nearly_a_row)
}

fn is_blank_char(c: char) -> bool {
    u8::try_from(c).is_ok_and(is_blank)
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
