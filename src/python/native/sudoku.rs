//! A sudoku as a problem that can turn its solutions back into grids, and the verbs of sudoku
//! alone.

use gavotte::draw::Booklet;
use gavotte::sudoku::{Cell, Encoding, Generator, Grid, Solver, Weights};
use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::grids::{Answer, Clues, Form, Given, Variant};
use crate::problem::Problem;
use crate::report::{Report, option_ids};
use crate::settings::Settings;
use crate::signals::Signals;

/// This many cells of a list are read at a time: they stay in the cache, and take only a moment.
const BATCH_CELLS: usize = 81 << 12;
/// Threads are started anew for each batch, so theirs are larger.
const BATCH_CELLS_ON_THREADS: usize = 8 * BATCH_CELLS;

type Cells = Vec<(usize, usize)>;

#[derive(FromPyObject)]
enum Scoring {
    /// The standard rings, or no scores at all.
    Rings(bool),
    Weights(Vec<Vec<u32>>),
}

#[pyclass(module = "gavotte._native", frozen, extends = Problem)]
pub(crate) struct Sudoku {
    clues: Grid,
    encoding: Encoding,
    form: Form,
    /// Why the alphabet is in doubt, if it is.
    #[pyo3(get)]
    note: Option<String>,
}

#[pymethods]
impl Sudoku {
    #[new]
    fn new(clues: Clues, variant: Variant, scoring: Scoring) -> PyResult<PyClassInitializer<Self>> {
        let is_scored = !matches!(scoring, Scoring::Rings(false));
        let Given { grid: clues, form, note } = variant.read(&clues, is_scored)?;
        let encoding = encode(&clues, scoring).map_err(invalid)?;
        let problem = PyClassInitializer::from(Problem::from(encoding.problem()));
        Ok(problem.add_subclass(Self { clues, encoding, form, note }))
    }

    /// Whether it was proved that no grid obeys the rules. It tries only where that pays.
    fn refute_rules(&self, py: Python<'_>, settings: Settings) -> PyResult<(bool, Report)> {
        let signals = Signals::default();
        let refute = || self.clues.refute_rules(|search| signals.watch(&settings.apply(search)));
        let outcome = py.detach(refute).map_err(exception)?;
        Ok((*outcome.so_far(), signals.report(py, outcome.stop().is_none())))
    }

    /// The name of the grade, or `none` or `multiple`.
    fn rate(&self, py: Python<'_>, settings: Settings) -> PyResult<(String, Report)> {
        let signals = Signals::default();
        let rate = || self.clues.rate(|search| signals.watch(&settings.apply(search)));
        let outcome = py.detach(rate).map_err(exception)?;
        Ok((outcome.so_far().to_string(), signals.report(py, outcome.stop().is_none())))
    }

    /// The grid of a solution, in the form that the clues had.
    fn grid(&self, options: Vec<usize>) -> PyResult<Answer> {
        let solution = self.encoding.problem().check(&option_ids(options)).map_err(exception)?;
        Ok(self.form.answer(&self.encoding.grid(&solution)))
    }

    /// The pencil marks that these options stand for, in the form that the clues had.
    fn marks(&self, options: Vec<usize>) -> Answer {
        let marks = self.encoding.marks(&option_ids(options));
        let all = || 0..marks.side();
        let row = |r| all().map(|c| marks.digits(r, c).map(u32::from).collect()).collect();
        match &self.form.0 {
            Some(style) if style.has_rows() => Answer::Text(style.marks_text(&marks)),
            Some(style) => Answer::Text(style.marks_line(&marks)),
            None => Answer::Marks(all().map(row).collect()),
        }
    }

