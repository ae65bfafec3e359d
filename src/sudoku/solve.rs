//! The commonest questions about a grid, in one call each.

use super::{Encoding, Error, Grid, Weights};
use crate::Outcome;

/// The answer of a search that has no limit and picks its own engine.
fn proved<T>(outcome: Result<Outcome<T>, crate::Error>) -> T {
    let outcome = outcome.expect("a plain search of a grid is valid");
    outcome.complete().expect("nothing stops a plain search")
}

/// These run until they have the answer. For a time limit, threads or any other question, search
/// an [`Encoding`].
impl Grid {
    /// A completion of the grid, if it has any.
    ///
    /// ```
    /// let grid: gavotte::sudoku::Grid = "12..\n3.1.\n2..3\n...1".parse()?;
    /// assert_eq!(grid.solve().unwrap().to_string(), "1234341221434321");
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn solve(&self) -> Option<Grid> {
        if !self.rules_can_hold() {
            return None;
        }
        let encoding = Encoding::new(self);
        let solution = proved(encoding.problem().search().first())?;
        Some(encoding.grid(&solution))
    }

    /// Whether the grid has exactly one completion.
    ///
    /// ```
    /// use gavotte::sudoku::Grid;
    ///
    /// assert!("12..\n3.1.\n2..3\n...1".parse::<Grid>()?.is_unique());
    /// assert!(!"12..\n....\n....\n....".parse::<Grid>()?.is_unique());
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    pub fn is_unique(&self) -> bool {
        let encoding = Encoding::new(self);
        self.rules_can_hold() && proved(encoding.problem().search().limit(2).count()) == 1
    }

    /// The highest score of any completion, and one that reaches it. This is target sudoku.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Weights};
    ///
    /// let grid: Grid = "..2...4.5.98..3.7...32...1.6.7...12..........\
    ///                   3...5.7.......9..1.86..5.4....6...9.".parse()?;
    /// let (score, _) = grid.best(&Weights::rings(9)?)?.unwrap();
    /// assert_eq!(score, 2867);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the weights have another side than the grid.
    pub fn best(&self, weights: &Weights) -> Result<Option<(i64, Grid)>, Error> {
        let encoding = Encoding::weighted(self, weights)?;
        if !self.rules_can_hold() {
            return Ok(None);
        }
        let best = proved(encoding.problem().search().maximize());
        Ok(best.solution().map(|best| (best.cost(), encoding.grid(best))))
    }

    fn rules_can_hold(&self) -> bool {
        !proved(self.refute_rules(|search| search))
    }
}
