//! The calls that make puzzles.

use super::oracle::Oracle;
use super::puzzles::Puzzles;
use super::thinning::{Demands, Thinner};
use super::{Grade, Grid, Symmetry};
use crate::api::Series;
use crate::platform::fresh_seed;
use crate::{Outcome, Search, Stop};

/// Makes puzzles that have one solution and no clue to spare.
///
/// It starts from a grid, which gives the shape, rules, regions and pencil marks.
///
/// ```
/// use gavotte::sudoku::{Generator, Grid, Shape, Symmetry};
///
/// let empty = Grid::new(Shape::with_side(9)?, vec![0; 81])?;
/// let generator = Generator::new(&empty).symmetry(Symmetry::HalfTurn).clues(30);
/// for puzzle in generator.search(|search| search.seed(7).threads(0)).puzzles(3)? {
///     assert!(puzzle?.is_unique());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a generator does nothing until it is asked for puzzles"]
pub struct Generator {
    grid: Grid,
    demands: Demands,
    search: Search,
}

impl Generator {
    /// A generator on one thread, with no symmetry and no limits.
    pub fn new(grid: &Grid) -> Self {
        let search = grid.rules.problem().search();
        Self { grid: grid.clone(), demands: Demands::default(), search }
    }

    /// Takes clues away only together with their images. Then no such set is to spare, though a
    /// single clue may be.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.demands.symmetry = symmetry;
        self
    }

    /// Leaves at least this many clues, for an easier puzzle. A puzzle has more if it needs them.
    pub fn clues(mut self, clues: usize) -> Self {
        self.demands.fewest_clues = clues;
        self
    }

    /// Makes only puzzles of this grade, which keep the clues that its steps need. If none turns up
    /// in many tries, as on a grid that is too small for it, the puzzles
    /// [end early](Puzzles::gave_up).
    ///
    /// [`reduce`](Self::reduce) then takes away no clue that would make its puzzle harder than
    /// this.
    ///
    /// ```
    /// use gavotte::sudoku::{Generator, Grade, Rating, Variant};
    ///
    /// let generator = Generator::new(&Variant::new().empty_grid(None)?).difficulty(Grade::Easy);
    /// for puzzle in generator.puzzles(3)? {
    ///     assert_eq!(puzzle?.rate(|search| search)?.complete()?, Rating::Unique(Grade::Easy));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn difficulty(mut self, grade: Grade) -> Self {
        self.demands.grade = Some(grade);
        self
    }

    /// Sets the seed, threads, engine, time limit, cancel token and listener, as for any
    /// [`Search`].
    ///
    /// A seed gives the same puzzles on any number of threads and any CPU, though not in every
    /// release. Without one, each call differs. The time limit is for the whole call.
    pub fn search(self, configure: impl FnOnce(Search) -> Search) -> Self {
        Self { search: configure(self.search), ..self }
    }

    /// Makes `number` puzzles, each of which keeps the clues of the grid. There are none if the
    /// grid has no solution. The fewer solutions it has, the more of them repeat.
    ///
    /// # Errors
    ///
    /// If the search has a checkpoint, or an engine that cannot do the job.
    pub fn puzzles(&self, number: u64) -> Result<Puzzles, crate::Error> {
        let thinner = Thinner::keeping(&self.grid, self.demands);
        Ok(Puzzles::start(thinner, Series::new(&self.search)?, self.seed(), number))
    }

    /// The grid itself, less all clues that it can spare, or `None` unless it has one solution.
    ///
    /// After a stop, any grid that it gives has one solution, but may have clues to spare.
    ///
    /// ```
    /// use gavotte::sudoku::{Generator, Grid};
    ///
    /// let full: Grid = "1234\n3412\n2143\n4321".parse()?;
    /// let puzzle = Generator::new(&full).reduce()?.complete()?.unwrap();
    /// assert!(puzzle.is_unique() && puzzle.solve() == Some(full));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`puzzles`](Self::puzzles).
    pub fn reduce(&self) -> Result<Outcome<Option<Grid>>, crate::Error> {
        let mut oracle = Oracle::new(&self.grid.rules, Series::new(&self.search)?);
        let mut reduced = None;
        let stop = self.reduce_into(&mut reduced, &mut oracle).err();
        Ok(oracle.series.outcome(reduced, stop))
    }

    fn reduce_into(&self, reduced: &mut Option<Grid>, oracle: &mut Oracle) -> Result<(), Stop> {
        if oracle.count_to_two(&self.grid)? != 1 {
            return Ok(());
        }
        let thinner = Thinner::removing(&self.grid, self.demands);
        let mut random = fastrand::Rng::with_seed(self.seed());
        let mut drafts = [thinner.draft(self.grid.allowed(), &mut random)];
        let mut done = 0;
        let ending = thinner.thin(&mut drafts, oracle, |oracle, tried| {
            done += tried;
            oracle.series.check(done as f64 / thinner.orbit_count() as f64, 0)
        });
        *reduced = Some(thinner.puzzle(&drafts[0]));
        ending
    }

    fn seed(&self) -> u64 {
        self.search.settings.seed.unwrap_or_else(fresh_seed)
    }
}
