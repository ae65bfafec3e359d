//! Says which of many grids under the same rules have a solution.

use super::rules::Rules;
use super::units::Digits;
use super::{Encoding, Grid, Solver};
use crate::api::{MANY_QUERIES, Series};
use crate::{Outcome, Stop};

pub(super) struct Oracle {
    rules: Rules,
    solver: Solver,
    pub(super) series: Series,
    /// Whether some grid obeys the rules, once that is known.
    can_hold: Option<bool>,
}

impl Oracle {
    pub(super) fn new(rules: &Rules, series: Series) -> Self {
        let solver = Solver::with(|_| series.template());
        Self { rules: rules.clone(), solver, series, can_hold: None }
    }

    /// An answer for each query, which is the digits that each cell may have.
    pub(super) fn are_solvable(&mut self, queries: Vec<Vec<Digits>>) -> Result<Vec<bool>, Stop> {
        let grids =
            Vec::from_iter(queries.into_iter().map(|cells| Grid::of_sets(&self.rules, cells)));
        let listed = Vec::from_iter(grids.iter().map(|grid| (grid, grids.len() >= MANY_QUERIES)));
        let mut answers = vec![None; grids.len()];
        self.solver.answer_quickly(&listed, Some(1), &mut |index, outcome| {
            self.series.stats.merge(&outcome.stats());
            answers[index] = Some(outcome.so_far().0 > 0);
        });
        let answer = |(known, grid): (Option<bool>, _)| match known {
            Some(is_solvable) => Ok(is_solvable),
            None => Ok(self.solve(grid, None)?.is_some()),
        };
        answers.into_iter().zip(&grids).map(answer).collect()
    }

    pub(super) fn is_solvable(&mut self, cells: Vec<Digits>) -> Result<bool, Stop> {
        Ok(self.rules_can_hold(&cells)? && self.are_solvable(vec![cells])?[0])
    }

    /// False if no grid obeys the rules, and a search of these cells would be long in finding that.
    pub(super) fn rules_can_hold(&mut self, cells: &[Digits]) -> Result<bool, Stop> {
        if self.can_hold.is_none() && self.rules.need_a_check(cells) {
            self.can_hold = Some(
                self.solve(&Grid::of_sets(&self.rules, self.rules.first_row()), None)?.is_some(),
            );
        }
        Ok(self.can_hold != Some(false))
    }

    pub(super) fn is_unique(&mut self, grid: &Grid) -> Result<bool, Stop> {
        if !self.rules_can_hold(&grid.allowed())? {
            return Ok(false);
        }
        let outcome = self.series.search(Encoding::new(grid).problem()).limit(2).count();
        Ok(self.proved(outcome)? == 1)
    }

    /// The digits of a solution, which depends on nothing but the grid, the seed and the engine.
    pub(super) fn solve(
        &mut self,
        grid: &Grid,
        seed: Option<u64>,
    ) -> Result<Option<Vec<u8>>, Stop> {
        self.series.settings().limits.reached().map_or(Ok(()), Err)?;
        let encoding = Encoding::new(grid);
        let mut search = self.series.search(encoding.problem());
        if let Some(seed) = seed {
            search = search.seed(seed);
        }
        Ok(self.proved(search.first())?.map(|solution| encoding.grid(&solution).digits))
    }

    fn proved<T>(&mut self, outcome: Result<Outcome<T>, crate::Error>) -> Result<T, Stop> {
        let outcome = outcome.expect("the engine takes the larger problem of the empty grid");
        self.series.stats.merge(&outcome.stats());
        outcome.complete()
    }
}
