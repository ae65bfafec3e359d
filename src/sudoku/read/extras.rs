//! What follows the clues on their line: struck candidates, a jigsaw's regions, or other fields.
//!
//! The other fields are skipped, unless one of them looks like a grid that would be lost.

use std::ops::Range;

use super::alphabet::is_blank;
use crate::sudoku::{Grid, PencilMarks, Regions, Style};
use crate::text::ReadError;
use crate::text::arrays::Passage;
use crate::text::words::{runs, words};

/// A strike is a digit, a row and a column.
const STRIKE_LENGTH: usize = 3;

/// Whether the `rest` of a line says nothing about the puzzle whose text is `cells`.
#[inline]
pub(super) fn says_nothing(rest: &[u8], cells: &[u8], side: usize) -> bool {
    rest.is_empty()
        || !has_strikes(rest)
            && regions_field(rest, side).is_none()
            && other_grid_field(rest, cells, side).is_none()
}

/// The field that a colon joins to the cells, as in `CELLS:714 814`.
fn field_after_colon(rest: &[u8]) -> Option<Range<usize>> {
    let field = rest.trim_ascii_start().strip_prefix(b":")?;
    let start = rest.len() - field.len();
    let length = field.iter().position(|byte| b":#\"".contains(byte)).unwrap_or(field.len());
    Some(start..start + length)
}

/// Whether the field after the cells is meant as strikes, unlike a solution or a rating.
pub(super) fn has_strikes(rest: &[u8]) -> bool {
    let Some(field) = field_after_colon(rest).map(|field| &rest[field]) else { return false };
    words(field).map(|word| &field[word]).any(|word| {
        word.len() == STRIKE_LENGTH
            && word.iter().all(u8::is_ascii_alphanumeric)
            && word.iter().any(u8::is_ascii_digit)
    })
}

/// Takes from the grid's pencil marks each digit that the `rest` of its line strikes.
pub(super) fn strike(grid: &mut Grid, rest: &Passage, style: &Style) -> Result<(), ReadError> {
    let text = rest.text.as_bytes();
    let Some(field) = field_after_colon(text) else { return Ok(()) };
    let side = grid.shape().side();
    let mut sets = match &grid.marks {
        Some(marks) => marks.sets().to_vec(),
        None => vec![grid.shape().all_digits(); side * side],
    };
    for word in words(&text[..field.end]).filter(|word| word.start >= field.start) {
        let Some((digit, cell)) = read_strike(&rest.text[word.clone()], side, style) else {
            let found = ReadError::quote(&rest.text[word.clone()]);
            let message = format!("a struck candidate is a digit, a row and a column, not {found}");
            return Err(rest.error(word, message));
        };
        sets[cell] &= !(1 << (digit - 1));
        grid.marks = Some(PencilMarks::from_sets(sets.clone()));
    }
    Ok(())
}

/// The digit and the cell that a word such as `714` names.
fn read_strike(word: &str, side: usize, style: &Style) -> Option<(u8, usize)> {
    let [symbol, row, column] = word.chars().collect::<Vec<_>>()[..] else { return None };
    let is_written = |&digit: &u8| style.symbol(digit).eq_ignore_ascii_case(&symbol.to_string());
    let digit = (1..=side as u8).find(is_written)?;
    let from_zero = |number: char| {
        let index = number.to_digit(10)?.checked_sub(1)? as usize;
        (index < side).then_some(index)
    };
    Some((digit, from_zero(row)? * side + from_zero(column)?))
}

