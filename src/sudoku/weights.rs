//! What each cell of a target sudoku counts for.

use std::io::Read;

use super::shape::MAX_SIDE;
use super::{Error, Grid, MAX_LINE_BYTES, Shape};
use crate::text::{Line, Lines, ReadError};

const MAX_WEIGHT: u32 = 1_000_000_000;
const CENTRE_WEIGHT: usize = 10;

/// A square of weights. A grid scores the sum of each digit times the weight of its cell.
///
/// ```
/// use gavotte::sudoku::Weights;
///
/// let rings = Weights::rings(9)?;
/// assert_eq!(rings.values()[36..45], [6, 7, 8, 9, 10, 9, 8, 7, 6]);
/// # Ok::<(), gavotte::sudoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    values: Vec<u32>,
}

impl Weights {
    /// The target: 10 in the centre, and one less for each ring around it.
    ///
    /// # Errors
    ///
    /// If no grid has this side, or it is above 20, where the rings run out.
    pub fn rings(side: usize) -> Result<Self, Error> {
        Shape::with_side(side)?;
        if side > 2 * CENTRE_WEIGHT {
            let most = 2 * CENTRE_WEIGHT;
            let message = format!("ring weights end at side {most}, so side {side} needs its own");
            return Err(Error::new(message));
        }
        let ring = |place: usize| (2 * place).abs_diff(side - 1) / 2;
        let weight = |cell| (CENTRE_WEIGHT - ring(cell / side).max(ring(cell % side))) as u32;
        let values = (0..side * side).map(weight).collect();
        Ok(Self { values })
    }

    /// These weights, row by row.
    ///
    /// # Errors
    ///
    /// If they are not as many as some grid's cells, or one is above 10<sup>9</sup>.
    pub fn new(values: Vec<u32>) -> Result<Self, Error> {
        if side_of_square(values.len()).is_none() {
            return Err(Error::new(format!("{} weights fill no grid", values.len())));
        }
        match values.iter().find(|&&weight| weight > MAX_WEIGHT) {
            Some(weight) => Err(Error::new(format!(
                "the weight {weight} is above {MAX_WEIGHT}"
            ))),
            None => Ok(Self { values }),
        }
    }

    /// Reads a square of whole numbers: a line for each row, or all on one line. They may be split
    /// by spaces, tabs, commas or semicolons, or be a JSON array. Titles may stand above and below.
    ///
    /// ```
    /// use gavotte::sudoku::Weights;
    ///
    /// let weights = Weights::read("1,1,1,1\n1,5,5,1\n1,5,5,1\n1,1,1,1".as_bytes())?;
    /// assert_eq!(weights.side(), 4);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first thing that is not such a square.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        read_square(source, None)
    }

    /// As [`read`](Self::read), when the side is known.
    ///
    /// # Errors
    ///
    /// Also if the square has another side.
    pub fn read_for(source: impl Read, side: usize) -> Result<Self, ReadError> {
        read_square(source, Some(side))
    }

    /// The side of the square.
    pub fn side(&self) -> usize {
        self.values.len().isqrt()
    }

    /// The weights, row by row.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The grid's score. Blanks count for nothing.
    ///
    /// # Panics
    ///
    /// If the grid has another side.
    pub fn score(&self, grid: &Grid) -> i64 {
        assert_eq!(self.side(), grid.shape().side(), "the sides differ");
        let points = |(&weight, &digit)| i64::from(weight) * i64::from(digit);
        self.values.iter().zip(grid.digits()).map(points).sum()
    }
}

fn side_of_square(cells: usize) -> Option<usize> {
    let side = cells.isqrt();
    (side * side == cells && Shape::usual(side).is_some()).then_some(side)
}

fn read_square(source: impl Read, side: Option<usize>) -> Result<Weights, ReadError> {
    let mut lines = Lines::new(source, MAX_LINE_BYTES);
    let mut values = Vec::new();
    let mut width = side;
    let mut unfinished = ReadError::whole_input("the input has no weights");
    while let Some(line) = lines.next_line()? {
        let words = words(line.text);
        let is_open = !values.is_empty() && Some(values.len()) != width.map(|side| side * side);
        if words.is_empty() || line.text.trim_start().starts_with('#') || !is_open && is_title(line)
        {
            continue;
        }
        let row = words.iter().map(|word| weight(line, word));
        let row = row.collect::<Result<Vec<_>, _>>()?;
        let side = *width.get_or_insert_with(|| side_of_first_line(row.len()));
        let is_whole = values.is_empty() && Some(row.len()) == side.checked_mul(side);
        if !values.is_empty() && !is_open {
            let message = format!("more than {side} rows of weights");
            return Err(line.error_at(line.text, message));
        } else if row.len() != side && !is_whole {
            return Err(wrong_length(line, &words, side));
        } else if let Err(error) = Shape::with_side(side) {
            return Err(line.error_at_end(format!("a row of {side} weights fits no grid: {error}")));
        }
        values.extend(row);
        let rows = values.len() / side;
        unfinished = line.error_at_end(format!("the weights end after {rows} of {side} rows"));
    }
    match width {
        // A lone line of 16 or 36 is a small square, not the first row of a large one.
        _ if side.is_none() && width == Some(values.len()) => {
            Weights::new(values).or(Err(unfinished))
        }
        Some(side) if !values.is_empty() && values.len() == side * side => Ok(Weights { values }),
        _ => Err(unfinished),
    }
}

fn side_of_first_line(length: usize) -> usize {
    side_of_square(length)
        .filter(|_| length > MAX_SIDE)
        .unwrap_or(length)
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
        let found = if word.is_empty() {
            "an empty cell".into()
        } else {
            ReadError::quote(word)
        };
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
