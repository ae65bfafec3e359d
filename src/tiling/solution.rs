//! A filled board.

use std::sync::Arc;
use std::{fmt, iter, mem};

use super::placements::{Kind, Placements};
use super::space::{self, Extent};
use super::{Cell, Lattice, Puzzle};

/// One piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    name: Arc<str>,
    cells: Vec<Cell>,
}

impl Placement {
    pub(super) fn new(puzzle: &Puzzle, piece: usize, cells: Vec<Cell>) -> Self {
        Self { piece, name: puzzle.pieces[piece].name.clone(), cells }
    }

    /// The piece's place in the puzzle, from 0.
    pub fn piece(&self) -> usize {
        self.piece
    }

    /// The piece's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cells that it covers, by layer, row and column.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// A board filled with pieces.
///
/// It prints as the board was drawn, with the name of a piece in each cell. Several copies of a
/// piece are numbered, and cells are spaced unless every name is one character.
///
/// ```
/// let puzzle: gavotte::tiling::Puzzle = "board\n##.\n.##\npiece D any\n##".parse()?;
/// let tiling = puzzle.solve().unwrap();
/// assert_eq!(tiling.to_string(), "D1 D1 .\n.  D2 D2");
/// assert_eq!(tiling.placements()[1].cells()[0].to_string(), "r2c2");
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    lattice: Lattice,
    extent: Extent,
    placements: Vec<Placement>,
    empty_cells: Vec<Cell>,
}

impl Tiling {
    pub(super) fn new(
        puzzle: &Puzzle,
        all: &Placements,
        chosen: impl Iterator<Item = u32>,
    ) -> Self {
        let mut empty_cells = Vec::new();
        let mut laid = Vec::new();
        for placement in chosen {
            let cells = puzzle.board.cells(all.cells(placement));
            if all.is_gap(placement) {
                empty_cells.extend(cells);
            } else {
                laid.push((all.kind(placement), cells));
            }
        }
        empty_cells.sort_unstable();
        laid.sort_unstable();

        let mut placements = Vec::with_capacity(laid.len());
        for copies in laid.chunk_by_mut(|(one, _), (other, _)| one == other) {
            let (kind, _) = copies[0];
            for (piece, (_, cells)) in owners(puzzle, &all.kinds[kind]).zip(copies) {
                placements.push(Placement::new(puzzle, piece, mem::take(cells)));
            }
        }
        for (piece, points) in &all.in_place {
            let cells = points.iter().map(|&point| puzzle.board.cell_at(point));
            placements.push(Placement::new(puzzle, *piece, cells.collect()));
        }
        placements.sort_unstable_by_key(|placement| (placement.piece, placement.cells[0]));
        Self { lattice: puzzle.lattice(), extent: puzzle.board.extent, placements, empty_cells }
    }

    /// The pieces on the board, in the order of the puzzle, and copies by their first cells.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// The cells drawn as `?` that no piece covers. They print as `.`.
    ///
    /// ```
    /// let puzzle: gavotte::tiling::Puzzle = "board\n#??\npiece D\n##".parse()?;
    /// let tiling = puzzle.solve().unwrap();
    /// assert_eq!(tiling.to_string(), "DD.");
    /// assert_eq!(tiling.empty_cells()[0].to_string(), "r1c3");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn empty_cells(&self) -> &[Cell] {
        &self.empty_cells
    }

    /// What is printed in the cells of each placement. No two are the same.
    pub fn labels(&self) -> Vec<String> {
        // `D1` could be a piece of that name, or the first copy of `D`. No name has a colon.
        let ends_in_digit =
            |placed: &Placement| placed.name.ends_with(|c: char| c.is_ascii_digit());
        let joint = if self.placements.iter().any(ends_in_digit) { ":" } else { "" };
        let mut labels = Vec::new();
        for copies in self.placements.chunk_by(|one, other| one.piece == other.piece) {
            let name = copies[0].name();
            match copies.len() {
                1 => labels.push(name.into()),
                count => labels.extend((1..=count).map(|copy| format!("{name}{joint}{copy}"))),
            }
        }
        labels
    }

    /// A row of hexagons, each of which is as wide as two columns of the drawing.
    fn hex_row(&self, row: usize, marks: &[&str], width: usize) -> String {
        let cells = self.placements.iter().flat_map(Placement::cells);
        let any_cell = cells.chain(&self.empty_cells).next();
        let parity = any_cell.map_or(0, |cell| cell.row() + cell.column());
        let first_column = (parity + row) % 2;
        let half = (width + 1).div_ceil(2);
        let whole = 2 * half;
        let marks = marks.iter().skip(first_column).step_by(2);
        let hexagons: String = marks.map(|mark| format!("{mark:whole$}")).collect();
        " ".repeat(first_column * half) + &hexagons
    }
}

/// The piece of each copy of a kind. Each piece gets the copies that it must have, and then each
/// in turn as many more as it may.
fn owners(puzzle: &Puzzle, kind: &Kind) -> impl Iterator<Item = usize> {
    let quotas = kind.pieces.iter().map(|&piece| (piece, puzzle.pieces[piece].quota));
    let due = quotas.clone().flat_map(|(piece, quota)| iter::repeat_n(piece, quota.low));
    let spare = quotas.flat_map(|(piece, quota)| iter::repeat_n(piece, quota.high - quota.low));
    due.chain(spare)
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [layers, rows, columns] = self.extent;
        let labels = self.labels();
        let mut marks = vec!["."; layers * rows * columns];
        for (placement, label) in self.placements.iter().zip(&labels) {
            let points = placement.cells.iter().map(|cell| cell.point);
            for place in points.filter_map(|point| space::index_in(self.extent, point)) {
                marks[place] = label;
            }
        }
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
        let gap = if width == 1 { "" } else { " " };
        let row_of_layer = |row: usize, layer: usize| {
            let marks = &marks[(layer * rows + row) * columns..][..columns];
            if self.lattice == Lattice::Hex {
                return self.hex_row(row, marks, width);
            }
            Vec::from_iter(marks.iter().map(|mark| format!("{mark:width$}"))).join(gap)
        };
        let line = |row: usize| {
            let parts = Vec::from_iter((0..layers).map(|layer| row_of_layer(row, layer)));
            parts.join(&format!("{gap}|{gap}")).trim_end().to_owned()
        };
        f.write_str(&Vec::from_iter((0..rows).map(line)).join("\n"))
    }
}
