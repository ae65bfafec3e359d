//! Splits a record into the cells of one row or of one whole puzzle.

use std::ops::Range;

use super::alphabet::{BLANK, SEPARATOR, STRAY, Symbol, are_mostly_cells, is_possible, symbol_of};
use super::marks::{is_blank, is_delimiter};
use super::record::{Record, runs};
use crate::sudoku::shape::MAX_SIDE;

/// A field this long is a puzzle by itself, whatever else its line holds.
pub(super) const LONG_FIELD: usize = 64;

/// A record's cells, however many they are.
pub(super) struct Cells {
    pub(super) symbols: Vec<Symbol>,
    spans: Spans,
    /// What stands between the cells, unless they are packed.
    pub(super) separator: Option<char>,
}

/// Where the cells stand among the record's marks.
enum Spans {
    /// One mark each, from here on.
    From(usize),
    Each(Vec<Range<usize>>),
}

impl Cells {
    /// The reading of a record that suits a side. If none does, the likeliest, to report on.
    pub(super) fn split(record: &Record, side: usize) -> Self {
        if let Some(cells) = Self::long_field(record, side) {
            return cells;
        }
        let words = Self::words(record, side);
        let Some(sheet) = Self::sheet(record) else {
            return words;
        };
        // Delimiters around a full row are indentation or a trailing comma, not empty cells.
        let is_padded = !sheet.fits(side) && words.fits(side) && !sheet.has_inner_gap();
        if is_padded { words } else { sheet }
    }

    pub(super) fn len(&self) -> usize {
        self.symbols.len()
    }

    /// Whether these are as many as a row or a whole puzzle has.
    pub(super) fn fits(&self, side: usize) -> bool {
        self.len() == side || self.len() == side * side
    }

    /// The first cell that no alphabet of this side has.
    pub(super) fn first_stray(&self, side: usize) -> Option<usize> {
        let is_stray = |&symbol: &Symbol| !is_possible(symbol, side);
        // Without an early exit the usual case, that there is none, is vectorised.
        let has_stray = (self.symbols.iter()).fold(false, |any, symbol| any | is_stray(symbol));
        has_stray.then(|| self.symbols.iter().position(is_stray))?
    }

    pub(super) fn span(&self, cell: usize) -> Range<usize> {
        match &self.spans {
            Spans::From(start) => start + cell..start + cell + 1,
            Spans::Each(spans) => spans[cell].clone(),
        }
    }

    /// Whether a blank is written out, as opposed to being an empty cell of a spreadsheet.
    pub(super) fn writes_blanks(&self) -> bool {
        let cells = || self.symbols.iter().enumerate();
        cells().any(|(cell, &symbol)| symbol == BLANK && !self.span(cell).is_empty())
            || cells().filter(|&(_, &symbol)| symbol == 0).count() > 1
    }

    fn has_inner_gap(&self) -> bool {
        let is_filled = |&cell: &usize| !self.span(cell).is_empty();
        let filled: Vec<usize> = (0..self.len()).filter(is_filled).collect();
        filled.windows(2).any(|pair| pair[1] > pair[0] + 1)
    }

    pub(super) fn packed(marks: &[u8], field: Range<usize>) -> Self {
        Self {
            spans: Spans::From(field.start),
            symbols: marks[field].iter().map(|&mark| symbol_of(mark)).collect(),
            separator: None,
        }
    }

    fn spread(marks: &[u8], spans: Vec<Range<usize>>, separator: Option<char>) -> Self {
        let symbol = |span: &Range<usize>| symbol_of_word(&marks[span.clone()]);
        Self { symbols: spans.iter().map(symbol).collect(), spans: Spans::Each(spans), separator }
    }

