//! Aims high, and then lower.
//!
//! The higher the target, the more the bound prunes. So each *round* looks only for solutions close
//! under the ceiling, and if it finds too few, the ceiling comes down. Steps are sized so that each
//! round costs a few times the one before, which makes all the failed ones cheap together.

use super::knob;
use super::root::Root;

pub(super) struct Targets {
    /// In grains.
    step: f32,
    last_work: u64,
}

impl Targets {
    /// A search that resumes has already come some way down from the root's bound.
    pub(super) fn new(root: &Root, ceiling: i64) -> Self {
        Self {
            step: (descent(root, ceiling) / 4.0).max(knob!("step", 0.05)),
            last_work: 0,
        }
    }

    /// The least score that the next round looks for.
    pub(super) fn aim(&self, root: &Root, ceiling: i64) -> i64 {
        // So far down the bound prunes nothing, and more rounds would only repeat each other.
        if descent(root, ceiling) * root.grain > 16.0 * root.spread {
            return i64::MIN;
        }
        let step = ((self.step * root.grain).max(root.gains.one())) as i128;
        let just_below = root.gains.best_score(
            root.gains.needed_for(ceiling)
                - step / root.gains.one() as i128 * root.gains.one() as i128,
        );
        just_below.saturating_add(1).min(ceiling)
    }

    pub(super) fn learn(&mut self, root: &Root, nodes: u64) {
        self.step = self.step.max(root.gains.one() / root.grain);
        let growth = nodes as f32 / self.last_work as f32;
        if growth < knob!("ratio", 2.0) || nodes < knob!("few", 10.0) as u64 {
            self.step += (self.step * knob!("grow", 0.5)).max(root.gains.one() / root.grain);
        } else if growth > knob!("ratio2", 6.0) {
            self.step *= 0.67;
        }
        self.last_work = nodes;
    }
}

/// How many grains a score lies under the root's bound.
fn descent(root: &Root, score: i64) -> f32 {
    (root.bound - root.gains.needed_for(score)) as f32 / root.grain
}
