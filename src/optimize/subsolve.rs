//! Decides where to stop pricing, and to finish a subtree on bits under the prices that it has.
//!
//! Such a *subsolve* prunes far less, but its nodes are a hundred times cheaper. Its work is
//! measured by what subtrees of this size have taken with prices. If that is not enough, the priced
//! search goes on, and subtrees of this size wait longer for their next subsolve.

use super::bounding::Bounder;
use crate::engine::{self, Forecast, Matrix, Subsolved};
use crate::problem::Model;

/// A backoff is a number of chances to subsolve that are passed over. A failure doubles it and adds
/// this, up to the longest.
const FIRST_BACKOFF: f32 = 8.0;
const LONGEST_BACKOFF: f32 = 1000.0;
/// A success multiplies the length of the next backoff by this.
const RELIEF: f32 = 0.9;

/// The work that a subsolve gets.
#[derive(Clone, Copy)]
pub(crate) struct SubsolvePolicy {
    /// It cannot pause, so it never gets more.
    pub max_work: u64,
    /// Short of that, it gets at least this many times the work of setting out.
    pub least_starts: u64,
    /// With more open items, its nodes cost more than its count of work says, and it gets only this
    /// fraction of the work of a priced walk.
    pub many_items: usize,
    pub fraction_with_many: f32,
    /// With more still, pricing is the quicker way.
    pub max_items: usize,
}

pub(super) struct Subsolver {
    policy: SubsolvePolicy,
    bits: engine::Subsolver,
    /// The work of the subtrees that were walked with prices.
    walks: Forecast,
    /// For each size of subtree.
    backoffs: [Backoff; Forecast::CLASSES],
    reduced_costs: Vec<i64>,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Backoff {
    length: f32,
    left: u32,
}

impl Subsolver {
    pub(super) fn new(model: &Model, policy: SubsolvePolicy) -> Self {
        Self {
            policy,
            bits: engine::Subsolver::new(model),
            walks: Forecast::default(),
            backoffs: [Backoff::default(); Forecast::CLASSES],
            reduced_costs: vec![0; model.option_count()],
            work: 0,
        }
    }

    /// Runs if that is promising, and says whether it finished the matrix's position.
    ///
    /// The bounder's reduced costs date from when `chosen` options had been taken. Those taken
    /// since, and those to come, may lose `slack` together. `found` is shown each solution, and
    /// returns the slack from then on.
    pub(super) fn run(
        &mut self,
        matrix: &Matrix,
        bounder: &dyn Bounder,
        chosen: usize,
        slack: i64,
        found: impl FnMut(&[u32]) -> i64,
    ) -> bool {
        let policy = self.policy;
        if matrix.open_count() > policy.max_items {
            return false;
        }
        let Some(start_work) = engine::Subsolver::start_work(matrix) else { return false };
        let backoff = &mut self.backoffs[Forecast::class(matrix.bulk())];
        if backoff.left > 0 {
            backoff.left -= 1;
            return false;
        }
        let mut allowed = self.walks.cost(matrix.bulk());
        if matrix.open_count() > policy.many_items {
            allowed *= policy.fraction_with_many;
        }
        let max_work = (allowed as u64).max(policy.least_starts * start_work).min(policy.max_work);
        bounder.write_reduced_costs(&mut self.reduced_costs);
        let Subsolved { is_finished, work } =
            self.bits.run(matrix, &self.reduced_costs, chosen, slack, max_work, found);
        self.work += work;
        if is_finished {
            backoff.length *= RELIEF;
        } else {
            backoff.length = (backoff.length * 2.0 + FIRST_BACKOFF).min(LONGEST_BACKOFF);
            backoff.left = backoff.length as u32;
        }
        is_finished
    }

    /// Notes the work that a subtree of this bulk took with prices.
    pub(super) fn note_walk(&mut self, bulk: usize, work: u64) {
        self.walks.observe(bulk, work);
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }
}
