//! Samples the tree of a depth-first count, one small subtree at a time.

use std::sync::Mutex;
use std::time::Duration;

use fastrand::Rng;

use crate::count::Count;
use crate::count::visitor::{Counter, Total, tree};
use crate::engine::Auto;
use crate::platform::Instant;
use crate::search::{Frontier, Limits, Pause, Task, Walk, probe};

/// The most work spent on the subtree of one sample.
const SAMPLE_WORK: u64 = 1_000_000;
/// A descent cannot pause, so it passes at most this many branchings between looks at the clock.
const LONGEST_DESCENT: usize = 1024;
/// When a sample needed no second descent, the next starts higher with a chance of one in this.
const RISE_ODDS: u8 = 16;
/// It then starts one branching higher, and one more for each such number of branchings.
const DEPTH_PER_RISE: usize = 8;

/// A small subtree that has been counted.
pub(super) struct Sample {
    solutions: u64,
    pub time: Duration,
    /// The logarithm of the number of subtrees that it stands for.
    pub ln_weight: f64,
}

impl Sample {
    /// The logarithm of the count that it suggests for the whole tree.
    pub(super) fn ln_estimate(&self) -> f64 {
        (self.solutions as f64).ln() + self.ln_weight
    }
}

/// Finds small subtrees at random, and counts them.
pub(super) struct SubtreeSampler {
    root: Frontier,
    walk: Walk<Auto>,
    random: Rng,
    /// The number of branchings below which subtrees have lately been small.
    depth: usize,
}

impl SubtreeSampler {
    pub(super) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        Self {
            root: Frontier::whole(scope),
            walk: Walk::new(tree(model, settings)),
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            depth: 1,
        }
    }

    /// Descends until the subtree is small. Returns `None` if it reaches the `cutoff` first.
    pub(super) fn sample(&mut self, cutoff: &Limits) -> Option<Sample> {
        let mut subtree = self.root.clone();
        let mut ln_weight = self.descend(&mut subtree, self.depth, cutoff)?;
        // Going deeper because of what lies below keeps the sample unbiased; dropping it would not.
        let mut further = 1;
        loop {
            if let Some((solutions, time)) = self.count_small(&subtree) {
                if further == 1 && self.random.u8(..RISE_ODDS) == 0 {
                    self.depth = (self.depth - 1 - self.depth / DEPTH_PER_RISE).max(1);
                }
                return Some(Sample { solutions, time, ln_weight });
            }
            ln_weight += self.descend(&mut subtree, further, cutoff)?;
            self.depth += further;
            further *= 2;
        }
    }

    /// Moves `subtree` down through `depth` random branchings, and returns the logarithm of the
    /// number of ways to do so. Returns `None` if it reaches the `cutoff` first.
    fn descend(
        &mut self,
        subtree: &mut Frontier,
        mut depth: usize,
        cutoff: &Limits,
    ) -> Option<f64> {
        let mut ln_weight = 0.0;
        while depth > 0 {
            if cutoff.reached().is_some() {
                return None;
            }
            let branchings = depth.min(LONGEST_DESCENT);
            let descent = probe(&mut self.walk.tree, subtree, branchings, &mut self.random);
            *subtree = descent.end;
            ln_weight += descent.ln_weight;
            depth = if descent.ends_at_leaf { 0 } else { depth - branchings };
        }
        Some(ln_weight)
    }

    /// Counts and times a subtree, unless it is too large for a sample.
    fn count_small(&mut self, subtree: &Frontier) -> Option<(u64, Duration)> {
        let total = Mutex::new(Total::new(Count::default(), 0));
        let mut counter = Counter::new(&total, None);
        self.walk.start(subtree.clone());
        let start = Instant::now();
        let pause = self.walk.run(&mut counter, SAMPLE_WORK);
        (pause == Pause::Finished).then(|| (counter.found(), start.elapsed()))
    }
}
