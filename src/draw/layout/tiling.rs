//! A filled board: the places, label and colour of each piece.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::board::mean;
use super::{BoardView, Place, Tint};
use crate::tiling::{Puzzle, Tiling};

const PALETTE: [Tint; 12] = [
    Tint::new(0xf4867d, 210),
    Tint::new(0x7db8f0, 111),
    Tint::new(0xf9d65c, 221),
    Tint::new(0x7fcf9a, 114),
    Tint::new(0xb79cf0, 141),
    Tint::new(0xf9ac63, 215),
    Tint::new(0x6fd3d6, 80),
    Tint::new(0xf5a3cb, 218),
    Tint::new(0xbfdc6e, 149),
    Tint::new(0xcfae8e, 180),
    Tint::new(0xa9b6c6, 146),
    Tint::new(0xbfe6f5, 153),
];

pub struct TilingView {
    pub board: BoardView,
    /// The piece at each place that has one.
    owners: HashMap<Place, usize>,
    pub pieces: Vec<PieceView>,
    /// The cells of the board that stay empty. Other places without a piece are holes.
    pub vacant: BTreeSet<Place>,
}

pub struct PieceView {
    pub places: Vec<Place>,
    /// The groups of places that touch. Each has the place nearest its middle first.
    pub parts: Vec<Vec<Place>>,
    pub label: String,
    pub tint: Tint,
}

impl TilingView {
    pub fn new(puzzle: &Puzzle, tiling: &Tiling) -> Self {
        let board = BoardView::new(puzzle);
        let vacant = tiling.empty_cells().iter().map(|&cell| board.place(cell)).collect();
        let mut view = Self { board, owners: HashMap::default(), pieces: Vec::new(), vacant };
        for (placement, numbered) in tiling.placements().iter().zip(tiling.labels()) {
            let places = Vec::from_iter(placement.cells().iter().map(|&at| view.board.place(at)));
            let parts = view.parts(&places);
            // An outline tells copies apart, unless a piece is drawn in several parts.
            let is_whole = puzzle.layers() == 1 && parts.len() == 1;
            let label = if is_whole { placement.name().into() } else { numbered };
            let wanted = if is_whole { placement.piece() } else { view.pieces.len() };
            let tint = view.free_tint(&places, wanted);
            view.owners.extend(places.iter().map(|&place| (place, view.pieces.len())));
            view.pieces.push(PieceView { places, parts, label, tint });
        }
        view
    }

    /// The number of the piece at a place.
    pub fn owner(&self, place: Place) -> Option<usize> {
        self.owners.get(&place).copied()
    }

    /// Colour number `wanted`, or the next that no neighbour of `places` has.
    fn free_tint(&self, places: &[Place], wanted: usize) -> Tint {
        let around = places.iter().flat_map(|&place| self.board.neighbours(place));
        let neighbours = around.filter_map(|place| self.owner(place));
        let taken: Vec<Tint> = neighbours.map(|owner| self.pieces[owner].tint).collect();
        let tint = |step: usize| PALETTE[(wanted + step) % PALETTE.len()];
        (0..PALETTE.len()).map(tint).find(|tint| !taken.contains(tint)).unwrap_or(tint(0))
    }

    fn parts(&self, places: &[Place]) -> Vec<Vec<Place>> {
        let mut unseen = BTreeSet::from_iter(places.iter().copied());
        let mut parts = Vec::new();
        while let Some(first) = unseen.pop_first() {
            let mut part = Vec::new();
            let mut reached = vec![first];
            while let Some(place) = reached.pop() {
                part.push(place);
                reached.extend(self.board.neighbours(place).filter(|next| unseen.remove(next)));
            }
            self.sort_from_middle(&mut part);
            parts.push(part);
        }
        parts
    }

    fn sort_from_middle(&self, places: &mut [Place]) {
        let [middle_x, middle_y] = mean(places.iter().map(|&place| self.board.centre(place)));
        places.sort_by_cached_key(|&place| {
            let [x, y] = self.board.centre(place);
            // Rounding lets reading order settle a tie, where the last bit of a float would.
            let distance = ((x - middle_x).powi(2) + (y - middle_y).powi(2)).round();
            (distance as u64, place)
        });
    }
}
