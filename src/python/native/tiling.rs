//! A tiling puzzle as a problem that can turn its solutions back into tilings.

use gavotte::draw::Picture;
use gavotte::tiling::{Cell, Encoding, Placement, Puzzle, Tiling};
use pyo3::prelude::*;

use crate::errors::{exception, invalid, misread};
use crate::problem::Problem;
use crate::report::option_ids;

type Pieces = Vec<(String, Vec<Vec<usize>>)>;

#[pyclass(module = "gavotte._native", frozen, extends = Problem)]
pub(crate) struct Board(Encoding);

#[pymethods]
impl Board {
    #[new]
    fn new(
        py: Python<'_>,
        text: &str,
        flip: bool,
        turn: bool,
        without: Vec<(usize, usize)>,
        distinct: bool,
        packing: bool,
    ) -> PyResult<PyClassInitializer<Self>> {
        let encoding = py.detach(|| {
            let puzzle: Puzzle = text.parse().map_err(misread)?;
            let mut puzzle = puzzle.with_flips(flip).with_turns(turn);
            if !without.is_empty() {
                puzzle = puzzle.without(without).map_err(invalid)?;
            }
            if distinct {
                Encoding::distinct(&puzzle).map_err(invalid)
            } else if packing {
                Ok(Encoding::packing(&puzzle))
            } else {
                Ok(Encoding::new(&puzzle))
            }
        })?;
        Ok(PyClassInitializer::from(Problem::from(encoding.problem())).add_subclass(Self(encoding)))
    }

    #[getter]
    fn divisor(&self) -> u64 {
        self.0.divisor()
    }

    /// The text of a tiling, and each piece's name and cells.
    fn describe(&self, options: Vec<usize>) -> PyResult<(String, Pieces)> {
        let tiling = self.tiling(options)?;
        let is_flat = self.0.puzzle().layers() == 1;
        let place = |cell: &Cell| {
            if is_flat {
                vec![cell.row(), cell.column()]
            } else {
                vec![cell.layer(), cell.row(), cell.column()]
            }
        };
        let piece = |one: &Placement| (one.name().into(), one.cells().iter().map(place).collect());
        Ok((tiling.to_string(), tiling.placements().iter().map(piece).collect()))
    }

    fn svg(&self, options: Vec<usize>) -> PyResult<String> {
        Ok(Picture::tiling(self.0.puzzle(), &self.tiling(options)?).to_string())
    }
}

impl Board {
    fn tiling(&self, options: Vec<usize>) -> PyResult<Tiling> {
        let solution = self.0.problem().check(&option_ids(options)).map_err(exception)?;
        Ok(self.0.tiling(&solution))
    }
}
