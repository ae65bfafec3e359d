//! Makes new puzzles on other threads, and hands them out in order.

use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::{fmt, vec};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::fill::fill;
use super::oracle::Oracle;
use super::shape::USUAL_SIDE;
use super::thinning::{Draft, Thinner};
use super::{Grid, Shape};
use crate::api::Series;
use crate::search::WATCH_INTERVAL;
use crate::threads::{self, OrderedMap, lock};
use crate::{CancelToken, Stats, Stop};

/// How many lots each thread may make ahead of the one that is awaited.
const LOTS_AHEAD: usize = 8;

/// The bounds on how many drafts in a row may miss their grade.
const MIN_TRIES: u64 = 100;
const MAX_TRIES: u64 = 10_000;

/// How many puzzles to make together. The oracle's lanes run empty at the end of each round, which
/// takes thousands of queries to repay. On larger grids they gain too little. Deduction needs no
/// lanes, and its lots only spare the threads some messages.
fn largest_lot(thinner: &Thinner) -> u64 {
    let is_deduced = thinner.demands.deduced_grade().is_some();
    match thinner.rules().shape.side() {
        13.. => 1,
        _ if is_deduced => 16,
        10..=12 => 512,
        _ => 4096,
    }
}

/// After how many misses in a row a grade is given up. A draft's time grows as the square of its
/// cells, so beyond 9x9 this takes about as long at any side.
fn max_misses(shape: Shape) -> u64 {
    let times_larger = shape.cell_count().div_ceil(USUAL_SIDE * USUAL_SIDE) as u64;
    (MAX_TRIES / times_larger.pow(2)).max(MIN_TRIES)
}

/// New puzzles, from [`Generator::puzzles`](super::Generator::puzzles).
///
/// If it is stopped, it yields one `Err` and then ends. Dropping it ends its threads.
#[must_use = "dropping it ends the work"]
pub struct Puzzles {
    request: Arc<Request>,
    series: Series,
    workers: CancelToken,
    /// `None` once it has ended.
    source: Option<LotSource>,
    /// What is left of the last lot.
    ready: vec::IntoIter<Option<NewPuzzle>>,
    given: u64,
    /// The number of drafts in all lots so far.
    drafted: u64,
    /// How many drafts have missed the grade since the last puzzle.
    misses: u64,
    solution: Option<Grid>,
    unfinished: Option<Grid>,
}

/// Where the lots come from, in order.
enum LotSource {
    Workers(Receiver<Lot>),
    /// No thread could start, so each lot is made when it is asked for.
    Caller(Box<Oracle>),
}

/// What is to be made. The workers share it.
struct Request {
    thinner: Thinner,
    seed: u64,
    puzzle_count: u64,
    lot_size: u64,
    orbits_tried: AtomicU64,
}

/// Puzzles that were made together.
struct Lot {
    /// An entry for each draft, which is `None` if it missed the grade. There are no entries if
    /// the grid has no solution.
    puzzles: Vec<Option<NewPuzzle>>,
    /// After a stop, the puzzles may have clues to spare.
    stop: Option<Stop>,
    stats: Stats,
}

struct NewPuzzle {
    puzzle: Grid,
    solution: Grid,
}

impl Puzzles {
    pub(super) fn start(thinner: Thinner, series: Series, seed: u64, puzzle_count: u64) -> Self {
        let thread_count = (series.settings().threads as u64).min(puzzle_count).max(1);
        let lot_size = puzzle_count.div_ceil(thread_count).clamp(1, largest_lot(&thinner));
        let orbits_tried = AtomicU64::new(0);
        let request = Arc::new(Request { thinner, seed, puzzle_count, lot_size, orbits_tried });
        let workers = CancelToken::new();
        let (sender, lots) = mpsc::sync_channel(thread_count as usize);
        let make_all = {
            let request = Arc::clone(&request);
            let series = series.for_worker(workers.clone());
            move || request.make_all(thread_count as usize, &series, &sender)
        };
        let source = match threads::builder().and_then(|thread| thread.spawn(make_all).ok()) {
            Some(_) => LotSource::Workers(lots),
            None => {
                LotSource::Caller(Box::new(Oracle::new(request.thinner.rules(), series.sibling())))
            }
        };
        Self {
            request,
            series,
            workers,
            source: Some(source),
            ready: vec::IntoIter::default(),
            given: 0,
            drafted: 0,
            misses: 0,
            solution: None,
            unfinished: None,
        }
    }

    /// After a stop, the next puzzle as far as it had come, if it was begun. It has one solution,
    /// and any grade that was asked for, but may have clues to spare. The last clues of a 25x25
    /// grid can take hours.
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

    /// The solution of the last puzzle, or after a stop that of the [unfinished](Self::unfinished).
    pub fn solution(&self) -> Option<&Grid> {
        self.solution.as_ref()
    }

