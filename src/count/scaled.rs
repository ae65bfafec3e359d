//! A whole count of a narrowed scope, as a method of the count that it stands for.

use std::ops::ControlFlow;

use super::{Count, CountOn, CountState, Tally};
use crate::search::{Method, Next, Stats, Task};

/// Each turn is twice as long as the last, up to this many slices, since the helpers of a count
/// start again with every turn. The search that it is nested in cannot save during one.
const MAX_SLICES_PER_TURN: u64 = 1024;

pub(crate) struct ScaledCount {
    task: Task,
    count_on: CountOn,
    /// Each solution stands for the product of these.
    factors: Vec<Count>,
    state: CountState,
    slices_per_turn: u64,
    stats: Stats,
}

impl ScaledCount {
    pub(crate) fn new(task: &Task, factors: &[u32], count_on: CountOn) -> Self {
        Self {
            task: task.on_one_thread(),
            count_on,
            factors: factors.iter().map(|&factor| Count::from(u64::from(factor))).collect(),
            state: CountState::fresh(&task.scope),
            slices_per_turn: 1,
            stats: Stats::default(),
        }
    }
}

impl Method<Tally> for ScaledCount {
    fn run(&mut self, _fuel: u64) -> Next<Tally> {
        self.task.settings.limits.allow_looks(self.slices_per_turn);
        self.slices_per_turn = (2 * self.slices_per_turn).min(MAX_SLICES_PER_TURN);
        let unwatched = &mut |_, _| ControlFlow::Continue(());
        self.stats.add_rows(&(self.count_on)(&self.task, &mut self.state, unwatched));
        if !self.state.left.is_empty() {
            return Next::NotYet;
        }
        let count = Count::product(self.factors.iter().chain([&self.state.found]));
        Next::Found(Tally { count, by_option: Vec::new() })
    }

    fn work(&self) -> u64 {
        self.stats.work()
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(self.state.fraction_left())
    }

    fn nested(&self) -> Option<Stats> {
        Some(self.stats)
    }
}
