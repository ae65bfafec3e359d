//! A sudoku as a problem: how its solutions are shown, and what is said when there is none.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use gavotte::draw::layout::GridView;
use gavotte::draw::replay::GridNarrator;
use gavotte::sudoku::{self, Cell, Encoding, Grid, Style, Weights};
use gavotte::{OptionId, Search, Solution};
use serde_json::json;

use super::grids::{Found, Place};
use crate::cli::answer::{Answer, Json};
use crate::cli::ask::{self, Provable, Subject};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::signals;
use crate::cli::draw;
use crate::cli::flags::Format;
use crate::cli::jobs::JobFlags;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(super) const IMPOSSIBLE_RULES: &str = "no grid obeys these rules, whatever its clues";
/// How long a note on a `none` may take to find that the rules are to blame.
const GLANCE: Duration = Duration::from_millis(200);

/// A puzzle as a problem. With weights it is a target sudoku.
pub(super) struct Encoded {
    /// A puzzle that a shortcut has refuted never needs it.
    encoding: OnceLock<Encoding>,
    pub(super) clues: Grid,
    pub(super) style: Style,
    pub(super) place: Place,
    /// Whether a `none` comes with its conflict.
    pub(super) says_why: bool,
    weights: Option<Weights>,
    has_impossible_rules: bool,
}

impl Encoded {
    pub(super) fn new(found: &Found) -> Self {
        Self {
            encoding: OnceLock::new(),
            clues: found.clues().clone(),
            style: found.puzzle.style().clone(),
            place: found.place(),
            says_why: false,
            weights: None,
            has_impossible_rules: false,
        }
    }

    pub(super) fn weighted(found: &Found, weights: Weights) -> Result<Self, sudoku::Error> {
        let encoding = Encoding::weighted(found.clues(), &weights)?.into();
        Ok(Self { encoding, weights: Some(weights), ..Self::new(found) })
    }

    pub(super) fn encoding(&self) -> &Encoding {
        self.encoding.get_or_init(|| Encoding::new(&self.clues))
    }

    /// The puzzle's search. If no grid obeys its rules, every option is ruled out beforehand.
    pub(super) fn search(&mut self, run: &PuzzleRun, long: &JobFlags) -> Result<Search, Failure> {
        let refutation = self.clues.refute_rules(|search| run.equip(search))?;
        self.has_impossible_rules = *refutation.so_far();
        let problem = self.encoding().problem();
        if self.has_impossible_rules {
            let options = (0..problem.option_count()).map(OptionId::new);
            return Ok(options.fold(problem.search(), Search::forbid));
        }
        Ok(long.with_checkpoint(problem.search()))
    }

    pub(super) fn narrator(&self) -> GridNarrator<'_> {
        let weights = self.weights.as_ref();
        let view = GridView { weights, ..GridView::new(&self.clues, &self.style) };
        GridNarrator::new(self.encoding(), view)
    }

    /// Answers a question, and proves the answer for the whole grid.
    pub(super) fn with_proof(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        question: Provable,
        prefix: &Path,
    ) -> Result<(), Halt> {
        ask::with_proof(run, search, self, question, |claim, run| {
            self.encoding().prove(claim, prefix, |search| run.equip(search))
        })
    }

    pub(super) fn emit_dlx(&self, run: &mut PuzzleRun) {
        run.answer(Answer::Block(self.encoding().to_dlx().trim_end().into()));
    }

    fn rules_are_to_blame(&self) -> bool {
        if self.has_impossible_rules {
            return true;
        }
        let Ok(blank) = blank(&self.clues) else { return false };
        let at_a_glance = |search: Search| search.time_limit(GLANCE).cancel_token(signals::token());
        blank.refute_rules(at_a_glance).is_ok_and(|outcome| *outcome.so_far())
    }

    /// A `none` with the cells that are to blame.
    fn answer_why(&self, run: &mut PuzzleRun, words: &str, json: Json) -> Option<Answer> {
        let outcome = self.clues.why(|search| run.equip(search)).ok()?;
        run.stats(outcome.stats());
        let found = outcome.so_far().as_ref()?;
        let is_minimal = outcome.stop().is_none();
        let conflict = found.cells();
        let mends = found.mends();
        let mut lines = vec![words.to_owned()];
        if !conflict.is_empty() {
            lines.push(format!("conflicting clues: {}", names(conflict).join(" ")));
            lines.push(match mends {
                [] if is_minimal => "no single removal gives a solution".into(),
                _ => format!("mended by removing one of: {}", names(mends).join(" ")),
            });
        }
        if !is_minimal {
            let caveat = "stopped early, so some clues may be to spare and some mends missing";
            lines.push(caveat.into());
        }
        let view = GridView { conflict, mends, ..GridView::new(&self.clues, &self.style) };
        Some(match run.format() {
            Format::Json => {
                let conflict = json!({"cells": names(conflict), "minimal": is_minimal});
                json.with("mends", names(mends)).with("conflict", conflict).into()
            }
            Format::Svg if !is_minimal => drawn(&view, Format::Svg).headed("none; stopped early"),
            Format::Svg => drawn(&view, Format::Svg).headed(words),
            Format::Pretty => drawn(&view, Format::Pretty).headed(&lines.join("\n")),
            Format::Text => Answer::Block(lines.join("\n")),
            Format::Line | Format::Html => Answer::Line(lines.join("; ")),
        })
    }
}

