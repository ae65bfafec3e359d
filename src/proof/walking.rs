//! Logs one walk of a tree.
//!
//! A finished branch gives a nogood: the options that the branches down to it took. Those that they
//! hid need no mention, since each follows from the nogood of an earlier branch. All that was
//! derived below the branch is then deleted, so the checker holds only what one path needs.

use std::ops::ControlFlow;

use super::log::{Id, Log};
use super::sum::Sum;
use super::{Case, Written};
use crate::engine::{Auto, Engine, Node, Tree};
use crate::error::Error;
use crate::problem::Solution;
use crate::relax::{Argument, Journal};
use crate::search::{Frontier, Method, Next, Observed, Observer, Pause, Visitor, Walk};

pub(crate) struct Walking<'a, T> {
    walk: Walk<Observed<T, Logger<'a>>>,
}

/// Writes down what a walk rules out.
struct Logger<'a> {
    log: Log<'a>,
    /// Where a tree with a bound leaves its arguments.
    journal: Option<&'a Journal>,
    /// The constraint that the gains reach their target, if there are costs.
    target: Option<Id>,
    /// What has been derived on the present path, and where each branch's part of it begins.
    derived: Vec<Id>,
    branch_starts: Vec<usize>,
}

impl<'a> Walking<'a, Auto> {
    /// Depth-first search on Dancing Links, with no bound.
    pub(crate) fn plain(case: &'a Case<'a>) -> Self {
        let tree = Auto::new(&case.task.model, Engine::Links, case.task.settings.seed);
        Self::new(Log::new(case), tree, None, None)
    }
}

impl<'a, T: Tree> Walking<'a, T> {
    pub(super) fn new(
        log: Log<'a>,
        tree: T,
        journal: Option<&'a Journal>,
        target: Option<Id>,
    ) -> Self {
        let whole = Frontier::whole(&log.case.task.scope);
        let logger =
            Logger { log, journal, target, derived: Vec::new(), branch_starts: Vec::new() };
        let mut walk = Walk::new(Observed::new(tree, logger));
        walk.start(whole);
        Self { walk }
    }
}

impl<T: Tree + Send> Method<Written> for Walking<'_, T> {
    fn run(&mut self, fuel: u64) -> Next<Written> {
        let mut check = ClaimCheck { case: self.walk.tree.observer.log.case, verdict: Ok(()) };
        let pause = self.walk.run(&mut check, fuel);
        if let Err(error) = check.verdict {
            return Next::Found(Err(error));
        }
        let log = &mut self.walk.tree.observer.log;
        if pause == Pause::Finished { log.conclude() } else { log.pause() }
    }

    fn work(&self) -> u64 {
        self.walk.tree.work()
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes()
    }

    fn fraction_left(&self) -> Option<f64> {
        self.walk.frontier().map(|left| left.fraction())
    }

    fn engine(&self) -> Engine {
        Engine::Links
    }
}

impl Logger<'_> {
    fn log_argument(&mut self, argument: Argument, path: &[u32]) -> Id {
        let mut sum = Sum::default();
        let rows = match argument {
            Argument::Blocker(option) => return self.log.nogood(&[path, &[option]].concat()),
            Argument::Shortage(rows) => rows,
            Argument::Bound(rows) => {
                if let Some(target) = self.target {
                    sum.add(target, 1);
                }
                rows
            }
        };
        // The sum does not name the node. There, the checker's forced moves draw the conclusions.
        self.log.add_rows(&mut sum, &rows);
        self.log.sum(&sum)
    }
}

impl<T> Observer<T> for Logger<'_> {
    fn opened(&mut self, _tree: &mut T, path: &[u32], _node: Node) {
        for argument in self.journal.into_iter().flat_map(Journal::take) {
            let id = self.log_argument(argument, path);
            self.derived.push(id);
        }
    }

    fn entered(&mut self, _tree: &mut T, _path: &[u32], taken: Option<u32>) {
        if taken.is_some() {
            self.branch_starts.push(self.derived.len());
        }
    }

    /// A branch that takes nothing is its node's last. What it derived serves the branch above.
    fn leaving(&mut self, _tree: &mut T, path: &[u32], taken: Option<u32>) {
        if taken.is_some() {
            let nogood = self.log.nogood(path);
            let start = self.branch_starts.pop().expect("the branch was entered");
            self.log.delete(self.derived.drain(start..));
            self.derived.push(nogood);
        }
    }
}

/// Holds each solution against the claim. One that does not beat it is a dead end to the checker.
struct ClaimCheck<'a> {
    case: &'a Case<'a>,
    verdict: Result<(), Error>,
}

impl<T: Tree> Visitor<T> for ClaimCheck<'_> {
    fn solved(&mut self, tree: &mut T) -> ControlFlow<()> {
        let found = Solution::new(&self.case.task.model, tree.chosen());
        self.verdict = self.case.claim.withstands(&found);
        if self.verdict.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
