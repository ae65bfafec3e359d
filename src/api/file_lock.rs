//! Keeps a second writer away from a file.
//!
//! The lock is on the file itself, so it leaves nothing behind and ends with its process. A save
//! replaces the file, and so locks the new one before it takes the old one's name.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// These wait out a single save, or a process that is just ending.
const MAX_TRIES: usize = 10;
const PAUSE: Duration = Duration::from_millis(20);

/// It holds no file on Windows, where an open file can be neither replaced nor read under a lock.
#[derive(Debug)]
pub(super) struct FileLock(Option<File>);

impl FileLock {
    /// Locks the file at `path`. Returns `None` if there is none, and fails with
    /// [`ErrorKind::ResourceBusy`] if another holds it.
    pub(super) fn acquire(path: &Path) -> io::Result<Option<Self>> {
        for _ in 0..MAX_TRIES {
            // Network file systems lock only a file that is open for writing.
            let for_writing = File::options().read(true).write(true).open(path);
            let file = match for_writing.or_else(|_| File::open(path)) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                opened => opened?,
            };
            // A file system that has no locks must still be able to hold a checkpoint.
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_taken && is_still_at(&file, path)? {
                return Ok(Some(Self::keep(file)));
            }
            drop(file);
            std::thread::sleep(PAUSE);
        }
        Err(ErrorKind::ResourceBusy.into())
    }

    /// Takes over a file that is locked already.
    pub(super) fn keep(locked: File) -> Self {
        Self(cfg!(unix).then_some(locked))
    }
}

impl Drop for FileLock {
    /// Closing the file is not enough, since a forked child shares the lock.
    fn drop(&mut self) {
        if let Some(file) = &self.0 {
            let _ = file.unlock();
        }
    }
}

/// The last holder may have replaced the file after it was opened here.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    Ok(file.metadata()?.ino() == path.metadata()?.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}
