//! A running mean and variance by Welford's method, of values that a double could not hold.

#[derive(Clone, Debug, Default)]
pub(super) struct Mean {
    samples: u64,
    /// The logarithm of the unit of the figures below: the largest value so far, or else 1.
    ln_unit: f64,
    mean: f64,
    /// The sum of the squared deviations.
    squares: f64,
}

impl Mean {
    /// Takes in a value by its natural logarithm.
    pub(super) fn add_ln(&mut self, ln_value: f64) {
        if ln_value > self.ln_unit {
            let factor = (self.ln_unit - ln_value).exp();
            self.mean *= factor;
            self.squares = self.squares * factor * factor;
            self.ln_unit = ln_value;
        }
        let value = (ln_value - self.ln_unit).exp();
        let deviation = value - self.mean;
        self.samples += 1;
        self.mean += deviation / self.samples as f64;
        self.squares += deviation * (value - self.mean);
    }

    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    /// Whether some value was above zero.
    pub(super) fn is_positive(&self) -> bool {
        self.mean > 0.0
    }

    pub(super) fn ln_mean(&self) -> f64 {
        self.ln_unit + self.mean.ln()
    }

    pub(super) fn ln_standard_error(&self) -> f64 {
        let samples = self.samples as f64;
        let variance_of_mean = self.squares / (samples * (samples - 1.0)).max(1.0);
        self.ln_unit + variance_of_mean.ln() / 2.0
    }
}
