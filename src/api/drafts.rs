//! Writes a file whole or not at all: beside its place first, as a draft that is then renamed.
//!
//! A writer holds a lock on its draft, so one without a lock is that of a process that was killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const PREFIX: &str = ".gavotte-";
const SUFFIX: &str = ".draft";

/// A draft can be cleared just before it is locked, or by a machine that does not see the lock.
const MAX_TRIES: usize = 10;

pub(super) fn write(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<()> {
    let path = resolve(path)?;
    let is_lost =
        |tried: &io::Result<()>| matches!(tried, Err(error) if error.kind() == ErrorKind::NotFound);
    let mut tries = (1..MAX_TRIES).map(|_| write_once(&path, bytes, replaces));
    tries.find(|tried| !is_lost(tried)).unwrap_or_else(|| write_once(&path, bytes, replaces))
}

fn write_once(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<()> {
    let mut drafts = tempfile::Builder::new();
    let create = |draft: &Path| File::create_new(draft);
    let mut draft =
        drafts.prefix(PREFIX).suffix(SUFFIX).make_in(path.parent().unwrap_or(path), create)?;
    // Where a file system has no locks, nobody clears its drafts either.
    let _ = draft.as_file().try_lock();
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    match replaces {
        true => draft.persist(path)?,
        false => draft.persist_noclobber(path)?,
    };
    Ok(())
}

/// Removes the drafts that killed processes have left in a file's folder, as far as it can.
pub(super) fn clear_beside(path: &Path) {
    let entries = resolve(path).and_then(|path| path.parent().unwrap_or(&path).read_dir());
    for entry in entries.into_iter().flatten().flatten() {
        let is_draft = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_draft)
            && File::options()
                .read(true)
                .write(true)
                .open(entry.path())
                .is_ok_and(|draft| draft.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Renaming onto a link would cut it, and leave the file behind it stale.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}
