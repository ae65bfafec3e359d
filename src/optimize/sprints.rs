//! Decides where to stop pricing, and to finish a subtree on bits under the prices that it has.
//!
//! Such a *sprint* prunes far less, but its nodes are a hundred times cheaper. Its work is measured by
//! what subtrees of this size have taken with prices. If that is not enough, the priced search goes
//! on, and subtrees of this size wait longer for their next sprint.

use super::pricer::Verdict;
use crate::engine::{Forecast, Lap, Matrix, Sprinter};
use crate::problem::Model;

/// A sprint cannot pause, so it takes so many of the search's slices at most.
const MAX_SLICES: u64 = 25;
/// With more open items than this, its nodes cost more than its count of work says, and it gets only
/// this part of the work of a priced walk.
const MANY_ITEMS: usize = 128;
const SHARE_WITH_MANY: f32 = 0.35;
/// It always gets so many times the work of setting out.
const LEAST_STARTS: u64 = 6;
/// The chances that are passed over after a failure.
const FIRST_PAUSE: f32 = 8.0;
const LONGEST_PAUSE: f32 = 1000.0;

pub(super) struct Sprints {
    sprinter: Sprinter,
    /// The work of the subtrees that were walked with prices.
    walks: Forecast,
    pauses: [Pause; Forecast::CLASSES],
    losses: Vec<i64>,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Pause {
    length: f32,
    left: u32,
}

impl Sprints {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            sprinter: Sprinter::new(model),
            walks: Forecast::default(),
            pauses: [Pause::default(); Forecast::CLASSES],
            losses: vec![0; model.option_count()],
            work: 0,
        }
    }

    /// Sprints if that is promising, and says whether it finished the matrix's position.
    ///
    /// The verdicts were given when so many options had been chosen. Those chosen since, and those
    /// to come, may lose `allowance` together. `found` returns a new one for each solution.
    pub(super) fn run(
        &mut self,
        matrix: &Matrix,
        verdicts: impl Iterator<Item = Verdict>,
        chosen: usize,
        allowance: i64,
        slice: u64,
        found: impl FnMut(&[u32]) -> i64,
    ) -> bool {
        let Some(start_work) = Sprinter::start_work(matrix) else { return false };
        let pause = &mut self.pauses[Forecast::class(matrix.bulk())];
        if pause.left > 0 {
            pause.left -= 1;
            return false;
        }
        let share = if matrix.open_count() > MANY_ITEMS { SHARE_WITH_MANY } else { 1.0 };
        let usual = self.walks.cost(matrix.bulk()) * share;
        let max_work =
            (usual as u64).max(LEAST_STARTS * start_work).min(slice.saturating_mul(MAX_SLICES));
        verdicts.for_each(|verdict| self.losses[verdict.option as usize] = verdict.loss);
        let Lap { is_finished, work } =
            self.sprinter.run(matrix, (&self.losses, chosen), allowance, max_work, found);
        self.work += work;
        if is_finished {
            pause.length *= 0.9;
        } else {
            pause.length = (pause.length * 2.0 + FIRST_PAUSE).min(LONGEST_PAUSE);
            pause.left = pause.length as u32;
        }
        is_finished
    }

    pub(super) fn note_walk(&mut self, bulk: usize, work: u64) {
        self.walks.observe(bulk, work);
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }
}
