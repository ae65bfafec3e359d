//! A number above the first puzzle: a count of puzzles, or the size of the only one.

use super::file::no_puzzle;
use super::record::Record;
use crate::sudoku::Shape;
use crate::text::ReadError;

/// A number this long may be a count at any side, though a row of a 4x4 grid is no longer.
const ALWAYS_SHORT_DIGITS: usize = 3;

pub(super) struct Heading {
    number: usize,
    may_be_count: bool,
    record: Record,
}

impl Heading {
    /// The heading that `record` is, if it is a number and too short for a damaged row.
    pub(super) fn of(record: &Record, side: usize) -> Option<Self> {
        let (number, is_twice) = lone_number(record)?;
        let digit_count = record.glyphs.iter().filter(|glyph| glyph.is_ascii_digit()).count();
        let is_short = digit_count <= ALWAYS_SHORT_DIGITS || digit_count + 1 < side;
        is_short.then(|| Self { number, may_be_count: !is_twice, record: record.clone() })
    }

    /// Whether the number `below` belongs to this heading. One collection has a line `1` under its
    /// size.
    pub(super) fn absorb(&mut self, below: &Self) -> bool {
        let belongs = self.may_be_count && below.number == 1;
        if belongs {
            self.may_be_count = false;
        }
        belongs
    }

    /// Checks the number against the `found` puzzles. Returns a note if it was taken as a size.
    pub(super) fn check(
        self,
        found: usize,
        shape: Option<Shape>,
    ) -> Result<Option<ReadError>, ReadError> {
        let Self { number, may_be_count, record } = self;
        let sides = [number, number.saturating_mul(number)];
        if found == 0 && number == 0 {
            Err(no_puzzle())
        } else if may_be_count && found == number {
            Ok(None)
        } else if found == 1 && shape.is_some_and(|shape| sides.contains(&shape.side())) {
            let note = format!("{number} is taken as the size of the grid, not as a count");
            Ok(Some(record.error_all(note)))
        } else if may_be_count {
            Err(record
                .error_all(format!("count mismatch: {number} puzzles promised, {found} found")))
        } else {
            let message = "a size must suit the grid under it, which must be the file's only one";
            Err(record.error_all(message))
        }
    }
}

/// The number of a record such as `9`, and whether it stands twice, as in `9 9` or `9x9`.
pub(super) fn lone_number(record: &Record) -> Option<(usize, bool)> {
    let text = record.passage.text.trim_matches([' ', '\t', ',', ';']);
    let mut words = text.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !word.is_empty());
    let first = words.next().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit()))?;
    let second = words.next();
    if second.is_some_and(|second| second != first) || words.next().is_some() {
        return None;
    }
    Some((first.parse().ok()?, second.is_some()))
}
