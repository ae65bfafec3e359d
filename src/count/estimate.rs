//! Estimates the count, and the time that it would take.
//!
//! Each sample descends at random until the subtree is small, counts that subtree with the real
//! counter, and scales the count and the time by the number of subtrees that it stands for.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::counter::{Counter, Total};
use super::{Count, CountState, count};
use crate::engine::{Auto, Scope};
use crate::problem::Model;
use crate::search::{Frontier, Pause, Settings, Visitor, Walk, probe};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The most work spent on the subtree of one sample.
const SAMPLE_WORK: u64 = 1_000_000;

/// A guess at the size of a count, from [`Search::estimate`](crate::Search::estimate).
///
/// The errors are standard errors of the samples. A tree whose bulk hides in a few rare branches
/// is likely to be larger than both the estimate and its error suggest. Figures beyond the range of
/// a double are infinite.
#[derive(Clone, Debug)]
pub struct Estimate {
    exact: Option<Count>,
    solutions: Mean,
    seconds: Mean,
}

impl Estimate {
    /// The true count, if the search was short enough to finish instead.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// The estimated number of solutions.
    pub fn solutions(&self) -> f64 {
        self.solutions.mean
    }

    /// The uncertainty of [`solutions`](Self::solutions).
    pub fn solutions_error(&self) -> f64 {
        self.solutions.standard_error()
    }

    /// The estimated seconds to visit every solution on the search's threads. A count that gains
    /// from its memo takes less.
    pub fn seconds(&self) -> f64 {
        self.seconds.mean
    }

    /// The uncertainty of [`seconds`](Self::seconds).
    pub fn seconds_error(&self) -> f64 {
        self.seconds.standard_error()
    }

    /// The number of random samples, which is 0 for an exact count.
    pub fn samples(&self) -> u64 {
        self.solutions.samples
    }
}

pub(crate) fn estimate(model: &Arc<Model>, settings: &Settings, scope: &Scope) -> Estimate {
    let start = Instant::now();
    let latest = start + DEFAULT_TIME;
    let end = settings.limits.deadline.map_or(latest, |end| end.min(latest));
    let mut settings = settings.clone();
    let root = Frontier::whole(scope);

    settings.limits.deadline = Some(start + end.saturating_duration_since(start) / 5);
    let mut tally = CountState::new(Count::default(), vec![root.clone()], None);
    count(model, &settings, None, &mut tally, &mut |_| ControlFlow::Continue(()));
    if tally.left.is_empty() {
        return Estimate {
            solutions: Mean::exactly(tally.found.to_f64()),
            seconds: Mean::exactly(start.elapsed().as_secs_f64()),
            exact: Some(tally.found),
        };
    }
    settings.limits.deadline = Some(end);
    settings.memo_size = 0;
    sample(model, &settings, &root)
}

fn sample(model: &Arc<Model>, settings: &Settings, root: &Frontier) -> Estimate {
    let mut random = fastrand::Rng::with_seed(settings.seed.unwrap_or(0));
    let mut walk = Walk::new(settings.tree(model));
    let (mut solutions, mut seconds) = (Mean::default(), Mean::default());
    let mut depth = 1;
    while solutions.samples < 2 || settings.limits.reached().is_none() {
        let mut at = probe(&mut walk.tree, root, depth, &mut random);
        let mut ln_weight = at.ln_weight;
        // Going deeper because of what lies below keeps the sample unbiased; dropping it would not.
        let mut further = 1;
        let (found, time) = loop {
            if let Some(counted) = count_small(model, settings, &mut walk, &at.end) {
                break counted;
            }
            at = probe(&mut walk.tree, &at.end, further, &mut random);
            ln_weight += at.ln_weight;
            depth += further;
            further *= 2;
        };
        if further == 1 && random.u8(..16) == 0 {
            depth = (depth - 1 - depth / 8).max(1);
        }
        let scaled = |value: f64| (value.ln() + ln_weight).exp();
        solutions.add(scaled(found));
        seconds.add(scaled(time.as_secs_f64() / settings.threads as f64));
    }
    Estimate { exact: None, solutions, seconds }
}

/// Counts and times a subtree, unless it is too large for a sample.
fn count_small(
    model: &Arc<Model>,
    settings: &Settings,
    walk: &mut Walk<Auto>,
    subtree: &Frontier,
) -> Option<(f64, Duration)> {
    let total = Total::new(Count::default());
    let mut counter = Counter::new(model, settings, &total, None);
    walk.start(subtree.clone(), &mut counter);
    let start = Instant::now();
    let pause = walk.run(&mut counter, SAMPLE_WORK);
    let time = start.elapsed();
    let _ = counter.report(0);
    (pause == Pause::Finished).then(|| (total.found().to_f64(), time))
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Debug, Default)]
struct Mean {
    samples: u64,
    mean: f64,
    /// The root of the sum of squared deviations. The sum itself would overflow far sooner.
    spread: f64,
}

impl Mean {
    fn exactly(mean: f64) -> Self {
        Self { mean, ..Self::default() }
    }

    fn add(&mut self, value: f64) {
        self.samples += 1;
        if value.is_infinite() || self.mean.is_infinite() {
            (self.mean, self.spread) = (f64::INFINITY, f64::INFINITY);
            return;
        }
        let (samples, deviation) = (self.samples as f64, value - self.mean);
        self.mean += deviation / samples;
        self.spread = self.spread.hypot(deviation * (1.0 - 1.0 / samples).sqrt());
    }

    fn standard_error(&self) -> f64 {
        let samples = self.samples as f64;
        self.spread / (samples * (samples - 1.0)).max(1.0).sqrt()
    }
}
