//! Points, and the 48 ways to turn and mirror them.

/// A layer, a row and a column.
pub(super) type Point = [i32; 3];

/// The layers, rows and columns that a shape spans.
pub(super) type Extent = [usize; 3];

/// What may be done to a piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moves {
    pub(super) turns: bool,
    /// Without turns, a flip is from left to right.
    pub(super) flips: bool,
}

impl Moves {
    pub(super) const ALL: Self = Self { turns: true, flips: true };
}

/// A rotation or a reflection that maps the lattice onto itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    /// For each axis, the one that its coordinate comes from, and with which sign.
    axes: [usize; 3],
    signs: [i32; 3],
}

impl Motion {
    /// All of them, the identity first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        ORDERS.into_iter().flat_map(|axes| {
            (0..8).map(move |bits| Self {
                axes,
                signs: [4, 2, 1].map(|bit| if bits & bit == 0 { 1 } else { -1 }),
            })
        })
    }

    pub(super) fn apply(self, point: Point) -> Point {
        [0, 1, 2].map(|axis| self.signs[axis] * point[self.axes[axis]])
    }

    /// Whether a piece can be moved in this way. Turning a flat piece over is a rotation in space.
    pub(super) fn is_possible(self, moves: Moves) -> bool {
        if !moves.turns {
            let is_flip = moves.flips && self.signs == [-1, 1, -1];
            return self.axes == [0, 1, 2] && (self.signs == [1; 3] || is_flip);
        }
        let keeps_order = (self.axes[0] + 1) % 3 == self.axes[1];
        let is_rotation = keeps_order == (self.signs.iter().product::<i32>() > 0);
        is_rotation && (moves.flips || self.stays_face_up())
    }

    fn stays_face_up(self) -> bool {
        self.axes[0] == 0 && self.signs[0] > 0
    }
}

pub(super) fn add(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

/// The least corner of the box around some points.
pub(super) fn corner(points: impl IntoIterator<Item = Point>) -> Point {
    let least = |a: Point, b: Point| [0, 1, 2].map(|axis| a[axis].min(b[axis]));
    points.into_iter().reduce(least).unwrap_or_default()
}

/// Every point of a box at the origin, in reading order.
pub(super) fn points_in([layers, rows, columns]: Extent) -> impl Iterator<Item = Point> {
    let point =
        move |index: usize| [index / (rows * columns), index / columns % rows, index % columns];
    (0..layers * rows * columns).map(move |index| point(index).map(|value| value as i32))
}

/// The place of a point among those of [`points_in`], if it is one.
pub(super) fn index_in(extent: Extent, point: Point) -> Option<usize> {
    (0..3).try_fold(0, |index, axis| {
        let value = usize::try_from(point[axis]).ok().filter(|&value| value < extent[axis])?;
        Some(index * extent[axis] + value)
    })
}

/// A set of points, moved to the origin and sorted, so that equal shapes compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape(Vec<Point>);

impl Shape {
    pub(super) fn new(mut points: Vec<Point>) -> Self {
        let corner = corner(points.iter().copied());
        points.iter_mut().for_each(|point| *point = subtract(*point, corner));
        points.sort_unstable();
        Self(points)
    }

    pub(super) fn points(&self) -> &[Point] {
        &self.0
    }

    /// Each way that the shape can lie, once, in an order that is the same from any of them.
    pub(super) fn orientations(&self, moves: Moves) -> Vec<Self> {
        let motions = Motion::all().filter(|motion| motion.is_possible(moves));
        let moved =
            |motion: Motion| Self::new(self.0.iter().map(|&point| motion.apply(point)).collect());
        let mut shapes: Vec<Self> = motions.map(moved).collect();
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// The box of all shifts that keep the shape inside `room`.
    pub(super) fn shifts_in(&self, room: Extent) -> Extent {
        [0, 1, 2].map(|axis| {
            let last = self.0.iter().map(|point| point[axis] as usize).max();
            room[axis].saturating_sub(last.unwrap_or(0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_has_as_many_orientations_as_its_symmetry_leaves() {
        let count = |points: &[Point], flips| {
            Shape::new(points.into()).orientations(Moves { turns: true, flips }).len()
        };
        let l = [[0, 0, 0], [0, 0, 1], [0, 0, 2], [0, 1, 0]];
        assert_eq!((count(&l, true), count(&l, false)), (24, 4));
        let screw = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 1]];
        assert_eq!(count(&screw, true), 12);
        assert_eq!(count(&[[0, 0, 0], [0, 0, 1]], true), 3);
    }
}
