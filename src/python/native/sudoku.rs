//! A sudoku as a problem that can turn its solutions back into grids.

use gavotte::OptionId;
use gavotte::sudoku::{Encoding, Grid, Puzzle, Reader, Shape, Style, Weights};
use pyo3::prelude::*;

use crate::errors::{exception, invalid, misread};
use crate::problem::Problem;

#[derive(FromPyObject)]
enum Clues {
    Text(String),
    Rows(Vec<Vec<u8>>),
}

#[derive(FromPyObject)]
enum Scoring {
    /// The standard rings, or no scores at all.
    Rings(bool),
    Weights(Vec<Vec<u32>>),
}

#[pyclass(module = "gavotte._native", frozen, extends = Problem)]
pub(crate) struct Sudoku {
    encoding: Encoding,
    /// How the clues were written, if they were text.
    style: Option<Style>,
    /// Why the alphabet is in doubt, if it is.
    #[pyo3(get)]
    note: Option<String>,
}

#[pymethods]
impl Sudoku {
    #[new]
    fn new(
        clues: Clues,
        boxes: Option<(usize, usize)>,
        symbols: Option<&str>,
        diagonal: bool,
        scoring: Scoring,
    ) -> PyResult<PyClassInitializer<Self>> {
        let shape = boxes.map(|(rows, columns)| Shape::with_boxes(rows, columns));
        let shape = shape.transpose().map_err(invalid)?;
        let is_scored = !matches!(scoring, Scoring::Rings(false));
        let (grid, style, note) = match clues {
            Clues::Text(text) => {
                let puzzle = read_one(&text, shape, symbols, is_scored)?;
                let (style, note) = (puzzle.style().clone(), puzzle.note().map(String::from));
                (puzzle.into_grid(), Some(style), note)
            }
            Clues::Rows(rows) => {
                let shape = shape.map_or_else(|| Shape::with_side(rows.len()), Ok);
                let grid = shape.and_then(|shape| Grid::new(shape, rows.concat()));
                (grid.map_err(invalid)?, None, None)
            }
        };
        let encoding = encode(&grid.with_diagonals(diagonal), scoring).map_err(invalid)?;
        let problem = PyClassInitializer::from(Problem(encoding.problem().clone()));
        Ok(problem.add_subclass(Self { encoding, style, note }))
    }

    /// The grid of a solution, in the form that the clues had.
    fn grid<'py>(&self, py: Python<'py>, options: Vec<usize>) -> PyResult<Bound<'py, PyAny>> {
        let options: Vec<_> = options.into_iter().map(OptionId::new).collect();
        let solution = self.encoding.problem().check(&options).map_err(exception)?;
        let grid = self.encoding.grid(&solution);
        if let Some(style) = &self.style {
            return Ok(style.text(&grid).into_pyobject(py)?.into_any());
        }
        // A row of `u8` would become `bytes`.
        let widen = |row: &[u8]| row.iter().copied().map(u32::from).collect::<Vec<_>>();
        let rows = grid.digits().chunks(grid.shape().side()).map(widen);
        rows.collect::<Vec<_>>().into_pyobject(py)
    }
}

fn read_one(
    text: &str,
    shape: Option<Shape>,
    symbols: Option<&str>,
    is_scored: bool,
) -> PyResult<Puzzle> {
    let mut reader = Reader::new(text.as_bytes()).refuse_doubt(is_scored);
    if let Some(shape) = shape {
        reader = reader.shape(shape);
    }
    if let Some(symbols) = symbols {
        reader = reader.symbols(symbols.parse().map_err(invalid)?);
    }
    let mut next = || reader.next().transpose().map_err(misread);
    match (next()?, next()?) {
        (Some(puzzle), None) => Ok(puzzle),
        (None, _) => Err(invalid("the text holds no puzzle")),
        (_, Some(second)) => Err(invalid(format!(
            "line {}: expected one puzzle, but a second starts here",
            second.line()
        ))),
    }
}

fn encode(grid: &Grid, scoring: Scoring) -> Result<Encoding, gavotte::sudoku::Error> {
    let weights = match scoring {
        Scoring::Rings(false) => return Ok(Encoding::new(grid)),
        Scoring::Rings(true) => Weights::rings(grid.shape().side())?,
        Scoring::Weights(rows) => Weights::new(rows.concat())?,
    };
    Encoding::weighted(grid, &weights)
}
