//! Estimates the count, and the time that it would take.
//!
//! A search is sized up by samples that descend at random until the subtree is small, count that
//! subtree with the real counter, and scale the count and the time by the number of subtrees that
//! it stands for. Where a sweep would be faster, the time is its forecast, and each sample is a sweep
//! that keeps only a random few of its states.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::mean::Mean;
use super::plan::may_sweep;
use super::sweep::{Keeps, Sweep, Swept};
use super::visitor::{Counter, Total, tree};
use super::{Count, CountState, count};
use crate::engine::{Auto, Scope};
use crate::problem::Model;
use crate::search::{Frontier, Limits, Method, MethodId, Next, Pause, Settings, Task, Walk, probe};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The shares of the time at which the trial of a count, the trial of a sweep and the samples end.
const PHASES: [f64; 3] = [0.2, 0.6, 1.0];
/// A search is a long one if the trial covers less than this share of its tree.
const BARELY_BEGUN: f64 = 1e-4;
/// A sweep gets this much work even when the time is up, since less would tell nothing.
const LEAST_TRIAL: u64 = 40_000_000;
/// The most work spent on the subtree of one sample.
const SAMPLE_WORK: u64 = 1_000_000;
/// The states that a thinned sweep keeps, in all its steps together.
const SAMPLE_STATES: usize = 300_000;
/// A sweep's forecast is taken to be uncertain by this share.
const SWEEP_ERROR: f64 = 0.5;

/// A guess at the size of a count, from [`Search::estimate`](crate::Search::estimate).
///
/// The errors are standard errors of the samples. A tree whose bulk hides in a few rare branches
/// is likely to be larger than both the estimate and its error suggest. Figures beyond the range of
/// a double are infinite, and [`log10_solutions`](Self::log10_solutions) then still tells.
#[derive(Clone, Debug)]
pub struct Estimate {
    exact: Option<Count>,
    solutions: Mean,
    seconds: (f64, f64),
    visits: bool,
}

impl Estimate {
    /// The true count, if the search was short enough to finish instead.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// The estimated number of solutions.
    pub fn solutions(&self) -> f64 {
        self.exact.as_ref().map_or_else(|| self.solutions.ln_mean().exp(), Count::to_f64)
    }

    /// The logarithm of [`solutions`](Self::solutions), which is finite however many there are.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..4000).map(|n| [n / 10]))?;
    /// assert_eq!(problem.search().estimate()?.log10_solutions().round(), 400.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions(&self) -> f64 {
        self.exact.as_ref().map_or_else(|| self.solutions.ln_mean(), Count::ln)
            / std::f64::consts::LN_10
    }

    /// The uncertainty of [`solutions`](Self::solutions).
    pub fn solutions_error(&self) -> f64 {
        self.solutions.ln_standard_error().exp()
    }

    /// The logarithm of [`solutions_error`](Self::solutions_error).
    ///
    /// ```
    /// let estimate = gavotte::Problem::from_options([[1], [1]])?.search().estimate()?;
    /// assert_eq!(estimate.log10_solutions_error(), f64::NEG_INFINITY);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions_error(&self) -> f64 {
        self.solutions.ln_standard_error() / std::f64::consts::LN_10
    }

    /// The estimated seconds that [`count`](crate::Search::count) would take, by the method that it
    /// would use and on the search's threads.
    pub fn seconds(&self) -> f64 {
        self.seconds.0
    }

    /// The uncertainty of [`seconds`](Self::seconds).
    pub fn seconds_error(&self) -> f64 {
        self.seconds.1
    }

    /// Whether the time is that of visiting every solution, since no sweep would do better.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..200).map(|n| [n / 2]))?;
    /// assert!(!problem.search().estimate()?.visits_all());
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn visits_all(&self) -> bool {
        self.visits
    }

    /// The number of random samples, which is 0 for an exact count.
    pub fn samples(&self) -> u64 {
        self.solutions.samples()
    }

    fn counted(count: Count, time: Duration, visits: bool) -> Self {
        Self {
            exact: Some(count),
            solutions: Mean::default(),
            seconds: (time.as_secs_f64(), 0.0),
            visits,
        }
    }
}

