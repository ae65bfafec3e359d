//! A filled board, with the layers of a solid side by side.

use std::collections::BTreeSet;

use super::Tint;
use crate::tiling::{Cell, Puzzle, Tiling};

const PALETTE: [Tint; 12] = [
    Tint(0xf4867d, 210),
    Tint(0x7db8f0, 111),
    Tint(0xf9d65c, 221),
    Tint(0x7fcf9a, 114),
    Tint(0xb79cf0, 141),
    Tint(0xf9ac63, 215),
    Tint(0x6fd3d6, 80),
    Tint(0xf5a3cb, 218),
    Tint(0xbfdc6e, 149),
    Tint(0xcfae8e, 180),
    Tint(0xa9b6c6, 146),
    Tint(0xbfe6f5, 153),
];

/// A row and a column of the drawing, in which an empty column parts the layers.
pub type Place = (usize, usize);

pub struct TilingView {
    pub rows: usize,
    pub columns: usize,
    pub layer_width: usize,
    /// The piece at each place.
    owners: Vec<Option<usize>>,
    pub pieces: Vec<Piece>,
    /// The cells of the board that stay empty. Other places without a piece are holes.
    pub vacant: BTreeSet<Place>,
}

pub struct Piece {
    pub places: Vec<Place>,
    pub label: String,
    pub tint: Tint,
}

impl TilingView {
    pub fn new(puzzle: &Puzzle, tiling: &Tiling) -> Self {
        let (rows, layer_width) = (puzzle.rows(), puzzle.columns() + 1);
        let columns = puzzle.layers() * layer_width - 1;
        let place = |cell: &Cell| (cell.row(), cell.layer() * layer_width + cell.column());
        let mut view = Self {
            rows,
            columns,
            layer_width,
            owners: vec![None; rows * columns],
            pieces: Vec::new(),
            vacant: tiling.empty_cells().iter().map(place).collect(),
        };
        for (placement, numbered) in tiling.placements().iter().zip(tiling.labels()) {
            let places: Vec<Place> = placement.cells().iter().map(place).collect();
            let tint = view.free_tint(&places, placement.piece());
            for &(row, column) in &places {
                view.owners[row * columns + column] = Some(view.pieces.len());
            }
            // An outline tells copies apart, unless a piece is drawn in several parts.
            let is_whole = puzzle.layers() == 1 && parts(&places).len() == 1;
            let label = if is_whole { placement.name().into() } else { numbered };
            view.pieces.push(Piece { places, label, tint });
        }
        view
    }

    pub fn owner(&self, (row, column): Place) -> Option<usize> {
        (row < self.rows && column < self.columns)
            .then(|| self.owners[row * self.columns + column])?
    }

    /// The piece's own colour, or the next that none of its neighbours has.
    fn free_tint(&self, places: &[Place], piece: usize) -> Tint {
        let owners =
            places.iter().flat_map(|&place| around(place)).filter_map(|place| self.owner(place));
        let taken: Vec<Tint> = owners.map(|owner| self.pieces[owner].tint).collect();
        let tint = |step: usize| PALETTE[(piece + step) % PALETTE.len()];
        (0..PALETTE.len()).map(tint).find(|tint| !taken.contains(tint)).unwrap_or(tint(0))
    }

    /// A caption for each layer of a solid, and none for a flat board.
    pub fn captions(&self) -> Vec<String> {
        let layers = self.columns.div_ceil(self.layer_width);
        (1..=layers).filter(|_| layers > 1).map(|layer| format!("layer {layer}")).collect()
    }
}

impl Piece {
    /// The place nearest the middle of each of its parts.
    pub fn label_places(&self) -> impl Iterator<Item = Place> {
        parts(&self.places).into_iter().filter_map(|part| {
            let (rows, columns) =
                part.iter().fold((0, 0), |sum, place| (sum.0 + place.0, sum.1 + place.1));
            let distance = |&(row, column): &Place| {
                let [down, across] =
                    [rows.abs_diff(row * part.len()), columns.abs_diff(column * part.len())];
                ((down as u128).pow(2) + (across as u128).pow(2), row, column)
            };
            part.iter().copied().min_by_key(distance)
        })
    }
}

fn around((row, column): Place) -> [Place; 4] {
    [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ]
}

/// The groups of places that touch.
fn parts(places: &[Place]) -> Vec<Vec<Place>> {
    let mut left = BTreeSet::from_iter(places.iter().copied());
    let mut parts = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut part, mut done) = (vec![first], 0);
        while let Some(&place) = part.get(done) {
            part.extend(around(place).into_iter().filter(|next| left.remove(next)));
            done += 1;
        }
        parts.push(part);
    }
    parts
}
