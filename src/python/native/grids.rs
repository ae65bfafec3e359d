//! Grids as Python gives and takes them: as text, or as rows of digits.

use gavotte::sudoku::{Grid, Puzzle, Reader, Regions, Rule, Shape, Style, Symbols};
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

/// A grid under its rules, its form, and any doubt about its alphabet.
pub(crate) type Read = (Grid, Form, Option<String>);

#[derive(FromPyObject)]
enum Layout {
    Text(String),
    Labels(Vec<String>),
}

/// How grids are read, and what holds in them.
pub(crate) struct Variant {
    shape: Option<Shape>,
    symbols: Option<Symbols>,
    rules: Vec<Rule>,
    regions: Option<Regions>,
}

/// From a `gavotte.sudoku._Variant`.
impl FromPyObject<'_, '_> for Variant {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        type Fields = (Option<(usize, usize)>, Option<String>, Vec<String>, Option<Layout>);
        let (boxes, symbols, rules, layout): Fields = object.extract()?;
        let shape = boxes.map(|(rows, columns)| Shape::with_boxes(rows, columns));
        let regions = layout.map(|layout| match layout {
            Layout::Text(text) => Regions::read(text.as_bytes()).map_err(misread),
            Layout::Labels(labels) => Regions::new(labels).map_err(invalid),
        });
        Ok(Self {
            shape: shape.transpose().map_err(invalid)?,
            symbols: symbols.map(|text| text.parse()).transpose().map_err(invalid)?,
            rules: rules
                .iter()
                .map(|name| name.parse().map_err(invalid))
                .collect::<PyResult<_>>()?,
            regions: regions.transpose()?,
        })
    }
}

impl Variant {
    /// A score depends on the alphabet, so with `is_scored` a doubt about it is an error.
    pub(crate) fn read(&self, clues: &Clues, is_scored: bool) -> PyResult<Read> {
        let text = match clues {
            Clues::Text(text) => text,
            Clues::Rows(rows) => {
                return Ok((self.grid(rows.len(), rows.concat())?, Form(None), None));
            }
        };
        if let Some(digits) = self.plain_digits(text) {
            return Ok((self.grid(9, digits)?, Form(Some(Style::default())), None));
        }
        let mut reader = self.reader(text).refuse_doubt(is_scored);
        let mut next = || reader.next().transpose().map_err(misread);
        match (next()?, next()?) {
            (Some(puzzle), None) => self.found(puzzle),
            (None, _) => Err(invalid("the text holds no puzzle")),
            (_, Some(second)) => Err(invalid(format!(
                "line {}: expected one puzzle, but a second starts here",
                second.line()
            ))),
        }
    }

    pub(crate) fn read_all(&self, text: &str) -> impl Iterator<Item = PyResult<Read>> {
        self.reader(text).map(|puzzle| self.found(puzzle.map_err(misread)?))
    }

    /// A grid with no clues, of the side that is asked for or implied, and its style.
    pub(crate) fn empty_grid(&self, side: Option<usize>) -> PyResult<(Grid, Style)> {
        let of_symbols = self.symbols.as_ref().map(|symbols| symbols.shape().side());
        let side = side.or(self.shape.map(Shape::side)).or(of_symbols);
        let side = side.or(self.regions.as_ref().map(Regions::side)).unwrap_or(9);
        Shape::with_side(side).map_err(invalid)?;
        if let Some(symbols) = of_symbols.filter(|&symbols| symbols != side) {
            return Err(invalid(format!("the side is {side}, but there are {symbols} symbols")));
        }
        let style = self.symbols.clone().map(Style::from).unwrap_or_default();
        Ok((self.grid(side, vec![0; side * side])?, style))
    }

    /// Setting a reader up for one line of a long list would take longer than solving it.
    fn plain_digits(&self, text: &str) -> Option<Vec<u8>> {
        let cells: &[u8; 81] = text.as_bytes().trim_ascii_end().try_into().ok()?;
        let all_are = |blank| {
            cells.iter().fold(true, |all, &c| all & ((c == blank) | (b'1'..=b'9').contains(&c)))
        };
        let is_plain = self.symbols.is_none() && self.shape.is_none_or(|shape| shape.side() == 9);
        (is_plain && (all_are(b'.') || all_are(b'0')))
            .then(|| cells.iter().map(|c| c.saturating_sub(b'0')).collect())
    }

    fn reader<'a>(&self, text: &'a str) -> Reader<&'a [u8]> {
        let mut reader = Reader::new(text.as_bytes());
        let of_regions = || Shape::with_side(self.regions.as_ref()?.side()).ok();
        if let Some(shape) = self.shape.or_else(of_regions) {
            reader = reader.shape(shape);
        }
        if let Some(symbols) = &self.symbols {
            reader = reader.symbols(symbols.clone());
        }
        reader
    }

    fn found(&self, puzzle: Puzzle) -> PyResult<Read> {
        let (style, note) = (puzzle.style().clone(), puzzle.note().map(String::from));
        Ok((self.under_rules(puzzle.into_grid())?, Form(Some(style)), note))
    }

    fn grid(&self, side: usize, digits: Vec<u8>) -> PyResult<Grid> {
        let shape = self.shape.map_or_else(|| Shape::with_side(side), Ok);
        self.under_rules(shape.and_then(|shape| Grid::new(shape, digits)).map_err(invalid)?)
    }

    fn under_rules(&self, mut grid: Grid) -> PyResult<Grid> {
        if let Some(regions) = &self.regions {
            if grid.regions().is_some_and(|own| own != regions) {
                return Err(invalid("the puzzle has regions of its own, which differ"));
            }
            grid = grid.with_regions(regions.clone()).map_err(invalid)?;
        }
        self.rules.iter().try_fold(grid, |grid, &rule| grid.with_rule(rule)).map_err(invalid)
    }
}
