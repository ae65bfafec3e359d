//! A sudoku as SVG.

use svg::Node;
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::layout::{Content, GridView, Square, Tint};
use super::picture::{CAPTION_SIZE, CELL, INK, Picture, label};

/// The colour of the digits that were not clues.
const PENCIL: &str = "#1d4ed8";
/// The height of a line under the grid, and of the patch of colour in it.
const LINE: usize = 32;
const SWATCH: usize = 22;

impl GridView<'_> {
    /// The grid, with its legend under it.
    pub fn picture(&self) -> Picture {
        let (side, squares) = (self.side(), self.squares());
        let (mut ground, mut digits) = (Group::new(), Group::new());
        for (index, square) in squares.iter().enumerate() {
            let (x, y) = (index % side * CELL, index / side * CELL);
            if let Some(tint) = square.tint {
                ground.append(patch(x, y, CELL, CELL, tint));
            }
            self.write(&mut digits, square, x, y);
        }
        let end = side * CELL;
        let lines = (1..side).map(|line| format!("M0 {0}H{end}M{0} 0V{end}", line * CELL));
        ground.append(stroke(lines.collect()).set("stroke-opacity", 0.25));
        // The shades of weights take the place of the tints that show these rules.
        let windows = walls(&squares, side, |square| square.window);
        let diagonals = format!("M0 0L{end} {end}M0 {end}L{end} 0");
        let has_diagonals = self.weights.is_some() && self.clues.has_diagonals();
        let dashed = windows + if has_diagonals { &diagonals } else { "" };
        if !dashed.is_empty() {
            ground.append(stroke(dashed).set("stroke-dasharray", "3 5").set("stroke-opacity", 0.7));
        }
        let frame = walls(&squares, side, |square| square.region) + &format!("M0 0H{end}V{end}H0z");
        let mut content = ground.add(stroke(frame).set("stroke-width", 2)).add(digits);

        let legend = self.legend();
        let height = end + legend.len() * LINE;
        for (number, line) in legend.into_iter().enumerate() {
            content.append(line.set("transform", format!("translate(0 {})", end + number * LINE)));
        }
        Picture::new(end, height, &content)
    }

    fn write(&self, digits: &mut Group, square: &Square, x: usize, y: usize) {
        let (middle_x, middle_y) = (x + CELL / 2, y + CELL / 2);
        let text = |symbol| label(symbol, middle_x, middle_y, CELL / 2);
        let is_shaded = self.weights.is_some();
        match &square.content {
            Content::Blank => {}
            Content::Found(symbol) => {
                digits.append(text(symbol).set("fill", if is_shaded { INK } else { PENCIL }));
            }
            Content::Clue(symbol) => {
                if self.solution.is_some() {
                    let fill = if is_shaded { INK.into() } else { Tint::CLUE.to_string() };
                    let disc = Circle::new().set("cx", middle_x).set("cy", middle_y);
                    digits.append(disc.set("r", CELL * 3 / 8).set("fill", fill));
                }
                let ink = if is_shaded { "white" } else { INK };
                digits.append(text(symbol).set("font-weight", "bold").set("fill", ink));
            }
            Content::Marks(places) => {
                let columns = (places.len() - 1).isqrt() + 1;
                let (step, rows) = ((CELL - 4) / columns, places.len().div_ceil(columns));
                let at = |middle: usize, place, of| middle + step * place - step * (of - 1) / 2;
                for (place, symbol) in places.iter().enumerate() {
                    let Some(symbol) = symbol else { continue };
                    let x = at(middle_x, place % columns, columns);
                    let y = at(middle_y, place / columns, rows);
                    digits.append(label(&symbol.to_string(), x, y, step - 1).set("fill", PENCIL));
                }
            }
        }
    }

    /// Its lines, each drawn as if it were the first.
    fn legend(&self) -> Vec<Group> {
        let (width, top) = (self.side() * CELL, LINE - SWATCH);
        let text = |words: &str, x| label(words, x, top + SWATCH / 2, CAPTION_SIZE);
        let mut lines = Vec::new();
        let scale = self.scale();
        if !scale.is_empty() {
            let step = (width / scale.len()).min(2 * CELL);
            let mut line = Group::new();
            for (place, &(weight, tint)) in scale.iter().enumerate() {
                let x = (width - step * scale.len()) / 2 + place * step;
                let words = format!("×{weight}");
                let size = (step * 3 / 2 / words.chars().count()).min(CAPTION_SIZE);
                line.append(patch(x, top, step, SWATCH, tint));
                line.append(label(&words, x + step / 2, top + SWATCH / 2, size));
            }
            lines.push(line);
        }
        for fault in self.faults() {
            let size = (width * 2 / 32).min(CAPTION_SIZE);
            let words = label(fault.meaning(), SWATCH + 8, top + SWATCH / 2, size);
            let swatch = patch(0, top, SWATCH, SWATCH, fault.tint());
            lines.push(Group::new().add(swatch).add(words.set("text-anchor", "start")));
        }
        lines.extend(self.caption().map(|rules| Group::new().add(text(&rules, width / 2))));
        lines
    }
}

fn patch(x: usize, y: usize, width: usize, height: usize, tint: Tint) -> Rectangle {
    let corner = Rectangle::new().set("x", x).set("y", y);
    corner.set("width", width).set("height", height).set("fill", tint.to_string())
}

fn stroke(path: String) -> Path {
    let path = Path::new().set("d", path).set("fill", "none");
    path.set("stroke", INK).set("stroke-linecap", "square")
}

/// The path of the edges between cells of different parts.
fn walls<T: PartialEq>(squares: &[Square], side: usize, part: impl Fn(&Square) -> T) -> String {
    let mut path = String::new();
    for (index, square) in squares.iter().enumerate() {
        let (x, y) = (index % side * CELL, index / side * CELL);
        if x > 0 && part(&squares[index - 1]) != part(square) {
            path += &format!("M{x} {y}v{CELL}");
        }
        if y > 0 && part(&squares[index - side]) != part(square) {
            path += &format!("M{x} {y}h{CELL}");
        }
    }
    path
}
