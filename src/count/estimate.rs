//! Estimates the count, and the time that it would take.
//!
//! A search is sized up by samples that descend at random until the subtree is small, count that
//! subtree with the real counter, and scale the count and the time by the number of subtrees that
//! it stands for. Where a sweep would be faster, the time is its forecast, and each sample is a sweep
//! that keeps only a random few of its states.

use std::f64::consts::LN_10;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;

use super::mean::Mean;
use super::sweep::{Keeps, Sweep, Swept};
use super::visitor::{Counter, Total, tree};
use super::{Count, CountState, CountWatcher};
use crate::engine::{Auto, Scope};
use crate::platform::Instant;
use crate::problem::Model;
use crate::search::{
    Frontier, Limits, Method, MethodId, Next, Pause, Settings, Stats, Task, Walk, probe,
};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The fractions of the time at which the trial of a count and the trial of a sweep end.
const COUNT_TRIAL_ENDS: f64 = 0.2;
const SWEEP_TRIAL_ENDS: f64 = 0.6;
/// How long the least work that tells anything may go on after the caller's time limit.
const GRACE: Duration = Duration::from_millis(150);
/// A search is a long one if the trial covers less than this fraction of its tree.
const BARELY_BEGUN: f64 = 1e-4;
/// A sweep gets this much work even when its phase is over, since less would tell nothing.
const LEAST_TRIAL: u64 = 40_000_000;
/// One sample alone would claim to have no error.
const LEAST_SAMPLES: u64 = 2;
/// The most work spent on the subtree of one sample.
const SAMPLE_WORK: u64 = 1_000_000;
/// A descent cannot pause, so it passes at most this many branchings between looks at the clock.
const LONGEST_DESCENT: usize = 1024;
/// When a sample needed no second descent, the next starts higher with a chance of one in this.
const RISE_ODDS: u8 = 16;
/// The states that a thinned sweep keeps in all its steps together, and in each step at least.
const SAMPLE_STATES: usize = 300_000;
const LEAST_STEP_STATES: usize = 64;
/// A sweep's forecast is taken to be uncertain by this fraction.
const SWEEP_ERROR: f64 = 0.5;

/// A guess at the size of a count, from [`Search::estimate`](crate::Search::estimate).
///
/// The errors are standard errors of the samples. A tree whose bulk hides in a few rare branches
/// is likely to be larger than both the estimate and its error suggest. Figures beyond the range of
/// a double are infinite, and [`log10_solutions`](Self::log10_solutions) then still tells. A figure
/// that is [unknown](Self::is_known) is NaN.
#[derive(Clone, Debug)]
pub struct Estimate {
    exact: Option<Count>,
    solutions: Mean,
    seconds: f64,
    seconds_error: f64,
    visits_all: bool,
}

impl Estimate {
    /// The true count, if the search was short enough to finish instead.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// Whether there is a figure for the number of solutions. If no sample reached a solution, there
    /// may be none or a great many, so that number, its error and their logarithms are NaN.
    ///
    /// ```
    /// let estimate = gavotte::Problem::from_options([[1, 2], [2, 3]])?.search().estimate()?;
    /// assert!(estimate.is_known() && estimate.solutions() == 0.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn is_known(&self) -> bool {
        self.exact.is_some() || (self.samples() >= LEAST_SAMPLES && self.solutions.is_positive())
    }

    /// The estimated number of solutions. It is 0 only if there is proved to be none.
    pub fn solutions(&self) -> f64 {
        match &self.exact {
            Some(count) => count.to_f64(),
            None => self.ln_solutions().exp(),
        }
    }

    /// The logarithm of [`solutions`](Self::solutions), which is finite however many there are.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..4000).map(|n| [n / 10]))?;
    /// assert_eq!(problem.search().estimate()?.log10_solutions().round(), 400.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions(&self) -> f64 {
        self.ln_solutions() / LN_10
    }

    /// The uncertainty of [`solutions`](Self::solutions). Where it comes near that figure itself,
    /// the estimate rests on very few samples, and is an order of magnitude at best.
    pub fn solutions_error(&self) -> f64 {
        self.ln_solutions_error().exp()
    }

    /// The logarithm of [`solutions_error`](Self::solutions_error).
    ///
    /// ```
    /// let estimate = gavotte::Problem::from_options([[1], [1]])?.search().estimate()?;
    /// assert_eq!(estimate.log10_solutions_error(), f64::NEG_INFINITY);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn log10_solutions_error(&self) -> f64 {
        self.ln_solutions_error() / LN_10
    }

    /// The estimated seconds that [`count`](crate::Search::count) would take, by the method that it
    /// would use and on the search's threads. It is NaN if the estimate was stopped too soon to tell.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The uncertainty of [`seconds`](Self::seconds).
    pub fn seconds_error(&self) -> f64 {
        self.seconds_error
    }

    /// Whether the time is that of visiting every solution, since no sweep would do better.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..200).map(|n| [n / 2]))?;
    /// assert!(!problem.search().estimate()?.visits_all());
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn visits_all(&self) -> bool {
        self.visits_all
    }

    /// The number of random samples, which is 0 for an exact count.
    pub fn samples(&self) -> u64 {
        self.solutions.samples()
    }

    fn ln_solutions(&self) -> f64 {
        match &self.exact {
            Some(count) => count.ln(),
            None if self.is_known() => self.solutions.ln_mean(),
            None => f64::NAN,
        }
    }

    fn ln_solutions_error(&self) -> f64 {
        if self.is_known() { self.solutions.ln_standard_error() } else { f64::NAN }
    }

    fn counted(count: Count, time: Duration, visits_all: bool) -> Self {
        Self {
            exact: Some(count),
            solutions: Mean::default(),
            seconds: time.as_secs_f64(),
            seconds_error: 0.0,
            visits_all,
        }
    }
}

