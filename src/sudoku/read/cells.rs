//! Splits a record into the cells of one row or of one whole puzzle.

use std::ops::Range;

use super::alphabet::{
    BLANK, SET, STRAY, Symbol, are_mostly_cells, is_digit, is_empty_cell, is_possible, symbol_of,
    symbol_of_word,
};
use super::record::Record;
use super::{extras, signs};
use crate::sudoku::shape::{MIN_SIDE, USUAL_SIDE};
use crate::text::words::{columns, delimiter, is_delimiter, is_separator, runs, words};

/// A field this long is a puzzle by itself, whatever else its line holds.
pub(super) const LONG_FIELD: usize = 64;

/// A record's cells, however many they are.
pub(super) struct Cells {
    pub(super) symbols: Vec<Symbol>,
    /// Where they stand among the record's glyphs.
    pub(super) spans: Vec<Range<usize>>,
    /// What stands between them, unless they are packed.
    pub(super) separator: Option<char>,
}

impl Cells {
    /// The reading of a record that suits a side. If none does, the likeliest, to report on.
    pub(super) fn split(record: &Record, side: usize) -> Self {
        let glyphs = &record.glyphs;
        let words = Self::words(record, side);
        // Delimiters around a full row are indentation or a trailing comma, not empty cells.
        if let Some(sheet) = Self::sheet(glyphs, side)
            && (sheet.fits(side) || !words.fits(side) || sheet.has_inner_gap())
        {
            return sheet;
        }
        let has_long_field = words.spans.iter().any(|span| span.len() >= LONG_FIELD);
        if words.separator.is_some() && words.fits(side) && !has_long_field {
            return words;
        }
        Self::long_field(record, side).unwrap_or(words)
    }

    pub(super) fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The glyphs from the first cell to the last.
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
        let is_marked = |cell: &[Symbol]| cell.iter().any(|&symbol| !is_empty_cell(symbol));
        self.len().abs_diff(side.pow(3)) <= side
            && are_mostly_cells(&self.symbols, side)
            && (side > MIN_SIDE
                || self.is_in_order(side) && self.symbols.chunks(side).all(is_marked))
    }

    /// Whether the k-th of every `side` cells is the digit k or a blank.
    pub(super) fn is_in_order(&self, side: usize) -> bool {
        let mut places = self.symbols.iter().zip((1..=side as u8).cycle());
        places.all(|(&symbol, digit)| is_empty_cell(symbol) || is_digit(symbol, digit))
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

    /// Whether an empty cell stands between two that are written.
    fn has_inner_gap(&self) -> bool {
        let mut cells = self.spans.iter().skip_while(|span| span.is_empty());
        cells.any(Range::is_empty) && cells.any(|span| !span.is_empty())
    }

    /// A cell for each of these places.
    pub(super) fn packed(glyphs: &[u8], places: impl Iterator<Item = usize>) -> Self {
        let places = places.filter(|&at| !signs::is_plus(glyphs, at));
        let (symbols, spans) = places.map(|at| (symbol_of(glyphs[at]), at..at + 1)).unzip();
        Self { symbols, spans, separator: None }
    }

    /// A cell for each of these words.
    fn spaced(glyphs: &[u8], mut spans: Vec<Range<usize>>, separator: u8, side: usize) -> Self {
        for span in spans.iter_mut().filter(|span| span.len() == 2) {
            span.start += usize::from(signs::is_plus(glyphs, span.start));
        }
        let symbols =
            spans.iter().map(|span| symbol_of_word(&glyphs[span.clone()], side)).collect();
        Self { symbols, spans, separator: Some(separator.into()) }
    }

    /// The first field that is a whole puzzle, or an earlier one that is a damaged puzzle: the line
    /// may go on with the solution, which must not be taken in its place.
    fn long_field(record: &Record, side: usize) -> Option<Self> {
        let glyphs = &record.glyphs;
        let size = side * side;
        if size < LONG_FIELD
            && extras::regions_field(record.passage.text.as_bytes(), side).is_none()
        {
            return None;
        }
        // Characters that part the fields of an address or of a comment, but not the cells of a
        // row.
        let separates = |glyph| is_separator(glyph) || matches!(glyph, b'&' | b'/' | b'#');
        // A fragment is a field that looks like cells, but is no whole puzzle.
        let mut first_fragment: Option<Self> = None;
        let mut cells_in_fragments = 0;
        for field in runs(glyphs, separates).filter(|field| field.len() >= side) {
            let cells = Self::packed(glyphs, field);
            let is_puzzle_sized = (size - 2..size + size / 4).contains(&cells.len());
            if !is_puzzle_sized && !are_mostly_cells(&cells.symbols, side) {
                continue;
            }
            if cells.len() == size {
                let follows_damaged_puzzle = cells_in_fragments > size / 2;
                return if follows_damaged_puzzle { first_fragment } else { Some(cells) };
            }
            cells_in_fragments += cells.len();
            first_fragment.get_or_insert(cells);
        }
        // Fragments that add up are a puzzle with spaces in it.
        first_fragment.filter(|first| first.len() > size / 2 && cells_in_fragments != size)
    }

    /// Each word as a cell, or each character of each word.
    fn words(record: &Record, side: usize) -> Self {
        let glyphs = &record.glyphs;
        let words = record.words();
        let gap = words.get(1).map_or(&[][..], |next| &glyphs[words[0].end..next.start]);
        let separator = gap.iter().copied().find(|&glyph| is_delimiter(glyph)).unwrap_or(b' ');
        if let Some(cells) = signs::pencil_cells(glyphs, &words, side) {
            return Self::spaced(glyphs, cells, separator, side);
        }
        let spaced = Self::spaced(glyphs, words, separator, side);
        if spaced.is_each_word_a_cell(side) {
            return spaced;
        }
        Self::packed(glyphs, spaced.spans.into_iter().flatten())
    }

    /// Whether these words are likelier to be cells than groups of packed cells.
    fn is_each_word_a_cell(&self, side: usize) -> bool {
        let word_count = self.len();
        if word_count < 2 {
            return false;
        }
        let lengths = || self.spans.iter().map(Range::len);
        // Among single characters, `10` or `-3` is one cell and never two.
        if 2 * lengths().filter(|&length| length == 1).count() > word_count {
            return true;
        }
        let character_count: usize = lengths().sum();
        if character_count == side {
            return false;
        }
        let stray_count = self.count(STRAY);
        let set_count = self.count(SET);
        if lengths().max() == Some(2) {
            let has_long_numbers = side > USUAL_SIDE;
            // A set of two may be two cells that lack their space.
            return has_long_numbers || word_count + set_count.min(1) >= side;
        }
        // Longer words are floating point or pencil marks, or the packed rows of a whole puzzle.
        let are_packed_rows =
            character_count == side * side && stray_count > 0 && 2 * set_count <= word_count;
        let is_too_long = set_count > 0 && word_count > side + 1;
        !are_packed_rows && stray_count <= 1 && word_count + 1 >= side && !is_too_long
    }

    /// What stands between a spreadsheet's delimiters, if that is one cell at most each time.
    fn sheet(glyphs: &[u8], side: usize) -> Option<Self> {
        let delimiter = delimiter(glyphs)?;
        let cells = Self::spaced(glyphs, columns(glyphs, delimiter).collect(), delimiter, side);
        let is_cell = |(&symbol, span): (&Symbol, &Range<usize>)| {
            span.len() <= 2 || symbol != STRAY && words(&glyphs[span.clone()]).count() == 1
        };
        cells.symbols.iter().zip(&cells.spans).all(is_cell).then_some(cells)
    }
}
