//! Hexagons and triangles, with lines between the pieces.

use gavotte::draw::layout::{PieceView, Place, TilingView};
use unicode_width::UnicodeWidthStr;

use super::VACANT;
use super::canvas::{Canvas, Spot};

/// How the cells of one lattice are drawn.
pub(super) struct Stamps {
    /// The terminal's lines for each row, and its columns for each column.
    pitch: usize,
    /// The columns of the drawing from one cell of a row to the next.
    columns_per_cell: usize,
    /// One for each way that a cell can face.
    stamps: &'static [Stamp],
}

struct Stamp {
    /// A dot is inside the cell. A digit is on the side with that number, clockwise from the top.
    lines: &'static [&'static str],
    /// What each side is drawn with.
    walls: &'static [&'static str],
    label: LabelRoom,
}

/// Where a label stands in a stamp.
struct LabelRoom {
    line: usize,
    column: usize,
    width: usize,
}

/// A floor is at the foot of its line, so what is above it keeps its colour.
const FLOOR: &str = "_";

#[rustfmt::skip]
pub(super) const HEXAGONS: Stamps = Stamps {
    pitch: 2,
    columns_per_cell: 2,
    stamps: &[Stamp {
        lines: &[
            " 5.0 ",
            "4...1",
            " 3.2 ",
        ],
        walls: &["╲", "│", "╱", "╲", "│", "╱"],
        label: LabelRoom { line: 1, column: 1, width: 3 },
    }],
};

#[rustfmt::skip]
pub(super) const TRIANGLES: Stamps = Stamps {
    pitch: 3,
    columns_per_cell: 1,
    stamps: &[
        Stamp {
            lines: &[
                "      ",
                "  20  ",
                " 2..0 ",
                "211110",
            ],
            walls: &["╲", FLOOR, "╱"],
            label: LabelRoom { line: 2, column: 2, width: 2 },
        },
        Stamp {
            lines: &[
                " 0000 ",
                "2....1",
                " 2..1 ",
                "  21  ",
            ],
            walls: &[FLOOR, "╱", "╲"],
            label: LabelRoom { line: 1, column: 1, width: 4 },
        },
    ],
};

struct Drawing<'a> {
    view: &'a TilingView,
    stamps: &'a Stamps,
}

pub(super) fn draw<'a>(view: &'a TilingView, stamps: &'a Stamps) -> Canvas<'a> {
    let drawing = Drawing { view, stamps };
    let mut canvas = Canvas::default();
    for piece in &view.pieces {
        for &place in &piece.places {
            drawing.fill(&mut canvas, place, piece);
        }
    }
    let places = || view.pieces.iter().flat_map(|piece| &piece.places);
    for &place in places() {
        for ((line, column), _) in drawing.walls(place).filter(|&(_, wall)| wall == FLOOR) {
            // A floor reaches under the ends of the slanting walls, where those are not drawn.
            for column in column - 1..=column + 1 {
                canvas.write((line, column), FLOOR);
            }
        }
    }
    for &place in places() {
        for (spot, wall) in drawing.walls(place).filter(|&(_, wall)| wall != FLOOR) {
            canvas.write(spot, wall);
            canvas.fill(spot, None);
        }
    }
    for &place in &view.vacant {
        let (spot, width) = drawing.room_in_cell(place);
        canvas.write_centered(spot, width, VACANT);
    }
    for piece in &view.pieces {
        for part in &piece.parts {
            drawing.write_label(&mut canvas, part, &piece.label);
        }
    }
    canvas
}

impl<'a> Drawing<'a> {
    fn stamp(&self, place: Place) -> &'static Stamp {
        &self.stamps.stamps[self.view.board.facing(place)]
    }

    fn corner(&self, (row, column): Place) -> Spot {
        (row * self.stamps.pitch, column * self.stamps.pitch)
    }

    /// Each character of a cell's stamp but the spaces, and where it falls.
    fn marks(&self, place: Place) -> impl Iterator<Item = (Spot, char)> {
        let (top, left) = self.corner(place);
        let lines = (top..).zip(self.stamp(place).lines);
        let marks = lines.flat_map(move |(line, marks)| {
            (left..).zip(marks.chars()).map(move |(column, mark)| ((line, column), mark))
        });
        marks.filter(|&(_, mark)| mark != ' ')
    }

    /// The spots that part a cell from other pieces and from the outside, and what stands on each.
    fn walls(&self, place: Place) -> impl Iterator<Item = (Spot, &'static str)> {
        self.marks(place).filter_map(move |(spot, mark)| {
            let side = mark.to_digit(10)? as usize;
            let beyond = self.view.board.neighbours(place).nth(side)?;
            let is_wall = self.view.owner(beyond) != self.view.owner(place);
            is_wall.then(|| (spot, self.stamp(place).walls[side]))
        })
    }

    fn fill(&self, canvas: &mut Canvas, place: Place, piece: &PieceView) {
        let (top, _) = self.corner(place);
        // A floor along the top belongs to the cell above.
        let has_floor_on_top = self.stamp(place).walls[0] == FLOOR;
        let walls = Vec::from_iter(self.walls(place).map(|(spot, _)| spot));
        for ((line, column), mark) in self.marks(place) {
            // Colour in the tip of a hexagon would stick out like a spike.
            let is_tip = mark == '.'
                && walls.contains(&(line, column - 1))
                && walls.contains(&(line, column + 1));
            let is_above = has_floor_on_top && line == top;
            if !is_tip && !is_above {
                canvas.fill((line, column), Some(piece.tint));
            }
        }
    }

    /// Where a label inside one cell starts, and how wide it can be.
    fn room_in_cell(&self, place: Place) -> (Spot, usize) {
        let (top, left) = self.corner(place);
        let LabelRoom { line, column, width } = self.stamp(place).label;
        ((top + line, left + column), width)
    }

    /// Writes a label as near the middle of `part` as it fits. One that fits nowhere is cut short.
    fn write_label(&self, canvas: &mut Canvas<'a>, part: &[Place], label: &'a str) {
        let wanted = label.width();
        let rooms = part.iter().map(|&place| self.room_in_row(place, wanted));
        let Some((spot, width)) = rooms.min_by_key(|&(_, width)| wanted.saturating_sub(width))
        else {
            return;
        };
        if wanted <= width {
            return canvas.write_centered(spot, width, label);
        }
        let starts = label.char_indices().map(|(end, _)| &label[..end]);
        let start = starts.take_while(|start| start.width() < width).last().unwrap_or("");
        let (line, column) = spot;
        canvas.write(spot, start);
        canvas.write((line, column + start.width()), "…");
    }

    /// The room in a cell, stretched over the cells of its piece on the right until it is as wide as
    /// `wanted`, or they end.
    fn room_in_row(&self, place: Place, wanted: usize) -> (Spot, usize) {
        let ((line, left), mut width) = self.room_in_cell(place);
        let mut last = place;
        while width < wanted {
            let next = (last.0, last.1 + self.stamps.columns_per_cell);
            if self.view.owner(next) != self.view.owner(place) {
                break;
            }
            last = next;
            // The last mark on the line is the wall that ends the room.
            let on_line = self.marks(next).filter(|&((other, _), _)| other == line);
            width = on_line.last().map_or(width, |((_, wall), _)| wall - left);
        }
        ((line, left), width)
    }
}