    /// The first field that is a whole puzzle, or an earlier one that is a damaged puzzle: the line
    /// may go on with the solution, which must not be taken in its place.
    fn long_field(record: &Record, side: usize) -> Option<Self> {
        let (marks, size) = (record.marks(), side * side);
        if size < LONG_FIELD || marks.len() <= size / 2 {
            return None;
        }
        if marks.len() == size {
            // The commonest line of all, a puzzle and nothing else, needs only this one pass.
            let cells = Self::packed(marks, 0..size);
            if cells.symbols.iter().copied().max() <= Some(BLANK) {
                return Some(cells);
            }
        }
        // Marks that part the fields of an address or of a comment, but not the cells of a row.
        let separates = |mark| symbol_of(mark) == SEPARATOR || matches!(mark, b'&' | b'/' | b'#');
        let mut pieces: Option<Self> = None;
        let mut length = 0;
        for field in runs(marks, separates).filter(|field| field.len() >= side) {
            let cells = Self::packed(marks, field);
            let is_puzzle_sized = (size - 2..size + size / 4).contains(&cells.len());
            if !is_puzzle_sized && !are_mostly_cells(&cells.symbols, side) {
                continue;
            }
            if cells.len() == size {
                return pieces.filter(|_| length > size / 2).or(Some(cells));
            }
            length += cells.len();
            pieces.get_or_insert(cells);
        }
        // Pieces that add up are a puzzle with spaces in it.
        pieces.filter(|first| first.len() > size / 2 && length != size)
    }

    /// Each field as a cell, or each character of each field.
    fn words(record: &Record, side: usize) -> Self {
        let marks = record.marks();
        let fields: Vec<_> = record.fields().collect();
        if let [field] = &fields[..] {
            return Self::packed(marks, field.clone());
        }
        let count = |length| fields.iter().filter(|field| field.len() == length).count();
        // Among single characters, `10` or `-3` is one cell and never two.
        let is_spaced = count(1) * 2 > fields.len()
            || count(1) + count(2) == fields.len()
                && (side > 9 || fields.len() >= side)
                && count(1) + 2 * count(2) != side;
        if is_spaced {
            let between = fields.get(1).map(|next| &marks[fields[0].end..next.start]);
            let delimiter = between.and_then(|gap| gap.iter().find(|&&mark| is_delimiter(mark)));
            let separator = delimiter.map_or(' ', |&mark| mark.into());
            return Self::spread(marks, fields, Some(separator));
        }
        let spans = fields.into_iter().flatten().map(|at| at..at + 1);
        Self::spread(marks, spans.collect(), None)
    }

    /// What stands between a spreadsheet's delimiters, if that is one cell at most each time.
    fn sheet(record: &Record) -> Option<Self> {
        let marks = record.marks();
        let delimiter = [b',', b';', b'\t'].into_iter().find(|mark| marks.contains(mark))?;
        let mut spans = Vec::new();
        let mut start = 0;
        for part in marks.split(|&mark| mark == delimiter) {
            let mut words = runs(part, |mark| symbol_of(mark) == SEPARATOR);
            let word = words.next().unwrap_or(0..0);
            if words.next().is_some()
                || word.len() > 2 && symbol_of_word(&part[word.clone()]) == STRAY
            {
                return None;
            }
            spans.push(start + word.start..start + word.end);
            start += part.len() + 1;
        }
        Some(Self::spread(marks, spans, Some(delimiter.into())))
    }
}

fn symbol_of_word(word: &[u8]) -> Symbol {
    match *word {
        // A table with empty cells comes out of pandas as floating point.
        [.., b'0'..=b'9', b'.', b'0'] if word.len() <= 4 => symbol_of_word(&word[..word.len() - 2]),
        [] => BLANK,
        [mark] => symbol_of(mark),
        [b'0', b'0'] => BLANK,
        [first, second] if first == second && is_blank(first) => BLANK,
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some((tens - b'0') * 10 + ones - b'0')
            .filter(|&number| usize::from(number) <= MAX_SIDE)
            .unwrap_or(STRAY),
        _ => STRAY,
    }
}
