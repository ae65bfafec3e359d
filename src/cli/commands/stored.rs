//! Makes the puzzle of a stored job again, for `run` and `merge`.

use std::fmt::Display;
use std::path::Path;

use gavotte::formats::Document;
use gavotte::sudoku::Weights;
use gavotte::{Job, Search};

use super::grids::{Found, Rules};
use super::{cover, target};
use crate::cli::ask::{self, Scored};
use crate::cli::console::message::Failure;
use crate::cli::jobs::{Question, Reading};
use crate::cli::turn::Turn;

/// What to do with the puzzle of a job.
pub(super) struct Errand<'a, F> {
    /// The file or folder to blame.
    pub(super) path: &'a Path,
    pub(super) job: Job,
    /// Runs the job, and says whether its answer is to be printed.
    pub(super) work: F,
}

impl<F: FnOnce(&mut Turn, Search, &mut Job, u64) -> Result<bool, gavotte::Error>> Errand<'_, F> {
    pub(super) fn run(self, question: Question, turn: &mut Turn) -> Result<(), Failure> {
        let (source, limit, path) = (question.source.as_bytes(), question.limit, self.path);
        let damaged = |error: &dyn Display| {
            Failure::new(format!(
                "{}: the stored puzzle is damaged: {error}",
                path.display()
            ))
        };
        match question.reading {
            Reading::Cover { from } => {
                turn.format().refuse_svg("an exact cover")?;
                let document: Document =
                    cover::read(source, from.as_deref()).map_err(|e| damaged(&e))?;
                self.finish(turn, document.problem().search(), &document, limit)
            }
            Reading::Tile { .. } => Err(damaged(&"tile")),
            Reading::Target {
                boxes,
                symbols,
                diagonal,
                weights,
            } => {
                let rules = Rules {
                    boxes: boxes
                        .map(|text| text.parse())
                        .transpose()
                        .map_err(|e| damaged(&e))?,
                    symbols: symbols
                        .map(|text| text.parse())
                        .transpose()
                        .map_err(|e| damaged(&e))?,
                    diagonal,
                };
                let puzzle = rules
                    .reader(source, true)
                    .next()
                    .ok_or_else(|| damaged(&"it is empty"))?;
                let found = Found {
                    puzzle: puzzle.map_err(|e| damaged(&e))?,
                    file: path.to_string_lossy().into(),
                };
                let weights = Weights::new(weights).map_err(|e| damaged(&e))?;
                let subject = target::encode(&found, &rules, &weights)?;
                self.finish(turn, subject.encoding.problem().search(), &subject, limit)
            }
        }
    }

    fn finish(
        mut self,
        turn: &mut Turn,
        search: Search,
        subject: &impl Scored,
        limit: Option<u64>,
    ) -> Result<(), Failure> {
        if (self.work)(turn, search, &mut self.job, subject.divisor())? {
            if let Some(count) = self.job.count() {
                turn.format().refuse_svg("a count")?;
                ask::report_count(turn, &count, subject, limit);
            } else if let Some(best) = self.job.best() {
                ask::report_best(turn, &best, subject);
            }
        }
        Ok(())
    }
}
