//! Pencil marks: the digits that each cell may have.

use std::fmt::{self, Write};

use super::shape::MAX_SIDE;
use super::{Cell, Error, Shape};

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
    /// Row by row, with bit 0 for the digit 1.
    sets: Vec<u64>,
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
        let side = count.isqrt();
        if side * side != count || Shape::usual(side).is_none() {
            return Err(Error::new(format!("pencil marks for {count} cells fill no grid")));
        }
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

    /// From a set for each cell, with bit 0 for the digit 1.
    pub(crate) fn from_sets(sets: Vec<u64>) -> Self {
        let side = sets.len().isqrt();
        debug_assert!(side * side == sets.len() && sets.iter().all(|set| set >> side == 0));
        Self { sets }
    }

    /// A set for each cell, row by row, with bit 0 for the digit 1.
    pub(crate) fn sets(&self) -> &[u64] {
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
        let set = self.sets[row * side + column];
        (1..=side as u8).filter(move |digit| set >> (digit - 1) & 1 == 1)
    }
}

impl fmt::Display for PencilMarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side();
        // The largest grid has too few letters unless it starts at 0.
        let symbols = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars();
        let symbols = symbols.skip(usize::from(side < MAX_SIDE)).take(side);
        for set in self.sets() {
            for (bit, symbol) in symbols.clone().enumerate() {
                f.write_char(if set >> bit & 1 == 1 { symbol } else { '.' })?;
            }
        }
        Ok(())
    }
}
