//! The search tree of a grid under the dense bound. It leaves out whatever cannot reach the target.

use std::sync::Arc;

use super::descent::WHOLE;
use super::kernel::{Kernel, Turn, USUAL_MERIT};
use super::root::{DenseRoot, enter};
use crate::engine::{Engine, Node, Scope, Tree};
use crate::optimize::branching::{Decision, Pseudocosts};
use crate::optimize::tree::{BoundedTree, depth_of};
use crate::problem::Solution;

/// Every node takes this many turns. It takes more while they hide options or lower the bound.
const LEAST_TURNS: usize = 2;
/// A turn that leaves more than this part of the surplus options has hidden too few to go on.
const SLOW_TURN: f32 = 0.84;
/// The part of its velocity that a price keeps from one turn to the next.
const SPEED_KEPT: f32 = 0.85;
/// The prices of a scope's root have not followed it down the tree, so it gets a turn more for each
/// decision, up to this.
const MAX_TURNS_OWED: usize = 10;
/// The fractional solution should lose this part of the slack. To get there, one turn may multiply
/// the coldness by a factor within these limits.
const WANTED_LOSS: f32 = 0.4;
const MOST_WARMING: f32 = 0.7;
const MOST_COOLING: f32 = 2.0;
/// A branch that dies counts as a fall of this many times the slack above it.
const FALL_OF_DEAD: f32 = 1.7;
/// A node that leaves the bound as it was outweighs this many that lower it or die.
const OUTWEIGHED_BY_FUTILE: u64 = 4;
/// The work of a node beside that of the kernel.
const NODE_WORK: u64 = 400;

pub(crate) struct DenseTree {
    root: Arc<DenseRoot>,
    kernel: Box<dyn Kernel>,
    pseudocosts: Arc<Pseudocosts>,
    /// The least gain of interest.
    target: i64,
    here: Position,
    open_nodes: Vec<OpenNode>,
    /// The branch that led here.
    came_by: Option<Decision>,
    turns_owed: usize,
    /// The options of the last solution.
    chosen: Vec<u32>,
    work: u64,
    /// See [`futility`](Self::futility).
    futility: u64,
}

/// What a node hands down to its branches, beside its vectors.
#[derive(Clone, Copy)]
struct Position {
    /// No solution below gains more.
    bound: i64,
    coldness: f32,
    /// The nodes on the kernel's stack, of which this is the last.
    height: usize,
}

/// An open node. Its first branch works on a copy of its vectors, and its second on the vectors.
struct OpenNode {
    decision: Decision,
    position: Position,
    has_begun: bool,
}

impl DenseTree {
    pub(in crate::optimize) fn new(root: &Arc<DenseRoot>, pseudocosts: Arc<Pseudocosts>) -> Self {
        Self {
            root: Arc::clone(root),
            kernel: root.kernel.duplicate(),
            pseudocosts,
            target: root.gains.scale.floor as i64,
            here: Position { bound: root.bound, coldness: root.coldness, height: 1 },
            open_nodes: Vec::new(),
            came_by: None,
            turns_owed: 0,
            chosen: Vec::new(),
            work: 0,
            futility: 0,
        }
    }

    /// About how many nodes have lately been solved, or have branched without lowering the bound.
    /// It grows only while they are more than a fifth of all, which they are if the descent has
    /// stalled, or if solutions differ by less than 16 bits can tell.
    pub(super) fn futility(&self) -> u64 {
        self.futility / OUTWEIGHED_BY_FUTILE
    }

    /// Makes the forced moves, and then takes turns at lowering the bound and hiding what it rules
    /// out. Returns the surplus of live options, or `None` if the node is dead.
    fn settle(&mut self) -> Option<usize> {
        let tuning = self.root.gains.tuning;
        let turns_owed = std::mem::take(&mut self.turns_owed);
        let mut surplus = self.kernel.propagate()?;
        for turn in 0..tuning.most_turns + turns_owed {
            if surplus == 0 {
                break;
            }
            let coldness = (self.here.coldness + 0.5) as i16;
            let bound = self.kernel.price(if turn == 0 {
                Turn { steps: tuning.first_steps, coldness, speed_kept: 0.0 }
            } else {
                Turn { steps: tuning.later_steps, coldness, speed_kept: SPEED_KEPT }
            });
            let fall = self.here.bound - bound;
            self.here.bound = self.here.bound.min(bound);
            if bound < self.target {
                return None;
            }

            let slack = bound - self.target;
            let fixed = self.kernel.fix(slack, coldness);
            self.steer_coldness(slack, fixed.weighted_loss as f32 / f32::from(WHOLE));
            let surplus_before = surplus;
            if fixed.hid_any {
                surplus = self.kernel.propagate()?;
            }
            let has_hidden_few = surplus as f32 > SLOW_TURN * surplus_before as f32;
            let has_fallen_little = (fall as f32) < tuning.worthwhile_fall * (slack + 1) as f32;
            if turn + 1 >= LEAST_TURNS + turns_owed && has_hidden_few && has_fallen_little {
                break;
            }
        }
        Some(surplus)
    }

