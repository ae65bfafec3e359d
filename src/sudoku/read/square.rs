//! Reads a file that holds one square of words, in any layout of a grid: weights, or regions.

use std::io::Read;
use std::ops::Range;

use super::heading::lone_number;
use super::labels::{drop_column, is_header};
use super::record::Record;
use super::role::is_wordy;
use super::source::{Event, MAX_LOOKAHEAD, Source};
use crate::sudoku::shape::{MAX_SIDE, MIN_SIDE};
use crate::sudoku::weights::MAX_WEIGHT;
use crate::sudoku::{Regions, Weights};
use crate::text::ReadError;
use crate::text::words::{columns, delimiter, runs, whole_number};

/// The groups of three digits in the greatest weight.
const MAX_DIGIT_GROUPS: usize = MAX_WEIGHT.ilog10() as usize / 3 + 1;

/// Says whether a record may be a row of the square, if it has the right number of words.
type RowTest = fn(&Record) -> bool;

impl Weights {
    /// Reads a square of whole numbers, in any layout that a [`Reader`](super::Reader) takes.
    ///
    /// A first row and column that count could be labels as well as weights. Then both readings are
    /// kept, and the grid's side decides between them: see [`for_side`](Self::for_side).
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
        let records = load(source)?;
        let may_be_row = |record: &Record| !is_wordy(record);
        let whole = read_weights(records.clone(), may_be_row);
        let inner = without_labels(records.clone(), may_be_row);
        let weights = match (inner.map(|inner| read_weights(inner, may_be_row)), whole) {
            (Some(Ok(inner)), Ok(whole)) => Ok(Self::either(inner, whole)),
            (Some(inner), Err(_)) => inner,
            (_, whole) => whole,
        };
        weights.map_err(|error| records.iter().find_map(grouped_digits).unwrap_or(error))
    }
}

impl Regions {
    /// Reads a square of labels, in any layout that a [`Reader`](super::Reader) takes.
    ///
    /// ```
    /// use gavotte::sudoku::Regions;
    ///
    /// assert_eq!(Regions::read("aaab\ncabb\nccdb\ncddd".as_bytes())?.side(), 4);
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first thing that is not such a square, or at a region of the wrong size.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let records = load(source)?;
        let whole = read_regions(records.clone());
        match without_labels(records, |_| true) {
            Some(inner) => read_regions(inner).or_else(|error| whole.or(Err(error))),
            None => whole,
        }
    }
}

fn read_weights(records: Vec<Record>, may_be_row: RowTest) -> Result<Weights, ReadError> {
    let (records, side) = without_titles(records, may_be_row);
    let has_points = |record: &Record| {
        record.words().into_iter().all(|word| record.glyphs[word].contains(&b'.'))
    };
    let are_floats = records.iter().all(has_points);
    let value = |record, span| weight(record, span, are_floats);
    let values = read_square(&records, side, "weights", value)?;
    Weights::new(values).map_err(|error| records[0].error_all(error.to_string()))
}

fn read_regions(records: Vec<Record>) -> Result<Regions, ReadError> {
    let (records, side) = without_titles(records, |_| true);
    let places = read_square(&records, side, "labels", |record, span| {
        if span.is_empty() {
            return Err(record.error(span, "a cell has no label"));
        }
        Ok((record, span))
    })?;
    let labels: Vec<_> = places.iter().map(|(record, span)| record.text(span.clone())).collect();
    Regions::from_labels(&labels).map_err(|(cell, message)| {
        let (record, span) = places[cell].clone();
        record.error(span, message)
    })
}

fn weight(record: &Record, span: Range<usize>, among_floats: bool) -> Result<u32, ReadError> {
    let word = &record.glyphs[span.clone()];
    let text = record.text(span.clone());
    let found = if word.is_empty() { "an empty cell".into() } else { ReadError::quote(text) };
    if !among_floats && matches!(word, [b'1'..=b'9', .., b'.', b'0', b'0', b'0']) {
        let error = record.error(span, format!("{found} could be thousands, or have decimals"));
        return Err(error.with_fix("write it without the point"));
    }
    let weight = whole_number(word).and_then(|number| number.try_into().ok());
    weight.filter(|&weight| weight <= MAX_WEIGHT).ok_or_else(|| {
        let message = format!("a weight is a whole number from 0 to {MAX_WEIGHT}, not {found}");
        record.error(span, message)
    })
}

/// The error for a spreadsheet's cell such as `1,250` or `1 250`, which has been read as two
/// weights.
fn grouped_digits(record: &Record) -> Option<ReadError> {
    let glyphs = &record.glyphs;
    let has_stronger_delimiter = glyphs.iter().any(|glyph| b"\";\t".contains(glyph));
    let delimiters: &[u8] = if has_stronger_delimiter { b"\";\t" } else { b"," };
    let is_grouped = |cell: &Range<usize>| {
        let groups = Vec::from_iter(glyphs[cell.clone()].split(|glyph| b", '".contains(glyph)));
        let is_whole_row = cell.len() == glyphs.len();
        !is_whole_row
            && (2..=MAX_DIGIT_GROUPS).contains(&groups.len())
            && (1..=3).contains(&groups[0].len())
            && groups[1..].iter().all(|group| group.len() == 3)
            && groups.concat().iter().all(u8::is_ascii_digit)
    };
    let cell = runs(glyphs, |glyph| delimiters.contains(&glyph)).find(is_grouped)?;
    let found = ReadError::quote(record.text(cell.clone()));
    let error = record.error(cell, format!("{found} has a separator of thousands"));
    Some(error.with_fix("write it as digits alone"))
}