pub(crate) fn estimate(task: &Task) -> Estimate {
    let Task { model, settings, scope } = task;
    let start = Instant::now();
    let latest = start + DEFAULT_TIME;
    let time = settings
        .limits
        .deadline
        .map_or(latest, |end| end.min(latest))
        .saturating_duration_since(start);
    let until = |share: f64| Limits {
        deadline: Some(start + time.mul_f64(share)),
        ..settings.limits.clone()
    };
    let [counting, sweeping, end] = PHASES.map(until);

    let trial = Settings { limits: counting, ..settings.clone() };
    let (origin, mut state) = (CountState::fresh(scope), CountState::fresh(scope));
    let (_, stats) =
        count(model, &trial, None, &origin, &mut state, &mut |_, _| ControlFlow::Continue(()));
    if state.left.is_empty() {
        let visits = stats.finisher() == Some(MethodId::Dfs);
        return Estimate::counted(state.found, start.elapsed(), visits);
    }

    // A sweep that the trial's plan held back would not lead in the count either. But the clock may
    // have ended the trial before the sweep's turn, which matters if the search is a long one.
    let searched = stats.work_of(MethodId::Dfs) + stats.work_of(MethodId::Bitsliced);
    let is_favored = stats.work_of(MethodId::Sweep) > searched / 2;
    let is_long = state.left.iter().map(Frontier::fraction).sum::<f64>() > 1.0 - BARELY_BEGUN;
    let may_lead = is_favored || (is_long && may_sweep(task));
    let swept = may_lead.then(|| by_sweep(task, [&sweeping, &end])).flatten();
    match swept {
        Some(swept) if swept.exact.is_some() || swept.solutions() > 0.0 => swept,
        _ => {
            let mut prober = Prober::new(model, settings, scope);
            prober.sample(&end);
            let probed = prober.estimate();
            swept.map_or(probed, |swept| Estimate { solutions: prober.solutions, ..swept })
        }
    }
}

/// There is none if a sweep would not fit the memory.
fn by_sweep(task: &Task, [trial, end]: [&Limits; 2]) -> Option<Estimate> {
    let (Task { model, settings, scope }, start) = (task, Instant::now());
    let mut sweep = Sweep::new(model, scope, Keeps::Counts, settings.memo_size);
    let run = |sweep: &mut Sweep, limits: &Limits, least_work: u64| {
        let enough = sweep.work() + least_work;
        loop {
            match sweep.run(settings.slice) {
                Next::NotYet if sweep.work() < enough || limits.reached().is_none() => {}
                next => break next,
            }
        }
    };
    match run(&mut sweep, trial, LEAST_TRIAL) {
        Next::Found(Swept::Count(count)) => {
            return Some(Estimate::counted(count, start.elapsed(), false));
        }
        Next::NotYet if sweep.forecast_bytes() <= settings.memo_size as f64 => {}
        _ => return None,
    }
    let seconds = start.elapsed().as_secs_f64() * (1.0 + sweep.work_left()? / sweep.work() as f64);

    let mut random = Rng::with_seed(settings.seed.unwrap_or(0));
    let (mut solutions, states) = (Mean::default(), (SAMPLE_STATES / sweep.steps().max(1)).max(64));
    loop {
        sweep.restart(Keeps::Sample { states, random: random.fork() });
        let least_work = if solutions.samples() < 2 { LEAST_TRIAL } else { 0 };
        let Next::Found(Swept::Count(count)) = run(&mut sweep, end, least_work) else { break };
        solutions.add_ln(count.ln());
    }
    // One sample would claim to have no error.
    let solutions = if solutions.samples() < 2 { Mean::default() } else { solutions };
    let seconds = (seconds, SWEEP_ERROR * seconds);
    Some(Estimate { exact: None, solutions, seconds, visits: false })
}

