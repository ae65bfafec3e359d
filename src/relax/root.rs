//! The prices at the root of the search, which every thread and every round starts from.

use std::sync::Arc;

use super::constraints::Constraints;
use super::gains::Gains;
use super::journal::Journal;
use super::lagrangian::Lagrangian;
use super::scale::RootBound;
use super::simplex::{RootProgram, Sifting, Simplex};
use super::sinkhorn::Prices;
use crate::engine::{Matrix, Scope};
use crate::search::Limits;

/// Cooling starts from the spread divided by this.
const HOTTEST: f32 = 4.0;
/// Each step of cooling divides the temperature by this.
const COOLING: f32 = 5.0;
/// Cooling ends at the typical cost divided by this.
const COLDEST: f32 = 128.0;
/// The Sinkhorn iterations at each temperature.
const ITERATIONS: u32 = 18;
/// A reduced cost of the linear program below this many steps comes from the perturbation of costs.
const NOISE: f32 = 0.25;
/// Under the linear program, the typical cost is this many times the reduced cost of a good column.
const TYPICAL_PER_GOOD_COST: f32 = 4.0;

pub(crate) struct Root {
    /// Holds every scope that these prices are used in.
    pub scope: Scope,
    pub gains: Gains,
    pub prices: Arc<Prices>,
    /// No solution in the scope gains more.
    pub bound: i128,
    /// The reduced cost of a fairly good option, before any scaling. It sets the scale of all
    /// temperatures and steps, so that multiplying the costs changes nothing.
    pub typical_cost: f32,
    /// The reduced cost of the worst option, before any scaling.
    pub spread: f32,
    /// The reduced cost of each option, in typical costs. It is infinite for one that is not live.
    pub reduced_costs: Vec<f32>,
    /// The solved linear program, if that is where the bound comes from.
    pub simplex: Option<Arc<Simplex>>,
    /// Whatever prunes, hides or takes under these prices notes its reason here.
    pub journal: Journal,
    pub work: u64,
}

impl Root {
    /// A rough bound from an untouched matrix, or `None` if forced moves refute the scope.
    /// `score` turns a cost into a score, and `seed` shuffles the options. The matrix is left at
    /// the root.
    pub(crate) fn new(
        matrix: &mut Matrix,
        scope: Scope,
        score: impl Fn(i64) -> i64,
        seed: Option<u64>,
    ) -> Option<Self> {
        let gains = Gains::new(matrix.model(), score);
        if !matrix.settle_at(&scope) {
            return None;
        }
        let mut prices = Prices::new(Constraints::of(matrix, seed), gains.one());
        let mut lagrangian = Lagrangian::new(&gains);
        lagrangian.load(&prices, matrix);
        let bound = gains.total(matrix.chosen()) + lagrangian.turn(&mut prices, matrix, 0, 0.0);
        let work = lagrangian.work();

        let mut positive_costs: Vec<i64> = reduced_costs_of(&lagrangian, &prices)
            .map(|(_, cost)| cost)
            .filter(|&cost| cost > 0)
            .collect();
        if positive_costs.is_empty() {
            let sizes = prices.sliced().options().iter().map(|&option| gains.of(option).abs());
            positive_costs.push(sizes.max().unwrap_or(0).max(gains.one() as i64));
        }
        let lower_quartile = positive_costs.len() / 4;
        let typical_cost = nth_smallest(&mut positive_costs, lower_quartile);
        let spread = positive_costs.iter().copied().fold(0, i64::max) as f32;
        let reduced_costs =
            in_typical_costs(matrix, typical_cost, reduced_costs_of(&lagrangian, &prices));
        Some(Self {
            scope,
            gains,
            prices: Arc::new(prices),
            bound,
            typical_cost,
            spread,
            reduced_costs,
            simplex: None,
            journal: Journal::default(),
            work,
        })
    }

    /// Finds good prices, by starting hot and cooling in steps.
    pub(crate) fn cool(&mut self, matrix: &Matrix, limits: &Limits) {
        self.cool_while(matrix, |_| limits.reached().is_none());
    }

