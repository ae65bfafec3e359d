//! `gavotte generate`, and the flags for taking clues away, which `sudoku --reduce` has too.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gavotte::Search;
use gavotte::draw::Booklet;
use gavotte::sudoku::{Generator, Grade, Grid, Puzzles, Style, Symmetry};
use xxhash_rust::xxh3::xxh3_64;

use super::encoded::IMPOSSIBLE_RULES;
use super::grids::{GridFlags, Rules};
use super::printer::Printer;
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::output;
use crate::cli::console::progress::{self, Update};
use crate::cli::console::status::Status;
use crate::cli::flags::{Effort, Format, positive};
use crate::cli::puzzle_run::{PuzzleRun, Setup};

const PUZZLES: &str = "Puzzles";
const NOTHING_TO_ADD: &str = "the grid of --from has one solution already, so it is the only \
    puzzle; give --clues to add clues, or use `sudoku --reduce` to take some away";
/// Above this side, proving that the last clues are needed takes very long.
const LARGEST_QUICK_SIDE: usize = 18;
/// With clues in this percentage of its cells, a larger puzzle is made quickly.
const QUICK_CLUES_PERCENT: usize = 60;
/// A booklet waits in memory, and a viewer has to draw all of it. This is 5,000 puzzles of 9x9.
const MAX_BOOKLET_CELLS: u64 = 5000 * 81;

/// Make new sudoku, each with one solution and no clue to spare
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte generate
  gavotte generate --number 1000 --seed 7 --rule anti-knight > puzzles.txt
  gavotte generate --number 24 --difficulty easy --format html > booklet.html")]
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

    /// How to print puzzles; svg and html add the answers [default: pretty on a terminal, text otherwise]
    #[arg(long, help_heading = "Output")]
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

    /// Make puzzles of just this grade; with `sudoku --reduce`, of this grade at most
    #[arg(long, value_name = "GRADE", value_parser = grades())]
    difficulty: Option<Grade>,
}

impl ClueFlags {
    pub(super) fn generator(&self, grid: &Grid) -> Generator {
        let generator = Generator::new(grid).symmetry(self.symmetry.unwrap_or_default());
        let generator = generator.clues(self.clues.unwrap_or(0));
        match self.difficulty {
            Some(grade) => generator.difficulty(grade),
            None => generator,
        }
    }

    /// Under a symmetry clues go up to four at a time, which may pass the number by.
    fn is_exceeded_by(&self, puzzle: &Grid) -> bool {
        let clues_at_a_time = match self.symmetry.unwrap_or_default() {
            Symmetry::None => 1,
            Symmetry::QuarterTurn => 4,
            _ => 2,
        };
        self.clues.is_some_and(|wanted| puzzle.clue_count() >= wanted + clues_at_a_time)
    }
}

/// What has been made so far.
#[derive(Default)]
struct Tally {
    made: u64,
    /// How many have more clues than `--clues` asks.
    above_clues: u64,
    /// The hashes of the puzzles, under `--from`. Only that can leave so few that they repeat.
    distinct: HashSet<u64>,
}

