//! Pictures of answers, for a terminal and as SVG.

mod grid;
mod ink;
mod sheet;
mod tiling;

pub(super) use self::grid::GridView;
pub(super) use self::sheet::{Picture, Sheet};
pub(super) use self::tiling::TilingView;
