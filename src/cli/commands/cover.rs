//! `gavotte cover`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::formats::Document;
use gavotte::{ErrorKind, Goal, OptionId, Search, Solution};

use super::modes::Modes;
use super::source::Source;
use crate::cli::answer::{Answer, Json};
use crate::cli::ask::{self, Provable, Scored, Subject, not_traced};
use crate::cli::batch::Batch;
use crate::cli::console::message::{Failure, Message, visible};
use crate::cli::cover_file::CoverFlags;
use crate::cli::flags::{Common, Format, Many, Memo, QUESTION, positive};
use crate::cli::jobs::{Question, Reading};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// How much of an item's name a note repeats.
const MAX_NAME_CHARS: usize = 100;

/// The questions that cannot be asked of the best solutions. `--all` can.
const NOT_WITH_BEST: [&str; 5] = ["count", "why", "sample", "frequencies", "possible"];

const NOT_TRACED: &[&str] =
    &["sample", "top", "frequencies", "possible", "why", "estimate", "emit_lp", "start"];

const NOT_PROVED: &[&str] =
    &["all", "sample", "top", "frequencies", "possible", "why", "estimate", "emit_lp"];

/// Solve any exact-cover problem, with colours, multiplicities and costs
///
/// Reads Knuth's format, 0/1 matrices, JSON lists of names and OR-Library files. Options are
/// numbered from 1, in the order of the input.
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte cover puzzles/queens.dlx
  gavotte cover --minimize --top 3 --format line puzzles/roster.dlx
  gavotte cover --sample 5 --format line puzzles/roster.dlx
  gavotte cover --trace --format html puzzles/fruit.dlx > fruit.html
  gavotte cover --count --split 100 --out jobs puzzles/queens.dlx")]
#[command(mut_arg("trace", not_traced(NOT_TRACED)))]
#[command(mut_arg("proof", |proof| proof.conflicts_with_all(NOT_PROVED)))]
pub(super) struct Cover {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    memo: Memo,

    #[command(flatten)]
    many: Many,

    /// Find the solution of the lowest cost, or with --all every one
    #[arg(long, group = "best", conflicts_with_all = NOT_WITH_BEST, help_heading = QUESTION)]
    minimize: bool,

    /// Find the solution of the highest cost, or with --all every one
    #[arg(long, group = "best", conflicts_with_all = NOT_WITH_BEST, help_heading = QUESTION)]
    maximize: bool,

    /// Print the K best solutions, best first
    #[arg(long, value_name = "K", requires = "best", help_heading = QUESTION)]
    #[arg(value_parser = positive::<NonZeroUsize>, conflicts_with = "question")]
    top: Option<NonZeroUsize>,

    /// Begin from the solution in FILE, as --format line prints it; the answer is never worse
    #[arg(long, value_name = "FILE", requires = "best", conflicts_with = "emit_lp")]
    #[arg(help_heading = QUESTION)]
    start: Option<PathBuf>,

    /// Print for each option how many solutions hold it
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["estimate", "limit", "JobFlags"])]
    frequencies: bool,

    /// Print the options that are in some solution
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["estimate", "limit", "JobFlags"])]
    possible: bool,

    /// If there is no solution, print a minimal set of items and options that conflict
    #[arg(long, group = "question", help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["estimate", "limit", "top"])]
    why: bool,

    /// Estimate the count and the time that it would take, in about a second
    #[arg(long, conflicts_with_all = ["all", "best", "limit", "JobFlags"], help_heading = QUESTION)]
    estimate: bool,

    /// Print the problem in CPLEX LP form, with the objective of --minimize or --maximize
    #[arg(long, help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["question", "top", "estimate", "format", "JobFlags"])]
    emit_lp: bool,

    /// Consider only solutions with option N (repeatable)
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>, help_heading = QUESTION)]
    require: Vec<NonZeroUsize>,

    /// Consider only solutions without option N (repeatable)
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>, help_heading = QUESTION)]
    forbid: Vec<NonZeroUsize>,

    #[command(flatten)]
    input: CoverFlags,

    #[command(flatten)]
    modes: Modes,
}

