//! `gavotte sudoku`

use clap::Args;
use gavotte::draw::layout::GridView;
use gavotte::{Goal, Search};

use super::encoded::{Encoded, drawn, refuted};
use super::generate::{ClueFlags, Printer};
use super::grids::{Found, GridFlags, Rules};
use super::lists::{Asked, Lists};
use crate::cli::answer::{Answer, Json};
use crate::cli::ask;
use crate::cli::batch::{Batch, Feed, Shortcut};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Format, Many, Memo, QUESTION};
use crate::cli::jobs::{JobFlags, Question, Reading};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// Solve sudoku of any side from 4 to 36, in any common layout
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte sudoku puzzles/16x16.txt
  gavotte sudoku --unique --keep-going collection.csv
  gavotte sudoku --why --rule anti-knight draft.txt
  gavotte sudoku --format svg puzzles/16x16.txt > solution.svg")]
#[command(mut_group("ClueFlags", |clues| clues.requires("reduce")))]
pub(super) struct Sudoku {
    #[command(flatten)]
    common: Common,

    /// Print `unique`, `multiple` or `none`
    #[arg(long, group = "question", conflicts_with = "limit", help_heading = QUESTION)]
    unique: bool,

    #[command(flatten)]
    many: Many,

    /// Print the puzzle less all clues that it can spare
    #[arg(long, group = "question", help_heading = QUESTION)]
    reduce: bool,

    /// Print for each cell the digits that it has in some solution
    #[arg(long, group = "question", help_heading = QUESTION)]
    candidates: bool,

    /// With `none`, name the clues that are to blame
    #[arg(long, conflicts_with_all = ["count", "estimate", "emit_dlx"], help_heading = QUESTION)]
    why: bool,

    /// Estimate the count and the time that it would take, in about a second
    #[arg(long, conflicts_with_all = ["unique", "all", "reduce", "candidates", "limit", "JobFlags"])]
    #[arg(help_heading = QUESTION)]
    estimate: bool,

    /// Print the problem in Knuth's format, instead of solving it
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["estimate", "format", "echo", "JobFlags"])]
    emit_dlx: bool,

    /// Print each answer after its puzzle, on one line
    #[arg(long, help_heading = "Output")]
    echo: bool,

    #[command(flatten)]
    memo: Memo,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    clues: ClueFlags,

    #[command(flatten)]
    long: JobFlags,
}

impl Sudoku {
    pub(super) fn run(mut self) -> Result<(), Failure> {
        if self.unique || self.many.count || self.estimate {
            self.common.format().refuse_svg("a count or a verdict")?;
        }
        if self.echo {
            self.common.format = Some(match self.common.format {
                Some(Format::Json) => Format::Json,
                None | Some(Format::Text | Format::Line) => Format::Line,
                Some(_) => return Err(Failure::new("--echo needs --format text, line or json")),
            });
        }
        self.long.require(self.many.count, "--count")?;
        let rules = self.grid.load(self.common.files())?;
        let batch = Batch::new(&self.common, self.many.all);
        let Some(flag) = self.long.flag() else {
            let say = |found: &Found, is_solvable, turn: &mut PuzzleRun| {
                self.say_beside_shortcut(found, &rules, is_solvable, turn)
            };
            let lists = self.asked().and_then(|asked| Lists::new(&say, asked, &self.common.effort));
            let shortcut = lists.as_ref().map(|lists| lists as &dyn Shortcut<Found>);
            let read = |feed: &dyn Feed<Found>| rules.read(self.common.files(), false, feed);
            batch.spread(read, shortcut, |found, turn| self.answer(found, &rules, turn));
            return Ok(());
        };
        self.long.require(self.common.files().count() == 1, "a single puzzle")?;
        let puzzles = self.common.files().map(|path| rules.lone_puzzle(path, false, flag));
        batch.one_by_one(puzzles, |(found, text), turn| match self.long.splits() {
            true => Ok(self.split(found, &rules, text, turn)?),
            false => self.answer(found, &rules, turn),
        });
        Ok(())
    }

    /// The question, if it is one that the shortcut for lists can answer.
    fn asked(&self) -> Option<Asked> {
        let is_other = self.many.all || self.reduce || self.candidates || self.why;
        if is_other || self.estimate || self.emit_dlx || self.common.format().is_drawn() {
            None
        } else if self.many.count {
            Some(Asked::Count { limit: self.many.limit() })
        } else {
            Some(if self.unique { Asked::Unique } else { Asked::First })
        }
    }

    fn say_beside_shortcut(
        &self,
        found: &Found,
        rules: &Rules,
        is_solvable: bool,
        turn: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        let printer = self.begin(found, rules, turn);
        if is_solvable {
            self.note_doubt(found, turn);
            return Ok(());
        }
        let subject = Encoded::new(found, None).map_err(Failure::new)?;
        self.ask(found, &subject, refuted()?, &printer, turn.without_stats())
    }

