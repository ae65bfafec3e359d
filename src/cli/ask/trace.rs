//! `--trace`: every step of the search, and then its answer.

use std::num::NonZeroUsize;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args};
use gavotte::draw::replay::{Kind, Narrator, Recording, Story, counted};
use gavotte::{Branch, Goal, Search, Step, Trace};

use super::count::{report_count, stopped_count};
use super::list::{answer_first, none, solved};
use super::{Scored, Subject, option_number, option_numbers, report_best};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::{Failure, Message, visible};
use crate::cli::console::output;
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Format, Many, positive};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// Lines are indented no further, or a deep search would print little but spaces.
const MAX_DEPTH: usize = 40;

#[derive(Args, Debug)]
#[command(next_help_heading = "Watching the search")]
pub(crate) struct TraceFlags {
    /// Search by plain Dancing Links, and print every step; --format html makes a page that
    /// replays them, and svg draws the tree
    #[arg(long, conflicts_with_all = ["JobFlags", "keep_going", "stats"])]
    trace: bool,

    /// The item to branch on: one with the fewest options, or the first that is open
    #[arg(long, value_name = "RULE", default_value = "fewest", requires = "trace")]
    #[arg(value_parser = branches())]
    branch: Branch,

    /// Stop a trace after N steps
    #[arg(long, value_name = "N", default_value = "10000", requires = "trace")]
    #[arg(value_parser = positive::<NonZeroUsize>)]
    steps: NonZeroUsize,
}

fn branches() -> impl TypedValueParser<Value = Branch> {
    let rule = |name: String| if name == "first" { Branch::First } else { Branch::Fewest };
    PossibleValuesParser::new(["fewest", "first"]).map(rule)
}

/// For `mut_arg("trace", …)`: names the flags of a command that a trace cannot answer.
pub(crate) fn not_traced(flags: &'static [&'static str]) -> impl FnOnce(Arg) -> Arg {
    move |trace| trace.conflicts_with_all(flags)
}

impl TraceFlags {
    pub(crate) fn is_on(&self) -> bool {
        self.trace
    }

    /// The flag, if it was given.
    pub(crate) fn flag(&self) -> Option<&'static str> {
        self.trace.then_some("--trace")
    }

    /// Refuses a trace of several files, and a page without a trace.
    pub(crate) fn check(&self, common: &Common) -> Result<(), Failure> {
        if self.trace && common.has_several_files() {
            return Err(Failure::new("--trace needs a single puzzle"));
        }
        if !self.trace && common.format == Some(Format::Html) {
            return Err(Failure::new("--format html needs --trace"));
        }
        Ok(())
    }

    /// Traces the `goal` if it is an optimisation, and otherwise what `many` asks.
    pub(crate) fn answer(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        subject: &(impl Scored + Narrator),
        goal: Option<Goal>,
        many: &Many,
    ) -> Result<(), Halt> {
        match goal {
            None | Some(Goal::Count) => self.solutions(run, search, subject, subject, many),
            Some(_) if many.all => {
                Err(Failure::new("--trace finds one best solution, and not --all of them").into())
            }
            Some(goal) => self.best(run, search, subject, subject, goal),
        }
    }

    /// Traces the search for one solution, or for what `many` asks.
    pub(crate) fn solutions(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        subject: &impl Subject,
        narrator: &dyn Narrator,
        many: &Many,
    ) -> Result<(), Halt> {
        let limit = if many.all || many.count { many.limit() } else { Some(1) };
        let search = prepared(run, search, narrator).limit(limit.unwrap_or(u64::MAX));
        let watched = self.watch(run, &search, narrator, Goal::Count)?;
        let found = watched.trace.found();
        if let Some(recording) = &watched.recording {
            let count = found.so_far().to_u64().unwrap_or(u64::MAX);
            let solutions = counted(count as usize, "solution");
            let result = if found.stop().is_some() {
                format!("{solutions} so far")
            } else if Some(count) == limit {
                format!("{solutions} found")
            } else {
                format!("{solutions} in all")
            };
            if count == 0 && !many.count && found.stop().is_none() {
                run.end_as(Status::NoSolution);
            }
            return watched.draw(run, recording, &result);
        }
        if many.count {
            report_count(run, &found, subject, limit);
        } else if many.all {
            self.list(run, search, subject, &watched)?;
        } else {
            answer_first(run, watched.trace.solution(), subject);
        }
        watched.print_nodes(run);
        Ok(())
    }

    /// Traces an optimisation.
    pub(crate) fn best<S: Scored>(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        subject: &S,
        narrator: &dyn Narrator,
        goal: Goal,
    ) -> Result<(), Halt> {
        let watched = self.watch(run, &prepared(run, search, narrator), narrator, goal)?;
        let outcome = watched.trace.best().expect("the trace optimises");
        if let Some(recording) = &watched.recording {
            let name = narrator.value_name();
            let value = outcome.so_far().solution().map(|best| run.cost_scale.format(best.cost()));
            let result = match (value, outcome.stop()) {
                (Some(value), None) => format!("best {name} {value}"),
                (Some(value), Some(_)) => format!("best {name} so far {value}"),
                (None, Some(_)) => "no solution so far".into(),
                (None, None) => {
                    run.end_as(S::NONE_STATUS);
                    "no solution".into()
                }
            };
            return watched.draw(run, recording, &result);
        }
        report_best(run, &outcome, subject);
        watched.print_nodes(run);
        Ok(())
    }

    /// Takes the steps. Each is printed at once, unless the format is a picture of them all.
    fn watch<'a>(
        &self,
        run: &mut PuzzleRun,
        search: &Search,
        narrator: &'a dyn Narrator,
        goal: Goal,
    ) -> Result<Watched<'a>, Halt> {
        let format = run.format();
        let mut trace = search.trace(goal, self.branch)?;
        let mut story = Story::new(narrator, goal);
        let mut recording = matches!(format, Format::Svg | Format::Html)
            .then(|| Recording::new(Story::new(narrator, goal), &trace, self.branch));
        let mut steps = 0;
        while steps < self.steps.get()
            && !recording.as_ref().is_some_and(Recording::is_full)
            && let Some(Ok(step)) = trace.next()
        {
            steps += 1;
            match &mut recording {
                Some(recording) => recording.push(step),
                None if format == Format::Json => run.answer(as_json(&step, narrator, goal)),
                None => run.answer(as_line(&step, &mut story, format)),
            }
        }
        if trace.found().stop().is_some() {
            if steps == self.steps.get() {
                let steps = counted(steps, "step");
                run.tell(Message::note(format!("stopped after {steps}; --steps allows more")));
            } else if recording.as_ref().is_some_and(Recording::is_full) {
                run.tell(Message::note(format!("the picture is full after {steps} steps")));
            }
        }
        if recording.is_none() {
            run.leave_gap();
        }
        Ok(Watched { trace, steps, recording })
    }

    /// Prints the solutions that a trace met. They are found again, so that none has to be kept.
    fn list(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        subject: &impl Subject,
        watched: &Watched,
    ) -> Result<(), Halt> {
        let puzzle = Some(run.number());
        let mut again = search.time_limit(Duration::MAX).trace(Goal::Count, self.branch)?;
        for step in again.by_ref().take(watched.steps) {
            if let Ok(Step::Solution { solution, .. }) = step {
                run.answer(solved(subject, &solution, run.format(), puzzle));
            }
        }
        let found = watched.trace.found();
        let is_all_printed = again.found().so_far() == found.so_far();
        if found.stop().is_some() || !is_all_printed {
            stopped_count(run, found.so_far(), puzzle);
        } else if *found.so_far() == 0 {
            none(run, subject, puzzle);
        }
        Ok(())
    }
}

