//! Runs one search on many threads, handing work over as they run dry.
//!
//! Between slices each worker posts what it has found and what it has left on one board, under
//! one lock. So the board is at all times a true account of the search, fit for a checkpoint.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Frontier, Pause, Settings, Stop, Ticker, Visitor, Walk};
use crate::engine::Tree;
use crate::threads::lock;

/// A search that ends within this number of slices starts no threads.
pub(crate) const SOLO_SLICES: u32 = 10;
pub(crate) const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// A slice is longer by its own length for each such amount of work that posting a frontier takes.
const FRONTIER_WORK_PER_SLICE: u64 = 50_000;

/// One thread's part in a search.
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
            fraction_at_start: work.iter().map(Frontier::fraction).sum(),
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
        // A limit that came with the last slice has stopped nothing.
        stop: if board.is_empty() { None } else { board.stop },
        nodes: board.nodes,
        work: board.work,
    }
}

/// What all threads know of the search.
#[derive(Default)]
struct Board {
    /// The work that no worker has.
    waiting: Vec<Frontier>,
    /// What each worker had left when it last reported.
    held: Vec<Option<Frontier>>,
    /// The number of workers that are waiting for work.
    idle: usize,
    nodes: u64,
    work: u64,
    stop: Option<Stop>,
    ended: bool,
    fraction_at_start: f64,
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

    fn is_over(&self) -> bool {
        self.ended || self.is_empty()
    }

    /// Checks what must hold whenever a worker has posted its frontier.
    fn check_invariants(&self) {
        assert!(self.idle < self.held.len(), "the worker that posts is counted as idle");
        assert!(self.stop.is_none() || self.ended, "a stopped search goes on");
        let fraction_left: f64 = self.frontiers().map(Frontier::fraction).sum();
        let has_grown = fraction_left > self.fraction_at_start * (1.0 + 1e-6);
        assert!(!has_grown, "some work is on the board twice");
    }
}

struct Pool<'a> {
    settings: &'a Settings,
    board: Mutex<Board>,
    changed: Condvar,
}

impl Pool<'_> {
    fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    /// Runs `lead` on this thread, and a hired worker on each of the others.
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
        if board.is_over() {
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
        let mut board = self.board();
        if board.is_over() {
            return false;
        }
        if board.held[seat].is_some() {
            drop(board);
        } else if let Some(mut frontier) = board.waiting.pop() {
            board.waiting.extend(frontier.keep_tip());
            board.held[seat] = Some(frontier.clone());
            drop(board);
            worker.walk.start(frontier);
        } else {
            self.wait_for_work(board);
            return true;
        }
        self.run_slice(seat, worker);
        if worker.visitor.between_slices(&mut worker.walk.tree).is_break() {
            self.board().ended = true;
        }
        true
    }

    fn wait_for_work(&self, mut board: MutexGuard<'_, Board>) {
        board.idle += 1;
        let woken = self.changed.wait_timeout(board, WATCH_INTERVAL);
        let (mut board, _) = woken.unwrap_or_else(PoisonError::into_inner);
        board.idle -= 1;
    }

    /// Walks on for one slice, and posts what was found together with what is left.
    fn run_slice<T: Tree, V: Visitor<T>>(&self, seat: usize, worker: &mut Worker<T, V>) {
        let Worker { walk, visitor } = worker;
        let nodes_before = walk.nodes();
        let work_before = walk.tree.work();
        let slices = 1 + walk.frontier_work() / FRONTIER_WORK_PER_SLICE;
        let pause = walk.run(visitor, slices * self.settings.slice);

        let mut board = self.board();
        let nodes = walk.nodes() - nodes_before;
        board.nodes += nodes;
        board.work += walk.tree.work() - work_before;
        board.ended |= visitor.report(nodes).is_break();
        let is_work_wanted = board.idle > board.waiting.len();
        if is_work_wanted && pause != Pause::Finished {
            board.waiting.extend(walk.give_away());
        }
        board.held[seat] = walk.frontier();
        visitor.survey(|| board.frontiers().map(Frontier::fraction).sum());
        if !board.is_over() {
            board.stop = self.settings.limits.reached();
            board.ended = board.stop.is_some();
        }
        if cfg!(debug_assertions) {
            board.check_invariants();
        }
        if board.idle > 0 && !board.waiting.is_empty() {
            self.changed.notify_one();
        }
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
