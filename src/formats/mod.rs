//! Exact-cover problems from files: Knuth's format, 0/1 matrices, JSON lists and OR-Library files.
//!
//! [`Document::read`] is the way in, and [`Writer`] the way out.

mod decimal;
mod detect;
mod dlx;
mod draft;
mod lists;
mod matrix;
mod names;
mod orlib;
mod write;

use std::fmt;
use std::io::Read;

pub use self::decimal::CostScale;
use self::names::Texts;
pub use self::write::Writer;
use crate::text::{Line, Lines, ReadError};
use crate::{Item, OptionId, Problem};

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
}

impl Format {
    fn parser(self) -> Box<dyn Parser> {
        match self {
            Self::Dlx => Box::<dlx::Dlx>::default(),
            Self::Matrix => Box::<matrix::Matrix>::default(),
            Self::OrLib => Box::<orlib::OrLib>::default(),
            Self::Lists => Box::<lists::Lists>::default(),
        }
    }
}

/// Names the format in prose.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dlx => "Knuth's format",
            Self::Matrix => "a 0/1 matrix",
            Self::OrLib => "an OR-Library file",
            Self::Lists => "JSON lists of names",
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

/// A problem that was read from a file, with the file's own words for its items and options.
///
/// ```
/// use gavotte::formats::Document;
///
/// let document = Document::read("a b | x\na x:red\nb x:red\nb x:blue".as_bytes(), None)?;
/// let solution = document.problem().search().first()?.complete()?.unwrap();
/// let chosen: Vec<_> = solution.options().iter().map(|&id| document.option_text(id)).collect();
/// assert_eq!(chosen, ["a x:red", "b x:red"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Document {
    problem: Problem,
    format: Format,
    /// Empty in the formats that only number their items.
    items: Texts,
    colors: Texts,
    options: Texts,
    scale: CostScale,
    warnings: Vec<ReadError>,
}

impl Document {
    /// Reads a problem from UTF-8, or from UTF-16 with a byte order mark.
    ///
    /// With no `format`, the input must be valid in exactly one.
    ///
    /// # Errors
    ///
    /// At the first fault, or if the input could be in either of two formats.
    pub fn read(source: impl Read, format: Option<Format>) -> Result<Self, ReadError> {
        let mut lines = Lines::new(source, MAX_LINE_BYTES);
        let mut parser = format.map_or_else(detect::parser, Format::parser);
        while let Some(line) = lines.next_line()? {
            parser.feed(line)?;
        }
        parser.finish()
    }

    /// The problem. Its items and options are in the order of the file.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The format that the file was in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// An item's name, or its number from 1 where the format has no names.
    pub fn item_name(&self, item: Item) -> String {
        let name = self.items.get(item.index());
        name.map_or_else(|| (item.index() + 1).to_string(), str::to_owned)
    }

    /// An option as it was written, on one line.
    ///
    /// # Panics
    ///
    /// If the problem has no such option.
    pub fn option_text(&self, option: OptionId) -> &str {
        let text = self.options.get(option.index());
        text.expect("the option belongs to this document's problem")
    }

    /// What the problem's whole costs stand for, where the file has decimals.
    ///
    /// ```
    /// let document = gavotte::formats::Document::read("a b\na |0.5\nb |0.25".as_bytes(), None)?;
    /// let solution = document.problem().search().first()?.complete()?.unwrap();
    /// assert_eq!(solution.cost(), 75);
    /// assert_eq!(document.cost_scale().format(solution.cost()), "0.75");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cost_scale(&self) -> CostScale {
        self.scale
    }

    /// A writer of the problem that has the file's names and decimals.
    ///
    /// ```
    /// let document = gavotte::formats::Document::read("a  b\na  b |0.50".as_bytes(), None)?;
    /// assert_eq!(document.writer().to_dlx(), "a b\na b |0.5\n");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn writer(&self) -> Writer<'_> {
        Writer::new(&self.problem).with_texts(&self.items, &self.colors).cost_scale(self.scale)
    }

    /// What is valid but may be a mistake, such as an option that can never be chosen.
    /// Only the first few are kept.
    pub fn warnings(&self) -> &[ReadError] {
        &self.warnings
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("format", &self.format)
            .field("problem", &self.problem)
            .finish_non_exhaustive()
    }
}

/// Whether a line is a comment, in any format but Knuth's.
fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    // A spreadsheet's `#REF!` starts a damaged row.
    let is_hashed =
        text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_uppercase));
    is_hashed || ["|", "//", "```", "sep="].iter().any(|start| text.starts_with(start))
}
