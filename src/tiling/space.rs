//! Points, boxes of points, and the 48 ways to turn and mirror three axes.

use std::array;

/// A layer, a row and a column of a drawing, or three coordinates in space.
pub(super) type Point = [i32; 3];

/// The layers, rows and columns that a drawing spans.
pub(super) type Extent = [usize; 3];

/// A rotation or a reflection that maps the axes of space onto each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    /// For each axis, the one that its coordinate comes from.
    pub(super) axes: [usize; 3],
    /// For each axis, -1 if its coordinate is negated, and otherwise 1.
    pub(super) signs: [i32; 3],
}

impl Motion {
    pub(super) const IDENTITY: Self = Self { axes: [0, 1, 2], signs: [1, 1, 1] };

    /// All of them, the identity first. The options of stored jobs depend on this order.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let signs = |negated: u8| [4, 2, 1].map(|bit| if negated & bit == 0 { 1 } else { -1 });
        let with_signs = move |axes| (0..8).map(move |bits| Self { axes, signs: signs(bits) });
        ORDERS.into_iter().flat_map(with_signs)
    }

    pub(super) fn apply(self, point: Point) -> Point {
        array::from_fn(|axis| self.signs[axis] * point[self.axes[axis]])
    }

    /// Whether the axes keep their cyclic order.
    pub(super) fn is_even(self) -> bool {
        (self.axes[0] + 1) % 3 == self.axes[1]
    }

    /// Swapping two axes mirrors space, and so does negating one. Two mirrorings cancel.
    pub(super) fn is_rotation(self) -> bool {
        let has_even_negations = self.signs.iter().product::<i32>() > 0;
        self.is_even() == has_even_negations
    }

    pub(super) fn keeps_first_axis(self) -> bool {
        self.axes[0] == 0 && self.signs[0] > 0
    }
}

pub(super) fn add(a: Point, b: Point) -> Point {
    array::from_fn(|axis| a[axis] + b[axis])
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    array::from_fn(|axis| a[axis] - b[axis])
}

/// The least corner of the box around some points.
pub(super) fn corner(points: impl IntoIterator<Item = Point>) -> Point {
    let least = |a: Point, b: Point| array::from_fn(|axis| a[axis].min(b[axis]));
    points.into_iter().reduce(least).unwrap_or_default()
}

/// Whether one plane holds all the points.
pub(super) fn are_coplanar(points: &[Point]) -> bool {
    let mut vectors = points.iter().map(|&point| subtract(point, points[0]).map(i64::from));
    let Some(first) = vectors.find(|&vector| vector != [0; 3]) else {
        return true;
    };
    let Some(normal) = vectors.by_ref().map(|v| cross(first, v)).find(|&n| n != [0; 3]) else {
        return true;
    };
    vectors.all(|vector| (0..3).map(|axis| normal[axis] * vector[axis]).sum::<i64>() == 0)
}

fn cross(a: [i64; 3], b: [i64; 3]) -> [i64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Every point of a box at the origin, in reading order.
pub(super) fn points_in([layers, rows, columns]: Extent) -> impl Iterator<Item = Point> {
    (0..layers * rows * columns).map(move |index| {
        let layer = index / (rows * columns);
        let row = index / columns % rows;
        let column = index % columns;
        [layer as i32, row as i32, column as i32]
    })
}

/// The place of a point among those of [`points_in`], if it is one.
pub(super) fn index_in(extent: Extent, point: Point) -> Option<usize> {
    let mut index = 0;
    for (side, coordinate) in extent.into_iter().zip(point) {
        let coordinate = usize::try_from(coordinate).ok()?;
        if coordinate >= side {
            return None;
        }
        index = index * side + coordinate;
    }
    Some(index)
}

/// The point that a user names. One too far out for an `i32` is still outside every drawing.
pub(super) fn point_at(layer: usize, row: usize, column: usize) -> Point {
    [layer, row, column].map(|coordinate| coordinate.try_into().unwrap_or(i32::MAX))
}
