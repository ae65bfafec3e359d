//! Makes a puzzle of a full set of cells.

use std::ops::Range;
use std::sync::Arc;

use super::alphabet::{
    Census, Doubt, SET, Symbol, describe, is_letter, is_set, settle_spare_blanks,
};
use super::cells::Cells;
use super::faults::{stray, with_symbols_fix};
use super::record::Record;
use super::{clashes, extras};
use crate::sudoku::shape::USUAL_SIDE;
use crate::sudoku::style::Alphabet;
use crate::sudoku::units::{Digits, only_digit};
use crate::sudoku::{Grid, PencilMarks, Shape, Style, Variant};
use crate::text::words::is_separator;
use crate::text::{Line, ReadError};

/// The cells of a line that takes the short cut.
pub(super) const PLAIN_CELLS: usize = USUAL_SIDE * USUAL_SIDE;

/// A grid as it stood in a file.
#[derive(Clone, Debug)]
pub struct Puzzle {
    grid: Grid,
    style: Style,
    line: usize,
    note: Option<&'static str>,
}

/// What the reader's caller has said about the puzzles.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) variant: Variant,
    /// Whether to refuse even a doubt that changes only the values of the symbols.
    pub(super) needs_values: bool,
    /// Whether the text is that of a job which an earlier release has stored.
    pub(super) is_first_grammar: bool,
}

/// One row of a grid, or a whole puzzle on its line.
pub(super) struct CellLine {
    pub(super) record: Record,
    pub(super) cells: Cells,
}

/// One cell, and where it stands.
struct PlacedCell<'a> {
    record: &'a Record,
    symbol: Symbol,
    span: Range<usize>,
}

/// The digits that some cells stand for.
struct Reading {
    digits: Vec<u8>,
    alphabet: Alphabet,
    doubt: Option<Doubt>,
}

impl Puzzle {
    /// The clues, with any pencil marks or regions that were written with them, under the rules of
    /// the reader's [`variant`](super::Reader::variant).
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The clues, without the rest.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The alphabet and layout to answer in.
    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The line that the puzzle starts on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Why the name of one symbol is in doubt, if it is. The alphabet that starts at `1` was taken.
    pub fn note(&self) -> Option<&str> {
        self.note
    }

    /// A short cut for the lines of a long list: 81 digits and blanks, then perhaps other fields.
    /// It takes only lines that [`new`](Self::new) would read the same.
    #[inline]
    pub(super) fn of_plain_line(line: Line, shape: Shape, variant: &Variant) -> Option<Self> {
        let (cells, rest) = line.text.as_bytes().split_first_chunk::<PLAIN_CELLS>()?;
        // Bytes and no branches, so that these are a few vector steps.
        let mut has_dot = false;
        let mut has_zero = false;
        let mut has_nine = false;
        let mut has_other = false;
        for &glyph in cells {
            has_dot |= glyph == b'.';
            has_zero |= glyph == b'0';
            has_nine |= glyph == b'9';
            has_other |= (glyph != b'.') & !glyph.is_ascii_digit();
        }
        let has_few_zeros = || memchr::memchr_iter(b'0', cells).count() <= USUAL_SIDE;
        let may_start_at_zero = has_zero && !has_nine && (has_dot || has_few_zeros());
        let ends_there = rest.first().is_none_or(|&glyph| is_separator(glyph));
        if has_other || may_start_at_zero || !ends_there {
            return None;
        }
        if !extras::says_nothing(rest, cells, USUAL_SIDE) {
            return None;
        }
        let digits = cells.iter().map(|glyph| glyph.saturating_sub(b'0')).collect();
        let mut grid = Grid::from_checked(shape, digits);
        if variant.adds_rules() {
            variant.impose(&mut grid).ok()?;
        }
        Some(Self { grid, style: Style::default(), line: line.number, note: None })
    }

