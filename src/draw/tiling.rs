//! A tiling as SVG.

use std::collections::{BTreeMap, BTreeSet};

use svg::Node;
use svg::node::element::{Circle, Group, Path};
use unicode_width::UnicodeWidthStr;

use super::layout::{BoardView, PieceView, Place, Point, TilingView, Vertex, rounded};
use super::picture::{CAPTION_SIZE, CELL, Picture, label};
use crate::tiling::{Lattice, Puzzle, Tiling};

/// How far a piece stays inside its cells.
const GAP: f64 = 2.0;
/// The radius of a piece's corners.
const ROUNDING: f64 = 6.0;
const BALL_RADIUS: f64 = CELL as f64 / 2.0 - GAP;
/// The width of the bar that joins two balls of one piece.
const BAR_WIDTH: f64 = 16.0;
/// The outline of a cell that stays empty.
const VACANT: &str = "#7b8794";
/// A short label has this size. A longer one shrinks, so that size times length stays the same.
const LABEL_SIZE: usize = CELL * 2 / 5;
const LABEL_SIZE_TIMES_LENGTH: usize = CELL * 4 / 3;
const CAPTION_HEIGHT: usize = CELL * 3 / 4;
/// Two sides are in line if the cosine of their angle is above this. No true corner comes near it.
const STRAIGHT_COSINE: f64 = 0.99;

impl Picture {
    /// The pieces on their board, with the layers of a solid side by side.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n#|#\npiece D\n##".parse()?;
    /// let picture = gavotte::draw::Picture::tiling(&puzzle, &puzzle.solve().unwrap());
    /// assert!(picture.to_string().contains("layer 2"));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if the tiling is of another puzzle.
    pub fn tiling(puzzle: &Puzzle, tiling: &Tiling) -> Self {
        TilingView::new(puzzle, tiling).picture()
    }
}

impl TilingView {
    fn picture(&self) -> Picture {
        let board = &self.board;
        let mut shapes =
            Group::new().set("stroke-width", 2.0 * ROUNDING).set("stroke-linejoin", "round");
        let mut names = Group::new().set("font-weight", "bold");
        for (owner, piece) in self.pieces.iter().enumerate() {
            if board.lattice == Lattice::Balls {
                shapes.append(self.balls(owner, piece));
            } else {
                shapes.append(self.slab(piece));
            }
            let size = (LABEL_SIZE_TIMES_LENGTH / piece.label.width().max(1)).clamp(1, LABEL_SIZE);
            for part in &piece.parts {
                let [x, y] = board.centre(part[0]).map(whole);
                names.append(label(&piece.label, x, y, size));
            }
        }
        let mut content = Group::new().add(shapes).add(names);
        if !self.vacant.is_empty() {
            content.append(self.vacancies());
        }
        let bottom = whole(board.height());
        for (layer, caption) in board.captions().iter().enumerate() {
            let x = whole(board.layer_middle(layer));
            content.append(label(caption, x, bottom + CELL / 2, CAPTION_SIZE));
        }
        let height = if board.layers > 1 { bottom + CAPTION_HEIGHT } else { bottom };
        Picture::new(whole(board.width()), height, &content)
    }

    /// A piece of cells with sides. It is drawn too small, and a thick stroke rounds its corners.
    fn slab(&self, piece: &PieceView) -> Path {
        let outlines = piece.parts.iter().map(|part| outline(&self.board, part, GAP + ROUNDING));
        let tint = piece.tint.to_string();
        Path::new().set("d", outlines.collect::<String>()).set("fill", &*tint).set("stroke", tint)
    }

    /// A piece of balls, with a bar between those that touch in a layer.
    fn balls(&self, owner: usize, piece: &PieceView) -> Group {
        let mut group = Group::new().set("fill", piece.tint.to_string());
        let mut bars = String::new();
        for &place in &piece.places {
            group.append(circle(self.board.centre(place), BALL_RADIUS));
            for next in self.board.neighbours(place) {
                if place < next && self.owner(next) == Some(owner) {
                    bars += &polygon([place, next].map(|end| self.board.centre(end)));
                }
            }
        }
        let bars = Path::new().set("d", bars).set("stroke", piece.tint.to_string());
        group.add(bars.set("stroke-width", BAR_WIDTH))
    }