impl Cover {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.modes.prepare(&self.common, Some(&self.many))?;
        if !self.modes.trace.is_on() {
            self.common.format().refuse_svg("an exact cover")?;
        }
        self.modes.long.require(self.goal().is_some(), "--count, --minimize or --maximize")?;
        self.modes.long.require(!self.many.all, "a question other than --all")?;
        self.modes.long.require(!self.common.has_several_files(), "a single problem")?;
        if self.emit_lp && self.common.has_several_files() {
            return Err(Failure::new("--emit-lp needs a single problem"));
        }
        if let Some(start) = &self.start {
            if self.common.has_several_files() {
                return Err(Failure::new("--start needs a single problem"));
            }
            if start == Path::new("-") && self.common.reads_stdin() {
                return Err(Failure::new(
                    "standard input cannot hold both the problem and --start",
                ));
            }
        }
        let read =
            |path| Source::read(path, self.modes.long.splits(), |file| self.input.read(file));
        let batch = Batch::new(&self.common, self.many.lists());
        batch.one_by_one(self.common.files().map(read), |source, run| self.answer(source, run));
        Ok(())
    }

    fn goal(&self) -> Option<Goal> {
        if self.many.count {
            Some(Goal::Count)
        } else if self.minimize {
            Some(Goal::Minimize)
        } else if self.maximize {
            Some(Goal::Maximize)
        } else {
            None
        }
    }

    fn answer(&self, source: &Source<Document>, run: &mut PuzzleRun) -> Result<(), Halt> {
        let document = &source.content;
        let search = self.search(source)?;
        self.refuse_doubtful_question(source, &search)?;
        for warning in document.warnings() {
            run.tell(Message::warning_in(&source.name, warning));
        }
        run.file = self.common.name_among_files(&source.name);
        run.cost_scale = document.cost_scale();
        let Modes { proof, trace, long } = &self.modes;
        let goal = self.goal();
        if let Some(prefix) = proof.prefix() {
            let question = match goal {
                None => Provable::First,
                Some(Goal::Count) => Provable::CountToTwo,
                Some(goal) => Provable::Best(goal),
            };
            ask::with_proof(run, search.clone(), document, question, |claim, run| {
                run.equip(search).prove(claim, prefix)
            })
        } else if trace.is_on() {
            trace.answer(run, search, document, goal, &self.many)
        } else if let Some(goal) = goal
            && long.splits()
        {
            let limit = self.many.limit();
            let reading = Reading::Cover(self.input.clone());
            let question =
                Question { format: self.common.format, limit, reading, source: source.text() };
            let search = ask::with_count_limit(search, document, limit);
            Ok(long.split(run, search, goal, question)?)
        } else if self.emit_lp {
            let ids = |numbers: &[NonZeroUsize]| Vec::from_iter(numbers.iter().map(id));
            let goal = goal.unwrap_or(Goal::Count);
            let lp = document.writer().to_lp(goal, &ids(&self.require), &ids(&self.forbid));
            run.answer(Answer::Block(lp.trim_end().into()));
            Ok(())
        } else {
            self.ask(document, search, run)
        }
    }

    fn ask(&self, document: &Document, search: Search, run: &mut PuzzleRun) -> Result<(), Halt> {
        if self.estimate {
            return ask::estimate(run, search, document);
        }
        if let Some(wanted) = self.many.sample() {
            return ask::sample(run, search, document, wanted);
        }
        let limit = self.many.limit();
        match self.goal() {
            Some(Goal::Count) => ask::count(run, search, document, limit),
            Some(goal) if self.many.all => ask::all_best(run, search, document, goal, limit),
            Some(goal) => ask::best(run, search, document, goal),
            None if self.many.all => ask::all(run, search, document, limit),
            None if self.frequencies => ask::frequencies(run, search, document),
            None if self.possible => ask::possible(run, search, document),
            None if self.why => {
                ask::first_or_why(run, search, document, |item| document.item_name(item))
            }
            None => ask::first(run, search, document),
        }
    }

    fn search(&self, source: &Source<Document>) -> Result<Search, Failure> {
        let problem = source.content.problem();
        let name = &source.name;
        let count = problem.option_count();
        if let Some(number) = self.require.iter().chain(&self.forbid).find(|n| n.get() > count) {
            let cause = format!("{name}: there is no option {number}; the problem has {count}");
            return Err(Failure::new(cause));
        }
        let mut search = self.modes.long.with_checkpoint(self.memo.apply(problem.search()));
        if let Some(top) = self.top {
            search = search.top(top.get());
        }
        if let Some(path) = &self.start {
            let start = Source::read(path, false, |input| source.content.read_options(input))?;
            search = search.start(start.content);
        }
        let search = self.require.iter().map(id).fold(search, Search::require);
        Ok(self.forbid.iter().map(id).fold(search, Search::forbid))
    }

    /// Refuses, in the file's own terms, a question whose answer would not be what is meant.
    fn refuse_doubtful_question(
        &self,
        source: &Source<Document>,
        search: &Search,
    ) -> Result<(), Failure> {
        let Source { name, content: document, .. } = source;
        let has_options = document.problem().option_count() > 0;
        if (self.minimize || self.maximize) && has_options && !document.has_costs() {
            return Err(Failure::new(format!(
                "{name}: no option has a cost, so every solution is as good as any other; \
                 give --unit-costs to make each option cost 1"
            )));
        }
        // Making a job checks the start, and the options that are never chosen, which have
        // warnings. Other problems are spared its pass over them.
        if self.start.is_none() && document.warnings().is_empty() {
            return Ok(());
        }
        let Err(error) = search.job(self.goal().unwrap_or(Goal::Count)) else { return Ok(()) };
        let fault = document.locate(&error);
        match &self.start {
            Some(start) if error.kind() == ErrorKind::NotASolution => {
                let option = error.option_index().map(|index| format!(" (option {})", index + 1));
                let cause = fault.message().to_owned() + &option.unwrap_or_default();
                Err(Failure::new(format!("{}: this is no solution: {cause}", start.display())))
            }
            _ => Err(Failure::in_file(name, &fault)),
        }
    }
}

