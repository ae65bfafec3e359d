//! A filled board, with the layers of a solid side by side.

use anstyle::Style;
use gavotte::tiling::{Puzzle, Tiling};
use svg::Node;
use svg::node::element::{Group, Path};
use unicode_width::UnicodeWidthStr;

use super::ink::{Tint, centered, junction, paint};
use super::sheet::{CELL, Picture, label};

const PALETTE: [Tint; 12] = [
    Tint(0xf4867d, 210),
    Tint(0x7db8f0, 111),
    Tint(0xf9d65c, 221),
    Tint(0x7fcf9a, 114),
    Tint(0xb79cf0, 141),
    Tint(0xf9ac63, 215),
    Tint(0x6fd3d6, 80),
    Tint(0xf5a3cb, 218),
    Tint(0xbfdc6e, 149),
    Tint(0xcfae8e, 180),
    Tint(0xa9b6c6, 146),
    Tint(0xbfe6f5, 153),
];

/// In SVG: how far a piece stays inside its cells, and the radius of its corners.
const GAP: usize = 2;
const RADIUS: usize = 6;

/// A row and a column of the drawing, in which an empty column parts the layers.
type Place = (usize, usize);

pub(crate) struct TilingView {
    rows: usize,
    columns: usize,
    layer_width: usize,
    /// The piece at each place.
    owners: Vec<Option<usize>>,
    pieces: Vec<Piece>,
}

struct Piece {
    places: Vec<Place>,
    label: String,
    tint: Tint,
}

impl TilingView {
    pub(crate) fn new(puzzle: &Puzzle, tiling: &Tiling) -> Self {
        let (rows, layer_width) = (puzzle.rows(), puzzle.columns() + 1);
        let columns = puzzle.layers() * layer_width - 1;
        let mut view = Self {
            rows,
            columns,
            layer_width,
            owners: vec![None; rows * columns],
            pieces: Vec::new(),
        };
        for (placement, numbered) in tiling.placements().iter().zip(tiling.labels()) {
            let cells = placement.cells().iter();
            let places: Vec<Place> = cells
                .map(|cell| (cell.row(), cell.layer() * layer_width + cell.column()))
                .collect();
            let tint = view.free_tint(&places, placement.piece());
            for &(row, column) in &places {
                view.owners[row * columns + column] = Some(view.pieces.len());
            }
            // An outline tells copies apart, unless a piece is drawn in several parts.
            let is_whole = puzzle.layers() == 1 && parts(&places).len() == 1;
            let label = if is_whole { placement.name().into() } else { numbered };
            view.pieces.push(Piece { places, label, tint });
        }
        view
    }

    fn owner(&self, (row, column): Place) -> Option<usize> {
        (row < self.rows && column < self.columns)
            .then(|| self.owners[row * self.columns + column])?
    }

    /// The piece's own colour, or the next that none of its neighbours has.
    fn free_tint(&self, places: &[Place], piece: usize) -> Tint {
        let owners =
            places.iter().flat_map(|&place| around(place)).filter_map(|place| self.owner(place));
        let taken: Vec<Tint> = owners.map(|owner| self.pieces[owner].tint).collect();
        let tint = |step: usize| PALETTE[(piece + step) % PALETTE.len()];
        (0..PALETTE.len()).map(tint).find(|tint| !taken.contains(tint)).unwrap_or(tint(0))
    }

    pub(crate) fn pretty(&self) -> String {
        let width = self.pieces.iter().map(|piece| piece.label.width()).fold(3, usize::max);
        let mut labels = vec![""; self.owners.len()];
        for piece in &self.pieces {
            for (row, column) in piece.label_places() {
                labels[row * self.columns + column] = &piece.label;
            }
        }
        let mut lines = Vec::new();
        for row in 0..=self.rows {
            let (mut edge, mut middle) = (Strip::default(), Strip::default());
            for column in 0..=self.columns {
                let (above, before) = (row.wrapping_sub(1), column.wrapping_sub(1));
                let [corner, up, left, here] =
                    [(above, before), (above, column), (row, before), (row, column)]
                        .map(|place| self.owner(place));
                let arms = [corner != up, left != here, corner != left, up != here];
                let tint = here.map(|owner| self.pieces[owner].tint);
                let inside = |is_wall: bool| tint.filter(|_| !is_wall);
                edge.push(inside(arms.contains(&true)), &junction(arms).to_string());
                edge.push(inside(arms[3]), &if arms[3] { "─" } else { " " }.repeat(width));
                middle.push(inside(arms[1]), if arms[1] { "│" } else { " " });
                let is_hole = row < self.rows && (column + 1) % self.layer_width != 0;
                let text = match here {
                    Some(_) => labels[row * self.columns + column],
                    None if is_hole => "·",
                    None => "",
                };
                middle.push(tint, &centered(text, width));
            }
            lines.extend([edge.finish(), middle.finish()]);
        }
        lines.pop();
        lines.join("\n")
    }

    pub(crate) fn picture(&self) -> Picture {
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
        Picture::new(self.columns * CELL, self.rows * CELL, &Group::new().add(shapes).add(names))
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

impl Piece {
    /// The place nearest the middle of each of its parts.
    fn label_places(&self) -> impl Iterator<Item = Place> {
        parts(&self.places).into_iter().filter_map(|part| {
            let (rows, columns) =
                part.iter().fold((0, 0), |sum, place| (sum.0 + place.0, sum.1 + place.1));
            let distance = |&(row, column): &Place| {
                let [down, across] =
                    [rows.abs_diff(row * part.len()), columns.abs_diff(column * part.len())];
                ((down as u128).pow(2) + (across as u128).pow(2), row, column)
            };
            part.iter().copied().min_by_key(distance)
        })
    }
}

fn around((row, column): Place) -> [Place; 4] {
    [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ]
}

/// The groups of places that touch.
fn parts(places: &[Place]) -> Vec<Vec<Place>> {
    let mut left = std::collections::BTreeSet::from_iter(places.iter().copied());
    let mut parts = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut part, mut done) = (vec![first], 0);
        while let Some(&place) = part.get(done) {
            part.extend(around(place).into_iter().filter(|next| left.remove(next)));
            done += 1;
        }
        parts.push(part);
    }
    parts
}

/// A line of the terminal, as runs of one colour.
#[derive(Default)]
struct Strip(Vec<(Option<Tint>, String)>);

impl Strip {
    fn push(&mut self, tint: Option<Tint>, text: &str) {
        match self.0.last_mut() {
            Some((last, run)) if *last == tint => run.push_str(text),
            _ => self.0.push((tint, text.into())),
        }
    }

    fn finish(self) -> String {
        let runs =
            self.0.iter().map(|(tint, run)| paint(tint.map_or(Style::new(), Tint::style), run));
        runs.collect::<String>().trim_end().into()
    }
}
