//! Finds the format by reading the input in all of them at once.
//!
//! A file of bare numbers can begin like most of them, so no look at its start is enough. The
//! wrong parsers nearly always drop out within two lines.

use super::dlx::{self, Dlx};
use super::matrix::bit;
use super::{Document, Format, Parser};
use crate::problem::Entry;
use crate::text::{Line, ReadError};

pub(super) fn parser() -> Box<dyn Parser> {
    let mut candidates: Vec<Candidate> = vec![(Format::Dlx, Box::<Dlx>::default())];
    for format in [Format::Scp, Format::OrLib, Format::Lists, Format::Matrix] {
        candidates.push((format, format.parser()));
    }
    Box::new(Detector { candidates, failures: Vec::new() })
}

type Candidate = (Format, Box<dyn Parser>);

struct Detector {
    /// The formats that the input is valid in so far.
    candidates: Vec<Candidate>,
    failures: Vec<Failure>,
}

struct Failure {
    format: Format,
    error: ReadError,
    /// Whether the input began as this format does.
    is_plausible: bool,
    /// How far the parser came, as a line and a column.
    reached: (usize, usize),
}

impl Parser for Detector {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if line.number == 1 && line.text == dlx::SIGNATURE {
            self.candidates = vec![(Format::Dlx, Format::Dlx.parser())];
        }
        self.candidates.retain_mut(|(format, parser)| {
            let Err(error) = parser.feed(line) else {
                return true;
            };
            let column = if error.line() == line.number { error.column() } else { 0 };
            self.failures.push(Failure {
                format: *format,
                error,
                is_plausible: parser.is_plausible(),
                reached: (line.number, column),
            });
            false
        });
        if self.candidates.is_empty() { Err(self.blame()) } else { Ok(()) }
    }

    fn is_plausible(&self) -> bool {
        true
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let mut documents = self.finish_candidates();
        self.drop_flukes(&mut documents);
        if let [first, second, ..] = &documents[..] {
            let message =
                format!("the input is valid both as {} and as {}", first.format, second.format);
            return Err(ask_for_format(ReadError::whole_input(message), "name the format"));
        }
        let mut document = documents.pop().ok_or_else(|| self.blame())?;
        if document.format == Format::Lists && is_table(&document) {
            let message = "this could be the names above a 0/1 matrix, or an option".into();
            let fix = "save a table as CSV; for lists of names";
            let doubt = document.options.error_at(Some(0), message).with_fix(fix);
            document.doubt = Some(doubt.with_setting("from", "lists"));
        }
        Ok(document)
    }
}

impl Detector {
    /// Returns the input as each format that it is valid in reads it.
    fn finish_candidates(&mut self) -> Vec<Document> {
        let mut documents = Vec::new();
        for (format, mut parser) in self.candidates.drain(..) {
            let outcome = parser.finish();
            let is_plausible = parser.is_plausible();
            match outcome {
                // Almost any numbers start a covering, so its lines must be laid out as one, too.
                Ok(_) if format == Format::Scp && !is_plausible => {}
                Ok(document) => documents.push(document),
                Err(error) => {
                    // Lists are parsed only now. The others have come to the end of the input.
                    let line = if format == Format::Lists { error.line() } else { usize::MAX };
                    let reached = (line, error.column());
                    self.failures.push(Failure { format, error, is_plausible, reached });
                }
            }
        }
        documents
    }

    /// Drops the readings that are valid only by luck.
    fn drop_flukes(&self, documents: &mut Vec<Document>) {
        let began_as = |format| {
            self.failures.iter().any(|failure| failure.is_plausible && failure.format == format)
        };
        let has_rival = documents.len() > 1 || began_as(Format::Matrix) || began_as(Format::Lists);
        let is_dlx = documents.iter().any(|document| document.format == Format::Dlx);
        documents.retain(|document| match document.format {
            Format::Dlx => !is_bare_array(document, has_rival),
            Format::OrLib => !(began_as(Format::Matrix) && has_only_bits(document)),
            Format::Lists => !names_only_bits(document),
            // A file in Knuth's format is a covering only if its two items are the counts.
            Format::Scp => !is_dlx,
            Format::Matrix => true,
        });
    }

    /// The error of the format that came furthest, or on a tie that of a matrix.
    fn blame(&mut self) -> ReadError {
        let is_in_doubt = self.failures.iter().filter(|failure| failure.is_plausible).count() > 1;
        let furthest = self.failures.drain(..).max_by_key(|failure| {
            (failure.is_plausible, failure.reached, failure.format == Format::Matrix)
        });
        let Failure { format, error, .. } = furthest.expect("no input is valid in every format");
        if is_in_doubt && error.fix().is_none() {
            let fix = format!("this was read as {format}; if it is not, name the format");
            return ask_for_format(error, &fix);
        }
        error
    }
}

/// An array on one line is a line of items too, with no options.
fn is_bare_array(document: &Document, has_rival: bool) -> bool {
    let opens = |name: &str| name.contains("[[") || has_rival && name.contains(['[', '{', '(']);
    document.problem.option_count() == 0 && document.items.iter().any(opens)
}

/// Zeros and ones under a header can make OR-Library options by luck, when a matrix lacks a row.
fn has_only_bits(document: &Document) -> bool {
    let mut words = document.options.texts.iter().flat_map(str::split_whitespace);
    words.all(|word| word == "0" || word == "1")
}

/// A narrow or a ragged matrix can make lists by luck.
fn names_only_bits(document: &Document) -> bool {
    document.items.iter().all(|name| bit(name).is_some())
}

/// Whether lists are a row of strings above rows of as many numbers, with a bit in each.
fn is_table(document: &Document) -> bool {
    let model = document.problem.model();
    let text = |option: u32| document.options.texts.get(option as usize).unwrap_or_default();
    let has_strings = |option| text(option).contains(['"', '\'']);
    let is_bit = |entry: &Entry| document.items.get(entry.item as usize).and_then(bit).is_some();
    let is_row = |option| {
        let cells = model.entries(option);
        !has_strings(option) && cells.len() == model.entries(0).len() && cells.iter().any(is_bit)
    };
    model.option_count() > 1 && has_strings(0) && model.options().skip(1).all(is_row)
}

fn ask_for_format(error: ReadError, fix: &str) -> ReadError {
    error.with_fix(fix).with_setting("from", "FORMAT")
}
