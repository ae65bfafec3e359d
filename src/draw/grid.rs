//! A sudoku as SVG.

use svg::Node;
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::layout::{GridView, Tint};
use super::picture::{CELL, INK, Picture, label};

/// The colour of the digits that were not clues.
const PENCIL: &str = "#1d4ed8";

impl GridView<'_> {
    /// The grid, drawn.
    pub fn picture(&self) -> Picture {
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
                    None => (Tint::CLUE.to_string(), INK),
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

/// The lines after every so many rows and columns, and around the grid.
fn lines(side: usize, rows: usize, columns: usize) -> Path {
    let end = side * CELL;
    let across = (0..=end).step_by(rows * CELL).map(|y| format!("M0 {y}H{end}"));
    let down = (0..=end).step_by(columns * CELL).map(|x| format!("M{x} 0V{end}"));
    let path = Path::new().set("d", across.chain(down).collect::<String>());
    path.set("stroke", INK).set("stroke-linecap", "square")
}
