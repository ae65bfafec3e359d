//! Makes a puzzle of a full set of cells.

use super::alphabet::{Census, SET, describe, is_letter, is_set, settle_spare_blanks};
use super::cells::Cells;
use super::extras;
use super::faults::{stray, with_box_fix, with_symbols_fix};
use super::record::Record;
use crate::sudoku::style::Alphabet;
use crate::sudoku::{Grid, PencilMarks, Shape, Style, Symbols};
use crate::text::words::is_separator;
use crate::text::{Line, ReadError};

/// A grid of any other side that breaks the rules has more likely been misread.
const USUAL_SIDES: [usize; 8] = [4, 6, 8, 9, 12, 16, 25, 36];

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
    pub(super) is_side_given: bool,
    pub(super) symbols: Option<Symbols>,
    pub(super) refuse_doubt: bool,
}

impl Puzzle {
    /// The clues, with any pencil marks or regions that were written with them.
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

    /// Why the alphabet is in doubt, if it is. The one that starts at `1` was taken.
    pub fn note(&self) -> Option<&str> {
        self.note
    }

    /// A short cut for the lines of a long list: 81 digits and blanks, then perhaps other fields.
    /// It takes only lines that [`new`](Self::new) would read the same.
    #[inline]
    pub(super) fn of_plain_line(line: Line, shape: Shape) -> Option<Self> {
        let (cells, rest) = line.text.as_bytes().split_first_chunk::<81>()?;
        // Bytes and no branches, so that these are a few vector steps.
        let (mut has_dot, mut has_zero, mut has_other) = (false, false, false);
        for &mark in cells {
            has_dot |= mark == b'.';
            has_zero |= mark == b'0';
            has_other |= (mark != b'.') & !mark.is_ascii_digit();
        }
        let is_alone = || {
            rest.first().is_none_or(|&mark| is_separator(mark))
                && (rest.len() < 81 - 2 || extras::layout_field(rest, 9).is_none())
        };
        if has_other || has_dot && has_zero || !is_alone() {
            return None;
        }
        let digits = cells.iter().map(|mark| mark.saturating_sub(b'0')).collect();
        let grid = Grid::from_checked(shape, digits);
        Some(Self { grid, style: Style::default(), line: line.number, note: None })
    }

    /// From the sound rows of a grid, or the one record of a whole puzzle.
    pub(super) fn new(
        mut rows: Vec<(Record, Cells)>,
        shape: Shape,
        settings: &Settings,
    ) -> Result<Self, ReadError> {
        let side = shape.side();
        let separator = rows.iter().find_map(|(_, cells)| cells.separator);
        let not_pencilled = first_set(&rows, side);
        let sizes = match not_pencilled {
            Some(_) => split_sets(&mut rows, side),
            None => Some(vec![side; side * side]).filter(|_| rows[0].1.len() == side.pow(3)),
        };
        let is_spaced = separator.is_some() && sizes.is_none();
        let read = read_digits(&rows, side, is_spaced, settings);
        // Among blanks, or symbols that repeat, a long word is a slip and no pencil marks.
        let is_pencilled = sizes.is_some() && read.as_ref().is_ok_and(|read| !read.0.contains(&0));
        if let Some(error) = not_pencilled.filter(|_| !is_pencilled) {
            return Err(error);
        }
        let (digits, alphabet, note) = read?;
        let is_misplaced =
            |(at, &digit): (usize, &u8)| digit != 0 && usize::from(digit) != at % side + 1;
        if rows[0].1.len() == side.pow(3)
            && let Some(at) = digits.iter().enumerate().position(is_misplaced)
        {
            let message =
                format!("this pencil mark stands in the place of digit {}", at % side + 1);
            return Err(rows[0].0.error(rows[0].1.spans[at].clone(), message));
        }
        let mut grid = match sizes {
            Some(sizes) => pencilled(shape, &digits, &sizes),
            None => Grid::from_checked(shape, digits),
        };
        let (first, cells) = &rows[0];
        if rows.len() == 1 {
            grid.marks = extras::struck_marks(first, side)?.or(grid.marks);
            if let Some(regions) = extras::regions(first, cells.spans[cells.len() - 1].end, side)? {
                grid = grid.with_regions(regions).map_err(|e| first.error_all(e.to_string()))?;
            }
        }
        if !settings.is_side_given && settings.symbols.is_none() {
            refuse_unusual_clash(&grid, first)?;
        }
        let lowercase = (side > 9 || alphabet == Alphabet::Letters) && is_lowercase(&rows, &grid);
        let style = Style { alphabet, lowercase, separator, has_rows: rows.len() > 1 };
        Ok(Self { grid, style, line: first.piece.line, note })
    }
}

/// Every cell of the rows: its record, its symbol and its marks.
fn all_cells(
    rows: &[(Record, Cells)],
) -> impl Iterator<Item = (&Record, u8, std::ops::Range<usize>)> {
    rows.iter().flat_map(|(record, cells)| {
        (cells.symbols.iter().zip(&cells.spans))
            .map(move |(&symbol, span)| (record, symbol, span.clone()))
    })
}

