//! What may follow the clues on their line: a jigsaw's layout, or HoDoKu's struck candidates.

use std::ops::Range;

use super::record::Record;
use crate::sudoku::{PencilMarks, Regions};
use crate::text::ReadError;
use crate::text::words::runs;

/// The cells and the struck candidates of `:0000:x:CELLS:714 814::`.
pub(super) fn hodoku_fields(record: &Record) -> Option<(Range<usize>, Range<usize>)> {
    let marks = &record.marks;
    marks.trim_ascii_start().strip_prefix(b":").filter(|rest| rest.len() > 64)?;
    let colons: Vec<usize> = memchr::memchr_iter(b':', marks).take(5).collect();
    let end = |field: usize| colons.get(field).copied().unwrap_or(marks.trim_ascii_end().len());
    let cells = colons.get(2)? + 1..end(3);
    (cells.len() > 64).then(|| (cells, (end(3) + 1).min(end(4))..end(4)))
}

/// All digits but those that a HoDoKu line strikes, each at a row and a column.
pub(super) fn struck_marks(record: &Record, side: usize) -> Result<Option<PencilMarks>, ReadError> {
    let Some((_, field)) = hodoku_fields(record) else { return Ok(None) };
    let mut sets = None;
    for word in record.words().into_iter().filter(|word| field.contains(&word.start)) {
        let number = |&mark: &u8| Some(mark.wrapping_sub(b'1').into()).filter(|&n| n < side);
        let numbers: Option<Vec<usize>> = record.marks[word.clone()].iter().map(number).collect();
        let Some(&[digit, row, column]) = numbers.as_deref() else {
            let found = ReadError::quote(record.text(word.clone()));
            let message = format!("a struck candidate is a digit, a row and a column, not {found}");
            return Err(record.error(word, message));
        };
        let sets = sets.get_or_insert_with(|| vec![(1u64 << side) - 1; side * side]);
        sets[row * side + column] &= !(1 << digit);
    }
    Ok(sets.map(PencilMarks::from_sets))
}

/// The first field that is meant as a jigsaw's layout: most of its cells are beside an equal one,
/// which none of a solution's is, and no label abounds as a puzzle's blank does.
pub(super) fn layout_field(text: &[u8], side: usize) -> Option<Range<usize>> {
    let size = side * side;
    let mut fields = runs(text, |byte| !byte.is_ascii_alphanumeric());
    fields.find(|field| {
        let labels = &text[field.clone()];
        let pairs = |step| labels.iter().zip(&labels[step..]).filter(|(a, b)| a == b).count();
        let abounds = |label| labels.iter().filter(|&other| other == label).count() > 3 * side / 2;
        labels.len().abs_diff(size) <= 2
            && pairs(1) + pairs(side) >= size / 2
            && !labels.iter().any(abounds)
    })
}

/// The regions that follow the clues, which end at the mark `after`.
pub(super) fn regions(
    record: &Record,
    after: usize,
    side: usize,
) -> Result<Option<Regions>, ReadError> {
    let rest = record.after(after).piece;
    let Some(field) = layout_field(rest.text.as_bytes(), side) else { return Ok(None) };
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
        let around = beside.filter(|next| next / side == cell / side);
        let around = around.chain([cell.wrapping_sub(side), cell + side]);
        stack.extend(around.filter(|&n| labels.get(n) == Some(&labels[cell]) && !is_reached[n]));
    }
    is_reached.iter().position(|&is_reached| !is_reached)
}
