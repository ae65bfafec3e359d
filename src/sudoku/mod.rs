//! Sudoku and target sudoku, from 4x4 to 36x36.
//!
//! A [`Reader`] finds the grids in a file. An [`Encoding`] turns a [`Grid`] into an exact-cover
//! problem and its solutions back into grids, which a [`Style`] writes as the puzzle was written.
//! A [`Generator`] makes new puzzles, [`Grid::rate`] grades one, and [`Grid::why`] says what is
//! wrong with one.
//!
//! ```
//! use gavotte::sudoku::Reader;
//!
//! for puzzle in Reader::new("AB--\nC-A-\nB--C\n---A\n".as_bytes()) {
//!     let puzzle = puzzle?;
//!     let solution = puzzle.grid().solve().unwrap();
//!     assert_eq!(puzzle.style().text(&solution), "ABCD\nCDAB\nBADC\nDCBA");
//! }
//! # Ok::<(), gavotte::ReadError>(())
//! ```

mod candidates;
mod conflict;
mod deduction;
mod encoding;
mod error;
mod fill;
mod generator;
mod grade;
mod grid;
mod impossible;
mod list;
mod marks;
mod matching;
#[cfg(feature = "draw")]
mod meaning;
mod oracle;
mod puzzles;
mod read;
mod regions;
mod rules;
mod shape;
mod solve;
mod style;
mod symmetry;
mod thinning;
mod units;
mod variant;
mod weights;

pub use conflict::Conflict;
pub use encoding::Encoding;
pub use error::Error;
pub use generator::Generator;
pub use grade::{Grade, Rating};
pub use grid::Grid;
pub use list::Solver;
pub use marks::PencilMarks;
#[cfg(feature = "draw")]
pub(crate) use meaning::Meaning;
pub use puzzles::Puzzles;
pub use read::{Puzzle, Reader};
pub use regions::Regions;
pub use rules::Rule;
pub use shape::{Cell, Shape};
pub use style::{Style, Symbols};
pub use symmetry::Symmetry;
pub use variant::Variant;
pub use weights::Weights;

/// The longest line of a file of puzzles or weights. The largest grid needs about 4,000 bytes.
const MAX_LINE_BYTES: usize = 1 << 20;