    /// Reads the sound rows of a grid, or the one line of a whole puzzle. `is_in_list` says that
    /// an earlier puzzle has shown how the lines of this file are read.
    pub(super) fn new(
        lines: &mut [CellLine],
        shape: Shape,
        settings: &Settings,
        is_in_list: bool,
    ) -> Result<Self, ReadError> {
        let separator = lines.iter().find_map(|line| line.cells.separator);
        let is_one_field = matches!(lines, [line] if line.cells.extent().len() == line.cells.len());
        let (mut grid, alphabet, doubt) = read_grid(lines, shape, separator.is_some(), settings)?;
        let has_letters = shape.side() > USUAL_SIDE || alphabet == Alphabet::Letters;
        let lowercase = has_letters && is_lowercase(lines, &grid);
        let style = Style { alphabet, lowercase, separator, has_rows: lines.len() > 1 };
        if let [line] = lines {
            add_extras(&mut grid, line, &style, settings)?;
        }
        let first = &lines[0].record;
        if let Err(cause) = settings.variant.impose(&mut grid) {
            let error = first.error_all(cause.to_string());
            if shape.has_boxes() || grid.regions().is_some() {
                return Err(error);
            }
            return Err(error.with_fix("if it is a jigsaw").with_setting("regions", "FILE"));
        }
        let is_settled = settings.is_first_grammar || is_in_list && is_one_field;
        if !is_settled {
            clashes::refuse_misreading(&grid, &settings.variant, first)?;
        }
        Ok(Self { grid, style, line: first.passage.line, note: doubt.map(Doubt::cause) })
    }
}

/// The clues or the pencil marks of the lines, their alphabet, and any doubt about it.
fn read_grid(
    lines: &mut [CellLine],
    shape: Shape,
    is_spaced: bool,
    settings: &Settings,
) -> Result<(Grid, Alphabet, Option<Doubt>), ReadError> {
    let side = shape.side();
    if let Some(slip) = error_at_first_set(lines, side) {
        // Among blanks, or symbols that repeat, a long word is a slip and no pencil marks.
        let Some(sizes) = split_sets(lines, side) else { return Err(slip) };
        let reading = read_digits(lines, side, false, settings).ok();
        let reading = reading.filter(|reading| !reading.digits.contains(&0)).ok_or(slip)?;
        return Ok((pencilled(shape, &reading.digits, &sizes), reading.alphabet, reading.doubt));
    }
    let is_pencil_line = lines[0].cells.len() == side.pow(3);
    let reading = read_digits(lines, side, is_spaced && !is_pencil_line, settings)?;
    let grid = if is_pencil_line {
        refuse_misplaced_mark(&lines[0], &reading.digits, side)?;
        pencilled(shape, &reading.digits, &vec![side; side * side])
    } else {
        Grid::from_checked(shape, reading.digits)
    };
    Ok((grid, reading.alphabet, reading.doubt))
}

/// Gives `grid` the strikes and the regions that follow its cells on their `line`.
fn add_extras(
    grid: &mut Grid,
    line: &CellLine,
    style: &Style,
    settings: &Settings,
) -> Result<(), ReadError> {
    let side = grid.shape().side();
    let field = line.cells.extent();
    let rest = line.record.after(field.end).passage;
    let is_hodoku_line = line.record.glyphs.trim_ascii_start().starts_with(b":");
    if is_hodoku_line || !settings.is_first_grammar && extras::has_strikes(rest.text.as_bytes()) {
        extras::strike(grid, &rest, style)?;
    }
    grid.rules.regions = extras::regions(&rest, side)?.map(Arc::new);
    if grid.regions().is_none() && !settings.is_first_grammar {
        let cells = line.record.text(field).replace('+', "");
        extras::refuse_other_grid(&rest, cells.as_bytes(), side)?;
    }
    Ok(())
}

fn all_cells(lines: &[CellLine]) -> impl Iterator<Item = PlacedCell<'_>> {
    lines.iter().flat_map(|CellLine { record, cells }| {
        let cells = cells.symbols.iter().zip(&cells.spans);
        cells.map(move |(&symbol, span)| PlacedCell { record, symbol, span: span.clone() })
    })
}

/// The error to give for the first cell that has several symbols, should the lines turn out to be
/// no pencil grid.
fn error_at_first_set(lines: &[CellLine], side: usize) -> Option<ReadError> {
    let mut sets = all_cells(lines).filter(|cell| cell.symbol == SET);
    let first = sets.next()?;
    let error = stray(first.record, first.span, side);
    let fix = "if these are pencil marks, leave no cell blank: list all that it may have";
    Some(if sets.next().is_some() { error.with_fix(fix) } else { error })
}

