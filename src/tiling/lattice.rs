//! The lattices that cells lie on. Each is a row of data, and no other file moves a point.
//!
//! A lattice maps the points of a drawing into a space in which its motions only swap and negate
//! axes. Cubes are there already. Stacked balls become the points of a cube lattice whose
//! coordinates have an even sum. Hexagons and triangles lie in the plane where the sum is 0.

use std::fmt;

use super::space::{self, Motion, Point};

/// The shape of a puzzle's cells, which a first line `grid NAME` sets. It prints as that name.
///
/// ```
/// use gavotte::tiling::{Lattice, Puzzle};
///
/// let puzzle: Puzzle = "grid hex\nboard\n# #\n #\npiece T\n #\n# #".parse()?;
/// assert_eq!(puzzle.lattice(), Lattice::Hex);
/// assert_eq!(puzzle.solve().unwrap().to_string(), "T T\n T");
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares, or cubes if the board has several layers.
    #[default]
    Square,
    /// Hexagons. They stand two columns apart, and each row is shifted by one against the next.
    Hex,
    /// Triangles. The first of a drawing's first row points up, and they alternate both ways.
    Triangle,
    /// Balls. Each rests on those of the layer before in its own and the next row and column.
    Balls,
}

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

/// The motions that map a lattice onto itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    /// All 48. The first axis of space is that of the layers.
    Cubic,
    /// The 12 that keep the plane where the coordinates sum to 0.
    Hexagonal,
}

type LinearMap = [[i32; 3]; 3];

struct Geometry {
    name: &'static str,
    group: Group,
    /// Turns a flat piece over from left to right.
    flip: Motion,
    /// Maps a point of a drawing into space.
    to_space: LinearMap,
    /// What is then added to reach the middle of the cell, for each [phase](Lattice::phase).
    middles: &'static [Point],
    /// Maps back, once the result is divided by `scale` and rounded down.
    to_drawing: LinearMap,
    scale: i32,
    /// The columns of the shortest shift along a row that maps the lattice onto itself.
    period: usize,
    /// Cells have no faces, so a piece is no more than the middles of its cells.
    has_round_cells: bool,
}

const SQUARE: Geometry = Geometry {
    name: "square",
    group: Group::Cubic,
    flip: Motion { axes: [0, 1, 2], signs: [-1, 1, -1] },
    to_space: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    middles: &[[0, 0, 0]],
    to_drawing: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    scale: 1,
    period: 1,
    has_round_cells: false,
};

const HEX: Geometry = Geometry {
    name: "hex",
    group: Group::Hexagonal,
    flip: Motion { axes: [0, 2, 1], signs: [1, 1, 1] },
    to_space: [[0, 6, 0], [0, -3, 3], [0, -3, -3]],
    middles: &[[0, 0, 0]],
    to_drawing: [[0, 0, 0], [1, 0, 0], [0, 1, -1]],
    scale: 6,
    period: 2,
    has_round_cells: false,
};

/// The middle of a triangle is two thirds of the way down its row if it points up, or else one.
const TRIANGLE: Geometry =
    Geometry { name: "triangle", middles: &[[4, -2, -2], [2, -1, -1]], ..HEX };

const BALLS: Geometry = Geometry {
    name: "balls",
    group: Group::Cubic,
    flip: Motion { axes: [0, 2, 1], signs: [-1, 1, 1] },
    to_space: [[1, 0, 0], [1, 1, 1], [0, 1, -1]],
    middles: &[[0, 0, 0]],
    to_drawing: [[2, 0, 0], [-1, 1, 1], [-1, 1, -1]],
    scale: 2,
    period: 1,
    has_round_cells: true,
};

impl Lattice {
    pub(super) const ALL: [Self; 4] = [Self::Square, Self::Hex, Self::Triangle, Self::Balls];

    fn geometry(self) -> &'static Geometry {
        match self {
            Self::Square => &SQUARE,
            Self::Hex => &HEX,
            Self::Triangle => &TRIANGLE,
            Self::Balls => &BALLS,
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.geometry().name
    }

    pub(super) fn has_layers(self) -> bool {
        self.geometry().group == Group::Cubic
    }

    /// The columns of the shortest shift along a row that maps the lattice onto itself.
    pub(super) fn period(self) -> usize {
        self.geometry().period
    }

    /// Which way the cell at `point` faces: 1 for a triangle that points down, and otherwise 0. A
    /// piece can slide only by a shift whose phase is 0.
    #[inline]
    pub(super) fn phase(self, [_, row, column]: Point) -> usize {
        let alternates = self.geometry().middles.len() > 1;
        usize::from(alternates && (row + column) % 2 != 0)
    }

    /// Its rotations and reflections, the identity first.
    pub(super) fn motions(self) -> impl Iterator<Item = Motion> {
        Motion::all().filter(move |motion| match self.geometry().group {
            Group::Cubic => true,
            Group::Hexagonal => motion.signs == [1; 3] || motion.signs == [-1; 3],
        })
    }

    /// Whether `moves` let any piece make this motion. Turning over is a rotation in space.
    pub(super) fn allows(self, motion: Motion, moves: Moves) -> bool {
        let Geometry { group, flip, .. } = *self.geometry();
        if !moves.turns {
            return motion == Motion::IDENTITY || (moves.flips && motion == flip);
        }
        match group {
            Group::Cubic => motion.is_rotation() && (moves.flips || motion.keeps_first_axis()),
            Group::Hexagonal => moves.flips || motion.is_even(),
        }
    }

    /// The motions that the piece with these cells can make.
    pub(super) fn motions_of(self, cells: &[Point], moves: Moves) -> impl Iterator<Item = Motion> {
        // Balls in one plane are their own mirror image. In a slanting plane of the stack, the turn
        // that shows this is no motion of the lattice, so the reflections stand in for it.
        let is_own_mirror_image = self.geometry().has_round_cells && space::are_coplanar(cells);
        let makes_all = is_own_mirror_image && moves.turns && moves.flips;
        self.motions().filter(move |&motion| makes_all || self.allows(motion, moves))
    }

    /// Where a motion takes the cell at `point`, give or take a shift that all cells of one drawing
    /// share.
    pub(super) fn image(self, motion: Motion, point: Point) -> Point {
        let Geometry { to_space, middles, to_drawing, scale, .. } = self.geometry();
        let middle = space::add(multiply(to_space, point), middles[self.phase(point)]);
        multiply(to_drawing, motion.apply(middle)).map(|coordinate| coordinate.div_euclid(*scale))
    }
}

fn multiply(matrix: &LinearMap, point: Point) -> Point {
    matrix.map(|row| row[0] * point[0] + row[1] * point[1] + row[2] * point[2])
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
