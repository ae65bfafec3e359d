//! `gavotte generate`, and what `sudoku` shares with it: taking clues away, and printing a puzzle.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gavotte::draw::layout::GridView;
use gavotte::sudoku::{Generator, Grid, Style, Symmetry};
use xxhash_rust::xxh3::xxh3_64;

use super::encoded::{IMPOSSIBLE_RULES, drawn};
use super::grids::{GridFlags, Rules};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::output;
use crate::cli::console::progress::{self, Reading};
use crate::cli::console::status::Status;
use crate::cli::flags::{Effort, Format, positive};
use crate::cli::puzzle_run::{Plan, PuzzleRun};

const PUZZLES: &str = "Puzzles";
const NOTHING_TO_ADD: &str = "the grid of --from has one solution already, so it is the only \
    puzzle; give --clues to add clues, or use `sudoku --reduce` to take some away";
/// Above this side, proving that the last clues are needed takes very long.
const LARGEST_QUICK_SIDE: usize = 18;

/// Make new sudoku, each with one solution and no clue to spare
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte generate
  gavotte generate --number 1000 --seed 7 --rule anti-knight > puzzles.txt
  gavotte generate --number 6 --symmetry half-turn --clues 30 --format svg > sheet.svg")]
#[command(mut_arg("seed", |seed| seed.help("Make the same puzzles for the same N [default: each run differs]")))]
#[command(mut_arg("time_limit", |limit| limit.help("Stop after this long, and print what is made")))]
pub(super) struct Generate {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value = "1", help_heading = PUZZLES)]
    #[arg(value_parser = positive::<NonZeroU64>)]
    number: NonZeroU64,

    /// The number of rows and of digits [default: 9]
    #[arg(long, value_name = "N", value_parser = positive::<usize>, help_heading = PUZZLES)]
    side: Option<usize>,

    /// Start from this grid: every puzzle keeps its clues, pencil marks and regions
    #[arg(long, value_name = "FILE", conflicts_with = "side", help_heading = PUZZLES)]
    from: Option<PathBuf>,

    #[command(flatten)]
    clues: ClueFlags,

    #[command(flatten)]
    grid: GridFlags,

    /// How to print puzzles [default: pretty on a terminal, text otherwise]
    #[arg(long, value_parser = Format::without_html(), help_heading = "Output")]
    format: Option<Format>,

    #[command(flatten)]
    effort: Effort,
}

/// Which clues may go.
#[derive(Args, Debug)]
#[command(next_help_heading = PUZZLES)]
pub(super) struct ClueFlags {
    /// Take clues away symmetrically
    #[arg(long, value_name = "NAME", value_parser = symmetries())]
    symmetry: Option<Symmetry>,

    /// Stop taking clues away at N, for easier puzzles
    #[arg(long, value_name = "N")]
    clues: Option<usize>,
}

impl ClueFlags {
    pub(super) fn generator(&self, grid: &Grid) -> Generator {
        let generator = Generator::new(grid).symmetry(self.symmetry.unwrap_or_default());
        generator.clues(self.clues.unwrap_or(0))
    }

    /// Under a symmetry clues go up to four at a time, which may pass the number by.
    fn is_exceeded_by(&self, puzzle: &Grid) -> bool {
        let slack = match self.symmetry.unwrap_or_default() {
            Symmetry::None => 0,
            Symmetry::QuarterTurn => 3,
            _ => 1,
        };
        self.clues.is_some_and(|wanted| puzzle.clue_count() > wanted + slack)
    }
}

