//! Tiling puzzles of squares, cubes, hexagons, triangles or balls, drawn as text.
//!
//! A [`Puzzle`] is a board and its pieces. An [`Encoding`] turns it into an exact-cover problem,
//! and that problem's solutions back into a [`Tiling`].
//!
//! ```
//! use gavotte::tiling::{Encoding, Puzzle};
//!
//! let puzzle: Puzzle = "board\n###\n###\npiece L\n##\n#.\npiece I 0..1\n###\npiece J any\n##\n#."
//!     .parse()?;
//! let encoding = Encoding::new(&puzzle);
//! for solution in encoding.problem().search().solutions()? {
//!     println!("{}\n", encoding.tiling(&solution?));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cases;
mod dlx;
mod drawing;
mod encoding;
mod error;
mod in_place;
mod lattice;
mod matrix;
mod obstacle;
mod placements;
mod puzzle;
mod read;
mod sets;
mod shape;
mod solution;
mod space;
mod stock;
mod symmetry;

pub use board::Cell;
pub use encoding::Encoding;
pub use error::Error;
pub use lattice::Lattice;
pub use puzzle::Puzzle;
pub use solution::{Placement, Tiling};

/// The most cells that all placements of all pieces may hold together.
const MAX_PLACED_CELLS: usize = 20_000_000;
