//! The search tree under a bound. It leaves out whatever cannot reach the target.

use std::sync::Arc;

use super::branching::{Decision, Pseudocosts, at_a_glance};
use super::subsolve::{SubsolvePolicy, Subsolver};
use crate::engine::{Mark, Matrix, Node, Scope, Tree};
use crate::problem::Solution;
use crate::relax::{Lagrangian, Prices, Root, clamp};

/// Once the nodes of one path have priced this many slots, the next is priced only when an eighth
/// of the options is gone. That keeps the time and memory of a deep path linear in the problem.
const PATH_ALLOWANCE: usize = 1 << 23;
/// Each node takes so many turns of so many sweeps. More would prune more, but not repay it.
const TURNS: usize = 2;
const SWEEPS: u32 = 12;
const MAX_TURNS_OWED: usize = 10;
/// The fractional solution should lose this part of what there is to spare.
const WANTED_LOSS: f32 = 0.5;

pub(super) struct Bounded<'a> {
    root: &'a Root,
    matrix: Matrix,
    lagrangian: Lagrangian<'a>,
    pseudocosts: Arc<Pseudocosts>,
    subsolver: Option<Subsolver>,
    /// The bound of the last turn, if the node just opened had one.
    certified: Option<i128>,
    /// The least gain of interest.
    target: i128,
    here: Position,
    levels: Vec<Level>,
    /// The branch that led here from a priced node.
    came_by: Option<Decision>,
    /// Extra turns for the root of a scope, whose prices have not followed it down the tree.
    turns_owed: usize,
    scope_fits: bool,
    work: u64,
}

