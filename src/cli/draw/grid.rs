//! A sudoku in a terminal.

use gavotte::draw::layout::{GridView, Square, Tint};
use unicode_width::UnicodeWidthStr;

use super::ink::{centered, junction, on, paint};
use crate::cli::console::output;

pub(crate) fn grid(view: &GridView) -> String {
    let (shape, squares) = (view.grid.shape(), view.squares());
    let width = squares.iter().map(|square| square.symbol.width()).max().unwrap_or(1);
    let rule = |up: bool, down: bool| {
        let boxes = vec!["─".repeat(shape.box_columns() * (width + 2)); shape.box_rows()];
        let [first, between, last] = [(false, true), (true, true), (true, false)]
            .map(|(left, right)| junction([up, down, left, right]).to_string());
        first + &boxes.join(&between) + &last
    };
    let mut lines = Vec::new();
    for (row, squares) in squares.chunks(shape.side()).enumerate() {
        if row % shape.box_rows() == 0 {
            lines.push(rule(row > 0, true));
        }
        let boxes = squares.chunks(shape.box_columns());
        let boxes = boxes.map(|squares| squares.iter().map(|square| cell(square, width)).collect());
        lines.push(format!("│{}│", boxes.collect::<Vec<String>>().join("│")));
    }
    lines.push(rule(true, false));
    lines.join("\n")
}

/// Brackets mark a clue, so that it shows without colour too.
fn cell(square: &Square, width: usize) -> String {
    let symbol = centered(&square.symbol, width);
    let look = on(square.tint);
    match (square.is_clue, square.tint) {
        (true, None) if output::has_color() => {
            paint(on(Some(Tint::CLUE)).bold(), &format!(" {symbol} "))
        }
        (true, _) => paint(look.bold(), &format!("[{symbol}]")),
        (false, _) => paint(look, &format!(" {symbol} ")),
    }
}
