//! Reads a file of weights.

use std::io::Read;

use super::{MAX_WEIGHT, Weights, side_of_square};
use crate::sudoku::shape::MAX_SIDE;
use crate::sudoku::{MAX_LINE_BYTES, Shape};
use crate::text::{Line, Lines, ReadError};

/// The rows so far.
struct Square {
    values: Vec<u32>,
    /// The first row sets it.
    side: Option<usize>,
}

pub(super) fn read_square(source: impl Read) -> Result<Weights, ReadError> {
    let mut lines = Lines::new(source, MAX_LINE_BYTES);
    let mut square = Square { values: Vec::new(), side: None };
    let mut unfinished = ReadError::whole_input("the input has no weights");
    while let Some(line) = lines.next_line()? {
        let words = words(line.text);
        let is_outside = square.values.is_empty() || square.is_full();
        let is_comment = line.text.trim_start().starts_with('#');
        if !(words.is_empty() || is_comment || is_outside && is_title(line)) {
            let side = square.add(line, &words)?;
            let rows = square.values.len() / side;
            unfinished = line.error_at_end(format!("the weights end after {rows} of {side} rows"));
        }
    }
    // A lone line of 16 or 36 is a small square, not the first row of a large one.
    let is_lone_line = square.side == Some(square.values.len());
    if square.is_full() || is_lone_line {
        return Weights::new(square.values).or(Err(unfinished));
    }
    Err(unfinished)
}

impl Square {
    fn is_full(&self) -> bool {
        self.side.is_some_and(|side| side.checked_mul(side) == Some(self.values.len()))
    }

    /// Adds a row, or the whole square at once, and returns the side.
    fn add(&mut self, line: Line, words: &[&str]) -> Result<usize, ReadError> {
        let row = words.iter().map(|word| weight(line, word));
        let row = row.collect::<Result<Vec<_>, _>>()?;
        let whole = side_of_square(row.len()).filter(|_| self.values.is_empty());
        let guess = whole.filter(|_| row.len() > MAX_SIDE).unwrap_or(row.len());
        let side = *self.side.get_or_insert(guess);
        if self.is_full() {
            return Err(line.error_at(line.text, format!("more than {side} rows of weights")));
        }
        if row.len() != side && whole != Some(side) {
            return Err(wrong_length(line, words, side));
        }
        if let Err(error) = Shape::with_side(side) {
            return Err(line.error_at_end(format!("a row of {side} weights fits no grid: {error}")));
        }
        self.values.extend(row);
        Ok(side)
    }
}

/// A line's words. An empty cell of a spreadsheet is an empty word, unless it pads the row.
fn words(text: &str) -> Vec<&str> {
    let is_padding = |c: char| c.is_whitespace() || "[]|\"'`".contains(c);
    let text = text.trim_end_matches(|c| is_padding(c) || c == ',' || c == ';');
    let mut words = Vec::new();
    for cell in text.split([',', ';']).filter(|_| !text.is_empty()) {
        let before = words.len();
        words.extend(cell.split(is_padding).filter(|word| !word.is_empty()));
        if words.len() == before {
            words.push(&cell[..0]);
        }
    }
    words
}

fn is_title(line: Line) -> bool {
    let count = |test: fn(char) -> bool| line.text.chars().filter(|&c| test(c)).count();
    count(char::is_alphabetic) >= count(char::is_numeric).max(3)
}

fn weight(line: Line, word: &str) -> Result<u32, ReadError> {
    let whole = word.strip_suffix(".0").unwrap_or(word);
    let weight = whole.parse().ok().filter(|&weight| weight <= MAX_WEIGHT);
    weight.ok_or_else(|| {
        let found = if word.is_empty() { "an empty cell".into() } else { ReadError::quote(word) };
        let message = format!("a weight is a whole number from 0 to {MAX_WEIGHT}, not {found}");
        line.error_at(word, message)
    })
}

fn wrong_length(line: Line, words: &[&str], side: usize) -> ReadError {
    let counts = format!("found {} weights, expected {side}", words.len());
    match words.get(side) {
        Some(extra) => line.error_at(extra, format!("long row: {counts}")),
        None => line.error_at_end(format!("short row: {counts}")),
    }
}
