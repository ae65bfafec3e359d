//! A problem that was read, with the words and places of its file.

use std::fmt;
use std::io::Read;

use super::decimal::UNSCALABLE;
use super::names::Texts;
use super::{CostScale, Format, MAX_LINE_BYTES, Writer, detect};
use crate::text::{Line, Lines, ReadError};
use crate::{Error, ErrorKind, Item, OptionId, Problem};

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
    pub(super) problem: Problem,
    pub(super) format: Format,
    /// Empty in the formats that only number their items.
    pub(super) items: Texts,
    pub(super) colors: Texts,
    pub(super) options: WrittenOptions,
    pub(super) scale: CostScale,
    pub(super) has_costs: bool,
    pub(super) warnings: Vec<ReadError>,
    /// The first place that has a second reading, under which the problem is another.
    pub(super) doubt: Option<ReadError>,
}

impl Document {
    /// Reads a problem from UTF-8, or from UTF-16 with a byte order mark.
    ///
    /// With no `format`, the input must be valid in exactly one.
    ///
    /// # Errors
    ///
    /// At the first fault, or if the input has two readings that are different problems.
    pub fn read(source: impl Read, format: Option<Format>) -> Result<Self, ReadError> {
        let mut document = Self::parse(source, format)?;
        match document.doubt.take() {
            Some(doubt) => Err(doubt),
            None => Ok(document),
        }
    }

    /// Like [`read`](Self::read), but what has two readings is only a [warning](Self::warnings):
    /// a comment stays a comment, and a first column of numbers holds labels.
    ///
    /// It exists only so that the [`Job`](crate::Job)s that earlier releases stored still open.
    /// Nobody can mend the text in one, and its fingerprint shows whether that was read as before.
    pub fn read_despite_doubts(
        source: impl Read,
        format: Option<Format>,
    ) -> Result<Self, ReadError> {
        let mut document = Self::parse(source, format)?;
        document.warnings.extend(document.doubt.take());
        Ok(document)
    }

    fn parse(source: impl Read, format: Option<Format>) -> Result<Self, ReadError> {
        let mut lines = Lines::new(source, MAX_LINE_BYTES);
        let mut parser = format.map_or_else(detect::parser, Format::parser);
        while let Some(line) = lines.next_line()? {
            parser.feed(line)?;
        }
        parser.finish()
    }

    /// Makes each option cost 1, in place of any costs in the file.
    pub fn with_unit_costs(self) -> Self {
        let problem = self.problem.with_equal_costs(1);
        Self { problem, scale: CostScale::default(), has_costs: true, ..self }
    }

    /// Makes the problem a set covering: each item that was to be covered exactly once is to be
    /// covered at least once.
    ///
    /// ```
    /// let document = gavotte::formats::Document::read("a b c\na b\nb c\nb".as_bytes(), None)?;
    /// let covering = document.with_unit_costs().at_least_once()?;
    /// assert_eq!(covering.problem().search().minimize()?.complete()?.bound(), Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a total of costs could then overflow.
    pub fn at_least_once(self) -> Result<Self, ReadError> {
        let problem = self.problem.at_least_once().map_err(|error| self.locate(&error))?;
        Ok(Self { problem, ..self })
    }

    /// The problem. Its items and options are in the order of the file.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The format that the file was in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the file states any cost. If not, every solution costs 0 and none is the best.
    pub fn has_costs(&self) -> bool {
        self.has_costs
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
        let text = self.options.texts.get(option.index());
        text.expect("the option belongs to this document's problem")
    }

    /// Restates an error about this document's problem in the file's terms: with the name of its
    /// item, and at the line of its option.
    ///
    /// ```
    /// let document = gavotte::formats::Document::read("a | s\na |5\ns |-3".as_bytes(), None)?;
    /// let error = document.problem().search().minimize().unwrap_err();
    /// assert_eq!(document.locate(&error).line(), 3);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn locate(&self, error: &Error) -> ReadError {
        let mut message = cause(error, self.scale);
        if let Some(item) = error.item_index().and_then(|index| self.problem.item_at(index)) {
            message = format!("{message}: {}", ReadError::quote(&self.item_name(item)));
        }
        self.options.error_at(error.option_index(), message)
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
        let writer = Writer::new(&self.problem).with_texts(&self.items, &self.colors);
        if self.has_costs { writer.cost_scale(self.scale) } else { writer }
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

/// The words of each option, and the line that it starts on.
#[derive(Default)]
pub(super) struct WrittenOptions {
    pub(super) texts: Texts,
    lines: Vec<usize>,
}

impl WrittenOptions {
    pub(super) fn push(&mut self, line: usize, text: &str) {
        self.texts.push(text);
        self.lines.push(line);
    }

    /// An error at an option, or about the whole input if there is no such option.
    pub(super) fn error_at(&self, option: Option<usize>, message: String) -> ReadError {
        if let Some(option) = option
            && let Some(text) = self.texts.get(option)
        {
            return Line { number: self.lines[option], text }.error_at(text, message);
        }
        ReadError::whole_input(message)
    }
}

/// An error's message without its numbers, which count from 0 where a file's count from 1.
pub(super) fn cause(error: &Error, scale: CostScale) -> String {
    if error.kind() == ErrorKind::CostOverflow && scale.places() > 0 {
        format!("a total of {UNSCALABLE}")
    } else {
        error.message().to_owned()
    }
}