/// When each phase of an estimate ends.
struct Schedule {
    count_trial: Limits,
    sweep_trial: Limits,
    sampling: Limits,
    /// The caller's own limits, with some grace. They end even the least work of a phase.
    cutoff: Limits,
}

impl Schedule {
    fn new(limits: &Limits, start: Instant) -> Self {
        let mut time = DEFAULT_TIME;
        let mut cutoff = Limits::default();
        cutoff.token.clone_from(&limits.token);
        if let Some(deadline) = limits.deadline {
            time = time.min(deadline.saturating_duration_since(start));
            cutoff.deadline = deadline.max(start).checked_add(GRACE);
        }
        let until = |fraction: f64| Limits {
            deadline: Some(start + time.mul_f64(fraction)),
            ..limits.clone()
        };
        Self {
            count_trial: until(COUNT_TRIAL_ENDS),
            sweep_trial: until(SWEEP_TRIAL_ENDS),
            sampling: until(1.0),
            cutoff,
        }
    }

    /// Whether a phase goes on. Until it `has_enough` to tell anything, only the cutoff ends it.
    fn allows(&self, phase: &Limits, has_enough: bool) -> bool {
        let limits = if has_enough { phase } else { &self.cutoff };
        limits.reached().is_none()
    }
}

/// Counts on from a state until the task's limits are reached.
pub(crate) type Trial = fn(&Task, &mut CountState, CountWatcher) -> Stats;

pub(crate) fn estimate(task: &Task, try_count: Trial, may_sweep: bool) -> Estimate {
    let Task { settings, scope, .. } = task;
    let start = Instant::now();
    let schedule = Schedule::new(&settings.limits, start);

    let mut trial = task.clone();
    trial.settings.limits = schedule.count_trial.clone();
    let mut state = CountState::fresh(scope);
    let stats = try_count(&trial, &mut state, &mut |_, _| ControlFlow::Continue(()));
    if state.left.is_empty() {
        let visits_all = stats.finisher() == Some(MethodId::Dfs);
        return Estimate::counted(state.found, start.elapsed(), visits_all);
    }

    // A sweep that the trial's plan held back would not lead in the count either. But the clock may
    // have ended the trial before the sweep's turn, which matters if the search is a long one.
    let searched = stats.work_of(MethodId::Dfs) + stats.work_of(MethodId::Bitsliced);
    let is_favored = stats.work_of(MethodId::Sweep) > searched / 2;
    let is_long = state.fraction_left() > 1.0 - BARELY_BEGUN;
    let sweep_may_lead = is_favored || (is_long && may_sweep);
    let swept = if sweep_may_lead { by_sweep(task, &schedule) } else { None };
    match swept {
        Some(swept) if swept.is_known() => swept,
        Some(swept) => Estimate { solutions: by_search(task, &schedule).solutions, ..swept },
        None => by_search(task, &schedule),
    }
}

/// Forecasts a sweep, and samples by thinned ones. Returns `None` if it would not fit the memory.
fn by_sweep(task: &Task, schedule: &Schedule) -> Option<Estimate> {
    let Task { model, settings, scope, .. } = task;
    if schedule.cutoff.reached().is_some() {
        return None;
    }
    let start = Instant::now();
    let mut sweep = Sweep::new(model, scope, Keeps::Counts, settings.memo_size);
    let run = |sweep: &mut Sweep, phase: &Limits, least_work: u64| {
        let enough = sweep.work() + least_work;
        loop {
            match sweep.run(settings.slice) {
                Next::NotYet if schedule.allows(phase, sweep.work() >= enough) => {}
                next => return next,
            }
        }
    };
    match run(&mut sweep, &schedule.sweep_trial, LEAST_TRIAL) {
        Next::Found(Swept::Count(count)) => {
            return Some(Estimate::counted(count, start.elapsed(), false));
        }
        Next::NotYet if sweep.forecast_bytes() <= settings.memo_size as f64 => {}
        _ => return None,
    }
    // A sweep that has made no step yet forecasts no work.
    let work_left = sweep.work_left().filter(|&work| work > 0.0)?;
    let seconds = start.elapsed().as_secs_f64() * (1.0 + work_left / sweep.work() as f64);

    let mut random = Rng::with_seed(settings.seed.unwrap_or(0));
    let mut solutions = Mean::default();
    let states = (SAMPLE_STATES / sweep.steps().max(1)).max(LEAST_STEP_STATES);
    while schedule.allows(&schedule.sampling, solutions.samples() >= LEAST_SAMPLES) {
        sweep.restart(Keeps::Sample { states, random: random.fork() });
        let least_work = if solutions.samples() < LEAST_SAMPLES { LEAST_TRIAL } else { 0 };
        match run(&mut sweep, &schedule.sampling, least_work) {
            Next::Found(Swept::Count(count)) => solutions.add_ln(count.ln()),
            _ => break,
        }
    }
    let seconds_error = SWEEP_ERROR * seconds;
    Some(Estimate { exact: None, solutions, seconds, seconds_error, visits_all: false })
}

