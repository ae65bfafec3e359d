//! What the solutions are like as a whole: fair samples, frequencies, and the possible options.

use std::ops::ControlFlow;

use super::progress::Reporter;
use super::{Outcome, Search, Solutions};
use crate::count::{Count, CountState};
use crate::error::Error;
use crate::plan;
use crate::problem::OptionId;

/// How many solutions hold each option, from [`Search::frequencies`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frequencies {
    count: Count,
    by_option: Vec<Count>,
}

impl Frequencies {
    /// The number of all solutions.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// For each option, in the order of addition, the number of solutions that hold it.
    pub fn by_option(&self) -> &[Count] {
        &self.by_option
    }
}

/// The options that some solution holds, and those that all do, from [`Search::possible`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Possible {
    has_solution: bool,
    options: Vec<OptionId>,
    forced: Vec<OptionId>,
}

impl Possible {
    /// Whether there is a solution at all. If not, no option is possible and none is forced.
    pub fn has_solution(&self) -> bool {
        self.has_solution
    }

    /// The options that are in some solution, ascending.
    pub fn options(&self) -> &[OptionId] {
        &self.options
    }

    /// The options that are in every solution, ascending.
    pub fn forced(&self) -> &[OptionId] {
        &self.forced
    }
}

impl Search {
    /// Draws this many solutions, each independently and exactly uniformly, so one may come twice.
    /// There are none if the problem has no solution.
    ///
    /// The first takes about as long as a [`count`](Self::count) on one thread. A
    /// [`seed`](Self::seed) repeats the draws, and without one each call differs.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?;
    /// let samples: Vec<_> = problem.search().seed(7).sample(3)?.collect::<Result<_, _>>()?;
    /// assert_eq!(samples.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample(&self, samples: u64) -> Result<Solutions, Error> {
        self.refuse_learning("draw samples")?;
        Solutions::new(self, samples, |task| plan::sample(task, samples))
    }

    /// Counts the solutions that hold each option. After a stop, all figures are lower bounds.
    /// It takes no [`limit`](Self::limit).
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options([vec![1, 2], vec![1], vec![2], vec![2]])?;
    /// let frequencies = problem.search().frequencies()?.complete()?;
    /// assert_eq!(*frequencies.count(), 3);
    /// assert_eq!(frequencies.by_option(), [1, 2, 1, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn frequencies(&self) -> Result<Outcome<Frequencies>, Error> {
        self.refuse_learning("count frequencies")?;
        self.refuse_checkpoint()?;
        let task = self.task()?;
        let reporter = Reporter::new(self, 1.0);
        let watcher = &mut |state: CountState, fraction_left| {
            if let Some(reporter) = &reporter {
                reporter.counted(fraction_left, state.found);
            }
            ControlFlow::Continue(())
        };
        let (tally, stop, stats) = plan::frequencies(task, watcher);
        let frequencies = Frequencies { count: tally.count, by_option: tally.by_option };
        Ok(Outcome::new(frequencies, stop, stats))
    }

    /// Finds the options that are in some solution and those in every one, without counting.
    /// After a stop, it has the options seen in a solution so far, and none as forced.
    ///
    /// ```
    /// use gavotte::{OptionId, Problem};
    ///
    /// let problem = Problem::from_options(["ab", "bc", "c", "c"].map(str::chars))?;
    /// let possible = problem.search().possible()?.complete()?;
    /// assert_eq!(possible.options(), [0, 2, 3].map(OptionId::new));
    /// assert_eq!(possible.forced(), [OptionId::new(0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn possible(&self) -> Result<Outcome<Possible>, Error> {
        self.refuse_checkpoint()?;
        let task = self.task()?;
        let reporter = Reporter::new(self, 1.0);
        let watcher = &mut |fraction_left, found: u64| {
            if let Some(reporter) = &reporter {
                reporter.counted(fraction_left, found.into());
            }
        };
        let (found, stop, stats) = plan::possible(task, watcher);
        let possible = Possible {
            has_solution: found.has_solution,
            options: option_ids(found.possible),
            forced: option_ids(found.forced),
        };
        Ok(Outcome::new(possible, stop, stats))
    }
}

fn option_ids(options: Vec<u32>) -> Vec<OptionId> {
    options.into_iter().map(|option| OptionId::new(option as usize)).collect()
}
