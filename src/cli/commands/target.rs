//! `gavotte target`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::sudoku::Weights;
use gavotte::{Goal, Search};

use super::encoded::Encoded;
use super::grids::{Found, GridFlags, Rules};
use super::modes::Modes;
use super::source::Source;
use crate::cli::ask::{self, Provable, Scored, not_traced};
use crate::cli::batch::{Batch, Feed};
use crate::cli::console::message::Failure;
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Format, QUESTION, positive};
use crate::cli::jobs::{Question, Reading};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

const NOT_PROVED: &[&str] = &["top", "all", "emit_dlx"];

/// Fill a sudoku for the highest sum of digit times weight
///
/// Weights fall by one a ring from 10 in the centre, as in NOIP 2009 "target sudoku". A grid that
/// cannot be completed scores -1.
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte target puzzles/target.txt
  gavotte target --top 3 --format line puzzles/target.txt
  gavotte target --weights weights.txt --time-limit 60 --checkpoint saved grid.txt")]
#[command(mut_arg("trace", not_traced(&["top", "all", "exhaustive", "emit_dlx"])))]
#[command(mut_arg("proof", |proof| proof.conflicts_with_all(NOT_PROVED)))]
pub(super) struct Target {
    #[command(flatten)]
    common: Common,

    /// A square of whole numbers from 0 to 10^9, in place of the rings
    #[arg(long, value_name = "FILE", help_heading = QUESTION)]
    weights: Option<PathBuf>,

    /// Find the lowest score
    #[arg(long, help_heading = QUESTION)]
    minimize: bool,

    /// Print the K best completions, best first
    #[arg(long, value_name = "K", value_parser = positive::<NonZeroUsize>, help_heading = QUESTION)]
    top: Option<NonZeroUsize>,

    /// Print every completion that has the best score
    #[arg(long, conflicts_with_all = ["top", "emit_dlx", "JobFlags"], help_heading = QUESTION)]
    all: bool,

    /// Visit every completion, with no bound; json adds their count
    #[arg(long, help_heading = QUESTION)]
    exhaustive: bool,

    /// Print the problem in Knuth's format, with its costs, instead of solving it
    #[arg(long, help_heading = QUESTION)]
    #[arg(conflicts_with_all = ["minimize", "top", "exhaustive", "format", "JobFlags"])]
    emit_dlx: bool,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    modes: Modes,
}

impl Target {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.modes.prepare(&self.common, None)?;
        let weights = self.weights.as_deref().map(|path| self.read_weights(path)).transpose()?;
        let rules = self.grid.load(self.common.files().chain(self.weights.as_deref()))?.scored();
        let weights = weights.as_ref();
        let batch = Batch::new(&self.common, self.all);
        let Some(flag) = self.modes.flag() else {
            let read = |feed: &dyn Feed<Found>| rules.read(self.common.files(), feed);
            batch.spread(read, None, |found, run| self.answer(found, weights, run));
            return Ok(());
        };
        self.modes.long.require(!self.common.has_several_files(), "a single puzzle")?;
        let puzzles = self.common.files().map(|path| rules.lone_puzzle(path, flag));
        batch.one_by_one(puzzles, |(found, text), run| {
            if self.modes.long.splits() {
                return Ok(self.split(found, weights, &rules, text, run)?);
            }
            self.answer(found, weights, run)
        });
        Ok(())
    }

    fn read_weights(&self, path: &Path) -> Result<Source<Weights>, Failure> {
        if path == Path::new("-") && self.common.reads_stdin() {
            return Err(Failure::new("the weights and the grids cannot both be standard input"));
        }
        Source::read(path, false, |input| Weights::read(input))
    }

    fn answer(
        &self,
        found: &Found,
        weights: Option<&Source<Weights>>,
        run: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        run.file = self.common.name_among_files(&found.file);
        let weights = weights_for(found, weights)?;
        let mut subject = Encoded::weighted(found, weights).map_err(Failure::new)?;
        if self.emit_dlx {
            subject.emit_dlx(run);
            return Ok(());
        }
        if self.modes.trace.is_on() {
            let (search, goal) = self.asked(subject.encoding().problem().search());
            return self.modes.trace.best(run, search, &subject, &subject.narrator(), goal);
        }
        let (search, goal) = self.asked(subject.search(run, &self.modes.long)?);
        if let Some(prefix) = self.modes.proof.prefix() {
            return subject.with_proof(run, search, Provable::Best(goal), prefix);
        }
        let search = search.one_of_many(run.number() > 1);
        if self.all {
            ask::all_best(run, search, &subject, goal, None)
        } else {
            ask::best(run, search, &subject, goal)
        }
    }

    fn split(
        &self,
        found: &Found,
        weights: Option<&Source<Weights>>,
        rules: &Rules,
        text: &str,
        run: &mut PuzzleRun,
    ) -> Result<(), Failure> {
        let weights = weights_for(found, weights)?;
        let reading = Reading::Target { rules: rules.store(), weights: weights.values().into() };
        let question =
            Question { format: self.common.format, limit: None, reading, source: text.into() };
        let subject = Encoded::weighted(found, weights).map_err(Failure::new)?;
        let (search, goal) = self.asked(subject.encoding().problem().search());
        self.modes.long.split(run, search, goal, question)
    }

    fn asked(&self, mut search: Search) -> (Search, Goal) {
        if let Some(top) = self.top {
            search = search.top(top.get());
        }
        let goal = if self.minimize { Goal::Minimize } else { Goal::Maximize };
        (search.exhaustive(self.exhaustive), goal)
    }
}

fn weights_for(found: &Found, given: Option<&Source<Weights>>) -> Result<Weights, Failure> {
    let side = found.clues().shape().side();
    let place = found.place();
    let Some(Source { name, content, .. }) = given else {
        let fail = |error| Failure::new(format!("{place}: {error}; give --weights"));
        return Weights::rings(side).map_err(fail);
    };
    content.for_side(side).cloned().ok_or_else(|| {
        let theirs = content.side();
        Failure::new(format!(
            "{name}:1:1: the weights are {theirs}x{theirs}, but the grid at {place} is {side}x{side}"
        ))
    })
}

impl Scored for Encoded {
    const VALUE_NAME: &str = "score";
    const SOLUTION_FIELD: &str = "grid";
    const NONE_WORDS: &str = "-1";
    const NONE_STATUS: Status = Status::Answered;

    fn heading(score: &str, format: Format) -> String {
        if format.is_drawn() { format!("score {score}") } else { score.to_string() }
    }
}