    fn vacancies(&self) -> Group {
        let mut group =
            Group::new().set("fill", "none").set("stroke", VACANT).set("stroke-dasharray", "4 4");
        for &place in &self.vacant {
            if self.board.lattice == Lattice::Balls {
                group.append(circle(self.board.centre(place), BALL_RADIUS - GAP));
            } else {
                group.append(Path::new().set("d", outline(&self.board, &[place], 2.0 * GAP)));
            }
        }
        group
    }
}

fn whole(length: f64) -> usize {
    length.round() as usize
}

fn circle([x, y]: Point, radius: f64) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius)
}

/// The path through some corners and back.
fn polygon(corners: impl IntoIterator<Item = Point>) -> String {
    let pairs = corners.into_iter().map(rounded).map(|[x, y]| format!("{x} {y}"));
    format!("M{}z", Vec::from_iter(pairs).join("L"))
}

/// The path round some cells of one layer and round their holes, drawn `inset` inside them.
fn outline(board: &BoardView, places: &[Place], inset: f64) -> String {
    let layer = board.layer(places[0]);
    let mut path = String::new();
    for border in borders(board, places) {
        let corners = Vec::from_iter(border.iter().map(|&vertex| board.point(layer, vertex)));
        let corner = |index: usize| corners[index % corners.len()];
        let inset_corner = |at| mitre([corner(at), corner(at + 1), corner(at + 2)], inset);
        path += &polygon((0..corners.len()).filter_map(inset_corner));
    }
    path
}

/// The closed walks along the sides that just one of the cells has. The cells are on their right.
fn borders(board: &BoardView, places: &[Place]) -> Vec<Vec<Vertex>> {
    // For each side of each cell, clockwise, the corner that comes after its two ends.
    let mut following: BTreeMap<(Vertex, Vertex), Vertex> = BTreeMap::new();
    for &place in places {
        let corners = Vec::from_iter(board.vertices(place));
        let corner = |index: usize| corners[index % corners.len()];
        for at in 0..corners.len() {
            following.insert((corner(at), corner(at + 1)), corner(at + 2));
        }
    }
    let outer = following.keys().filter(|&&(from, to)| !following.contains_key(&(to, from)));
    let mut unwalked = BTreeSet::from_iter(outer.copied());
    let mut borders = Vec::new();
    while let Some(&(mut from, mut to)) = unwalked.first() {
        let mut border = Vec::new();
        while unwalked.remove(&(from, to)) {
            border.push(from);
            // Going round the corner from cell to cell keeps apart those that touch only there.
            let mut next = following[&(from, to)];
            while let Some(&beyond) = following.get(&(next, to)) {
                next = beyond;
            }
            (from, to) = (to, next);
        }
        borders.push(border);
    }
    borders
}

/// Where the two sides of a corner meet, once each has moved `inset` to its right. Returns `None`
/// if they are in line.
fn mitre([before, corner, after]: [Point; 3], inset: f64) -> Option<Point> {
    let normal = |from: Point, to: Point| {
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        [-y, x].map(|part| part / x.hypot(y))
    };
    let [one, other] = [normal(before, corner), normal(corner, after)];
    let cosine = one[0] * other[0] + one[1] * other[1];
    if cosine > STRAIGHT_COSINE {
        return None;
    }
    Some([0, 1].map(|axis| corner[axis] + inset * (one[axis] + other[axis]) / (1.0 + cosine)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline_of(board: &str) -> String {
        let puzzle: Puzzle = format!("{board}\npiece A\n#").parse().unwrap();
        let view = BoardView::new(&puzzle);
        outline(&view, &Vec::from_iter(puzzle.cells().iter().map(|&at| view.place(at))), 2.0)
    }

    #[test]
    fn an_outline_has_only_true_corners_and_goes_round_holes() {
        assert_eq!(outline_of("board\n##"), "M86 2L86 42L2 42L2 2z");
        let count = |board| {
            outline_of(board)
                .split_terminator('z')
                .map(|p| p.split('L').count())
                .collect::<Vec<_>>()
        };
        assert_eq!(count("board\n###\n#.#\n###"), [4, 4]);
        assert_eq!(count("board\n##.\n#.#\n###"), [10]);
        assert_eq!(count("grid triangle\nboard\n###\n###"), [6]);
        assert_eq!(count("grid hex\nboard\n # #\n#   #\n # #"), [18, 6]);
    }
}
