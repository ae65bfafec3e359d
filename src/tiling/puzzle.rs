//! A board and its pieces.

use std::sync::Arc;

use super::board::{Board, Cell};
use super::error::{Cause, Error};
use super::lattice::{Lattice, Moves};
use super::shape::Shape;
use super::space::{self, Point};
use super::stock::Quota;

/// A board to fill, and the pieces to fill it with.
///
/// It is read from drawings, in which `#` is a cell and `.` is not. The layers of a solid stand
/// side by side, split by `|`. A piece is used once, or as often as a number, a range or `any`
/// says. On the board, `?` is a cell that may stay empty, and a piece's name of one character is a
/// copy that lies there already. The line `pieces pentominoes` stands for a whole set; the others
/// are `tetrominoes`, `hexominoes`, `soma`, `tetrahexes`, `pentahexes` and `hexiamonds`. A first
/// line `grid hex`, `grid triangle` or `grid balls` sets another [`Lattice`] than squares.
///
/// ```
/// let puzzle: gavotte::tiling::Puzzle = "
///     board
///     .####
///     .####
///
///     piece L 2  // exactly two
///     .###
///     .#..
/// "
/// .parse()?;
/// assert_eq!((puzzle.rows(), puzzle.columns(), puzzle.layers()), (2, 5, 1));
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(super) board: Arc<Board>,
    pub(super) pieces: Arc<[Piece]>,
    moves: Moves,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) name: Arc<str>,
    pub(super) shape: Shape,
    /// The copies that are still to be placed.
    pub(super) quota: Quota,
    /// The cells that its other copies are drawn on.
    pub(super) in_place: Vec<Point>,
}

impl Piece {
    pub(super) fn size(&self) -> usize {
        self.shape.size()
    }
}

impl Puzzle {
    pub(super) fn new(board: Board, pieces: Arc<[Piece]>) -> Self {
        Self { board: board.into(), pieces, moves: Moves::ALL }
    }

    /// In a solid, turning over is one of the turns.
    pub(super) fn moves(&self) -> Moves {
        let Moves { turns, flips } = self.moves;
        Moves { turns, flips: if self.board.is_solid() { turns } else { flips } }
    }

    /// Sets whether pieces may be turned over on a flat board, as they may at first.
    ///
    /// In a solid they turn in every way, and are never mirrored.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n##.\n.##\npiece S\n.##\n##.".parse()?;
    /// assert!(puzzle.solve().is_some());
    /// assert!(puzzle.with_flips(false).solve().is_none());
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    #[must_use]
    pub fn with_flips(mut self, flips: bool) -> Self {
        self.moves.flips = flips;
        self
    }

    /// Sets whether pieces may be rotated, as they may at first.
    ///
    /// A flat piece that may not can still be [turned over](Self::with_flips), from left to right.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n#\n#\npiece D\n##".parse()?;
    /// assert!(puzzle.solve().is_some());
    /// assert!(puzzle.with_turns(false).solve().is_none());
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    #[must_use]
    pub fn with_turns(mut self, turns: bool) -> Self {
        self.moves.turns = turns;
        self
    }

    /// The puzzle with some cells taken off its flat board, such as the date of a calendar puzzle.
    /// Each is a row and a column, from 0.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n##\n##\npiece L\n##\n#.".parse()?;
    /// assert_eq!(puzzle.without([(0, 1)])?.solve().unwrap().to_string(), "L.\nLL");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one is no cell of the board or has a piece on it, or if the board is a solid.
    pub fn without(&self, cells: impl IntoIterator<Item = (usize, usize)>) -> Result<Self, Error> {
        let number = |(row, column)| {
            if self.board.is_solid() {
                return Err(Error(Cause::Solid));
            }
            let number = self.board.number_at(space::point_at(0, row, column));
            number.ok_or(Error(Cause::NoFreeCell { row, column }))
        };
        let cells = cells.into_iter().map(number).collect::<Result<_, _>>()?;
        Ok(Self { board: self.board.without(&cells).into(), ..self.clone() })
    }

    /// The shape of the cells.
    pub fn lattice(&self) -> Lattice {
        self.board.lattice
    }

    /// Every cell of the board, with those under pieces in place, by layer, row and column.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\nDD\n.?\npiece D\n##".parse()?;
    /// let cells: Vec<_> = puzzle.cells().iter().map(|cell| cell.to_string()).collect();
    /// assert_eq!(cells, ["r1c1", "r1c2", "r2c2"]);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn cells(&self) -> Vec<Cell> {
        let points = self.board.points.iter().chain(self.points_in_place());
        let mut cells: Vec<Cell> = points.map(|&point| self.board.cell_at(point)).collect();
        cells.sort_unstable();
        cells
    }

    /// The cells under the pieces that lie on the board already.
    pub(super) fn points_in_place(&self) -> impl Iterator<Item = &Point> {
        self.pieces.iter().flat_map(|piece| &piece.in_place)
    }

    /// The layers of the board's drawing. A flat board has one.
    pub fn layers(&self) -> usize {
        self.board.extent[0]
    }

    /// The rows of the board's drawing.
    pub fn rows(&self) -> usize {
        self.board.extent[1]
    }

    /// The columns of each layer of the board's drawing.
    pub fn columns(&self) -> usize {
        self.board.extent[2]
    }
}
