//! Where each cell of a board stands in a picture, on any lattice. Layers stand side by side.

use std::f64::consts::TAU;

use crate::draw::picture::CELL;
use crate::tiling::{Cell, Lattice, Puzzle};

const SQRT_3: f64 = 1.732_050_807_568_877_2;
/// The corners of the polygon that stands for a ball.
const BALL_CORNERS: u32 = 24;

/// A row and a column of the drawing, in which an empty column parts the layers.
pub type Place = (usize, usize);

/// A spot in the picture, rightwards and downwards.
pub(in crate::draw) type Point = [f64; 2];

/// A node of the grid that all corners lie on. It is exact, so cells share their corners.
pub(in crate::draw) type Vertex = [usize; 2];

/// The corners of a cell, clockwise. With each come the rows and columns to the cell beyond the
/// side that starts there.
type Outline = &'static [(Vertex, [isize; 2])];

/// How the cells of one lattice look.
struct Look {
    /// The width and height of a step from one vertex to the next.
    unit: Point,
    /// The steps rightwards for each column, and downwards for each row.
    pitch: Vertex,
    /// The steps, both ways, by which a layer is shifted against the one before.
    layer_shift: usize,
    /// The outlines that alternate along rows and columns.
    outlines: &'static [Outline],
}

const BOX: Outline = &[([0, 0], [-1, 0]), ([2, 0], [0, 1]), ([2, 2], [1, 0]), ([0, 2], [0, -1])];

const SQUARE: Look =
    Look { unit: [CELL as f64 / 2.0; 2], pitch: [2, 2], layer_shift: 0, outlines: &[BOX] };

/// A ball fills the circle inside its box.
const BALLS: Look = Look { layer_shift: 1, ..SQUARE };

const HEX: Look = Look {
    unit: [24.0, 24.0 / SQRT_3],
    pitch: [1, 3],
    layer_shift: 0,
    outlines: &[&[
        ([1, 0], [-1, 1]),
        ([2, 1], [0, 2]),
        ([2, 3], [1, 1]),
        ([1, 4], [1, -1]),
        ([0, 3], [0, -2]),
        ([0, 1], [-1, -1]),
    ]],
};

const TRIANGLE: Look = Look {
    unit: [34.0, 34.0 * SQRT_3],
    pitch: [1, 1],
    layer_shift: 0,
    outlines: &[
        &[([1, 0], [0, 1]), ([2, 1], [1, 0]), ([0, 1], [0, -1])],
        &[([0, 0], [-1, 0]), ([2, 0], [0, 1]), ([1, 1], [0, -1])],
    ],
};

pub struct BoardView {
    pub(in crate::draw) lattice: Lattice,
    pub layers: usize,
    pub rows: usize,
    /// Of all layers together.
    pub columns: usize,
    /// The columns of a layer, and the empty one after it.
    pub layer_width: usize,
    look: &'static Look,
    /// The least corner of the box round the cells, with all layers on top of each other.
    origin: Vertex,
    /// The size of that box.
    span: Vertex,
}

impl BoardView {
    pub(in crate::draw) fn new(puzzle: &Puzzle) -> Self {
        let layer_width = puzzle.columns() + 1;
        let mut view = Self {
            lattice: puzzle.lattice(),
            layers: puzzle.layers(),
            rows: puzzle.rows(),
            columns: puzzle.layers() * layer_width - 1,
            layer_width,
            look: match puzzle.lattice() {
                Lattice::Square => &SQUARE,
                Lattice::Hex => &HEX,
                Lattice::Triangle => &TRIANGLE,
                Lattice::Balls => &BALLS,
            },
            origin: [0, 0],
            span: [0, 0],
        };
        let places = Vec::from_iter(puzzle.cells().into_iter().map(|cell| view.place(cell)));
        for axis in [0, 1] {
            let vertices = places.iter().flat_map(|&place| view.vertices(place));
            let coordinates = vertices.map(|vertex| vertex[axis]);
            let least = coordinates.clone().min().unwrap_or(0);
            let most = coordinates.max().unwrap_or(0);
            view.origin[axis] = least;
            view.span[axis] = most - least;
        }
        view
    }

    pub(in crate::draw) fn place(&self, cell: Cell) -> Place {
        (cell.row(), cell.layer() * self.layer_width + cell.column())
    }

    pub fn layer(&self, (_, column): Place) -> usize {
        column / self.layer_width
    }

    /// Which of the lattice's outlines a cell has: 1 for a triangle that points down, and else 0.
    pub fn facing(&self, (row, column): Place) -> usize {
        (row + column) % self.look.outlines.len()
    }

