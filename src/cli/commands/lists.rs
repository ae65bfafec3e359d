//! The shortcut of `gavotte sudoku`: its plain questions go to the library's solver for lists first.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::fast::FixedState;
use gavotte::sudoku::{Grid, Solver};
use gavotte::{Count, Outcome};

use super::encoded::written;
use super::grids::Found;
use crate::cli::answer::Json;
use crate::cli::ask;
use crate::cli::batch::{Runs, Shortcut};
use crate::cli::console::signals;
use crate::cli::flags::{Effort, Format};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// The solver gives a puzzle up long before this, so it need not know of a longer time limit.
const SHORT_LIMIT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) enum Asked {
    First,
    Unique,
    Count { limit: Option<u64> },
}

/// What the command itself says of a puzzle, given whether that is known to have a solution: all
/// of the answer if it has none, and otherwise what comes before the answer.
type Say<'a> = dyn Fn(&Found, bool, &mut PuzzleRun) -> Result<(), Halt> + Sync + 'a;

pub(super) struct Lists<'a> {
    say: &'a Say<'a>,
    asked: Asked,
    solver: Solver,
}

impl<'a> Lists<'a> {
    pub(super) fn new(say: &'a Say<'a>, asked: Asked, effort: &Effort) -> Option<Self> {
        let solver = Solver::with(|search| effort.apply(search, 1).cancel_token(signals::token()));
        let has_time = effort.time_limit.is_none_or(|limit| limit >= SHORT_LIMIT);
        has_time.then_some(Self { say, asked, solver })
    }

    fn report(
        &self,
        found: &Found,
        outcome: &Outcome<(u64, Option<&Grid>)>,
        run: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        let (&(count, solution), format) = (outcome.so_far(), run.format());
        run.stats(outcome.stats());
        (self.say)(found, count > 0, run)?;
        let style = found.puzzle.style();
        match (self.asked, solution) {
            _ if count == 0 => {}
            (Asked::Count { limit }, _) => run.answer(ask::tally(format, &count.into(), limit)),
            (Asked::First, Some(grid)) if format == Format::Json => {
                run.answer(Json::status("solved").with("grid", style.line(grid)));
            }
            (Asked::First, Some(grid)) => run.answer(written(grid, style, format)),
            _ => run.answer(ask::verdict(format, &Count::from(count))),
        }
        Ok(())
    }
}

impl Shortcut<Found> for Lists<'_> {
    /// The flags' rules are the same for all, so shape and regions tell puzzles apart.
    fn kind(&self, found: &Found) -> Option<u64> {
        let clues = found.clues();
        let kind = || FixedState::default().hash_one((clues.shape(), clues.regions()));
        (clues.shape().side() < 16).then(kind)
    }

    fn answer(&self, puzzles: &[&Found], is_long_list: bool, runs: &mut Runs) {
        let limit = match self.asked {
            Asked::First => None,
            Asked::Unique => Some(2),
            Asked::Count { limit } => Some(limit.unwrap_or(u64::MAX)),
        };
        let grids = Vec::from_iter(puzzles.iter().map(|found| (found.clues(), is_long_list)));
        self.solver.answer_quickly(&grids, limit, &mut |index, outcome| {
            runs(index, &mut |run| self.report(puzzles[index], &outcome, run));
        });
    }
}
