//! Units: the rows, columns, boxes and diagonals that hold every digit once.

use super::shape::MAX_SIDE;
use super::{Cell, Shape};

pub(super) const MAX_UNITS: usize = 3 * MAX_SIDE + 2;

/// A set of digits, with bit 0 for the digit 1.
pub(super) type Digits = u64;

/// Numbers a grid's units: rows, columns, boxes, then the falling and the rising diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Units {
    pub(super) shape: Shape,
    pub(super) diagonals: bool,
}

/// A cell and the units that it lies in.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) cell: Cell,
    /// The cell's number, row by row.
    pub(super) index: usize,
    pub(super) row_column_box: [usize; 3],
    pub(super) diagonals: [Option<usize>; 2],
}

impl Place {
    #[inline]
    pub(super) fn for_each_unit(&self, mut visit: impl FnMut(usize)) {
        self.row_column_box.into_iter().for_each(&mut visit);
        self.diagonals.into_iter().flatten().for_each(visit);
    }
}

impl Units {
    pub(super) fn count(self) -> usize {
        3 * self.shape.side() + if self.diagonals { 2 } else { 0 }
    }

    /// Visits the cells row by row. Counting boxes off as it goes saves two divisions a cell.
    #[inline]
    pub(super) fn for_each_place(self, mut visit: impl FnMut(Place)) {
        let (height, width) = (self.shape.box_rows(), self.shape.box_columns());
        let side = height * width;
        let diagonal = |on: bool, which| (self.diagonals && on).then_some(3 * side + which);
        for row in 0..side {
            let first_box = 2 * side + row / height * height;
            for stack in 0..height {
                for column in stack * width..(stack + 1) * width {
                    visit(Place {
                        cell: Cell::new(row, column),
                        index: row * side + column,
                        row_column_box: [row, side + column, first_box + stack],
                        diagonals: [
                            diagonal(row == column, 0),
                            diagonal(row + column == side - 1, 1),
                        ],
                    });
                }
            }
        }
    }
}