/// Samples the tree of a depth-first count.
fn by_search(task: &Task, schedule: &Schedule) -> Estimate {
    let mut solutions = Mean::default();
    let mut seconds = Mean::default();
    let mut sampler = None;
    loop {
        let has_enough = solutions.samples() >= LEAST_SAMPLES;
        if !schedule.allows(&schedule.sampling, has_enough) {
            break;
        }
        let sampler = sampler
            .get_or_insert_with(|| SubtreeSampler::new(&task.model, &task.settings, &task.scope));
        let Some(sample) = sampler.sample(&schedule.cutoff) else { break };
        let thread_seconds = sample.time.as_secs_f64() / task.settings.threads as f64;
        solutions.add_ln((sample.solutions as f64).ln() + sample.ln_weight);
        seconds.add_ln(thread_seconds.ln() + sample.ln_weight);
    }
    let is_timed = seconds.samples() >= LEAST_SAMPLES;
    Estimate {
        exact: None,
        solutions,
        seconds: if is_timed { seconds.ln_mean().exp() } else { f64::NAN },
        seconds_error: if is_timed { seconds.ln_standard_error().exp() } else { f64::NAN },
        visits_all: true,
    }
}

/// A small subtree that has been counted.
struct Sample {
    solutions: u64,
    time: Duration,
    /// The logarithm of the number of subtrees that it stands for.
    ln_weight: f64,
}

/// Finds small subtrees at random, and counts them.
struct SubtreeSampler {
    root: Frontier,
    walk: Walk<Auto>,
    random: Rng,
    /// The number of branchings below which subtrees have lately been small.
    depth: usize,
}

impl SubtreeSampler {
    fn new(model: &Arc<Model>, settings: &Settings, scope: &Scope) -> Self {
        Self {
            root: Frontier::whole(scope),
            walk: Walk::new(tree(model, settings)),
            random: Rng::with_seed(settings.seed.unwrap_or(0)),
            depth: 1,
        }
    }

    /// Descends until the subtree is small. Returns `None` if it reaches the `cutoff` first.
    fn sample(&mut self, cutoff: &Limits) -> Option<Sample> {
        let mut subtree = self.root.clone();
        let mut ln_weight = self.descend(&mut subtree, self.depth, cutoff)?;
        // Going deeper because of what lies below keeps the sample unbiased; dropping it would not.
        let mut further = 1;
        loop {
            if let Some((solutions, time)) = self.count_small(&subtree) {
                if further == 1 && self.random.u8(..RISE_ODDS) == 0 {
                    self.depth = (self.depth - 1 - self.depth / 8).max(1);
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
        let miss = mean.ln_mean().exp() - TILINGS;
        let error = mean.ln_standard_error().exp();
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
        let problem = dominoes();
        let settings = problem.search().settings;
        let mut sampler = SubtreeSampler::new(problem.model(), &settings, &Scope::default());
        let mut mean = Mean::default();
        for _ in 0..1500 {
            let sample = sampler.sample(&Limits::default()).unwrap();
            mean.add_ln((sample.solutions as f64).ln() + sample.ln_weight);
        }
        assert_near(&mean, 0.1);
    }

    #[test]
    fn samples_that_reach_no_solution_leave_the_count_unknown() {
        // Of the 12! ways to place the pigeons, none has a hole for the last.
        let pigeons = (0..13).flat_map(|pigeon| (0..12).map(move |hole| [pigeon, 100 + hole]));
        let search = Problem::from_options(pigeons).unwrap().search().memo_size(0);
        let estimate = search.only(MethodId::Dfs).stop_after(20).estimate().unwrap();
        assert!(estimate.samples() >= LEAST_SAMPLES && !estimate.is_known());
        assert!(estimate.solutions().is_nan() && estimate.solutions_error().is_nan());
        assert!(estimate.log10_solutions().is_nan() && estimate.seconds() > 0.0);
    }

    #[test]
    fn a_cancelled_estimate_takes_no_sample() {
        let token = crate::CancelToken::new();
        token.cancel();
        let estimate = dominoes().search().cancel_token(token).estimate().unwrap();
        assert_eq!(estimate.samples(), 0);
        assert!(!estimate.is_known() && estimate.seconds().is_nan());
    }

    #[test]
    fn thinned_sweeps_come_near_the_count() {
        let problem = dominoes();
        let mut mean = Mean::default();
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
