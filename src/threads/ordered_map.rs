//! Works on a stream with many threads, and passes the results on in order.
//!
//! A parallel iterator would read ahead without bound behind a slow item, and would hold finished
//! results back while it waits for input.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{builder, lock};

const TICK_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct OrderedMap<'a> {
    /// The most threads to start. With none, or if none can start, the caller does the work.
    pub(crate) workers: usize,
    /// The feed has to wait once the items that are not yet passed on weigh this much.
    pub(crate) window: usize,
    /// Called many times a second, on the calling thread, while that waits for the workers.
    pub(crate) tick: &'a dyn Fn(),
}

impl OrderedMap<'_> {
    /// Runs `feed` on this thread, with a function that takes an item and its weight. The workers
    /// call `work` on each item, and `pass_on` on the results, one at a time and in the items'
    /// order. No thread starts before the first item.
    pub(crate) fn run<T: Send, U: Send>(
        &self,
        feed: impl FnOnce(&dyn Fn(T, usize)),
        work: impl Fn(T) -> U + Sync,
        pass_on: impl Fn(U) + Sync,
    ) {
        let queue = Queue::new();
        std::thread::scope(|scope| {
            let _closer = CloseOnDrop(&queue);
            let spawn = || builder()?.spawn_scoped(scope, || queue.serve(&work, &pass_on)).ok();
            let started = LazyCell::new(|| std::iter::from_fn(spawn).take(self.workers).count());
            feed(&|item, weight| {
                if *started == 0 {
                    pass_on(work(item));
                    (self.tick)();
                } else if queue.push(item, weight) >= self.window {
                    // Waiting for a quarter of the window saves being woken for every item.
                    queue.wait_for_weight(self.window / 4 * 3, self.tick);
                }
            });
            queue.wait_for_weight(0, self.tick);
        });
    }
}

struct Queue<T, U> {
    state: Mutex<State<T, U>>,
    has_items: Condvar,
    is_light: Condvar,
}

struct State<T, U> {
    waiting: VecDeque<T>,
    /// A place for each item that a worker has taken, from the next to be passed on.
    results: VecDeque<Option<U>>,
    passed_on: usize,
    /// The weight of each item that is not yet passed on.
    weights: VecDeque<usize>,
    total_weight: usize,
    is_passing_on: bool,
    /// A notification is a system call, so none is sent unless somebody waits.
    idle_workers: usize,
    /// The total weight at which the feed wants to be woken, if it waits.
    awaited_weight: Option<usize>,
    /// No more items will be taken: the feed has ended, or a thread has panicked.
    is_closed: bool,
}

impl<T, U> Queue<T, U> {
    fn new() -> Self {
        let state = State {
            waiting: VecDeque::new(),
            results: VecDeque::new(),
            passed_on: 0,
            weights: VecDeque::new(),
            total_weight: 0,
            is_passing_on: false,
            idle_workers: 0,
            awaited_weight: None,
            is_closed: false,
        };
        Self { state: Mutex::new(state), has_items: Condvar::new(), is_light: Condvar::new() }
    }

    /// Adds an item, and returns the weight of all that are not yet passed on.
    fn push(&self, item: T, weight: usize) -> usize {
        debug_assert!(weight > 0, "an empty queue is known by its weight");
        let mut state = lock(&self.state);
        state.waiting.push_back(item);
        state.weights.push_back(weight);
        state.total_weight += weight;
        if state.idle_workers > 0 {
            self.has_items.notify_one();
        }
        state.total_weight
    }

    /// Waits until the items that are not yet passed on weigh at most `weight`.
    fn wait_for_weight(&self, weight: usize, tick: &dyn Fn()) {
        let mut state = lock(&self.state);
        while state.total_weight > weight {
            assert!(!state.is_closed, "a worker has panicked");
            state.awaited_weight = Some(weight);
            drop(self.is_light.wait_timeout(state, TICK_INTERVAL));
            tick();
            state = lock(&self.state);
        }
    }

    /// The whole life of a worker.
    fn serve(&self, work: impl Fn(T) -> U, pass_on: impl Fn(U)) {
        let _closer = CloseOnDrop(self);
        let mut state = lock(&self.state);
        while !state.is_closed {
            if let Some(item) = state.waiting.pop_front() {
                let index = state.passed_on + state.results.len();
                state.results.push_back(None);
                drop(state);
                let result = work(item);
                state = lock(&self.state);
                let place = index - state.passed_on;
                state.results[place] = Some(result);
                state = self.pass_on_ready(state, &pass_on);
            } else {
                state.idle_workers += 1;
                state = self.has_items.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.idle_workers -= 1;
            }
        }
    }

    /// Passes on the results whose turn has come, unless another worker is doing so. It lets go of
    /// the lock for each.
    fn pass_on_ready<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<T, U>>,
        pass_on: impl Fn(U),
    ) -> MutexGuard<'a, State<T, U>> {
        while !state.is_passing_on
            && let Some(result) = state.results.front_mut().and_then(Option::take)
        {
            state.results.pop_front();
            state.passed_on += 1;
            state.total_weight -= state.weights.pop_front().expect("each item has a weight");
            state.is_passing_on = true;
            if state.awaited_weight.is_some_and(|awaited| state.total_weight <= awaited) {
                state.awaited_weight = None;
                self.is_light.notify_one();
            }
            drop(state);
            pass_on(result);
            state = lock(&self.state);
            state.is_passing_on = false;
        }
        state
    }
}

/// Ends the workers when any thread leaves, so that none waits for ever for one that has panicked.
struct CloseOnDrop<'a, T, U>(&'a Queue<T, U>);

impl<T, U> Drop for CloseOnDrop<'_, T, U> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.is_closed = true;
        if state.idle_workers > 0 {
            self.0.has_items.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

    use super::*;

    const WINDOW: usize = 4096;

    #[test]
    fn results_keep_their_order_and_reading_stays_within_the_window() {
        let read = AtomicUsize::new(0);
        let passed_on = AtomicUsize::new(0);
        let items = (0..5 * WINDOW).inspect(|_| _ = read.fetch_add(1, SeqCst));
        let work = |item| {
            // The first item outlasts the reading of a whole window.
            while item == 0 && read.load(SeqCst) < WINDOW {
                std::thread::yield_now();
            }
            item
        };
        let feed = |push: &dyn Fn(usize, usize)| items.for_each(|item| push(item, 2));
        OrderedMap { workers: 3, window: 2 * WINDOW, tick: &|| () }.run(feed, work, |item| {
            assert_eq!(item, passed_on.fetch_add(1, SeqCst));
            assert!(read.load(SeqCst) <= item + WINDOW + 2);
        });
        assert_eq!(passed_on.into_inner(), 5 * WINDOW);
    }

    #[test]
    fn the_caller_ticks_while_a_worker_is_busy() {
        let has_ticked = AtomicBool::new(false);
        let work = |()| {
            while !has_ticked.load(SeqCst) {
                std::thread::yield_now();
            }
        };
        let map =
            OrderedMap { workers: 1, window: WINDOW, tick: &|| has_ticked.store(true, SeqCst) };
        map.run(|push| push((), 1), work, |()| ());
        assert!(has_ticked.load(SeqCst));
    }

    #[test]
    #[should_panic = "a worker has panicked"]
    fn a_panic_of_a_worker_reaches_the_caller() {
        let map = OrderedMap { workers: 2, window: 8, tick: &|| () };
        map.run(
            |push| (0..1000).for_each(|item| push(item, 1)),
            |item: u64| assert_ne!(item, 20),
            |()| (),
        );
    }
}
