//! The portfolios for counts, frequencies, samples and possible options. Each is a race between a
//! search and a sweep, which can be 10^30 times faster.

use fastrand::Rng;

use super::lineup::Lineup;
use super::rules::may_sweep;
use super::tuning::SYMMETRY_MAX_WORK;
use super::{Question, parts};
use crate::count::{
    self, CountState, CountWatcher, Drawer, Estimate, FrequencyCounter, FromDiagram, Sampler,
    ScaledCount, Sweeps, Tally, TreeSampler,
};
use crate::platform::fresh_seed;
use crate::problem::Solution;
use crate::search::{
    Frontier, MethodId, Portfolio, Reducing, SmallerModel, Stats, Stop, Stream, Task,
};
use crate::solve::{Backbone, BackboneSearch, Symmetry, WitnessListing, Witnesses};

/// Counts on from `state` until nothing is left, `limit` is reached, or the search is stopped.
///
/// `origin` is this state or an earlier one of the same count. The helpers start from there, since
/// one large scope is less work to a sweep than the many small ones that a search leaves.
pub(crate) fn count(
    task: &Task,
    limit: Option<u64>,
    origin: &CountState,
    state: &mut CountState,
    watcher: CountWatcher,
) -> (Option<Stop>, Stats) {
    parts::count(task, limit, state, watcher)
        .unwrap_or_else(|| count_whole(task, limit, origin, state, watcher))
}

/// The same, with no look for parts.
pub(super) fn count_whole(
    task: &Task,
    limit: Option<u64>,
    origin: &CountState,
    state: &mut CountState,
    watcher: CountWatcher,
) -> (Option<Stop>, Stats) {
    let left = origin.left.clone();
    let task = task.within(Frontier::common_scope(&left));
    let helpers = Reducing::new(task, move |task, smaller| counters(task, &left, smaller));
    count::count(helpers, limit, &origin.found, state, watcher)
}

/// The methods that run beside a depth-first count of the parts `left` of the task's scope.
pub(super) fn counters(
    task: &Task,
    left: &[Frontier],
    smaller: Option<SmallerModel>,
) -> Portfolio<'static, Tally> {
    let is_whole_scope = Frontier::only_scope(left).is_some();
    let left = left.to_vec();
    let mut lineup = Lineup::new(Question::Count, task);
    lineup.add_refuters();
    lineup.add(MethodId::Sweep, |task| Sweeps::new(task, left));
    // What is left of a search that has begun is seldom symmetric.
    if is_whole_scope {
        lineup.add(MethodId::Symmetry, |task| {
            Symmetry::new(task, SYMMETRY_MAX_WORK, |narrowed, orbit_sizes| {
                Box::new(ScaledCount::new(&narrowed, orbit_sizes, count_on))
            })
        });
    }
    lineup.add_reduction(smaller);
    lineup.into_portfolio()
}

/// Counts the solutions that hold each option.
pub(crate) fn frequencies(task: Task, watcher: CountWatcher) -> (Tally, Option<Stop>, Stats) {
    count::frequencies(Reducing::new(task, frequency_counters), watcher)
}

fn frequency_counters(task: &Task, smaller: Option<SmallerModel>) -> Portfolio<'static, Tally> {
    let mut lineup = Lineup::new(Question::Count, task);
    lineup.add_refuters();
    lineup.add(MethodId::Sweep, FromDiagram::<FrequencyCounter>::of);
    lineup.add_reduction(smaller);
    lineup.into_portfolio()
}

/// Estimates the count, after a short try at the true one.
pub(crate) fn estimate(task: &Task) -> Estimate {
    count::estimate(task, count_on, may_sweep(task))
}

/// Counts on from a state of the task's whole scope, until the task's limits are reached.
fn count_on(task: &Task, state: &mut CountState, watcher: CountWatcher) -> Stats {
    let (_, stats) = count(task, None, &CountState::fresh(&task.scope), state, watcher);
    stats
}

/// Begins to draw `wanted` solutions.
pub(crate) fn sample(mut task: Task, wanted: u64) -> Box<dyn Stream> {
    // The seed is for the draws. Shuffled ties would only slow the search.
    let seed = task.settings.seed.take().unwrap_or_else(fresh_seed);
    let methods = Reducing::new(task, move |task, smaller| samplers(task, wanted, seed, smaller));
    Box::new(Sampler::new(methods))
}

pub(super) fn samplers(
    task: &Task,
    wanted: u64,
    seed: u64,
    smaller: Option<SmallerModel>,
) -> Portfolio<'static, Solution> {
    let mut lineup = Lineup::new(Question::Sample, task);
    lineup.add(MethodId::Dfs, move |task| TreeSampler::new(task, wanted, Rng::with_seed(seed)));
    lineup.add(MethodId::Sweep, move |task| {
        FromDiagram::new(task, Drawer::new(Rng::with_seed(seed)))
    });
    lineup.add_refuters();
    lineup.add_reduction(smaller);
    lineup.into_portfolio()
}

/// Finds the options that are possible and those that are forced. `watcher` is told the fraction
/// left and the solutions seen.
pub(crate) fn possible(
    task: Task,
    watcher: &mut dyn FnMut(f64, u64),
) -> (Backbone, Option<Stop>, Stats) {
    let witnesses = Witnesses::new(&task.model);
    let shared = witnesses.clone();
    let methods =
        Reducing::new(task, move |task, smaller| backbone_finders(task, &shared, smaller));
    count::possible(methods, &witnesses, watcher)
}

pub(super) fn backbone_finders(
    task: &Task,
    witnesses: &Witnesses,
    smaller: Option<SmallerModel>,
) -> Portfolio<'static, Backbone> {
    let for_listing = witnesses.clone();
    let for_queries = witnesses.clone();
    let mut lineup = Lineup::new(Question::Possible, task);
    lineup.add(MethodId::Enumeration, |task| WitnessListing::new(task.without_memo(), for_listing));
    lineup.add(MethodId::Backbone, |task| BackboneSearch::new(task.without_memo(), for_queries));
    lineup.add(MethodId::Sweep, FromDiagram::<FrequencyCounter>::of);
    lineup.add_reduction(smaller);
    lineup.into_portfolio()
}
