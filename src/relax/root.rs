//! The prices at the root of the search, which every thread and every round starts from.

use std::sync::Arc;

use super::constraints::Constraints;
use super::gains::Gains;
use super::lagrangian::Lagrangian;
use super::simplex::{RootProgram, Sifting, Simplex};
use super::sinkhorn::Prices;
use crate::engine::{Matrix, Scope};
use crate::search::Limits;

/// Cooling goes from the spread over this, in steps of this, to the grain over this.
const HOTTEST: f32 = 4.0;
const COOLING: f32 = 5.0;
const COLDEST: f32 = 128.0;
/// The sweeps at each temperature.
const SWEEPS: u32 = 18;

pub(crate) struct Root {
    /// Holds every scope that these prices are used in.
    pub scope: Scope,
    pub gains: Gains,
    pub prices: Arc<Prices>,
    /// No solution in the scope gains more.
    pub bound: i128,
    /// The reduced cost of a fairly good option, before any scaling. It sets the scale of all
    /// temperatures and steps, so that multiplying the costs changes nothing.
    pub grain: f32,
    /// The same of the worst option.
    pub spread: f32,
    /// The reduced cost of each option, in grains. It is infinite for one that is not live.
    pub reduced_costs: Vec<f32>,
    /// The solved linear program, if that is where the bound comes from.
    pub simplex: Option<Arc<Simplex>>,
    pub work: u64,
}

impl Root {
    /// A rough bound from an untouched matrix, or `None` if forced moves refute the scope.
    /// The matrix is left at the root.
    pub(crate) fn new(
        matrix: &mut Matrix,
        scope: Scope,
        score: impl Fn(i64) -> i64,
        seed: Option<u64>,
    ) -> Option<Self> {
        let gains = Gains::new(matrix, score);
        (matrix.start(&scope) && matrix.propagate().is_ok()).then_some(())?;
        let mut prices = Prices::new(Constraints::of(matrix, seed), gains.one());
        let mut lagrangian = Lagrangian::new(&gains);
        lagrangian.load(&prices, matrix);
        let bound = gains.total(matrix.chosen()) + lagrangian.turn(&mut prices, matrix, 0, 0.0);

        let reduced_costs = lagrangian.priced(prices.sliced()).map(|priced| priced.reduced_cost);
        let mut reduced_costs: Vec<i64> =
            reduced_costs.filter(|&reduced_cost| reduced_cost > 0).collect();
        if reduced_costs.is_empty() {
            let sizes = prices.sliced().options().iter().map(|&o| gains.of(o).abs());
            reduced_costs.push(sizes.max().unwrap_or(0).max(gains.one() as i64));
        }
        let work = lagrangian.work();
        let quartile = reduced_costs.len() / 4;
        let grain = *reduced_costs.select_nth_unstable(quartile).1 as f32;
        let spread =
            reduced_costs.iter().fold(0, |most, &reduced_cost| reduced_cost.max(most)) as f32;
        let priced = lagrangian.priced(prices.sliced()).map(|p| (p.option, p.reduced_cost));
        let reduced_costs = in_grains(matrix, grain, priced);
        Some(Self {
            scope,
            gains,
            prices: Arc::new(prices),
            bound,
            grain,
            spread,
            reduced_costs,
            simplex: None,
            work,
        })
    }

    /// Finds good prices, by starting hot and cooling in steps.
    pub(crate) fn cool(&mut self, matrix: &Matrix, limits: &Limits) {
        let coldest = self.temperature();
        let prices = Arc::make_mut(&mut self.prices);
        let mut lagrangian = Lagrangian::new(&self.gains);
        let earned = self.gains.total(matrix.chosen());
        lagrangian.load(prices, matrix);
        prices.temperature = self.spread / HOTTEST;
        loop {
            prices.temperature = coldest.max(prices.temperature / COOLING);
            self.bound = self.bound.min(earned + lagrangian.turn(prices, matrix, SWEEPS, 0.0));
            if prices.temperature <= coldest || limits.reached().is_some() {
                break;
            }
        }
        self.work += lagrangian.work();
        let priced = lagrangian.priced(prices.sliced());
        self.reduced_costs =
            in_grains(matrix, self.grain, priced.map(|p| (p.option, p.reduced_cost)));
    }

    /// The linear program, yet to be solved.
    pub(crate) fn sifting(&self, matrix: &Matrix) -> Sifting {
        Sifting::new(matrix, &self.gains, self.grain, &self.prices, &self.reduced_costs)
    }

    /// Goes over to the prices of the linear program.
    pub(crate) fn adopt(
        &mut self,
        RootProgram { simplex, bound, .. }: RootProgram,
        matrix: &Matrix,
    ) {
        let (program, mut reduced) = (simplex.program(), Vec::new());
        simplex.certify(matrix, &self.gains, &mut reduced);
        self.bound = self.bound.min(bound);
        reduced.iter_mut().for_each(|gain| *gain = (-*gain).max(0));
        let one = self.gains.one();
        let mut clear: Vec<i64> =
            reduced.iter().copied().filter(|&cost| cost as f32 > one / 4.0).collect();
        if !clear.is_empty() {
            // The first round then has a column or two for each row, and repays its setting out.
            let rank = (program.row_count() + clear.len() / 100).min(clear.len() / 4);
            self.grain = 4.0 * *clear.select_nth_unstable(rank).1 as f32;
            self.spread = self.spread.max(self.grain);
        }
        self.reduced_costs =
            in_grains(matrix, self.grain, program.options().iter().copied().zip(reduced));
        self.simplex = Some(Arc::new(simplex));
    }

    pub(crate) fn temperature(&self) -> f32 {
        self.grain / COLDEST
    }

    /// No solution in the scope scores more.
    pub(crate) fn ceiling(&self) -> i64 {
        self.gains.best_score(self.bound)
    }
}

fn in_grains(matrix: &Matrix, grain: f32, live: impl Iterator<Item = (u32, i64)>) -> Vec<f32> {
    let mut all = vec![f32::INFINITY; matrix.model().option_count()];
    live.for_each(|(option, reduced_cost)| all[option as usize] = reduced_cost as f32 / grain);
    all
}
