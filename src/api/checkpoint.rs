//! The file of one job, which one run at a time may write.

use std::io;
use std::path::{Path, PathBuf};

use super::file_lock::FileLock;
use super::{Job, Search, drafts};
use crate::error::{Error, ErrorKind};

/// The file of a job, from [`Search::resume`]. No other run can write it until this is dropped.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    /// `None` until the file exists and has to be written.
    lock: Option<FileLock>,
}

impl Search {
    /// Brings `job` to where the file at `path` has it, or saves it there if there is no such file.
    ///
    /// It is for a caller who drives a job in some other way than one [`run`](Self::run), such as
    /// in parts on a cluster. Otherwise [`checkpoint`](Self::checkpoint) does all of this.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("count.checkpoint");
    /// let search = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?.search();
    /// let mut job = search.job(gavotte::Goal::Count)?;
    /// let mut checkpoint = search.resume(&mut job, &path)?;
    /// search.run(&mut job)?.complete()?;
    /// checkpoint.save(&job)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file holds anything but the same job, another run has it, or it cannot be written.
    pub fn resume(&self, job: &mut Job, path: impl AsRef<Path>) -> Result<Checkpoint, Error> {
        let path = path.as_ref();
        let mut checkpoint = Checkpoint::at(path);
        drafts::clear_beside(path);
        // A problem can have two fingerprints, and the file keeps the one that it began with.
        if let Ok(stored) = Job::load(path)
            && stored.0.problem != job.0.problem
            && stored.goal() == job.goal()
            && self.is_own(&stored)
            && self.is_own(job)
        {
            job.0.problem = stored.0.problem;
        }
        // Any number of runs may read a finished job, since none will write it.
        let mut stored = job.load_same(path)?;
        if !stored.as_ref().is_some_and(Job::is_finished) {
            stored = checkpoint.lock_and_load(job)?;
        }
        match stored {
            Some(mut stored) if stored.is_finished() || !job.is_finished() => {
                self.refuse_foreign(&stored).map_err(|error| error.in_file(path))?;
                stored.share_best(job)?;
                job.0.state = stored.0.state;
            }
            // Saving at once finds a bad path before any work is at stake.
            _ => checkpoint.save(job)?,
        }
        Ok(checkpoint)
    }
}

impl Checkpoint {
    pub(super) fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), lock: None }
    }

    /// Writes the job as [`Job::save`] does, and keeps the file for this run.
    pub fn save(&mut self, job: &Job) -> Result<(), Error> {
        let stored = self.lock_and_load(job)?;
        if stored.as_ref().is_some_and(Job::is_finished) && !job.is_finished() {
            return Ok(());
        }
        // A file that has appeared since the try for its lock is another run's.
        let replaces = stored.is_some() && self.lock.is_some();
        let written = drafts::write(&self.path, &job.to_bytes(), replaces);
        self.lock = Some(written.map_err(|error| self.failure("write", &error))?);
        Ok(())
    }

    /// Returns `job` as the file has it, or `None` if there is no file.
    fn lock_and_load(&mut self, job: &Job) -> Result<Option<Job>, Error> {
        if self.lock.is_none() {
            let lock = FileLock::acquire(&self.path);
            self.lock = lock.map_err(|error| self.failure("read", &error))?;
        }
        job.load_same(&self.path)
    }

    fn failure(&self, verb: &str, error: &io::Error) -> Error {
        let message = match error.kind() {
            io::ErrorKind::ResourceBusy | io::ErrorKind::AlreadyExists => {
                "another run is using this file".into()
            }
            _ => format!("cannot {verb}: {error}"),
        };
        Error::new(ErrorKind::Io, message).in_file(&self.path)
    }
}
