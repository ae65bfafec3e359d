//! A basis of a program, with its prices and its fractional solution.
//!
//! The program minimises the negated gains, in steps, subject to `A x + s = 0`: a row's slack is
//! minus its count. The slacks are the first variables, and the columns follow. Every variable has
//! two bounds, so any basis is dual feasible once the others rest at the right one. There is
//! therefore no first phase, and any change of bounds can be followed from the basis in hand.
//!
//! A row with a fixed quota may keep any price while its slack is basic, so even the basis of all
//! slacks can start from good prices.

use std::ops::Range;
use std::sync::Arc;

use super::etas::{Etas, Inverse, largest_size};
use super::factor::factor;
use super::program::Program;
use crate::engine::Matrix;
use crate::relax::gains::Gains;
use crate::relax::journal::Argument;
use crate::relax::lagrangian::PricedOption;

/// How far a variable may be out of its bounds.
pub(super) const SLOP: f64 = 1e-6;
/// Costs are lowered unevenly, so that ties cannot stall the method. The gain of a whole solution
/// rises by one to two times this many steps, and the bound is looser by no more than that.
const PERTURBATION: f64 = 0.05;
/// The basis is factored anew when that is cheaper than going on, or else after this many pivots.
pub(super) const MAX_UPDATES: usize = 200;
/// The tolerance is this fraction of the least perturbation, unless rounding errors are larger.
const TOLERANCE_PER_JITTER: f64 = 1.0 / 256.0;
/// The rounding error of a reduced cost, as a fraction of the largest price.
const ROUNDING_PER_PRICE: f64 = 16.0 * f64::EPSILON;
/// A variable goes to its other bound once its reduced cost is wrong by this many tolerances.
const FLIP_TOLERANCES: f64 = 4.0;
/// The new place of a variable that is dropped.
const GONE: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Simplex {
    pub(super) program: Arc<Program>,
    pub(super) costs: Arc<[f64]>,
    /// The least perturbation of a cost.
    jitter: f64,
    /// How far a reduced cost may have the wrong sign.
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
    /// The work of the last factoring.
    factoring_work: u64,
    /// The work of all solves since.
    pub(super) solving_work: u64,
    pub(super) objective: f64,
    /// The last pivot's row of the inverse, times a sign. If nothing could enter in that pivot, a
    /// further column could if its rows here add up to more than zero.
    pub(super) ray: Vec<f64>,
    pub(super) work: u64,
    pub(super) pivots: u64,
}

