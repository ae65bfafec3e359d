//! Makes the puzzle of a stored job again, for `run` and `merge`.

use std::error::Error;
use std::path::Path;

use gavotte::formats::{CostScale, Document};
use gavotte::sudoku::Weights;
use gavotte::{Job, Problem, tiling};

use super::encoded::Encoded;
use super::grids::{Found, Rules};
use super::tile;
use crate::cli::ask::{self, Scored};
use crate::cli::console::message::Failure;
use crate::cli::jobs::{Question, Reading, StoredRules};
use crate::cli::puzzle_run::PuzzleRun;

pub(super) struct Stored {
    puzzle: Puzzle,
    limit: Option<u64>,
}

enum Puzzle {
    Cover(Document),
    Tile(tiling::Encoding),
    Grid(Encoded),
}

impl Stored {
    /// `path` is the file or folder to blame.
    pub(super) fn restore(question: Question, path: &Path) -> Result<Self, Failure> {
        let puzzle = read(question.reading, &question.source, path).map_err(|error| {
            Failure::new(format!("{}: the stored puzzle is damaged: {error}", path.display()))
        })?;
        Ok(Self { puzzle, limit: question.limit })
    }

    pub(super) fn problem(&self) -> &Problem {
        match &self.puzzle {
            Puzzle::Cover(document) => document.problem(),
            Puzzle::Tile(encoding) => encoding.problem(),
            Puzzle::Grid(grid) => grid.encoding().problem(),
        }
    }

    pub(super) fn divisor(&self) -> u64 {
        match &self.puzzle {
            Puzzle::Tile(encoding) => encoding.divisor(),
            _ => 1,
        }
    }

    pub(super) fn cost_scale(&self) -> CostScale {
        match &self.puzzle {
            Puzzle::Cover(document) => document.cost_scale(),
            _ => CostScale::default(),
        }
    }

    /// Prints what the job has found.
    pub(super) fn report(&self, job: &Job, run: &mut PuzzleRun) -> Result<(), Failure> {
        run.cost_scale = self.cost_scale();
        match &self.puzzle {
            Puzzle::Cover(document) => {
                run.format().refuse_svg("an exact cover")?;
                self.report_on(job, run, document)
            }
            Puzzle::Tile(encoding) => self.report_on(job, run, encoding),
            Puzzle::Grid(grid) => self.report_on(job, run, grid),
        }
    }

    fn report_on(
        &self,
        job: &Job,
        run: &mut PuzzleRun,
        subject: &impl Scored,
    ) -> Result<(), Failure> {
        if let Some(best) = job.best() {
            ask::report_best(run, &best, subject);
            return Ok(());
        }
        run.format().refuse_svg("a count")?;
        let count = job.count().ok_or_else(|| Failure::new("the job is not a count"))?;
        ask::report_count(run, &count, subject, self.limit);
        Ok(())
    }
}

fn read(reading: Reading, source: &str, path: &Path) -> Result<Puzzle, Box<dyn Error>> {
    let read_grid = |rules: Rules, stored: &StoredRules| -> Result<Found, Box<dyn Error>> {
        let mut reader = rules.reader(source.as_bytes()).first_grammar(!stored.has_second_grammar);
        let puzzle = reader.next().ok_or("it is empty")??;
        Ok(Found { puzzle, file: path.to_string_lossy().into() })
    };
    Ok(match reading {
        Reading::Cover(flags) => Puzzle::Cover(flags.restore(source)?),
        Reading::Tile(rules) => Puzzle::Tile(tile::encode(&source.parse()?, rules)?),
        Reading::Target { rules, weights } => {
            let found = read_grid(Rules::restore(&rules)?.scored(), &rules)?;
            Puzzle::Grid(Encoded::weighted(&found, Weights::new(weights)?)?)
        }
        Reading::Sudoku { rules } => {
            Puzzle::Grid(Encoded::new(&read_grid(Rules::restore(&rules)?, &rules)?))
        }
    })
}