/// The first field that is meant as a jigsaw's regions: most of its cells are beside an equal one,
/// which none of a solution's is, and no label abounds as a puzzle's blank does.
pub(super) fn regions_field(text: &[u8], side: usize) -> Option<Range<usize>> {
    /// A field that lacks or repeats a label or two is still meant so, and gets an error.
    const LENGTH_SLACK: usize = 2;
    let cell_count = side * side;
    if text.len() + LENGTH_SLACK < cell_count {
        return None;
    }
    let mut fields = runs(text, |byte| !byte.is_ascii_alphanumeric());
    fields.find(|field| {
        let labels = &text[field.clone()];
        let equal_pairs = |step| labels.iter().zip(&labels[step..]).filter(|(a, b)| a == b).count();
        let abounds = |label| labels.iter().filter(|&other| other == label).count() > 3 * side / 2;
        labels.len().abs_diff(cell_count) <= LENGTH_SLACK
            && equal_pairs(1) + equal_pairs(side) >= cell_count / 2
            && !labels.iter().any(abounds)
    })
}

/// The regions in the `rest` of a puzzle's line, if it has any.
pub(super) fn regions(rest: &Passage, side: usize) -> Result<Option<Regions>, ReadError> {
    let Some(field) = regions_field(rest.text.as_bytes(), side) else { return Ok(None) };
    let at = |cell, message| rest.error(field.start + cell..field.start + cell + 1, message);
    let labels: Vec<char> = rest.text[field.clone()].chars().collect();
    let regions = Regions::from_labels(&labels).map_err(|(cell, message)| at(cell, message))?;
    match first_cut_off(&labels, side) {
        Some(cell) => Err(at(cell, format!("the region `{}` is in pieces", labels[cell]))
            .with_fix("if that is meant, give the regions by themselves")
            .with_setting("regions", "FILE")),
        None => Ok(Some(regions)),
    }
}

/// The first cell that has no path to the first cell of its region.
fn first_cut_off(labels: &[char], side: usize) -> Option<usize> {
    let is_first = |&cell: &usize| !labels[..cell].contains(&labels[cell]);
    let mut stack: Vec<usize> = (0..labels.len()).filter(is_first).collect();
    let mut is_reached = vec![false; labels.len()];
    while let Some(cell) = stack.pop() {
        is_reached[cell] = true;
        let beside = [cell.wrapping_sub(1), cell + 1].into_iter();
        let in_row = beside.filter(|next| next / side == cell / side);
        for next in in_row.chain([cell.wrapping_sub(side), cell + side]) {
            if labels.get(next) == Some(&labels[cell]) && !is_reached[next] {
                stack.push(next);
            }
        }
    }
    is_reached.iter().position(|&is_reached| !is_reached)
}

/// Refuses a line whose `rest` has a grid besides the puzzle `cells`, which would go unanswered.
pub(super) fn refuse_other_grid(
    rest: &Passage,
    cells: &[u8],
    side: usize,
) -> Result<(), ReadError> {
    let Some(field) = other_grid_field(rest.text.as_bytes(), cells, side) else { return Ok(()) };
    let error = rest.error(field, "this field is a second puzzle, or pencil marks for the first");
    Err(error.with_fix("keep one grid on each line, or cut out the column that is meant"))
}

/// The first field that is pencil marks, or a puzzle that lacks some clue of the puzzle `cells`.
fn other_grid_field(rest: &[u8], cells: &[u8], side: usize) -> Option<Range<usize>> {
    let is_empty = |&glyph: &u8| is_blank(glyph) || glyph == b'0';
    let has_blanks = |glyphs: &[u8]| glyphs.iter().filter(|glyph| is_empty(glyph)).count() > side;
    if !has_blanks(rest) {
        return None;
    }
    let is_grid = |glyphs: &[u8]| {
        let is_lost = |(ours, theirs): (&u8, &u8)| !is_empty(ours) && ours != theirs;
        let is_other_puzzle = glyphs.len() == side * side && cells.iter().zip(glyphs).any(is_lost);
        // Zeros and ones only say which cells are clues.
        let is_mask = glyphs.iter().all(|glyph| is_empty(glyph) || *glyph == b'1');
        (is_other_puzzle || glyphs.len() == side.pow(3)) && has_blanks(glyphs) && !is_mask
    };
    let mut fields = runs(rest, |byte| !byte.is_ascii_alphanumeric() && !is_blank(byte));
    fields.find(|field| is_grid(&rest[field.clone()]))
}
