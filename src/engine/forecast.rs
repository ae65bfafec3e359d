//! Learns what a subtree is likely to cost, in nodes or in work, from the size of its root.

#[derive(Default)]
pub(crate) struct Forecast {
    /// A moving average of the costs, or zero for a class not yet seen. Empty at first.
    costs: Vec<f32>,
}

impl Forecast {
    pub(crate) const CLASSES: usize = 4 * 33;

    /// Sizes that agree in their length and their top three bits share a class.
    pub(crate) fn class(size: usize) -> usize {
        let exponent = (size | 4).ilog2();
        4 * exponent as usize + (size >> (exponent - 2) & 3)
    }

    #[inline]
    pub(crate) fn observe(&mut self, size: usize, cost: u64) {
        self.costs.resize(Self::CLASSES, 0.0);
        let average = &mut self.costs[Self::class(size)];
        *average += (cost as f32 - *average) * if *average == 0.0 { 1.0 } else { 1.0 / 16.0 };
    }

    /// A size not yet seen is taken to be like the next smaller one that was.
    #[inline]
    pub(crate) fn cost(&self, size: usize) -> f32 {
        let known = self.costs.iter().take(Self::class(size) + 1).rev();
        known.copied().find(|&cost| cost > 0.0).unwrap_or(0.0)
    }
}
