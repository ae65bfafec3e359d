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
use crate::cli::console::signals;
use crate::cli::flags::{Effort, Format};
use crate::cli::puzzle_run::PuzzleRun;

/// The solver gives a puzzle up long before this, so it need not know of a longer time limit.
const SHORT_LIMIT: Duration = Duration::from_millis(100);
/// Larger puzzles gain nothing from being answered together.
const LARGEST_PACKED_SIDE: usize = 15;

#[derive(Clone, Copy)]
pub(super) enum Asked {
    First,
    Unique,
    Count { limit: Option<u64> },
}

/// Tells a run how to name its puzzle.
type Begin<'a> = dyn Fn(&Found, &mut PuzzleRun) + Sync + 'a;

pub(super) struct ListShortcut<'a> {
    begin: &'a Begin<'a>,
    asked: Asked,
    solver: Solver,
}

impl<'a> ListShortcut<'a> {
    pub(super) fn new(begin: &'a Begin<'a>, asked: Asked, effort: &Effort) -> Option<Self> {
        if effort.time_limit.is_some_and(|limit| limit < SHORT_LIMIT) {
            return None;
        }
        let solver = Solver::with(|search| {
            let search = effort.apply(search, 1).cancel_token(signals::token());
            match asked {
                Asked::Unique => search.limit(2),
                Asked::Count { limit: Some(limit) } => search.limit(limit),
                Asked::First | Asked::Count { limit: None } => search,
            }
        });
        Some(Self { begin, asked, solver })
    }

    fn report_solution(
        &self,
        found: &Found,
        outcome: &Outcome<Option<&Grid>>,
        run: &mut PuzzleRun,
    ) {
        run.stats(outcome.stats());
        (self.begin)(found, run);
        found.tell_doubt(run);
        let format = run.format();
        let style = found.puzzle.style();
        match outcome.so_far() {
            Some(grid) if format == Format::Json => {
                run.answer(Json::status("solved").with("grid", style.line(grid)));
            }
            Some(grid) => run.answer(written(grid, style, format)),
            None => ask::none(run, &Encoded::new(found), None),
        }
    }

    fn report_count(&self, found: &Found, outcome: &Outcome<u64>, run: &mut PuzzleRun) {
        run.stats(outcome.stats());
        (self.begin)(found, run);
        let count = Count::from(*outcome.so_far());
        run.answer(match self.asked {
            Asked::Count { limit } => ask::tally(run.format(), &count, limit),
            _ => ask::verdict(run.format(), &count),
        });
        if count == 0 {
            ask::explain_none(run, &Encoded::new(found));
        }
    }
}

impl Shortcut<Found> for ListShortcut<'_> {
    /// The flags' rules are the same for all, so shape and regions tell puzzles apart.
    fn kind(&self, found: &Found) -> Option<u64> {
        let clues = found.clues();
        if clues.shape().side() > LARGEST_PACKED_SIDE {
            return None;
        }
        Some(FixedState::default().hash_one((clues.shape(), clues.regions())))
    }

    fn answer(&self, puzzles: &[&Found], is_long_list: bool, runs: &mut Runs) {
        let grids = Vec::from_iter(puzzles.iter().map(|found| found.clues()));
        // After an error all puzzles are left to their own searches, which report it.
        _ = match self.asked {
            Asked::First => self.solver.try_solve_each(&grids, is_long_list, |index, outcome| {
                runs(index, &mut |run| self.report_solution(puzzles[index], &outcome, run));
            }),
            _ => self.solver.try_count_each(&grids, is_long_list, |index, outcome| {
                runs(index, &mut |run| self.report_count(puzzles[index], &outcome, run));
            }),
        };
    }
}
