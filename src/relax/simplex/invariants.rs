//! What must hold of a basis between pivots. Debug builds check it on small programs.
//!
//! A broken one could not change an answer, since every bound is certified in integers. It would
//! only make the bounds weak, which no test of answers would notice.

use super::basis::Simplex;
use super::etas::largest_size;

/// A check reads the whole program, so on a larger one it would swamp the search.
const MAX_CHECKED_SIZE: usize = 600;
/// The rounding error that is put up with, relative to the largest number involved.
const ROUNDING: f64 = 1e-6;

impl Simplex {
    #[inline]
    pub(super) fn check_invariants(&self) {
        if cfg!(debug_assertions) && self.program.size() <= MAX_CHECKED_SIZE {
            self.check_basis();
            // Rounding could fail these on some user's problem, which is no reason to panic there.
            if cfg!(test) {
                self.check_values();
                self.check_reduced_costs();
            }
        }
    }

    /// The basis has a variable of its own for each row, and just the others can move.
    fn check_basis(&self) {
        let mut is_listed = vec![false; self.bounds.len()];
        for &basic in &self.basis {
            assert!(!is_listed[basic as usize], "a variable is basic twice");
            is_listed[basic as usize] = true;
        }
        assert_eq!(self.basis.len(), self.program.row_count(), "a row has no basic variable");
        assert_eq!(is_listed, self.is_basic, "the marks disagree with the basis");
        for (variable, &side) in self.sides.iter().enumerate() {
            let can_move = !self.is_basic[variable] && self.range(variable) != 0.0;
            assert_eq!(side != 0.0, can_move, "a variable rests on no side, or on one in vain");
        }
    }

    /// The basic values and the bounds that the others rest at solve `A x + s = 0`.
    fn check_values(&self) {
        let mut sums = vec![0.0; self.row_count()];
        for variable in (0..self.bounds.len()).filter(|&variable| !self.is_basic[variable]) {
            self.add_column(variable, self.resting(variable), &mut sums);
        }
        for (&basic, &value) in self.basis.iter().zip(&self.values) {
            self.add_column(basic as usize, value, &mut sums);
        }
        let allowed = ROUNDING * (1.0 + largest_size(&self.values));
        assert!(largest_size(&sums) <= allowed, "the values break a row");
    }

    /// The reduced costs follow from the prices, and that of a basic column is zero.
    fn check_reduced_costs(&self) {
        let (prices, of_columns) = self.reduced_costs.split_at(self.row_count());
        let magnitude = 1.0 + largest_size(&self.reduced_costs) + largest_size(&self.costs);
        // The ratio test passes over a reduced cost whose sign is a little wrong.
        let allowed = ROUNDING * magnitude + self.row_count() as f64 * 16.0 * self.tolerance;
        for (column, &reduced_cost) in of_columns.iter().enumerate() {
            let by_prices = self.costs[column] + self.program.dot(column, prices);
            assert!((reduced_cost - by_prices).abs() <= allowed, "a reduced cost has drifted");
            let is_basic = self.is_basic[self.row_count() + column];
            assert!(
                !is_basic || reduced_cost.abs() <= allowed,
                "a basic column has a reduced cost"
            );
        }
    }
}
