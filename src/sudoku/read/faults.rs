//! Says what is wrong with a record.

use super::cells::Cells;
use super::json;
use super::marks::is_bar;
use super::record::{Record, runs};
use super::role::is_object_of_arrays;
use crate::sudoku::Shape;
use crate::text::ReadError;

pub(super) const SYMBOLS_FIX: &str = "name the symbols in order with --symbols";
const BLANKS_FIX: &str = "blanks need a mark, such as `.` or `0`";

/// Why cells are not the `expected` number of sound ones.
pub(super) fn damage(record: &Record, cells: &Cells, side: usize, expected: usize) -> ReadError {
    if is_object_of_arrays(record) {
        return json::object(record.error(0..1, "a JSON object"));
    }
    if let Some(cell) = cells.first_stray(side) {
        return stray(record, cells, cell, side);
    }
    let found = cells.len();
    let what = if expected == side { "row" } else { "line" };
    let counts = format!("found {found} cells, expected {expected} for a {side}x{side} grid");
    if found > expected {
        let extra = cells.span(expected).start..cells.span(found - 1).end;
        return record.error(extra, format!("long {what}: {counts}"));
    }
    let end = found.checked_sub(1).map_or(0, |last| cells.span(last).end);
    let error = record.error(end..end, format!("short {what}: {counts}"));
    let has_spaces = record.marks().trim_ascii().contains(&b' ');
    if has_spaces && !cells.writes_blanks() && !cells.symbols.contains(&0) {
        return error.with_fix(BLANKS_FIX);
    }
    error
}

fn stray(record: &Record, cells: &Cells, cell: usize, side: usize) -> ReadError {
    let span = cells.span(cell);
    let word = record.slice(span.clone());
    let quoted = ReadError::quote(word);
    if word.parse::<i128>().is_ok() {
        let message = format!("{quoted} is out of range for a {side}x{side} grid");
        return record.error(span, message);
    }
    // A letter from another script can look just like the one that was meant.
    let unusual = word.chars().find(|c| !c.is_ascii_graphic());
    let code = unusual.map_or(String::new(), |c| format!(" (U+{:04X})", u32::from(c)));
    let message = format!("stray character: {quoted}{code} is no symbol of a {side}x{side} grid");
    let error = record.error(span, message);
    match word {
        "O" | "o" | "x" | "X" | "?" => error.with_fix("write a blank as `.` or the digit `0`"),
        _ => error,
    }
}

/// Bars that split a row into other groups than its boxes: a cell is astray, or the boxes are.
pub(super) fn misplaced_bars(record: &Record, cells: &Cells, shape: Shape) -> Option<ReadError> {
    let marks = record.marks();
    marks.iter().find(|&&mark| is_bar(mark))?;
    let mut starts = (0..cells.len()).map(|cell| cells.span(cell).start).peekable();
    let sizes = runs(marks, is_bar)
        .map(|group| std::iter::from_fn(|| starts.next_if(|&start| start < group.end)).count());
    let sizes: Vec<usize> = sizes.filter(|&size| size > 0).collect();
    let (side, width, first) = (shape.side(), shape.box_columns(), *sizes.first()?);
    if sizes.iter().any(|&size| size != first) {
        let error = record.error_all("short row: its boxes hold different numbers of cells");
        return Some(if cells.writes_blanks() { error } else { error.with_fix(BLANKS_FIX) });
    }
    if cells.len() != side || [1, width, side].contains(&first) {
        return None;
    }
    let error = record.error_all(format!("boxes are drawn {first} cells wide, not {width}"));
    let boxes = format!("{}x{first}", side / first);
    Some(error.with_fix(format!("set the boxes to {boxes}")).with_setting("box", boxes))
}
