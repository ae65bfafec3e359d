//! The prices at the root of the search, which every thread and every round starts from.

use std::sync::Arc;

use super::Objective;
use super::gains::Gains;
use super::pricer::Pricer;
use super::prices::Prices;
use super::rows::Rows;
use crate::engine::{Matrix, Scope};
use crate::search::Limits;

/// Cooling goes from the spread over this, in steps of this, to the grain over this.
const HOTTEST: f32 = 4.0;
const COOLING: f32 = 5.0;
const COLDEST: f32 = 128.0;
/// The sweeps at each temperature.
const SWEEPS: u32 = 18;

pub(super) struct Root {
    /// Holds every scope that these prices are used in.
    pub scope: Scope,
    pub gains: Gains,
    pub prices: Arc<Prices>,
    /// No solution in the scope gains more.
    pub bound: i128,
    /// What a fairly good option loses against the best of its row. It sets the scale of all
    /// temperatures and steps, so that multiplying the costs changes nothing.
    pub grain: f32,
    /// What the worst option loses.
    pub spread: f32,
    /// What each option loses under these prices, in grains. It is infinite for one that is not live.
    pub losses: Vec<f32>,
}

impl Root {
    /// A rough bound from an untouched matrix, or `None` if forced moves refute the scope.
    /// The matrix is left at the root.
    pub(super) fn new(
        matrix: &mut Matrix,
        scope: Scope,
        objective: Objective,
        seed: Option<u64>,
    ) -> Option<Self> {
        let gains = Gains::new(matrix, objective);
        (matrix.start(&scope) && matrix.propagate().is_ok()).then_some(())?;
        let mut prices = Prices::new(Rows::of(matrix, seed), gains.one());
        let mut pricer = Pricer::new(&gains);
        pricer.load(&prices, matrix);
        let bound = gains.total(matrix.chosen()) + pricer.turn(&mut prices, matrix, 0);

        let losses = pricer.verdicts(prices.sheet()).map(|verdict| verdict.loss);
        let mut losses: Vec<i64> = losses.filter(|&loss| loss > 0).collect();
        if losses.is_empty() {
            let sizes = prices.sheet().options().iter().map(|&o| gains.of(o).abs());
            losses.push(sizes.max().unwrap_or(0).max(gains.one() as i64));
        }
        let quartile = losses.len() / 4;
        let grain = *losses.select_nth_unstable(quartile).1 as f32;
        let spread = losses.iter().fold(0, |most, &loss| loss.max(most)) as f32;
        Some(Self {
            scope,
            gains,
            prices: Arc::new(prices),
            bound,
            grain,
            spread,
            losses: Vec::new(),
        })
    }

    /// Finds good prices, by starting hot and cooling in steps.
    pub(super) fn cool(&mut self, matrix: &Matrix, limits: &Limits) {
        let coldest = self.temperature();
        let prices = Arc::make_mut(&mut self.prices);
        let mut pricer = Pricer::new(&self.gains);
        let earned = self.gains.total(matrix.chosen());
        pricer.load(prices, matrix);
        prices.temperature = self.spread / HOTTEST;
        loop {
            prices.temperature = coldest.max(prices.temperature / COOLING);
            self.bound = self.bound.min(earned + pricer.turn(prices, matrix, SWEEPS));
            if prices.temperature <= coldest || limits.reached().is_some() {
                break;
            }
        }
        self.losses = vec![f32::INFINITY; matrix.model().option_count()];
        for verdict in pricer.verdicts(prices.sheet()) {
            self.losses[verdict.option as usize] = verdict.loss as f32 / self.grain;
        }
    }

    pub(super) fn temperature(&self) -> f32 {
        self.grain / COLDEST
    }

    /// No solution in the scope scores more.
    pub(super) fn ceiling(&self) -> i64 {
        self.gains.best_score(self.bound)
    }
}
