//! The search tree under a bound. It leaves out whatever cannot reach the target.

use std::sync::Arc;

use super::bounding::{self, Bounder, Certified};
use super::branching::{Decision, LEAST_MOVE, Pseudocosts, at_a_glance};
use super::subsolve::{SubsolvePolicy, Subsolver};
use crate::engine::{Mark, Matrix, Node, Scope, Tree};
use crate::problem::Solution;
use crate::relax::Root;

/// Once the nodes of one path have priced this many slots, the next is priced only when an eighth
/// of the options is gone. That keeps the time and memory of a deep path linear in the problem.
const PATH_ALLOWANCE: usize = 1 << 23;

pub(super) struct Bounded<'a> {
    root: &'a Root,
    matrix: Matrix,
    bounder: Box<dyn Bounder + 'a>,
    pseudocosts: Arc<Pseudocosts>,
    subsolver: Option<Subsolver>,
    /// Whether the node just opened was priced.
    certified: Option<Certified>,
    /// The least gain of interest.
    target: i128,
    here: Position,
    levels: Vec<Level>,
    /// The branch that led here from a priced node.
    came_by: Option<Decision>,
    scope_fits: bool,
    work: u64,
}

/// What a node hands down to its branches.
#[derive(Clone, Copy)]
struct Position {
    /// No solution below gains more.
    bound: i128,
    slots_priced: usize,
    live_when_priced: usize,
    /// No option before this one is live.
    first_live: u32,
}

/// An open node.
struct Level {
    decision: Decision,
    mark: Mark,
    /// Kept for the second branch, once the first has begun.
    position: Option<Position>,
    /// Its bulk and the work so far, if it could have been subsolved.
    begun: Option<(usize, u64)>,
}

impl Position {
    fn at(root: &Root) -> Self {
        Self { bound: root.bound, slots_priced: 0, live_when_priced: usize::MAX, first_live: 0 }
    }
}

impl<'a> Bounded<'a> {
    pub(super) fn new(
        root: &'a Root,
        matrix: Matrix,
        pseudocosts: Arc<Pseudocosts>,
        subsolves: Option<SubsolvePolicy>,
    ) -> Self {
        Self {
            root,
            subsolver: subsolves.map(|policy| Subsolver::new(matrix.model(), policy)),
            certified: None,
            bounder: bounding::like(matrix.model(), root, Arc::clone(&pseudocosts)),
            matrix,
            pseudocosts,
            target: root.gains.target_for(i64::MIN),
            here: Position::at(root),
            levels: Vec::new(),
            came_by: None,
            scope_fits: true,
            work: 0,
        }
    }

    /// From now on, solutions below this score may be left out.
    pub(super) fn aim_at(&mut self, score: i64) {
        self.target = self.root.gains.target_for(score);
    }

    /// No solution under the node just opened gains more.
    pub(super) fn bound(&self) -> i128 {
        self.here.bound
    }

    /// Tries to finish the node just opened under the prices that it has, and says whether it did.
    /// `found` is shown each solution, perhaps twice, and returns the score to aim at from then on.
    pub(super) fn subsolve(&mut self, mut found: impl FnMut(&[u32]) -> i64) -> bool {
        let (Some(Certified { bound, chosen, .. }), gains) = (self.certified, &self.root.gains)
        else {
            return false;
        };
        if let Some(solution) = self.bounder.solution() {
            self.target = gains.target_for(found(solution));
            self.work += Solution::work(solution.len());
        }
        if self.here.bound < self.target {
            return true;
        }
        let Some(subsolver) = &mut self.subsolver else { return false };
        let spare = |target: i128| (bound - target).clamp(-1, i64::MAX.into()) as i64;
        let (bounder, allowance) = (&*self.bounder, spare(self.target));
        let is_finished = subsolver.run(&self.matrix, bounder, chosen, allowance, |chosen| {
            self.target = gains.target_for(found(chosen));
            spare(self.target)
        });
        let begun = (!is_finished).then(|| (self.matrix.bulk(), self.work()));
        self.levels.last_mut().expect("a node is open").begun = begun;
        is_finished
    }

