//! Every way to put a piece on the board.

use std::ops::Range;

use foldhash::HashMap;

use super::in_place;
use super::puzzle::Puzzle;
use super::shape::Shape;
use super::space::Point;
use super::stock::{Quota, Stock, Supply};
use crate::problem::FlatLists;

/// Pieces that are not told apart. The kind with no pieces is the gap: it has a placement on each
/// cell that may stay empty, and so is counted and mirrored like any other.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub(super) pieces: Vec<usize>,
    pub(super) placements: Range<u32>,
}

impl Kind {
    /// The piece whose name the kind goes by, unless it is the gap.
    pub(super) fn first_piece(&self) -> Option<usize> {
        self.pieces.first().copied()
    }
}

/// Placements are numbered kind by kind.
#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    pub(super) kinds: Vec<Kind>,
    /// The piece and the cells of each copy that is drawn on the board.
    pub(super) in_place: Vec<(usize, Vec<Point>)>,
    /// A piece that is drawn on the board in a way that it may not lie, so that there is no tiling.
    pub(super) misplaced: Option<usize>,
    cells: FlatLists<u32>,
    kind_of: Vec<u32>,
}

impl Placements {
    /// Each piece is a kind of its own, unless `by_shape` puts those of one shape together.
    pub(super) fn new(puzzle: &Puzzle, by_shape: bool) -> Self {
        let lattice = puzzle.lattice();
        let mut placements = Self::default();
        let mut kinds_by_shape: HashMap<Shape, usize> = HashMap::default();
        for (index, piece) in puzzle.pieces.iter().enumerate() {
            match in_place::copies(&piece.in_place, &piece.shape, lattice, puzzle.moves()) {
                Ok(copies) => {
                    placements.in_place.extend(copies.into_iter().map(|cells| (index, cells)))
                }
                Err(_) => placements.misplaced = Some(index),
            }
            if piece.quota == Quota::NONE {
                continue;
            }
            let shapes = piece.shape.orientations(lattice, puzzle.moves());
            if by_shape && let Some(&kind) = kinds_by_shape.get(&shapes[0]) {
                placements.kinds[kind].pieces.push(index);
                continue;
            }
            kinds_by_shape.insert(shapes[0].clone(), placements.kinds.len());
            placements
                .add_kind(vec![index], shapes.iter().flat_map(|shape| puzzle.board.fits(shape)));
        }
        if !puzzle.board.optional.is_empty() {
            placements.add_kind(Vec::new(), puzzle.board.optional.iter().map(|&cell| vec![cell]));
        }
        placements
    }

    fn add_kind(&mut self, pieces: Vec<usize>, placements: impl Iterator<Item = Vec<u32>>) {
        let first = self.count();
        for cells in placements {
            self.cells.push(cells);
            self.kind_of.push(self.kinds.len() as u32);
        }
        self.kinds.push(Kind { pieces, placements: first..self.count() });
    }

    pub(super) fn is_gap(&self, placement: u32) -> bool {
        self.kinds[self.kind(placement)].pieces.is_empty()
    }

    pub(super) fn count(&self) -> u32 {
        self.kind_of.len() as u32
    }

    /// The numbers of its cells, ascending.
    pub(super) fn cells(&self, placement: u32) -> &[u32] {
        &self.cells[placement]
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
            let size = puzzle.pieces[kind.first_piece()?].size();
            let quotas = kind.pieces.iter().map(|&piece| puzzle.pieces[piece].quota);
            let Quota { low, high } = quotas.fold(Quota::NONE, Quota::plus);
            let room = if kind.placements.is_empty() { 0 } else { puzzle.board.area() / size };
            let quota = Quota::new(low, high.min(room).max(low));
            Some(Supply { size, quota, is_gap: false })
        };
        let mut stock = Stock(self.kinds.iter().filter_map(supply).collect());
        if !puzzle.board.optional.is_empty() {
            stock.add_gaps(puzzle.board.area(), puzzle.board.optional.len());
        }
        stock
    }
}
