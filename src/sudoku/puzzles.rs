//! Makes new puzzles on other threads, and hands them out in order.

use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::{fmt, vec};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Grid;
use super::fill::fill;
use super::oracle::Oracle;
use super::thinning::{Brief, Draft};
use crate::api::Series;
use crate::search::WATCH_INTERVAL;
use crate::threads::{self, OrderedMap, lock};
use crate::{CancelToken, Stats, Stop};

/// How many lots each thread may make ahead of the one that is awaited.
const LOTS_AHEAD: usize = 8;

/// How many puzzles to make in step. The oracle's lanes run empty at the end of each step, which
/// takes thousands of queries to repay. On larger grids they gain too little.
fn largest_lot(side: usize) -> u64 {
    match side {
        ..=9 => 4096,
        10..=12 => 512,
        _ => 1,
    }
}

/// New puzzles, from [`Generator::puzzles`](super::Generator::puzzles).
///
/// If it is stopped, it yields one `Err` and then ends. Dropping it ends its threads.
#[must_use = "dropping it ends the work"]
pub struct Puzzles {
    order: Arc<Order>,
    series: Series,
    workers: CancelToken,
    /// `None` once it has ended.
    supply: Option<Supply>,
    ready: vec::IntoIter<Grid>,
    given: u64,
    unfinished: Option<Grid>,
}

/// Where the lots come from, in order.
enum Supply {
    Workers(Receiver<Lot>),
    /// No thread could start, so each lot is made when it is asked for.
    Caller(Box<Oracle>),
}

/// What is to be made. The workers share it.
struct Order {
    brief: Brief,
    seed: u64,
    number: u64,
    lot_size: u64,
    steps_done: AtomicU64,
}

/// Puzzles that were made in step.
struct Lot {
    /// None at all if the grid has no solution.
    puzzles: Vec<Grid>,
    /// After a stop, the puzzles may have clues to spare.
    stop: Option<Stop>,
    stats: Stats,
}

impl Puzzles {
    pub(super) fn start(brief: Brief, series: Series, seed: u64, number: u64) -> Self {
        let thread_count = (series.settings().threads as u64).min(number).max(1);
        let lot_size =
            number.div_ceil(thread_count).clamp(1, largest_lot(brief.rules().shape.side()));
        let order =
            Arc::new(Order { brief, seed, number, lot_size, steps_done: AtomicU64::new(0) });
        let workers = CancelToken::new();
        let (sender, lots) = mpsc::sync_channel(thread_count as usize);
        let make_all = {
            let order = Arc::clone(&order);
            let series = series.for_worker(workers.clone());
            move || order.make_all(thread_count as usize, &series, &sender)
        };
        let supply = match threads::builder().and_then(|thread| thread.spawn(make_all).ok()) {
            Some(_) => Supply::Workers(lots),
            None => Supply::Caller(Box::new(Oracle::new(order.brief.rules(), series.sibling()))),
        };
        Self {
            order,
            series,
            workers,
            supply: Some(supply),
            ready: vec::IntoIter::default(),
            given: 0,
            unfinished: None,
        }
    }

    /// After a stop, the next puzzle as far as it had come, if it was begun. It has one solution,
    /// but may have clues to spare. The last clues of a 25x25 grid can take hours.
    ///
    /// ```
    /// use std::time::Duration;
    /// use gavotte::sudoku::{Generator, Grid, Shape};
    ///
    /// let generator = Generator::new(&Grid::new(Shape::with_side(25)?, vec![0; 625])?);
    /// let limit = Duration::from_millis(50);
    /// let mut puzzles = generator.search(|search| search.time_limit(limit)).puzzles(1)?;
    /// assert!(puzzles.next().unwrap().is_err());
    /// println!("{:?} after {} nodes", puzzles.unfinished(), puzzles.stats().nodes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unfinished(&self) -> Option<&Grid> {
        self.unfinished.as_ref()
    }

    /// What the searches have done so far.
    pub fn stats(&self) -> Stats {
        self.series.stats
    }

    fn wait_for_lot(&mut self, lots: &Receiver<Lot>) -> Lot {
        let all_steps = self.order.number as f64 * self.order.brief.steps().max(1) as f64;
        loop {
            let fraction_done = self.order.steps_done.load(Relaxed) as f64 / all_steps;
            if let Err(stop) = self.series.check(fraction_done, self.given) {
                return self.stop_workers(lots, stop);
            }
            match lots.recv_timeout(WATCH_INTERVAL) {
                Ok(lot) => return lot,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a thread of the generator failed"),
            }
        }
    }

    /// Ends the workers. Returns the next lot as far as it had come, with the statistics of all.
    fn stop_workers(&self, lots: &Receiver<Lot>, stop: Stop) -> Lot {
        self.workers.cancel();
        let mut stats = Stats::default();
        let mut next_puzzles = None;
        for lot in lots {
            stats.merge(&lot.stats);
            next_puzzles.get_or_insert(lot.puzzles);
        }
        Lot { puzzles: next_puzzles.unwrap_or_default(), stop: Some(stop), stats }
    }
}

