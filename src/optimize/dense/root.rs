//! The root of a dense search, which every thread and every round starts from.

use super::gains::Gains;
use super::kernel::{self, Kernel, Turn, USUAL_MERIT};
use super::square::{Placement, Square};
use crate::engine::kernel::Completions;
use crate::engine::{self, Scope};
use crate::optimize::Objective;
use crate::problem::Model;
use crate::relax::RootBound;
use crate::search::{MethodId, Task};
use crate::simd::Cpu;

/// The steps of the descent at each coldness.
const STEPS: u32 = 15;
/// The work of turning one option's cost into a gain.
const OPTION_WORK: u64 = 20;

/// A grid at the root of a scope, after its forced moves, with no prices yet.
pub(super) struct UnpricedRoot {
    cpu: Cpu,
    pub square: Square,
    kernel: Box<dyn Kernel>,
    scope: Scope,
}

impl UnpricedRoot {
    /// Returns `None` if forced moves refute the scope.
    pub(super) fn new(cpu: Cpu, square: Square, scope: Scope) -> Option<Self> {
        let mut kernel = kernel::for_square(cpu, &square);
        enter(&mut *kernel, &square, &scope);
        kernel.propagate()?;
        Some(Self { cpu, square, kernel, scope })
    }

    /// The name of [`complete`](Self::complete) in the statistics.
    pub(super) fn completer(&self) -> MethodId {
        if self.square.side() == 9 { MethodId::Dense } else { MethodId::Kernel }
    }

    /// Searches with no bound, until it has `limit` completions or has opened `max_nodes`.
    pub(super) fn complete(&self, limit: u64, max_nodes: u64) -> Completions {
        if self.completer() == MethodId::Dense {
            return self.kernel.complete(limit, max_nodes);
        }
        // A large grid needs a search that learns where it fails.
        engine::kernel::search(self.cpu, &self.kernel.candidates(), limit, max_nodes, &|| false)
    }

    /// Finds good prices, by starting warm and cooling in steps.
    pub(super) fn price(self, task: &Task, objective: Objective) -> DenseRoot {
        let live = self.live_placements();
        let gains = self.gains(&live, &task.model, objective);
        let Self { square, mut kernel, scope, .. } = self;
        kernel.set_gains(gains.best_of_cells, &live, &gains.reduced);
        if let Some(seed) = task.settings.seed {
            shuffle_ties(&mut *kernel, &square, seed);
        }
        let coldest = gains.tuning.root_coldness;
        let mut coldness = 1.0;
        let mut bound = gains.best_of_cells;
        loop {
            let turn = Turn { steps: STEPS, coldness: coldness as i16, speed_kept: 0.0 };
            bound = bound.min(kernel.price(turn));
            if coldness >= coldest {
                return DenseRoot { square, kernel, gains, bound, coldness, scope };
            }
            coldness = coldest.min(coldness * gains.tuning.cooling);
        }
    }

    fn live_placements(&self) -> Vec<Placement> {
        let candidates = self.kernel.candidates();
        let mut live = self.square.placements().to_vec();
        live.retain(|it| candidates[it.cell(self.square.side())] >> it.digit & 1 == 1);
        live
    }

    fn gains(&self, live: &[Placement], model: &Model, objective: Objective) -> Gains {
        let score_of_nothing = objective.score(0);
        let points = |&placement: &Placement| {
            objective.score(model.cost(self.square.option(placement))) - score_of_nothing
        };
        Gains::new(self.square.side(), score_of_nothing, live, live.iter().map(points).collect())
    }
}

pub(crate) struct DenseRoot {
    pub(super) square: Square,
    /// Its one node is the root.
    pub(super) kernel: Box<dyn Kernel>,
    pub(super) gains: Gains,
    /// No solution in the scope gains more.
    pub(super) bound: i64,
    pub(super) coldness: f32,
    /// Holds every scope that these prices are used in.
    pub scope: Scope,
}

impl DenseRoot {
    pub(super) fn summary(&self) -> RootBound {
        let Gains { scale, typical_cost, spread, .. } = self.gains;
        RootBound { scale, bound: self.bound.into(), typical_cost, spread }
    }

    /// The reduced cost of each option, in typical costs. It is infinite for one that is hidden or
    /// forced.
    pub(crate) fn reduced_costs(&self) -> Vec<f32> {
        let candidates = self.kernel.candidates();
        let reduced_cost = |&placement: &Placement| {
            let digits = candidates[placement.cell(self.square.side())];
            if digits >> placement.digit & 1 == 0 || digits.is_power_of_two() {
                return f32::INFINITY;
            }
            -f32::from(self.kernel.reduced_gain(placement).min(0)) / self.gains.typical_cost
        };
        self.square.placements().iter().map(reduced_cost).collect()
    }

    pub(super) fn work(&self) -> u64 {
        self.kernel.work() + OPTION_WORK * self.square.placements().len() as u64
    }
}

/// Raises each option's merit by a little, at random.
fn shuffle_ties(kernel: &mut dyn Kernel, square: &Square, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for &placement in square.placements() {
        kernel.set_merit(placement, USUAL_MERIT + random.i16(0..USUAL_MERIT / 8));
    }
}

/// Makes the decisions of a scope. If they contradict each other, propagation will find the node
/// dead.
pub(super) fn enter(kernel: &mut dyn Kernel, square: &Square, scope: &Scope) {
    for &option in &scope.forbidden {
        kernel.hide(square.placement(option));
    }
    for &option in &scope.required {
        kernel.take(square.placement(option));
    }
}
