//! Finds the format by reading the input in all of them at once.
//!
//! A file of bare numbers can begin like any of the three, so no look at its start is enough. The
//! wrong parsers nearly always drop out within two lines.

use super::{Document, Format, Parser};
use crate::text::{Line, ReadError};

pub(super) fn parser() -> Box<dyn Parser> {
    let formats = [Format::Dlx, Format::OrLib, Format::Matrix];
    Box::new(Race {
        running: formats.map(|format| (format, format.parser())).into(),
        failures: Vec::new(),
    })
}

struct Race {
    running: Vec<(Format, Box<dyn Parser>)>,
    /// The errors of the formats that the input began like, in the order they dropped out.
    failures: Vec<Failure>,
}

struct Failure {
    format: Format,
    error: ReadError,
    /// How far the parser came, as a line and a column.
    reached: (usize, usize),
}

const FROM_FIX: &str = "name the format with --from dlx, --from matrix or --from orlib";

impl Parser for Race {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        self.running.retain_mut(|(format, parser)| {
            let Err(error) = parser.feed(line) else {
                return true;
            };
            let (format, reached) = (*format, (line.number, error.column()));
            let failure = Failure { format, error, reached };
            self.failures.extend(parser.is_plausible().then_some(failure));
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
            match parser.finish() {
                Ok(document) => documents.push(document),
                Err(error) if parser.is_plausible() => {
                    let reached = (usize::MAX, 0);
                    self.failures.push(Failure { format, error, reached });
                }
                Err(_) => {}
            }
        }
        if let [first, second, ..] = &documents[..] {
            let (first, second) = (first.format, second.format);
            let message = format!("the input is valid both as {first} and as {second}");
            return Err(ReadError::whole_input(message).with_fix(FROM_FIX));
        }
        let began_as_a_matrix = self.failures.iter().any(|f| f.format == Format::Matrix);
        match documents.pop() {
            Some(document) if !(began_as_a_matrix && is_all_bits(&document)) => Ok(document),
            _ => Err(self.blame()),
        }
    }
}

/// Zeros and ones under a header can make OR-Library options by luck, when a matrix lacks a row.
fn is_all_bits(document: &Document) -> bool {
    let options = (0..).map_while(|option| document.options.get(option));
    let mut words = options.flat_map(str::split_whitespace);
    document.format == Format::OrLib && words.all(|word| word == "0" || word == "1")
}

impl Race {
    /// The error of the format that came furthest.
    fn blame(&mut self) -> ReadError {
        let is_in_doubt = self.failures.len() > 1;
        let furthest = self.failures.drain(..).max_by_key(|failure| failure.reached);
        let Failure { format, error, .. } = furthest.expect("Knuth's format is always plausible");
        if is_in_doubt && error.fix().is_none() {
            return error.with_fix(format!("this was read as {format}; if it is not, {FROM_FIX}"));
        }
        error
    }
}