    /// The place beyond each side of a cell, clockwise from the top. It may be outside the drawing.
    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let (row, column) = place;
        self.look.outlines[self.facing(place)].iter().map(move |&(_, [down, right])| {
            (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
        })
    }

    /// The corners of a cell within its layer, clockwise.
    pub(in crate::draw) fn vertices(&self, place: Place) -> impl Iterator<Item = Vertex> + Clone {
        let Look { pitch, layer_shift, outlines, .. } = self.look;
        let (row, column) = place;
        let shift = self.layer(place) * layer_shift;
        let left = column % self.layer_width * pitch[0] + shift;
        let top = row * pitch[1] + shift;
        outlines[self.facing(place)].iter().map(move |([x, y], _)| [left + x, top + y])
    }

    pub(in crate::draw) fn point(&self, layer: usize, [x, y]: Vertex) -> Point {
        let [unit_x, unit_y] = self.look.unit;
        let [origin_x, origin_y] = self.origin;
        [self.layer_left(layer) + (x - origin_x) as f64 * unit_x, (y - origin_y) as f64 * unit_y]
    }

    pub(in crate::draw) fn centre(&self, place: Place) -> Point {
        mean(self.vertices(place).map(|vertex| self.point(self.layer(place), vertex)))
    }

    /// A cell as a polygon, clockwise. Neighbours share their corners exactly.
    pub(in crate::draw) fn corners(&self, place: Place) -> Vec<Point> {
        if self.lattice != Lattice::Balls {
            return self.vertices(place).map(|at| self.point(self.layer(place), at)).collect();
        }
        let [x, y] = self.centre(place);
        let radius = CELL as f64 / 2.0;
        let angles = (0..BALL_CORNERS).map(|step| TAU * f64::from(step) / f64::from(BALL_CORNERS));
        angles.map(|angle| [x + radius * angle.cos(), y + radius * angle.sin()]).collect()
    }

    fn width_of_layer(&self) -> f64 {
        self.span[0] as f64 * self.look.unit[0]
    }

    fn layer_left(&self, layer: usize) -> f64 {
        layer as f64 * (self.width_of_layer() + CELL as f64)
    }

    pub(in crate::draw) fn layer_middle(&self, layer: usize) -> f64 {
        self.layer_left(layer) + self.width_of_layer() / 2.0
    }

    pub(in crate::draw) fn width(&self) -> f64 {
        self.layer_left(self.layers - 1) + self.width_of_layer()
    }

    pub(in crate::draw) fn height(&self) -> f64 {
        self.span[1] as f64 * self.look.unit[1]
    }

    /// A caption for each layer of a solid, and none for a flat board.
    pub fn captions(&self) -> Vec<String> {
        if self.layers == 1 {
            return Vec::new();
        }
        (1..=self.layers).map(|layer| format!("layer {layer}")).collect()
    }
}

/// A tenth of a pixel is fine enough, and keeps a file short.
pub(in crate::draw) fn rounded(point: Point) -> Point {
    point.map(|coordinate| (coordinate * 10.0).round() / 10.0)
}

pub(super) fn mean(points: impl Iterator<Item = Point>) -> Point {
    let mut sum = [0.0, 0.0];
    let mut count = 0.0;
    for [x, y] in points {
        sum = [sum[0] + x, sum[1] + y];
        count += 1.0;
    }
    sum.map(|total| total / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_regular_and_share_a_side_with_each_neighbour() {
        let boards = [
            "board\n###\n###\n###",
            "grid hex\nboard\n# # #\n # # #\n# # #",
            "grid triangle\nboard\n#####\n#####\n#####",
        ];
        for board in boards {
            let puzzle: Puzzle = format!("{board}\npiece A\n#").parse().unwrap();
            let view = BoardView::new(&puzzle);
            let places = Vec::from_iter(puzzle.cells().into_iter().map(|cell| view.place(cell)));
            let distance = |a: Point, b: Point| (a[0] - b[0]).hypot(a[1] - b[1]);
            for &place in &places {
                let corners = view.corners(place);
                let side = distance(corners[0], corners[1]);
                let radius = distance(corners[0], view.centre(place));
                for (index, beyond) in view.neighbours(place).enumerate() {
                    let ends = [corners[index], corners[(index + 1) % corners.len()]];
                    assert!((distance(ends[0], ends[1]) - side).abs() < 1e-9, "{board}");
                    assert!((distance(ends[0], view.centre(place)) - radius).abs() < 1e-9);
                    let is_shared = |end| view.corners(beyond).contains(end);
                    assert!(!places.contains(&beyond) || ends.iter().all(is_shared), "{board}");
                }
            }
        }
    }
}
