//! Runs one search on many threads, handing work over as they run dry.
//!
//! Between slices each worker posts what it has found and what it has left on one board, under
//! one lock. So the board is at all times a true account of the search, fit for a checkpoint.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Frontier, Pause, Settings, Stop, Ticker, Visitor, Walk};
use crate::engine::Tree;

/// A search that ends within so many slices starts no threads.
pub(crate) const SOLO_SLICES: u32 = 10;
pub(crate) const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// One thread's share of a search.
pub(crate) struct Worker<T, V> {
    pub walk: Walk<T>,
    pub visitor: V,
}

impl<T: Tree, V> Worker<T, V> {
    pub(crate) fn new(tree: T, visitor: V) -> Self {
        let walk = Walk::new(tree);
        Self { walk, visitor }
    }
}

/// How a search ended. With work left and no stop, a visitor or the watcher ended it.
#[derive(Debug)]
pub(crate) struct Explored {
    pub left: Vec<Frontier>,
    pub stop: Option<Stop>,
    pub nodes: u64,
    /// The work of all trees.
    pub work: u64,
}

/// Looks at a running search at intervals, on the calling thread.
pub(crate) struct Watcher<'a, S> {
    /// Is given the work left while no visitor reports, so it must only copy what it needs.
    pub snapshot: &'a mut dyn FnMut(Vec<Frontier>) -> S,
    /// Is given that copy while the other threads go on. `Break` ends the search.
    pub show: &'a mut dyn FnMut(S) -> ControlFlow<()>,
}

/// Walks all of `work`, with `lead` on this thread and `hire`d workers on the others.
pub(crate) fn explore<T: Tree, V: Visitor<T>, S>(
    settings: &Settings,
    work: Vec<Frontier>,
    lead: &mut Worker<T, V>,
    hire: &(impl Fn() -> Worker<T, V> + Sync),
    watcher: Watcher<'_, S>,
) -> Explored {
    let pool = Pool {
        settings,
        board: Mutex::new(Board {
            waiting: work,
            held: vec![None; settings.threads],
            ..Board::default()
        }),
        changed: Condvar::new(),
    };
    let mut ticker = Ticker::every(WATCH_INTERVAL);
    let mut lead_turn = |lead: &mut Worker<T, V>| {
        let goes_on = pool.take_turn(0, lead);
        if goes_on && ticker.is_due() {
            pool.show(watcher.snapshot, watcher.show);
        }
        goes_on
    };

    let mut slices = 0;
    while lead_turn(lead) {
        slices += 1;
        if slices >= SOLO_SLICES && settings.threads > 1 && lead.visitor.shares_work() {
            pool.with_helpers(hire, || while lead_turn(lead) {});
        }
    }
    let board = pool.board();
    Explored {
        left: board.left(),
        stop: board.stop.filter(|_| !board.is_empty()),
        nodes: board.nodes,
        work: board.work,
    }
}

#[derive(Default)]
struct Board {
    waiting: Vec<Frontier>,
    /// What each worker had left when it last reported.
    held: Vec<Option<Frontier>>,
    idle: usize,
    nodes: u64,
    work: u64,
    stop: Option<Stop>,
    ended: bool,
}

impl Board {
    fn frontiers(&self) -> impl Iterator<Item = &Frontier> {
        self.waiting.iter().chain(self.held.iter().flatten())
    }

    fn left(&self) -> Vec<Frontier> {
        self.frontiers().cloned().collect()
    }

    fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.held.iter().all(Option::is_none)
    }
}

struct Pool<'a> {
    settings: &'a Settings,
    board: Mutex<Board>,
    changed: Condvar,
}

impl Pool<'_> {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_helpers<T: Tree, V: Visitor<T>>(
        &self,
        hire: &(impl Fn() -> Worker<T, V> + Sync),
        lead: impl FnOnce(),
    ) {
        std::thread::scope(|scope| {
            for seat in 1..self.settings.threads {
                // A system that has no threads to give still gets its answer.
                let Some(thread) = crate::threads::builder() else { break };
                let _ = thread.spawn_scoped(scope, move || {
                    let _ender = EndOnDrop(self);
                    let mut worker = hire();
                    while self.take_turn(seat, &mut worker) {}
                });
            }
            let _ender = EndOnDrop(self);
            lead();
        });
    }

    fn show<S>(
        &self,
        snapshot: &mut dyn FnMut(Vec<Frontier>) -> S,
        show: &mut dyn FnMut(S) -> ControlFlow<()>,
    ) {
        let board = self.board();
        if board.ended || board.is_empty() {
            return;
        }
        let copy = snapshot(board.left());
        drop(board);
        if show(copy).is_break() {
            self.board().ended = true;
        }
    }

    /// Runs one slice, or waits a while for work. Returns whether the search goes on.
    fn take_turn<T: Tree, V: Visitor<T>>(&self, seat: usize, worker: &mut Worker<T, V>) -> bool {
        let Worker { walk, visitor } = worker;
        let mut board = self.board();
        if board.ended || board.is_empty() {
            return false;
        }
        let mut fresh = None;
        if board.held[seat].is_none() {
            let Some(mut frontier) = board.waiting.pop() else {
                board.idle += 1;
                let woken = self.changed.wait_timeout(board, WATCH_INTERVAL);
                board = woken.unwrap_or_else(PoisonError::into_inner).0;
                board.idle -= 1;
                return true;
            };
            board.waiting.extend(frontier.keep_tip());
            board.held[seat] = Some(frontier.clone());
            fresh = Some(frontier);
        }
        drop(board);

        if let Some(frontier) = fresh {
            walk.start(frontier);
        }
        let (nodes_before, work_before) = (walk.nodes(), walk.tree.work());
        let fuel = self.settings.slice * (1 + walk.frontier_work() / 50_000);
        let pause = walk.run(visitor, fuel);

        let mut board = self.board();
        let nodes = walk.nodes() - nodes_before;
        board.nodes += nodes;
        board.work += walk.tree.work() - work_before;
        board.ended |= visitor.report(nodes).is_break();
        if pause != Pause::Finished && board.idle > board.waiting.len() {
            board.waiting.extend(walk.give_away());
        }
        board.held[seat] = walk.frontier();
        visitor.survey(|| board.frontiers().map(Frontier::fraction).sum());
        if !board.ended && !board.is_empty() {
            board.stop = self.settings.limits.reached();
            board.ended = board.stop.is_some();
        }
        if board.idle > 0 && !board.waiting.is_empty() {
            self.changed.notify_one();
        }
        drop(board);

        if visitor.between_slices(&mut walk.tree).is_break() {
            self.board().ended = true;
        }
        true
    }
}

/// Wakes the others when a worker leaves, so that not even a panic makes them wait for ever.
struct EndOnDrop<'a>(&'a Pool<'a>);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.board().ended = true;
        self.0.changed.notify_all();
    }
}
