//! A basis of a program, with its prices and its fractional solution.
//!
//! The program minimises the negated gains, in steps, subject to `A x + s = 0`: a row's slack is minus its
//! count. The slacks are the first variables, and the columns follow. Every variable has two
//! bounds, so any basis is dual feasible once the others rest at the right one. There is therefore
//! no first phase, and any change of bounds can be followed from the basis in hand.
//!
//! A row with a fixed quota may keep any price while its slack is basic, so even the basis of all
//! slacks can start from good prices.

use std::sync::Arc;

use super::etas::Inverse;
use super::factor::factor;
use super::program::Program;
use crate::engine::Matrix;
use crate::relax::gains::Gains;
use crate::relax::lagrangian::PricedOption;

/// How far a variable may be out of its bounds.
pub(super) const SLOP: f64 = 1e-6;
/// Costs are lowered unevenly, so that ties cannot stall the method. A solution gains up to twice
/// this many steps by that, which is all that it takes from the bound.
const PERTURBATION: f64 = 0.05;
/// The basis is factored anew when that is cheaper than going on, and after so many pivots.
pub(super) const MAX_UPDATES: usize = 200;

#[derive(Clone)]
pub(crate) struct Simplex {
    pub(super) program: Arc<Program>,
    costs: Arc<[f64]>,
    /// The least perturbation of a cost, and how far a reduced cost may have the wrong sign.
    jitter: f64,
    pub(super) tolerance: f64,

    // For each variable.
    pub(super) bounds: Vec<[f32; 2]>,
    pub(super) reduced_costs: Vec<f64>,
    /// The way that it can move: 1 from its lower bound, -1 from its upper, 0 if basic or fixed.
    pub(super) sides: Vec<f64>,
    pub(super) is_basic: Vec<bool>,

    // For each row of the basis.
    pub(super) basis: Vec<u32>,
    pub(super) values: Vec<f64>,
    /// The squared length of that row of the inverse.
    pub(super) edge_weights: Vec<f64>,

    pub(super) inverse: Inverse,
    /// The work of the last factoring, and of all solves with it.
    factoring_work: u64,
    pub(super) solving_work: u64,
    pub(super) objective: f64,
    /// The row of the inverse of the last pivot, times a sign. If the pivot failed, a column
    /// could mend that if the sum of its rows here is positive.
    pub(super) ray: Vec<f64>,
    pub(super) work: u64,
    pub(super) pivots: u64,
}

