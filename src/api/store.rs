//! Jobs as bytes and as files. `docs/long-searches.md` describes the format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use super::{Checkpoint, Job};
use crate::error::{Error, ErrorKind};

const MAGIC: &str = "gavotte-job";
const VERSION: u32 = 1;
/// The most bytes that are read for the first line, and after the content.
const MAX_HEADER: u64 = 256;

impl Job {
    /// The job in its stored form, which every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = serde_json::to_vec(&self.0).expect("a job is plain data");
        let header = format!("{MAGIC} {VERSION} {} {}\n", body.len(), checksum(&body));
        [header.as_bytes(), &body, b"\n"].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are cut off, altered, no job at all, or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        read(bytes)
    }

    /// Reads a job, a checkpoint or a result from a file.
    ///
    /// # Errors
    ///
    /// As [`from_bytes`](Self::from_bytes), or if the file cannot be read. The message names it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(cannot_read);
        let job = file.and_then(|file| read(BufReader::new(file)));
        job.map_err(|error| error.in_file(path))
    }

    /// Writes the job to a file, whole or not at all. A file that has the job finished is left as
    /// it is by one that is not.
    ///
    /// # Errors
    ///
    /// If the write fails, another run is using the file, or the file exists and is not
    /// [the same job](Self::is_same): no other file is ever overwritten.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Checkpoint::at(path.as_ref()).save(self)
    }

    /// This job as the file has it, or `None` if there is no such file.
    pub(super) fn load_same(&self, path: &Path) -> Result<Option<Self>, Error> {
        if matches!(path.symlink_metadata(), Err(error) if error.kind() == io::ErrorKind::NotFound)
        {
            return Ok(None);
        }
        let stored = Self::load(path)?;
        if !stored.is_same(self) {
            let message = "this file belongs to another problem, question or job";
            return Err(Error::new(ErrorKind::Mismatch, message).in_file(path));
        }
        Ok(Some(stored))
    }
}

pub(super) fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

fn damaged(cause: &str) -> Error {
    Error::new(ErrorKind::Damaged, cause)
}

fn cannot_read(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read: {error}"))
}

fn read(mut from: impl BufRead) -> Result<Job, Error> {
    let mut header = Vec::new();
    from.by_ref().take(MAX_HEADER).read_until(b'\n', &mut header).map_err(cannot_read)?;
    let header = String::from_utf8_lossy(&header);
    // An editor may have put a byte order mark in front.
    let mut words = header.trim_start_matches('\u{feff}').split_whitespace();
    if words.next() != Some(MAGIC) {
        return Err(damaged("not a gavotte job, checkpoint or result"));
    }
    let bad_header = || damaged("the first line is cut off or damaged");
    let mut number = || words.next().and_then(|word| word.parse::<u64>().ok());
    let version = number().filter(|&version| version > 0).ok_or_else(bad_header)?;
    if version > u64::from(VERSION) {
        let message = format!(
            "written in format version {version}, and this release reads up to {VERSION}; upgrade gavotte"
        );
        return Err(Error::new(ErrorKind::NewerVersion, message));
    }
    let length = number().ok_or_else(bad_header)?;
    let stated_checksum = words.next().ok_or_else(bad_header)?;

    let mut body = Vec::new();
    from.by_ref().take(length).read_to_end(&mut body).map_err(cannot_read)?;
    if (body.len() as u64) < length {
        return Err(damaged("the content is cut off"));
    }
    let mut tail = Vec::new();
    from.take(MAX_HEADER).read_to_end(&mut tail).map_err(cannot_read)?;
    if checksum(&body) != stated_checksum || !tail.trim_ascii().is_empty() {
        return Err(damaged("the content is damaged: its checksum does not match"));
    }
    let record = serde_json::from_slice(&body);
    record.map(Job).map_err(|error| damaged(&format!("the content is damaged: {error}")))
}
