//! Stacked balls, with a bar between those of one piece that touch in a layer.

use gavotte::draw::layout::{Place, TilingView};
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Spot};
use super::widest_label;

pub(super) fn draw(view: &TilingView) -> Canvas<'_> {
    let board = &view.board;
    // A ball is a label in brackets, and there is room for a bar after it.
    let width = widest_label(view) + 2;
    let pitch = width + 1;
    let column_in_layer = |(_, column): Place| column % board.layer_width * pitch;
    let mut layer_widths = vec![0; board.layers];
    for &place in view.pieces.iter().flat_map(|piece| &piece.places).chain(&view.vacant) {
        let layer_width = &mut layer_widths[board.layer(place)];
        *layer_width = (column_in_layer(place) + width).max(*layer_width);
    }

    let mut canvas = Canvas::default();
    let mut layer_lefts = vec![0];
    for (layer, caption) in board.captions().iter().enumerate() {
        let room = layer_widths[layer].max(caption.width());
        let left = layer_lefts[layer];
        canvas.add_caption(left, room, caption);
        layer_lefts[layer] += (room - layer_widths[layer]) / 2;
        layer_lefts.push(left + room + pitch);
    }
    // Each layer is half a ball lower than the one before, as it is when seen from above.
    let spot = |place: Place| {
        let (row, _) = place;
        let layer = board.layer(place);
        (2 * row + layer, layer_lefts[layer] + column_in_layer(place))
    };
    for &place in &view.vacant {
        draw_ball(&mut canvas, spot(place), width, " ");
    }
    for (owner, piece) in view.pieces.iter().enumerate() {
        for &(row, column) in &piece.places {
            let (line, left) = spot((row, column));
            draw_ball(&mut canvas, (line, left), width, &piece.label);
            for x in left..left + width {
                canvas.fill((line, x), Some(piece.tint));
            }
            if view.owner((row, column + 1)) == Some(owner) {
                canvas.write((line, left + width), "─");
            }
            if view.owner((row + 1, column)) == Some(owner) {
                canvas.write((line + 1, left + width / 2), "│");
            }
        }
    }
    canvas
}

fn draw_ball<'a>(canvas: &mut Canvas<'a>, (line, left): Spot, width: usize, label: &'a str) {
    canvas.write((line, left), "(");
    canvas.write_centered((line, left), width, label);
    canvas.write((line, left + width - 1), ")");
}