/// What a node hands down to its branches.
#[derive(Clone)]
struct Position {
    /// Shared with the nodes above until they change.
    prices: Arc<Prices>,
    /// No solution below gains more.
    bound: i128,
    /// The gain of the first `counted` chosen options.
    earned: i128,
    counted: usize,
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
        Self {
            prices: Arc::clone(&root.prices),
            bound: root.bound,
            earned: 0,
            counted: 0,
            slots_priced: 0,
            live_when_priced: usize::MAX,
            first_live: 0,
        }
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
            matrix,
            lagrangian: Lagrangian::new(&root.gains),
            pseudocosts,
            target: root.gains.needed_for(i64::MIN),
            here: Position::at(root),
            levels: Vec::new(),
            came_by: None,
            turns_owed: 0,
            scope_fits: true,
            work: 0,
        }
    }

    /// From now on, solutions below this score may be left out.
    pub(super) fn aim_at(&mut self, score: i64) {
        self.target = self.root.gains.needed_for(score);
    }

    /// No solution under the node just opened gains more.
    pub(super) fn bound(&self) -> i128 {
        self.here.bound
    }

    /// Tries to finish the node just opened under the prices that it has, and says whether it did.
    /// `found` is shown each solution, and returns the score to aim at from then on.
    pub(super) fn subsolve(&mut self, mut found: impl FnMut(&[u32]) -> i64) -> bool {
        let (Some(bound), Some(subsolver)) = (self.certified, &mut self.subsolver) else {
            return false;
        };
        let gains = &self.root.gains;
        let spare = |target: i128| (bound - target).clamp(-1, i64::MAX.into()) as i64;
        let priced = self.lagrangian.priced(self.here.prices.sliced());
        let (certified_at, allowance) = (self.here.counted, spare(self.target));
        let is_finished = subsolver.run(&self.matrix, priced, certified_at, allowance, |chosen| {
            self.target = gains.needed_for(found(chosen));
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
        for turn in 0..TURNS + std::mem::take(&mut self.turns_owed) {
            let bound = self.take_turn(turn == 0);
            self.here.bound = self.here.bound.min(bound);
            self.certified = Some(bound);
            if bound < self.target || !self.fix_by_reduced_cost(bound - self.target) {
                return false;
            }
            if self.is_solved() {
                break;
            }
        }
        self.here.slots_priced += self.here.prices.sliced().slot_count();
        self.here.live_when_priced = self.matrix.live_count();
        true
    }

    /// Improves the prices, and returns the bound that they prove.
    fn take_turn(&mut self, is_first: bool) -> i128 {
        let (here, matrix) = (&mut self.here, &self.matrix);
        let sliced = here.prices.sliced();
        let is_loose = 3 * matrix.live_count() < 2 * sliced.options().len();
        if is_loose {
            self.work += 4 * sliced.slot_count() as u64;
            here.prices = Arc::new(here.prices.narrowed(matrix));
        }
        if is_first || is_loose {
            self.lagrangian.load(&here.prices, matrix);
        }
        here.earned += self.root.gains.total(&matrix.chosen()[here.counted..]);
        here.counted = matrix.chosen().len();
        here.earned + self.lagrangian.turn(Arc::make_mut(&mut here.prices), matrix, SWEEPS)
    }

    /// Hides the options whose reduced cost is more than the bound has to spare, and makes the moves
    /// that this forces. Returns whether every item can still be covered.
    fn fix_by_reduced_cost(&mut self, slack: i128) -> bool {
        let slack = i64::try_from(slack).unwrap_or(i64::MAX);
        let mut expected_loss = 0.0;
        for priced in self.lagrangian.priced(self.here.prices.sliced()) {
            expected_loss += priced.weight * priced.reduced_cost as f32;
            if (priced.reduced_cost > slack) & self.matrix.is_live(priced.option) {
                self.matrix.hide(priced.option);
            }
        }
        self.steer_temperature(slack as f32, expected_loss);
        self.matrix.propagate().is_ok()
    }

    /// Any hotter and the bound is weak; any colder and the prices are slow to settle.
    fn steer_temperature(&mut self, slack: f32, expected_loss: f32) {
        let (usual, one) = (self.root.temperature(), self.root.gains.one());
        let change = clamp(WANTED_LOSS * (slack + one / 3.0) / expected_loss, 0.55, 1.25);
        let temperature = &mut Arc::make_mut(&mut self.here.prices).temperature;
        *temperature = clamp(*temperature * change, usual.min(one / 200.0), 16.0 * usual);
    }

    fn decide(&mut self, is_priced: bool) -> Decision {
        let priced = self.lagrangian.priced(self.here.prices.sliced());
        let live = priced.filter(|priced| self.matrix.is_live(priced.option));
        if let Some(decision) = is_priced.then(|| self.pseudocosts.best(live)).flatten() {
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
        self.turns_owed =
            (TURNS * depth(scope).saturating_sub(depth(&self.root.scope))).min(MAX_TURNS_OWED);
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
        let is_priced = survives && !self.is_solved() && self.is_worth_pricing();
        if is_priced {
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
        let decision = self.decide(is_priced);
        self.levels.push(Level { decision, mark: self.matrix.mark(), position: None, begun: None });
        Node::Branch(2)
    }

    fn next(&mut self) -> Option<u32> {
        let level = self.levels.last_mut().expect("a node is open");
        let option = level.decision.option;
        if let Some(position) = level.position.take() {
            self.here = position;
            level.decision.takes = false;
            self.matrix.undo(level.mark);
            self.matrix.hide(option);
        } else {
            level.position = Some(self.here.clone());
            self.matrix.take(option);
        }
        self.came_by = Some(level.decision).filter(|decision| decision.weight > 0.0);
        level.decision.takes.then_some(option)
    }

    fn close(&mut self) {
        if let Some((bulk, work_before)) = self.levels.pop().and_then(|level| level.begun) {
            let work = self.work() - work_before;
            self.subsolver.iter_mut().for_each(|subsolver| subsolver.note_walk(bulk, work));
        }
    }

    fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work() + self.lagrangian.work() + self.subsolve_work()
    }
}
