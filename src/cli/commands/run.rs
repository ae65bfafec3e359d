//! `gavotte run`

use std::path::PathBuf;

use clap::Args;
use gavotte::Job;

use super::stored::Stored;
use crate::cli::console::message::Failure;
use crate::cli::console::signals;
use crate::cli::flags::{Effort, Format, Memo};
use crate::cli::jobs::{JOB, JobNote, RESULT};
use crate::cli::puzzle_run::Plan;

/// Do one job of a split search, and write its result beside it
///
/// The result of DIR/7.job is DIR/7.result. Stopped and run again, a job resumes.
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  gavotte run jobs/1.job
  parallel gavotte run --threads 1 ::: jobs/*.job")]
pub(super) struct Run {
    /// A file that --split wrote
    job: PathBuf,

    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    memo: Memo,
}

impl Run {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let path = &self.job;
        let mut job = signals::unguarded(|| Job::load(path))?;
        if path.extension().is_none_or(|ending| ending != JOB) {
            return Err(Failure::new(format!("{}: a job's name ends in .{JOB}", path.display())));
        }
        let question = JobNote::of(&job, path)?.question;
        // A part's answer is of no use alone, so only a stop is reported, and without pictures.
        let format = question.format.filter(|format| !format.is_drawn());
        let mut turn = Plan::new(format.unwrap_or(Format::Text), &self.effort).alone(1);
        let stored = Stored::restore(question, path)?;
        let search = self.memo.apply(turn.equip(stored.problem().search(), stored.divisor()));
        let outcome = search.checkpoint(path.with_extension(RESULT)).run(&mut job)?;
        turn.stats(outcome.stats());
        match outcome.stop() {
            Some(_) => stored.report(&job, &mut turn),
            None => Ok(()),
        }
    }
}