    /// The part of [`work`](Tree::work) that subsolves took.
    pub(super) fn subsolve_work(&self) -> u64 {
        self.subsolver.as_ref().map_or(0, Subsolver::work)
    }

    fn is_solved(&self) -> bool {
        self.matrix.live_count() == 0
    }

    fn is_worth_pricing(&self) -> bool {
        let Position { slots_priced, live_when_priced: before, .. } = self.here;
        slots_priced < PATH_ALLOWANCE || self.matrix.live_count() <= before - before / 8
    }

    /// Lowers the bound, and returns whether the node survives.
    fn price(&mut self) -> bool {
        self.certified = self.bounder.price(&mut self.matrix, self.target);
        let Some(Certified { lowest, size, .. }) = self.certified else { return false };
        self.here.bound = self.here.bound.min(lowest);
        self.here.slots_priced += size;
        self.here.live_when_priced = self.matrix.live_count();
        true
    }

    fn decide(&mut self) -> Decision {
        if self.certified.is_some()
            && let Some(decision) = self.bounder.decide(&mut self.matrix, self.target)
        {
            return decision;
        }
        let option = at_a_glance(&self.matrix, &self.root.reduced_costs).unwrap_or_else(|| {
            while !self.matrix.is_live(self.here.first_live) {
                self.here.first_live += 1;
            }
            self.here.first_live
        });
        Decision { option, weight: 0.0, takes: true }
    }
}

impl Tree for Bounded<'_> {
    fn start(&mut self, scope: &Scope) {
        self.levels.clear();
        self.here = Position::at(self.root);
        self.came_by = None;
        let depth = |scope: &Scope| scope.required.len() + scope.forbidden.len();
        self.bounder.start(depth(scope).saturating_sub(depth(&self.root.scope)));
        self.scope_fits = self.matrix.start(scope);
    }

    fn open(&mut self) -> Node {
        self.work += 100;
        self.certified = None;
        let bound_above = self.here.bound;
        if !self.scope_fits || bound_above < self.target {
            return Node::Dead;
        }
        let mut survives = self.matrix.propagate().is_ok();
        if survives && !self.is_solved() && self.is_worth_pricing() {
            survives = self.price();
        }
        let branches = survives && !self.is_solved();
        if let Some(decision) = self.came_by {
            let lowest = self.target - self.root.gains.one() as i128;
            let fall = bound_above - if branches { self.here.bound } else { lowest };
            self.pseudocosts.record(decision, fall as f32 / self.root.grain);
        }
        if !survives {
            return Node::Dead;
        }
        if !branches {
            let gain = || self.root.gains.total(self.matrix.chosen());
            debug_assert!(gain() <= self.here.bound, "a solution beats the bound above it");
            self.work += Solution::work(self.matrix.chosen().len());
            return Node::Solved;
        }
        let decision = self.decide();
        self.levels.push(Level { decision, mark: self.matrix.mark(), position: None, begun: None });
        Node::Branch(2)
    }

    fn next(&mut self) -> Option<u32> {
        let level = self.levels.last_mut().expect("a node is open");
        let option = level.decision.option;
        if let Some(position) = level.position.take() {
            self.here = position;
            self.bounder.pop();
            level.decision.takes = false;
            self.matrix.undo(level.mark);
            self.matrix.hide(option);
        } else {
            level.position = Some(self.here);
            self.bounder.push();
            self.matrix.take(option);
        }
        self.came_by = Some(level.decision)
            .filter(|decision| decision.weight > 0.0 && decision.moved() >= LEAST_MOVE);
        level.decision.takes.then_some(option)
    }

    fn close(&mut self) {
        let level = self.levels.pop().expect("a node is open");
        if level.position.is_some() {
            self.bounder.pop();
        }
        if let Some((bulk, work_before)) = level.begun {
            let work = self.work() - work_before;
            self.subsolver.iter_mut().for_each(|subsolver| subsolver.note_walk(bulk, work));
        }
    }

    fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work() + self.bounder.work() + self.subsolve_work()
    }
}
