//! `gavotte cover`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::formats::Document;
use gavotte::{ErrorKind, Goal, OptionId, Search, Solution};

use super::cover_file::CoverFlags;
use super::source::Source;
use crate::cli::answer::{Answer, Json};
use crate::cli::ask::{self, ProofFlag, Provable, Scored, Subject, TraceFlags, not_traced};
use crate::cli::batch::Batch;
use crate::cli::console::message::{Failure, Message, visible};
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Format, Many, Memo, QUESTION, positive};
use crate::cli::jobs::{JobFlags, Question, Reading};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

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
    proof: ProofFlag,

    #[command(flatten)]
    trace: TraceFlags,

    #[command(flatten)]
    long: JobFlags,
}

impl Cover {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.trace.check(&self.common)?;
        self.proof.prepare(&self.common, Some(&self.many))?;
        if !self.trace.is_on() {
            self.common.format().refuse_svg("an exact cover")?;
        }
        self.long.require(self.goal().is_some(), "--count, --minimize or --maximize")?;
        self.long.require(!self.many.all, "a question other than --all")?;
        self.long.require(self.common.files().count() == 1, "a single problem")?;
        if self.emit_lp && self.common.files().count() > 1 {
            return Err(Failure::new("--emit-lp needs a single problem"));
        }
        if let Some(start) = &self.start {
            if self.common.files().count() > 1 {
                return Err(Failure::new("--start needs a single problem"));
            }
            if start == Path::new("-") && self.common.files().any(|file| file == start) {
                return Err(Failure::new(
                    "standard input cannot hold both the problem and --start",
                ));
            }
        }
        let problems = self
            .common
            .files()
            .map(|path| Source::read(path, self.long.splits(), |input| self.input.read(input)));
        let batch = Batch::new(&self.common, self.many.lists());
        batch.one_by_one(problems, |source, run| self.answer(source, run));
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
        let limit = self.many.limit();
        let search = self.search(source)?;
        self.refuse_doubtful_question(source, &search)?;
        for warning in document.warnings() {
            run.tell(Message::warning_in(&source.name, warning));
        }
        run.file = self.common.name_among_files(&source.name);
        run.cost_scale = document.cost_scale();
        if let Some(prefix) = self.proof.prefix() {
            let question = match self.goal() {
                None => Provable::First,
                Some(Goal::Count) => Provable::CountToTwo,
                Some(goal) => Provable::Best(goal),
            };
            return ask::with_proof(run, search.clone(), document, question, |claim, run| {
                run.equip(search, 1).prove(claim, prefix)
            });
        }
        match self.goal() {
            goal if self.emit_lp => {
                let ids = |numbers: &[NonZeroUsize]| Vec::from_iter(numbers.iter().map(id));
                let goal = goal.unwrap_or(Goal::Count);
                let lp = document.writer().to_lp(goal, &ids(&self.require), &ids(&self.forbid));
                run.answer(Answer::Block(lp.trim_end().into()));
                Ok(())
            }
            goal if self.trace.is_on() => {
                self.trace.answer(run, search, document, goal, &self.many)
            }
            _ if self.estimate => ask::estimate(run, search, document),
            Some(goal) if self.long.splits() => {
                let question = Question {
                    format: self.common.format,
                    limit,
                    reading: Reading::Cover(self.input.clone()),
                    source: source.text(),
                };
                let search = ask::with_count_limit(search, document, limit);
                Ok(self.long.split(run, search, goal, question)?)
            }
            Some(Goal::Count) => ask::count(run, search, document, limit),
            Some(goal) if self.many.all => ask::all_best(run, search, document, goal, limit),
            Some(goal) => ask::best(run, search, document, goal),
            None if self.many.all => ask::all(run, search, document, limit),
            None if self.frequencies => ask::frequencies(run, search, document),
            None if self.possible => ask::possible(run, search, document),
            None if self.why => {
                ask::first_or_why(run, search, document, |item| document.item_name(item))
            }
            None => match self.many.sample() {
                Some(wanted) => ask::sample(run, search, document, wanted),
                None => ask::first(run, search, document),
            },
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
        let mut search = self.long.with_checkpoint(self.memo.apply(problem.search()));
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

fn number(option: &OptionId) -> usize {
    option.index() + 1
}

impl Subject for Document {
    fn show(&self, solution: &Solution, format: Format) -> Answer {
        let width = self.problem().option_count().max(1).ilog10() as usize + 1;
        let mut text = String::new();
        for option in solution.options() {
            let _ = match format {
                Format::Text => writeln!(text, "{}", self.option_text(*option)),
                Format::Pretty => {
                    writeln!(
                        text,
                        "{:width$}: {}",
                        number(option),
                        visible(self.option_text(*option))
                    )
                }
                _ => write!(text, "{} ", number(option)),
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
        json.with("options", Vec::from_iter(solution.options().iter().map(number)))
    }

    fn obstacle(&self) -> Option<String> {
        let problem = self.problem();
        let item = problem.starved_item()?;
        let mut options =
            (0..problem.option_count()).filter_map(|n| problem.items_of(OptionId::new(n)));
        let name = visible(&String::from_iter(self.item_name(item).chars().take(100)));
        if options.any(|mut items| items.any(|other| other == item)) {
            Some(format!("too few options cover the item `{name}`"))
        } else {
            Some(format!("no option covers the item `{name}`"))
        }
    }
}

impl Scored for Document {
    const FIELDS: [&'static str; 2] = ["cost", "options"];
    const NONE: (&'static str, Status) = ("none", Status::NoSolution);

    fn heading(cost: &str, format: Format) -> String {
        match format {
            Format::Line => format!("{cost}:"),
            _ => format!("cost {cost}"),
        }
    }
}
