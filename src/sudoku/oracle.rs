//! Says which of many grids under the same rules have a solution.

use super::rules::Rules;
use super::units::Digits;
use super::{Encoding, Grid, Solver};
use crate::api::{MANY_QUERIES, Series};
use crate::{Outcome, Stop};

const SETTINGS_SUIT: &str = "the settings have suited the larger problem of the empty grid";

pub(super) struct Oracle {
    rules: Rules,
    solver: Solver,
    pub(super) series: Series,
    /// Whether no grid obeys the rules, once that is known.
    are_rules_refuted: Option<bool>,
}

impl Oracle {
    pub(super) fn new(rules: &Rules, series: Series) -> Self {
        let solver = Solver::with(|_| series.template().limit(1));
        Self { rules: rules.clone(), solver, series, are_rules_refuted: None }
    }

    /// An answer for each query, which is the digits that each cell may have.
    pub(super) fn are_solvable(&mut self, queries: Vec<Vec<Digits>>) -> Result<Vec<bool>, Stop> {
        let grids =
            Vec::from_iter(queries.into_iter().map(|cells| Grid::of_sets(&self.rules, cells)));
        let mut answers = vec![None; grids.len()];
        let note = |index: usize, outcome: Outcome<u64>| {
            self.series.stats.merge(&outcome.stats());
            answers[index] = Some(*outcome.so_far() > 0);
        };
        let is_long_list = grids.len() >= MANY_QUERIES;
        self.solver
            .try_count_each(&Vec::from_iter(&grids), is_long_list, note)
            .expect(SETTINGS_SUIT);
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
        if self.are_rules_refuted.is_none() && self.rules.are_worth_refuting(cells) {
            let outcome = self.rules.refute(|problem| self.series.search(problem));
            self.are_rules_refuted = Some(self.proved(outcome)?);
        }
        Ok(self.are_rules_refuted != Some(true))
    }

    /// The number of the grid's solutions, or 2 if there are more.
    pub(super) fn count_to_two(&mut self, grid: &Grid) -> Result<u64, Stop> {
        if !self.rules_can_hold(&grid.allowed())? {
            return Ok(0);
        }
        let outcome = self.series.search(Encoding::new(grid).problem()).limit(2).count();
        Ok(self.proved(outcome)?.to_u64().expect("the count has a limit"))
    }

    /// The digits of a solution, which depends on nothing but the grid, the seed and the engine.
    pub(super) fn solve(
        &mut self,
        grid: &Grid,
        seed: Option<u64>,
    ) -> Result<Option<Vec<u8>>, Stop> {
        if let Some(stop) = self.series.settings().limits.reached() {
            return Err(stop);
        }
        let encoding = Encoding::new(grid);
        let mut search = self.series.search(encoding.problem());
        if let Some(seed) = seed {
            search = search.seed(seed);
        }
        Ok(self.proved(search.first())?.map(|solution| encoding.grid(&solution).digits))
    }

    fn proved<T>(&mut self, outcome: Result<Outcome<T>, crate::Error>) -> Result<T, Stop> {
        let outcome = outcome.expect(SETTINGS_SUIT);
        self.series.stats.merge(&outcome.stats());
        outcome.complete()
    }
}
