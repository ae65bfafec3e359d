//! Makes new puzzles on other threads, and hands them out in order.

use std::collections::BTreeMap;
use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::{fmt, vec};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Grid;
use super::fill::fill;
use super::oracle::Oracle;
use super::thinning::{Brief, Draft};
use crate::api::Series;
use crate::search::WATCH_INTERVAL;
use crate::{CancelToken, Stats, Stop};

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
    /// Taken when it ends.
    lots: Option<Receiver<Lot>>,
    /// The lots that came before their turn, by their first number.
    early: BTreeMap<u64, Lot>,
    ready: vec::IntoIter<Grid>,
    given: u64,
    unfinished: Option<Grid>,
}

/// What the workers share.
struct Order {
    brief: Brief,
    seed: u64,
    number: u64,
    lot_size: u64,
    lots_begun: AtomicU64,
    steps_done: AtomicU64,
}

struct Lot {
    first: u64,
    /// None at all if the grid has no solution.
    puzzles: Vec<Grid>,
    stats: Stats,
}

impl Puzzles {
    pub(super) fn start(brief: Brief, series: Series, seed: u64, number: u64) -> Self {
        let threads = (series.settings().threads as u64).min(number);
        let lot_size = number.div_ceil(threads.max(1)).min(largest_lot(brief.rules().shape.side()));
        let (lots_begun, steps_done) = Default::default();
        let order = Arc::new(Order { brief, seed, number, lot_size, lots_begun, steps_done });
        let (workers, (sender, lots)) = (CancelToken::new(), mpsc::sync_channel(threads as usize));
        for _ in 0..threads {
            let (order, sender) = (order.clone(), sender.clone());
            let series = series.for_worker(workers.clone());
            std::thread::spawn(move || order.work(series, &sender));
        }
        let (early, ready) = Default::default();
        Self { order, series, workers, lots: Some(lots), early, ready, given: 0, unfinished: None }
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

    fn wait_for_lot(&mut self, lots: &Receiver<Lot>) -> Result<Lot, Stop> {
        loop {
            let steps = self.order.number as f64 * self.order.brief.steps().max(1) as f64;
            self.series.check(self.order.steps_done.load(Relaxed) as f64 / steps, self.given)?;
            if let Some(lot) = self.early.remove(&self.given) {
                return Ok(lot);
            }
            match lots.recv_timeout(WATCH_INTERVAL) {
                Ok(lot) => self.take(lot),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a thread of the generator failed"),
            }
        }
    }

    fn take(&mut self, lot: Lot) {
        self.series.stats.merge(&lot.stats);
        self.early.insert(lot.first, lot);
    }
}

impl Iterator for Puzzles {
    type Item = Result<Grid, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 && self.given < self.order.number {
            let lots = self.lots.take()?;
            match self.wait_for_lot(&lots) {
                Ok(lot) if lot.puzzles.is_empty() => self.workers.cancel(),
                Ok(lot) => (self.ready, self.lots) = (lot.puzzles.into_iter(), Some(lots)),
                Err(stop) => {
                    self.workers.cancel();
                    lots.iter().for_each(|lot| self.take(lot));
                    let next = self.early.remove(&self.given);
                    self.unfinished = next.and_then(|lot| lot.puzzles.into_iter().next());
                    return Some(Err(stop));
                }
            }
        }
        self.ready.next().inspect(|_| self.given += 1).map(Ok)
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
    fn work(&self, series: Series, lots: &SyncSender<Lot>) {
        let mut oracle = Oracle::new(self.brief.rules(), series);
        loop {
            let first = self.lots_begun.fetch_add(1, Relaxed).saturating_mul(self.lot_size);
            let numbers = first..first.saturating_add(self.lot_size).min(self.number);
            if numbers.is_empty() {
                return;
            }
            let mut drafts = Vec::new();
            let is_stopped = self.make(numbers, &mut drafts, &mut oracle).is_err();
            let puzzles = drafts.iter().map(|draft| self.brief.puzzle(draft)).collect();
            let stats = std::mem::take(&mut oracle.series.stats);
            if lots.send(Lot { first, puzzles, stats }).is_err() || is_stopped || drafts.is_empty()
            {
                return;
            }
        }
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