/// A trace that has ended, or been stopped.
struct Watched<'a> {
    trace: Trace,
    steps: usize,
    recording: Option<Recording<'a>>,
}

impl Watched<'_> {
    fn nodes(&self) -> String {
        counted(self.trace.nodes() as usize, "node")
    }

    fn print_nodes(&self, run: &mut PuzzleRun) {
        if run.format() != Format::Json {
            run.answer(Answer::Line(self.nodes()));
        }
    }

    /// Prints the tree or the page, with the `result` of the search in words.
    fn draw(&self, run: &mut PuzzleRun, recording: &Recording, result: &str) -> Result<(), Halt> {
        let mut ending = format!("{result}, after {}", self.nodes());
        if self.trace.found().stop().is_some() {
            run.end_as(Status::Stopped);
            ending = format!("stopped: {ending}");
        }
        if run.format() == Format::Svg {
            run.answer(Answer::Picture(recording.tree().headed(&ending)));
        } else {
            run.answer(Answer::Block(recording.page(&ending).map_err(Failure::new)?));
        }
        Ok(())
    }
}

/// The run's search, with the options that the narrator takes as given.
fn prepared(run: &PuzzleRun, search: Search, narrator: &dyn Narrator) -> Search {
    narrator.given().into_iter().fold(run.equip(search), Search::require)
}

fn as_line(step: &Step, story: &mut Story, format: Format) -> Answer {
    let sentence = story.tell(step);
    let is_styled = format == Format::Pretty && output::has_color();
    let style = if is_styled { style_of(sentence.kind) } else { Style::new() };
    let indent = "  ".repeat(sentence.depth.min(MAX_DEPTH));
    Answer::Line(format!("{indent}{style}{}{style:#}", visible(&sentence.words)))
}

fn style_of(kind: Kind) -> Style {
    match kind {
        Kind::Choice => Style::new().bold(),
        Kind::Forced | Kind::Take => Style::new(),
        Kind::Undo | Kind::Hide => Style::new().dimmed(),
        Kind::DeadEnd => AnsiColor::Red.on_default(),
        Kind::Prune => AnsiColor::Yellow.on_default(),
        Kind::Solution => AnsiColor::Green.on_default().bold(),
    }
}

fn as_json(step: &Step, narrator: &dyn Narrator, goal: Goal) -> Json {
    let value = |cost: i64| narrator.cost_scale().format(cost);
    match step {
        Step::Choose { item, options, need, .. } => Json::step("choose")
            .with("item", narrator.item_name(*item))
            .with("options", option_numbers(options))
            .with_some("need", (*need != 1).then_some(need)),
        Step::Take { option, hidden, .. } => Json::step("take")
            .with("option", option_number(*option))
            .with("hidden", option_numbers(hidden)),
        Step::Undo { option, .. } => Json::step("undo").with("option", option_number(*option)),
        Step::Hide { option, .. } => Json::step("hide").with("option", option_number(*option)),
        Step::Solution { solution, .. } => {
            let json = Json::step("solution").with("options", option_numbers(solution.options()));
            match goal {
                Goal::Count => json,
                _ => json.with_raw(narrator.value_name(), &value(solution.cost())),
            }
        }
        Step::Prune { bound, best, .. } => {
            Json::step("prune").with_raw("bound", &value(*bound)).with_raw("best", &value(*best))
        }
        _ => unreachable!("the command is built with its library"),
    }
}
