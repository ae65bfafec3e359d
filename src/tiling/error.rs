//! The error of changing or encoding a puzzle.

use std::fmt;

/// A puzzle's [distinct](super::Encoding::distinct) tilings cannot be searched for, or a cell
/// cannot be [taken off](super::Puzzle::without) its board.
#[derive(Clone, Debug)]
pub struct Error(pub(super) Cause);

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    TooLarge,
    PartialSymmetry,
    NoFreeCell { row: usize, column: usize },
    Solid,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Cause::TooLarge => "the puzzle is too large to tell its tilings apart by symmetry",
            Cause::PartialSymmetry => {
                "tilings cannot be told apart by symmetry here: the pieces may not turn, and only some choices of them have a turned image"
            }
            Cause::NoFreeCell { row, column } => {
                return write!(f, "the board has no free cell at ({row}, {column}), counted from 0");
            }
            Cause::Solid => "a row and a column name no single cell of a solid",
        })
    }
}

impl std::error::Error for Error {}
