//! Pictures of tilings and sudoku, as SVG. It needs the `draw` feature.
//!
//! ```
//! use gavotte::draw::Picture;
//!
//! let puzzle: gavotte::tiling::Puzzle = "board\n##.\n.##\npiece D any\n##".parse()?;
//! let picture = Picture::tiling(&puzzle, &puzzle.solve().unwrap());
//! assert!(picture.to_string().starts_with("<svg"));
//! # Ok::<(), gavotte::ReadError>(())
//! ```

mod booklet;
mod grid;
// The hidden items serve the command, which is a crate of its own. They may change in any release.
#[doc(hidden)]
pub mod layout;
mod picture;
#[doc(hidden)]
pub mod replay;
mod tiling;

pub use booklet::Booklet;
pub use picture::Picture;
#[doc(hidden)]
pub use picture::Sheet;
