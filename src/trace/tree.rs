//! Algorithm X as Knuth states it, on the links of the DLX core.
//!
//! The engines make forced moves in passing. Here each is a node with one branch, and a dead end is
//! a node with none.

use std::sync::Arc;

use super::Branch;
use super::bound::{EvenSplit, Sense};
use crate::engine::{Mark, Matrix, Node, Scope, Tree};
use crate::problem::{Model, Solution};

pub(super) struct AlgorithmX {
    matrix: Matrix,
    branch: Branch,
    /// Only an optimisation has a bound and a best cost.
    split: Option<EvenSplit>,
    best: Option<i64>,
    choices: Vec<Choice>,
    scope_fits: bool,
    verdict: Verdict,
    set_aside: Option<u32>,
    rivals: Vec<u32>,
}

/// What the last node that was opened turned out to be.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// The required options do not fit together.
    Clash,
    Solved,
    Pruned {
        bound: i64,
        best: i64,
    },
    Chose(u32),
}

/// An open node.
struct Choice {
    item: u32,
    /// The node's position, with the options that it has set aside hidden.
    mark: Mark,
    untried: std::vec::IntoIter<u32>,
    /// The option of the present branch.
    taken: Option<u32>,
}

impl AlgorithmX {
    pub(super) fn new(
        model: &Arc<Model>,
        seed: Option<u64>,
        branch: Branch,
        sense: Option<Sense>,
    ) -> Self {
        Self {
            matrix: Matrix::new(model, seed),
            branch,
            split: sense.map(|sense| EvenSplit::new(model, sense)),
            best: None,
            choices: Vec::new(),
            scope_fits: true,
            verdict: Verdict::Clash,
            set_aside: None,
            rivals: Vec::new(),
        }
    }

    pub(super) fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    pub(super) fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The option of the branch before this one, unless this one's option would hide it anyway.
    pub(super) fn set_aside(&self) -> Option<u32> {
        self.set_aside
    }

    /// The options that the last one taken has hidden.
    pub(super) fn rivals(&self) -> &[u32] {
        &self.rivals
    }

    pub(super) fn solution(&self) -> Solution {
        Solution::new(self.matrix.model(), self.matrix.chosen())
    }

    /// A cost that no solution from here beats, if the search optimises.
    pub(super) fn bound(&self) -> Option<i64> {
        self.split.as_ref().map(|split| split.bound(&self.matrix))
    }

    /// An item that needs `n` options cannot begin with one of its last `n - 1`. One that needs
    /// none has a further branch, which takes none.
    fn branch_count(&self, item: u32) -> u32 {
        (self.matrix.size(item) + 1).saturating_sub(self.matrix.need(item))
    }

    /// The item to branch on. When none is open, it is one that has room for a live option.
    fn choose_item(&self) -> Option<u32> {
        let model = self.matrix.model();
        let may_take = |&item: &u32| model.demand(item).primary && self.matrix.size(item) > 0;
        self.pick(self.matrix.open_items()).or_else(|| self.pick(model.items().filter(may_take)))
    }

    fn pick(&self, mut items: impl Iterator<Item = u32>) -> Option<u32> {
        match self.branch {
            Branch::Fewest => items.min_by_key(|&item| self.branch_count(item)),
            Branch::First => items.next(),
        }
    }

    /// Takes an option, and notes which of its neighbours leave the links.
    fn take(&mut self, option: u32) {
        self.rivals.clear();
        for entry in self.matrix.model().entries(option) {
            self.rivals.extend(self.matrix.options_of(entry.item));
        }
        self.matrix.take(option);
        self.rivals.retain(|&other| other != option && !self.matrix.is_live(other));
        self.rivals.sort_unstable();
        self.rivals.dedup();
    }

    fn judge(&self) -> Verdict {
        if !self.scope_fits {
            return Verdict::Clash;
        }
        let item = self.choose_item();
        let is_dead_end = item.is_some_and(|item| self.branch_count(item) == 0);
        if !is_dead_end && let (Some(split), Some(best)) = (&self.split, self.best) {
            let bound = split.bound(&self.matrix);
            if !split.beats(bound, best) {
                return Verdict::Pruned { bound, best };
            }
        }
        item.map_or(Verdict::Solved, Verdict::Chose)
    }
}

impl Tree for AlgorithmX {
    fn start(&mut self, scope: &Scope) {
        self.choices.clear();
        self.scope_fits = self.matrix.start(scope);
    }

    fn open(&mut self) -> Node {
        self.verdict = self.judge();
        match self.verdict {
            Verdict::Chose(item) if self.branch_count(item) > 0 => {
                let untried = Vec::from_iter(self.matrix.options_of(item)).into_iter();
                self.choices.push(Choice { item, mark: self.matrix.mark(), untried, taken: None });
                Node::Branch(self.branch_count(item))
            }
            Verdict::Chose(_) | Verdict::Pruned { .. } | Verdict::Clash => Node::Dead,
            Verdict::Solved => {
                self.best = Some(self.solution().cost());
                Node::Solved
            }
        }
    }

    fn next(&mut self) -> Option<u32> {
        let choice = self.choices.last_mut().expect("a node is open");
        self.matrix.undo(choice.mark);
        let takes_just_one =
            self.matrix.need(choice.item) == 1 && self.matrix.room(choice.item) == 1;
        self.set_aside = if takes_just_one { None } else { choice.taken };
        if let Some(tried) = self.set_aside {
            self.matrix.hide(tried);
            choice.mark = self.matrix.mark();
        }
        choice.taken = choice.untried.next();
        let option = choice.taken?;
        self.take(option);
        Some(option)
    }

    fn close(&mut self) {
        self.choices.pop();
    }

    fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    fn work(&self) -> u64 {
        self.matrix.work()
    }
}
