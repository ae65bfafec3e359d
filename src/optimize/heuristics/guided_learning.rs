//! Takes the options of least reduced cost, and has clause learning make them fit.

use crate::engine::{Learned, Learner, Scope};
use crate::optimize::context::Context;
use crate::search::{Method, Next};

pub(crate) struct GuidedLearning<'a> {
    context: &'a Context<'a>,
    learner: Learner,
    max_work: u64,
}

impl<'a> GuidedLearning<'a> {
    /// `reduced_costs` has one for each option, at the root of `scope`.
    pub(crate) fn new(
        context: &'a Context,
        scope: &Scope,
        reduced_costs: &[f32],
        max_work: u64,
    ) -> Self {
        let mut learner = Learner::new(context.model, scope, context.settings.seed);
        learner.prefer_low(reduced_costs);
        Self { context, max_work: learner.work() + max_work, learner }
    }
}

impl Method<()> for GuidedLearning<'_> {
    fn run(&mut self, fuel: u64) -> Next<()> {
        match self.learner.run(fuel) {
            Learned::Solution(chosen) => {
                self.context.incumbents.consider(self.context.model, &chosen);
                Next::Retire
            }
            Learned::OutOfFuel if self.work() < self.max_work => Next::NotYet,
            Learned::OutOfFuel => Next::Retire,
            Learned::Exhausted => Next::Exhausted,
        }
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    fn nodes(&self) -> u64 {
        self.learner.nodes()
    }
}
