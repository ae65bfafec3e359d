//! The shape of a piece, wherever it lies.

use std::array;

use super::lattice::{Lattice, Moves};
use super::space::{self, Extent, Point};

/// A set of cells, moved to the origin and sorted, so that equal shapes compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    points: Vec<Point>,
    /// The [phase](Lattice::phase) of the shifts that put the points on the lattice.
    phase: usize,
}

impl Shape {
    pub(super) fn new(lattice: Lattice, mut points: Vec<Point>) -> Self {
        let corner = space::corner(points.iter().copied());
        for point in &mut points {
            *point = space::subtract(*point, corner);
        }
        points.sort_unstable();
        Self { points, phase: lattice.phase(corner) }
    }

    pub(super) fn size(&self) -> usize {
        self.points.len()
    }

    /// Its first cell in reading order, before any shift.
    pub(super) fn first(&self) -> Point {
        self.points[0]
    }

    /// Its cells after a shift, in reading order, unless that would put triangles upside down.
    pub(super) fn shifted(
        &self,
        lattice: Lattice,
        shift: Point,
    ) -> Option<impl Iterator<Item = Point> + Clone> {
        let cells = self.points.iter().map(move |&point| space::add(point, shift));
        (lattice.phase(shift) == self.phase).then_some(cells)
    }

    /// Its cells at one place where it can lie.
    pub(super) fn cells(&self) -> Vec<Point> {
        let shift = [0, 0, self.phase as i32];
        self.points.iter().map(|&point| space::add(point, shift)).collect()
    }

    /// Each way that the shape can lie, once, in an order that is the same from any of them.
    pub(super) fn orientations(&self, lattice: Lattice, moves: Moves) -> Vec<Self> {
        let cells = self.cells();
        let mut shapes = Vec::new();
        for motion in lattice.motions_of(&cells, moves) {
            let images = cells.iter().map(|&cell| lattice.image(motion, cell));
            shapes.push(Self::new(lattice, images.collect()));
        }
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// The box of all shifts that keep the shape inside `room`.
    pub(super) fn shifts_in(&self, room: Extent) -> Extent {
        array::from_fn(|axis| {
            let last = self.points.iter().map(|point| point[axis] as usize).max();
            room[axis].saturating_sub(last.unwrap_or(0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(lattice: Lattice, points: &[Point], flips: bool) -> usize {
        let moves = Moves { turns: true, flips };
        Shape::new(lattice, points.into()).orientations(lattice, moves).len()
    }

    #[test]
    fn a_shape_has_as_many_orientations_as_its_symmetry_leaves() {
        let l = [[0, 0, 0], [0, 0, 1], [0, 0, 2], [0, 1, 0]];
        assert_eq!(count(Lattice::Square, &l, true), 24);
        assert_eq!(count(Lattice::Square, &l, false), 4);
        let screw = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 1]];
        assert_eq!(count(Lattice::Square, &screw, true), 12);

        let pair = [[0, 0, 0], [0, 0, 1]];
        assert_eq!(count(Lattice::Square, &pair, true), 3);
        assert_eq!(count(Lattice::Triangle, &pair, true), 3);
        assert_eq!(count(Lattice::Balls, &pair, true), 6);

        let pistol = [[0, 0, 1], [0, 0, 3], [0, 0, 5], [0, 1, 2]];
        assert_eq!(count(Lattice::Hex, &pistol, true), 12);
        assert_eq!(count(Lattice::Hex, &pistol, false), 6);
    }

    #[test]
    fn a_flat_piece_of_balls_lies_in_twelve_ways_in_each_of_four_slanting_planes() {
        let pistol = [[0, 0, 0], [0, 0, 1], [0, 0, 2], [1, 0, 0]];
        assert_eq!(count(Lattice::Balls, &pistol, true), 48);
    }
}
