//! Finds the format by reading the input in all of them at once.
//!
//! A file of bare numbers can begin like most of them, so no look at its start is enough. The
//! wrong parsers nearly always drop out within two lines.

use super::matrix::bit;
use super::{Document, Format, Parser};
use crate::text::{Line, ReadError};

pub(super) fn parser() -> Box<dyn Parser> {
    let formats = [Format::Dlx, Format::OrLib, Format::Lists, Format::Matrix];
    Box::new(Race {
        running: formats.map(|format| (format, format.parser())).into(),
        failures: Vec::new(),
        doubt: None,
    })
}

struct Race {
    running: Vec<(Format, Box<dyn Parser>)>,
    failures: Vec<Failure>,
    /// The warning for Knuth's format, at the first line that starts as JSON does.
    doubt: Option<ReadError>,
}

struct Failure {
    format: Format,
    error: ReadError,
    /// Whether the input began as this format does.
    is_plausible: bool,
    /// How far the parser came, as a line and a column.
    reached: (usize, usize),
}

impl Parser for Race {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let text = line.text.trim_start();
        if self.doubt.is_none() && text.starts_with('[') {
            let message = "this starts like JSON, but is read as the items of Knuth's format";
            self.doubt = Some(name_it(
                line.error_at(&text[..1], message),
                "if that is meant, say so",
                "dlx",
            ));
        }
        self.running.retain_mut(|(format, parser)| {
            let Err(error) = parser.feed(line) else {
                return true;
            };
            let (format, reached) = (*format, (line.number, error.column()));
            self.failures.push(Failure {
                format,
                error,
                is_plausible: parser.is_plausible(),
                reached,
            });
            false
        });
        if self.running.is_empty() { Err(self.blame()) } else { Ok(()) }
    }

    fn is_plausible(&self) -> bool {
        true
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let mut documents = Vec::new();
        for (format, mut parser) in self.running.drain(..) {
            let outcome = parser.finish();
            let is_plausible = parser.is_plausible();
            match outcome {
                Ok(document) => documents.push(document),
                Err(error) => {
                    // Lists are parsed only now.
                    let line = if format == Format::Lists { error.line() } else { usize::MAX };
                    let reached = (line, error.column());
                    self.failures.push(Failure { format, error, is_plausible, reached });
                }
            }
        }
        let began_as = |format| self.failures.iter().any(|f| f.is_plausible && f.format == format);
        let has_rival = documents.len() > 1 || began_as(Format::Matrix) || began_as(Format::Lists);
        documents.retain(|document| match document.format {
            Format::Dlx => !is_bare_array(document, has_rival),
            Format::OrLib => !(began_as(Format::Matrix) && is_all_bits(document)),
            Format::Lists => !names_only_bits(document),
            Format::Matrix => true,
        });
        if let [first, second, ..] = &documents[..] {
            let (first, second) = (first.format, second.format);
            let message = format!("the input is valid both as {first} and as {second}");
            return Err(name_it(ReadError::whole_input(message), "name the format", "FORMAT"));
        }
        let mut document = documents.pop().ok_or_else(|| self.blame())?;
        let is_bracketed = document.items.get(0).is_some_and(|name| name.starts_with('['));
        if document.format == Format::Dlx && is_bracketed {
            document.warnings.splice(..0, self.doubt.take());
        }
        Ok(document)
    }
}

/// An array on one line is a line of items too, with no options.
fn is_bare_array(document: &Document, has_rival: bool) -> bool {
    let opens = |name: &str| name.contains("[[") || has_rival && name.contains(['[', '{', '(']);
    document.problem.option_count() == 0 && document.items.iter().any(opens)
}

/// Zeros and ones under a header can make OR-Library options by luck, when a matrix lacks a row.
fn is_all_bits(document: &Document) -> bool {
    document.options.iter().flat_map(str::split_whitespace).all(|word| word == "0" || word == "1")
}

/// So can a narrow or a ragged matrix make lists.
fn names_only_bits(document: &Document) -> bool {
    document.items.iter().all(|name| bit(name).is_some())
}

fn name_it(error: ReadError, fix: &str, format: &str) -> ReadError {
    error.with_fix(fix).with_setting("from", format)
}

impl Race {
    /// The error of the format that came furthest, or on a tie that of a matrix.
    fn blame(&mut self) -> ReadError {
        let is_in_doubt = self.failures.iter().filter(|failure| failure.is_plausible).count() > 1;
        let rank = |f: &Failure| (f.is_plausible, f.reached, f.format == Format::Matrix);
        let furthest = self.failures.drain(..).max_by_key(rank);
        let Failure { format, error, .. } = furthest.expect("no input is valid in every format");
        if is_in_doubt && error.fix().is_none() {
            let fix = format!("this was read as {format}; if it is not, name the format");
            return name_it(error, &fix, "FORMAT");
        }
        error
    }
}