impl Simplex {
    /// Starts on the basis of all slacks. `prices` has a guess for each row.
    pub(super) fn new(
        program: Arc<Program>,
        prices: Vec<f64>,
        matrix: &Matrix,
        gains: &Gains,
    ) -> Self {
        let model = matrix.model();
        let primary = model.items().filter(|&item| model.demand(item).primary);
        let rooms = primary.map(|item| matrix.usable_room(item) as usize);
        let longest_solution = rooms.sum::<usize>().min(matrix.live_count()).max(1);
        let jitter = PERTURBATION / longest_solution as f64;
        // It begins with no rows and no columns, and moving to the program adds them.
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
            inverse: Inverse::new(Etas::default()),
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

    pub(super) fn row_count(&self) -> usize {
        self.basis.len()
    }

    /// Carries the basis over to `program`, which must have the basic columns. That program starts
    /// with the rows that `is_kept` accepts, and the rows that are dropped must have been slack.
    pub(super) fn move_to(
        &mut self,
        program: Arc<Program>,
        is_kept: impl Fn(usize) -> bool,
        matrix: &Matrix,
        gains: &Gains,
    ) {
        let old_rows = self.row_count();
        let rows = program.row_count();
        let mut new_places = vec![GONE; old_rows];
        let mut prices = vec![0.0; rows];
        let mut kept_rows = 0;
        for row in (0..old_rows).filter(|&row| is_kept(row)) {
            new_places[row] = kept_rows as u32;
            prices[kept_rows] = self.reduced_costs[row];
            kept_rows += 1;
        }
        // Both programs have their options in ascending order.
        let mut column = 0;
        for option in self.program.options() {
            column +=
                program.options()[column..].iter().take_while(|&other| other < option).count();
            let stays = program.options().get(column) == Some(option);
            new_places.push(if stays { (rows + column) as u32 } else { GONE });
        }
        self.renumber(&new_places, rows + program.options().len(), kept_rows..rows);

        self.costs =
            program.options().iter().map(|&option| self.perturbed_cost(option, gains)).collect();
        self.work += 2 * program.size() as u64;
        self.program = program;
        self.reduced_costs = prices;
        let has_same_rows = rows == kept_rows && old_rows == kept_rows;
        if !has_same_rows && !self.refactor() {
            self.forget_basis();
        }
        self.read_bounds(matrix);
        self.compute_prices();
        self.compute_values();
        self.check_invariants();
    }

    /// Moves each variable to its place in `new_places`, among `count` variables in all. The slacks
    /// of `added_rows` join the basis.
    fn renumber(&mut self, new_places: &[u32], count: usize, added_rows: Range<usize>) {
        let old_sides = std::mem::replace(&mut self.sides, vec![0.0; count]);
        for (&place, side) in new_places.iter().zip(old_sides) {
            if place != GONE {
                self.sides[place as usize] = side;
            }
        }
        let moved = self.basis.iter().map(|&basic| new_places[basic as usize]);
        let kept = moved.zip(self.edge_weights.iter().copied()).filter(|&(basic, _)| basic != GONE);
        let added = added_rows.map(|slack| (slack as u32, 1.0));
        (self.basis, self.edge_weights) = kept.chain(added).unzip();
        self.is_basic = vec![false; count];
        for &variable in &self.basis {
            self.is_basic[variable as usize] = true;
        }
    }

    /// The negated gain of `option` in steps, less one to two times the jitter.
    fn perturbed_cost(&self, option: u32, gains: &Gains) -> f64 {
        /// Multiples of the golden ratio are spread evenly, and are the same in every run.
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        let noise = f64::from(option.wrapping_mul(GOLDEN_RATIO)) / f64::from(u32::MAX);
        let step = f64::from(gains.one()).recip();
        -gains.of(option) as f64 * step - self.jitter * (1.0 + noise * noise)
    }

    /// Drops the columns that are neither live nor basic.
    pub(crate) fn drop_dead_columns(&mut self, matrix: &Matrix, gains: &Gains) {
        let options = self.program.options();
        let is_basic = &self.is_basic[self.row_count()..];
        let program = self.program.select(|at| is_basic[at] || matrix.is_live(options[at]));
        self.move_to(Arc::new(program), |_| true, matrix, gains);
    }

    /// Takes its bounds from the matrix. An option that was chosen has left its rows' quotas.
    pub(crate) fn update_bounds(&mut self, matrix: &Matrix) {
        self.read_bounds(matrix);
        self.compute_values();
        self.check_invariants();
    }

    fn read_bounds(&mut self, matrix: &Matrix) {
        let quotas = self.program.kinds().iter().map(|row| row.quota(matrix));
        self.bounds.clear();
        self.bounds.extend(quotas.map(|(need, room)| [-(room as f32), -(need as f32)]));
        let options = self.program.options().iter();
        self.bounds.extend(options.map(|&option| [0.0, f32::from(matrix.is_live(option))]));
    }

    /// Solves for the prices that give each basic column a reduced cost of zero, and works out the
    /// other reduced costs from them.
    pub(super) fn compute_prices(&mut self) {
        let goal = |&basic: &u32| match (basic as usize).checked_sub(self.row_count()) {
            Some(column) => -self.costs[column],
            None if self.range(basic as usize) == 0.0 => self.reduced_costs[basic as usize],
            None => 0.0,
        };
        self.reduced_costs = self.basis.iter().map(goal).collect();
        let prices = &mut self.reduced_costs;
        self.inverse.btran(prices);
        let rounding = ROUNDING_PER_PRICE * largest_size(prices);
        self.tolerance = (TOLERANCE_PER_JITTER * self.jitter).max(rounding);
        for (column, cost) in self.costs.iter().enumerate() {
            prices.push(cost + self.program.dot(column, prices));
        }
        self.work += (self.program.size() + self.inverse.size()) as u64;
    }

    /// Puts each variable that is not basic at the bound that it favours, and solves for the rest.
    pub(super) fn compute_values(&mut self) {
        let mut values = std::mem::take(&mut self.values);
        values.clear();
        values.resize(self.row_count(), 0.0);
        self.objective = 0.0;
        for variable in 0..self.bounds.len() {
            let [low, high] = self.bounds[variable];
            let side = &mut self.sides[variable];
            let reduced_cost = self.reduced_costs[variable];
            if self.is_basic[variable] | (low == high) {
                *side = 0.0;
            } else if *side == 0.0 || *side * reduced_cost < -FLIP_TOLERANCES * self.tolerance {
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

    /// The bound that a variable rests at while it is not basic.
    #[inline(always)]
    pub(super) fn resting(&self, variable: usize) -> f64 {
        self.bounds[variable][usize::from(self.sides[variable] < 0.0)].into()
    }

    #[inline(always)]
    pub(super) fn range(&self, variable: usize) -> f64 {
        (self.bounds[variable][1] - self.bounds[variable][0]).into()
    }

    /// Adds `times` the column of `variable` to a vector.
    #[inline(always)]
    pub(super) fn add_column(&self, variable: usize, times: f64, to: &mut [f64]) {
        match variable.checked_sub(self.row_count()) {
            None => to[variable] += times,
            Some(column) => {
                for &row in self.program.column(column) {
                    to[row as usize] += times;
                }
            }
        }
    }

    /// Factors the basis anew, and puts it in the order of the factors. Returns `false`, and
    /// changes nothing, if they would be beyond their limit.
    pub(super) fn refactor(&mut self) -> bool {
        let rows = self.row_count();
        let mut slack_weights = vec![1.0; rows];
        let mut columns = Vec::new();
        // The variable and the edge weight of each of those columns.
        let mut owners = Vec::new();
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
        for &basic in &self.basis {
            self.is_basic[basic as usize] = false;
        }
        for (row, column) in factors.column_of.into_iter().enumerate() {
            let (basic, weight) = match column {
                Some(column) => owners[column as usize],
                None => (row as u32, slack_weights[row]),
            };
            self.basis[row] = basic;
            self.edge_weights[row] = weight;
            self.is_basic[basic as usize] = true;
        }
        self.inverse = Inverse::new(factors.etas);
        self.factoring_work = factors.work + 2 * self.program.size() as u64;
        self.solving_work = 0;
        self.work += factors.work;
        true
    }

    /// Goes back to the basis of all slacks.
    fn forget_basis(&mut self) {
        let rows = self.row_count();
        self.basis = (0..rows as u32).collect();
        self.edge_weights.fill(1.0);
        self.is_basic[..rows].fill(true);
        self.is_basic[rows..].fill(false);
        self.inverse = Inverse::new(Etas::default());
    }

    /// Whether a row could be left out with no change to the prices.
    pub(super) fn is_slack(&self, row: usize) -> bool {
        self.is_basic[row]
    }

    /// Factors the basis anew if the work that its updates waste, times `eagerness`, is more than
    /// that takes. Returns `false` if the factors would be beyond their limit.
    pub(crate) fn refresh(&mut self, eagerness: u64) -> bool {
        let updates = self.inverse.update_count();
        // What the solves so far would have cost if the inverse had always been as large as now.
        let at_this_size = 3 * (updates * self.inverse.size()) as u64;
        let waste = at_this_size.saturating_sub(self.solving_work);
        if eagerness * waste <= self.factoring_work && updates < MAX_UPDATES {
            return true;
        }
        let fits = self.refactor();
        self.compute_prices();
        self.compute_values();
        self.check_invariants();
        fits
    }

    /// About what the live options can add to the gain, in steps.
    pub(crate) fn value(&self) -> f64 {
        -self.objective
    }

    /// The price of each row, in steps.
    pub(super) fn prices(&self) -> &[f64] {
        &self.reduced_costs[..self.row_count()]
    }

    /// Returns the most that a solution here can gain, in integers, and leaves the reduced gain of
    /// each column in `reduced`.
    pub(crate) fn certify(&self, matrix: &Matrix, gains: &Gains, reduced: &mut Vec<i64>) -> i128 {
        let prices = self.prices_in_gain(gains);
        gains.total(matrix.chosen())
            + self.program.certify(matrix, prices, |option| gains.of(option), reduced)
    }

    /// Whether the ray proves that there is no completion (Farkas' lemma): with no gains at all,
    /// these prices give a bound below zero.
    pub(crate) fn refutes(&mut self, matrix: &Matrix, gains: &Gains) -> bool {
        self.work += self.program.size() as u64;
        self.program.certify(matrix, self.ray_prices(gains), |_| 0, &mut Vec::new()) < 0
    }

    /// The present prices, if they settle the node or one of its options. They have just been
    /// [certified](Self::certify), which left the `reduced` gains and a bound `slack` above the
    /// target.
    pub(crate) fn argument(
        &self,
        matrix: &Matrix,
        gains: &Gains,
        reduced: &[i64],
        slack: i128,
    ) -> Option<Argument> {
        let settles = slack < 0 || reduced.iter().any(|&gain| i128::from(gain).abs() > slack);
        settles
            .then(|| Argument::Bound(self.program.priced_rows(matrix, self.prices_in_gain(gains))))
    }

    /// The prices of a ray that [`refutes`](Self::refutes) the node.
    pub(crate) fn refutation(&self, matrix: &Matrix, gains: &Gains) -> Argument {
        Argument::Shortage(self.program.priced_rows(matrix, self.ray_prices(gains)))
    }

    fn prices_in_gain(&self, gains: &Gains) -> impl Iterator<Item = f64> {
        self.prices().iter().map(|price| price * f64::from(gains.one()))
    }

    /// The ray as prices, of which the largest is at the limit.
    fn ray_prices(&self, gains: &Gains) -> impl Iterator<Item = f64> {
        let largest = largest_size(&self.ray);
        self.ray.iter().map(move |price| -price / largest * gains.price_limit as f64)
    }

    /// The options whose value in the fractional solution is above zero.
    pub(crate) fn support(&self) -> impl Iterator<Item = PricedOption> {
        let rows = self.row_count();
        let options = self.program.options();
        let basic = self.basis.iter().zip(&self.values).filter_map(move |(&variable, &value)| {
            let column = (variable as usize).checked_sub(rows)?;
            Some((column, value))
        });
        let at_one = (0..options.len()).filter(move |column| self.sides[rows + column] < 0.0);
        let values = basic.chain(at_one.map(|column| (column, 1.0)));
        values.filter(|&(_, value)| value > SLOP).map(|(column, value)| PricedOption {
            option: options[column],
            value: value as f32,
            reduced_cost: 0,
        })
    }
}
