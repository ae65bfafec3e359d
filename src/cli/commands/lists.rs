//! The shortcut of `gavotte sudoku`: its plain questions go to the library's solver for lists first.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::fast::FixedState;
use gavotte::sudoku::{Grid, Solver};
use gavotte::{Count, Outcome};

use super::encoded::{Encoded, written};
use super::grids::Found;
use crate::cli::answer::Json;
use crate::cli::ask;
use crate::cli::batch::{Runs, Shortcut};
use crate::cli::console::message::Failure;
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

/// Tells a run how to name its puzzle.
type Begin<'a> = dyn Fn(&Found, &mut PuzzleRun) + Sync + 'a;

pub(super) struct Lists<'a> {
    begin: &'a Begin<'a>,
    asked: Asked,
    solver: Solver,
}

impl<'a> Lists<'a> {
    pub(super) fn new(begin: &'a Begin<'a>, asked: Asked, effort: &Effort) -> Option<Self> {
        let solver = Solver::with(|search| effort.apply(search, 1).cancel_token(signals::token()));
        let has_time = effort.time_limit.is_none_or(|limit| limit >= SHORT_LIMIT);
        has_time.then_some(Self { begin, asked, solver })
    }

    fn report(
        &self,
        found: &Found,
        outcome: &Outcome<(u64, Option<&Grid>)>,
        run: &mut PuzzleRun,
    ) -> Result<(), Halt> {
        let &(count, solution) = outcome.so_far();
        let format = run.format();
        let style = found.puzzle.style();
        let subject = || Encoded::new(found, None).map_err(Failure::new);
        run.stats(outcome.stats());
        (self.begin)(found, run);
        match self.asked {
            Asked::First => {
                found.tell_doubt(run);
                match solution {
                    Some(grid) if format == Format::Json => {
                        run.answer(Json::status("solved").with("grid", style.line(grid)));
                    }
                    Some(grid) => run.answer(written(grid, style, format)),
                    None => ask::none(run, &subject()?, None),
                }
                return Ok(());
            }
            Asked::Unique => run.answer(ask::verdict(format, &Count::from(count))),
            Asked::Count { limit } => run.answer(ask::tally(format, &Count::from(count), limit)),
        }
        if count == 0 {
            subject()?.tell_obstacle(run);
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
