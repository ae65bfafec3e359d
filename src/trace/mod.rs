//! A search that can be watched: Algorithm X on Dancing Links, told step by step.
//!
//! `tree` is the textbook search, with none of the engines' short cuts, so that every move is a
//! step. An [`Observer`] turns the moves of one walk into [`Step`]s.

mod bound;
mod step;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::VecDeque;
use std::ops::ControlFlow;

pub(crate) use self::bound::Sense;
pub use self::step::{Branch, Step};
use self::tree::{AlgorithmX, Verdict};
use crate::engine::{Node, Scope};
use crate::problem::{OptionId, Problem};
use crate::search::{Frontier, Observed, Observer, Pause, Visitor, Walk};

/// The steps of one search. It walks only a node ahead of them, so its memory does not grow.
pub(crate) struct Steps {
    walk: Walk<Observed<AlgorithmX, Recorder>>,
    is_walked: bool,
    root_bound: Option<i64>,
}

impl Steps {
    /// With a `sense`, the search is for the best solution.
    pub(crate) fn new(
        problem: &Problem,
        scope: &Scope,
        seed: Option<u64>,
        branch: Branch,
        sense: Option<Sense>,
    ) -> Self {
        let tree = AlgorithmX::new(problem.model(), seed, branch, sense);
        let recorder = Recorder { problem: problem.clone(), steps: VecDeque::new() };
        let mut walk = Walk::new(Observed::new(tree, recorder));
        walk.start(Frontier::whole(scope));
        let root_bound = walk.tree.tree.bound();
        Self { walk, is_walked: false, root_bound }
    }

    /// Whether no step is left. Every node but a root whose required options clash has a step, so
    /// this needs no looking ahead.
    pub(crate) fn is_finished(&self) -> bool {
        self.is_walked && self.walk.tree.observer.steps.is_empty()
    }

    /// A cost that no solution beats, if the search optimises.
    pub(crate) fn root_bound(&self) -> Option<i64> {
        self.root_bound
    }
}

/// The options that are taken, and those that are live.
#[cfg(feature = "draw")]
pub(crate) struct Position {
    pub taken: Vec<u32>,
    pub live: Vec<u32>,
}

#[cfg(feature = "draw")]
impl Steps {
    /// The state of the links. After the first step, it is a node ahead of the steps.
    pub(crate) fn position(&self) -> Position {
        let matrix = self.walk.tree.tree.matrix();
        Position { taken: matrix.chosen().to_vec(), live: matrix.live_options().collect() }
    }
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.walk.tree.observer.steps.is_empty() && !self.is_walked {
            // With no fuel, a walk opens one node and goes to the next.
            self.is_walked = self.walk.run(&mut GoOn, 0) == Pause::Finished;
        }
        self.walk.tree.observer.steps.pop_front()
    }
}

/// A visitor with nothing to do, since the observer hears of each solution.
struct GoOn;

impl<T> Visitor<T> for GoOn {
    fn solved(&mut self, _: &mut T) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Writes down the moves of the walk.
struct Recorder {
    problem: Problem,
    steps: VecDeque<Step>,
}

impl Observer<AlgorithmX> for Recorder {
    fn opened(&mut self, tree: &mut AlgorithmX, _: &[u32], _: Node) {
        let step = match tree.verdict() {
            Verdict::Clash => return,
            Verdict::Solved => Step::Solution { solution: tree.solution() },
            Verdict::Pruned { bound, best } => Step::Prune { bound, best },
            Verdict::Chose(item) => Step::Choose {
                item: self.problem.item(item),
                options: tree.matrix().options_of(item).map(id).collect(),
                need: tree.matrix().need(item),
            },
        };
        self.steps.push_back(step);
    }

    fn entered(&mut self, tree: &mut AlgorithmX, _: &[u32], taken: Option<u32>) {
        if let Some(option) = tree.set_aside() {
            self.steps.push_back(Step::Hide { option: id(option) });
        }
        if let Some(option) = taken {
            let hidden = tree.rivals().iter().copied().map(id).collect();
            self.steps.push_back(Step::Take { option: id(option), hidden });
        }
    }

    fn leaving(&mut self, _: &mut AlgorithmX, _: &[u32], taken: Option<u32>) {
        if let Some(option) = taken {
            self.steps.push_back(Step::Undo { option: id(option) });
        }
    }
}

fn id(option: u32) -> OptionId {
    OptionId::new(option as usize)
}
