//! The search tree under a bound. It leaves out whatever cannot reach the target.

use std::sync::Arc;

use super::branching::{Decision, History, at_a_glance};
use super::knob;
use super::pricer::Pricer;
use super::prices::Prices;
use super::root::Root;
use crate::engine::{Mark, Matrix, Node, Scope, Tree};

/// Once the nodes of one path have priced this many slots, the next is priced only when an eighth
/// of the options is gone. That keeps the time and memory of a deep path linear in the problem.
const PATH_ALLOWANCE: usize = 1 << 23;
/// A node takes no more turns once it has done this much work, so that the search can pause.
const NODE_ALLOWANCE: u64 = 10_000_000;

pub(super) struct Bounded<'a> {
    root: &'a Root,
    matrix: Matrix,
    pricer: Pricer<'a>,
    pub history: History,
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
    pub(super) fn new(root: &'a Root, matrix: Matrix, history: History) -> Self {
        Self {
            root,
            matrix,
            pricer: Pricer::new(&root.gains),
            history,
            target: root.gains.needed_for(i64::MIN),
            here: Position::at(root),
            levels: Vec::new(),
            came_by: None,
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

    fn is_solved(&self) -> bool {
        self.matrix.live_count() == 0
    }

    fn is_worth_pricing(&self) -> bool {
        let Position {
            slots_priced,
            live_when_priced: before,
            ..
        } = self.here;
        slots_priced < PATH_ALLOWANCE || self.matrix.live_count() <= before - before / 8
    }

    /// Lowers the bound turn by turn, for as long as it may yet fall short of the target.
    /// Returns whether the node survives.
    fn price(&mut self) -> bool {
        let work_limit = self.work() + NODE_ALLOWANCE;
        let mut last_bound = self.here.bound;
        for turn in 0..knob!("turns", 10.0) as u32 {
            let (bound, open_before) = (self.take_turn(turn == 0), self.matrix.open_count());
            self.here.bound = self.here.bound.min(bound);
            if bound < self.target || !self.hide_hopeless(bound - self.target) {
                return false;
            }
            let is_slow =
                ((last_bound - bound) as f32) * knob!("stop", 4.0) < (bound - self.target) as f32;
            let is_settled = turn >= knob!("minturn", 1.0) as u32
                && is_slow
                && self.matrix.open_count() == open_before;
            if is_settled || self.is_solved() || self.work() > work_limit {
                break;
            }
            last_bound = bound;
        }
        self.here.slots_priced += self.here.prices.sheet().slot_count();
        self.here.live_when_priced = self.matrix.live_count();
        true
    }

    /// Improves the prices, and returns the bound that they prove.
    fn take_turn(&mut self, is_first: bool) -> i128 {
        let (here, matrix) = (&mut self.here, &self.matrix);
        let sheet = here.prices.sheet();
        let is_loose =
            (matrix.live_count() as f32) < sheet.options().len() as f32 * knob!("narrow", 0.6);
        if is_loose {
            self.work += 4 * sheet.slot_count() as u64;
            here.prices = Arc::new(here.prices.narrowed(matrix));
        }
        if is_first || is_loose {
            self.pricer.load(&here.prices, matrix);
        }
        here.earned += self.root.gains.total(&matrix.chosen()[here.counted..]);
        here.counted = matrix.chosen().len();
        here.earned
            + (self.pricer).turn(
                Arc::make_mut(&mut here.prices),
                matrix,
                knob!("ch", 8.0) as u32,
            )
    }

    /// Hides the options that lose more than the bound has to spare, and makes the moves that this
    /// forces. Returns whether every item can still be covered.
    fn hide_hopeless(&mut self, slack: i128) -> bool {
        let slack = i64::try_from(slack).unwrap_or(i64::MAX);
        let mut expected_loss = 0.0;
        for verdict in self.pricer.verdicts(self.here.prices.sheet()) {
            expected_loss += verdict.weight * verdict.loss as f32;
            if (verdict.loss > slack) & self.matrix.is_live(verdict.option) {
                self.matrix.hide(verdict.option);
            }
        }
        self.steer_temperature(slack as f32, expected_loss);
        self.matrix.propagate().is_ok()
    }

    /// The fractional solution should lose about as much as there is to spare. Any hotter and the
    /// bound is weak; any colder and the prices are slow to settle.
    fn steer_temperature(&mut self, slack: f32, expected_loss: f32) {
        let (usual, one) = (self.root.temperature(), self.root.gains.one());
        let wanted_loss = knob!("ct", 0.8) * (slack + one * knob!("co", 0.5));
        let change = super::lanes::clamp(
            wanted_loss / expected_loss,
            knob!("down", 0.5),
            knob!("up", 1.3),
        );
        let temperature = &mut Arc::make_mut(&mut self.here.prices).temperature;
        *temperature = (*temperature * change).clamp(
            usual.min(one * knob!("tmin", 0.01)),
            usual * knob!("tcap", 8.0),
        );
    }

    fn decide(&mut self, is_priced: bool) -> Decision {
        let verdicts = self.pricer.verdicts(self.here.prices.sheet());
        let live = verdicts.filter(|verdict| self.matrix.is_live(verdict.option));
        if let Some(decision) = is_priced.then(|| self.history.best(live)).flatten() {
            return decision;
        }
        let option = at_a_glance(&self.matrix, &self.root.gains).unwrap_or_else(|| {
            while !self.matrix.is_live(self.here.first_live) {
                self.here.first_live += 1;
            }
            self.here.first_live
        });
        Decision {
            option,
            weight: 0.0,
            takes: true,
        }
    }
}

impl Tree for Bounded<'_> {
    fn start(&mut self, scope: &Scope) {
        self.levels.clear();
        self.here = Position::at(self.root);
        self.came_by = None;
        self.scope_fits = self.matrix.start(scope);
    }

    fn open(&mut self) -> Node {
        self.work += 100;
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
            self.history.record(decision, fall as f32 / self.root.grain);
        }
        if !branches {
            return if survives { Node::Solved } else { Node::Dead };
        }
        let decision = self.decide(is_priced);
        self.levels.push(Level {
            decision,
            mark: self.matrix.mark(),
            position: None,
        });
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
        self.levels.pop();
    }

    fn chosen(&self) -> &[u32] {
        self.matrix.chosen()
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work() + self.pricer.work()
    }
}