impl Iterator for Puzzles {
    type Item = Result<Grid, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 && self.given < self.order.number {
            let mut supply = self.supply.take()?;
            let lot = match &mut supply {
                Supply::Workers(lots) => self.wait_for_lot(lots),
                Supply::Caller(oracle) => self.order.make_lot(self.given, oracle),
            };
            self.series.stats.merge(&lot.stats);
            if let Some(stop) = lot.stop {
                self.series.stats = self.series.stats.stopped();
                self.unfinished = lot.puzzles.into_iter().next();
                return Some(Err(stop));
            }
            if lot.puzzles.is_empty() {
                self.workers.cancel();
                return None;
            }
            self.ready = lot.puzzles.into_iter();
            self.supply = Some(supply);
        }
        let puzzle = self.ready.next()?;
        self.given += 1;
        Some(Ok(puzzle))
    }
}

impl FusedIterator for Puzzles {}

impl Drop for Puzzles {
    fn drop(&mut self) {
        self.workers.cancel();
    }
}

impl fmt::Debug for Puzzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzles").field("given", &self.given).finish_non_exhaustive()
    }
}

impl Order {
    /// Makes the lots on `thread_count` threads and sends them in order, until `series` is stopped.
    fn make_all(&self, thread_count: usize, series: &Series, lots: &SyncSender<Lot>) {
        let firsts = (0..self.number).step_by(self.lot_size as usize);
        let firsts = firsts.take_while(|_| series.settings().limits.reached().is_none());
        // An oracle keeps what it has learned of the rules, so it serves lot after lot.
        let idle_oracles = Mutex::new(Vec::new());
        let make = |first| {
            let idle = lock(&idle_oracles).pop();
            let mut oracle =
                idle.unwrap_or_else(|| Oracle::new(self.brief.rules(), series.sibling()));
            let lot = self.make_lot(first, &mut oracle);
            lock(&idle_oracles).push(oracle);
            lot
        };
        // This thread can be the only worker itself.
        let workers = if thread_count > 1 { thread_count } else { 0 };
        let map = OrderedMap { workers, window: thread_count * LOTS_AHEAD, tick: &|| () };
        // Sending fails only after the iterator has ended, and it then stops the series.
        map.run(|push| firsts.for_each(|first| push(first, 1)), make, |lot| _ = lots.send(lot));
    }

    /// Makes the lot that starts with puzzle number `first`.
    fn make_lot(&self, first: u64, oracle: &mut Oracle) -> Lot {
        let numbers = first..first.saturating_add(self.lot_size).min(self.number);
        let mut drafts = Vec::new();
        let stop = self.make(numbers, &mut drafts, oracle).err();
        let puzzles = drafts.iter().map(|draft| self.brief.puzzle(draft)).collect();
        Lot { puzzles, stop, stats: std::mem::take(&mut oracle.series.stats) }
    }

    /// A puzzle depends on the seed and its number alone, and not on its lot.
    fn make(
        &self,
        numbers: Range<u64>,
        drafts: &mut Vec<Draft>,
        oracle: &mut Oracle,
    ) -> Result<(), Stop> {
        for number in numbers {
            oracle.series.check(0.0, 0)?;
            let seed = xxh3_64_with_seed(&number.to_le_bytes(), self.seed);
            let mut random = fastrand::Rng::with_seed(seed);
            let Some(cells) = fill(self.brief.rules(), &self.brief.open, oracle, &mut random)?
            else {
                return Ok(());
            };
            drafts.push(self.brief.draft(cells, &mut random));
        }
        self.brief.thin(drafts, oracle, |oracle, steps| {
            self.steps_done.fetch_add(steps as u64, Relaxed);
            oracle.series.check(0.0, 0)
        })
    }
}
