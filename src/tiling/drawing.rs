//! Reads the rows of one drawing.

use super::lattice::Lattice;
use super::space::{Extent, Point};
use crate::text::{Line, ReadError};

/// The most places, cells or not, that a drawing may span.
const MAX_PLACES: usize = 1_000_000;

const BLANK_FIX: &str = "write `#` for a cell and `.` for no cell, with no spaces";
const SQUARE_FIX: &str = "write `#` for a cell and `.` for no cell, with no spaces; \
    for hexagons, make `grid hex` the first line";
const HEX_FIX: &str = "write `#` for a cell, two columns from the next, \
    and use spaces to shift each row by one against the next";
const BOARD_FIX: &str = "write `#` for a cell, `.` for no cell, `?` for one that may stay empty, \
    and a piece's name where it lies already";

#[derive(Default)]
pub(super) struct Drawing {
    lattice: Lattice,
    pub(super) extent: Extent,
    /// What is neither `.` nor a space, in the order of the text.
    pub(super) marks: Vec<(char, Point)>,
    /// The number and text of each row, since only pieces that come later can tell whether a
    /// board's marks are right.
    rows: Vec<(usize, String)>,
    /// What stands before every row.
    indent: String,
    /// The columns between the indent and column 0.
    margin: usize,
}

impl Drawing {
    pub(super) fn new(lattice: Lattice) -> Self {
        Self { lattice, ..Self::default() }
    }

    pub(super) fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    pub(super) fn points(&self, wanted: char) -> Vec<Point> {
        self.marks.iter().filter(|(mark, _)| *mark == wanted).map(|&(_, point)| point).collect()
    }

    /// Whether spaces stand between cells and before them, and count as columns.
    fn is_spaced(&self) -> bool {
        self.lattice == Lattice::Hex
    }

    /// Adds `content`, which is the part of `line` between its indent and its comment.
    pub(super) fn add_row(
        &mut self,
        line: Line,
        content: &str,
        is_board: bool,
    ) -> Result<(), ReadError> {
        let span = line.span_of(content);
        let mut indent = &line.text[..span.start];
        if self.is_spaced() {
            indent = indent.trim_end_matches(' ');
        }
        let row = &line.text[indent.len()..span.end];
        let layers = self.layers_of(row);
        self.refuse_unknown_marks(line, &layers, is_board)?;
        if !self.has_rows() {
            self.extent = [layers.len(), 0, width(layers[0])];
            self.indent = indent.into();
        }
        if indent != self.indent {
            let cause = if self.is_spaced() {
                "this row is indented with other characters than the one above"
            } else {
                "this row does not start under the one above"
            };
            return Err(line.error_at(content, cause).with_fix(self.fix()));
        }
        self.refuse_ragged(line, row, &layers)?;

        let [depth, height, widest] = self.extent;
        self.extent = [depth, height + 1, widest.max(width(layers[0]))];
        let places = self.extent.into_iter().fold(1, usize::saturating_mul);
        if places > MAX_PLACES {
            let message = format!("the drawing is larger than the limit of {MAX_PLACES} places");
            return Err(line.error_at(content, message));
        }
        self.rows.push((line.number, row.into()));
        for (layer, marks) in (0..).zip(&layers) {
            for (column, mark) in (0..).zip(marks.chars()) {
                if mark != '.' && mark != ' ' {
                    self.add_mark(mark, [layer, height as i32, column])?;
                }
            }
        }
        Ok(())
    }

    fn add_mark(&mut self, mark: char, point: Point) -> Result<(), ReadError> {
        // Hexagons stand on the squares of one colour of a chessboard, which the first one chooses.
        let color = |[_, row, column]: Point| (row + column) % 2;
        if self.is_spaced()
            && let Some(&(_, first)) = self.marks.first()
            && color(point) != color(first)
        {
            let cause =
                "this cell is off the lattice: it is one column away from a hexagon's place";
            return Err(self.error_at(point, cause.into()).with_fix(HEX_FIX));
        }
        self.marks.push((mark, point));
        Ok(())
    }

    /// Takes off the spaces that all rows start with, so that indenting a drawing changes nothing.
    pub(super) fn trim_margin(&mut self) {
        let spaces = |(_, row): &(usize, String)| row.len() - row.trim_start_matches(' ').len();
        self.margin = self.rows.iter().map(spaces).min().unwrap_or(0);
        self.extent[2] -= self.margin;
        for (_, [_, _, column]) in &mut self.marks {
            *column -= self.margin as i32;
        }
    }

    fn layers_of<'t>(&self, row: &'t str) -> Vec<&'t str> {
        if self.lattice.has_layers() { row.split('|').map(str::trim).collect() } else { vec![row] }
    }

    /// How the rows of this lattice are written.
    fn fix(&self) -> &'static str {
        match self.lattice {
            Lattice::Square => SQUARE_FIX,
            Lattice::Hex => HEX_FIX,
            Lattice::Triangle | Lattice::Balls => BLANK_FIX,
        }
    }

    /// Refuses a character that has no meaning. On the board, any other may be a piece's name.
    fn refuse_unknown_marks(
        &self,
        line: Line,
        layers: &[&str],
        is_board: bool,
    ) -> Result<(), ReadError> {
        let is_unknown = |mark: char| match mark {
            '#' | '.' => false,
            ' ' => !self.is_spaced(),
            '|' => true,
            _ => !is_board || mark.is_whitespace(),
        };
        match layers.iter().find_map(|layer| layer.matches(is_unknown).next()) {
            None => Ok(()),
            Some(bar @ "|") => {
                let error = line.error_at(bar, format!("`grid {}` has no layers", self.lattice));
                Err(error.with_fix("only `grid square` and `grid balls` have"))
            }
            Some(mark) => Err(line.error_at(mark, unknown(mark)).with_fix(self.fix())),
        }
    }

    /// A flat row may end early, but in a solid that would hide a slip.
    fn refuse_ragged(&self, line: Line, row: &str, layers: &[&str]) -> Result<(), ReadError> {
        let refuse = |part: &str, cause: String| {
            let error = line.error_at(part, format!("the layers do not line up: {cause}"));
            Err(error.with_fix("fill every layer out with `.`, and put `|` only between layers"))
        };
        let [depth, _, first] = self.extent;
        if layers.len() != depth {
            let found = layers.len();
            return refuse(row, format!("the first row has {depth}, and this one has {found}"));
        }
        if depth > 1
            && let Some(layer) = layers.iter().find(|layer| width(layer) != first)
        {
            let found = width(layer);
            return refuse(layer, format!("the first is {first} wide, and this one is {found}"));
        }
        Ok(())
    }

    /// An error at the mark that was drawn at `point`.
    pub(super) fn error_at(&self, point: Point, message: String) -> ReadError {
        let [layer, row, column] = point.map(|coordinate| coordinate as usize);
        let (number, row) = &self.rows[row];
        let text = [&*self.indent, row].concat();
        let layer = self.layers_of(&text[self.indent.len()..])[layer];
        let mark = layer.matches(|_| true).nth(self.margin + column).unwrap_or(layer);
        Line { number: *number, text: &text }.error_at(mark, message)
    }

    /// The error for a mark on the board that is the name of no piece.
    pub(super) fn unknown_name(&self, mark: char, point: Point) -> ReadError {
        self.error_at(point, unknown(&mark.to_string())).with_fix(BOARD_FIX)
    }
}

fn width(marks: &str) -> usize {
    marks.chars().count()
}

fn unknown(mark: &str) -> String {
    format!("unknown character {} in a drawing", ReadError::quote(mark))
}
