//! `gavotte sudoku`

use clap::Args;

use super::grids::{Encoded, Found, Rules};
use crate::cli::ask;
use crate::cli::batch::Batch;
use crate::cli::console::message::{Failure, Message};
use crate::cli::flags::{Common, Many, QUESTION};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// Solve sudoku of any side from 4 to 36, in any common layout
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte sudoku puzzles/16x16.txt
  gavotte sudoku --unique --keep-going collection.csv
  gavotte sudoku --format svg puzzles/16x16.txt > solution.svg")]
pub(super) struct Sudoku {
    #[command(flatten)]
    common: Common,

    /// Print `unique`, `multiple` or `none`
    #[arg(long, group = "question", conflicts_with = "limit", help_heading = QUESTION)]
    unique: bool,

    #[command(flatten)]
    many: Many,

    #[command(flatten)]
    rules: Rules,
}

impl Sudoku {
    pub(super) fn run(&self) -> Result<(), Failure> {
        if self.unique || self.many.count {
            self.common.format().refuse_svg("a count or a verdict")?;
        }
        let puzzles = self.rules.puzzles(self.common.files(), false);
        let batch = Batch::new(&self.common, self.many.all);
        batch.spread(puzzles, |found, turn| self.answer(found, turn));
        Ok(())
    }

    fn answer(&self, found: &Found, turn: &mut PuzzleRun) -> Result<(), Halt> {
        let subject = Encoded::new(found, &self.rules);
        let search = subject.encoding.problem().search();
        if self.unique {
            return ask::unique(turn, search, &subject);
        }
        if self.many.count {
            return ask::count(turn, search, &subject, self.many.limit());
        }
        if let Some(doubt) = found.puzzle.note() {
            turn.tell(Message::note(format!("{}: {doubt}", found.place())));
        }
        if self.many.all {
            ask::all(turn, search, &subject, self.many.limit())
        } else if turn.format().is_drawn() {
            ask::first_with_verdict(turn, search, &subject)
        } else {
            ask::first(turn, search, &subject)
        }
    }
}
