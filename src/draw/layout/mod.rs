//! What stands where, and in which colour: all that an SVG file and a terminal have in common.

mod board;
mod grid;
mod tiling;
mod tint;

pub use board::{BoardView, Place};
pub(super) use board::{Point, Vertex, rounded};
pub use grid::{Content, Fault, GridView, Square};
pub use tiling::{PieceView, TilingView};
pub use tint::Tint;
