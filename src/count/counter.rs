//! Counts the solutions. Depth-first search leads: it has the threads, and what it has done can be
//! stored. The plan's helpers run beside it, and one that ends first gives the whole answer.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::Count;
use super::number::Tally;
use super::visitor::{Counter, Helpers, News, Total, tree};
use crate::engine::Scope;
use crate::search::{
    Frontier, MethodId, Reducing, Settings, Stats, Stop, Watcher, Worker, explore, lock,
};

/// How far a count has come.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct CountState {
    #[serde(with = "super::as_decimal")]
    pub found: Count,
    pub left: Vec<Frontier>,
}

impl CountState {
    /// A count that has reached its limit is finished.
    pub(crate) fn new(found: Count, left: Vec<Frontier>, limit: Option<u64>) -> Self {
        match limit {
            Some(limit) if found.reaches(limit) => Self { found: limit.into(), left: Vec::new() },
            _ => Self { found, left },
        }
    }

    pub(crate) fn fresh(scope: &Scope) -> Self {
        Self { found: Count::default(), left: vec![Frontier::whole(scope)] }
    }
}

/// Is shown a running count at intervals, with the fraction that the foremost method has left.
pub(crate) type CountWatcher<'a> = &'a mut dyn FnMut(CountState, f64) -> ControlFlow<()>;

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
        let (helpers, mut stats) = (Mutex::new(Helpers::new(methods, limit)), Stats::default());
        let stop = loop {
            let has_news = !settings.switches.is_on(MethodId::Dfs)
                && lock(&helpers).go_alone(&settings.limits);
            let stop = match has_news {
                true => None,
                false => self.lead(&helpers, state, watcher, &mut stats),
            };
            let helpers = &mut *lock(&helpers);
            match helpers.news.take() {
                _ if state.left.is_empty() => stats.finish(MethodId::Dfs, stats.engine()),
                Some(News::Answer(tally)) => {
                    let found = self.found_before.clone() + tally.count.clone();
                    *state = CountState::new(found, Vec::new(), limit);
                    lock(self.total).replace(tally);
                    let theirs = helpers.methods.stats();
                    stats.finish(theirs.finisher().expect("one has answered"), theirs.engine());
                }
                Some(News::Smaller) if stop.is_none() => continue,
                _ => break stop,
            }
            break None;
        };
        stats.add_rows(&lock(&helpers).methods.stats());
        (stop, stats)
    }

    /// Searches depth first, until the end, a stop, or news from the helpers.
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
            let own: f64 = state.left.iter().map(Frontier::fraction).sum();
            let helpers_left = lock(helpers).methods.portfolio.fraction_left();
            watcher(state, helpers_left.map_or(own, |theirs| theirs.min(own)))
        };
        let left = std::mem::take(&mut state.left);
        let explored = explore(settings, left, &mut lead, &hire, Watcher { snapshot, show });
        *state = snapshot(explored.left);

        stats.set_engine(lead.walk.tree.engine());
        drop(lead);
        let (work, nodes) = std::mem::take(&mut lock(total).bitsliced);
        stats.add(MethodId::Bitsliced, work, nodes);
        stats.add(MethodId::Dfs, explored.work.saturating_sub(work), explored.nodes - nodes);
        explored.stop
    }
}
