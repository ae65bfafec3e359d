//! A tiling as SVG.

use svg::Node;
use svg::node::element::{Group, Path, Rectangle};
use unicode_width::UnicodeWidthStr;

use super::layout::{Place, TilingView};
use super::picture::{CAPTION_SIZE, CELL, Picture, label};
use crate::tiling::{Puzzle, Tiling};

/// How far a piece stays inside its cells, and the radius of its corners.
const GAP: usize = 2;
const RADIUS: usize = 6;
/// The outline of a cell that stays empty.
const VACANT: &str = "#7b8794";

impl Picture {
    /// The pieces on their board, with the layers of a solid side by side.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n#|#\npiece D\n##".parse()?;
    /// let picture = gavotte::draw::Picture::tiling(&puzzle, &puzzle.solve().unwrap());
    /// assert!(picture.to_string().contains("layer 2"));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// It may, if the tiling is of another puzzle.
    pub fn tiling(puzzle: &Puzzle, tiling: &Tiling) -> Self {
        TilingView::new(puzzle, tiling).picture()
    }
}

impl TilingView {
    fn picture(&self) -> Picture {
        let mut shapes =
            Group::new().set("stroke-width", 2 * RADIUS).set("stroke-linejoin", "round");
        let mut names = Group::new().set("font-weight", "bold");
        for (owner, piece) in self.pieces.iter().enumerate() {
            let outline: String =
                piece.places.iter().map(|&place| self.blocks(owner, place)).collect();
            let tint = piece.tint.to_string();
            shapes.append(Path::new().set("d", outline).set("fill", &*tint).set("stroke", tint));
            let size = (CELL * 4 / 3 / piece.label.width().max(1)).clamp(1, CELL * 2 / 5);
            for (row, column) in piece.label_places() {
                names.append(label(
                    &piece.label,
                    column * CELL + CELL / 2,
                    row * CELL + CELL / 2,
                    size,
                ));
            }
        }
        let (mut content, mut height) = (Group::new().add(shapes).add(names), self.rows * CELL);
        for &(row, column) in &self.vacant {
            let (inset, size) = (2 * GAP, CELL - 4 * GAP);
            let corner =
                Rectangle::new().set("x", column * CELL + inset).set("y", row * CELL + inset);
            let cell = corner.set("width", size).set("height", size).set("rx", RADIUS);
            content.append(
                cell.set("fill", "none").set("stroke", VACANT).set("stroke-dasharray", "4 4"),
            );
        }
        for (layer, caption) in self.captions().iter().enumerate() {
            let middle = (2 * layer + 1) * self.layer_width * CELL / 2 - CELL / 2;
            content.append(label(caption, middle, self.rows * CELL + CELL / 2, CAPTION_SIZE));
            height = self.rows * CELL + CELL * 3 / 4;
        }
        Picture::new(self.columns * CELL, height, &content)
    }

    /// Rectangles that join a cell to those of its piece on the right and below. They are smaller
    /// than the cells by the stroke, which rounds their corners.
    fn blocks(&self, owner: usize, (row, column): Place) -> String {
        let inset = GAP + RADIUS;
        let has = |down, right| self.owner((row + down, column + right)) == Some(owner);
        let block = |down: usize, right: usize| {
            let (x, y) = (column * CELL + inset, row * CELL + inset);
            let [width, height] = [right, down].map(|more| (1 + more) * CELL - 2 * inset);
            format!("M{x} {y}h{width}v{height}h-{width}z")
        };
        match (has(1, 0), has(0, 1)) {
            (true, true) if has(1, 1) => block(1, 1),
            (true, true) => block(1, 0) + &block(0, 1),
            (down, right) => block(down.into(), right.into()),
        }
    }
}
