//! A sudoku as SVG.

use svg::Node;
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::layout::{Content, GridView, Square, Tint};
use super::picture::{CAPTION_SIZE, CELL, INK, Picture, label, size_to_fit};

/// The colour of the digits that were not clues.
const PENCIL: &str = "#1d4ed8";
/// The height of a line under the grid, and of the patch of colour in it.
const LINE: usize = 32;
const SWATCH: usize = 22;
const SPACE_AFTER_SWATCH: usize = 8;
const DIGIT_SIZE: usize = CELL / 2;
/// The radius of the disc that sets a clue off in a solution.
const DISC: usize = CELL * 3 / 8;
/// The side of the square that a cell's pencil marks share.
const MARKS: usize = CELL - 4;
/// The meaning of a fault is about this many times as wide as its letters are high.
const FAULT_WIDTH_IN_EMS: usize = 16;

impl GridView<'_> {
    /// The grid, with its legend under it.
    pub fn picture(&self) -> Picture {
        let side = self.side();
        let squares = self.squares();
        let mut content = Group::new();
        let mut digits = Group::new();
        for (index, square) in squares.iter().enumerate() {
            let (x, y) = corner(index, side);
            if let Some(tint) = square.tint {
                content.append(patch(x, y, CELL, CELL, tint));
            }
            self.write(&mut digits, square, x + CELL / 2, y + CELL / 2);
        }
        for lines in self.lines(&squares) {
            content.append(lines);
        }
        content.append(digits);

        let mut height = side * CELL;
        for line in self.legend() {
            content.append(line.set("transform", format!("translate(0 {height})")));
            height += LINE;
        }
        Picture::new(side * CELL, height, &content)
    }

    /// The thin lines between cells, the dashed ones of extra rules, and the thick ones of regions.
    fn lines(&self, squares: &[Square]) -> Vec<Path> {
        let side = self.side();
        let end = side * CELL;
        let thin = (1..side).map(|line| format!("M0 {0}H{end}M{0} 0V{end}", line * CELL));
        let mut lines = vec![stroke(thin.collect()).set("stroke-opacity", 0.25)];
        let mut dashed = walls(squares, side, |square| square.window);
        // The shades of weights take the place of the tint that shows the diagonals.
        if self.weights.is_some() && self.clues.has_diagonals() {
            dashed += &format!("M0 0L{end} {end}M0 {end}L{end} 0");
        }
        if !dashed.is_empty() {
            lines.push(stroke(dashed).set("stroke-dasharray", "3 5").set("stroke-opacity", 0.7));
        }
        let thick = walls(squares, side, |square| square.region) + &format!("M0 0H{end}V{end}H0z");
        lines.push(stroke(thick).set("stroke-width", 2));
        lines
    }

    /// Writes what stands in the square whose middle is at `x` and `y`.
    fn write(&self, digits: &mut Group, square: &Square, x: usize, y: usize) {
        let text = |symbol| label(symbol, x, y, DIGIT_SIZE);
        let is_shaded = self.weights.is_some();
        match &square.content {
            Content::Blank => {}
            Content::Found(symbol) => {
                digits.append(text(symbol).set("fill", if is_shaded { INK } else { PENCIL }));
            }
            Content::Clue(symbol) => {
                if self.solution.is_some() {
                    let fill = if is_shaded { INK.into() } else { Tint::CLUE.to_string() };
                    let disc = Circle::new().set("cx", x).set("cy", y).set("r", DISC);
                    digits.append(disc.set("fill", fill));
                }
                let ink = if is_shaded { "white" } else { INK };
                digits.append(text(symbol).set("font-weight", "bold").set("fill", ink));
            }
            Content::Marks(places) => write_marks(digits, places, x, y),
        }
    }

    /// The lines of the legend, each drawn as if it were the first.
    fn legend(&self) -> Vec<Group> {
        let width = self.side() * CELL;
        let top = LINE - SWATCH;
        let middle = top + SWATCH / 2;
        let mut lines = Vec::new();
        let scale = self.scale();
        if !scale.is_empty() {
            let step = (width / scale.len()).min(2 * CELL);
            let left = (width - step * scale.len()) / 2;
            let mut line = Group::new();
            for (place, &(weight, tint)) in scale.iter().enumerate() {
                let x = left + place * step;
                let words = format!("×{weight}");
                let size = size_to_fit(step, words.chars().count()).min(CAPTION_SIZE);
                line.append(patch(x, top, step, SWATCH, tint));
                line.append(label(&words, x + step / 2, middle, size));
            }
            lines.push(line);
        }
        for fault in self.faults() {
            let size = (width / FAULT_WIDTH_IN_EMS).min(CAPTION_SIZE);
            let words = label(fault.meaning(), SWATCH + SPACE_AFTER_SWATCH, middle, size);
            let swatch = patch(0, top, SWATCH, SWATCH, fault.tint());
            lines.push(Group::new().add(swatch).add(words.set("text-anchor", "start")));
        }
        if let Some(rules) = self.caption() {
            lines.push(Group::new().add(label(&rules, width / 2, middle, CAPTION_SIZE)));
        }
        lines
    }
}

/// The top left corner of the cell with this index.
fn corner(index: usize, side: usize) -> (usize, usize) {
    (index % side * CELL, index / side * CELL)
}

/// Writes pencil marks in rows round the middle of a cell, each digit always in the same place.
fn write_marks(digits: &mut Group, places: &[Option<char>], middle_x: usize, middle_y: usize) {
    let columns = (places.len() - 1).isqrt() + 1;
    let rows = places.len().div_ceil(columns);
    let step = MARKS / columns;
    let left = middle_x - step * (columns - 1) / 2;
    let top = middle_y - step * (rows - 1) / 2;
    for (place, symbol) in places.iter().enumerate() {
        let Some(symbol) = symbol else { continue };
        let x = left + place % columns * step;
        let y = top + place / columns * step;
        digits.append(label(&symbol.to_string(), x, y, step - 1).set("fill", PENCIL));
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
        let (x, y) = corner(index, side);
        if x > 0 && part(&squares[index - 1]) != part(square) {
            path += &format!("M{x} {y}v{CELL}");
        }
        if y > 0 && part(&squares[index - side]) != part(square) {
            path += &format!("M{x} {y}h{CELL}");
        }
    }
    path
}