/// Gives each pencil mark a cell of its own, and returns the number of marks in each word. Returns
/// `None`, and changes nothing, if some word is no set of marks.
fn split_sets(lines: &mut [CellLine], side: usize) -> Option<Vec<usize>> {
    let mut sizes = Vec::with_capacity(side * side);
    for PlacedCell { record, span, .. } in all_cells(lines) {
        if span.is_empty() || !is_set(&record.glyphs[span.clone()], side) {
            return None;
        }
        sizes.push(span.len());
    }
    for CellLine { record, cells } in lines {
        *cells = Cells::packed(&record.glyphs, cells.spans.drain(..).flatten());
    }
    Some(sizes)
}

/// On a line of pencil marks, the k-th place of each cell is for the digit k.
fn refuse_misplaced_mark(line: &CellLine, digits: &[u8], side: usize) -> Result<(), ReadError> {
    for (at, &digit) in digits.iter().enumerate() {
        let expected = at % side + 1;
        if digit != 0 && usize::from(digit) != expected {
            let message = format!("this pencil mark stands in the place of digit {expected}");
            return Err(line.record.error(line.cells.spans[at].clone(), message));
        }
    }
    Ok(())
}

/// A grid whose k-th cell has the next `sizes[k]` of the `digits` as its marks. A lone mark is a
/// clue, and the digit 0 is no mark.
fn pencilled(shape: Shape, digits: &[u8], sizes: &[usize]) -> Grid {
    let mut bits = digits.iter().map(|&digit| 1u64 << digit >> 1);
    let next_set = |&size: &usize| bits.by_ref().take(size).fold(0, |set, bit| set | bit);
    let sets: Vec<Digits> = sizes.iter().map(next_set).collect();
    let grid = Grid::from_checked(shape, sets.iter().copied().map(only_digit).collect());
    Grid { marks: Some(PencilMarks::from_sets(sets)), ..grid }
}

/// Finds the alphabet of the cells, and turns each into its digit.
fn read_digits(
    lines: &[CellLine],
    side: usize,
    is_spaced: bool,
    settings: &Settings,
) -> Result<Reading, ReadError> {
    let cell_at = |index| all_cells(lines).nth(index).expect("each symbol is a cell's");
    let mut symbols: Vec<Symbol> = all_cells(lines).map(|cell| cell.symbol).collect();
    if let Err(index) = settle_spare_blanks(&mut symbols, side) {
        let cell = cell_at(index);
        let error = stray(cell.record, cell.span, side);
        if !symbols.contains(&0) {
            return Err(error);
        }
        return Err(with_symbols_fix(error, "if it is the blank and `0` is a symbol, "));
    }
    let census = Census::new(&symbols, side);
    let alphabet = match &settings.variant.symbols {
        Some(symbols) => Alphabet::Given(symbols.clone()),
        None => census.choose(is_spaced),
    };
    let digits = census.digits(&alphabet).map_err(|index| {
        let PlacedCell { record, span, .. } = cell_at(index);
        let symbol = ReadError::quote(record.text(span.clone()));
        let others = describe(&alphabet, side);
        let message = format!("mixed alphabets: {symbol} does not belong among {others}");
        with_symbols_fix(record.error(span, message), "correct it, or ")
    })?;
    let doubt = census.doubt(&alphabet);
    if let Some(doubt) = doubt
        && (doubt == Doubt::Zero || settings.needs_values)
        && !settings.is_first_grammar
    {
        let message = format!("the symbols are in doubt: {}", doubt.cause());
        return Err(with_symbols_fix(lines[0].record.error_all(message), ""));
    }
    Ok(Reading { digits, alphabet, doubt })
}

/// Whether the first clue that is a letter is a small one.
fn is_lowercase(lines: &[CellLine], grid: &Grid) -> bool {
    let is_clue = |at: usize| grid.marks.is_some() || grid.digits[at] != 0;
    let mut cells = all_cells(lines).enumerate();
    let letter = cells.find(|(at, cell)| is_letter(cell.symbol) && is_clue(*at));
    letter.is_some_and(|(_, cell)| cell.record.glyphs[cell.span.start].is_ascii_lowercase())
}