/// What is wrong with the first cell that has several symbols, unless all are pencil marks.
fn first_set(rows: &[(Record, Cells)], side: usize) -> Option<ReadError> {
    let mut sets = all_cells(rows).filter(|&(_, symbol, _)| symbol == SET);
    let (record, _, span) = sets.next()?;
    let error = stray(record, span, side);
    let fix = "if these are pencil marks, leave no cell blank: list all that it may have";
    Some(if sets.next().is_some() { error.with_fix(fix) } else { error })
}

/// Gives each pencil mark a cell of its own, and tells how many each word had.
fn split_sets(rows: &mut [(Record, Cells)], side: usize) -> Option<Vec<usize>> {
    let size = |(record, _, span): (&Record, _, std::ops::Range<usize>)| {
        (!span.is_empty() && is_set(&record.marks[span.clone()], side)).then_some(span.len())
    };
    let sizes = all_cells(rows).map(size).collect::<Option<_>>()?;
    for (record, cells) in rows {
        *cells = Cells::packed(&record.marks, cells.spans.drain(..).flatten());
    }
    Some(sizes)
}

/// A grid whose cells take so many of the digits each as their marks. A lone mark is a clue.
fn pencilled(shape: Shape, digits: &[u8], sizes: &[usize]) -> Grid {
    let mut bits = digits.iter().map(|&digit| 1u64 << digit >> 1);
    let set = |&size: &usize| bits.by_ref().take(size).fold(0, |set, bit| set | bit);
    let sets: Vec<u64> = sizes.iter().map(set).collect();
    let clue = |set: &u64| if set.is_power_of_two() { set.ilog2() as u8 + 1 } else { 0 };
    let grid = Grid::from_checked(shape, sets.iter().map(clue).collect());
    Grid { marks: Some(PencilMarks::from_sets(sets)), ..grid }
}

/// The digits, their alphabet, and any doubt about it.
fn read_digits(
    rows: &[(Record, Cells)],
    side: usize,
    is_spaced: bool,
    settings: &Settings,
) -> Result<(Vec<u8>, Alphabet, Option<&'static str>), ReadError> {
    let place = |cell| all_cells(rows).nth(cell).expect("each symbol is a cell's");
    let mut symbols: Vec<u8> = all_cells(rows).map(|(_, symbol, _)| symbol).collect();
    if let Some(cell) = symbols
        .iter()
        .position(|&symbol| symbol == SET)
        .or_else(|| settle_spare_blanks(&mut symbols, side).err())
    {
        let (record, _, span) = place(cell);
        return Err(stray(record, span, side));
    }
    let census = Census::new(&symbols, side);
    let given = settings.symbols.clone().map(Alphabet::Given);
    let alphabet = given.unwrap_or_else(|| census.choose(is_spaced));
    let digits = census.digits(&alphabet).map_err(|cell| {
        let (record, _, span) = place(cell);
        let (symbol, others) =
            (ReadError::quote(record.text(span.clone())), describe(&alphabet, side));
        let message = format!("mixed alphabets: {symbol} does not belong among {others}");
        with_symbols_fix(record.error(span, message), "correct it, or ")
    })?;
    let doubt = census.doubt(&alphabet);
    if let Some(doubt) = doubt.filter(|_| settings.refuse_doubt) {
        let message = format!("the values of the symbols are in doubt: {doubt}");
        return Err(with_symbols_fix(rows[0].0.error_all(message), ""));
    }
    Ok((digits, alphabet, doubt))
}

/// Whether the first clue that is a letter is a small one.
fn is_lowercase(rows: &[(Record, Cells)], grid: &Grid) -> bool {
    let is_clue = |at: usize| grid.marks.is_some() || grid.digits[at] != 0;
    let mut cells = all_cells(rows).enumerate();
    let letter = cells.find(|(at, (_, symbol, _))| is_letter(*symbol) && is_clue(*at));
    letter.is_some_and(|(_, (record, _, span))| record.marks[span.start].is_ascii_lowercase())
}

fn refuse_unusual_clash(grid: &Grid, first: &Record) -> Result<(), ReadError> {
    let (shape, side) = (grid.shape(), grid.shape().side());
    let clash = (!USUAL_SIDES.contains(&side)).then(|| grid.clash()).flatten();
    let Some((one, other)) = clash else { return Ok(()) };
    let likelier = match side {
        27 => "pencil marks with a digit out of its place",
        _ => "a grid with labels, or with other boxes",
    };
    let error = first.error_all(format!(
        "read as a {side}x{side} grid, its clues clash at {one} and {other}; it may be {likelier}"
    ));
    let boxes = (shape.box_rows(), shape.box_columns());
    Err(with_box_fix(error, &format!("it is a {side}x{side} grid"), boxes))
}
