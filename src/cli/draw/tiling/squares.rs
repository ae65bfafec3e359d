//! Squares and cubes, with lines between the pieces.

use gavotte::draw::layout::{Place, TilingView};

use super::canvas::Canvas;
use super::{VACANT, widest_label};
use crate::cli::draw::ink::junction;

/// The least width of a cell between its walls, at which it looks square.
const MIN_WIDTH: usize = 3;
/// What stands where the board has no cell.
const HOLE: &str = "·";

pub(super) fn draw(view: &TilingView) -> Canvas<'_> {
    let board = &view.board;
    let width = widest_label(view).max(MIN_WIDTH);
    let inside = |(row, column): Place| (2 * row + 1, (width + 1) * column + 1);
    let mut canvas = Canvas::default();
    for row in 0..=board.rows {
        for column in 0..=board.columns {
            let place = (row, column);
            draw_cell(&mut canvas, view, place, width);
            let is_in_layer = row < board.rows && (column + 1) % board.layer_width != 0;
            if is_in_layer && view.owner(place).is_none() {
                let sign = if view.vacant.contains(&place) { VACANT } else { HOLE };
                canvas.write_centered(inside(place), width, sign);
            }
        }
    }
    for piece in &view.pieces {
        for part in &piece.parts {
            canvas.write_centered(inside(part[0]), width, &piece.label);
        }
    }
    let step = board.layer_width * (width + 1);
    for (layer, caption) in board.captions().iter().enumerate() {
        canvas.add_caption(layer * step, step - width, caption);
    }
    canvas
}

/// Colours a cell, and draws what is above it and before it.
fn draw_cell(canvas: &mut Canvas, view: &TilingView, (row, column): Place, width: usize) {
    let here = view.owner((row, column));
    let above = view.owner((row.wrapping_sub(1), column));
    let before = view.owner((row, column.wrapping_sub(1)));
    let across = view.owner((row.wrapping_sub(1), column.wrapping_sub(1)));
    let tint = here.map(|owner| view.pieces[owner].tint);
    let mut wall_or_tint = |spot, is_wall: bool, wall| {
        if is_wall {
            canvas.write(spot, wall);
        } else {
            canvas.fill(spot, tint);
        }
    };
    let top = 2 * row;
    let left = (width + 1) * column;
    let arms = [across != above, before != here, across != before, above != here];
    wall_or_tint((top, left), arms.contains(&true), junction(arms));
    wall_or_tint((top + 1, left), before != here, "│");
    for x in left + 1..=left + width {
        wall_or_tint((top, x), above != here, "─");
    }
    for x in left + 1..=left + width {
        canvas.fill((top + 1, x), tint);
    }
}
