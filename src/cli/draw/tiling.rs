//! A tiling in a terminal.

use gavotte::draw::layout::{TilingView, Tint};
use gavotte::tiling::{Puzzle, Tiling};
use unicode_width::UnicodeWidthStr;

use super::ink::{centered, junction, on, paint};

pub(crate) fn tiling(puzzle: &Puzzle, tiling: &Tiling) -> String {
    let view = &TilingView::new(puzzle, tiling);
    let width = view.pieces.iter().map(|piece| piece.label.width()).fold(3, usize::max);
    let mut labels = vec![""; view.rows * view.columns];
    for piece in &view.pieces {
        for (row, column) in piece.label_places() {
            labels[row * view.columns + column] = &piece.label;
        }
    }
    let mut lines = Vec::new();
    for row in 0..=view.rows {
        let (mut edge, mut middle) = (Strip::default(), Strip::default());
        for column in 0..=view.columns {
            let (above, before) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let [corner, up, left, here] =
                [(above, before), (above, column), (row, before), (row, column)]
                    .map(|place| view.owner(place));
            let arms = [corner != up, left != here, corner != left, up != here];
            let tint = here.map(|owner| view.pieces[owner].tint);
            let inside = |is_wall: bool| tint.filter(|_| !is_wall);
            edge.push(inside(arms.contains(&true)), &junction(arms).to_string());
            edge.push(inside(arms[3]), &if arms[3] { "─" } else { " " }.repeat(width));
            middle.push(inside(arms[1]), if arms[1] { "│" } else { " " });
            let is_hole = row < view.rows && (column + 1) % view.layer_width != 0;
            let text = match here {
                Some(_) => labels[row * view.columns + column],
                None if view.vacant.contains(&(row, column)) => "□",
                None if is_hole => "·",
                None => "",
            };
            middle.push(tint, &centered(text, width));
        }
        lines.extend([edge.finish(), middle.finish()]);
    }
    lines.pop();
    lines.extend(captions(view, width));
    lines.join("\n")
}

/// The line under a solid whose cells are so wide.
fn captions(view: &TilingView, width: usize) -> Option<String> {
    let step = view.layer_width * (width + 1);
    let spaced = |caption: &String| format!("{:step$}", centered(caption, step - width));
    let line: String = view.captions().iter().map(spaced).collect();
    (!line.is_empty()).then(|| line.trim_end().into())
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
        let runs = self.0.iter().map(|(tint, run)| paint(on(*tint), run));
        runs.collect::<String>().trim_end().into()
    }
}
