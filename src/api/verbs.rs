//! The questions that a search can answer.

use super::{Best, Goal, Outcome, Search, Solutions};
use crate::count::{Count, Estimate};
use crate::engine::Engine;
use crate::error::Error;
use crate::plan::{self, FEW};
use crate::problem::Solution;

impl Search {
    /// Finds one solution, or proves that there is none.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options([[1, 2], [2, 3]])?;
    /// assert_eq!(problem.search().first()?.complete()?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Like every verb, if a required or forbidden option does not exist, or a forced engine cannot
    /// do the job.
    pub fn first(&self) -> Result<Outcome<Option<Solution>>, Error> {
        let mut solutions = Solutions::listed(self, 1)?;
        let (found, stop) = match solutions.next().transpose() {
            Ok(found) => (found, None),
            Err(stop) => (None, Some(stop)),
        };
        Ok(Outcome::new(found, stop, solutions.stats()))
    }

    /// Lists the solutions, finding each only when it is asked for.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..200).map(|n| [n / 2]))?;
    /// for solution in problem.search().solutions()?.take(3) {
    ///     assert_eq!(solution?.options().len(), 100);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solutions(&self) -> Result<Solutions, Error> {
        Solutions::listed(self, self.limit.unwrap_or(u64::MAX))
    }

    /// Counts the solutions, up to the [`limit`](Self::limit) if there is one.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?;
    /// assert_eq!(problem.search().count()?.complete()?, 1024);
    /// assert_eq!(problem.search().limit(2).count()?.complete()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&self) -> Result<Outcome<Count>, Error> {
        let wants_few = self.limit.is_some_and(|limit| limit <= FEW);
        if self.checkpoint.is_none() && (wants_few || self.settings.engine == Engine::Learn) {
            return self.count_by_listing();
        }
        let mut job = self.unnamed_job(Goal::Count)?;
        let ran = self.advance(&mut job)?;
        Ok(ran.map(|()| job.found().expect("the job is a count")))
    }

    fn count_by_listing(&self) -> Result<Outcome<Count>, Error> {
        let mut solutions = self.solutions()?;
        let mut found = 0;
        let mut stop = None;
        for solution in &mut solutions {
            match solution {
                Ok(_) => found += 1,
                Err(reason) => stop = Some(reason),
            }
        }
        Ok(Outcome::new(found.into(), stop, solutions.stats()))
    }

    /// Finds the cheapest solution, or the [`top`](Self::top) few, and proves it so.
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// builder.option().items(["a", "b"]).cost(5).add()?;
    /// builder.option().item("a").cost(1).add()?;
    /// builder.option().item("b").cost(2).add()?;
    /// let best = builder.build()?.search().minimize()?.complete()?;
    /// assert_eq!(best.solution().map(|solution| solution.cost()), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn minimize(&self) -> Result<Outcome<Best>, Error> {
        self.optimize(Goal::Minimize)
    }

    /// Finds the solution of the highest cost, or the [`top`](Self::top) few, and proves it so.
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// for cost in [4, -1, 9] {
    ///     builder.option().item("a").cost(cost).add()?;
    /// }
    /// let best = builder.build()?.search().top(2).maximize()?.complete()?;
    /// let costs: Vec<i64> = best.solutions().iter().map(|solution| solution.cost()).collect();
    /// assert_eq!(costs, [9, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn maximize(&self) -> Result<Outcome<Best>, Error> {
        self.optimize(Goal::Maximize)
    }

    fn optimize(&self, goal: Goal) -> Result<Outcome<Best>, Error> {
        let mut job = self.unnamed_job(goal)?;
        let ran = self.advance(&mut job)?;
        let best = job.best_so_far().expect("the job is an optimisation");
        let prover = ran.stats().finisher();
        Ok(ran.map(|()| Best { prover, ..best }))
    }

    /// Estimates the count and the time that it would take, by random probes of the tree. It takes
    /// about a second, or the [`time_limit`](Self::time_limit) if that is shorter. Under a very
    /// short limit it still does the little work without which it could tell nothing.
    ///
    /// ```
    /// let problem = gavotte::Problem::from_options((0..20).map(|n| [n / 2]))?;
    /// assert_eq!(problem.search().estimate()?.solutions(), 1024.0);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn estimate(&self) -> Result<Estimate, Error> {
        self.refuse_learning("estimate")?;
        self.refuse_checkpoint()?;
        Ok(plan::estimate(&self.task()?))
    }
}