    /// The cells of a conflict, and those that mend the grid.
    fn why(
        &self,
        py: Python<'_>,
        settings: Settings,
    ) -> PyResult<(Option<(Cells, Cells)>, Report)> {
        let signals = Signals::default();
        let why = || self.clues.why(|search| signals.watch(&settings.apply(search)));
        let outcome = py.detach(why).map_err(exception)?;
        let places = |cells: &[Cell]| cells.iter().map(|at| (at.row(), at.column())).collect();
        let conflict = outcome.so_far().as_ref().map(|c| (places(c.cells()), places(c.mends())));
        Ok((conflict, signals.report(py, outcome.stop().is_none())))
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

#[derive(FromPyObject)]
pub(crate) enum Puzzles {
    /// The text of a file.
    Text(String),
    List(Vec<Clues>),
}

/// The answers up to the first that was stopped, and the first doubt about an alphabet.
#[pyfunction]
pub(crate) fn solve_many(
    py: Python<'_>,
    puzzles: Puzzles,
    variant: Variant,
    settings: Settings,
) -> PyResult<(Vec<Option<Answer>>, Option<String>, Report)> {
    let signals = Signals::with_time_limit(settings.time_limit());
    let solver = Solver::with(|search| signals.watch(&settings.apply(search)));
    let batch_cells = if settings.threads == 1 { BATCH_CELLS } else { BATCH_CELLS_ON_THREADS };
    let mut answers = Vec::new();
    let mut first_note = None;
    let is_complete = py.detach(|| {
        let numbered = |(index, clues)| {
            let read =
                if index == 0 { variant.read(clues, false) } else { variant.read_in_list(clues) };
            read.map_err(|error| {
                Python::attach(|py| invalid(format!("puzzle {index}: {}", error.value(py))))
            })
        };
        let mut reads: Box<dyn Iterator<Item = PyResult<Given>>> = match &puzzles {
            Puzzles::Text(text) => Box::new(variant.read_all(text)),
            Puzzles::List(list) => Box::new(list.iter().enumerate().map(numbered)),
        };
        let mut grids = Vec::new();
        let mut forms = Vec::new();
        loop {
            grids.clear();
            let mut cells = 0;
            while cells < batch_cells
                && let Some(Given { grid, form, note }) = reads.next().transpose()?
            {
                cells += grid.digits().len();
                grids.push(grid);
                forms.push(form);
                first_note = first_note.take().or(note);
            }
            let outcomes = solver.solve_each(&grids).map_err(exception)?;
            for (outcome, form) in outcomes.into_iter().zip(forms.drain(..)) {
                let Ok(solution) = outcome.complete() else { return Ok(false) };
                answers.push(solution.map(|grid| form.answer(&grid)));
            }
            if cells < batch_cells {
                return PyResult::Ok(true);
            }
            if signals.poll() {
                return Ok(false);
            }
        }
    })?;
    Ok((answers, first_note, signals.report(py, is_complete)))
}

/// The symmetry, the fewest clues and the grade.
#[derive(FromPyObject)]
pub(crate) struct Demands(Option<String>, usize, Option<String>);

/// New puzzles, each on a line. There are none if no grid obeys the rules.
#[pyfunction]
pub(crate) fn generate(
    py: Python<'_>,
    number: u64,
    side: Option<usize>,
    demands: Demands,
    variant: Variant,
    settings: Settings,
) -> PyResult<(Vec<String>, Report)> {
    let Demands(symmetry, clues, grade) = demands;
    let signals = Signals::default();
    let empty = variant.inner.empty_grid(side).map_err(invalid)?;
    let style = variant.inner.style();
    let mut generator = Generator::new(&empty).clues(clues);
    if let Some(name) = symmetry {
        generator = generator.symmetry(name.parse().map_err(invalid)?);
    }
    if let Some(name) = &grade {
        generator = generator.difficulty(name.parse().map_err(invalid)?);
    }
    let generator = generator.search(|search| signals.watch(&settings.apply(search)));
    let mut lines = Vec::new();
    let is_complete = py.detach(|| {
        let mut puzzles = generator.puzzles(number).map_err(exception)?;
        let made = puzzles.try_for_each(|puzzle| puzzle.map(|grid| lines.push(style.line(&grid))));
        if let Some(grade) = grade.filter(|_| puzzles.gave_up()) {
            let cause = "this size, these rules and so many clues may have none";
            return Err(invalid(format!("no {grade} puzzle turned up in many tries; {cause}")));
        }
        Ok(made.is_ok())
    })?;
    Ok((lines, signals.report(py, is_complete)))
}

/// The HTML of a booklet. Each puzzle comes with the options of its solution.
#[pyfunction]
pub(crate) fn booklet(
    title: &str,
    puzzles: Vec<(Bound<'_, Sudoku>, Vec<usize>)>,
) -> PyResult<String> {
    let mut booklet = Booklet::new(title);
    for (puzzle, options) in puzzles {
        let Sudoku { clues, encoding, form, .. } = puzzle.get();
        let solution = encoding.problem().check(&option_ids(options)).map_err(exception)?;
        booklet.add(clues, &encoding.grid(&solution), &form.0.clone().unwrap_or_default());
        puzzle.py().check_signals()?;
    }
    Ok(booklet.to_html())
}