    /// The same, but after each step it asks `goes_on`, which is told that step's work.
    pub(crate) fn cool_while(&mut self, matrix: &Matrix, mut goes_on: impl FnMut(u64) -> bool) {
        let coldest = self.temperature();
        let prices = Arc::make_mut(&mut self.prices);
        let mut lagrangian = Lagrangian::new(&self.gains);
        let earned = self.gains.total(matrix.chosen());
        lagrangian.load(prices, matrix);
        prices.temperature = self.spread / HOTTEST;
        loop {
            let work_before = lagrangian.work();
            prices.temperature = coldest.max(prices.temperature / COOLING);
            let bound = earned + lagrangian.turn(prices, matrix, ITERATIONS, 0.0);
            self.bound = self.bound.min(bound);
            if prices.temperature <= coldest || !goes_on(lagrangian.work() - work_before) {
                break;
            }
        }
        self.work += lagrangian.work();
        self.reduced_costs =
            in_typical_costs(matrix, self.typical_cost, reduced_costs_of(&lagrangian, prices));
    }

    /// The linear program, yet to be solved.
    pub(crate) fn sifting(&self, matrix: &Matrix) -> Sifting {
        Sifting::new(matrix, self)
    }

    /// Goes over to the prices of the linear program.
    pub(crate) fn adopt(&mut self, solved: RootProgram, matrix: &Matrix) {
        let RootProgram { simplex, bound, .. } = solved;
        let program = simplex.program();
        self.bound = self.bound.min(bound);

        let mut reduced_gains = Vec::new();
        simplex.certify(matrix, &self.gains, &mut reduced_gains);
        let reduced_costs = || reduced_gains.iter().map(|&gain| (-gain).max(0));
        let noise = NOISE * self.gains.one();
        let mut clear_costs: Vec<i64> =
            reduced_costs().filter(|&cost| cost as f32 > noise).collect();
        if !clear_costs.is_empty() {
            // The first round then has a column or two for each row, and repays its setting out.
            let percentile = clear_costs.len() / 100;
            let lower_quartile = clear_costs.len() / 4;
            let good_columns = (program.row_count() + percentile).min(lower_quartile);
            self.typical_cost =
                TYPICAL_PER_GOOD_COST * nth_smallest(&mut clear_costs, good_columns);
            self.spread = self.spread.max(self.typical_cost);
        }
        let of_options = program.options().iter().copied().zip(reduced_costs());
        self.reduced_costs = in_typical_costs(matrix, self.typical_cost, of_options);
        self.simplex = Some(Arc::new(simplex));
    }

    /// The temperature at which cooling ends.
    pub(crate) fn temperature(&self) -> f32 {
        self.typical_cost / COLDEST
    }

    /// No solution in the scope scores more.
    pub(crate) fn ceiling(&self) -> i64 {
        self.summary().ceiling()
    }

    pub(crate) fn summary(&self) -> RootBound {
        let Self { bound, typical_cost, spread, .. } = *self;
        RootBound { scale: self.gains.scale, bound, typical_cost, spread }
    }
}

fn nth_smallest(costs: &mut [i64], rank: usize) -> f32 {
    let (_, cost, _) = costs.select_nth_unstable(rank);
    *cost as f32
}

/// Each option of the sliced matrix with its reduced cost after the last turn.
fn reduced_costs_of(lagrangian: &Lagrangian, prices: &Prices) -> impl Iterator<Item = (u32, i64)> {
    lagrangian.priced(prices.sliced()).map(|priced| (priced.option, priced.reduced_cost))
}

/// Makes [`Root::reduced_costs`] from the `live` options and their reduced costs.
fn in_typical_costs(
    matrix: &Matrix,
    typical_cost: f32,
    live: impl Iterator<Item = (u32, i64)>,
) -> Vec<f32> {
    let mut all = vec![f32::INFINITY; matrix.model().option_count()];
    for (option, reduced_cost) in live {
        all[option as usize] = reduced_cost as f32 / typical_cost;
    }
    all
}
