//! A solved sudoku, with its clues marked and its weights shaded.

use super::Tint;
use crate::sudoku::{Grid, Style, Weights};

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
const DIAGONAL: Tint = Tint(0xdbeafe, 153);

pub struct GridView<'a> {
    pub grid: &'a Grid,
    pub clues: &'a Grid,
    pub style: &'a Style,
    pub weights: Option<&'a Weights>,
}

pub struct Square {
    pub symbol: String,
    pub is_clue: bool,
    pub tint: Option<Tint>,
}

impl GridView<'_> {
    pub fn squares(&self) -> Vec<Square> {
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
}

/// Each cell's shade, by where its weight lies between the least and the greatest.
fn shades(weights: &Weights) -> Vec<Tint> {
    let values = || weights.values().iter().copied().map(f64::from);
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
    let scale = (SHADES.len() - 1) as f64 / (most - least).max(1.0);
    values().map(|value| SHADES[((value - least) * scale).round() as usize]).collect()
}
