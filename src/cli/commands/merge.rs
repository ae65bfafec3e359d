//! `gavotte merge`

use std::path::PathBuf;

use clap::Args;

use super::stored::Stored;
use crate::cli::console::message::Failure;
use crate::cli::flags::{Effort, Format};
use crate::cli::jobs::gather;
use crate::cli::puzzle_run::Setup;

/// Print the answer of a split search from the results of its jobs
#[derive(Args, Debug)]
#[command(after_help = "\
Example:
  gavotte cover --count --split 20 --out jobs puzzles/queens.dlx
  gavotte run jobs/*.job
  gavotte merge jobs")]
pub(super) struct Merge {
    /// The folder that holds the results
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// How to print the answer [default: as the split search was asked to]
    #[arg(long, value_parser = Format::without_html())]
    format: Option<Format>,
}

impl Merge {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let (mut job, question) = gather(&self.folder)?;
        let format = Format::or_default(self.format.or(question.format));
        let stored = Stored::restore(question, &self.folder)?;
        // Running a finished job only checks it against its problem.
        let _ = stored.problem().search().run(&mut job)?;
        stored.report(&job, &mut Setup::new(format, &Effort::default()).alone(1))
    }
}
