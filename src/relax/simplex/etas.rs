//! The inverse of a basis in product form: a list of matrices that each differ from the identity
//! in one column. The two triangular factors come first, and then one for each pivot since.

use std::sync::Arc;

use crate::relax::lanes::LANES;

/// Smaller numbers are taken for rounding errors.
pub(super) const TINY: f64 = 1e-11;

/// Sparse *etas*, as those matrices are called, with their entries end to end. Rows and values lie
/// apart, which is quicker than flat lists of pairs.
#[derive(Default)]
pub(super) struct Etas {
    etas: Vec<Eta>,
    rows: Vec<u32>,
    values: Vec<f64>,
}

struct Eta {
    /// Where its column meets the diagonal.
    row: u32,
    /// Its other entries are `start..end` of the rows and values.
    start: u32,
    end: u32,
    /// One over its entry on the diagonal.
    inverse: f64,
}

impl Etas {
    /// Adds the eta whose column has `diagonal` in `row`, and `others` elsewhere.
    pub(super) fn push(
        &mut self,
        row: u32,
        diagonal: f64,
        others: impl Iterator<Item = (u32, f64)>,
    ) {
        let start = self.rows.len() as u32;
        for (row, value) in others {
            self.rows.push(row);
            self.values.push(value);
        }
        let end = self.rows.len() as u32;
        if start < end || diagonal != 1.0 {
            self.etas.push(Eta { row, start, end, inverse: diagonal.recip() });
        }
    }

    /// The work of a solve.
    pub(super) fn size(&self) -> usize {
        self.rows.len() + 4 * self.etas.len()
    }

    #[inline(always)]
    fn entries(&self, eta: &Eta) -> impl Iterator<Item = (usize, f64)> {
        let span = eta.start as usize..eta.end as usize;
        let entries = self.rows[span.clone()].iter().zip(&self.values[span]);
        entries.map(|(&row, &value)| (row as usize, value))
    }

    #[inline(always)]
    fn forward(&self, x: &mut [f64]) {
        for eta in &self.etas {
            if x[eta.row as usize].abs() > TINY {
                let factor = x[eta.row as usize] * eta.inverse;
                x[eta.row as usize] = factor;
                for (row, value) in self.entries(eta) {
                    x[row] -= factor * value;
                }
            }
        }
    }

    #[inline(always)]
    fn backward(&self, x: &mut [f64]) {
        for eta in self.etas.iter().rev() {
            let sum: f64 = self.entries(eta).map(|(row, value)| value * x[row]).sum();
            x[eta.row as usize] = (x[eta.row as usize] - sum) * eta.inverse;
        }
    }
}

/// Its parts are shared, so that a copy for a branch or a trial costs next to nothing.
#[derive(Clone)]
pub(super) struct Inverse {
    parts: Vec<Arc<Part>>,
    size: usize,
}

enum Part {
    Sparse(Etas),
    /// One eta. Its `column` holds zero in `row`, and `inverse` is one over what belongs there.
    Dense {
        row: usize,
        inverse: f64,
        column: Vec<f64>,
    },
}

impl Inverse {
    pub(super) fn new(factors: Etas) -> Self {
        Self { size: factors.size(), parts: vec![Arc::new(Part::Sparse(factors))] }
    }

    /// The work of a solve.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn update_count(&self) -> usize {
        self.parts.len() - 1
    }

    /// Puts a column, as solved for by the old basis, in the place of this row's.
    #[inline(always)]
    pub(super) fn update(&mut self, row: usize, column: &[f64]) {
        /// How many dense entries take the time of one sparse entry.
        const DENSE_SPEED: usize = 5;
        let count = column.iter().filter(|value| value.abs() > TINY).count();
        self.size += 8 + count.min(column.len() / DENSE_SPEED);
        let part = if count > column.len() / DENSE_SPEED {
            let mut column = column.to_vec();
            let inverse = column[row].recip();
            column[row] = 0.0;
            Part::Dense { row, inverse, column }
        } else {
            let mut eta = Etas::default();
            let others = (0..).zip(column.iter().copied());
            let others = others.filter(|&(at, value)| value.abs() > TINY && at != row as u32);
            eta.push(row as u32, column[row], others);
            Part::Sparse(eta)
        };
        self.parts.push(Arc::new(part));
    }

    /// Multiplies a column by the inverse.
    #[inline(always)]
    pub(super) fn ftran(&self, x: &mut [f64]) {
        for part in &self.parts {
            match &**part {
                Part::Sparse(etas) => etas.forward(x),
                Part::Dense { row, inverse, column } if x[*row].abs() > TINY => {
                    x[*row] *= inverse;
                    subtract(x[*row], column, x);
                }
                Part::Dense { .. } => {}
            }
        }
    }

    /// Multiplies a row by the inverse.
    #[inline(always)]
    pub(super) fn btran(&self, x: &mut [f64]) {
        for part in self.parts.iter().rev() {
            match &**part {
                Part::Sparse(etas) => etas.backward(x),
                Part::Dense { row, inverse, column } => {
                    x[*row] = (x[*row] - dot(column, x)) * inverse;
                }
            }
        }
    }
}

/// The largest absolute value, or zero if there is none.
pub(super) fn largest_size(numbers: &[f64]) -> f64 {
    numbers.iter().fold(0.0, |largest, number| number.abs().max(largest))
}

/// Takes a multiple of one vector from another.
#[inline(always)]
pub(super) fn subtract(factor: f64, vector: &[f64], from: &mut [f64]) {
    for (from, value) in from.iter_mut().zip(vector) {
        *from -= factor * value;
    }
}

/// The dot product. The order of the sum is the same on every CPU.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = a.as_chunks::<LANES>();
    let (b, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
