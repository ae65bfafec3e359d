//! Reads the rows of one drawing.

use super::space::{Extent, Point};
use crate::text::{Line, ReadError};

/// The most places, cells or not, that a drawing may span.
const MAX_PLACES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Drawing {
    pub(super) extent: Extent,
    /// What is not `.`, in the order of the text.
    pub(super) marks: Vec<(char, Point)>,
    /// Only pieces that come later can tell whether a board's marks are right.
    rows: Vec<(usize, String)>,
    indent: String,
}

impl Drawing {
    pub(super) fn has_rows(&self) -> bool {
        self.extent[1] > 0
    }

    pub(super) fn points(&self, wanted: char) -> Vec<Point> {
        self.marks.iter().filter(|(mark, _)| *mark == wanted).map(|&(_, point)| point).collect()
    }

    /// Adds `row`, which is the part of `line` between its indent and its comment.
    pub(super) fn add_row(
        &mut self,
        line: Line,
        row: &str,
        is_board: bool,
    ) -> Result<(), ReadError> {
        let layers: Vec<&str> = row.split('|').map(str::trim).collect();
        let is_stranger = |c: char| match is_board {
            true => c.is_whitespace(),
            false => c != '#' && c != '.',
        };
        if let Some(stranger) = layers.iter().find_map(|layer| layer.matches(is_stranger).next()) {
            return Err(line.error_at(stranger, unknown(stranger)).with_fix(BLANK_FIX));
        }
        let indent = &line.text[..line.span_of(row).start];
        if !self.has_rows() {
            (self.extent, self.indent) = ([layers.len(), 0, width(layers[0])], indent.into());
        }
        if indent != self.indent {
            let error = line.error_at(row, "this row does not start under the one above");
            return Err(error.with_fix(BLANK_FIX));
        }
        self.refuse_ragged(line, row, &layers)?;

        let [depth, height, widest] = self.extent;
        self.extent = [depth, height + 1, widest.max(width(layers[0]))];
        if self.extent.iter().fold(1, |places, &side| side.saturating_mul(places)) > MAX_PLACES {
            let message = format!("the drawing is larger than the limit of {MAX_PLACES} places");
            return Err(line.error_at(row, message));
        }
        for (layer, marks) in (0..).zip(&layers) {
            let marks = marks.chars().zip(0..).filter(|&(mark, _)| mark != '.');
            self.marks.extend(marks.map(|(mark, column)| (mark, [layer, height as i32, column])));
        }
        self.rows.push((line.number, row.into()));
        Ok(())
    }

    /// A flat row may end early, but in a solid that would hide a slip.
    fn refuse_ragged(&self, line: Line, row: &str, layers: &[&str]) -> Result<(), ReadError> {
        let [depth, _, first] = self.extent;
        let (part, cause) = if layers.len() != depth {
            (row, format!("the first row has {depth}, and this one has {}", layers.len()))
        } else if let Some(layer) = layers.iter().find(|layer| depth > 1 && width(layer) != first) {
            (*layer, format!("the first is {first} wide, and this one is {}", width(layer)))
        } else {
            return Ok(());
        };
        let error = line.error_at(part, format!("the layers do not line up: {cause}"));
        Err(error.with_fix("fill every layer out with `.`, and put `|` only between layers"))
    }

    /// An error at the mark that was drawn at `point`.
    pub(super) fn error_at(&self, point: Point, message: String) -> ReadError {
        let [layer, row, column] = point.map(|value| value as usize);
        let (number, row) = &self.rows[row];
        let text = [&*self.indent, row].concat();
        let mut marks = text.split('|').skip(layer).flat_map(|l| l.trim().matches(|_| true));
        Line { number: *number, text: &text }.error_at(marks.nth(column).unwrap_or(&text), message)
    }

    /// The error for a mark on the board that is the name of no piece.
    pub(super) fn stranger(&self, mark: char, point: Point) -> ReadError {
        self.error_at(point, unknown(&mark.to_string())).with_fix(BOARD_FIX)
    }
}

const BLANK_FIX: &str = "write `#` for a cell and `.` for no cell, with no spaces";
const BOARD_FIX: &str = "write `#` for a cell, `.` for no cell, `?` for one that may stay empty, \
    and a piece's name where it lies already";

fn width(marks: &str) -> usize {
    marks.chars().count()
}

fn unknown(mark: &str) -> String {
    format!("unknown character {} in a drawing", ReadError::quote(mark))
}
