//! Counts the solutions. Depth-first search leads: it has the threads, and what it has done can be
//! stored. The plan's helpers run beside it, and one that ends first gives the whole answer.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::Count;
use super::number::Tally;
use super::visitor::{Bitsliced, Counter, Helpers, Report, Total, tree};
use crate::engine::Scope;
use crate::parts::Saved;
use crate::search::{
    Frontier, MethodId, Reducing, Settings, Stats, Stop, Task, Watcher, Worker, explore,
};
use crate::threads::lock;

/// How far a count has come.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct CountState {
    #[serde(with = "super::as_decimal")]
    pub found: Count,
    pub left: Vec<Frontier>,
    /// The counts of the independent parts of what is left, if it is being counted by those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Saved<CountState>>,
}

impl CountState {
    /// A count that has reached its limit is finished.
    pub(crate) fn new(found: Count, left: Vec<Frontier>, limit: Option<u64>) -> Self {
        match limit {
            Some(limit) if found.reaches(limit) => Self::new(limit.into(), Vec::new(), None),
            _ => Self { found, left, parts: Vec::new() },
        }
    }

    pub(crate) fn fresh(scope: &Scope) -> Self {
        Self::new(Count::default(), vec![Frontier::whole(scope)], None)
    }

    /// The solutions that are known to exist, which are all once it is finished.
    pub(crate) fn at_least(&self) -> Count {
        if self.parts.is_empty() {
            return self.found.clone();
        }
        self.found.clone() + Count::product(self.parts.iter().map(|saved| &saved.state.found))
    }

    /// The fraction that is left of the search, or of the part that is furthest from its end.
    pub(crate) fn fraction_left(&self) -> f64 {
        let of_parts = self.parts.iter().map(|saved| saved.state.fraction_left()).reduce(f64::max);
        of_parts.unwrap_or_else(|| self.left.iter().map(Frontier::fraction).sum())
    }

    /// Whether all that a stored state refers to exists in a problem with `option_count` options.
    pub(crate) fn fits(&self, option_count: usize) -> bool {
        self.left.iter().all(|left| left.fits(option_count))
    }

    /// Takes in the states of the independent `parts` of all that is left.
    pub(crate) fn combine(&mut self, parts: &[Saved<Self>], limit: Option<u64>) {
        if self.left.is_empty() {
            return;
        }
        self.parts = parts.to_vec();
        let total = self.at_least();
        let mut states = parts.iter().map(|saved| &saved.state);
        let is_refuted = states.clone().any(|state| state.left.is_empty() && state.found == 0);
        let is_at_limit = limit.is_some_and(|limit| total.reaches(limit));
        if is_refuted || is_at_limit || states.all(|state| state.left.is_empty()) {
            *self = Self::new(total, Vec::new(), limit);
        }
    }
}

/// Is shown a running count at intervals, with the fraction that the foremost method has left.
pub(crate) type CountWatcher<'a> = &'a mut dyn FnMut(CountState, f64) -> ControlFlow<()>;

/// Counts on from a state until the task's limits are reached, with the plan's methods.
pub(crate) type CountOn = fn(&Task, &mut CountState, CountWatcher) -> Stats;

/// Counts on until nothing is left, `limit` is reached, or the search is stopped. The `helpers`
/// start from a point at which the count was `found_before`.
pub(crate) fn count(
    helpers: Reducing<Tally>,
    limit: Option<u64>,
    found_before: &Count,
    state: &mut CountState,
    watcher: CountWatcher,
) -> (Option<Stop>, Stats) {
    let total = &Mutex::new(Total::new(state.found.clone(), 0));
    let settings = &helpers.task.settings.clone();
    Counting { settings, limit, found_before, total }.run(helpers, state, watcher)
}

/// Counts the solutions that hold each option.
pub(crate) fn frequencies(
    helpers: Reducing<Tally>,
    watcher: CountWatcher,
) -> (Tally, Option<Stop>, Stats) {
    let task = helpers.task.clone();
    let total = &Mutex::new(Total::new(Count::default(), task.model.option_count()));
    let found_before = &Count::default();
    let counting = Counting { settings: &task.settings, limit: None, found_before, total };
    let (stop, stats) = counting.run(helpers, &mut CountState::fresh(&task.scope), watcher);
    let tally = std::mem::take(&mut lock(total).tally);
    (tally, stop, stats)
}

struct Counting<'a> {
    settings: &'a Settings,
    limit: Option<u64>,
    /// What had been found at the point from which the helpers start.
    found_before: &'a Count,
    total: &'a Mutex<Total>,
}

impl Counting<'_> {
    fn run(
        &self,
        methods: Reducing<Tally>,
        state: &mut CountState,
        watcher: CountWatcher,
    ) -> (Option<Stop>, Stats) {
        let Self { settings, limit, .. } = *self;
        let helpers = Mutex::new(Helpers::new(methods, limit));
        let mut stats = Stats::default();
        let stop = loop {
            let has_report = !settings.switches.is_on(MethodId::Dfs)
                && lock(&helpers).go_alone(&settings.limits);
            let stop =
                if has_report { None } else { self.lead(&helpers, state, watcher, &mut stats) };
            if state.left.is_empty() {
                stats.finish(MethodId::Dfs, stats.engine());
                break None;
            }
            let helpers = &mut *lock(&helpers);
            match helpers.report.take() {
                Some(Report::Answer(tally)) => {
                    let found = self.found_before.clone() + tally.count.clone();
                    *state = CountState::new(found, Vec::new(), limit);
                    lock(self.total).replace(tally);
                    let theirs = helpers.methods.stats();
                    stats.finish(theirs.finisher().expect("one has answered"), theirs.engine());
                    break None;
                }
                Some(Report::Reduced) if stop.is_none() => {}
                _ => break stop,
            }
        };
        stats.add_rows(&lock(&helpers).methods.stats());
        (stop, stats)
    }

    /// Searches depth first, until the end, a stop, or a report from the helpers.
    fn lead(
        &self,
        helpers: &Mutex<Helpers>,
        state: &mut CountState,
        watcher: CountWatcher,
        stats: &mut Stats,
    ) -> Option<Stop> {
        let Self { settings, limit, total, .. } = *self;
        let model = Arc::clone(&lock(helpers).methods.task.model);
        let hire = || Worker::new(tree(&model, settings), Counter::new(total, limit));
        let mut lead = hire();
        lead.visitor.helpers = Some(helpers);
        let snapshot = &mut |left| CountState::new(lock(total).tally.count.clone(), left, limit);
        let show = &mut |state: CountState| {
            let own = state.fraction_left();
            let helpers_left = lock(helpers).methods.portfolio.fraction_left();
            watcher(state, helpers_left.map_or(own, |theirs| theirs.min(own)))
        };
        let left = std::mem::take(&mut state.left);
        let explored = explore(settings, left, &mut lead, &hire, Watcher { snapshot, show });
        *state = snapshot(explored.left);

        stats.set_engine(lead.walk.tree.engine());
        drop(lead);
        let Bitsliced { work, nodes } = std::mem::take(&mut lock(total).bitsliced);
        stats.add(MethodId::Bitsliced, work, nodes);
        stats.add(MethodId::Dfs, explored.work.saturating_sub(work), explored.nodes - nodes);
        explored.stop
    }
}
