//! The dual simplex method, with steepest-edge pricing and the bound-flipping ratio test.

use super::basis::{MAX_UPDATES, SLOP, Simplex};
use super::etas::{TINY, dot, subtract};
use crate::relax::lanes::{LANES, Lanes};
use crate::simd::{Cpu, compiled};

/// A smaller entry of the tableau is taken for a rounding error.
const LEAST_PIVOT: f64 = 1e-7;
/// Of two numbers that differ by this factor, the smaller may be mostly rounding error.
const NOISE_RATIO: f64 = 1000.0;
/// Rounding errors must not bring an edge weight to zero.
const LEAST_EDGE_WEIGHT: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Optimal,
    /// The value is below the cutoff, and could only fall further.
    CutOff,
    /// There seems to be no fractional solution: see [`Simplex::refutes`].
    Infeasible,
    OutOfFuel,
    /// The factors of the basis are beyond their limit.
    TooDense,
}

/// A variable that could enter the basis.
#[derive(Clone, Copy)]
struct Breakpoint {
    variable: usize,
    /// How far the prices can move before it must enter, or go to its other bound.
    ratio: f64,
    /// How far each unit of it moves the leaving variable towards its bounds.
    pull: f64,
}

/// The working memory of a pivot.
#[derive(Default)]
struct Scratch {
    row: Vec<f64>,
    column: Vec<f64>,
    spare: Vec<f64>,
    breakpoints: Vec<Breakpoint>,
}

impl Simplex {
    /// Pivots until the solution is optimal, or the live options can add less than `cutoff` steps.
    /// It makes at most `max_pivots`, and stops after about `fuel` units of work.
    pub(crate) fn solve(&mut self, cutoff: f64, max_pivots: u64, fuel: u64) -> Ending {
        let last_pivot = self.pivots.saturating_add(max_pivots);
        let end = self.work.saturating_add(fuel);
        // A short solve is a trial, whose factors would be thrown away.
        let is_trial = max_pivots <= MAX_UPDATES as u64;
        let cpu = Cpu::best();
        let mut scratch = Scratch::default();
        loop {
            if self.value() < cutoff {
                return Ending::CutOff;
            }
            let Some(row) = self.leaving_row() else { return Ending::Optimal };
            if self.pivots >= last_pivot || self.work >= end {
                return Ending::OutOfFuel;
            }
            if !compiled!(cpu, self.pivot(row, &mut scratch)) {
                return Ending::Infeasible;
            }
            self.check_invariants();
            if !is_trial && !self.refresh(1) {
                return Ending::TooDense;
            }
        }
    }

    /// The row of the basic variable that is furthest out of its bounds, for the length of its
    /// edge.
    fn leaving_row(&self) -> Option<usize> {
        let mut best = None;
        let mut best_score = 0.0;
        let rows = self.basis.iter().zip(&self.values).zip(&self.edge_weights);
        for (row, ((&basic, &value), &weight)) in rows.enumerate() {
            let [low, high] = self.bounds[basic as usize].map(f64::from);
            let excess = if low - value > value - high { low - value } else { value - high };
            if (excess > SLOP) & (excess * excess > best_score * weight) {
                best = Some(row);
                best_score = excess * excess / weight;
            }
        }
        best
    }

    /// Takes the variable of `row` out of the basis. Returns `false` if nothing can bring it within
    /// its bounds.
    #[inline(always)]
    fn pivot(&mut self, row: usize, scratch: &mut Scratch) -> bool {
        let leaving = self.basis[row] as usize;
        let [low, high] = self.bounds[leaving].map(f64::from);
        let is_too_low = self.values[row] < low;
        let goal = if is_too_low { low } else { high };
        let side = if is_too_low { 1.0 } else { -1.0 };
        self.pivots += 1;
        self.solving_work += 3 * self.inverse.size() as u64;
        self.work += (2 * self.inverse.size() + 10 * self.row_count() + self.bounds.len()) as u64;

        self.compute_row(row, -side, &mut scratch.row);
        let excess = side * (goal - self.values[row]);
        let Some((entering, flips)) = self.ratio_test(excess, scratch) else { return false };
        let Scratch { row: pulls, column, spare, breakpoints } = scratch;
        self.flip(&breakpoints[..flips], spare);

        column.clear();
        column.resize(self.row_count(), 0.0);
        self.add_column(entering.variable, 1.0, column);
        self.inverse.ftran(column);
        let disagreement = (column[row] + side * pulls[entering.variable]).abs();
        if disagreement > entering.pull / NOISE_RATIO {
            // Row and column disagree on the pivot, so rounding errors have built up.
            let can_try_again = self.inverse.update_count() > 0 && self.refactor();
            self.compute_prices();
            self.compute_values();
            return can_try_again;
        }
        self.update_edge_weights(row, -side, column, spare);

        let Breakpoint { variable: entering, ratio, .. } = entering;
        let change = (self.values[row] - goal) / column[row];
        self.objective += change.abs() * ratio * column[row].abs();
        subtract(change, column, &mut self.values);
        self.values[row] = self.resting(entering) + change;
        subtract(ratio, pulls, &mut self.reduced_costs);
        self.reduced_costs[entering] = 0.0;
        self.sides[entering] = 0.0;
        self.sides[leaving] = if low < high { side } else { 0.0 };
        self.is_basic[entering] = true;
        self.is_basic[leaving] = false;
        self.basis[row] = entering as u32;
        self.inverse.update(row, column);
        true
    }