impl Simplex {
    /// On the basis of all slacks, with a guess at the price of each row.
    pub(super) fn new(
        program: Arc<Program>,
        prices: Vec<f64>,
        matrix: &Matrix,
        gains: &Gains,
    ) -> Self {
        let model = matrix.model();
        let primary = model.items().filter(|&item| model.demand(item).primary);
        let longest: usize = primary.map(|i| matrix.room(i).min(matrix.size(i)) as usize).sum();
        let jitter = PERTURBATION / longest.min(matrix.live_count()).max(1) as f64;
        let mut simplex = Self {
            program: Arc::new(program.select(|_| false)),
            costs: Arc::default(),
            jitter,
            tolerance: 0.0,
            bounds: Vec::new(),
            reduced_costs: Vec::new(),
            sides: Vec::new(),
            is_basic: Vec::new(),
            basis: Vec::new(),
            values: Vec::new(),
            edge_weights: Vec::new(),
            inverse: Inverse::new(Default::default()),
            factoring_work: 0,
            solving_work: 0,
            objective: 0.0,
            ray: Vec::new(),
            work: 0,
            pivots: 0,
        };
        simplex.move_to(program, |_| true, matrix, gains);
        simplex.reduced_costs = prices;
        simplex.compute_prices();
        simplex.compute_values();
        simplex
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The work since this was last asked.
    pub(crate) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    pub(super) fn rows(&self) -> usize {
        self.basis.len()
    }

    /// Keeps the basis, in a program that has its columns. That program starts with the rows that
    /// are kept, and any others must have been slack.
    pub(super) fn move_to(
        &mut self,
        program: Arc<Program>,
        is_kept: impl Fn(usize) -> bool,
        matrix: &Matrix,
        gains: &Gains,
    ) {
        const GONE: u32 = u32::MAX;
        let (old_rows, rows) = (self.rows(), program.row_count());
        let count = rows + program.options().len();
        let (mut sides, mut is_basic) = (vec![0.0; count], vec![false; count]);
        let (mut places, mut kept) = (vec![GONE; old_rows], 0);
        let mut prices = vec![0.0; rows];
        for row in (0..old_rows).filter(|&row| is_kept(row)) {
            (places[row], prices[kept as usize]) = (kept, self.reduced_costs[row]);
            kept += 1;
        }
        let mut column = 0;
        for option in self.program.options() {
            column += program.options()[column..].iter().take_while(|&o| o < option).count();
            let is_kept = program.options().get(column) == Some(option);
            places.push(if is_kept { (rows + column) as u32 } else { GONE });
        }
        for (&place, &side) in places.iter().zip(&self.sides).filter(|(p, _)| **p != GONE) {
            sides[place as usize] = side;
        }
        let basis =
            self.basis.iter().map(|&basic| places[basic as usize]).zip(self.edge_weights.clone());
        let added = (kept..rows as u32).map(|slack| (slack, 1.0));
        (self.basis, self.edge_weights) =
            basis.filter(|&(basic, _)| basic != GONE).chain(added).unzip();
        self.basis.iter().for_each(|&variable| is_basic[variable as usize] = true);

        let step = f64::from(gains.one()).recip();
        let cost = |&option: &u32| {
            let noise = f64::from(option.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            -gains.of(option) as f64 * step - self.jitter * (1.0 + noise * noise)
        };
        self.costs = program.options().iter().map(cost).collect();
        self.work += 2 * program.size() as u64;
        (self.program, self.sides, self.is_basic) = (program, sides, is_basic);
        self.reduced_costs = prices;
        if (rows, old_rows) != (kept as usize, kept as usize) && !self.refactor() {
            self.forget_basis();
        }
        self.read_bounds(matrix);
        self.compute_prices();
        self.compute_values();
    }

    /// Drops the columns that are neither live nor basic.
    pub(crate) fn narrow(&mut self, matrix: &Matrix, gains: &Gains) {
        let (options, is_basic) = (self.program.options(), &self.is_basic[self.rows()..]);
        let program = self.program.select(|at| is_basic[at] || matrix.is_live(options[at]));
        self.move_to(Arc::new(program), |_| true, matrix, gains);
    }

    /// Takes its bounds from the matrix. An option that was chosen has left its rows' quotas.
    pub(crate) fn follow(&mut self, matrix: &Matrix) {
        self.read_bounds(matrix);
        self.compute_values();
    }

    fn read_bounds(&mut self, matrix: &Matrix) {
        let quotas = self.program.kinds().iter().map(|row| row.quota(matrix));
        self.bounds.clear();
        (self.bounds).extend(quotas.map(|(need, room)| [-(room as f32), -(need as f32)]));
        let options = self.program.options().iter();
        (self.bounds).extend(options.map(|&option| [0.0, f32::from(matrix.is_live(option))]));
    }

    pub(super) fn compute_prices(&mut self) {
        let goal = |&basic: &u32| match (basic as usize).checked_sub(self.rows()) {
            Some(column) => -self.costs[column],
            None if self.range(basic as usize) == 0.0 => self.reduced_costs[basic as usize],
            None => 0.0,
        };
        self.reduced_costs = self.basis.iter().map(goal).collect();
        let prices = &mut self.reduced_costs;
        self.inverse.btran(prices);
        let largest = prices.iter().fold(0.0, |most, price| price.abs().max(most));
        self.tolerance = (self.jitter / 256.0).max(largest * 16.0 * f64::EPSILON);
        for (column, cost) in self.costs.iter().enumerate() {
            prices.push(cost + self.program.dot(column, prices));
        }
        self.work += (self.program.size() + self.inverse.size()) as u64;
    }

    /// Puts each variable that is not basic at the bound that it favours, and solves for the rest.
    pub(super) fn compute_values(&mut self) {
        let mut values = std::mem::take(&mut self.values);
        values.clear();
        values.resize(self.rows(), 0.0);
        self.objective = 0.0;
        for variable in 0..self.bounds.len() {
            let ([low, high], side) = (self.bounds[variable], &mut self.sides[variable]);
            let reduced_cost = self.reduced_costs[variable];
            if self.is_basic[variable] | (low == high) {
                *side = 0.0;
            } else if *side == 0.0 || *side * reduced_cost < -4.0 * self.tolerance {
                *side = reduced_cost.signum();
            }
            let resting = self.resting(variable);
            self.objective += reduced_cost * resting;
            if resting != 0.0 && !self.is_basic[variable] {
                self.add_column(variable, -resting, &mut values);
            }
        }
        self.inverse.ftran(&mut values);
        self.values = values;
        self.work += (4 * self.bounds.len() + self.inverse.size()) as u64;
    }

    #[inline(always)]
    pub(super) fn resting(&self, variable: usize) -> f64 {
        self.bounds[variable][usize::from(self.sides[variable] < 0.0)].into()
    }

    #[inline(always)]
    pub(super) fn range(&self, variable: usize) -> f64 {
        (self.bounds[variable][1] - self.bounds[variable][0]).into()
    }

    #[inline(always)]
    pub(super) fn add_column(&self, variable: usize, times: f64, to: &mut [f64]) {
        match variable.checked_sub(self.rows()) {
            None => to[variable] += times,
            Some(at) => self.program.column(at).iter().for_each(|&row| to[row as usize] += times),
        }
    }

    /// Returns whether the factors are within their limit. The basis is put in their order.
    pub(super) fn refactor(&mut self) -> bool {
        let rows = self.rows();
        let mut slack_weights = vec![1.0; rows];
        let (mut columns, mut owners) = (Vec::new(), Vec::new());
        for (&basic, &weight) in self.basis.iter().zip(&self.edge_weights) {
            match (basic as usize).checked_sub(rows) {
                None => slack_weights[basic as usize] = weight,
                Some(column) => {
                    columns.push(self.program.column(column));
                    owners.push((basic, weight));
                }
            }
        }
        let Some(factors) = factor(&columns, &self.is_basic[..rows]) else { return false };
        self.basis.iter().for_each(|&basic| self.is_basic[basic as usize] = false);
        for (row, column) in factors.column_of.into_iter().enumerate() {
            (self.basis[row], self.edge_weights[row]) =
                column.map_or((row as u32, slack_weights[row]), |at| owners[at as usize]);
            self.is_basic[self.basis[row] as usize] = true;
        }
        self.inverse = Inverse::new(factors.etas);
        self.factoring_work = factors.work + 2 * self.program.size() as u64;
        self.solving_work = 0;
        self.work += factors.work;
        true
    }

    fn forget_basis(&mut self) {
        let rows = self.rows();
        self.basis = (0..rows as u32).collect();
        self.edge_weights.fill(1.0);
        self.is_basic.iter_mut().enumerate().for_each(|(at, is_basic)| *is_basic = at < rows);
        self.inverse = Inverse::new(Default::default());
    }

    /// Whether a row could be left out with no change to the prices.
    pub(super) fn is_slack(&self, row: usize) -> bool {
        self.is_basic[row]
    }

    /// Factors the basis anew, unless the solves to come would be cheap without that.
    pub(crate) fn refresh(&mut self, eagerness: u64) -> bool {
        let updates = self.inverse.update_count();
        let at_this_size = 3 * (updates * self.inverse.size()) as u64;
        let waste = at_this_size.saturating_sub(self.solving_work);
        if eagerness * waste <= self.factoring_work && updates < MAX_UPDATES {
            return true;
        }
        let fits = self.refactor();
        self.compute_prices();
        self.compute_values();
        fits
    }

    /// About what the live options can add to the gain, in steps.
    pub(crate) fn value(&self) -> f64 {
        -self.objective
    }

    /// The price of each row, in steps.
    pub(super) fn prices(&self) -> &[f64] {
        &self.reduced_costs[..self.rows()]
    }

    /// The most that a solution here can gain, and the reduced gain of each column.
    pub(crate) fn certify(&self, matrix: &Matrix, gains: &Gains, reduced: &mut Vec<i64>) -> i128 {
        let prices = self.prices().iter().map(|price| price * f64::from(gains.one()));
        gains.total(matrix.chosen())
            + self.program.certify(matrix, prices, |option| gains.of(option), reduced)
    }

    /// Whether the ray proves that there is no completion (Farkas' lemma): with no gains at all,
    /// these prices give a bound below zero.
    pub(crate) fn refutes(&mut self, matrix: &Matrix, gains: &Gains) -> bool {
        self.work += self.program.size() as u64;
        let largest = self.ray.iter().fold(0.0, |most, price| price.abs().max(most));
        let prices = self.ray.iter().map(|price| -price / largest * gains.price_limit as f64);
        self.program.certify(matrix, prices, |_| 0, &mut Vec::new()) < 0
    }

    /// The options that have a share in the fractional solution.
    pub(crate) fn support(&self) -> impl Iterator<Item = PricedOption> {
        let (rows, options) = (self.rows(), self.program.options());
        let basic = self.basis.iter().zip(&self.values);
        let basic =
            basic.filter_map(move |(&at, &value)| Some(((at as usize).checked_sub(rows)?, value)));
        let whole = self.sides[rows..].iter().enumerate().filter(|(_, side)| **side < 0.0);
        let shares = basic.chain(whole.map(|(column, _)| (column, 1.0)));
        shares.filter(|&(_, share)| share > SLOP).map(|(column, share)| PricedOption {
            option: options[column],
            weight: share as f32,
            reduced_cost: 0,
        })
    }
}
