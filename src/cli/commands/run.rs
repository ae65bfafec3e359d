//! `gavotte run`

use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::{ErrorKind, Job};

use super::stored::Stored;
use crate::cli::console::message::Failure;
use crate::cli::console::{self, signals};
use crate::cli::flags::{Effort, Format, Memo};
use crate::cli::jobs::{JOB, JobNote, RESULT};
use crate::cli::puzzle_run::Setup;

/// Do jobs of a split search, and write each result beside its job
///
/// The result of DIR/7.job is DIR/7.result. Stopped and run again, a job resumes.
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte run jobs/*.job
  parallel gavotte run --threads 1 ::: jobs/*.job")]
pub(super) struct Run {
    /// Files that --split wrote, to be done one after another
    #[arg(value_name = "JOB", required = true)]
    jobs: Vec<PathBuf>,

    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    memo: Memo,
}

impl Run {
    /// Jobs are independent, so a fault in one is no reason to leave the others undone.
    pub(super) fn run(&self) -> Result<(), Failure> {
        for path in self.jobs.iter().take_while(|_| !signals::received()) {
            if let Err(failure) = self.run_job(path) {
                console::fail(&failure);
            }
        }
        Ok(())
    }

    fn run_job(&self, path: &Path) -> Result<(), Failure> {
        let mut job = signals::unguarded(|| Job::load(path))?;
        if path.extension().is_none_or(|ending| ending != JOB) {
            return Err(Failure::new(format!("{}: a job's name ends in .{JOB}", path.display())));
        }
        let question = JobNote::of(&job, path)?.question;
        // A part's answer is of no use alone, so only a stop is reported, and without pictures.
        let format = question.format.filter(|format| !format.is_drawn());
        let stored = Stored::restore(question, path)?;
        let mut run = Setup::new(format.unwrap_or(Format::Text), &self.effort).alone(1);
        if self.jobs.len() > 1 {
            run.file = Some(path.to_string_lossy().into());
        }
        run.cost_scale = stored.cost_scale();
        let search =
            self.memo.apply(run.equip_to_count(stored.problem().search(), stored.divisor()));
        let outcome = match search.checkpoint(path.with_extension(RESULT)).run(&mut job) {
            Ok(outcome) => outcome,
            // No result file has the answer, so this is the only place where it can be seen.
            Err(error) if job.is_finished() && error.kind() == ErrorKind::Io => {
                stored.report(&job, &mut run)?;
                return Err(error.into());
            }
            Err(error) => return Err(error.into()),
        };
        run.stats(outcome.stats());
        match outcome.stop() {
            Some(_) => stored.report(&job, &mut run),
            None => Ok(()),
        }
    }
}
