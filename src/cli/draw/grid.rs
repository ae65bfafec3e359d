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

impl Edge {
    fn upright(self) -> &'static str {
        match self {
            Self::Open => " ",
            Self::Window => "┊",
            Self::Wall => "│",
        }
    }

    fn level(self) -> &'static str {
        match self {
            Self::Open => " ",
            Self::Window => "┈",
            Self::Wall => "─",
        }
    }
}

/// The cells of a grid, row by row.
struct Squares {
    side: usize,
    squares: Vec<Square>,
}

pub(crate) fn grid(view: &GridView) -> String {
    let side = view.side();
    let squares = Squares { side, squares: view.squares() };
    let shows_marks = view.solution.is_none() && view.clues.marks().is_some();
    let widths = squares.widths(shows_marks);
    // A line that parts no cells takes no room.
    let has_line_before = |column| (0..side).any(|row| squares.before(row, column) != Edge::Open);
    let has_line_above = |row| (0..side).any(|column| squares.above(row, column) != Edge::Open);
    let is_drawn: Vec<bool> = (0..=side).map(has_line_before).collect();
    let mut lines = Vec::new();
    for row in 0..=side {
        let mut edge = String::new();
        let mut middle = String::new();
        for (column, &is_drawn) in is_drawn.iter().enumerate() {
            if is_drawn {
                edge += squares.corner(row, column);
                middle += squares.before(row, column).upright();
            }
            if let Some(&width) = widths.get(column) {
                edge += &squares.above(row, column).level().repeat(width + 2);
                middle.extend(squares.at(row, column).map(|square| cell(view, square, width)));
            }
        }
        if has_line_above(row) {
            lines.push(edge);
        }
        if row < side {
            lines.push(middle);
        }
    }
    lines.extend(legend(view));
    lines.join("\n")
}

impl Squares {
    fn at(&self, row: usize, column: usize) -> Option<&Square> {
        (row < self.side && column < self.side).then(|| &self.squares[row * self.side + column])
    }

    /// The width of each column. Only pencil marks make them differ.
    fn widths(&self, shows_marks: bool) -> Vec<usize> {
        let mut widths = vec![1; self.side];
        for (index, square) in self.squares.iter().enumerate() {
            let width = &mut widths[index % self.side];
            *width = text(square).width().max(*width);
        }
        if !shows_marks {
            let widest = widths.iter().copied().fold(1, usize::max);
            widths.fill(widest);
        }
        widths
    }

    fn before(&self, row: usize, column: usize) -> Edge {
        between(self.at(row, column.wrapping_sub(1)), self.at(row, column))
    }

    fn above(&self, row: usize, column: usize) -> Edge {
        between(self.at(row.wrapping_sub(1), column), self.at(row, column))
    }

    /// The character at the top left of a cell.
    fn corner(&self, row: usize, column: usize) -> &'static str {
        let up = self.before(row.wrapping_sub(1), column);
        let down = self.before(row, column);
        let left = self.above(row, column.wrapping_sub(1));
        let right = self.above(row, column);
        let arms = [up, down, left, right];
        if arms.contains(&Edge::Wall) {
            junction(arms.map(|arm| arm == Edge::Wall))
        } else if [up, down] == [Edge::Window; 2] {
            Edge::Window.upright()
        } else if [left, right] == [Edge::Window; 2] {
            Edge::Window.level()
        } else {
            junction(arms.map(|arm| arm == Edge::Window))
        }
    }
}

/// What parts two cells, either of which may be outside the grid.
fn between(one: Option<&Square>, other: Option<&Square>) -> Edge {
    match (one, other) {
        (None, None) => Edge::Open,
        (Some(one), Some(other)) if one.region == other.region => {
            if one.window == other.window {
                Edge::Open
            } else {
                Edge::Window
            }
        }
        _ => Edge::Wall,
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
    let text = centered(&text(square), width);
    if let Some(fault) = square.fault {
        return marked(fault, &text);
    }
    let look = on(square.tint);
    if !matches!(square.content, Content::Clue(_)) {
        paint(look, &format!(" {text} "))
    } else if view.solution.is_none() {
        paint(look.bold(), &format!(" {text} "))
    } else if square.tint.is_none() && output::has_color() {
        paint(on(Some(Tint::CLUE)).bold(), &format!(" {text} "))
    } else {
        paint(look.bold(), &format!("[{text}]"))
    }
}

fn marked(fault: Fault, text: &str) -> String {
    let sign = if fault == Fault::Mend { '*' } else { '!' };
    paint(on(Some(fault.tint())).bold(), &format!("{sign}{text}{sign}"))
}

fn legend(view: &GridView) -> Vec<String> {
    let mut lines = Vec::new();
    let scale = view.scale();
    if output::has_color() && !scale.is_empty() {
        let swatch = |(weight, tint)| paint(on(Some(tint)), &format!(" ×{weight} "));
        lines.push(scale.into_iter().map(swatch).collect());
    }
    for fault in view.faults() {
        lines.push(format!("{} {}", marked(fault, " "), fault.meaning()));
    }
    lines.extend(view.caption());
    lines
}
