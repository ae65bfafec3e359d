//! What the command stores in a job's note, so that the job needs no other file.
//!
//! Every later release has to read it: add fields only with a default, and rename none.

use std::path::{Path, PathBuf};

use gavotte::Job;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::cli::console::message::Failure;
use crate::cli::cover_file::CoverFlags;
use crate::cli::flags::Format;

const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct JobNote {
    version: u64,
    pub(super) part: Part,
    pub(crate) question: Question,
}

/// A job's place in its split.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Part {
    /// The same for all jobs of one split.
    pub(super) split: String,
    /// From 1.
    pub(super) number: usize,
    pub(super) of: usize,
}

/// The command as it was given, less what the job itself holds.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) format: Option<Format>,
    pub(crate) limit: Option<u64>,
    pub(crate) reading: Reading,
    /// The text of the input.
    pub(crate) source: String,
}

/// How the source becomes a problem.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub(crate) enum Reading {
    Cover(CoverFlags),
    Tile(TileRules),
    Target {
        #[serde(flatten)]
        rules: StoredRules,
        weights: Vec<u32>,
    },
    Sudoku {
        #[serde(flatten)]
        rules: StoredRules,
    },
}

/// The flags that say how a tiling puzzle is encoded.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TileRules {
    pub(crate) no_flip: bool,
    #[serde(default)]
    pub(crate) no_turn: bool,
    pub(crate) distinct: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) maximize: bool,
}

/// The flags that say how a grid is read, and what holds in it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredRules {
    pub(crate) boxes: Option<String>,
    pub(crate) symbols: Option<String>,
    pub(crate) diagonal: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rules: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) regions: Option<String>,
    /// This exists only so that the jobs of release 0.1 still open. It is false in those, whose
    /// source is read by the first grammar.
    #[serde(default)]
    pub(crate) has_second_grammar: bool,
}

impl JobNote {
    pub(super) fn new(question: Question, part: Part) -> Self {
        Self { version: VERSION, part, question }
    }

    pub(super) fn attach(&self, job: &mut Job) {
        job.set_note(serde_json::to_string(self).expect("a note is plain data"));
    }

    /// The note of a job that was loaded from `file`.
    pub(crate) fn of(job: &Job, file: &Path) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let refuse = |cause: &str| Failure::new(format!("{}: {cause}", file.display()));
        match serde_json::from_str(job.note()) {
            Ok(Versioned { version: VERSION }) => serde_json::from_str(job.note())
                .map_err(|error| refuse(&format!("the content is damaged: {error}"))),
            Ok(_) => Err(refuse("written by a later release; upgrade gavotte")),
            Err(_) => Err(refuse("not written by --split, so it does not hold its problem")),
        }
    }
}

impl Part {
    pub(super) fn first_of(jobs: &[Job]) -> Self {
        let mut hasher = Xxh3::new();
        jobs.iter().for_each(|job| hasher.update(&job.to_bytes()));
        Self { split: format!("{:016x}", hasher.digest()), number: 1, of: jobs.len() }
    }

    /// Numbers are not padded, so that the index of a job array names a file as it is.
    pub(super) fn file(&self, folder: &Path, ending: &str) -> PathBuf {
        folder.join(format!("{}.{ending}", self.number))
    }
}
