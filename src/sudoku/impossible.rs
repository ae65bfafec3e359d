//! Rules that no grid obeys, whatever its clues.
//!
//! A search of a nearly empty grid would repeat its proof of that for every order of the digits
//! that the clues do not tell apart. With an ascending first row, it is made once.

use super::rules::Rules;
use super::units::Digits;
use super::{Encoding, Grid};
use crate::{Error, Outcome, Problem, Search, Stats};

/// Two digits that are alike only double a search, which is not worth a search beforehand.
const MAX_ALIKE_DIGITS: u32 = 2;

impl Grid {
    /// Tries to prove that no grid at all obeys this one's rules, and says whether it did.
    ///
    /// Ask this before you search the [`Encoding`] of a variant that may be nearly empty, since
    /// that search could take very long to find none. With plain rules, or clues that tell the
    /// digits apart, there is no such risk, and the answer is false at once.
    ///
    /// ```
    /// use gavotte::sudoku::{Rule, Variant};
    ///
    /// let grid = Variant::new().rule(Rule::AntiKing).empty_grid(Some(4))?;
    /// assert!(grid.refute_rules(|search| search)?.complete()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `configure` gives the search an engine that cannot do the job.
    pub fn refute_rules(
        &self,
        configure: impl FnOnce(Search) -> Search,
    ) -> Result<Outcome<bool>, Error> {
        if !self.rules.are_worth_refuting(&self.allowed()) {
            return Ok(Outcome::new(false, None, Stats::default()));
        }
        self.rules.refute(|problem| configure(problem.search()))
    }
}

impl Rules {
    /// Whether these rules could be impossible, and a search of `cells` slow to find that.
    pub(super) fn are_worth_refuting(&self, cells: &[Digits]) -> bool {
        if self.is_plain() {
            return false;
        }
        let all = self.shape.all_digits();
        // A set tells its members from the rest, so the fewer of the two are what it singles out.
        let singled_out =
            |set: Digits| std::cmp::min_by_key(set, all ^ set, |set| set.count_ones());
        let alike = cells.iter().fold(all, |alike, &set| alike & !singled_out(set));
        alike.count_ones() > MAX_ALIKE_DIGITS
    }

    /// Whether it was proved that no grid obeys the rules. `search_of` sets up the search.
    pub(super) fn refute(
        &self,
        search_of: impl FnOnce(&Problem) -> Search,
    ) -> Result<Outcome<bool>, Error> {
        let mut cells = vec![self.shape.all_digits(); self.shape.cell_count()];
        for (column, cell) in cells[..self.shape.side()].iter_mut().enumerate() {
            *cell = 1 << column;
        }
        let encoding = Encoding::new(&Grid::of_sets(self, cells));
        let outcome = search_of(encoding.problem()).first()?;
        let is_complete = outcome.stop().is_none();
        Ok(outcome.map(|solution| is_complete && solution.is_none()))
    }
}
