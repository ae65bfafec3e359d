//! The search tree on Dancing Links under a bound.
//!
//! Opening a node makes its forced moves and then *prices* it: a [`Bounder`] proves how much any
//! solution below can gain, and hides the options that cannot reach the target. A node that
//! survives has two branches on one option. The first takes it, and the second hides it.

use std::sync::Arc;

use super::bounding::{self, Bounder, Certified};
use super::branching::{Decision, Pseudocosts, at_a_glance};
use super::subsolve::{SubsolvePolicy, Subsolver};
use crate::engine::{Engine, Mark, Matrix, Node, Scope, Tree};
use crate::problem::Solution;
use crate::relax::Root;

/// Once the nodes of one path have priced this many slots, the next is priced only when an eighth
/// of the options is gone. That keeps the time and memory of a deep path linear in the problem.
const PATH_ALLOWANCE: usize = 1 << 23;
/// The work of a node beside that of its matrix and its prices.
const NODE_WORK: u64 = 100;

/// A tree that leaves out whatever cannot reach a score.
pub(crate) trait BoundedTree: Tree {
    /// The engine that the statistics name.
    const ENGINE: Engine;

    /// From now on, solutions below this score may be left out.
    fn aim_at(&mut self, score: i64);

    /// Tries to finish the node just opened under the prices that it has, and says whether it did.
    /// `found` is shown each solution, perhaps twice, and returns the score to aim at from then on.
    fn subsolve(&mut self, _found: impl FnMut(&[u32]) -> i64) -> bool {
        false
    }

    /// The part of [`work`](Tree::work) that subsolves took.
    fn subsolve_work(&self) -> u64 {
        0
    }
}

/// The tree of one round that looks for `score` or more, with every node on the links.
pub(crate) fn tree_aimed_at(score: i64, root: &Root, matrix: Matrix) -> impl Tree + Send {
    let pseudocosts = Pseudocosts::new(matrix.model());
    let mut tree = Bounded::new(root, matrix, pseudocosts, None);
    tree.aim_at(score);
    tree
}

pub(crate) struct Bounded<'a> {
    root: &'a Root,
    matrix: Matrix,
    bounder: Box<dyn Bounder + 'a>,
    pseudocosts: Arc<Pseudocosts>,
    subsolver: Option<Subsolver>,
    /// What pricing has proved about the node just opened, if it was priced.
    certified: Option<Certified>,
    /// The least gain of interest.
    target: i128,
    here: Position,
    open_nodes: Vec<OpenNode>,
    /// The branch that led here, if the fall of the bound in it is worth recording.
    came_by: Option<Decision>,
    scope_fits: bool,
    work: u64,
}

/// What a node hands down to its branches.
#[derive(Clone, Copy)]
struct Position {
    /// No solution below gains more.
    bound: i128,
    /// The slots that the nodes of this path have priced in all.
    slots_priced: usize,
    /// The live options of the last priced node on this path.
    live_when_priced: usize,
    /// No option before this one is live.
    first_live: u32,
}

impl Position {
    fn at(root: &Root) -> Self {
        Self { bound: root.bound, slots_priced: 0, live_when_priced: usize::MAX, first_live: 0 }
    }
}

struct OpenNode {
    decision: Decision,
    mark: Mark,
    /// While the first branch is walked: the position that the second will start from.
    position: Option<Position>,
    /// Set if the subtree is walked with prices in place of a subsolve, which learns from its work.
    walk: Option<PricedWalk>,
}

struct PricedWalk {
    /// The [`Matrix::bulk`] of the subtree's root.
    bulk: usize,
    work_before: u64,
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
            bounder: bounding::for_root(matrix.model(), root, Arc::clone(&pseudocosts)),
            matrix,
            pseudocosts,
            target: root.gains.scale.target_for(i64::MIN),
            here: Position::at(root),
            open_nodes: Vec::new(),
            came_by: None,
            scope_fits: true,
            work: 0,
        }
    }

    /// No solution under the node just opened gains more.
    pub(super) fn bound(&self) -> i128 {
        self.here.bound
    }

    fn is_solved(&self) -> bool {
        self.matrix.live_count() == 0
    }

    fn is_worth_pricing(&self) -> bool {
        let live_before = self.here.live_when_priced;
        let is_eighth_gone = self.matrix.live_count() <= live_before - live_before / 8;
        self.here.slots_priced < PATH_ALLOWANCE || is_eighth_gone
    }

    /// Makes the forced moves and lowers the bound. Returns whether the node survives.
    fn settle(&mut self) -> bool {
        if self.matrix.propagate().is_err() {
            return false;
        }
        if self.is_solved() || !self.is_worth_pricing() {
            return true;
        }
        self.certified = self.bounder.price(&mut self.matrix, self.target);
        let Some(certified) = self.certified else { return false };
        self.here.bound = self.here.bound.min(certified.lowest);
        self.here.slots_priced += certified.size;
        self.here.live_when_priced = self.matrix.live_count();
        true
    }

    /// Notes how far the bound has fallen from `bound_above` in the branch that led here. A leaf
    /// counts as having fallen to a step under the target.
    fn record_fall(&self, bound_above: i128, is_leaf: bool) {
        let Some(decision) = self.came_by else { return };
        let bound = if is_leaf { self.target - self.root.gains.scale.one } else { self.here.bound };
        self.pseudocosts.record(decision, (bound_above - bound) as f32 / self.root.typical_cost);
    }

    /// The bounder's choice if it has one, and otherwise one that needs no prices.
    fn decide(&mut self) -> Decision {
        if self.certified.is_some()
            && let Some(decision) = self.bounder.decide(&mut self.matrix, self.target)
        {
            return decision;
        }
        let option = at_a_glance(&self.matrix, &self.root.reduced_costs);
        Decision::blind(option.unwrap_or_else(|| self.first_live_option()))
    }

    fn first_live_option(&mut self) -> u32 {
        while !self.matrix.is_live(self.here.first_live) {
            self.here.first_live += 1;
        }
        self.here.first_live
    }
}