    /// Leaves `row` of the inverse in the ray and that of the tableau in `pulls`, each times
    /// `sign`.
    #[inline(always)]
    fn compute_row(&mut self, row: usize, sign: f64, pulls: &mut Vec<f64>) {
        self.ray.clear();
        self.ray.resize(self.basis.len(), 0.0);
        self.ray[row] = sign;
        self.inverse.btran(&mut self.ray);
        pulls.clone_from(&self.ray);
        pulls.resize(self.bounds.len(), 0.0);
        let rows = self.program.rows();
        let of_columns = &mut pulls[self.ray.len()..];
        for (row, &value) in self.ray.iter().enumerate() {
            if value.abs() > TINY {
                for &column in rows.get(row) {
                    of_columns[column as usize] += value;
                }
                self.work += 8 + rows.get(row).len() as u64;
            }
        }
    }

    /// Lists the variables that can lessen `excess`, in no order. It leaves out those whose ratios
    /// lie beyond that of one which could make up all of it.
    #[inline(always)]
    fn list_breakpoints(&mut self, excess: f64, pulls: &[f64], breakpoints: &mut Vec<Breakpoint>) {
        let is_near = |pull: f64, side: f64, cost: f64, reach: f64| {
            (pull * side > LEAST_PIVOT) & (cost * side <= reach * (pull * side))
        };
        let mut reach = f64::MAX;
        breakpoints.clear();
        for start in (0..pulls.len()).step_by(LANES) {
            // Most lanes hold none, which one vector test can tell.
            let lanes = |all: &[f64]| -> Option<Lanes<f64>> { all[start..].first_chunk().copied() };
            if let Some(pulls) = lanes(pulls)
                && let Some(sides) = lanes(&self.sides)
                && let Some(costs) = lanes(&self.reduced_costs)
                && !(0..LANES).fold(false, |any, lane| {
                    any | is_near(pulls[lane], sides[lane], costs[lane], reach)
                })
            {
                continue;
            }
            for (variable, &pull) in pulls.iter().enumerate().skip(start).take(LANES) {
                let side = self.sides[variable];
                let cost = self.reduced_costs[variable];
                if is_near(pull, side, cost, reach) {
                    let pull = pull * side;
                    let cost = (cost * side).max(0.0);
                    breakpoints.push(Breakpoint { variable, ratio: cost.abs() / pull, pull });
                    if pull * self.range(variable) >= excess {
                        reach = reach.min((cost + self.tolerance) / pull);
                    }
                }
            }
        }
        self.work += 20 * breakpoints.len() as u64;
        breakpoints.retain(|point| point.ratio <= reach);
    }

    /// The variable to enter, and how many of the breakpoints are passed on the way: those too weak
    /// to make up the excess, which go to their other bounds instead.
    #[inline(always)]
    fn ratio_test(
        &mut self,
        mut excess: f64,
        scratch: &mut Scratch,
    ) -> Option<(Breakpoint, usize)> {
        let Scratch { row: pulls, breakpoints, .. } = scratch;
        self.list_breakpoints(excess, pulls, breakpoints);
        // Sorting a few at a time keeps this linear, wherever the step ends.
        let mut sorted = 0;
        let mut flips = 0;
        loop {
            if flips + LANES > sorted && sorted < breakpoints.len() {
                let rest = &mut breakpoints[sorted..];
                // Ratios are not negative, so their bits are in their order.
                let order = |point: &Breakpoint| point.ratio.to_bits();
                let more = (4 * sorted + 4 * LANES).min(rest.len());
                rest.select_nth_unstable_by_key(more - 1, order);
                rest[..more].sort_unstable_by_key(order);
                sorted += more;
            }
            let point = breakpoints.get(flips)?;
            excess -= point.pull * self.range(point.variable);
            if excess <= SLOP {
                break;
            }
            flips += 1;
        }
        // Harris's rule: of those that are all but tied, the largest pivot.
        let mut best = breakpoints[flips];
        let mut reach = f64::MAX;
        for &point in &breakpoints[flips..sorted] {
            reach = reach.min(point.ratio + self.tolerance / point.pull);
            if point.ratio > reach {
                break;
            }
            if point.pull > best.pull {
                best = point;
            }
        }
        // A shorter step is better than a pivot that is mostly rounding error.
        match breakpoints[..flips].iter().rposition(|point| point.pull > NOISE_RATIO * best.pull) {
            Some(earlier) => Some((breakpoints[earlier], earlier)),
            None => Some((best, flips)),
        }
    }

    /// Moves the `passed` variables to their other bounds. `shift` is working memory.
    #[inline(always)]
    fn flip(&mut self, passed: &[Breakpoint], shift: &mut Vec<f64>) {
        if passed.is_empty() {
            return;
        }
        shift.clear();
        shift.resize(self.row_count(), 0.0);
        for &Breakpoint { variable, .. } in passed {
            let change = self.sides[variable] * self.range(variable);
            self.add_column(variable, change, shift);
            self.objective += change * self.reduced_costs[variable];
            self.sides[variable] *= -1.0;
        }
        self.inverse.ftran(shift);
        subtract(1.0, shift, &mut self.values);
        self.work += self.inverse.size() as u64;
    }

    /// Forrest and Goldfarb's update. The ray is the row of the inverse, times `sign`.
    #[inline(always)]
    fn update_edge_weights(
        &mut self,
        row: usize,
        sign: f64,
        column: &[f64],
        products: &mut Vec<f64>,
    ) {
        products.clone_from(&self.ray);
        self.inverse.ftran(products);
        let weight = dot(&self.ray, &self.ray);
        let scale = column[row].recip();
        for ((other, entry), product) in self.edge_weights.iter_mut().zip(column).zip(&*products) {
            let ratio = entry * scale;
            let updated = *other + ratio * (ratio * weight - 2.0 * sign * product);
            *other = if updated > LEAST_EDGE_WEIGHT { updated } else { LEAST_EDGE_WEIGHT };
        }
        self.edge_weights[row] = weight * scale * scale;
    }
}
