//! The verb that shows its work.

use std::iter::FusedIterator;

use super::{Best, Goal, Outcome, Search};
use crate::count::Count;
use crate::engine::Engine;
use crate::error::{Error, ErrorKind};
use crate::optimize::Objective;
use crate::problem::Solution;
use crate::search::{Limits, Stats, Stop};
use crate::trace::{Branch, Sense, Step, Steps};

impl Search {
    /// Runs Algorithm X on Dancing Links alone, on one thread, and yields each step when it is
    /// asked for.
    ///
    /// [`Goal::Count`] visits every solution, up to the [`limit`](Self::limit). An optimisation
    /// reports only those that beat the best so far. [Required](Self::require) options are taken
    /// before the first step.
    ///
    /// ```
    /// use gavotte::{Branch, Goal, Problem, Step};
    ///
    /// let options = ["ce", "adg", "bcf", "adf", "bg", "deg"];
    /// let problem = Problem::from_options(options.map(str::chars))?;
    /// let mut taken = Vec::new();
    /// for step in problem.search().limit(1).trace(Goal::Count, Branch::Fewest)? {
    ///     if let Step::Take { option, .. } = step? {
    ///         taken.push(options[option.index()]);
    ///     }
    /// }
    /// assert_eq!(taken, ["ce", "bg", "adf"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With an engine other than the links, a checkpoint, [`top`](Self::top), a
    /// [`start`](Self::start) or [`exhaustive`](Self::exhaustive).
    pub fn trace(&self, goal: Goal, branch: Branch) -> Result<Trace, Error> {
        self.refuse_checkpoint()?;
        let unsupported = |message| Err(Error::new(ErrorKind::Unsupported, message));
        if !matches!(self.settings.engine, Engine::Auto | Engine::Links) {
            return unsupported("only the links engine can be traced");
        }
        if self.top > 1 || self.exhaustive || self.start.is_some() {
            return unsupported("a trace finds one best solution, from nothing and under a bound");
        }
        let sense = match goal {
            Goal::Count => None,
            Goal::Minimize => Some(Sense::Minimize),
            Goal::Maximize => Some(Sense::Maximize),
        };
        let settings = self.begin()?;
        let scope = self.scope()?;
        self.refuse_unusable_gain(goal, &scope)?;
        Ok(Trace {
            steps: Steps::new(&self.problem, &scope, settings.seed, branch, sense),
            limits: settings.limits,
            sense,
            wanted: if goal == Goal::Count { self.limit } else { None },
            stop: None,
            nodes: 0,
            found: 0,
            latest: None,
        })
    }
}

/// The steps of a search, from [`Search::trace`].
///
/// A time limit or a cancellation is its last item. Its methods tell what the steps so far have
/// shown, and until the last step their outcome is [`Stop::Unfinished`].
#[must_use = "a trace takes no step until it is asked for one"]
pub struct Trace {
    pub(crate) steps: Steps,
    limits: Limits,
    sense: Option<Sense>,
    wanted: Option<u64>,
    stop: Option<Stop>,
    nodes: u64,
    found: u64,
    latest: Option<Solution>,
}

impl Trace {
    /// The nodes of the search tree so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The number of solutions so far.
    pub fn found(&self) -> Outcome<Count> {
        self.outcome(self.found.into())
    }

    /// The latest solution.
    pub fn solution(&self) -> Outcome<Option<Solution>> {
        self.outcome(self.latest.clone())
    }

    /// The best solution so far, if the trace optimises.
    pub fn best(&self) -> Option<Outcome<Best>> {
        let maximize = self.sense? == Sense::Maximize;
        let bound = if self.is_finished() {
            self.latest.as_ref().map(Solution::cost)
        } else {
            self.steps.root_bound()
        };
        Some(self.outcome(Best {
            solutions: Vec::from_iter(self.latest.clone()),
            bound,
            visited: None,
            objective: Objective { maximize, top: 1, exhaustive: false },
            prover: None,
        }))
    }

    fn is_finished(&self) -> bool {
        self.steps.is_finished() || Some(self.found) == self.wanted
    }

    fn outcome<T>(&self, value: T) -> Outcome<T> {
        let stop = (!self.is_finished()).then(|| self.stop.unwrap_or(Stop::Unfinished));
        Outcome::new(value, stop, Stats::default())
    }
}

impl Iterator for Trace {
    type Item = Result<Step, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_finished() || self.stop.is_some() {
            return None;
        }
        if let Some(stop) = self.limits.reached() {
            self.stop = Some(stop);
            return Some(Err(stop));
        }
        let step = self.steps.next()?;
        self.nodes += u64::from(step.is_node());
        if let Step::Solution { solution } = &step {
            self.found += 1;
            self.latest = Some(solution.clone());
        }
        Some(Ok(step))
    }
}

impl FusedIterator for Trace {}

impl std::fmt::Debug for Trace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trace").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
