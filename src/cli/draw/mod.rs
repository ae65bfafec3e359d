//! Pictures of answers, for a terminal.

mod grid;
mod ink;
mod tiling;

pub(super) use self::grid::grid;
pub(super) use self::tiling::tiling;