/// Samples the tree of a depth-first count.
struct Prober<'a> {
    settings: &'a Settings,
    root: Frontier,
    walk: Walk<Auto>,
    random: Rng,
    depth: usize,
    solutions: Mean,
    seconds: Mean,
}

impl<'a> Prober<'a> {
    fn new(model: &Arc<Model>, settings: &'a Settings, scope: &Scope) -> Self {
        Self {
            settings,
            root: Frontier::whole(scope),
            walk: Walk::new(tree(model, settings)),
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            depth: 1,
            solutions: Mean::default(),
            seconds: Mean::default(),
        }
    }

    fn sample(&mut self, limits: &Limits) {
        while self.solutions.samples() < 2 || limits.reached().is_none() {
            let mut at = probe(&mut self.walk.tree, &self.root, self.depth, &mut self.random);
            let mut ln_weight = at.ln_weight;
            // Going deeper because of what lies below keeps the sample unbiased; dropping it would not.
            let mut further = 1;
            let (found, time) = loop {
                if let Some(counted) = self.count_small(&at.end) {
                    break counted;
                }
                at = probe(&mut self.walk.tree, &at.end, further, &mut self.random);
                ln_weight += at.ln_weight;
                self.depth += further;
                further *= 2;
            };
            if further == 1 && self.random.u8(..16) == 0 {
                self.depth = (self.depth - 1 - self.depth / 8).max(1);
            }
            self.solutions.add_ln((found as f64).ln() + ln_weight);
            self.seconds
                .add_ln((time.as_secs_f64() / self.settings.threads as f64).ln() + ln_weight);
        }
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

    fn estimate(&self) -> Estimate {
        let seconds = (self.seconds.ln_mean().exp(), self.seconds.ln_standard_error().exp());
        Estimate { exact: None, solutions: self.solutions.clone(), seconds, visits: true }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;

    /// The domino tilings of a 10x10 board (A004003).
    const TILINGS: f64 = 258_584_046_368.0;

    fn dominoes() -> Problem {
        let pairs = (0..100).flat_map(|cell| [[cell, cell + 1], [cell, cell + 10]]);
        let fits = |&[a, b]: &[u32; 2]| b < 100 && (b == a + 10 || b % 10 != 0);
        Problem::from_options(pairs.filter(fits)).unwrap()
    }

    fn assert_near(mean: &Mean, tolerance: f64) {
        let (miss, error) = (mean.ln_mean().exp() - TILINGS, mean.ln_standard_error().exp());
        assert!(miss.abs() < 3.0 * error && error < tolerance * TILINGS, "{miss:e}, {error:e}");
    }

    #[test]
    fn a_trial_that_is_cut_short_does_not_rule_out_the_sweep() {
        let problem = dominoes();
        for slices in 0..12 {
            let estimate = problem.search().threads(1).stop_after(slices).estimate().unwrap();
            assert_eq!(estimate.exact().map(Count::to_f64), Some(TILINGS), "{slices} slices");
        }
    }

    #[test]
    fn random_descents_come_near_the_count() {
        let (problem, samples) = (dominoes(), 1500);
        let settings = problem.search().stop_after(samples).settings;
        let mut prober = Prober::new(problem.model(), &settings, &Scope::default());
        prober.sample(&settings.limits);
        assert_near(&prober.solutions, 0.1);
    }

    #[test]
    fn thinned_sweeps_come_near_the_count() {
        let (problem, mut mean) = (dominoes(), Mean::default());
        let mut sweep = Sweep::new(problem.model(), &Scope::default(), Keeps::Counts, 1 << 30);
        for seed in 0..300 {
            sweep.restart(Keeps::Sample { states: 64, random: Rng::with_seed(seed) });
            let mut turns = std::iter::repeat_with(|| sweep.run(u64::from(u32::MAX)));
            match turns.find(|next| !matches!(next, Next::NotYet)) {
                Some(Next::Found(Swept::Count(count))) => mean.add_ln(count.ln()),
                _ => panic!("a narrow sweep ends in a count"),
            }
        }
        assert_near(&mean, 0.03);
    }
}
