//! Lists every solution, in case that turns out to be the shorter way.
//!
//! That is so where solutions are rare, or the bound is weak. It also finds the first solution,
//! which branch and bound aims too high for.

use std::sync::Arc;

use super::context::Context;
use super::incumbents::Incumbents;
use crate::problem::Solution;
use crate::search::{Method, MethodId, Next, Stats, Stop, Stream, Task};

/// Its turns are this many times shorter than a slice, since it often has a very small share.
const TURNS_PER_SLICE: u64 = 4;

/// Lists every solution with no bound beside it, for when that is switched off.
pub(super) fn list_alone(context: &Context, task: Task) -> Result<(), Stop> {
    let mut enumeration = Enumeration::new(Arc::clone(context.incumbents), task, 0);
    let mut stop = None;
    while stop.is_none() && enumeration.run(context.settings.slice) != Next::Exhausted {
        stop = context.settings.limits.reached();
    }
    context.rows().add_method(MethodId::Enumeration, &enumeration);
    if let Some(stop) = stop {
        return Err(stop);
    }
    context.finish_as(&enumeration.list.stats());
    Ok(())
}

pub(crate) struct Enumeration {
    incumbents: Arc<Incumbents>,
    list: Box<dyn Stream>,
    finds_to_report: u64,
    /// The work of handing solutions over.
    own_work: u64,
}

impl Enumeration {
    /// It ends its turn at each of the first `finds_to_report` solutions, so that they are counted.
    pub(crate) fn new(incumbents: Arc<Incumbents>, task: Task, finds_to_report: u64) -> Self {
        let mut task = task.on_one_thread();
        task.settings.slice = task.settings.slice.div_ceil(TURNS_PER_SLICE);
        Self { incumbents, list: task.list(u64::MAX), finds_to_report, own_work: 0 }
    }
}

impl Method<()> for Enumeration {
    fn run(&mut self, fuel: u64) -> Next<()> {
        let end = self.work().saturating_add(fuel.div_ceil(TURNS_PER_SLICE));
        while self.work() < end {
            match self.list.step() {
                Next::Found(solution) => {
                    self.own_work += Solution::work(solution.options().len());
                    self.incumbents.offer(solution);
                    if self.finds_to_report > 0 {
                        self.finds_to_report -= 1;
                        return Next::Found(());
                    }
                }
                Next::NotYet | Next::Retire => self.own_work += 1,
                Next::Exhausted => return Next::Exhausted,
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.own_work + self.list.work()
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(self.list.fraction_left())
    }

    fn nested(&self) -> Option<Stats> {
        Some(self.list.stats())
    }
}
