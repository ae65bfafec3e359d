//! Why a grid has no solution.

use super::oracle::Oracle;
use super::units::Digits;
use super::{Cell, Grid};
use crate::api::Series;
use crate::{Outcome, Search, Stop};

/// The clues that are to blame for a grid with no solution, from [`Grid::why`].
///
/// A cell whose pencil marks strike some digit counts as a clue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    cells: Vec<Cell>,
    mends: Vec<Cell>,
}

impl Conflict {
    /// Clues that have no solution by themselves, but have one without any one of them, row by row.
    /// There are none if no grid at all obeys the rules.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The clues whose removal alone gives the grid a solution, row by row. If one clue was
    /// mistyped, it is among these.
    pub fn mends(&self) -> &[Cell] {
        &self.mends
    }
}

impl Grid {
    /// Says why the grid has no solution, or gives `None` if it has one.
    ///
    /// `configure` sets limits and the like, as for any [`Search`]. After a stop, a conflict may
    /// have cells to spare and may lack some mends, and `None` means nothing.
    ///
    /// ```
    /// let grid: gavotte::sudoku::Grid = "12..\n..3.\n....\n..4.".parse()?;
    /// let conflict = grid.why(|search| search)?.complete()?.unwrap();
    /// assert_eq!(conflict.cells().len(), 3);
    /// assert_eq!(conflict.mends()[0].to_string(), "r1c1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the search has a checkpoint, or an engine that cannot do the job.
    pub fn why(
        &self,
        configure: impl FnOnce(Search) -> Search,
    ) -> Result<Outcome<Option<Conflict>>, crate::Error> {
        let series = Series::new(&configure(self.rules.problem().search()))?;
        let mut oracle = Oracle::new(&self.rules, series);
        let mut conflict = None;
        let stop = self.find_conflict(&mut conflict, &mut oracle).err();
        Ok(oracle.series.outcome(conflict, stop))
    }

    /// The cells to look for a conflict among. A plain fault is the one that people would name.
    fn suspects(&self) -> Vec<Cell> {
        if let Some(&cell) = self.cells_without_digit().first() {
            return vec![cell];
        }
        if let Some((first, second)) = self.clash() {
            return vec![first, second];
        }
        let shape = self.shape();
        let given = self.allowed();
        let clues = (0..given.len()).filter(|&at| given[at] != shape.all_digits());
        clues.map(|at| Cell::at(at, shape.side())).collect()
    }

    /// Writes down what it knows as it goes, so that a stop loses nothing.
    fn find_conflict(&self, found: &mut Option<Conflict>, oracle: &mut Oracle) -> Result<(), Stop> {
        let side = self.shape().side();
        let all = self.shape().all_digits();
        let given = self.allowed();
        let nothing = Conflict { cells: Vec::new(), mends: Vec::new() };
        if !oracle.rules_can_hold(&given)? {
            *found = Some(nothing);
            return Ok(());
        }
        if oracle.is_solvable(given.clone())? {
            return Ok(());
        }
        let suspects = self.suspects();
        let conflict = found.insert(Conflict { cells: suspects.clone(), ..nothing });
        let without = |cells: &[Digits], cell: Cell| {
            let mut cells = cells.to_vec();
            cells[cell.index(side)] = all;
            cells
        };

        for &cell in &suspects {
            oracle.series.check(0.0, 0)?;
            if oracle.is_solvable(without(&given, cell))? {
                conflict.mends.push(cell);
            }
        }
        let mut kept = vec![all; given.len()];
        for cell in &suspects {
            kept[cell.index(side)] = given[cell.index(side)];
        }
        // Each suspect goes if the rest still have no solution. A mend is in every conflict.
        for (done, &cell) in suspects.iter().enumerate() {
            oracle.series.check(done as f64 / suspects.len() as f64, 0)?;
            let fewer = without(&kept, cell);
            if !conflict.mends.contains(&cell) && !oracle.is_solvable(fewer.clone())? {
                conflict.cells.retain(|&other| other != cell);
                kept = fewer;
            }
        }
        Ok(())
    }
}
