//! `gavotte sudoku`

use clap::Args;
use gavotte::draw::layout::GridView;
use gavotte::sudoku::Rating;
use gavotte::{Goal, Search};

use super::encoded::{Encoded, drawn};
use super::generate::ClueFlags;
use super::grids::{Found, GridFlags, Rules};
use super::modes::Modes;
use super::printer::Printer;
use super::shortcut::{Asked, ListShortcut};
use crate::cli::answer::{Answer, Json};
use crate::cli::ask::{self, Provable, not_traced};
use crate::cli::batch::{Batch, Feed, Shortcut};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Format, Many, Memo, QUESTION};
use crate::cli::jobs::{Question, Reading};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

const NOT_TRACED: &[&str] =
    &["unique", "rate", "sample", "reduce", "candidates", "why", "estimate", "emit_dlx", "echo"];

const NOT_PROVED: &[&str] =
    &["all", "rate", "sample", "reduce", "candidates", "estimate", "emit_dlx"];

/// Solve sudoku of any side from 4 to 36, in any common layout
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte sudoku puzzles/16x16.txt
  gavotte sudoku --unique --keep-going collection.csv
  gavotte sudoku --rate --echo collection.csv
  gavotte sudoku --why --rule anti-knight draft.txt
  gavotte sudoku --format svg puzzles/16x16.txt > solution.svg")]
#[command(mut_group("ClueFlags", |clues| clues.requires("reduce")))]
#[command(mut_arg("trace", not_traced(NOT_TRACED)))]
#[command(mut_arg("proof", |proof| proof.conflicts_with_all(NOT_PROVED)))]
pub(super) struct Sudoku {
    #[command(flatten)]
    common: Common,

    /// Print `unique`, `multiple` or `none`
    #[arg(long, group = "question", conflicts_with = "limit", help_heading = QUESTION)]
    unique: bool,

    /// Print the grade: simple, easy, intermediate or expert; or else `multiple` or `none`
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["limit", "why", "estimate"])]
    rate: bool,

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
    modes: Modes,
}

impl Sudoku {
    pub(super) fn run(mut self) -> Result<(), Failure> {
        self.modes.prepare(&self.common, Some(&self.many))?;
        let has_no_picture = self.unique || self.rate || self.many.count || self.estimate;
        if has_no_picture && !self.modes.trace.is_on() {
            self.common.format().refuse_svg("a count or a verdict")?;
        }
        if self.echo {
            self.common.format = Some(match self.common.format {
                Some(Format::Json) => Format::Json,
                None | Some(Format::Text | Format::Line) => Format::Line,
                Some(_) => return Err(Failure::new("--echo needs --format text, line or json")),
            });
        }
        self.modes.long.require(self.many.count, "--count")?;
        let rules = self.grid.load(self.common.files())?;
        let batch = Batch::new(&self.common, self.many.lists());
        let Some(flag) = self.modes.flag() else {
            let begin = |found: &Found, run: &mut PuzzleRun| _ = self.begin(found, &rules, run);
            let effort = &self.common.effort;
            let shortcut = self.asked().and_then(|asked| ListShortcut::new(&begin, asked, effort));
            let shortcut = shortcut.as_ref().map(|shortcut| shortcut as &dyn Shortcut<Found>);
            let read = |feed: &dyn Feed<Found>| rules.read(self.common.files(), feed);
            batch.spread(read, shortcut, |found, run| self.answer(found, &rules, run));
            return Ok(());
        };
        self.modes.long.require(!self.common.has_several_files(), "a single puzzle")?;
        let puzzles = self.common.files().map(|path| rules.lone_puzzle(path, flag));
        batch.one_by_one(puzzles, |(found, text), run| {
            if self.modes.long.splits() {
                Ok(self.split(found, &rules, text, run)?)
            } else {
                self.answer(found, &rules, run)
            }
        });
        Ok(())
    }

    /// The question, if it is one that the shortcut for lists can answer.
    fn asked(&self) -> Option<Asked> {
        let is_other = self.many.lists() || self.rate || self.reduce || self.candidates || self.why;
        if is_other || self.estimate || self.emit_dlx || self.common.format().is_drawn() {
            None
        } else if self.many.count {
            Some(Asked::Count { limit: self.many.limit() })
        } else {
            Some(if self.unique { Asked::Unique } else { Asked::First })
        }
    }

    /// Tells a run how to name its puzzle, and returns the printer for that puzzle.
    fn begin<'a>(&self, found: &'a Found, rules: &'a Rules, run: &mut PuzzleRun) -> Printer<'a> {
        let printer = Printer { style: found.puzzle.style(), rules, format: run.format() };
        run.file = self.common.name_among_files(&found.file);
        run.echo = self.echo.then(|| printer.line(found.clues()));
        printer
    }

