//! A sentence for each step, and the step's place in the tree.

use serde::Serialize;

use super::narrator::{Narrator, counted};
use crate::{Goal, OptionId, Solution, Step};

/// What a step means to someone who watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Choice,
    Forced,
    DeadEnd,
    Solution,
    Prune,
    Take,
    Undo,
    Hide,
}

pub struct Sentence {
    pub kind: Kind,
    pub words: String,
    /// How many real choices lie above the step. Forced moves do not count.
    pub depth: usize,
    /// The node that the step hangs from. Nodes are numbered from 0, as they come.
    pub(super) parent: Option<usize>,
}

/// A node whose branches are not all done.
struct OpenNode {
    number: usize,
    branches_left: usize,
    /// The depth of the steps in its branches.
    depth: usize,
    has_taken: bool,
}

/// Follows a trace. It remembers only the path to the present node.
pub struct Story<'a> {
    pub(super) narrator: &'a dyn Narrator,
    pub(super) goal: Goal,
    path: Vec<OpenNode>,
    nodes: usize,
    solutions: usize,
}

impl<'a> Story<'a> {
    pub fn new(narrator: &'a dyn Narrator, goal: Goal) -> Self {
        Self { narrator, goal, path: Vec::new(), nodes: 0, solutions: 0 }
    }

    pub fn tell(&mut self, step: &Step) -> Sentence {
        while self.path.pop_if(|node| node.branches_left == 0 && !node.has_taken).is_some() {}
        let parent = self.path.last().map(|node| node.number);
        let depth = self.path.last().map_or(0, |node| node.depth);
        if let Some(node) = self.path.last_mut() {
            match step {
                Step::Take { .. } => node.has_taken = true,
                Step::Undo { .. } => node.has_taken = false,
                Step::Hide { .. } => {}
                _ => node.branches_left -= 1,
            }
        }
        let kind = kind_of(step);
        if step.is_node() {
            self.path.push(OpenNode {
                number: self.nodes,
                branches_left: branch_count(step),
                depth: depth + usize::from(kind == Kind::Choice),
                has_taken: false,
            });
            self.nodes += 1;
        }
        self.solutions += usize::from(kind == Kind::Solution);
        Sentence { kind, words: self.words(step, kind), depth, parent }
    }

    pub(super) fn value(&self, cost: i64) -> String {
        self.narrator.cost_scale().format(cost)
    }

    fn words(&self, step: &Step, kind: Kind) -> String {
        match step {
            Step::Choose { item, options, need } => {
                let offer = self.narrator.offer(*item, options, *need as usize);
                if kind == Kind::DeadEnd { format!("dead end: {offer}") } else { offer }
            }
            Step::Take { option, hidden } => self.take(*option, hidden.len()),
            Step::Undo { option } => self.narrator.undo(*option),
            Step::Hide { option } => {
                let name = self.narrator.option_name(*option);
                format!("set aside option {name}, which has been tried")
            }
            Step::Solution { solution } => self.solution(solution),
            Step::Prune { bound, best } => {
                let limit = if self.goal == Goal::Minimize { "at least" } else { "at most" };
                format!(
                    "turn back: from here the {} is {limit} {}, which cannot beat {}",
                    self.narrator.value_name(),
                    self.value(*bound),
                    self.value(*best),
                )
            }
        }
    }

    fn take(&self, option: OptionId, hidden: usize) -> String {
        let take = self.narrator.take(option);
        if hidden == 0 {
            take
        } else {
            format!("{take}, which hides {}", counted(hidden, "option"))
        }
    }

    fn solution(&self, solution: &Solution) -> String {
        if self.goal == Goal::Count {
            return format!("solution {}: every item is covered", self.solutions);
        }
        let value = self.value(solution.cost());
        format!("a solution, with the best {} so far: {value}", self.narrator.value_name())
    }
}

/// An item that needs `n` options cannot begin with one of its last `n - 1`.
pub(super) fn branch_count(step: &Step) -> usize {
    match step {
        Step::Choose { options, need, .. } => (options.len() + 1).saturating_sub(*need as usize),
        _ => 0,
    }
}

fn kind_of(step: &Step) -> Kind {
    match step {
        Step::Choose { .. } => match branch_count(step) {
            0 => Kind::DeadEnd,
            1 => Kind::Forced,
            _ => Kind::Choice,
        },
        Step::Take { .. } => Kind::Take,
        Step::Undo { .. } => Kind::Undo,
        Step::Hide { .. } => Kind::Hide,
        Step::Solution { .. } => Kind::Solution,
        Step::Prune { .. } => Kind::Prune,
    }
}
