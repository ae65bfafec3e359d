//! Says what is wrong with a record, or with the rows of a grid.

use std::ops::Range;

use super::alphabet::SET;
use super::cells::Cells;
use super::puzzle::CellLine;
use super::record::{FOREIGN, Record};
use crate::sudoku::Shape;
use crate::text::ReadError;
use crate::text::words::{is_bar, runs, whole_number};

const BLANKS_FIX: &str = "blanks need a mark, such as `.` or `0`";

pub(super) fn with_symbols_fix(error: ReadError, fix: &str) -> ReadError {
    error.with_fix(format!("{fix}name the symbols in order")).with_setting("symbols", "STRING")
}

pub(super) fn with_box_fix(
    error: ReadError,
    doubt: &str,
    rows: usize,
    columns: usize,
) -> ReadError {
    let boxes = format!("{rows}x{columns}");
    error.with_fix(format!("if {doubt}, set its boxes to {boxes}")).with_setting("box", boxes)
}

/// What is wrong with a row, if anything is.
pub(super) fn of_row(record: &Record, cells: &Cells, shape: Shape) -> Option<ReadError> {
    let side = shape.side();
    if cells.len() == side && cells.first_stray(side).is_none() {
        return misplaced_bars(record, cells, shape);
    }
    if !cells.writes_blanks()
        && let Some(error) = misplaced_bars(record, cells, shape)
        && mistyped(record, side, side).is_none()
    {
        return Some(error);
    }
    Some(damage(record, cells, side, side))
}

/// Why cells are not the `expected` number of sound ones.
pub(super) fn damage(record: &Record, cells: &Cells, side: usize, expected: usize) -> ReadError {
    let is_pencil_line = cells.is_pencil_line(side);
    let expected = if is_pencil_line { side.pow(3) } else { expected };
    let what = if expected == side { "row" } else { "line" };
    let whole = if is_pencil_line { "the pencil marks of a" } else { "a" };
    let stray = cells.first_stray(side).map(|cell| cells.spans[cell].clone());
    if let Some(span) = mistyped(record, side, expected).map(|at| at..at + 1).or(stray) {
        if cells.count(SET) > 2 && span.len() > 1 {
            return record.error(span, "the pencil marks of a cell are different digits");
        }
        return self::stray(record, span, side);
    }
    let found = cells.len();
    let spans = &cells.spans;
    let counts = format!("found {found} cells, expected {expected} for {whole} {side}x{side} grid");
    if found > expected {
        let extra = spans[expected].start..spans[found - 1].end;
        return record.error(extra, format!("long {what}: {counts}"));
    }
    let end = spans.last().map_or(0, |last| last.end);
    let error = record.error(end..end, format!("short {what}: {counts}"));
    let has_blanks = cells.writes_blanks() || cells.symbols.contains(&0);
    let is_packed_or_single = spans.iter().all(|span| span.len() <= 2);
    if record.glyphs.trim_ascii().contains(&b' ') && !has_blanks && is_packed_or_single {
        return error.with_fix(BLANKS_FIX);
    }
    error
}

/// The place of a lone separator that stands where a cell is missing.
fn mistyped(record: &Record, side: usize, expected: usize) -> Option<usize> {
    b"!,;:='\"".iter().find_map(|&glyph| {
        let mut places = memchr::memchr_iter(glyph, &record.glyphs);
        let at = places.next()?;
        let is_alone = places.next().is_none();
        let is_inside = (1..record.glyphs.trim_ascii_end().len() - 1).contains(&at);
        if !is_alone || !is_inside && glyph != b'!' {
            return None;
        }
        // If it is meant as a cell, then a foreign glyph in its place makes the count right.
        let mut mended = record.clone();
        mended.glyphs[at] = FOREIGN;
        let cells = Cells::split(&mended, side);
        let first_stray = &cells.spans[cells.first_stray(side)?];
        (cells.len() == expected && first_stray.start == at).then_some(at)
    })
}

pub(super) fn stray(record: &Record, span: Range<usize>, side: usize) -> ReadError {
    let word = record.text(span.clone());
    let quoted = ReadError::quote(word);
    let error = if whole_number(word.as_bytes()).is_some() {
        record.error(span, format!("{quoted} is out of range for a {side}x{side} grid"))
    } else {
        // A letter from another script can look just like the one that was meant.
        let unusual = word.chars().find(|c| !c.is_ascii_graphic());
        let code = unusual.map_or(String::new(), |c| format!(" (U+{:04X})", u32::from(c)));
        let cause = format!("{quoted}{code} is no symbol of a {side}x{side} grid");
        record.error(span, format!("stray character: {cause}"))
    };
    match word {
        "O" | "o" => error.with_fix("write a blank as `.` or the digit `0`"),
        "x" | "X" | "?" | "-1" => error.with_fix("it is a blank only in a grid that has no other"),
        _ => error,
    }
}

/// Bars that split a row into other groups than its boxes: a cell is astray, or the boxes are.
fn misplaced_bars(record: &Record, cells: &Cells, shape: Shape) -> Option<ReadError> {
    if !record.glyphs.iter().any(|&glyph| is_bar(glyph)) {
        return None;
    }
    let mut starts = cells.spans.iter().map(|span| span.start).peekable();
    let cell_count = |group: Range<usize>| {
        std::iter::from_fn(|| starts.next_if(|&start| start < group.end)).count()
    };
    let sizes = runs(&record.glyphs, is_bar).map(cell_count);
    let sizes: Vec<usize> = sizes.filter(|&size| size > 0).collect();
    let side = shape.side();
    let width = shape.box_columns();
    let first = *sizes.first()?;
    if sizes.iter().any(|&size| size != first) {
        let error = record.error_all("short row: its boxes hold different numbers of cells");
        return Some(if cells.writes_blanks() { error } else { error.with_fix(BLANKS_FIX) });
    }
    if cells.len() != side || [1, width, side].contains(&first) {
        return None;
    }
    let error = record.error_all(format!("boxes are drawn {first} cells wide, not {width}"));
    Some(with_box_fix(error, "the grid is drawn rightly", side / first, first))
}

/// The error for sound rows that are too few.
pub(super) fn truncation(rows: &[CellLine], side: usize, ends_at_gap: bool) -> ReadError {
    let start = rows[0].record.passage.line;
    let count = rows.len();
    let error = rows[count - 1].record.error_all(format!(
        "truncated puzzle: the grid that starts at line {start} ends after {count} of {side} rows"
    ));
    let have_open_ends = rows.iter().all(|row| row.cells.spans[side - 1].is_empty());
    if count + 1 == side && have_open_ends {
        return error.with_fix(
            "if the last column is no part of the grid, remove the last delimiter of each row",
        );
    }
    if ends_at_gap {
        return error.with_fix("an empty line stands only between bands, or under every row");
    }
    match (side, count) {
        (16, 1) => with_box_fix(error, "this line is a whole 4x4 puzzle", 2, 2),
        (36, 1) => with_box_fix(error, "this line is a whole 6x6 puzzle", 2, 3),
        _ => error,
    }
}