/// The records of the input, without its wrapping, frames and comments.
fn load(input: impl Read) -> Result<Vec<Record>, ReadError> {
    let mut source = Source::new(input);
    let mut records = Vec::new();
    while let Some(event) = source.pop() {
        match event {
            Event::Fault(error) => return Err(error),
            Event::Record(record) if records.len() == MAX_LOOKAHEAD => {
                return Err(record.error_all("more lines than any grid has rows"));
            }
            Event::Record(record) if record.has_text() && !record.is_comment() => {
                records.push(record);
            }
            _ => {}
        }
    }
    Ok(records)
}

/// The records less the labels at their left and above, or `None` if none are at their left.
fn without_labels(records: Vec<Record>, may_be_row: RowTest) -> Option<Vec<Record>> {
    let starts = 0..records.len();
    let mut source = Source::new(std::io::empty());
    source.ahead.extend(records.into_iter().map(Event::Record));
    let is_row = |record: &Record, side| may_be_row(record) && split(record, side).len() == side;
    let mut trials = starts.flat_map(|from| (MIN_SIDE..=MAX_SIDE).map(move |side| (from, side)));
    trials.find(|&(from, side)| drop_column(&mut source, from, side, false, is_row))?;
    Some((0..).map_while(|at| source.record(at).cloned()).collect())
}

/// The rows of the square, without the titles, size and header round them, and its side.
fn without_titles(mut records: Vec<Record>, may_be_row: RowTest) -> (Vec<Record>, usize) {
    let is_row = |record: &Record, side| may_be_row(record) && split(record, side).len() == side;
    let standing = |&side: &usize| {
        let row_count = records.iter().filter(|record| is_row(record, side)).count();
        (row_count.min(side), row_count == side)
    };
    let side = (MIN_SIDE..=MAX_SIDE).rev().max_by_key(standing).unwrap_or(MIN_SIDE);
    let is_whole = |record: &Record| may_be_row(record) && whole_side(record).is_some();
    let is_cells = |record: &Record| is_row(record, side) || is_whole(record);
    let is_size = |record: &Record| lone_number(record).is_some_and(|(size, _)| size <= MAX_SIDE);
    let is_above = |record: &&Record| {
        !is_cells(record) && (is_wordy(record) || is_size(record) || is_header(record, side))
    };
    records.drain(..records.iter().take_while(is_above).count());
    while records.pop_if(|record| !is_cells(record) && is_wordy(record)).is_some() {}
    let is_heading = |record: &Record| is_header(record, side) || is_wordy(record);
    if records.len() == side + 1 && is_heading(&records[0]) {
        records.remove(0);
    }
    (records, side)
}

/// A record's words, or the characters of its equal groups if those are as many as expected.
fn split(record: &Record, expected: usize) -> Vec<Range<usize>> {
    let words = record.words();
    let length = words.first().map_or(0, Range::len);
    if length * words.len() == expected && words.iter().all(|word| word.len() == length) {
        return words.into_iter().flatten().map(|at| at..at + 1).collect();
    }
    words
}

/// The side of a square that is all in this record.
fn whole_side(record: &Record) -> Option<usize> {
    (MIN_SIDE..=MAX_SIDE).find(|side| split(record, side * side).len() == side * side)
}

/// The values of all cells, row by row. `what` names them.
fn read_square<'a, T>(
    records: &'a [Record],
    side: usize,
    what: &str,
    value: impl Fn(&'a Record, Range<usize>) -> Result<T, ReadError>,
) -> Result<Vec<T>, ReadError> {
    let no_rows = || ReadError::whole_input(format!("the input has no {what}"));
    let last = records.last().ok_or_else(no_rows)?;
    if records.len() == 1
        && let Some(side) = whole_side(last)
    {
        return split(last, side * side).into_iter().map(|span| value(last, span)).collect();
    }
    let mut values = Vec::new();
    for (row, record) in records.iter().enumerate() {
        if row == side {
            return Err(record.error_all(format!("more than {side} rows of {what}")));
        }
        let mut spans = split(record, side);
        // A row that is short of words may have an empty cell to show for it.
        if spans.len() < side
            && let Some(delimiter) = delimiter(&record.glyphs)
        {
            spans = columns(&record.glyphs, delimiter).take(side).collect();
        }
        for span in spans.iter().take(side) {
            values.push(value(record, span.clone())?);
        }
        let counts = format!("found {} {what}, expected {side}", spans.len());
        if let Some(extra) = spans.get(side) {
            return Err(record.error(extra.clone(), format!("long row: {counts}")));
        }
        if spans.len() < side {
            let end = spans.last().map_or(0, |last| last.end);
            return Err(record.error(end..end, format!("short row: {counts}")));
        }
    }
    if records.len() < side {
        let end = last.glyphs.trim_ascii_end().len();
        let rows = records.len();
        return Err(last.error(end..end, format!("the {what} end after {rows} of {side} rows")));
    }
    Ok(values)
}