    fn answer(&self, found: &Found, rules: &Rules, run: &mut PuzzleRun) -> Result<(), Halt> {
        let printer = self.begin(found, rules, run);
        if self.rate {
            return rate(found, run);
        }
        let mut subject = Encoded::new(found);
        subject.says_why = self.why;
        if self.emit_dlx {
            subject.emit_dlx(run);
            return Ok(());
        }
        if self.modes.trace.is_on() {
            if !self.many.count {
                found.tell_doubt(run);
            }
            let search = subject.encoding().problem().search();
            return self.modes.trace.solutions(
                run,
                search,
                &subject,
                &subject.narrator(),
                &self.many,
            );
        }
        let search = self.memo.apply(subject.search(run, &self.modes.long)?);
        self.ask(found, &subject, search, &printer, run)
    }

    fn ask(
        &self,
        found: &Found,
        subject: &Encoded,
        search: Search,
        printer: &Printer,
        run: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        if let Some(prefix) = self.modes.proof.prefix() {
            let question = if self.unique {
                Provable::Unique
            } else if self.many.count {
                Provable::CountToTwo
            } else {
                found.tell_doubt(run);
                Provable::First
            };
            return subject.with_proof(run, search, question, prefix);
        }
        if self.estimate {
            return ask::estimate(run, search, subject);
        }
        if self.unique {
            return ask::unique(run, search, subject);
        }
        if self.many.count {
            return ask::count(run, search, subject, self.many.limit());
        }
        found.tell_doubt(run);
        if self.reduce {
            self.reduce(subject, search, printer, run)
        } else if self.candidates {
            candidates(subject, search, printer, run)
        } else if self.many.all {
            ask::all(run, search, subject, self.many.limit())
        } else if let Some(wanted) = self.many.sample() {
            ask::sample(run, search, subject, wanted)
        } else if run.format().is_drawn() {
            ask::first_with_verdict(run, search, subject)
        } else {
            ask::first(run, search, subject)
        }
    }

    fn reduce(
        &self,
        subject: &Encoded,
        search: Search,
        printer: &Printer,
        run: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        // Like every answer of this command, it repeats unless a seed says otherwise.
        let generator = self.clues.generator(&subject.clues);
        let outcome = generator.search(|search| run.equip(search.seed(0))).reduce()?;
        run.stats(outcome.stats());
        match (outcome.so_far(), outcome.stop()) {
            (Some(puzzle), None) => run.answer(printer.puzzle(puzzle, None)),
            (puzzle, Some(_)) => {
                run.end_as(Status::Stopped);
                run.answer(printer.stopped(puzzle.as_ref()));
            }
            (None, None) => {
                run.end_as(Status::NoSolution);
                ask::unique(run, search, subject)?;
                let cause = "only a puzzle with one solution can be reduced";
                run.tell(Message::note(format!("{}: {cause}", subject.place)));
            }
        }
        Ok(())
    }

    fn split(
        &self,
        found: &Found,
        rules: &Rules,
        text: &str,
        run: &mut PuzzleRun,
    ) -> Result<(), Failure> {
        let limit = self.many.limit();
        let reading = Reading::Sudoku { rules: rules.store() };
        let question = Question { format: self.common.format, limit, reading, source: text.into() };
        let subject = Encoded::new(found);
        let search = ask::with_count_limit(subject.encoding().problem().search(), &subject, limit);
        self.modes.long.split(run, search, Goal::Count, question)
    }
}

fn rate(found: &Found, run: &mut PuzzleRun) -> Result<(), Halt> {
    let outcome = found.clues().rate(|search| run.equip(search))?;
    run.stats(outcome.stats());
    let format = run.format();
    match outcome.complete() {
        Ok(Rating::Unique(grade)) => {
            let json = Json::status("solved").with("unique", true).with("grade", grade.to_string());
            run.answer_in_words(grade.to_string(), json);
        }
        Ok(Rating::NoSolution) => {
            run.answer(ask::verdict(format, &0_u64.into()));
            ask::explain_none(run, &Encoded::new(found));
        }
        Ok(_) => run.answer(ask::verdict(format, &2_u64.into())),
        Err(_) => run.answer_stopped("stopped: the grade is not known", Json::status("stopped")),
    }
    Ok(())
}

fn candidates(
    subject: &Encoded,
    search: Search,
    printer: &Printer,
    run: &mut PuzzleRun,
) -> Result<(), Halt> {
    let outcome = run.run_or_give_up(run.equip(search), Search::possible)?;
    let format = run.format();
    match outcome.complete() {
        Ok(possible) if possible.has_solution() => {
            let marks = subject.encoding().marks(possible.options());
            let rows = subject.style.marks_text(&marks);
            let grid = subject.clues.clone().with_marks(marks).map_err(Failure::new)?;
            run.answer(match format {
                Format::Pretty | Format::Svg => {
                    drawn(&GridView::new(&grid, &subject.style), format)
                }
                Format::Text => Answer::Block(rows),
                Format::Line | Format::Html => Answer::Line(printer.line(&grid)),
                Format::Json => {
                    Json::status("solved").with("candidates", printer.line(&grid)).into()
                }
            });
        }
        Ok(_) => ask::none(run, subject, None),
        Err(_) => {
            run.answer_stopped("stopped: the candidates are not all known", Json::status("stopped"))
        }
    }
    Ok(())
}