fn id(number: &NonZeroUsize) -> OptionId {
    OptionId::new(number.get() - 1)
}

impl Subject for Document {
    fn show(&self, solution: &Solution, format: Format) -> Answer {
        let width = ask::digit_count(self.problem().option_count());
        let mut text = String::new();
        for &option in solution.options() {
            let number = ask::option_number(option);
            let words = || self.option_text(option);
            let _ = match format {
                Format::Text => writeln!(text, "{}", words()),
                Format::Pretty => writeln!(text, "{number:width$}: {}", visible(words())),
                _ => write!(text, "{number} "),
            };
        }
        text.pop();
        match format {
            Format::Pretty if text.is_empty() => Answer::Block("no options".into()),
            Format::Text | Format::Pretty => Answer::Block(text),
            _ => Answer::Line(text),
        }
    }

    fn describe(&self, solution: &Solution, json: Json) -> Json {
        json.with("options", ask::option_numbers(solution.options()))
    }

    fn obstacle(&self) -> Option<String> {
        let problem = self.problem();
        let item = problem.starved_item()?;
        let mut options =
            (0..problem.option_count()).filter_map(|n| problem.items_of(OptionId::new(n)));
        let name = visible(&String::from_iter(self.item_name(item).chars().take(MAX_NAME_CHARS)));
        if options.any(|mut items| items.any(|other| other == item)) {
            Some(format!("too few options cover the item `{name}`"))
        } else {
            Some(format!("no option covers the item `{name}`"))
        }
    }
}

impl Scored for Document {
    const VALUE_NAME: &str = "cost";
    const SOLUTION_FIELD: &str = "options";
}
