//! A sudoku in a terminal.

use gavotte::draw::layout::{Content, Fault, GridView, Square, Tint};
use unicode_width::UnicodeWidthStr;

use super::ink::{centered, junction, on, paint};
use crate::cli::console::output;

/// What parts two cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Open,
    Window,
    Wall,
}

struct Canvas {
    side: usize,
    squares: Vec<Square>,
}

pub(crate) fn grid(view: &GridView) -> String {
    let canvas = Canvas { side: view.side(), squares: view.squares() };
    let side = canvas.side;
    let widths = canvas.widths(view.solution.is_none() && view.clues.marks().is_some());
    // A line that parts no cells takes no room.
    let is_drawn = Vec::from_iter(
        (0..=side).map(|column| (0..side).any(|row| canvas.before(row, column) != Edge::Open)),
    );
    let mut lines = Vec::new();
    for row in 0..=side {
        let (mut edge, mut middle) = (String::new(), String::new());
        for column in 0..=side {
            if is_drawn[column] {
                edge.push(canvas.corner(row, column));
                middle.push([' ', '┊', '│'][canvas.before(row, column) as usize]);
            }
            if let Some(&width) = widths.get(column) {
                edge += &[" ", "┈", "─"][canvas.above(row, column) as usize].repeat(width + 2);
                middle.extend(canvas.at(row, column).map(|square| cell(view, square, width)));
            }
        }
        let is_parted = (0..side).any(|column| canvas.above(row, column) != Edge::Open);
        lines.extend(is_parted.then_some(edge).into_iter().chain((row < side).then_some(middle)));
    }
    lines.extend(legend(view));
    lines.join("\n")
}

impl Canvas {
    fn at(&self, row: usize, column: usize) -> Option<&Square> {
        (row < self.side && column < self.side).then(|| &self.squares[row * self.side + column])
    }

    /// The width of each column. Only pencil marks make them differ.
    fn widths(&self, has_marks: bool) -> Vec<usize> {
        let widest = |first: usize, step: usize| {
            let squares = self.squares[first..].iter().step_by(step);
            squares.map(|square| text(square).width()).fold(1, usize::max)
        };
        match has_marks {
            true => (0..self.side).map(|column| widest(column, self.side)).collect(),
            false => vec![widest(0, 1); self.side],
        }
    }

    fn before(&self, row: usize, column: usize) -> Edge {
        between(self.at(row, column.wrapping_sub(1)), self.at(row, column))
    }

    fn above(&self, row: usize, column: usize) -> Edge {
        between(self.at(row.wrapping_sub(1), column), self.at(row, column))
    }

    /// The character at the top left of a cell.
    fn corner(&self, row: usize, column: usize) -> char {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let [up, down] = [up, row].map(|row| self.before(row, column));
        let [left, right] = [left, column].map(|column| self.above(row, column));
        let arms = [up, down, left, right];
        match (arms.contains(&Edge::Wall), up == down, left == right) {
            (false, true, _) if up == Edge::Window => '┊',
            (false, _, true) if left == Edge::Window => '┈',
            (false, ..) => junction(arms.map(|arm| arm == Edge::Window)),
            (true, ..) => junction(arms.map(|arm| arm == Edge::Wall)),
        }
    }
}

fn between(one: Option<&Square>, other: Option<&Square>) -> Edge {
    let [one, other] =
        [one, other].map(|at| at.map(|square| (square.region, square.window)).unzip());
    match (one.0 == other.0, one.1 == other.1) {
        (false, _) => Edge::Wall,
        (true, false) => Edge::Window,
        (true, true) => Edge::Open,
    }
}

fn text(square: &Square) -> String {
    match &square.content {
        Content::Blank => "·".into(),
        Content::Clue(symbol) | Content::Found(symbol) => symbol.clone(),
        Content::Marks(places) => places.iter().flatten().collect(),
    }
}

/// Signs on both sides mark a fault, or a clue in a solution, so that it shows without colour too.
fn cell(view: &GridView, square: &Square, width: usize) -> String {
    let (text, look) = (centered(&text(square), width), on(square.tint));
    match (square.fault, &square.content, view.solution) {
        (Some(fault), ..) => marked(fault, &text),
        (_, Content::Clue(_), Some(_)) if square.tint.is_none() && output::has_color() => {
            paint(on(Some(Tint::CLUE)).bold(), &format!(" {text} "))
        }
        (_, Content::Clue(_), Some(_)) => paint(look.bold(), &format!("[{text}]")),
        (_, Content::Clue(_), None) => paint(look.bold(), &format!(" {text} ")),
        _ => paint(look, &format!(" {text} ")),
    }
}

fn marked(fault: Fault, text: &str) -> String {
    let sign = if fault == Fault::Mend { '*' } else { '!' };
    paint(on(Some(fault.tint())).bold(), &format!("{sign}{text}{sign}"))
}

fn legend(view: &GridView) -> impl Iterator<Item = String> {
    let swatch = |(weight, tint)| paint(on(Some(tint)), &format!(" ×{weight} "));
    let scale: String = view.scale().into_iter().map(swatch).collect();
    let scale = (output::has_color() && !scale.is_empty()).then_some(scale);
    let faults = view.faults().map(|fault| format!("{} {}", marked(fault, " "), fault.meaning()));
    scale.into_iter().chain(faults).chain(view.caption())
}
