//! Learns how large a subtree is likely to be, from the size of its root.

/// Sizes that agree in their length and their top three bits share a class.
const CLASSES: usize = 4 * 33;

#[derive(Default)]
pub(super) struct Forecast {
    /// A moving average of the nodes, or zero for a class not yet seen. Empty at first.
    nodes: Vec<f32>,
}

impl Forecast {
    #[inline]
    pub(super) fn observe(&mut self, size: usize, nodes: u64) {
        self.nodes.resize(CLASSES, 0.0);
        let average = &mut self.nodes[class(size)];
        *average += (nodes as f32 - *average) * if *average == 0.0 { 1.0 } else { 1.0 / 16.0 };
    }

    /// A size not yet seen is taken to be like the next smaller one that was.
    #[inline]
    pub(super) fn nodes(&self, size: usize) -> f32 {
        let known = self.nodes.iter().take(class(size) + 1).rev();
        known.copied().find(|&nodes| nodes > 0.0).unwrap_or(0.0)
    }
}

fn class(size: usize) -> usize {
    let exponent = (size | 4).ilog2();
    4 * exponent as usize + (size >> (exponent - 2) & 3)
}
