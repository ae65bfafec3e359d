//! The size of a grid and of its boxes, and the names of its cells.

use std::fmt;
use std::str::FromStr;

use super::Error;

pub(super) const MIN_SIDE: usize = 4;
pub(super) const MAX_SIDE: usize = 36;
pub(super) const USUAL_SIDE: usize = 9;
/// A grid of this side has as many cells as a 9x9 grid has pencil marks.
pub(super) const AMBIGUOUS_SIDE: usize = 27;

/// The side of the grid that has this many cells, if any has.
pub(super) fn side_of_square(cell_count: usize) -> Option<usize> {
    (MIN_SIDE..=MAX_SIDE).find(|side| side * side == cell_count)
}

/// The size of a grid, given by the size of its boxes. Sides run from 4 to 36.
///
/// A prime side has no boxes, so it is only for a jigsaw, which a [`Variant`](super::Variant)
/// makes. The shape of such a grid has a box for each row.
///
/// ```
/// use gavotte::sudoku::Shape;
///
/// assert_eq!(Shape::with_side(6)?, "2x3".parse()?);
/// assert_eq!(Shape::with_boxes(4, 3)?.side(), 12);
/// assert!(Shape::with_side(7).is_err());
/// # Ok::<(), gavotte::sudoku::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    box_rows: u8,
    box_columns: u8,
}

impl Shape {
    /// The shape whose boxes are as square as can be, and wider than tall.
    ///
    /// # Errors
    ///
    /// If the side is prime, or not from 4 to 36.
    pub fn with_side(side: usize) -> Result<Self, Error> {
        let shape = Self::of_any_side(side)?;
        if !shape.has_boxes() {
            let message = format!("a {side}x{side} grid has no boxes, so it needs regions");
            return Err(Error::new(message));
        }
        Ok(shape)
    }

    /// The shape whose boxes have these numbers of `rows` and `columns`.
    ///
    /// # Errors
    ///
    /// If a box is a single row or column, or has more than 36 cells.
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Self, Error> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > MAX_SIDE {
            return Err(Error::new(format!(
                "a box must be at least 2x2 and have at most {MAX_SIDE} cells, unlike {rows}x{columns}"
            )));
        }
        Ok(Self { box_rows: rows as u8, box_columns: columns as u8 })
    }

    /// Like [`with_side`](Self::with_side), but a prime side will do.
    pub(super) fn of_any_side(side: usize) -> Result<Self, Error> {
        let message = || format!("a side must be from {MIN_SIDE} to {MAX_SIDE}, unlike {side}");
        Self::usual(side).ok_or_else(|| Error::new(message()))
    }

    /// The squarest boxes of a side, which are single rows if it is prime. Returns `None` if the
    /// side is out of range.
    pub(super) fn usual(side: usize) -> Option<Self> {
        if !(MIN_SIDE..=MAX_SIDE).contains(&side) {
            return None;
        }
        let rows = (1..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows))?;
        Some(Self { box_rows: rows as u8, box_columns: (side / rows) as u8 })
    }

    pub(super) fn has_boxes(self) -> bool {
        self.box_rows > 1
    }

    /// The number of rows, of columns, of boxes and of digits.
    pub fn side(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// The height of a box.
    pub fn box_rows(self) -> usize {
        self.box_rows.into()
    }

    /// The width of a box.
    pub fn box_columns(self) -> usize {
        self.box_columns.into()
    }

    /// The set of all digits, with bit 0 for the digit 1.
    pub(super) fn all_digits(self) -> u64 {
        (1 << self.side()) - 1
    }

    pub(super) fn cell_count(self) -> usize {
        self.side() * self.side()
    }
}

/// Reads the size of a box, such as `2x3` for two rows of three.
impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sizes = text.split_once(['x', 'X', '×']);
        match sizes.map(|(rows, columns)| (rows.parse(), columns.parse())) {
            Some((Ok(rows), Ok(columns))) => Self::with_boxes(rows, columns),
            _ => Err(Error::new("a box is written as ROWSxCOLUMNS, such as 2x3")),
        }
    }
}

/// A place in a grid. It prints as `r9c1`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl Cell {
    pub(super) fn new(row: usize, column: usize) -> Self {
        Self { row: row as u8, column: column as u8 }
    }

    /// The cell with this number, row by row.
    pub(super) fn at(index: usize, side: usize) -> Self {
        Self::new(index / side, index % side)
    }

    /// The row, from 0.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// The column, from 0.
    pub fn column(self) -> usize {
        self.column.into()
    }

    pub(crate) fn index(self, side: usize) -> usize {
        self.row() * side + self.column()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}
