//! Lists of grids, at full speed.
//!
//! | Grids | First go to |
//! |---|---|
//! | 16x16 with the usual rules | the [`kernel`], one at a time |
//! | many in a row with the same rules, up to 16x16 | the bitsliced engine, as queries on the empty grid |
//!
//! Any other, and any that these give up, is searched as its own [`Encoding`].

mod kernel;
mod queries;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use self::queries::GridQueries;
use super::rules::Rules;
use super::{Encoding, Grid};
use crate::api::{Fanout, MANY_QUERIES};
use crate::engine::{Compiled, Want};
use crate::search::MethodId;
use crate::simd::Cpu;
use crate::threads::lock;
use crate::{Count, Error, Outcome, Problem, Search};

/// The options of a larger empty grid are too many for the bitsliced engine.
const MAX_COMPILED_SIDE: usize = 16;

/// Solves lists of grids, many times faster than one by one. They may differ in shape and rules.
///
/// Which solution a grid gets depends on neither the threads nor the CPU.
///
/// ```
/// use gavotte::sudoku::{Grid, Solver};
///
/// let grids: Vec<Grid> = vec!["12..\n3.1.\n2..3\n...1".parse()?, "11..\n....\n....\n....".parse()?];
/// let answers = Solver::new().solve_each(&grids)?;
/// assert_eq!(answers[0].so_far().as_ref().unwrap().to_string(), "1234341221434321");
/// assert_eq!(answers[1].clone().complete()?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    /// It has the settings, and an empty problem.
    template: Search,
    cpu: Cpu,
    /// The rules last met in a long list.
    compiled: Mutex<Option<CompiledRules>>,
}

struct CompiledRules {
    rules: Rules,
    /// There is none if it does not suit the bitsliced engine.
    empty_grid: Option<Arc<Compiled>>,
}

#[derive(Clone, Copy)]
struct Listed<'a> {
    grid: &'a Grid,
    /// Whether enough grids beside it have its rules to repay compiling them.
    is_in_long_run: bool,
}

impl<'a> Listed<'a> {
    fn all(grids: &[&'a Grid], is_in_long_run: bool) -> Vec<Self> {
        grids.iter().map(|&grid| Self { grid, is_in_long_run }).collect()
    }

    fn is_like(&self, other: &Self) -> bool {
        self.is_in_long_run == other.is_in_long_run && self.grid.rules == other.grid.rules
    }
}

/// What one of the quick methods has proved of a grid.
struct QuickAnswer<'a> {
    method: MethodId,
    /// Up to the limit.
    count: u64,
    /// There is none unless one was wanted.
    solution: Option<&'a Grid>,
    work: u64,
    nodes: u64,
}

impl QuickAnswer<'_> {
    #[inline]
    fn outcome<T>(&self, value: T) -> Outcome<T> {
        Outcome::proved_by(self.method, self.work, self.nodes, value)
    }
}

/// Takes each answer with the index of its grid.
type Sink<'a> = dyn FnMut(usize, &QuickAnswer) + 'a;

impl Solver {
    /// A solver on one thread, with no limits.
    pub fn new() -> Self {
        Self::with(|search| search)
    }

