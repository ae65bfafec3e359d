//! A board and its pieces.

use std::sync::Arc;

use super::board::Board;
use super::space::Shape;
use super::stock::Quota;

/// A board to fill, and the pieces to fill it with.
///
/// It is read from drawings, in which `#` is a cell and `.` is not. The layers of a solid stand side
/// by side, split by `|`. A piece is used once, or as often as a number, a range or `any` says.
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
    pub(super) flips: bool,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) name: Arc<str>,
    pub(super) shape: Shape,
    pub(super) quota: Quota,
}

impl Piece {
    pub(super) fn size(&self) -> usize {
        self.shape.points().len()
    }
}

impl Puzzle {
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
        self.flips = flips || self.board.is_solid();
        self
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
