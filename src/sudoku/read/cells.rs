//! Splits a record into the cells of one row or of one whole puzzle.

use std::ops::Range;

use super::alphabet::{
    BLANK, SET, STRAY, Symbol, are_mostly_cells, is_digit, is_possible, symbol_of, symbol_of_word,
};
use super::record::Record;
use super::{extras, signs};
use crate::text::words::{columns, delimiter, is_delimiter, is_separator, runs, words};

/// A field this long is a puzzle by itself, whatever else its line holds.
pub(super) const LONG_FIELD: usize = 64;

/// A record's cells, however many they are.
pub(super) struct Cells {
    pub(super) symbols: Vec<Symbol>,
    /// Where they stand among the record's marks.
    pub(super) spans: Vec<Range<usize>>,
    /// What stands between them, unless they are packed.
    pub(super) separator: Option<char>,
}

impl Cells {
    /// The reading of a record that suits a side. If none does, the likeliest, to report on.
    pub(super) fn split(record: &Record, side: usize) -> Self {
        let marks = &record.marks;
        let words = Self::words(record, side);
        let has_long_field = words.spans.iter().any(|span| span.len() >= LONG_FIELD);
        let is_plain = words.separator.is_some() && words.fits(side) && !has_long_field;
        match Self::sheet(marks, side) {
            // Delimiters around a full row are indentation or a trailing comma, not empty cells.
            Some(sheet) if sheet.fits(side) || !words.fits(side) || sheet.has_inner_gap() => sheet,
            _ if is_plain => words,
            _ => Self::long_field(record, side).unwrap_or(words),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The marks from the first cell to the last.
    pub(super) fn extent(&self) -> Range<usize> {
        let start = self.spans.first().map_or(0, |first| first.start);
        start..self.spans.last().map_or(0, |last| last.end)
    }

    pub(super) fn count(&self, symbol: Symbol) -> usize {
        self.symbols.iter().filter(|&&other| other == symbol).count()
    }

    /// Whether these are as many as a row, a whole puzzle or its pencil marks have.
    pub(super) fn fits(&self, side: usize) -> bool {
        [side, side.pow(2)].contains(&self.len())
            || self.len() == side.pow(3) && self.is_pencil_line(side)
    }

    /// Whether these are meant as pencil marks, with a place for each digit of each cell.
    pub(super) fn is_pencil_line(&self, side: usize) -> bool {
        // Blanks and the digits to 4 could be an 8x8 puzzle, but not if every cell has a mark.
        let is_marked = |cell: &[Symbol]| cell.iter().any(|&symbol| !matches!(symbol, 0 | BLANK));
        self.len().abs_diff(side.pow(3)) <= side
            && are_mostly_cells(&self.symbols, side)
            && (side > 4 || self.is_in_order(side) && self.symbols.chunks(side).all(is_marked))
    }

    /// Whether the k-th of every `side` cells is the digit k or a blank.
    pub(super) fn is_in_order(&self, side: usize) -> bool {
        let mut places = self.symbols.iter().zip((1..=side as u8).cycle());
        places.all(|(&symbol, digit)| matches!(symbol, 0 | BLANK) || is_digit(symbol, digit))
    }

    /// The first cell that no alphabet of this side has.
    pub(super) fn first_stray(&self, side: usize) -> Option<usize> {
        self.symbols.iter().position(|&symbol| !is_possible(symbol, side))
    }

    /// Whether a blank is written out, as opposed to being an empty cell of a spreadsheet.
    pub(super) fn writes_blanks(&self) -> bool {
        let mut cells = self.symbols.iter().zip(&self.spans);
        cells.any(|(&symbol, span)| symbol == BLANK && !span.is_empty()) || self.count(0) > 1
    }

    fn has_inner_gap(&self) -> bool {
        let mut cells = self.spans.iter().skip_while(|span| span.is_empty());
        cells.any(Range::is_empty) && cells.any(|span| !span.is_empty())
    }

    /// A cell for each of these places.
    pub(super) fn packed(marks: &[u8], places: impl Iterator<Item = usize>) -> Self {
        let places = places.filter(|&at| !signs::is_plus(marks, at));
        let (symbols, spans) = places.map(|at| (symbol_of(marks[at]), at..at + 1)).unzip();
        Self { symbols, spans, separator: None }
    }

    fn spaced(marks: &[u8], mut spans: Vec<Range<usize>>, separator: u8, side: usize) -> Self {
        for span in spans.iter_mut().filter(|span| span.len() == 2) {
            span.start += usize::from(signs::is_plus(marks, span.start));
        }
        let symbols = spans.iter().map(|span| symbol_of_word(&marks[span.clone()], side)).collect();
        Self { symbols, spans, separator: Some(separator.into()) }
    }

    /// The first field that is a whole puzzle, or an earlier one that is a damaged puzzle: the line
    /// may go on with the solution, which must not be taken in its place.
    fn long_field(record: &Record, side: usize) -> Option<Self> {
        let (marks, size) = (&record.marks, side * side);
        if size < LONG_FIELD && extras::layout_field(record.piece.text.as_bytes(), side).is_none() {
            return None;
        }
        // Marks that part the fields of an address or of a comment, but not the cells of a row.
        let separates = |mark| is_separator(mark) || matches!(mark, b'&' | b'/' | b'#');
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

    /// Each word as a cell, or each character of each word.
    fn words(record: &Record, side: usize) -> Self {
        let (marks, words) = (&record.marks, record.words());
        let gap = words.get(1).map_or(&[][..], |next| &marks[words[0].end..next.start]);
        let separator = gap.iter().copied().find(|&mark| is_delimiter(mark)).unwrap_or(b' ');
        if let Some(cells) = signs::pencil_cells(marks, &words, side) {
            return Self::spaced(marks, cells, separator, side);
        }
        let spaced = Self::spaced(marks, words, separator, side);
        let (count, lengths) = (spaced.len(), || spaced.spans.iter().map(Range::len));
        let (singles, total) = (lengths().filter(|&n| n == 1).count(), lengths().sum::<usize>());
        let (strays, sets) = (spaced.count(STRAY), spaced.count(SET));
        let is_spaced = match lengths().max() {
            // Among single characters, `10` or `-3` is one cell and never two.
            _ if singles * 2 > count => true,
            _ if total == side => false,
            Some(2) => side > 9 || count + sets.min(1) >= side,
            // Floating point or pencil marks, unless these are the packed rows of a whole puzzle.
            _ if total == side * side && strays > 0 && sets * 2 <= count => false,
            _ => strays <= 1 && count + 1 >= side && (sets == 0 || count <= side + 1),
        };
        if is_spaced && count > 1 {
            return spaced;
        }
        Self::packed(marks, spaced.spans.into_iter().flatten())
    }

    /// What stands between a spreadsheet's delimiters, if that is one cell at most each time.
    fn sheet(marks: &[u8], side: usize) -> Option<Self> {
        let delimiter = delimiter(marks)?;
        let cells = Self::spaced(marks, columns(marks, delimiter).collect(), delimiter, side);
        let is_cell = |(&symbol, span): (&Symbol, &Range<usize>)| {
            span.len() <= 2 || symbol != STRAY && words(&marks[span.clone()]).count() == 1
        };
        cells.symbols.iter().zip(&cells.spans).all(is_cell).then_some(cells)
    }
}
