//! The dual simplex method, with steepest-edge pricing and the bound-flipping ratio test.

use super::basis::{MAX_UPDATES, SLOP, Simplex};
use super::etas::{TINY, dot, subtract};
use crate::relax::lanes::{LANES, Lanes};
use crate::simd::{Cpu, compiled};

const LEAST_PIVOT: f64 = 1e-7;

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
    /// How far the prices move before it must, and how much it then helps for each unit.
    ratio: f64,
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
    /// Pivots until the live options can add less than `cutoff` steps, so many times at most, and
    /// for about so much work.
    pub(crate) fn solve(&mut self, cutoff: f64, pivots: u64, fuel: u64) -> Ending {
        let (last_pivot, end) =
            (self.pivots.saturating_add(pivots), self.work.saturating_add(fuel));
        let (cpu, mut scratch) = (Cpu::best(), Scratch::default());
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
            // A short solve is a trial, whose factors would be thrown away.
            if pivots > MAX_UPDATES as u64 && !self.refresh(1) {
                return Ending::TooDense;
            }
        }
    }

    /// The basic variable that is furthest out of its bounds, for the length of its edge.
    fn leaving_row(&self) -> Option<usize> {
        let (mut best, mut best_score) = (None, 0.0);
        let rows = self.basis.iter().zip(&self.values).zip(&self.edge_weights);
        for (row, ((&basic, &value), &weight)) in rows.enumerate() {
            let [low, high] = self.bounds[basic as usize].map(f64::from);
            let excess = if low - value > value - high { low - value } else { value - high };
            if (excess > SLOP) & (excess * excess > best_score * weight) {
                (best, best_score) = (Some(row), excess * excess / weight);
            }
        }
        best
    }

    /// Takes a row's variable out of the basis, unless nothing can bring it within its bounds.
    #[inline(always)]
    fn pivot(&mut self, row: usize, scratch: &mut Scratch) -> bool {
        let leaving = self.basis[row] as usize;
        let [low, high] = self.bounds[leaving].map(f64::from);
        let (side, goal) = if self.values[row] < low { (1.0, low) } else { (-1.0, high) };
        self.pivots += 1;
        self.solving_work += 3 * self.inverse.size() as u64;
        self.work += (2 * self.inverse.size() + 10 * self.rows() + self.bounds.len()) as u64;

        self.compute_row(row, -side, &mut scratch.row);
        let excess = side * (goal - self.values[row]);
        let Some((entering, flips)) = self.ratio_test(excess, scratch) else { return false };
        let Scratch { row: pulls, column, spare, breakpoints } = scratch;
        self.flip(&breakpoints[..flips], spare);

        column.clear();
        column.resize(self.rows(), 0.0);
        self.add_column(entering.variable, 1.0, column);
        self.inverse.ftran(column);
        if (column[row] + side * pulls[entering.variable]).abs() > entering.pull / 1000.0 {
            // Row and column disagree on the pivot, so rounding errors have built up.
            let is_stale = self.inverse.update_count() > 0 && self.refactor();
            self.compute_prices();
            self.compute_values();
            return is_stale;
        }
        self.update_edge_weights(row, -side, column, spare);

        let Breakpoint { variable: entering, ratio, .. } = entering;
        let change = (self.values[row] - goal) / column[row];
        self.objective += change.abs() * ratio * column[row].abs();
        subtract(change, column, &mut self.values);
        self.values[row] = self.resting(entering) + change;
        subtract(ratio, pulls, &mut self.reduced_costs);
        self.reduced_costs[entering] = 0.0;
        (self.sides[entering], self.sides[leaving]) = (0.0, if low < high { side } else { 0.0 });
        (self.is_basic[entering], self.is_basic[leaving]) = (true, false);
        self.basis[row] = entering as u32;
        self.inverse.update(row, column);
        true
    }

    /// A row of the tableau, times `sign`.
    #[inline(always)]
    fn compute_row(&mut self, row: usize, sign: f64, pulls: &mut Vec<f64>) {
        self.ray.clear();
        self.ray.resize(self.basis.len(), 0.0);
        self.ray[row] = sign;
        self.inverse.btran(&mut self.ray);
        pulls.clone_from(&self.ray);
        pulls.resize(self.bounds.len(), 0.0);
        let (rows, of_columns) = (self.program.rows(), &mut pulls[self.ray.len()..]);
        for (row, &value) in self.ray.iter().enumerate() {
            if value.abs() > TINY {
                rows.get(row).iter().for_each(|&column| of_columns[column as usize] += value);
                self.work += 8 + rows.get(row).len() as u64;
            }
        }
    }

    /// The variables that can help, up to the first that is strong enough by itself.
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
            if let (Some(p), Some(s), Some(c)) =
                (lanes(pulls), lanes(&self.sides), lanes(&self.reduced_costs))
                && !(0..LANES)
                    .fold(false, |any, lane| any | is_near(p[lane], s[lane], c[lane], reach))
            {
                continue;
            }
            for (variable, &pull) in pulls.iter().enumerate().skip(start).take(LANES) {
                let (side, cost) = (self.sides[variable], self.reduced_costs[variable]);
                if is_near(pull, side, cost, reach) {
                    let (pull, cost) = (pull * side, (cost * side).max(0.0));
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
        let (mut sorted, mut flips) = (0, 0);
        loop {
            if flips + LANES > sorted && sorted < breakpoints.len() {
                let (rest, order) =
                    (&mut breakpoints[sorted..], |p: &Breakpoint| p.ratio.to_bits());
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
        let (mut best, mut reach) = (breakpoints[flips], f64::MAX);
        for &point in &breakpoints[flips..sorted] {
            reach = reach.min(point.ratio + self.tolerance / point.pull);
            if point.ratio > reach {
                break;
            }
            best = if point.pull > best.pull { point } else { best };
        }
        // A shorter step is better than a pivot that is mostly rounding error.
        match breakpoints[..flips].iter().rposition(|point| point.pull > 1000.0 * best.pull) {
            Some(earlier) => Some((breakpoints[earlier], earlier)),
            None => Some((best, flips)),
        }
    }

    #[inline(always)]
    fn flip(&mut self, passed: &[Breakpoint], shift: &mut Vec<f64>) {
        if passed.is_empty() {
            return;
        }
        shift.clear();
        shift.resize(self.rows(), 0.0);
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
        let (weight, scale) = (dot(&self.ray, &self.ray), column[row].recip());
        for ((other, entry), product) in self.edge_weights.iter_mut().zip(column).zip(&*products) {
            let ratio = entry * scale;
            let updated = *other + ratio * (ratio * weight - 2.0 * sign * product);
            *other = if updated > 1e-4 { updated } else { 1e-4 };
        }
        self.edge_weights[row] = weight * scale * scale;
    }
}
