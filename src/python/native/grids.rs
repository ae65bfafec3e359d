//! Grids as Python gives and takes them: as text, or as rows of digits.

use gavotte::sudoku::{self, Grid, Puzzle, Reader, Regions, Shape, Style};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::errors::{invalid, misread};

#[derive(FromPyObject)]
pub(crate) enum Clues {
    Text(PyBackedStr),
    Rows(Vec<Vec<u8>>),
}

/// A grid in the form that its clues had.
#[derive(IntoPyObject)]
pub(crate) enum Answer {
    Text(String),
    // A row of `u8` would become `bytes`.
    Rows(Vec<Vec<u32>>),
    Marks(Vec<Vec<Vec<u32>>>),
}

/// How the clues were written: in a style, or as rows.
pub(crate) struct Form(pub(crate) Option<Style>);

impl Form {
    pub(crate) fn answer(&self, grid: &Grid) -> Answer {
        if let Some(style) = &self.0 {
            return Answer::Text(style.text(grid));
        }
        let widen = |row: &[u8]| row.iter().copied().map(u32::from).collect();
        Answer::Rows(grid.digits().chunks(grid.shape().side()).map(widen).collect())
    }
}

/// A puzzle as it was given.
pub(crate) struct Given {
    pub(crate) grid: Grid,
    pub(crate) form: Form,
    /// Why the name of a symbol is in doubt, if it is.
    pub(crate) note: Option<String>,
}

impl From<Puzzle> for Given {
    fn from(puzzle: Puzzle) -> Self {
        let form = Form(Some(puzzle.style().clone()));
        let note = puzzle.note().map(String::from);
        Self { grid: puzzle.into_grid(), form, note }
    }
}

#[derive(FromPyObject)]
enum RegionsArgument {
    Text(String),
    Labels(Vec<String>),
}

/// The fields of a `gavotte._variant.Variant`.
#[derive(FromPyObject)]
struct VariantFields(Option<(usize, usize)>, Option<String>, Vec<String>, Option<RegionsArgument>);

/// How grids are read, and what holds in them.
pub(crate) struct Variant {
    pub(crate) inner: sudoku::Variant,
    has_symbols: bool,
}

impl FromPyObject<'_, '_> for Variant {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let VariantFields(boxes, symbols, rules, regions) = object.extract()?;
        let mut inner = sudoku::Variant::new();
        if let Some((rows, columns)) = boxes {
            inner = inner.boxes(Shape::with_boxes(rows, columns).map_err(invalid)?);
        }
        if let Some(symbols) = &symbols {
            inner = inner.symbols(symbols.parse().map_err(invalid)?);
        }
        for name in rules {
            inner = inner.rule(name.parse().map_err(invalid)?);
        }
        if let Some(regions) = regions {
            inner = inner.regions(match regions {
                RegionsArgument::Text(text) => Regions::read(text.as_bytes()).map_err(misread)?,
                RegionsArgument::Labels(labels) => Regions::new(labels).map_err(invalid)?,
            });
        }
        Ok(Self { inner, has_symbols: symbols.is_some() })
    }
}

impl Variant {
    /// Reads one puzzle. A score depends on the alphabet, so with `is_scored` any doubt about it
    /// is an error.
    pub(crate) fn read(&self, clues: &Clues, is_scored: bool) -> PyResult<Given> {
        let text = match clues {
            Clues::Text(text) => text,
            Clues::Rows(rows) => {
                let grid = self.inner.grid(rows.concat()).map_err(invalid)?;
                return Ok(Given { grid, form: Form(None), note: None });
            }
        };
        let mut reader = self.reader(text).refuse_doubt(is_scored);
        let mut next = || reader.next().transpose().map_err(misread);
        match (next()?, next()?) {
            (Some(puzzle), None) => Ok(puzzle.into()),
            (None, _) => Err(invalid("the text holds no puzzle")),
            (_, Some(second)) => Err(invalid(format!(
                "line {}: expected one puzzle, but a second starts here",
                second.line()
            ))),
        }
    }

    /// Reads a puzzle that follows others in a list. Setting a reader up for a plain line would
    /// take longer than solving it.
    pub(crate) fn read_in_list(&self, clues: &Clues) -> PyResult<Given> {
        if let Clues::Text(text) = clues
            && !self.has_symbols
            && let Some(digits) = plain_digits(text)
            && let Ok(grid) = self.inner.grid(digits)
        {
            return Ok(Given { grid, form: Form(Some(Style::default())), note: None });
        }
        self.read(clues, false)
    }

    /// Reads the puzzles of a file's text.
    pub(crate) fn read_all(&self, text: &str) -> impl Iterator<Item = PyResult<Given>> {
        self.reader(text).map(|puzzle| puzzle.map(Given::from).map_err(misread))
    }

    fn reader<'a>(&self, text: &'a str) -> Reader<&'a [u8]> {
        Reader::new(text.as_bytes()).variant(self.inner.clone())
    }
}

/// The digits of a line of 81 cells, if no `0` in it could be a symbol.
fn plain_digits(text: &str) -> Option<Vec<u8>> {
    let cells: &[u8; 81] = text.as_bytes().trim_ascii_end().try_into().ok()?;
    // No branches, so that this is a few vector steps.
    let has_only = |blank| {
        cells.iter().fold(true, |all, &c| all & ((c == blank) | (b'1'..=b'9').contains(&c)))
    };
    let is_plain = has_only(b'.') || has_only(b'0') && cells.contains(&b'9');
    is_plain.then(|| cells.iter().map(|c| c.saturating_sub(b'0')).collect())
}
