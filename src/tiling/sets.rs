//! The usual sets of pieces. Stored jobs number their placements, so no set can ever change.

use super::lattice::Lattice;
use super::shape::Shape;
use super::space::Point;

/// A name for each piece, and its drawing with `/` between rows.
pub(super) struct Set {
    pub(super) title: &'static str,
    /// The lattices that it can be used on.
    pub(super) lattices: &'static [Lattice],
    names: &'static str,
    drawings: &'static str,
}

const SQUARES_OR_BALLS: &[Lattice] = &[Lattice::Square, Lattice::Balls];

pub(super) const SETS: [Set; 7] = [
    Set {
        title: "tetrominoes",
        lattices: SQUARES_OR_BALLS,
        names: "ILOST",
        drawings: "#### ###/#.. ##/## .##/##. ###/.#.",
    },
    Set {
        title: "pentominoes",
        lattices: SQUARES_OR_BALLS,
        names: "FILNPTUVWXYZ",
        drawings: ".##/##./.#. ##### ####/#... ###./..## ###/##. ###/.#./.#. #.#/### ###/#../#..
            #../##./.## .#./###/.#. ####/.#.. ##./.#./.##",
    },
    // They have no agreed names.
    Set {
        title: "hexominoes",
        lattices: SQUARES_OR_BALLS,
        names: "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        drawings: "###### #####/#.... #####/.#... #####/..#.. ####/##.. ####/#.#. ####/#..#
            ####/.##. ####./...## ###/### ###./#.## ###./.### ###../..### ####/#.../#...
            ####/.#../.#.. ###/##./#.. ###/##./.#. ###/#.#/#.. ###/.#./##. ###./..##/..#.
            ###./..##/...# ###./..#./..## ##./###/.#. ##./###/..# ##../.###/.#.. ##../.###/..#.
            ##../.###/...# ##./.##/##. ##../.##./..## #.../####/#... #.../####/.#..
            #.../####/..#. #.../####/...# .#../####/.#.. .#../####/..#.",
    },
    Set {
        title: "soma",
        lattices: &[Lattice::Square],
        names: "VLTZABP",
        drawings: "##/#. ###/#.. ###/.#. ##./.## ##|.#/#.|.. ##|../#.|#. ##|#./#.|..",
    },
    Set {
        title: "tetrahexes",
        lattices: &[Lattice::Hex],
        names: "IJOPSUY",
        drawings: "#.#.#.# #.#.#/.....# #.#/.#.# #.#.#/.# #.#/...#.# #...#/.#.# #/.#.#/#",
    },
    // They have no agreed names.
    Set {
        title: "pentahexes",
        lattices: &[Lattice::Hex],
        names: "ABCDEFGHIJKLMNOPQRSTUV",
        drawings: "#.#.#.#.# #.#.#.#/.# #.#.#.#/...# #.#.#.#/.......# #.#.#/.#.# #.#.#/.#...#
            #.#.#/...#.# #.#.#/.....#.# #.#...#/...#.# #.....#/.#.#.# #.#.#/.#/# #.#.#/.#/..#
            #.#.#/.....#/....# #.#.#/.....#/......# #.#/.#.#/# #.#/.#/#.# #.#/...#.#/....#
            #.#/...#.#/......# #.#/...#/#.# #.#/...#/....#.# #...#/.#.#/# #/.#.#.#/#",
    },
    Set {
        title: "hexiamonds",
        lattices: &[Lattice::Triangle],
        names: "CEFGHIJOPSVX",
        drawings: ".####/....## #####/..# ####/..## ####/## ####/#.# ###### #####/# ###/###
            .#####/..# ###/..### ####/.## .###/.###",
    },
];

impl Set {
    pub(super) fn pieces(&self, lattice: Lattice) -> impl Iterator<Item = (char, Shape)> {
        let shapes = self.drawings.split_whitespace().map(move |drawing| shape(lattice, drawing));
        self.names.chars().zip(shapes)
    }
}

fn shape(lattice: Lattice, drawing: &str) -> Shape {
    let mut points: Vec<Point> = Vec::new();
    for (row, layers) in (0..).zip(drawing.split('/')) {
        for (layer, marks) in (0..).zip(layers.split('|')) {
            points.extend(marks.match_indices('#').map(|(column, _)| [layer, row, column as i32]));
        }
    }
    Shape::new(lattice, points)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tiling::lattice::Moves;

    fn canonical(lattice: Lattice, shape: &Shape) -> Shape {
        shape.orientations(lattice, Moves::ALL).swap_remove(0)
    }

    fn neighbours(lattice: Lattice, point: Point) -> Vec<Point> {
        let steps: &[[i32; 2]] = match lattice {
            Lattice::Hex => &[[0, 2], [0, -2], [1, 1], [1, -1], [-1, 1], [-1, -1]],
            Lattice::Triangle if lattice.phase(point) == 0 => &[[0, 1], [0, -1], [1, 0]],
            Lattice::Triangle => &[[0, 1], [0, -1], [-1, 0]],
            _ => &[[0, 1], [0, -1], [1, 0], [-1, 0]],
        };
        steps.iter().map(|[down, right]| [0, point[1] + down, point[2] + right]).collect()
    }

    /// Every connected flat shape of `size` cells.
    fn polyforms(lattice: Lattice, size: usize) -> BTreeSet<Shape> {
        if size == 1 {
            return BTreeSet::from([shape(lattice, "#")]);
        }
        let mut shapes = BTreeSet::new();
        for smaller in polyforms(lattice, size - 1) {
            let cells = smaller.cells();
            let around = cells.iter().flat_map(|&cell| neighbours(lattice, cell));
            for extra in around.filter(|cell| !cells.contains(cell)) {
                let grown = Shape::new(lattice, [&cells[..], &[extra]].concat());
                shapes.insert(canonical(lattice, &grown));
            }
        }
        shapes
    }

    #[test]
    fn each_flat_set_has_every_shape_of_its_size_once() {
        let mut counts = Vec::new();
        for set in SETS.iter().filter(|set| set.title != "soma") {
            let lattice = set.lattices[0];
            let pieces = set.pieces(lattice);
            let mut listed = Vec::from_iter(pieces.map(|(_, shape)| canonical(lattice, &shape)));
            listed.sort();
            assert!(listed.iter().eq(&polyforms(lattice, listed[0].size())), "{}", set.title);
            counts.push(listed.len());
        }
        assert_eq!(counts, [5, 12, 35, 7, 22, 12]);
    }
}
