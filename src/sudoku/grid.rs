//! A grid of digits, finished or not.

use super::units::Units;
use super::{Cell, Error, Shape};

/// A sudoku grid: a digit from 1 to the side in each cell, or 0 for a blank.
///
/// It parses from any layout that a [`Reader`](super::Reader) takes, and prints on one line.
///
/// ```
/// use gavotte::sudoku::Grid;
///
/// let grid: Grid = "12..\n..1.\n2...\n...1".parse()?;
/// assert_eq!(grid.shape().side(), 4);
/// assert_eq!(grid.digits()[..4], [1, 2, 0, 0]);
/// assert_eq!(grid.to_string(), "12....1.2......1");
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(super) units: Units,
    pub(super) digits: Vec<u8>,
}

impl Grid {
    /// A grid with these digits, row by row. Clues may clash.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Shape};
    ///
    /// let empty = Grid::new(Shape::with_side(9)?, vec![0; 81])?;
    /// assert_eq!(empty.to_string(), ".".repeat(81));
    /// # Ok::<(), gavotte::sudoku::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is not one digit for each cell, or a digit is above the side.
    pub fn new(shape: Shape, digits: Vec<u8>) -> Result<Self, Error> {
        let (side, cells, found) = (shape.side(), shape.cell_count(), digits.len());
        if found != cells {
            let message = format!("a {side}x{side} grid has {cells} cells, not {found}");
            return Err(Error::new(message));
        }
        if let Some(at) = digits.iter().position(|&digit| usize::from(digit) > side) {
            let (cell, digit) = (Cell::new(at / side, at % side), digits[at]);
            let message = format!("{cell} holds {digit}, but digits end at {side}");
            return Err(Error::new(message));
        }
        Ok(Self::from_checked(shape, digits))
    }

    pub(super) fn from_checked(shape: Shape, digits: Vec<u8>) -> Self {
        let diagonals = false;
        let units = Units { shape, diagonals };
        Self { units, digits }
    }

    /// Sets whether both main diagonals must also hold every digit once.
    #[must_use]
    pub fn with_diagonals(mut self, diagonals: bool) -> Self {
        self.units.diagonals = diagonals;
        self
    }

    /// Whether both main diagonals must hold every digit once.
    pub fn has_diagonals(&self) -> bool {
        self.units.diagonals
    }

    /// The size of the grid and of its boxes.
    pub fn shape(&self) -> Shape {
        self.units.shape
    }

    /// The digits row by row, with 0 for a blank.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The first two cells that hold the same digit in one row, column, box or diagonal.
    ///
    /// ```
    /// let grid: gavotte::sudoku::Grid = "1..1\n....\n....\n....".parse()?;
    /// let (first, second) = grid.clash().unwrap();
    /// assert_eq!(format!("{first} {second}"), "r1c1 r1c4");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn clash(&self) -> Option<(Cell, Cell)> {
        let side = self.shape().side();
        let mut holders = vec![None; self.units.count() * side];
        let mut clash = None;
        self.units.for_each_place(|place| {
            let Some(digit) = usize::from(self.digits[place.index]).checked_sub(1) else {
                return;
            };
            place.for_each_unit(|unit| {
                let earlier = holders[unit * side + digit].replace(place.cell);
                clash = clash.or(earlier.map(|earlier| (earlier, place.cell)));
            });
        });
        clash
    }
}