impl Generate {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let rules = self.grid.load(self.from.as_deref().into_iter())?;
        let (start, style) = self.start(&rules)?;
        let mut run = Setup::new(Format::or_default(self.format), &self.effort).alone(1);
        self.check_clues(&start, &mut run)?;
        let number = self.number.get();
        let mut booklet = self.booklet(&start)?;
        let printer = Printer { style: &style, rules: &rules, format: run.format() };
        let generator = self.clues.generator(&start).search(|search| self.equip(search, &run));
        let mut puzzles = generator.puzzles(number)?;
        let mut tally = Tally::default();
        let mut is_stopped = false;
        while let Some(next) = puzzles.next() {
            // Thousands of puzzles may be ready, and drawing them would outlast a stop.
            let is_too_late = booklet.is_some() && run.is_stopped();
            let puzzle = match next {
                Ok(puzzle) if !is_too_late => puzzle,
                _ => {
                    is_stopped = true;
                    break;
                }
            };
            self.count(&puzzle, &start, &mut tally)?;
            match (&mut booklet, puzzles.solution()) {
                (Some(booklet), Some(solution)) => booklet.add(&puzzle, solution, &style),
                _ => run.answer(printer.puzzle(&puzzle, (number > 1).then_some(tally.made))),
            }
        }
        if puzzles.gave_up() {
            return Err(self.out_of_reach(&start));
        }
        self.tell_shortfalls(&tally, &start, &mut run);
        if is_stopped {
            run.end_as(Status::Stopped);
        } else if tally.made == 0 {
            run.end_as(Status::NoSolution);
            run.tell(Message::note(match &self.from {
                Some(file) => format!("{}: the grid has no solution", file.display()),
                None => IMPOSSIBLE_RULES.into(),
            }));
        }
        if let Some(mut booklet) = booklet {
            if is_stopped {
                self.mark_as_stopped(&mut booklet, &puzzles, &style, tally.made);
            } else if tally.made == 0 {
                booklet.set_title("none");
            }
            let is_page = run.format() == Format::Html;
            run.answer(Answer::Line(if is_page { booklet.to_html() } else { booklet.to_svg() }));
        } else if is_stopped {
            run.answer(printer.stopped(puzzles.unfinished()));
        } else if tally.made == 0 {
            run.answer_in_words("none", Json::status("none"));
        }
        run.stats(puzzles.stats());
        Ok(())
    }

    /// Gives the search the run's settings, and a progress bar that counts puzzles.
    fn equip(&self, search: Search, run: &PuzzleRun) -> Search {
        let number = self.number.get();
        run.equip(search).on_progress(move |progress| {
            output::flush();
            let made = progress.count().cloned().unwrap_or_default();
            progress::show(|| Update {
                fraction_done: Some(progress.share_done()),
                time_left: progress.time_left().filter(|_| number > 1),
                found: format!("{made} of {number} puzzles"),
            });
        })
    }

    /// An empty booklet, if the format is one of a booklet.
    fn booklet(&self, start: &Grid) -> Result<Option<Booklet>, Failure> {
        if !matches!(self.format, Some(Format::Svg | Format::Html)) {
            return Ok(None);
        }
        let most = MAX_BOOKLET_CELLS / start.digits().len() as u64;
        if self.number.get() > most {
            let cause =
                format!("one file holds at most {most} puzzles of this size; ask for fewer");
            return Err(Failure::new(cause));
        }
        Ok(Some(Booklet::new("Sudoku")))
    }

    fn mark_as_stopped(&self, booklet: &mut Booklet, puzzles: &Puzzles, style: &Style, made: u64) {
        let mut title = format!("stopped: {made} of {} puzzles", self.number);
        if let (Some(puzzle), Some(solution)) = (puzzles.unfinished(), puzzles.solution()) {
            booklet.add(puzzle, solution, style);
            title += ", and one with clues to spare";
        }
        booklet.set_title(&title);
    }

    /// Counts a new puzzle, or refuses to go on if all of them would be the `start`.
    fn count(&self, puzzle: &Grid, start: &Grid, tally: &mut Tally) -> Result<(), Failure> {
        if self.from.is_some() {
            if puzzle.digits() == start.digits() && self.number.get() > 1 {
                return Err(Failure::new(NOTHING_TO_ADD));
            }
            tally.distinct.insert(xxh3_64(puzzle.digits()));
        }
        tally.made += 1;
        tally.above_clues += u64::from(self.clues.is_exceeded_by(puzzle));
        Ok(())
    }

    fn tell_shortfalls(&self, tally: &Tally, start: &Grid, run: &mut PuzzleRun) {
        let Tally { made, above_clues, distinct } = tally;
        if *above_clues > 0 {
            let cause = "have more clues than --clues asks, since they can spare none";
            run.tell(Message::note(format!("{above_clues} of {made} puzzles {cause}")));
        }
        if self.from.is_none() {
            return;
        }
        let repeats = made - distinct.len() as u64;
        if distinct.contains(&xxh3_64(start.digits())) {
            run.tell(Message::note(NOTHING_TO_ADD));
        } else if repeats > 0 {
            let cause = "repeat an earlier one, since the grid of --from leaves little choice";
            run.tell(Message::note(format!("{repeats} of {made} puzzles {cause}")));
        }
    }

    /// The error for a grade that has not turned up.
    fn out_of_reach(&self, start: &Grid) -> Failure {
        let grade = self.clues.difficulty.expect("only a grade is given up");
        let side = start.shape().side();
        let fix = if self.clues.clues.is_some() {
            "ask for fewer --clues, or another grade"
        } else if self.from.is_some() {
            "the grid of --from may have none"
        } else {
            "this size and these rules may have none"
        };
        Failure::new(format!("no {grade} {side}x{side} puzzle turned up in many tries; {fix}"))
    }

    /// The grid that every puzzle adds its clues to.
    fn start(&self, rules: &Rules) -> Result<(Grid, Style), Failure> {
        let Some(path) = &self.from else {
            let grid = rules.variant.empty_grid(self.side).map_err(Failure::new)?;
            return Ok((grid, rules.variant.style()));
        };
        let (found, _) = rules.lone_puzzle(path, "--from")?;
        Ok((found.clues().clone(), found.puzzle.style().clone()))
    }

    fn check_clues(&self, start: &Grid, run: &mut PuzzleRun) -> Result<(), Failure> {
        let side = start.shape().side();
        let cell_count = side * side;
        if let Some(clues) = self.clues.clues.filter(|&clues| clues > cell_count) {
            let cause = format!("--clues {clues} is more than the {cell_count} cells of the grid");
            return Err(Failure::new(cause));
        }
        let is_searched = matches!(self.clues.difficulty, None | Some(Grade::Expert));
        let has_limit = self.clues.clues.is_some() || self.effort.time_limit.is_some();
        if side > LARGEST_QUICK_SIDE && is_searched && !has_limit {
            let quick = cell_count * QUICK_CLUES_PERCENT / 100;
            run.tell(Message::note(format!(
                "the last clues of a {side}x{side} grid can take hours; --clues {quick} is quick, \
                 and Ctrl-C prints the puzzle so far"
            )));
        }
        Ok(())
    }
}

fn grades() -> impl TypedValueParser<Value = Grade> {
    let names = ["simple", "easy", "intermediate", "expert"];
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn symmetries() -> impl TypedValueParser<Value = Symmetry> {
    let names = ["none", "half-turn", "quarter-turn", "mirror", "diagonal"];
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