    /// Any warmer and the bound is weak; any colder and the prices are slow to settle.
    fn steer_coldness(&mut self, slack: i64, loss: f32) {
        let gains = &self.root.gains;
        let wanted_loss = WANTED_LOSS * (slack as f32 + WANTED_LOSS * gains.scale.one as f32);
        let change = (loss / wanted_loss).clamp(MOST_WARMING, MOST_COOLING);
        self.here.coldness = (self.here.coldness * change).clamp(1.0, gains.tuning.max_coldness);
    }

    /// Notes how far the bound has fallen from `bound_above` in the branch that led here.
    fn record_fall(&mut self, bound_above: i64, survives: bool) {
        let Some(decision) = self.came_by else { return };
        let fall = if survives {
            (bound_above - self.here.bound) as f32
        } else {
            FALL_OF_DEAD * (bound_above - self.here.bound.min(self.target)) as f32
        };
        self.pseudocosts.record(decision, fall / self.root.gains.typical_cost);
        let merit = self.pseudocosts.merit(decision.option) * f32::from(USUAL_MERIT);
        self.kernel.set_merit(self.root.square.placement(decision.option), merit as i16);
    }
}

impl BoundedTree for DenseTree {
    const ENGINE: Engine = Engine::Auto;

    fn aim_at(&mut self, score: i64) {
        self.target = self.root.gains.scale.target_for(score).try_into().unwrap_or(i64::MAX);
    }
}

impl Tree for DenseTree {
    fn start(&mut self, scope: &Scope) {
        let root = &self.root;
        self.kernel.truncate(1);
        self.kernel.push();
        enter(&mut *self.kernel, &root.square, scope);
        self.here = Position { bound: root.bound, coldness: root.coldness, height: 2 };
        self.open_nodes.clear();
        self.came_by = None;
        self.turns_owed = depth_of(scope).saturating_sub(depth_of(&root.scope)).min(MAX_TURNS_OWED);
    }

    fn open(&mut self) -> Node {
        self.work += NODE_WORK;
        let bound_above = self.here.bound;
        if bound_above < self.target {
            return Node::Dead;
        }
        let surplus = self.settle();
        self.record_fall(bound_above, surplus.is_some());
        if surplus.is_some_and(|surplus| surplus == 0 || self.here.bound == bound_above) {
            self.futility += OUTWEIGHED_BY_FUTILE;
        } else {
            self.futility = self.futility.saturating_sub(1);
        }
        match surplus {
            None => Node::Dead,
            Some(0) => {
                self.chosen = self.root.square.options_of_digits(&self.kernel.digits());
                self.work += Solution::work(self.chosen.len());
                Node::Solved
            }
            Some(_) => {
                let (placement, value) = self.kernel.choose();
                let option = self.root.square.option(placement);
                let decision = Decision::take(option, value);
                self.open_nodes.push(OpenNode { decision, position: self.here, has_begun: false });
                Node::Branch(2)
            }
        }
    }

    fn next(&mut self) -> Option<u32> {
        let node = self.open_nodes.last_mut().expect("a node is open");
        let placement = self.root.square.placement(node.decision.option);
        self.here = node.position;
        self.kernel.truncate(self.here.height);
        node.decision.takes = !node.has_begun;
        node.has_begun = true;
        self.came_by = Some(node.decision);
        if node.decision.takes {
            self.kernel.push();
            self.here.height += 1;
            self.kernel.take(placement);
            Some(node.decision.option)
        } else {
            self.kernel.hide(placement);
            None
        }
    }

    fn close(&mut self) {
        self.open_nodes.pop();
    }

    fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    fn work(&self) -> u64 {
        self.work + self.kernel.work()
    }
}
