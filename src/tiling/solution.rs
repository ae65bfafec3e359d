//! A filled board.

use std::fmt;
use std::sync::Arc;

use super::placements::Placements;
use super::space::{self, Extent};
use super::{Cell, Puzzle};

/// One piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: usize,
    name: Arc<str>,
    cells: Vec<Cell>,
}

impl Placement {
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
/// It prints as the board was drawn, with the name of a piece in each cell. Several copies of a piece
/// are numbered, and cells are spaced unless every name is one character.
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
        let with_cells = |placement| {
            let cells = all.cells(placement).iter().map(|&cell| puzzle.board.cell(cell));
            let mut cells: Vec<Cell> = cells.collect();
            cells.sort_unstable();
            (all.kind(placement), cells)
        };
        let (gaps, chosen): (Vec<_>, Vec<_>) = chosen.partition(|&one| all.is_gap(one));
        let mut empty_cells = Vec::from_iter(gaps.into_iter().flat_map(|gap| with_cells(gap).1));
        empty_cells.sort_unstable();
        let mut chosen: Vec<_> = chosen.into_iter().map(with_cells).collect();
        chosen.sort_unstable();

        // Pieces of one shape each get the copies that they must have, and then the rest in turn.
        let mut placements = Vec::with_capacity(chosen.len());
        for copies in chosen.chunk_by_mut(|one, other| one.0 == other.0) {
            let pieces = all.kinds[copies[0].0]
                .pieces
                .iter()
                .map(|&piece| (piece, puzzle.pieces[piece].quota));
            let due =
                pieces.clone().flat_map(|(piece, quota)| std::iter::repeat_n(piece, quota.low));
            let spare = pieces
                .flat_map(|(piece, quota)| std::iter::repeat_n(piece, quota.high - quota.low));
            placements.extend(due.chain(spare).zip(copies).map(|(piece, (_, cells))| Placement {
                piece,
                name: puzzle.pieces[piece].name.clone(),
                cells: std::mem::take(cells),
            }));
        }
        placements.extend(all.in_place.iter().map(|&(piece, ref points)| Placement {
            piece,
            name: puzzle.pieces[piece].name.clone(),
            cells: points.iter().map(|&point| puzzle.board.cell_at(point)).collect(),
        }));
        placements.sort_unstable_by_key(|placement| (placement.piece, placement.cells[0]));
        let extent = puzzle.board.extent;
        Self { extent, placements, empty_cells }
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
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([layers, rows, columns], labels) = (self.extent, self.labels());
        let mut marks = vec!["."; layers * rows * columns];
        for (placement, label) in self.placements.iter().zip(&labels) {
            let places =
                placement.cells.iter().filter_map(|cell| space::index_in(self.extent, cell.point));
            places.for_each(|place| marks[place] = label);
        }
        let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
        let (gap, bar) = if width == 1 { ("", "|") } else { (" ", " | ") };
        let row = |row: usize| {
            let layer = |layer: usize| {
                let marks = marks[(layer * rows + row) * columns..][..columns].iter();
                Vec::from_iter(marks.map(|mark| format!("{mark:width$}"))).join(gap)
            };
            Vec::from_iter((0..layers).map(layer)).join(bar).trim_end().to_owned()
        };
        f.write_str(&Vec::from_iter((0..rows).map(row)).join("\n"))
    }
}
