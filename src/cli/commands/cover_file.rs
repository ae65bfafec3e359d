//! How `cover` turns a file into a problem.

use std::io::Read;

use clap::Args;
use gavotte::ReadError;
use gavotte::formats::{Document, Format};
use serde::{Deserialize, Serialize};

const FORMATS: [(&str, Format); 5] = [
    ("dlx", Format::Dlx),
    ("matrix", Format::Matrix),
    ("orlib", Format::OrLib),
    ("scp", Format::Scp),
    ("lists", Format::Lists),
];

// Jobs store these flags, so a field is never renamed.
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(next_help_heading = "Input")]
#[serde(default)]
pub(crate) struct CoverFlags {
    /// The format of the input, where its content does not settle it
    #[arg(long, value_name = "FORMAT", value_parser = FORMATS.map(|(name, _)| name))]
    from: Option<String>,

    /// Make each option cost 1, in place of any costs in the input
    #[arg(long)]
    unit_costs: bool,

    /// Cover each exactly-once item at least once instead, as in set covering
    #[arg(long)]
    at_least_once: bool,
}

impl CoverFlags {
    pub(super) fn read(&self, input: impl Read) -> Result<Document, ReadError> {
        self.apply(Document::read(input, self.format())?)
    }

    /// Reads the text that a job has stored.
    pub(super) fn restore(&self, source: &str) -> Result<Document, ReadError> {
        self.apply(Document::read_despite_doubts(source.as_bytes(), self.format())?)
    }

    fn format(&self) -> Option<Format> {
        let named = FORMATS.into_iter().find(|&(name, _)| Some(name) == self.from.as_deref());
        named.map(|(_, format)| format)
    }

    fn apply(&self, mut document: Document) -> Result<Document, ReadError> {
        if self.unit_costs {
            document = document.with_unit_costs();
        }
        if self.at_least_once {
            document = document.at_least_once()?;
        }
        Ok(document)
    }
}
