//! Sudoku and target sudoku, from 4x4 to 36x36.

mod error;
mod grid;
mod read;
mod shape;
mod style;
mod units;
mod weights;

pub use error::Error;
pub use grid::Grid;
pub use read::{Puzzle, Reader};
pub use shape::{Cell, Shape};
pub use style::{Style, Symbols};
pub use weights::Weights;

/// The longest line of a file of puzzles or weights. The largest grid needs about 4,000 bytes.
const MAX_LINE_BYTES: usize = 1 << 20;