    /// A solver with the threads, limits, engine, seed and listener that `settings` gives a search.
    /// A time limit is for a whole list.
    ///
    /// ```
    /// let solver = gavotte::sudoku::Solver::with(|search| search.threads(0).limit(2));
    /// let counts = solver.count_each(&["12..\n....\n....\n....".parse()?])?;
    /// assert_eq!(*counts[0].so_far(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with(settings: impl FnOnce(Search) -> Search) -> Self {
        let nothing = Problem::builder().build().expect("the empty problem is valid");
        Self { template: settings(nothing.search()), cpu: Cpu::best(), compiled: Mutex::default() }
    }

    /// A completion of each grid that has one, in their order.
    ///
    /// # Errors
    ///
    /// If the settings have a checkpoint, or force an engine that cannot do the job.
    pub fn solve_each(&self, grids: &[Grid]) -> Result<Vec<Outcome<Option<Grid>>>, Error> {
        let fanout = Fanout::begin(&self.template)?;
        let full = |encoding: &Encoding, search: Search| {
            Ok(search.first()?.map(|found| found.map(|solution| encoding.grid(&solution))))
        };
        self.each(&fanout, grids, Want::Solution, |quick| quick.solution.cloned(), full)
    }

    /// The number of completions of each grid, up to the [`limit`](Search::limit) of the settings.
    ///
    /// ```
    /// let empty = "....\n....\n....\n....".parse()?;
    /// assert_eq!(*gavotte::sudoku::Solver::new().count_each(&[empty])?[0].so_far(), 288);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve_each`](Self::solve_each).
    pub fn count_each(&self, grids: &[Grid]) -> Result<Vec<Outcome<Count>>, Error> {
        let fanout = Fanout::begin(&self.template)?;
        let want = Want::Count(fanout.limit());
        self.each(&fanout, grids, want, |quick| quick.count.into(), |_, search| search.count())
    }

    /// Answers each grid: by `read` if a quick method settles it, and otherwise by a `full` search.
    fn each<T: Default + Send>(
        &self,
        fanout: &Fanout,
        grids: &[Grid],
        want: Want,
        read: impl Fn(&QuickAnswer) -> T + Sync,
        full: impl Fn(&Encoding, Search) -> Result<Outcome<T>, Error> + Sync,
    ) -> Result<Vec<Outcome<T>>, Error> {
        // This is decided before the threads get their chunks, so that they cannot change it.
        let mut listed = Vec::with_capacity(grids.len());
        for run in grids.chunk_by(|a, b| a.rules == b.rules) {
            let is_in_long_run = run.len() >= MANY_QUERIES;
            listed.extend(run.iter().map(|grid| Listed { grid, is_in_long_run }));
        }
        let quick = |first: usize, answers: &mut [Option<Outcome<T>>]| {
            let chunk = &listed[first..][..answers.len()];
            self.try_quickly(fanout, chunk, want, &mut |index, quick| {
                answers[index] = Some(quick.outcome(read(quick)));
            });
        };
        fanout.answer(grids.len(), quick, |index, search| {
            let grid = &grids[index];
            if grid.rules.are_worth_refuting(&grid.allowed()) {
                let refutation = grid.rules.refute(search)?;
                if *refutation.so_far() {
                    return Ok(refutation.map(|_| T::default()));
                }
            }
            let encoding = Encoding::new(grid);
            full(&encoding, search(encoding.problem()))
        })
    }

    /// For a list that arrives in parts: solves those grids of a part that are quick, and leaves
    /// the rest to the caller. `answer` gets each with its index, in any order and with no copy.
    ///
    /// The method for lists takes a while to set up, so it is used only if `is_long_list` says that
    /// dozens of grids have the same rules. A solution depends on that, but not on the parts.
    ///
    /// ```
    /// use gavotte::sudoku::{Grid, Solver};
    ///
    /// let grid: Grid = "12..\n3.1.\n2..3\n...1".parse()?;
    /// let mut lines = vec![None; 100];
    /// Solver::new().try_solve_each(&[&grid; 100], true, |index, outcome| {
    ///     lines[index] = outcome.so_far().map(Grid::to_string);
    /// })?;
    /// assert_eq!(lines[99].as_deref(), Some("1234341221434321"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve_each`](Self::solve_each).
    pub fn try_solve_each(
        &self,
        grids: &[&Grid],
        is_long_list: bool,
        mut answer: impl FnMut(usize, Outcome<Option<&Grid>>),
    ) -> Result<(), Error> {
        let fanout = Fanout::begin(&self.template)?;
        let listed = Listed::all(grids, is_long_list);
        self.try_quickly(&fanout, &listed, Want::Solution, &mut |index, quick| {
            answer(index, quick.outcome(quick.solution));
        });
        Ok(())
    }

    /// Like [`try_solve_each`](Self::try_solve_each), but counts, up to the
    /// [`limit`](Search::limit) of the settings.
    ///
    /// # Errors
    ///
    /// As for [`solve_each`](Self::solve_each).
    pub fn try_count_each(
        &self,
        grids: &[&Grid],
        is_long_list: bool,
        mut answer: impl FnMut(usize, Outcome<u64>),
    ) -> Result<(), Error> {
        let fanout = Fanout::begin(&self.template)?;
        let listed = Listed::all(grids, is_long_list);
        self.try_quickly(&fanout, &listed, Want::Count(fanout.limit()), &mut |index, quick| {
            answer(index, quick.outcome(quick.count));
        });
        Ok(())
    }

    /// Gives each run of like grids to the quick method that suits it, if there is one.
    fn try_quickly(&self, fanout: &Fanout, grids: &[Listed], want: Want, sink: &mut Sink) {
        let mut start = 0;
        for run in grids.chunk_by(Listed::is_like) {
            if want.limit() == 0 || fanout.is_stopped() {
                return;
            }
            let Listed { grid, is_in_long_run } = run[0];
            let sink: &mut Sink = &mut |index, quick| sink(start + index, quick);
            if kernel::suits(&grid.rules) && fanout.allows(MethodId::Kernel) {
                for (index, listed) in run.iter().enumerate() {
                    if fanout.is_stopped() {
                        return;
                    }
                    kernel::answer(self.cpu, index, listed.grid, want, sink);
                }
            } else if is_in_long_run
                && fanout.allows(MethodId::Bitsliced)
                && let Some(compiled) = self.compiled(&grid.rules)
            {
                compiled.answer(run.len(), want, &mut GridQueries::new(fanout, run, sink));
            }
            start += run.len();
        }
    }

    /// The empty grid of these rules, which is compiled again only when the rules change.
    fn compiled(&self, rules: &Rules) -> Option<Arc<Compiled>> {
        let mut last = lock(&self.compiled);
        if let Some(last) = &*last
            && last.rules == *rules
        {
            return last.empty_grid.clone();
        }
        let empty_grid = self.compile(rules);
        *last = Some(CompiledRules { rules: rules.clone(), empty_grid: empty_grid.clone() });
        empty_grid
    }

    fn compile(&self, rules: &Rules) -> Option<Arc<Compiled>> {
        if rules.shape.side() > MAX_COMPILED_SIDE {
            return None;
        }
        let problem = rules.problem();
        if !Compiled::can_hold(problem.model()) {
            return None;
        }
        Some(Arc::new(Compiled::new(self.cpu, problem.model())))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
