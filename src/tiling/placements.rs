//! Every way to put a piece on the board.

use std::ops::Range;

use foldhash::HashMap;

use super::puzzle::Puzzle;
use super::stock::{Quota, Stock, Supply};

/// Lists of numbers, end to end in one vector.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    values: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    pub(super) fn push(&mut self, list: &[u32]) {
        self.values.extend(list);
        self.ends.push(self.values.len() as u32);
    }

    pub(super) fn get(&self, index: usize) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.values[start as usize..self.ends[index] as usize]
    }
}

/// Pieces that are not told apart.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub(super) pieces: Vec<usize>,
    pub(super) placements: Range<u32>,
}

/// Placements are numbered kind by kind.
#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    pub(super) kinds: Vec<Kind>,
    cells: Lists,
    kind_of: Vec<u32>,
}

impl Placements {
    /// Each piece is a kind of its own, unless `by_shape` puts those of one shape together.
    pub(super) fn new(puzzle: &Puzzle, by_shape: bool) -> Self {
        let mut this = Self::default();
        let mut kinds_by_shape = HashMap::default();
        for (index, piece) in puzzle.pieces.iter().enumerate() {
            if piece.quota == Quota::NONE {
                continue;
            }
            let shapes = piece.shape.orientations(puzzle.flips);
            let fresh = this.kinds.len();
            let kind = *kinds_by_shape.entry(shapes[0].clone()).or_insert(fresh);
            if by_shape && kind != fresh {
                this.kinds[kind].pieces.push(index);
                continue;
            }
            let first = this.count();
            for cells in shapes.iter().flat_map(|shape| puzzle.board.fits(shape)) {
                this.cells.push(&cells);
                this.kind_of.push(fresh as u32);
            }
            this.kinds.push(Kind { pieces: vec![index], placements: first..this.count() });
        }
        this
    }

    pub(super) fn count(&self) -> u32 {
        self.kind_of.len() as u32
    }

    /// Ascending.
    pub(super) fn cells(&self, placement: u32) -> &[u32] {
        self.cells.get(placement as usize)
    }

    pub(super) fn kind(&self, placement: u32) -> usize {
        self.kind_of[placement as usize] as usize
    }

    pub(super) fn overlap(&self, one: u32, other: u32) -> bool {
        let others = self.cells(other);
        self.cells(one).iter().any(|cell| others.binary_search(cell).is_ok())
    }

    /// The pieces of each kind, leaving out the spare ones that the board has no room for.
    pub(super) fn stock(&self, puzzle: &Puzzle) -> Stock {
        let supply = |kind: &Kind| {
            let size = puzzle.pieces[kind.pieces[0]].size();
            let quotas = kind.pieces.iter().map(|&piece| puzzle.pieces[piece].quota);
            let Quota { low, high } = quotas.fold(Quota::NONE, Quota::plus);
            let room = if kind.placements.is_empty() { 0 } else { puzzle.board.area() / size };
            let quota = Quota::new(low, high.min(room).max(low));
            Supply { size, quota }
        };
        Stock(self.kinds.iter().map(supply).collect())
    }
}
