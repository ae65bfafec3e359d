//! Puzzles as answers, for `generate` and `sudoku`.

use gavotte::draw::layout::GridView;
use gavotte::sudoku::{Grid, Style};

use super::encoded::{drawn, written};
use super::grids::Rules;
use crate::cli::answer::{Answer, Json};
use crate::cli::flags::Format;

/// Prints a puzzle so that the same flags read it again.
pub(super) struct Printer<'a> {
    pub(super) style: &'a Style,
    pub(super) rules: &'a Rules,
    pub(super) format: Format,
}

impl Printer<'_> {
    pub(super) fn puzzle(&self, puzzle: &Grid, number: Option<u64>) -> Answer {
        let answer = self.show(puzzle, "solved");
        if !self.format.is_drawn() {
            return answer;
        }
        let name = number.map(|number| format!("puzzle {number}: ")).unwrap_or_default();
        answer.headed(&format!("{name}{} clues", puzzle.clue_count()))
    }

    pub(super) fn stopped(&self, so_far: Option<&Grid>) -> Answer {
        let Some(puzzle) = so_far else {
            let words = "stopped: no puzzle so far";
            return Answer::words(self.format, words, Json::status("stopped"));
        };
        let answer = self.show(puzzle, "stopped");
        if self.format == Format::Json {
            return answer;
        }
        let colon = if matches!(answer, Answer::Line(_)) { ":" } else { "" };
        answer.headed(&format!("stopped: {} clues so far{colon}", puzzle.clue_count()))
    }

    /// The puzzle on one line, with its pencil marks, and with its regions unless a flag gives them.
    pub(super) fn line(&self, puzzle: &Grid) -> String {
        let cells = puzzle.marks().map(|marks| self.style.marks_line(marks));
        let cells = cells.unwrap_or_else(|| self.style.line(puzzle));
        match self.rules.own_regions(puzzle) {
            Some(regions) => format!("{cells} {regions}"),
            None => cells,
        }
    }

    fn show(&self, puzzle: &Grid, status: &str) -> Answer {
        let has_clues_only = puzzle.marks().is_none() && self.rules.own_regions(puzzle).is_none();
        match self.format {
            Format::Json => {
                let json = Json::status(status).with("grid", self.line(puzzle));
                json.with("clues", puzzle.clue_count()).into()
            }
            Format::Text if has_clues_only => written(puzzle, self.style, self.format),
            Format::Text | Format::Line => Answer::Line(self.line(puzzle)),
            _ => drawn(&GridView::new(puzzle, self.style), self.format),
        }
    }
}
