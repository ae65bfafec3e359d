//! Estimates the count, and the time that it would take.
//!
//! A search is sized up by samples that descend at random until the subtree is small, count that
//! subtree with the real counter, and scale the count and the time by the number of subtrees that
//! it stands for. Where a sweep would be faster, the time is its forecast, and each sample is a
//! sweep that keeps only a random few of its states.

mod figures;
mod mean;
mod subtrees;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;

use super::sweep::{Keeps, Sweep, Swept};
use super::{CountOn, CountState};
use crate::platform::Instant;
use crate::search::{Limits, Method, MethodId, Next, Task};
pub use figures::Estimate;
use figures::LEAST_SAMPLES;
use mean::Mean;
use subtrees::SubtreeSampler;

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
/// The states that a thinned sweep keeps in all its steps together, and in each step at least.
const SAMPLE_STATES: usize = 300_000;
const LEAST_STEP_STATES: usize = 64;
/// A sweep's forecast is taken to be uncertain by this fraction.
const SWEEP_ERROR: f64 = 0.5;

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

/// Tries the true count for a while, and then samples whichever method would lead it.
pub(crate) fn estimate(task: &Task, count_on: CountOn, may_sweep: bool) -> Estimate {
    let Task { settings, scope, .. } = task;
    let start = Instant::now();
    let schedule = Schedule::new(&settings.limits, start);

    let mut trial = task.clone();
    trial.settings.limits = schedule.count_trial.clone();
    let mut state = CountState::fresh(scope);
    let stats = count_on(&trial, &mut state, &mut |_, _| ControlFlow::Continue(()));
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
    while schedule.allows(&schedule.sampling, solutions.samples() >= LEAST_SAMPLES) {
        let sampler = sampler.get_or_insert_with(|| SubtreeSampler::new(task));
        let Some(sample) = sampler.sample(&schedule.cutoff) else { break };
        let thread_seconds = sample.time.as_secs_f64() / task.settings.threads as f64;
        solutions.add_ln(sample.ln_estimate());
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
