//! The usual sets of pieces. Stored jobs number their placements, so no set can ever change.

use super::space::{Point, Shape};

/// A name for each piece, and its drawing with `/` between rows.
pub(super) struct Set {
    pub(super) title: &'static str,
    names: &'static str,
    drawings: &'static str,
}

pub(super) const SETS: [Set; 4] = [
    Set { title: "tetrominoes", names: "ILOST", drawings: "#### ###/#.. ##/## .##/##. ###/.#." },
    Set {
        title: "pentominoes",
        names: "FILNPTUVWXYZ",
        drawings: ".##/##./.#. ##### ####/#... ###./..## ###/##. ###/.#./.#. #.#/### ###/#../#..
            #../##./.## .#./###/.#. ####/.#.. ##./.#./.##",
    },
    // They have no agreed names.
    Set {
        title: "hexominoes",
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
        names: "VLTZABP",
        drawings: "##/#. ###/#.. ###/.#. ##./.## ##|.#/#.|.. ##|../#.|#. ##|#./#.|..",
    },
];

impl Set {
    pub(super) fn pieces(&self) -> impl Iterator<Item = (char, Shape)> {
        self.names.chars().zip(self.drawings.split_whitespace().map(shape))
    }
}

fn shape(drawing: &str) -> Shape {
    let mut points: Vec<Point> = Vec::new();
    for (row, layers) in (0..).zip(drawing.split('/')) {
        for (layer, marks) in (0..).zip(layers.split('|')) {
            points.extend(marks.match_indices('#').map(|(column, _)| [layer, row, column as i32]));
        }
    }
    Shape::new(points)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tiling::space::{Moves, add};

    #[test]
    fn each_set_of_polyominoes_has_every_shape_of_its_size_once() {
        let canonical = |shape: Shape| shape.orientations(Moves::ALL).swap_remove(0);
        let grown = |shape: &Shape| {
            let (points, steps) = (shape.points(), [[0, 0, 1], [0, 0, -1], [0, 1, 0], [0, -1, 0]]);
            let around = points.iter().flat_map(|&point| steps.map(|step| add(point, step)));
            let free = around.filter(|point| !points.contains(point));
            Vec::from_iter(free.map(|point| canonical(Shape::new([points, &[point]].concat()))))
        };
        let mut shapes = BTreeSet::from(["###", "##/#."].map(shape).map(canonical));
        for set in &SETS[..3] {
            shapes = shapes.iter().flat_map(grown).collect();
            let mut listed = Vec::from_iter(set.pieces().map(|(_, shape)| canonical(shape)));
            listed.sort();
            assert!(listed.iter().eq(&shapes), "{}", set.title);
        }
    }
}
