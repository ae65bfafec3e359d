//! Writes a file whole or not at all: beside its place first, as a draft that is then renamed.
//!
//! A writer holds a lock on its draft, so one without a lock is that of a process that was killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::file_lock::FileLock;

const PREFIX: &str = ".gavotte-";
const SUFFIX: &str = ".draft";

/// A draft can be cleared just before it is locked, or by a machine that does not see the lock.
const MAX_TRIES: usize = 10;

/// Writes `bytes` to `path`, and returns the lock on the new file. Unless it `replaces` a file,
/// finding one there is an error.
pub(super) fn write(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<FileLock> {
    let path = resolve(path)?;
    for _ in 1..MAX_TRIES {
        match write_once(&path, bytes, replaces) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            written => return written,
        }
    }
    write_once(&path, bytes, replaces)
}

fn write_once(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<FileLock> {
    let folder = folder_of(path);
    let mut draft = new_beside(path)?;
    if replaces {
        copy_access(&path.metadata()?, draft.as_file())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    let file = if replaces { draft.persist(path)? } else { draft.persist_noclobber(path)? };
    sync_folder(folder)?;
    Ok(FileLock::keep(file))
}

/// An empty draft in the folder of `path`. It is removed when dropped.
pub(super) fn new_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut drafts = tempfile::Builder::new();
    let create = |draft: &Path| File::create_new(draft);
    let draft = drafts.prefix(PREFIX).suffix(SUFFIX).make_in(folder_of(path), create)?;
    // Where a file system has no locks, nobody clears its drafts either.
    let _ = draft.as_file().lock();
    Ok(draft)
}

/// Lets the same people read and write the `draft` as the `old` file that it replaces.
fn copy_access(old: &fs::Metadata, draft: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a member of the group can do this, and the save matters more.
        let _ = fchown(draft, None, Some(old.gid()));
    }
    // A file system with one mode for all its files refuses even to set that.
    if draft.metadata()?.permissions() != old.permissions() {
        draft.set_permissions(old.permissions())?;
    }
    Ok(())
}

/// Makes a rename outlast a power cut, on the systems that can open and sync a folder.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Removes the drafts that killed processes have left in a file's folder, as far as it can.
pub(super) fn clear_beside(path: &Path) {
    let Ok(entries) = resolve(path).and_then(|path| folder_of(&path).read_dir()) else {
        return;
    };
    let is_draft = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    for entry in entries.flatten() {
        if entry.file_name().to_str().is_some_and(is_draft) && is_abandoned(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(draft: &Path) -> bool {
    let opened = File::options().read(true).write(true).open(draft);
    opened.is_ok_and(|draft| draft.try_lock().is_ok())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Renaming onto a link would cut it, and leave the file behind it stale.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}