impl Generate {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let rules = self.grid.load(self.from.as_deref().into_iter())?;
        let (start, style) = self.start(&rules)?;
        let mut run = Plan::new(Format::or_default(self.format), &self.effort).alone(1);
        self.check_clues(&start, &mut run)?;
        let number = self.number.get();
        let generator = self.clues.generator(&start).search(|search| {
            run.equip(search, 1).on_progress(move |progress| {
                output::flush();
                progress::show(|| Reading {
                    share_done: Some(progress.share_done()),
                    time_left: progress.time_left().filter(|_| number > 1),
                    found: format!(
                        "{} of {number} puzzles",
                        progress.count().cloned().unwrap_or_default()
                    ),
                });
            })
        });
        let printer = Printer { style: &style, rules: &rules, format: run.format() };
        let mut puzzles = generator.puzzles(number)?;
        let (mut made, mut needed_more) = (0, 0);
        // Only a grid to start from can leave so few puzzles that they repeat by design.
        let mut distinct = HashSet::new();
        let mut is_stopped = false;
        for puzzle in puzzles.by_ref() {
            let Ok(puzzle) = puzzle else {
                is_stopped = true;
                break;
            };
            if self.from.is_some() {
                if puzzle.clue_count() == start.clue_count() && number > 1 {
                    return Err(Failure::new(NOTHING_TO_ADD));
                }
                distinct.insert(xxh3_64(puzzle.digits()));
            }
            made += 1;
            needed_more += u64::from(self.clues.is_exceeded_by(&puzzle));
            run.answer(printer.puzzle(&puzzle, (number > 1).then_some(made)));
        }
        if needed_more > 0 {
            let cause = "have more clues than --clues asks, since they can spare none";
            run.tell(Message::note(format!("{needed_more} of {made} puzzles {cause}")));
        }
        if self.from.is_some() {
            let repeats = made - distinct.len() as u64;
            if distinct.contains(&xxh3_64(start.digits())) {
                run.tell(Message::note(NOTHING_TO_ADD));
            } else if repeats > 0 {
                let cause = "repeat an earlier one, since the grid of --from leaves little choice";
                run.tell(Message::note(format!("{repeats} of {made} puzzles {cause}")));
            }
        }
        if is_stopped {
            run.end_as(Status::Stopped);
            run.answer(printer.stopped(puzzles.unfinished()));
        } else if made == 0 {
            run.end_as(Status::NoSolution);
            run.answer(Answer::words(run.format(), "none", Json::status("none")));
            run.tell(Message::note(match &self.from {
                Some(file) => format!("{}: the grid has no solution", file.display()),
                None => IMPOSSIBLE_RULES.into(),
            }));
        }
        run.stats(puzzles.stats());
        Ok(())
    }

    /// The grid that every puzzle adds its clues to.
    fn start(&self, rules: &Rules) -> Result<(Grid, Style), Failure> {
        let Some(path) = &self.from else {
            let grid = rules.variant.empty_grid(self.side).map_err(Failure::new)?;
            return Ok((grid, rules.variant.style()));
        };
        let (found, _) = rules.lone_puzzle(path, false, "--from")?;
        Ok((found.clues().clone(), found.puzzle.style().clone()))
    }

    fn check_clues(&self, start: &Grid, run: &mut PuzzleRun) -> Result<(), Failure> {
        let (side, cells) = (start.shape().side(), start.digits().len());
        match self.clues.clues {
            Some(clues) if clues > cells => {
                let cause = format!("--clues {clues} is more than the {cells} cells of the grid");
                return Err(Failure::new(cause));
            }
            None if side > LARGEST_QUICK_SIDE && self.effort.time_limit.is_none() => {
                run.tell(Message::note(format!(
                    "the last clues of a {side}x{side} grid can take hours; --clues {} is quick, and Ctrl-C prints the puzzle so far",
                    cells * 3 / 5
                )));
            }
            _ => {}
        }
        Ok(())
    }
}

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
        let (answer, clues) = (self.show(puzzle, "stopped"), puzzle.clue_count());
        match answer {
            _ if self.format == Format::Json => answer,
            Answer::Line(_) => answer.headed(&format!("stopped: {clues} clues so far:")),
            _ => answer.headed(&format!("stopped: {clues} clues so far")),
        }
    }

    /// With its pencil marks, and with its regions unless a flag gives them.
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
            Format::Pretty | Format::Svg => drawn(&GridView::new(puzzle, self.style), self.format),
            Format::Json => {
                let json = Json::status(status).with("grid", self.line(puzzle));
                json.with("clues", puzzle.clue_count()).into()
            }
            Format::Text if has_clues_only && self.style.has_rows() => {
                Answer::Block(self.style.text(puzzle))
            }
            Format::Text if has_clues_only => Answer::Line(self.style.text(puzzle)),
            Format::Text | Format::Line | Format::Html => Answer::Line(self.line(puzzle)),
        }
    }
}

fn symmetries() -> impl TypedValueParser<Value = Symmetry> {
    let names = ["none", "half-turn", "quarter-turn", "mirror", "diagonal"];
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
