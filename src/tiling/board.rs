//! The cells to be filled. Those under a piece that lies there already are not among them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use super::lattice::Lattice;
use super::shape::Shape;
use super::space::{self, Extent, Point};

/// A place on a board. It prints as `r2c5`, counted from 1, or in a solid as `r2c5l3`.
///
/// Rows and columns are those of the board's drawing, so hexagons are two columns apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub(super) point: Point,
    is_in_solid: bool,
}

impl Cell {
    /// The layer, from 0.
    pub fn layer(self) -> usize {
        self.point[0] as usize
    }

    /// The row, from 0.
    pub fn row(self) -> usize {
        self.point[1] as usize
    }

    /// The column within its layer, from 0.
    pub fn column(self) -> usize {
        self.point[2] as usize
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row() + 1, self.column() + 1)?;
        if self.is_in_solid {
            write!(f, "l{}", self.layer() + 1)?;
        }
        Ok(())
    }
}

/// Numbers its cells along the short side first. A search in that order has a short frontier
/// between filled and empty cells, and so meets the same rest of the board most often.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub(super) lattice: Lattice,
    pub(super) extent: Extent,
    pub(super) points: Vec<Point>,
    /// The numbers of the cells that may stay empty, ascending.
    pub(super) optional: Vec<u32>,
    /// The number of the cell at each place of the drawing.
    numbers: Vec<Option<u32>>,
}

impl Board {
    pub(super) fn new(
        lattice: Lattice,
        extent: Extent,
        needed: Vec<Point>,
        optional: &[Point],
    ) -> Self {
        let [layers, rows, columns] = extent;
        let lengths = [layers, rows, columns.div_ceil(lattice.period())];
        let mut longest_first = [0, 1, 2];
        longest_first.sort_by_key(|&axis| Reverse(lengths[axis]));
        let mut points = needed;
        points.extend(optional);
        points.sort_unstable_by_key(|point| longest_first.map(|axis| point[axis]));

        let mut numbers = vec![None; layers * rows * columns];
        for (number, &point) in (0..).zip(&points) {
            let place = space::index_in(extent, point).expect("a drawing holds its cells");
            numbers[place] = Some(number);
        }
        let mut board = Self { lattice, extent, points, optional: Vec::new(), numbers };
        board.optional = optional.iter().filter_map(|&point| board.number_at(point)).collect();
        board.optional.sort_unstable();
        board
    }

    /// The board that is left when the cells with these numbers are taken off.
    pub(super) fn without(&self, cells: &BTreeSet<u32>) -> Self {
        let mut needed = Vec::new();
        let mut optional = Vec::new();
        for (cell, &point) in (0..).zip(&self.points).filter(|(cell, _)| !cells.contains(cell)) {
            if self.is_optional(cell) {
                optional.push(point);
            } else {
                needed.push(point);
            }
        }
        Self::new(self.lattice, self.extent, needed, &optional)
    }

    pub(super) fn is_optional(&self, cell: u32) -> bool {
        self.optional.binary_search(&cell).is_ok()
    }

    pub(super) fn area(&self) -> usize {
        self.points.len()
    }

    pub(super) fn is_solid(&self) -> bool {
        self.extent[0] > 1
    }

    pub(super) fn cell(&self, number: u32) -> Cell {
        self.cell_at(self.points[number as usize])
    }

    /// The cells with these numbers, by layer, row and column.
    pub(super) fn cells(&self, numbers: &[u32]) -> Vec<Cell> {
        let mut cells: Vec<Cell> = numbers.iter().map(|&number| self.cell(number)).collect();
        cells.sort_unstable();
        cells
    }

    pub(super) fn cell_at(&self, point: Point) -> Cell {
        Cell { point, is_in_solid: self.is_solid() }
    }

    pub(super) fn number_at(&self, point: Point) -> Option<u32> {
        self.numbers[space::index_in(self.extent, point)?]
    }

    /// The numbers of the cells at these points, ascending, if each is a cell.
    pub(super) fn numbers_at(&self, points: impl Iterator<Item = Point>) -> Option<Vec<u32>> {
        let mut cells: Vec<u32> =
            points.map(|point| self.number_at(point)).collect::<Option<_>>()?;
        cells.sort_unstable();
        Some(cells)
    }

    /// The cells under a shape, ascending, for each place where it fits without turning.
    pub(super) fn fits(&self, shape: &Shape) -> impl Iterator<Item = Vec<u32>> {
        let shifts = space::points_in(shape.shifts_in(self.extent));
        shifts.filter_map(|shift| self.numbers_at(shape.shifted(self.lattice, shift)?))
    }
}
