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
pub(super) struct CoverFlags {
    /// The format of the input, where its content does not settle it
    #[arg(long, value_name = "FORMAT", value_parser = FORMATS.map(|(name, _)| name))]
    from: Option<String>,

    /// Make each option cost 1, in place of any costs in the input
    #[arg(long)]
    unit_costs: bool,

    /// Cover each exactly-once item at least once instead, as in set covering
    #[arg(long)]
    at_least_once: bool,

    // This exists only so that the jobs of release 0.1 still open. It is false in those, in which
    // `cost`, `id`, `row` and `#` above a matrix were names like any other.
    #[arg(skip = true)]
    has_column_keywords: bool,
}

impl CoverFlags {
    pub(super) fn read(&self, input: impl Read) -> Result<Document, ReadError> {
        self.apply(Document::read(input, self.format())?)
    }

    /// Reads the text that a job has stored.
    pub(super) fn restore(&self, source: &str) -> Result<Document, ReadError> {
        let read = |text: &str| Document::read_despite_doubts(text.as_bytes(), self.format());
        if !self.has_column_keywords
            && let Ok(document) = read(&without_column_keywords(source))
            && document.format() == Format::Matrix
        {
            return self.apply(document);
        }
        self.apply(read(source)?)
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

/// Renames the keywords in the header of a matrix that release 0.1 has stored, so that it is read
/// as it was then.
fn without_column_keywords(source: &str) -> String {
    let mut lines: Vec<String> = source.split_inclusive('\n').map(String::from).collect();
    for line in &mut lines {
        let text = line.trim_start_matches(['"', ' ', '\t']);
        if text.starts_with("#,") || text.starts_with("#;") || text.starts_with("#\t") {
            *line = "#\n".into();
        } else if !text.trim().is_empty() && !text.starts_with(['#', '|', '/', '`']) {
            *line = line.split_inclusive(|c: char| !c.is_alphanumeric()).map(renamed).collect();
            // A spreadsheet's `sep=` stands above its header.
            if !line.starts_with("sep=") {
                break;
            }
        }
    }
    lines.concat()
}

/// Puts `_` before a keyword. The `token` is a word and the character that ends it.
fn renamed(token: &str) -> String {
    let word = token.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_keyword = ["cost", "id", "row"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
    if is_keyword { format!("_{token}") } else { token.into() }
}
