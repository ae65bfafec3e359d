//! Bounds each node by a few iterations of Sinkhorn scaling, from the prices of its parent.

use std::sync::Arc;

use super::bounder::{Bounder, Certified};
use crate::engine::Matrix;
use crate::optimize::branching::{Decision, Pseudocosts};
use crate::problem::Model;
use crate::relax::{Lagrangian, Prices, Root, clamp};

/// The turns of a node. It takes more than the least while each rules out a tenth of the options.
/// It takes the most if some item has room for several, since those prices settle slowly.
const TURNS: usize = 2;
const MOST_TURNS: usize = 6;
/// The Sinkhorn iterations of a turn.
const ITERATIONS: u32 = 12;
/// The most turns that the root of a scope takes beyond the least.
const MAX_TURNS_OWED: usize = 10;
/// Momentum: prices are pushed on by this part of their last move. That speeds the next turn but
/// spoils the bound of this one, so the last push comes after the bound is taken.
const FIRST_PUSH: f32 = 0.8;
const LATER_PUSH: f32 = 0.3;
const PUSH_FOR_BRANCHES: f32 = 0.5;
/// The fractional solution should lose this part of the slack. To get there, one turn may multiply
/// the temperature by a factor within these limits.
const WANTED_LOSS: f32 = 0.5;
const MOST_COOLING: f32 = 0.55;
const MOST_WARMING: f32 = 1.25;
/// The temperature stays below this many times the root's.
const HOTTEST: f32 = 16.0;
/// It goes below the root's only as far as a step of the score divided by this.
const COLDEST: f32 = 200.0;
/// The work of narrowing the sliced matrix, for each of its slots.
const NARROWING_WORK: u64 = 4;

pub(super) struct Scaling<'a> {
    root: &'a Root,
    lagrangian: Lagrangian<'a>,
    pseudocosts: Arc<Pseudocosts>,
    here: NodePrices,
    stack: Vec<NodePrices>,
    least_turns: usize,
    /// Extra turns for the root of a scope, whose prices have not followed it down the tree.
    turns_owed: usize,
    work: u64,
}

#[derive(Clone)]
struct NodePrices {
    /// Shared with the nodes above until they change.
    prices: Arc<Prices>,
    /// The gain of the first `counted` chosen options.
    earned: i128,
    counted: usize,
}

impl NodePrices {
    fn at(root: &Root) -> Self {
        Self { prices: Arc::clone(&root.prices), earned: 0, counted: 0 }
    }
}

impl<'a> Scaling<'a> {
    pub(super) fn new(model: &Model, root: &'a Root, pseudocosts: Arc<Pseudocosts>) -> Self {
        let has_roomy_item = model.items().any(|item| model.demand(item).high > 1);
        Self {
            root,
            lagrangian: Lagrangian::new(&root.gains),
            pseudocosts,
            here: NodePrices::at(root),
            stack: Vec::new(),
            least_turns: if has_roomy_item { MOST_TURNS } else { TURNS },
            turns_owed: 0,
            work: 0,
        }
    }

    /// Improves the prices, and returns the bound that they prove.
    fn take_turn(&mut self, matrix: &Matrix, is_first: bool) -> i128 {
        let here = &mut self.here;
        let sliced = here.prices.sliced();
        let is_third_dead = 3 * matrix.live_count() < 2 * sliced.options().len();
        if is_third_dead {
            self.work += NARROWING_WORK * sliced.slot_count() as u64;
            here.prices = Arc::new(here.prices.narrowed(matrix));
        }
        if is_first || is_third_dead {
            self.lagrangian.load(&here.prices, matrix);
        }
        here.earned += self.root.gains.total(&matrix.chosen()[here.counted..]);
        here.counted = matrix.chosen().len();
        let push = if is_first { FIRST_PUSH } else { LATER_PUSH };
        let prices = Arc::make_mut(&mut here.prices);
        here.earned + self.lagrangian.turn(prices, matrix, ITERATIONS, push)
    }

    /// Hides the options whose reduced cost is more than the `slack` between bound and target.
    fn fix_by_reduced_cost(&mut self, matrix: &mut Matrix, slack: i128) {
        let slack = i64::try_from(slack).unwrap_or(i64::MAX);
        let mut expected_loss = 0.0;
        for priced in self.lagrangian.priced(self.here.prices.sliced()) {
            expected_loss += priced.value * priced.reduced_cost as f32;
            if (priced.reduced_cost > slack) & matrix.is_live(priced.option) {
                matrix.hide(priced.option);
            }
        }
        self.steer_temperature(slack as f32, expected_loss);
    }

    /// Any hotter and the bound is weak; any colder and the prices are slow to settle.
    fn steer_temperature(&mut self, slack: f32, expected_loss: f32) {
        let at_root = self.root.temperature();
        let one = self.root.gains.one();
        // A node with no slack at all may still lose a part of a step.
        let wanted_loss = WANTED_LOSS * (slack + one / 3.0);
        let change = clamp(wanted_loss / expected_loss, MOST_COOLING, MOST_WARMING);
        let temperature = &mut Arc::make_mut(&mut self.here.prices).temperature;
        *temperature = clamp(*temperature * change, at_root.min(one / COLDEST), HOTTEST * at_root);
    }
}

impl Bounder for Scaling<'_> {
    fn start(&mut self, depth: usize) {
        self.here = NodePrices::at(self.root);
        self.stack.clear();
        self.turns_owed = (TURNS * depth).min(MAX_TURNS_OWED);
    }

    fn price(&mut self, matrix: &mut Matrix, target: i128) -> Option<Certified> {
        let mut bound = i128::MAX;
        let mut lowest = i128::MAX;
        let turns = self.least_turns.max(TURNS + std::mem::take(&mut self.turns_owed));
        for turn in 0..turns.max(MOST_TURNS) {
            let live_before = matrix.live_count();
            bound = self.take_turn(matrix, turn == 0);
            lowest = lowest.min(bound);
            let sliced = self.here.prices.sliced();
            self.root.journal.note(|| self.lagrangian.argument(sliced, matrix, bound - target));
            if bound < target {
                return None;
            }
            self.fix_by_reduced_cost(matrix, bound - target);
            matrix.propagate().ok()?;
            let has_hidden_few = 10 * matrix.live_count() > 9 * live_before;
            if matrix.live_count() == 0 || (turn + 1 >= turns && has_hidden_few) {
                break;
            }
        }
        self.lagrangian.push_on(Arc::make_mut(&mut self.here.prices), PUSH_FOR_BRANCHES);
        let size = self.here.prices.sliced().slot_count();
        Some(Certified { lowest, bound, chosen: self.here.counted, size })
    }

    fn decide(&mut self, matrix: &mut Matrix, _target: i128) -> Option<Decision> {
        let priced = self.lagrangian.priced(self.here.prices.sliced());
        self.pseudocosts.best(priced.filter(|priced| matrix.is_live(priced.option)))
    }

    fn write_reduced_costs(&self, of_options: &mut [i64]) {
        for priced in self.lagrangian.priced(self.here.prices.sliced()) {
            of_options[priced.option as usize] = priced.reduced_cost;
        }
    }

    fn push(&mut self) {
        self.stack.push(self.here.clone());
    }

    fn pop(&mut self) {
        self.here = self.stack.pop().expect("prices were pushed");
    }

    fn work(&self) -> u64 {
        self.work + self.lagrangian.work()
    }
}
