//! Lists of grids, at full speed.
//!
//! | Grids | First go to |
//! |---|---|
//! | 16x16 with the usual rules | the [`kernel`](super::kernel), one at a time |
//! | many in a row with the same rules, up to 16x16 | the bitsliced engine, as queries on the empty grid |
//!
//! Any other, and any that these give up, is searched as its own [`Encoding`].

mod queries;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use self::queries::{GridQueries, Sink};
use super::rules::Rules;
use super::{Encoding, Grid, kernel};
use crate::api::{Fanout, MANY_QUERIES};
use crate::engine::{Compiled, Want};
use crate::search::MethodId;
use crate::simd::Cpu;
use crate::{Count, Error, Outcome, Problem, Search};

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
    /// The rules last met in a long list, and their empty grid if it suits the bitsliced engine.
    compiled: Mutex<Option<(Rules, Option<Arc<Compiled>>)>>,
}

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
        self.each(&fanout, grids, Want::Solution, |_, solution| solution.cloned(), full)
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
        self.each(
            &fanout,
            grids,
            Want::Count(fanout.limit()),
            |count, _| count.into(),
            |_, s| s.count(),
        )
    }

    fn each<T: Default + Send>(
        &self,
        fanout: &Fanout,
        grids: &[Grid],
        want: Want,
        read: impl Fn(u64, Option<&Grid>) -> T + Sync,
        full: impl Fn(&Encoding, Search) -> Result<Outcome<T>, Error> + Sync,
    ) -> Result<Vec<Outcome<T>>, Error> {
        // This is decided before the threads get their shares, so that they cannot change it.
        let runs = grids.chunk_by(|a, b| a.rules == b.rules).map(<[Grid]>::len);
        let is_in_long_run = runs.flat_map(|len| std::iter::repeat_n(len >= MANY_QUERIES, len));
        let listed: Vec<(&Grid, bool)> = grids.iter().zip(is_in_long_run).collect();
        let quick = |first: usize, answers: &mut [Option<Outcome<T>>]| {
            let share = &listed[first..][..answers.len()];
            self.try_quickly(fanout, share, want, &mut |index, outcome| {
                answers[index] = Some(outcome.map(|(count, solution)| read(count, solution)));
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
        let listed = Vec::from_iter(grids.iter().map(|&grid| (grid, is_long_list)));
        self.try_quickly(&fanout, &listed, Want::Solution, &mut |index, outcome| {
            answer(index, outcome.map(|(_, solution)| solution));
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
        let listed = Vec::from_iter(grids.iter().map(|&grid| (grid, is_long_list)));
        self.try_quickly(&fanout, &listed, Want::Count(fanout.limit()), &mut |index, outcome| {
            answer(index, outcome.map(|(count, _)| count));
        });
        Ok(())
    }

    fn try_quickly(&self, fanout: &Fanout, grids: &[(&Grid, bool)], want: Want, sink: &mut Sink) {
        let mut start = 0;
        for run in grids.chunk_by(|a, b| a.1 == b.1 && a.0.rules == b.0.rules) {
            let (rules, is_long) = (&run[0].0.rules, run[0].1);
            let sink: &mut Sink = &mut |index, outcome| sink(start + index, outcome);
            if want.limit() == 0 || fanout.is_stopped() {
                return;
            } else if kernel::suits(rules) && fanout.allows(MethodId::Kernel) {
                let grids = run.iter().take_while(|_| !fanout.is_stopped());
                for (index, (grid, _)) in grids.enumerate() {
                    if let Some(found) = kernel::search(self.cpu, grid, want) {
                        let (work, answer) = (found.work, (found.count, found.solution.as_ref()));
                        sink(
                            index,
                            Outcome::proved_by(MethodId::Kernel, work, found.nodes, answer),
                        );
                    }
                }
            } else if is_long
                && fanout.allows(MethodId::Bitsliced)
                && let Some(compiled) = self.compile(rules)
            {
                compiled.answer(run.len(), want, &mut GridQueries::new(fanout, run, sink));
            }
            start += run.len();
        }
    }

    fn compile(&self, rules: &Rules) -> Option<Arc<Compiled>> {
        let mut last = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| known != rules);
        let compile = || {
            let problem = (rules.shape.side() <= 16).then(|| rules.problem())?;
            let model = problem.model();
            Compiled::can_hold(model).then(|| Arc::new(Compiled::new(self.cpu, model)))
        };
        last.get_or_insert_with(|| (rules.clone(), compile())).1.clone()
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