    /// Whether the puzzles ended early because none of the
    /// [difficulty](super::Generator::difficulty) turned up. That does not prove that there is
    /// none.
    ///
    /// ```
    /// use gavotte::sudoku::{Generator, Grade, Variant};
    ///
    /// let generator = Generator::new(&Variant::new().empty_grid(None)?).clues(80);
    /// let mut puzzles = generator.difficulty(Grade::Easy).puzzles(1)?;
    /// assert!(puzzles.next().is_none() && puzzles.gave_up());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gave_up(&self) -> bool {
        self.misses >= max_misses(self.request.thinner.rules().shape)
    }

    /// What the searches have done so far.
    pub fn stats(&self) -> Stats {
        self.series.stats
    }

    /// Makes the next lot ready, or ends if there is none.
    fn take_lot(&mut self, mut source: LotSource) -> Result<(), Stop> {
        let lot = match &mut source {
            LotSource::Workers(lots) => self.wait_for_lot(lots),
            LotSource::Caller(oracle) => self.request.make_lot(self.drafted, oracle),
        };
        self.series.stats.merge(&lot.stats);
        if let Some(stop) = lot.stop {
            self.series.stats = self.series.stats.stopped();
            let next = lot.puzzles.into_iter().flatten().next();
            self.unfinished = next.as_ref().map(|next| next.puzzle.clone());
            self.solution = next.map(|next| next.solution);
            return Err(stop);
        }
        if lot.puzzles.is_empty() {
            self.end();
            return Ok(());
        }
        self.drafted += lot.puzzles.len() as u64;
        self.ready = lot.puzzles.into_iter();
        self.source = Some(source);
        Ok(())
    }

    fn end(&mut self) {
        self.workers.cancel();
        self.source = None;
    }

    fn fraction_done(&self) -> f64 {
        let Request { thinner, puzzle_count, orbits_tried, .. } = &*self.request;
        // Nothing tells how many drafts a grade will take.
        let puzzles_done = if thinner.demands.grade.is_some() {
            self.given as f64
        } else {
            orbits_tried.load(Relaxed) as f64 / thinner.orbit_count().max(1) as f64
        };
        puzzles_done / *puzzle_count as f64
    }

    fn wait_for_lot(&mut self, lots: &Receiver<Lot>) -> Lot {
        loop {
            if let Err(stop) = self.series.check(self.fraction_done(), self.given) {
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
        while self.given < self.request.puzzle_count && !self.gave_up() {
            match self.ready.next() {
                Some(Some(NewPuzzle { puzzle, solution })) => {
                    self.given += 1;
                    self.misses = 0;
                    self.solution = Some(solution);
                    if self.given == self.request.puzzle_count {
                        self.end();
                    }
                    return Some(Ok(puzzle));
                }
                Some(None) => self.misses += 1,
                None => {
                    let source = self.source.take()?;
                    if let Err(stop) = self.take_lot(source) {
                        return Some(Err(stop));
                    }
                }
            }
        }
        self.end();
        None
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

impl Request {
    /// With a grade, drafts are made until the iterator has enough.
    fn draft_count(&self) -> u64 {
        if self.thinner.demands.grade.is_some() { u64::MAX } else { self.puzzle_count }
    }

    /// Makes the lots on `thread_count` threads and sends them in order, until `series` is stopped.
    fn make_all(&self, thread_count: usize, series: &Series, lots: &SyncSender<Lot>) {
        let firsts = (0..self.draft_count()).step_by(self.lot_size as usize);
        let firsts = firsts.take_while(|_| series.settings().limits.reached().is_none());
        // An oracle keeps what it has learned of the rules, so it serves lot after lot.
        let idle_oracles = Mutex::new(Vec::new());
        let make = |first| {
            let idle = lock(&idle_oracles).pop();
            let mut oracle =
                idle.unwrap_or_else(|| Oracle::new(self.thinner.rules(), series.sibling()));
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

    /// Makes the lot that starts with draft number `first`.
    fn make_lot(&self, first: u64, oracle: &mut Oracle) -> Lot {
        let numbers = first..first.saturating_add(self.lot_size).min(self.draft_count());
        let mut drafts = Vec::new();
        let mut solutions = Vec::new();
        let stop = self.make_drafts(numbers, &mut drafts, &mut solutions, oracle).err();
        let finish = |(draft, solution)| {
            let puzzle = self.thinner.puzzle(draft);
            let grade = self.thinner.demands.grade;
            let has_grade = grade.is_none_or(|grade| grade == puzzle.grade_if_unique());
            has_grade.then_some(NewPuzzle { puzzle, solution })
        };
        let puzzles = drafts.iter().zip(solutions).map(finish).collect();
        Lot { puzzles, stop, stats: std::mem::take(&mut oracle.series.stats) }
    }

    /// A draft depends on the seed and its number alone, and not on its lot.
    fn make_drafts(
        &self,
        numbers: Range<u64>,
        drafts: &mut Vec<Draft>,
        solutions: &mut Vec<Grid>,
        oracle: &mut Oracle,
    ) -> Result<(), Stop> {
        let thinner = &self.thinner;
        for number in numbers {
            oracle.series.check(0.0, 0)?;
            let seed = xxh3_64_with_seed(&number.to_le_bytes(), self.seed);
            let mut random = fastrand::Rng::with_seed(seed);
            let Some(cells) = fill(thinner.rules(), &thinner.open, oracle, &mut random)? else {
                return Ok(());
            };
            solutions.push(thinner.grid(&cells));
            drafts.push(thinner.draft(cells, &mut random));
        }
        thinner.thin(drafts, oracle, |oracle, tried| {
            self.orbits_tried.fetch_add(tried as u64, Relaxed);
            oracle.series.check(0.0, 0)
        })
    }
}
