//! A tiling in a terminal.

mod balls;
mod canvas;
mod polygons;
mod squares;

use gavotte::draw::layout::TilingView;
use gavotte::tiling::{Lattice, Puzzle, Tiling};
use unicode_width::UnicodeWidthStr;

pub(crate) fn tiling(puzzle: &Puzzle, tiling: &Tiling) -> String {
    let view = TilingView::new(puzzle, tiling);
    let canvas = match puzzle.lattice() {
        Lattice::Hex => polygons::draw(&view, &polygons::HEXAGONS),
        Lattice::Triangle => polygons::draw(&view, &polygons::TRIANGLES),
        Lattice::Balls => balls::draw(&view),
        _ => squares::draw(&view),
    };
    canvas.finish()
}

/// What stands in a cell that stays empty.
const VACANT: &str = "□";

/// The terminal's columns that the longest label takes.
fn widest_label(view: &TilingView) -> usize {
    view.pieces.iter().map(|piece| piece.label.width()).fold(1, usize::max)
}
