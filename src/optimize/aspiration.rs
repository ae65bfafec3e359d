//! Aspiration search: aims high, and then lower.
//!
//! The higher the aim, the more the bound prunes. So each round looks only for solutions close
//! under the ceiling, and if it finds too few, the ceiling comes down. Drops are sized so that each
//! round costs a few times the one before, which makes all the failed ones cheap together.

use crate::relax::{RootBound, clamp, ln};

/// A search that resumes drops by this part of the way that its ceiling has already come down.
const RESUMED_DROP: f32 = 0.25;
/// A round that took no more work than the one before counts as having grown by this factor.
const LEAST_GROWTH: f32 = 1.01;
/// The limits of the factor by which one drop differs from the one before.
const LEAST_CHANGE: f32 = 0.6;
const MOST_CHANGE: f32 = 2.0;
/// A round goes right down to the bar if that lies within this many drops. Had it ended just above
/// the bar, the next round would do it all over again.
const DROPS_TO_BAR: f32 = 1.5;
/// This many spreads under the root's bound nothing is pruned, so one last round does the rest.
const SPREADS_WITHOUT_PRUNING: f32 = 16.0;

/// How quickly the aims come down.
#[derive(Clone, Copy)]
pub(super) struct AimSteps {
    /// How far the first round aims under the ceiling, in typical costs.
    pub first_drop: f32,
    /// Each round is meant to take this many times the work of the one before.
    pub growth: f32,
}

pub(super) struct Aspiration {
    steps: AimSteps,
    root: RootBound,
    /// How far the next round aims under the ceiling, in gain.
    drop: f32,
    last_work: Option<u64>,
}

impl Aspiration {
    pub(super) fn new(steps: AimSteps, root: RootBound, ceiling: i64) -> Self {
        let drop = (RESUMED_DROP * depth(&root, ceiling)).max(steps.first_drop * root.typical_cost);
        Self { steps, root, drop: drop.max(root.scale.one as f32), last_work: None }
    }

    /// The least score that the next round looks for. None below `bar` is wanted.
    pub(super) fn aim(&self, ceiling: i64, bar: i64) -> i64 {
        let root = &self.root;
        let is_far_down = depth(root, ceiling) > SPREADS_WITHOUT_PRUNING * root.spread;
        if is_far_down || root.scale.needed_for(ceiling) <= root.scale.floor {
            return i64::MIN;
        }
        if self.aim_under(ceiling, DROPS_TO_BAR * self.drop) <= bar {
            return bar.min(ceiling);
        }
        self.aim_under(ceiling, self.drop)
    }

    /// The aim of a round that lowers the ceiling by `drop`, rounded down to whole steps.
    fn aim_under(&self, ceiling: i64, drop: f32) -> i64 {
        let scale = &self.root.scale;
        let whole_steps = (drop / scale.one as f32) as i128;
        let gain = scale.needed_for(ceiling).saturating_sub(whole_steps * scale.one);
        scale.best_score(gain).saturating_add(1).min(ceiling)
    }

    /// Sizes the next drop by the work of the round just ended, taking that to grow exponentially.
    pub(super) fn learn(&mut self, work: u64) {
        let growth = self.last_work.map_or(1.0, |last| work as f32 / last as f32);
        self.last_work = Some(work);
        let change = ln(self.steps.growth) / ln(growth.max(LEAST_GROWTH));
        self.drop *= clamp(change, LEAST_CHANGE, MOST_CHANGE);
        self.drop = self.drop.max(self.root.scale.one as f32);
    }
}

/// How far the gain of a score lies under the root's bound.
fn depth(root: &RootBound, score: i64) -> f32 {
    (root.bound - root.scale.needed_for(score)) as f32
}