    /// Says how a turn is to name its puzzle.
    fn begin<'a>(&self, found: &'a Found, rules: &'a Rules, turn: &mut PuzzleRun) -> Printer<'a> {
        let printer = Printer { style: found.puzzle.style(), rules, format: turn.format() };
        turn.file = self.common.name_among_files(&found.file);
        turn.echo = self.echo.then(|| printer.line(found.clues()));
        printer
    }

    fn note_doubt(&self, found: &Found, turn: &mut PuzzleRun) {
        if let Some(doubt) = found.puzzle.note().filter(|_| !self.unique && !self.many.count) {
            turn.tell(Message::note(format!("{}: {doubt}", found.place())));
        }
    }

    fn answer(&self, found: &Found, rules: &Rules, turn: &mut PuzzleRun) -> Result<(), Halt> {
        let printer = self.begin(found, rules, turn);
        let mut subject = Encoded::new(found, None).map_err(Failure::new)?;
        subject.says_why = self.why;
        if self.emit_dlx {
            subject.emit_dlx(turn);
            return Ok(());
        }
        let search = self.memo.apply(subject.search(turn, &self.long)?);
        self.ask(found, &subject, search, &printer, turn)
    }

    fn ask(
        &self,
        found: &Found,
        subject: &Encoded,
        search: Search,
        printer: &Printer,
        turn: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        if self.estimate {
            return ask::estimate(turn, search, subject);
        }
        if self.unique {
            return ask::unique(turn, search, subject);
        }
        if self.many.count {
            return ask::count(turn, search, subject, self.many.limit());
        }
        self.note_doubt(found, turn);
        if self.reduce {
            self.reduce(subject, search, printer, turn)
        } else if self.candidates {
            candidates(subject, search, printer, turn)
        } else if self.many.all {
            ask::all(turn, search, subject, self.many.limit())
        } else if turn.format().is_drawn() {
            ask::first_with_verdict(turn, search, subject)
        } else {
            ask::first(turn, search, subject)
        }
    }

    fn reduce(
        &self,
        subject: &Encoded,
        search: Search,
        printer: &Printer,
        turn: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        // Like every answer of this command, it repeats unless a seed says otherwise.
        let generator = self.clues.generator(&subject.clues);
        let outcome = generator.search(|search| turn.equip(search.seed(0), 1)).reduce()?;
        turn.stats(outcome.stats());
        match (outcome.so_far(), outcome.stop()) {
            (Some(puzzle), None) => turn.answer(printer.puzzle(puzzle, None)),
            (puzzle, Some(_)) => {
                turn.end_as(Status::Stopped);
                turn.answer(printer.stopped(puzzle.as_ref()));
            }
            (None, None) => {
                turn.end_as(Status::NoSolution);
                ask::unique(turn, search, subject)?;
                let cause = "only a puzzle with one solution can be reduced";
                turn.tell(Message::note(format!("{}: {cause}", subject.place)));
            }
        }
        Ok(())
    }

    fn split(
        &self,
        found: &Found,
        rules: &Rules,
        text: &str,
        turn: &mut PuzzleRun,
    ) -> Result<(), Failure> {
        let (limit, reading) = (self.many.limit(), Reading::Sudoku { rules: rules.store() });
        let question = Question { format: self.common.format, limit, reading, source: text.into() };
        let subject = Encoded::new(found, None).map_err(Failure::new)?;
        let search = ask::with_count_limit(subject.encoding.problem().search(), &subject, limit);
        self.long.split(turn, search, Goal::Count, question)
    }
}

fn candidates(
    subject: &Encoded,
    search: Search,
    printer: &Printer,
    turn: &mut PuzzleRun,
) -> Result<(), Halt> {
    let outcome = turn.run_or_give_up(turn.equip(search, 1), Search::possible)?;
    let format = turn.format();
    match outcome.complete() {
        Ok(possible) if possible.has_solution() => {
            let marks = subject.encoding.marks(possible.options());
            let rows = subject.style.marks_text(&marks);
            let grid = subject.clues.clone().with_marks(marks).map_err(Failure::new)?;
            turn.answer(match format {
                Format::Pretty | Format::Svg => {
                    drawn(&GridView::new(&grid, &subject.style), format)
                }
                Format::Text => Answer::Block(rows),
                Format::Line => Answer::Line(printer.line(&grid)),
                Format::Json => {
                    Json::status("solved").with("candidates", printer.line(&grid)).into()
                }
            });
        }
        Ok(_) => ask::none(turn, subject, None),
        Err(_) => {
            turn.end_as(Status::Stopped);
            let words = "stopped: the candidates are not all known";
            turn.answer(Answer::words(format, words, Json::status("stopped")));
        }
    }
    Ok(())
}
