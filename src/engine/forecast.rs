//! Learns what a subtree is likely to cost, in nodes or in work, from the bulk of its root.

/// Each doubling of the bulk has this many classes.
const CLASSES_PER_DOUBLING: usize = 4;
/// The weight of a new cost in its class's average.
const LEARNING_RATE: f32 = 1.0 / 16.0;

#[derive(Default)]
pub(crate) struct Forecast {
    /// For each class, a moving average of its costs, or zero if it has none. Empty at first.
    costs: Vec<f32>,
}

impl Forecast {
    pub(crate) const CLASSES: usize = CLASSES_PER_DOUBLING * (u32::BITS as usize + 1);

    /// Bulks share a class if they agree in their number of binary digits and in the top three.
    pub(crate) fn class(bulk: usize) -> usize {
        let doublings = bulk.max(CLASSES_PER_DOUBLING).ilog2();
        let top_digits = bulk >> (doublings - CLASSES_PER_DOUBLING.ilog2());
        CLASSES_PER_DOUBLING * doublings as usize + top_digits % CLASSES_PER_DOUBLING
    }

    #[inline]
    pub(crate) fn observe(&mut self, bulk: usize, cost: u64) {
        self.costs.resize(Self::CLASSES, 0.0);
        let average = &mut self.costs[Self::class(bulk)];
        let weight = if *average == 0.0 { 1.0 } else { LEARNING_RATE };
        *average += (cost as f32 - *average) * weight;
    }

    /// A class not yet seen is taken to be like the next smaller one that was.
    #[inline]
    pub(crate) fn cost(&self, bulk: usize) -> f32 {
        let downward = self.costs.iter().take(Self::class(bulk) + 1).rev();
        downward.copied().find(|&cost| cost > 0.0).unwrap_or(0.0)
    }
}
