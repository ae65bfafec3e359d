//! The cells to be filled. Those under a piece that lies there already are not among them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use super::space::{self, Extent, Point, Shape};

/// A place on a board. It prints as `r2c5`, counted from 1, or in a solid as `r2c5l3`.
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
    pub(super) extent: Extent,
    pub(super) points: Vec<Point>,
    /// The numbers of the cells that may stay empty, ascending.
    pub(super) optional: Vec<u32>,
    /// The number of the cell at each place of the drawing.
    numbers: Vec<Option<u32>>,
}

impl Board {
    pub(super) fn new(extent: Extent, needed: Vec<Point>, optional: &[Point]) -> Self {
        let mut points = needed;
        points.extend(optional);
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| Reverse(extent[axis]));
        points.sort_unstable_by_key(|point| axes.map(|axis| point[axis]));
        let mut numbers = vec![None; extent.iter().product()];
        for (number, &point) in (0..).zip(&points) {
            numbers[space::index_in(extent, point).expect("a drawing holds its cells")] =
                Some(number);
        }
        let mut this = Self { extent, points, optional: Vec::new(), numbers };
        this.optional = optional.iter().filter_map(|&point| this.number_at(point)).collect();
        this.optional.sort_unstable();
        this
    }

    /// The board that is left when the cells with these numbers are taken off.
    pub(super) fn without(&self, cells: &BTreeSet<u32>) -> Self {
        let kept = (0..self.area() as u32).filter(|cell| !cells.contains(cell));
        let (optional, needed): (Vec<_>, _) = kept.partition(|&cell| self.is_optional(cell));
        let points =
            |cells: Vec<u32>| Vec::from_iter(cells.iter().map(|&c| self.points[c as usize]));
        Self::new(self.extent, points(needed), &points(optional))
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

    pub(super) fn cell_at(&self, point: Point) -> Cell {
        Cell { point, is_in_solid: self.is_solid() }
    }

    pub(super) fn number_at(&self, point: Point) -> Option<u32> {
        self.numbers[space::index_in(self.extent, point)?]
    }

    /// The cells under a shape, ascending, for each place where it fits without turning.
    pub(super) fn fits(&self, shape: &Shape) -> impl Iterator<Item = Vec<u32>> {
        space::points_in(shape.shifts_in(self.extent)).filter_map(|shift| {
            let under = |&point| self.number_at(space::add(point, shift));
            let mut cells: Vec<u32> = shape.points().iter().map(under).collect::<Option<_>>()?;
            cells.sort_unstable();
            Some(cells)
        })
    }
}
