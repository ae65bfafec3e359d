//! Pencil marks: the digits that each cell may have.

use super::shape::side_of_square;
use super::units::Digits;
use super::{Cell, Error};
use crate::engine::bits_of;

/// For each cell of a grid, the digits that it may have.
///
/// It prints on one line with a place for each digit of each cell, which is 729 characters at 9x9.
/// The k-th place of a cell holds the digit k, or `.` if the cell may not have it.
///
/// ```
/// use gavotte::sudoku::PencilMarks;
///
/// let marks = PencilMarks::new((0..16).map(|cell| if cell == 0 { 2..=3 } else { 1..=4 }))?;
/// assert!(marks.digits(0, 0).eq([2, 3]));
/// assert!(marks.to_string().starts_with(".23.1234"));
/// # Ok::<(), gavotte::sudoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PencilMarks {
    /// Row by row.
    sets: Vec<Digits>,
}

impl PencilMarks {
    /// Marks with these digits for each cell, row by row. A cell may have none.
    ///
    /// # Errors
    ///
    /// If the cells fill no grid, or a digit is not from 1 to the side.
    pub fn new(
        cells: impl IntoIterator<Item = impl IntoIterator<Item = u8>>,
    ) -> Result<Self, Error> {
        let cells: Vec<_> = cells.into_iter().collect();
        let count = cells.len();
        let Some(side) = side_of_square(count) else {
            return Err(Error::new(format!("pencil marks for {count} cells fill no grid")));
        };
        let mut sets = vec![0; count];
        for (index, digits) in cells.into_iter().enumerate() {
            for digit in digits {
                if !(1..=side).contains(&digit.into()) {
                    let cell = Cell::at(index, side);
                    let message = format!("{cell} is marked {digit}, but digits are 1 to {side}");
                    return Err(Error::new(message));
                }
                sets[index] |= 1 << (digit - 1);
            }
        }
        Ok(Self::from_sets(sets))
    }

    /// From a set for each cell, row by row.
    pub(super) fn from_sets(sets: Vec<Digits>) -> Self {
        let side = sets.len().isqrt();
        debug_assert!(side * side == sets.len() && sets.iter().all(|set| set >> side == 0));
        Self { sets }
    }

    /// A set for each cell, row by row.
    pub(super) fn sets(&self) -> &[Digits] {
        &self.sets
    }

    /// The side of the grid.
    pub fn side(&self) -> usize {
        self.sets.len().isqrt()
    }

    /// The digits that a cell may have, ascending. Rows and columns count from 0.
    ///
    /// # Panics
    ///
    /// If the cell is outside the grid.
    pub fn digits(&self, row: usize, column: usize) -> impl Iterator<Item = u8> + use<> {
        let side = self.side();
        assert!(row < side && column < side, "the cell is outside the grid");
        bits_of(self.sets[row * side + column]).map(|bit| bit as u8 + 1)
    }
}
