//! A solved sudoku, with its clues marked and its weights shaded.

use anstyle::Style as Look;
use gavotte::sudoku::{Grid, Style, Weights};
use svg::Node;
use svg::node::element::{Circle, Group, Path, Rectangle};
use unicode_width::UnicodeWidthStr;

use super::ink::{Tint, centered, junction, paint};
use super::sheet::{CELL, INK, Picture, label};
use crate::cli::console::output;

/// From the lightest weight to the heaviest.
const SHADES: [Tint; 8] = [
    Tint(0xfffbeb, 231),
    Tint(0xfef3c7, 230),
    Tint(0xfde9a2, 229),
    Tint(0xfddc7f, 222),
    Tint(0xfcc862, 221),
    Tint(0xfbb04e, 215),
    Tint(0xf89448, 209),
    Tint(0xf4744a, 203),
];
const CLUE: Tint = Tint(0xe2e8f0, 253);
const DIAGONAL: Tint = Tint(0xdbeafe, 153);
/// The colour of the digits that were not clues.
const PENCIL: &str = "#1d4ed8";

pub(crate) struct GridView<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) clues: &'a Grid,
    pub(crate) style: &'a Style,
    pub(crate) weights: Option<&'a Weights>,
}

struct Square {
    symbol: String,
    is_clue: bool,
    tint: Option<Tint>,
}

impl GridView<'_> {
    fn squares(&self) -> Vec<Square> {
        let (side, shades) = (self.grid.shape().side(), self.weights.map(shades));
        let digits = self.grid.digits().iter().zip(self.clues.digits());
        let square = |(index, (&digit, &clue)): (usize, (&u8, &u8))| {
            let (row, column) = (index / side, index % side);
            let is_diagonal =
                self.grid.has_diagonals() && (row == column || row + column == side - 1);
            let tint = match &shades {
                Some(shades) => Some(shades[index]),
                None if is_diagonal => Some(DIAGONAL),
                None => None,
            };
            let (symbol, is_clue) = (self.style.symbol(digit), clue != 0);
            Square { symbol, is_clue, tint }
        };
        digits.enumerate().map(square).collect()
    }

    pub(crate) fn pretty(&self) -> String {
        let (shape, squares) = (self.grid.shape(), self.squares());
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
            let boxes =
                boxes.map(|squares| squares.iter().map(|square| square.pretty(width)).collect());
            lines.push(format!("│{}│", boxes.collect::<Vec<String>>().join("│")));
        }
        lines.push(rule(true, false));
        lines.join("\n")
    }

    pub(crate) fn picture(&self) -> Picture {
        let (shape, side) = (self.grid.shape(), self.grid.shape().side());
        let (mut ground, mut digits) = (Group::new(), Group::new());
        for (index, square) in self.squares().into_iter().enumerate() {
            let (x, y) = (index % side * CELL, index / side * CELL);
            let (middle_x, middle_y) = (x + CELL / 2, y + CELL / 2);
            if let Some(tint) = square.tint {
                let cell = Rectangle::new().set("x", x).set("y", y).set("fill", tint.to_string());
                ground.append(cell.set("width", CELL).set("height", CELL));
            }
            let text = label(&square.symbol, middle_x, middle_y, CELL / 2);
            if square.is_clue {
                let disc =
                    Circle::new().set("cx", middle_x).set("cy", middle_y).set("r", CELL * 3 / 8);
                let (fill, ink) = match self.weights {
                    Some(_) => (INK.into(), "white"),
                    None => (CLUE.to_string(), INK),
                };
                digits.append(disc.set("fill", fill));
                digits.append(text.set("font-weight", "bold").set("fill", ink));
            } else {
                digits.append(text.set("fill", if self.weights.is_some() { INK } else { PENCIL }));
            }
        }
        let content = ground
            .add(lines(side, 1, 1).set("stroke-opacity", 0.25))
            .add(lines(side, shape.box_rows(), shape.box_columns()).set("stroke-width", 2))
            .add(digits);
        Picture::new(side * CELL, side * CELL, &content)
    }
}

impl Square {
    /// Brackets mark a clue, so that it shows without colour too.
    fn pretty(&self, width: usize) -> String {
        let symbol = centered(&self.symbol, width);
        let look = self.tint.map_or(Look::new(), Tint::style);
        match (self.is_clue, self.tint) {
            (true, None) if output::has_color() => {
                paint(CLUE.style().bold(), &format!(" {symbol} "))
            }
            (true, _) => paint(look.bold(), &format!("[{symbol}]")),
            (false, _) => paint(look, &format!(" {symbol} ")),
        }
    }
}

/// Each cell's shade, by where its weight lies between the least and the greatest.
fn shades(weights: &Weights) -> Vec<Tint> {
    let values = || weights.values().iter().copied().map(f64::from);
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
    let scale = (SHADES.len() - 1) as f64 / (most - least).max(1.0);
    values().map(|value| SHADES[((value - least) * scale).round() as usize]).collect()
}

/// The lines after every so many rows and columns, and around the grid.
fn lines(side: usize, rows: usize, columns: usize) -> Path {
    let end = side * CELL;
    let across = (0..=end).step_by(rows * CELL).map(|y| format!("M0 {y}H{end}"));
    let down = (0..=end).step_by(columns * CELL).map(|x| format!("M{x} 0V{end}"));
    let path = Path::new().set("d", across.chain(down).collect::<String>());
    path.set("stroke", INK).set("stroke-linecap", "square")
}
