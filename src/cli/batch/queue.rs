//! Works on a stream with many threads, and passes the results on in order.
//!
//! A parallel iterator would read ahead without bound behind a slow item, and would hold finished
//! results back while it waits for input.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::cli::console::lock;

pub(super) struct Queue<T, U> {
    state: Mutex<State<T, U>>,
    has_items: Condvar,
    has_room: Condvar,
    /// The most weight that has been read and not yet passed on.
    window: usize,
}

struct State<T, U> {
    waiting: VecDeque<T>,
    /// A place for each item that a worker has taken, from the next to be passed on.
    results: VecDeque<Option<U>>,
    passed_on: usize,
    /// That of each item that is not yet passed on, and their sum.
    weights: VecDeque<usize>,
    weight: usize,
    is_passing_on: bool,
    /// A notification is a system call, so none is sent unless somebody waits.
    idle_workers: usize,
    reader_waits: bool,
    input_ended: bool,
}

impl<T: Send, U: Send> Queue<T, U> {
    /// Runs `feed` on this thread. For each item that it gives, with its weight, calls `work` and
    /// then `pass_on` on the others. They start with the first item.
    pub(super) fn map_in_order(
        (threads, window): (usize, usize),
        feed: impl FnOnce(&dyn Fn(T, usize)),
        work: impl Fn(T) -> U + Sync,
        pass_on: impl Fn(U) + Sync,
    ) {
        let queue = Self {
            state: Mutex::new(State {
                waiting: VecDeque::new(),
                results: VecDeque::new(),
                passed_on: 0,
                weights: VecDeque::new(),
                weight: 0,
                is_passing_on: false,
                idle_workers: 0,
                reader_waits: false,
                input_ended: false,
            }),
            has_items: Condvar::new(),
            has_room: Condvar::new(),
            window,
        };
        std::thread::scope(|scope| {
            let _guard = ExitOnPanic;
            let hire = || {
                let serve = || queue.serve(&work, &pass_on);
                std::thread::Builder::new().spawn_scoped(scope, serve).ok()
            };
            let workers = LazyCell::new(|| std::iter::from_fn(hire).take(threads).count());
            feed(&|item, weight| match *workers {
                // A system that has no threads to give still gets its answers.
                0 => pass_on(work(item)),
                _ => queue.push(item, weight),
            });
            lock(&queue.state).input_ended = true;
            queue.has_items.notify_all();
        });
    }

    fn push(&self, item: T, weight: usize) {
        let mut state = lock(&self.state);
        state.waiting.push_back(item);
        state.weights.push_back(weight);
        state.weight += weight;
        if state.idle_workers > 0 {
            self.has_items.notify_one();
        }
        while state.weight >= self.window {
            state.reader_waits = true;
            state = wait(&self.has_room, state);
        }
    }

    fn serve(&self, work: impl Fn(T) -> U, pass_on: impl Fn(U)) {
        let _guard = ExitOnPanic;
        let mut state = lock(&self.state);
        loop {
            if let Some(item) = state.waiting.pop_front() {
                let index = state.passed_on + state.results.len();
                state.results.push_back(None);
                drop(state);
                let result = work(item);
                state = lock(&self.state);
                let place = index - state.passed_on;
                state.results[place] = Some(result);
                state = self.pass_on_ready(state, &pass_on);
            } else if state.input_ended {
                return;
            } else {
                state.idle_workers += 1;
                state = wait(&self.has_items, state);
                state.idle_workers -= 1;
            }
        }
    }

    /// One worker at a time passes results on, and lets go of the lock while it does.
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
            state.weight -= state.weights.pop_front().unwrap_or(0);
            state.is_passing_on = true;
            if state.weight <= self.window / 4 * 3 && std::mem::take(&mut state.reader_waits) {
                self.has_room.notify_one();
            }
            drop(state);
            pass_on(result);
            state = lock(&self.state);
            state.is_passing_on = false;
        }
        state
    }
}

fn wait<'a, T>(condition: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    condition.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

/// The other threads would wait for ever for one that has panicked.
struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            std::process::abort();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    const WINDOW: usize = 4096;

    #[test]
    fn results_keep_their_order_and_reading_stays_within_the_window() {
        let (read, passed_on) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let items = (0..5 * WINDOW).inspect(|_| _ = read.fetch_add(1, SeqCst));
        let work = |item| {
            // The first item outlasts the reading of a whole window.
            while item == 0 && read.load(SeqCst) < WINDOW {
                std::thread::yield_now();
            }
            item
        };
        let feed = |push: &dyn Fn(usize, usize)| items.for_each(|item| push(item, 2));
        Queue::map_in_order((3, 2 * WINDOW), feed, work, |item| {
            assert_eq!(item, passed_on.fetch_add(1, SeqCst));
            assert!(read.load(SeqCst) <= item + WINDOW + 2);
        });
        assert_eq!(passed_on.into_inner(), 5 * WINDOW);
    }
}
