//! Aspiration search: aims high, and then lower.
//!
//! The higher the target, the more the bound prunes. So each *round* looks only for solutions close
//! under the ceiling, and if it finds too few, the ceiling comes down. Steps are sized so that each
//! round costs a few times the one before, which makes all the failed ones cheap together.

use crate::relax::{Root, clamp, ln};

/// In grains.
const FIRST_STEP: f32 = 0.25;
/// Each round is meant to take so many times the work of the one before.
const GROWTH: f32 = 3.5;

pub(super) struct Aspiration {
    /// In gain.
    step: f32,
    last_work: Option<u64>,
}

impl Aspiration {
    /// A search that resumes has already come some way down from the root's bound.
    pub(super) fn new(root: &Root, ceiling: i64) -> Self {
        let step = (descent(root, ceiling) / 4.0).max(FIRST_STEP * root.grain);
        Self { step: step.max(root.gains.one()), last_work: None }
    }

    /// The least score that the next round looks for. None below `bar` is wanted.
    pub(super) fn aim(&self, root: &Root, ceiling: i64, bar: i64) -> i64 {
        // So far down the bound prunes nothing, and more rounds would only repeat each other.
        if descent(root, ceiling) > 16.0 * root.spread
            || root.gains.needed_for(ceiling) <= root.gains.floor
        {
            return i64::MIN;
        }
        let lowered = |step: f32| {
            let whole_steps = (step / root.gains.one()) as i128 * root.gains.one() as i128;
            let gain = root.gains.needed_for(ceiling).saturating_sub(whole_steps);
            root.gains.best_score(gain).saturating_add(1).min(ceiling)
        };
        // A round that ended just above the bar would be done all over again.
        match lowered(1.5 * self.step) <= bar {
            true => bar.min(ceiling),
            false => lowered(self.step),
        }
    }

    /// Sizes the next step by the work of the round just ended, taking it to grow exponentially.
    pub(super) fn learn(&mut self, root: &Root, work: u64) {
        let growth = self.last_work.replace(work).map_or(1.0, |last| work as f32 / last as f32);
        let change = ln(GROWTH) / ln(growth.max(1.01));
        self.step *= clamp(change, 0.6, 2.0);
        self.step = self.step.max(root.gains.one());
    }
}

/// How far the gain of a score lies under the root's bound.
fn descent(root: &Root, score: i64) -> f32 {
    (root.bound - root.gains.needed_for(score)) as f32
}