impl Subject for Encoded {
    fn show(&self, solution: &Solution, format: Format) -> Answer {
        let grid = self.encoding().grid(solution);
        match format {
            Format::Pretty | Format::Svg => {
                let clues = GridView::new(&self.clues, &self.style);
                let weights = self.weights.as_ref();
                drawn(&GridView { solution: Some(&grid), weights, ..clues }, format)
            }
            // The judge's format is the score alone.
            Format::Text if self.weights.is_some() => Answer::Line(String::new()),
            _ => written(&grid, &self.style, format),
        }
    }

    fn describe(&self, solution: &Solution, json: Json) -> Json {
        json.with("grid", self.style.line(&self.encoding().grid(solution)))
    }

    fn answer_none(&self, run: &mut PuzzleRun, words: &str, mut json: Json) {
        let clashes = self.clues.clashes();
        let mut faulty = self.clues.cells_without_digit();
        if !clashes.is_empty() {
            let pairs = clashes.iter().map(|&(first, second)| names(&[first, second]));
            json = json.with("clashes", Vec::from_iter(pairs));
        }
        if !faulty.is_empty() {
            json = json.with("without_digit", names(&faulty));
        }
        if self.says_why {
            if let Some(answer) = self.answer_why(run, words, json.clone()) {
                return run.answer(answer);
            }
            run.tell(Message::note("stopped before a conflict was found"));
        }
        let format = run.format();
        if !format.is_drawn() {
            return run.answer_in_words(words, json);
        }
        faulty.extend(clashes.iter().flat_map(|&(first, second)| [first, second]));
        let view = GridView { conflict: &faulty, ..GridView::new(&self.clues, &self.style) };
        run.answer(drawn(&view, format).headed(words));
    }

    fn obstacle(&self) -> Option<String> {
        let side = self.clues.shape().side();
        let clash = |(first, second): (Cell, Cell)| {
            let digit = self.clues.digits()[first.row() * side + first.column()];
            format!("{first} and {second} both hold {}", self.style.symbol(digit))
        };
        let clashes = Vec::from_iter(self.clues.clashes().into_iter().map(clash)).join("; ");
        let starved = names(&self.clues.cells_without_digit()).join(", ");
        let mut causes = Vec::new();
        if !clashes.is_empty() {
            causes.push(format!("the clues clash: {clashes}"));
        }
        if !starved.is_empty() {
            causes.push(format!("the pencil marks leave no digit for {starved}"));
        }
        if self.rules_are_to_blame() {
            causes.push(IMPOSSIBLE_RULES.into());
        }
        if causes.is_empty() {
            return None;
        }
        Some(format!("{}: {}", self.place, causes.join("; ")))
    }
}

/// A grid in a format that is not drawn.
pub(super) fn written(grid: &Grid, style: &Style, format: Format) -> Answer {
    match format {
        Format::Text if style.has_rows() => Answer::Block(style.text(grid)),
        Format::Text => Answer::Line(style.text(grid)),
        _ => Answer::Line(style.line(grid)),
    }
}

/// A grid in a format that is drawn.
pub(super) fn drawn(view: &GridView, format: Format) -> Answer {
    match format {
        Format::Svg => Answer::Picture(view.picture()),
        _ => Answer::Block(draw::grid(view)),
    }
}

/// An empty grid of the same rules.
fn blank(grid: &Grid) -> Result<Grid, sudoku::Error> {
    let mut blank = Grid::new(grid.shape(), vec![0; grid.digits().len()])?;
    if let Some(regions) = grid.regions() {
        blank = blank.with_regions(regions.clone())?;
    }
    grid.rules().try_fold(blank, Grid::with_rule)
}

fn names(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(Cell::to_string).collect()
}
