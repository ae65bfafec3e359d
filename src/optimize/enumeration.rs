//! Lists every solution, in case that turns out to be the shorter way.
//!
//! That is so where solutions are rare, or the bound is weak. It also finds the first solution,
//! which branch and bound aims too high for.

use super::context::Context;
use crate::engine::{Engine, Scope};
use crate::problem::Solution;
use crate::search::{Method, MethodId, Next, Settings, Stop};
use crate::solve::{Enumerator, FEW};

/// Looks for two solutions, with about so much work for each. That settles a problem that has
/// fewer, and gives most others a solution to hold.
pub(super) fn first_try(context: &Context, scope: &Scope, work: u64) {
    const WANTED: u64 = 2;
    let slice = work.min(context.settings.slice).max(1);
    let settings = Settings { threads: 1, slice, ..context.settings.clone() };
    let mut enumerator = Enumerator::new(context.model, &settings, scope, Some(WANTED));
    let mut found = 0;
    loop {
        match enumerator.step() {
            Next::Found(solution) => {
                context.incumbents.offer(solution);
                found += 1;
            }
            Next::NotYet | Next::Retire => {}
            Next::Exhausted => context.finish(MethodId::Enumeration, enumerator.stats().engine()),
        }
        let is_over = found == WANTED || enumerator.work() >= (found + 1) * work;
        if is_over || context.finisher.get().is_some() || settings.limits.reached().is_some() {
            break;
        }
    }
    context.rows().add(MethodId::Enumeration, enumerator.work(), enumerator.stats().nodes());
}

pub(super) struct Enumeration<'a> {
    context: &'a Context<'a>,
    enumerator: Enumerator,
    found: u64,
    /// The work of handing solutions over.
    work: u64,
}

impl<'a> Enumeration<'a> {
    pub(super) fn new(context: &'a Context, scope: &Scope) -> Self {
        let slice = context.settings.slice.div_ceil(4);
        let settings = Settings { threads: 1, slice, ..context.settings.clone() };
        let enumerator = Enumerator::new(context.model, &settings, scope, None);
        Self { context, enumerator, found: 0, work: 0 }
    }

    pub(super) fn run_alone(mut self) -> Result<(), Stop> {
        let Context { settings, .. } = self.context;
        let mut ending = Ok(());
        while ending.is_ok() && self.run(settings.slice) != Next::Exhausted {
            ending = settings.limits.reached().map_or(Ok(()), Err);
        }
        self.context.rows().add(MethodId::Enumeration, self.work(), self.nodes());
        ending.map(|()| self.context.finish(MethodId::Enumeration, self.engine()))
    }
}

impl Method<()> for Enumeration<'_> {
    fn run(&mut self, fuel: u64) -> Next<()> {
        let end = self.work().saturating_add(fuel.div_ceil(4));
        while self.work() < end {
            match self.enumerator.step() {
                Next::Found(solution) => {
                    self.work += Solution::work(solution.options().len());
                    self.context.incumbents.offer(solution);
                    self.found += 1;
                    // The plan asks only whether there are few.
                    if self.found <= FEW {
                        return Next::Found(());
                    }
                }
                Next::NotYet | Next::Retire => self.work += 1,
                Next::Exhausted => return Next::Exhausted,
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work + self.enumerator.work()
    }

    fn nodes(&self) -> u64 {
        self.enumerator.stats().nodes()
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(self.enumerator.fraction_left())
    }

    fn engine(&self) -> Engine {
        self.enumerator.stats().engine()
    }
}
