//! Exact-cover problems from files: Knuth's format, 0/1 matrices, JSON lists and OR-Library files.
//!
//! [`Document::read`] is the way in, and [`Writer`] the way out.

mod decimal;
mod detect;
mod dlx;
mod document;
mod draft;
mod lists;
mod matrix;
mod names;
mod orlib;
mod solution;
mod write;

use std::fmt;

pub use self::decimal::CostScale;
pub use self::document::Document;
pub use self::write::Writer;
use crate::text::{Line, ReadError};

/// The longest line. Knuth's format declares all items on one, and this holds some twenty million.
const MAX_LINE_BYTES: usize = 256 << 20;

/// A way of writing an exact-cover problem down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's: a line of items, then a line for each option. It has colours, bounds and costs.
    Dlx,
    /// A row of 0 and 1 for each option, and a column for each item.
    Matrix,
    /// OR-Library set partitioning: two counts, then each option's cost, length and items.
    OrLib,
    /// JSON: for each option, a list of the names of its items.
    Lists,
    /// OR-Library set covering: two counts, every cost, then the options of each item. An item is
    /// covered at least once.
    Scp,
}

impl Format {
    /// The parser for an input that the caller says is in this format.
    fn parser(self) -> Box<dyn Parser> {
        match self {
            Self::Dlx => Box::new(dlx::Dlx::named()),
            Self::Matrix => Box::<matrix::Matrix>::default(),
            Self::OrLib => Box::<orlib::Partitioning>::default(),
            Self::Lists => Box::<lists::JsonLists>::default(),
            Self::Scp => Box::<orlib::Covering>::default(),
        }
    }
}

/// Names the format in prose.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dlx => "Knuth's format",
            Self::Matrix => "a 0/1 matrix",
            Self::OrLib => "an OR-Library partitioning",
            Self::Lists => "JSON lists of names",
            Self::Scp => "an OR-Library covering",
        })
    }
}

/// Parsers are fed their lines, so that several can try one stream at once.
trait Parser {
    fn feed(&mut self, line: Line) -> Result<(), ReadError>;

    /// Whether the input began as this format does, so that its errors are worth reporting.
    fn is_plausible(&self) -> bool;

    fn finish(&mut self) -> Result<Document, ReadError>;
}

/// Whether a line is a comment, in any format but Knuth's.
fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    // A spreadsheet's `#REF!` starts a damaged row.
    let is_hashed =
        text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_uppercase));
    is_hashed || ["|", "//", "```", "sep="].iter().any(|start| text.starts_with(start))
}

/// The message for a count in a file's first line that the rest does not bear out.
fn broken_promise(promised: usize, things: &str, found: usize) -> String {
    format!("{promised} {things} are promised here, but there are {found}")
}
