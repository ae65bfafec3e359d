//! Counts the solutions.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Count;
use super::memo::Memo;
use crate::engine::{Auto, Scope};
use crate::problem::Model;
use crate::search::{
    Explored, Frontier, MethodId, Settings, Stats, Stop, Visitor, Watcher, Worker, explore,
};

/// How far a count has come.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct CountState {
    #[serde(with = "super::as_decimal")]
    pub found: Count,
    pub left: Vec<Frontier>,
}

/// Counts on until nothing is left, `limit` is reached, or the search is stopped.
pub(crate) fn count(
    model: &Arc<Model>,
    settings: &Settings,
    limit: Option<u64>,
    tally: &mut CountState,
    watcher: &mut dyn FnMut(CountState) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let total = Total::new(tally.found.clone());
    let found = || total.found().clone();
    let hire = || Worker::new(settings.tree(model), Counter::new(model, settings, &total, limit));
    let mut lead = hire();
    let work = std::mem::take(&mut tally.left);
    let snapshot = &mut |left| CountState::new(found(), left, limit);
    let watcher = Watcher { snapshot, show: watcher };
    let Explored { left, stop, nodes, work } = explore(settings, work, &mut lead, &hire, watcher);
    *tally = CountState::new(found(), left, limit);
    let mut stats = Stats::default();
    stats.add(MethodId::Dfs, work, nodes);
    stats.finish(MethodId::Dfs, lead.walk.tree.engine());
    (stop.filter(|_| !tally.left.is_empty()), stats)
}

impl CountState {
    /// A count that has reached its limit is finished.
    pub(crate) fn new(found: Count, left: Vec<Frontier>, limit: Option<u64>) -> Self {
        match limit {
            Some(limit) if found.reaches(limit) => Self { found: limit.into(), left: Vec::new() },
            _ => Self { found, left },
        }
    }
}

/// What the threads of one count share.
pub(super) struct Total {
    found: Mutex<Count>,
    counters: AtomicUsize,
}

impl Total {
    pub(super) fn new(found: Count) -> Self {
        Self { found: Mutex::new(found), counters: AtomicUsize::new(0) }
    }

    pub(super) fn found(&self) -> MutexGuard<'_, Count> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Counter<'a> {
    settings: &'a Settings,
    total: &'a Total,
    limit: Option<u64>,
    unreported: Count,
    memo: Option<Memo>,
}

impl<'a> Counter<'a> {
    pub(super) fn new(
        model: &Arc<Model>,
        settings: &'a Settings,
        total: &'a Total,
        limit: Option<u64>,
    ) -> Self {
        let counters = total.counters.fetch_add(1, Ordering::Relaxed) + 1;
        Self {
            settings,
            total,
            limit,
            unreported: Count::default(),
            memo: (settings.memo_size > 0).then(|| Memo::new(model, settings.memo_size / counters)),
        }
    }

    #[inline]
    fn add(&mut self, solutions: &Count) {
        self.unreported += solutions;
        if let Some(memo) = &mut self.memo {
            memo.add(solutions);
        }
    }

    fn against_limit(&self, count: &Count) -> ControlFlow<()> {
        match self.limit {
            Some(limit) if count.reaches(limit) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}

impl Visitor<Auto> for Counter<'_> {
    fn start(&mut self, scope: &Scope) {
        if let Some(memo) = &mut self.memo {
            memo.start(scope);
        }
    }

    #[inline]
    fn solved(&mut self, _tree: &mut Auto) -> ControlFlow<()> {
        self.add(&Count::from(1));
        self.against_limit(&self.unreported)
    }

    #[inline]
    fn enter(&mut self, tree: &mut Auto, tried: &[u32]) -> bool {
        if let Some(memo) = &mut self.memo {
            if let Some(known) = memo.enter(tree, tried) {
                self.add(&known);
                return false;
            }
            if memo.is_keen() {
                return true;
            }
        }
        let Some(solutions) = tree.count_at_once() else {
            return true;
        };
        self.add(&solutions.into());
        self.leave(tree, true);
        false
    }

    #[inline]
    fn leave(&mut self, tree: &Auto, whole: bool) {
        if let Some(memo) = &mut self.memo {
            memo.leave(tree, whole);
        }
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        if let Some(memo) = &mut self.memo {
            memo.cap = self.settings.memo_size / self.total.counters.load(Ordering::Relaxed);
        }
        let mut found = self.total.found();
        *found += &std::mem::take(&mut self.unreported);
        self.against_limit(&found)
    }

    #[inline]
    fn work(&self) -> u64 {
        self.memo.as_ref().map_or(0, Memo::work)
    }

    /// Each thread has a memo of its own, so where the memo does most of the work, threads would
    /// only repeat one another.
    fn shares_work(&self) -> bool {
        let most_gain = 8.0 * self.settings.threads as f64;
        self.memo.as_ref().is_none_or(|memo| memo.gain() < most_gain)
    }
}

/// A tree that obeys the switch for bitslicing.
pub(super) fn tree(model: &Arc<Model>, settings: &Settings) -> Auto {
    let mut tree = settings.tree(model);
    if !settings.switches.is_on(MethodId::Bitsliced) {
        tree.switch_off_bitslicing();
    }
    tree
}
