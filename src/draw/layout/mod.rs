//! What stands where, and in which colour: all that an SVG file and a terminal have in common.

mod grid;
mod tiling;
mod tint;

pub use grid::{Content, Fault, GridView, Square};
pub use tiling::{Piece, Place, TilingView};
pub use tint::Tint;
