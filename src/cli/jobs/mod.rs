//! Long searches: checkpoints, and the files of a search that is split into jobs.

mod gather;
mod note;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::{Goal, Job, Search};

pub(super) use self::gather::gather;
use self::note::Part;
pub(super) use self::note::{JobNote, Question, Reading, StoredRules, TileRules};
use super::answer::Json;
use super::console::message::{Failure, Message};
use super::console::signals;
use super::puzzle_run::PuzzleRun;

const MAX_JOBS: i64 = 100_000;

pub(super) const JOB: &str = "job";
pub(super) const RESULT: &str = "result";

#[derive(Args, Debug)]
#[command(next_help_heading = "Long searches")]
pub(super) struct JobFlags {
    /// Save the work to FILE as it goes, and resume from FILE if it is there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["split", "out", "keep_going"])]
    checkpoint: Option<PathBuf>,

    /// Write about N jobs for `gavotte run` and `gavotte merge`, instead of searching
    #[arg(long, value_name = "N", requires = "out", conflicts_with = "keep_going")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_JOBS))]
    split: Option<u32>,

    /// The folder for the jobs of --split
    #[arg(long, value_name = "DIR", requires = "split")]
    out: Option<PathBuf>,
}

impl JobFlags {
    /// The flag that asks for a long search, if one was given.
    pub(super) fn flag(&self) -> Option<&'static str> {
        if self.checkpoint.is_some() {
            Some("--checkpoint")
        } else if self.split.is_some() {
            Some("--split")
        } else {
            None
        }
    }

    pub(super) fn splits(&self) -> bool {
        self.split.is_some()
    }

    /// Refuses a long search unless `is_allowed`. The message says that it needs `needed`.
    pub(super) fn require(&self, is_allowed: bool, needed: &str) -> Result<(), Failure> {
        match self.flag() {
            Some(flag) if !is_allowed => Err(Failure::new(format!("{flag} needs {needed}"))),
            _ => Ok(()),
        }
    }

    pub(super) fn with_checkpoint(&self, search: Search) -> Search {
        match &self.checkpoint {
            Some(path) => search.checkpoint(path),
            None => search,
        }
    }

    /// Writes the jobs of `--split`.
    pub(super) fn split(
        &self,
        run: &mut PuzzleRun,
        search: Search,
        goal: Goal,
        question: Question,
    ) -> Result<(), Failure> {
        let (Some(parts), Some(folder)) = (self.split, &self.out) else {
            return Ok(());
        };
        refuse_used(folder)?;
        let search = run.equip(search);
        let jobs = search.split(&search.job(goal)?, parts as usize)?;
        let is_cut_short = jobs.len() < parts as usize && run.is_stopped();
        let written = write_jobs(jobs, folder, question)?;
        if written > 0 {
            let folder = folder.display();
            run.tell(Message::note(format!("wrote {folder}/1.{JOB} to {folder}/{written}.{JOB}")));
        }
        if is_cut_short || written == 0 {
            let words = format!("stopped: {written} of {parts} jobs written");
            run.answer_stopped(words, Json::status("stopped").with("jobs", written));
        }
        Ok(())
    }
}

/// Jobs of two splits in one folder could not be merged, and the old ones are not ours to replace.
fn refuse_used(folder: &Path) -> Result<(), Failure> {
    if !folder.exists() {
        return Ok(());
    }
    match gather::job_files(folder)?.first() {
        Some(file) => Err(Failure::new(format!(
            "{}: the folder already holds jobs or results; give --out a new one",
            file.display()
        ))),
        None => Ok(()),
    }
}

/// Writes all the jobs and returns their number. After a signal or a failure it leaves none, since
/// a part of a split is of no use and would block the next try.
fn write_jobs(jobs: Vec<Job>, folder: &Path, question: Question) -> Result<usize, Failure> {
    fs::create_dir_all(folder).map_err(|error| cannot("write", folder, &error))?;
    let mut note = JobNote::new(question, Part::first_of(&jobs));
    let mut written = Vec::new();
    for mut job in jobs {
        if signals::received() {
            remove_all(&written);
            return Ok(0);
        }
        let file = note.part.file(folder, JOB);
        note.attach(&mut job);
        job.save(&file).inspect_err(|_| remove_all(&written))?;
        written.push(file);
        note.part.number += 1;
    }
    Ok(written.len())
}

fn remove_all(files: &[PathBuf]) {
    for file in files {
        let _ = fs::remove_file(file);
    }
}

fn cannot(verb: &str, path: &Path, error: &std::io::Error) -> Failure {
    Failure::new(format!("{}: cannot {verb}: {error}", path.display()))
}

#[test]
fn a_split_that_fails_half_way_leaves_no_jobs() {
    let search = gavotte::Problem::from_options([["a"]; 3]).unwrap().search();
    let jobs = search.split(&search.job(Goal::Count).unwrap(), 3).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let last = folder.path().join(format!("{}.job", jobs.len()));
    assert!(jobs.len() > 1);
    fs::write(&last, "in the way").unwrap();
    let reading = Reading::Cover(Default::default());
    let question = Question { format: None, limit: None, reading, source: String::new() };
    assert!(write_jobs(jobs, folder.path(), question).is_err());
    assert_eq!(gather::job_files(folder.path()).unwrap(), [last].into());
}