impl BoundedTree for Bounded<'_> {
    const ENGINE: Engine = Engine::Links;

    fn aim_at(&mut self, score: i64) {
        self.target = self.root.gains.scale.target_for(score);
    }

    fn subsolve(&mut self, mut found: impl FnMut(&[u32]) -> i64) -> bool {
        let Some(certified) = self.certified else { return false };
        let scale = &self.root.gains.scale;
        if let Some(solution) = self.bounder.solution() {
            self.target = scale.target_for(found(solution));
            self.work += Solution::work(solution.len());
        }
        if self.here.bound < self.target {
            return true;
        }

        let Some(subsolver) = &mut self.subsolver else { return false };
        let slack_over =
            |target: i128| (certified.bound - target).clamp(-1, i64::MAX.into()) as i64;
        let slack = slack_over(self.target);
        let raise_target = |chosen: &[u32]| {
            self.target = scale.target_for(found(chosen));
            slack_over(self.target)
        };
        if subsolver.run(&self.matrix, &*self.bounder, certified.chosen, slack, raise_target) {
            return true;
        }
        let walk = PricedWalk { bulk: self.matrix.bulk(), work_before: self.work() };
        self.open_nodes.last_mut().expect("a node is open").walk = Some(walk);
        false
    }

    fn subsolve_work(&self) -> u64 {
        self.subsolver.as_ref().map_or(0, Subsolver::work)
    }
}

impl Tree for Bounded<'_> {
    fn start(&mut self, scope: &Scope) {
        self.open_nodes.clear();
        self.here = Position::at(self.root);
        self.came_by = None;
        self.bounder.start(depth_of(scope).saturating_sub(depth_of(&self.root.scope)));
        self.scope_fits = self.matrix.start(scope);
    }

    fn open(&mut self) -> Node {
        self.work += NODE_WORK;
        self.certified = None;
        let bound_above = self.here.bound;
        if !self.scope_fits || bound_above < self.target {
            return Node::Dead;
        }
        let survives = self.settle();
        self.record_fall(bound_above, !survives || self.is_solved());
        if !survives {
            return Node::Dead;
        }
        if self.is_solved() {
            debug_assert!(
                self.root.gains.total(self.matrix.chosen()) <= self.here.bound,
                "a solution beats the bound above it"
            );
            self.work += Solution::work(self.matrix.chosen().len());
            return Node::Solved;
        }
        let decision = self.decide();
        let mark = self.matrix.mark();
        self.open_nodes.push(OpenNode { decision, mark, position: None, walk: None });
        Node::Branch(2)
    }

    fn next(&mut self) -> Option<u32> {
        let node = self.open_nodes.last_mut().expect("a node is open");
        let option = node.decision.option;
        if let Some(position) = node.position.take() {
            self.here = position;
            self.bounder.pop();
            node.decision.takes = false;
            self.matrix.undo(node.mark);
            self.matrix.hide(option);
        } else {
            node.position = Some(self.here);
            self.bounder.push();
            self.matrix.take(option);
        }
        self.came_by = node.decision.is_telling().then_some(node.decision);
        node.decision.takes.then_some(option)
    }

    fn close(&mut self) {
        let node = self.open_nodes.pop().expect("a node is open");
        if node.position.is_some() {
            self.bounder.pop();
        }
        let work = self.work();
        if let Some(walk) = node.walk
            && let Some(subsolver) = &mut self.subsolver
        {
            subsolver.note_walk(walk.bulk, work - walk.work_before);
        }
    }

    fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work() + self.bounder.work() + self.subsolve_work()
    }
}

/// The number of decisions that a scope makes.
pub(super) fn depth_of(scope: &Scope) -> usize {
    scope.required.len() + scope.forbidden.len()
}
