//! Every solution that is as good as the best.

use super::{Best, Search, Solutions};
use crate::error::Error;
use crate::optimize::Threshold;
use crate::plan;

impl Search {
    /// Lists every solution that is at least as good as the [`solution`](Best::solution) of `best`,
    /// up to the [`limit`](Self::limit). After a complete search, those are all the optimal ones.
    ///
    /// If `best` has no solution, any is good enough.
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// for cost in [4, 9, 4] {
    ///     builder.option().item("a").cost(cost).add()?;
    /// }
    /// let search = builder.build()?.search();
    /// let best = search.minimize()?.complete()?;
    /// assert_eq!(search.ties(&best)?.collect::<Result<Vec<_>, _>>()?.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solutions`](Self::solutions), and if the learn engine is forced.
    pub fn ties(&self, best: &Best) -> Result<Solutions, Error> {
        self.refuse_learning("optimise")?;
        let Some(solution) = best.solution() else { return self.solutions() };
        let threshold = Threshold { objective: best.objective, cost: solution.cost() };
        let wanted = self.limit.unwrap_or(u64::MAX);
        Solutions::new(self, wanted, |task| plan::ties(task, threshold, best.prover))
    }
}
