//! OR-Library's two layouts. Each is a stream of numbers in which line breaks mean nothing.
//!
//! Nothing is allocated on the header's word: a parser keeps the numbers until they bear it out.

mod covering;
mod partitioning;

use std::str::FromStr;

pub(super) use self::covering::Covering;
pub(super) use self::partitioning::Partitioning;
use super::decimal::{Decimal, Fault, UNSCALABLE};
use crate::text::{Line, ReadError};

/// The numbers of items and of options, with which both layouts begin.
#[derive(Default)]
struct Header {
    items: usize,
    options: usize,
    /// How many of the two have been read.
    words_read: usize,
    line_number: usize,
    line_text: String,
}

impl Header {
    fn is_complete(&self) -> bool {
        self.words_read == 2
    }

    /// Whether the two numbers have a line to themselves, as in every published file.
    fn fills_its_line(&self) -> bool {
        self.is_complete() && self.line_text.split_whitespace().count() == 2
    }

    fn take_word(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        if self.words_read == 0 {
            self.items = parse_number(line, word, "the number of items")?;
            self.line_number = line.number;
            self.line_text = line.text.into();
        } else {
            self.options = parse_number(line, word, "the number of options")?;
        }
        self.words_read += 1;
        Ok(())
    }

    /// Refuses an input that ended before both numbers.
    fn check(&self) -> Result<(), ReadError> {
        match self.words_read {
            0 => Err(ReadError::whole_input("the input has no items")),
            1 => Err(self.error("the number of options is missing".into())),
            _ => Ok(()),
        }
    }

    fn error(&self, message: String) -> ReadError {
        Line { number: self.line_number, text: &self.line_text }.error_at(&self.line_text, message)
    }
}

fn parse_number<T: FromStr>(line: Line, word: &str, what: &str) -> Result<T, ReadError> {
    word.parse().map_err(|_| unexpected(line, word, what))
}

fn parse_cost(line: Line, word: &str) -> Result<Decimal, ReadError> {
    Decimal::parse(word).map_err(|fault| match fault {
        Fault::NoNumber => unexpected(line, word, "a cost"),
        Fault::Unscalable => line.error_at(word, UNSCALABLE),
    })
}

fn unexpected(line: Line, word: &str, what: &str) -> ReadError {
    line.error_at(word, format!("expected {what}, found {}", ReadError::quote(word)))
}
