//! Lists the ties of a problem that was optimised by parts, or without what is dominated.
//!
//! Dominance throws ties away. So this optimises each part once more without it, to learn its best
//! cost and the method that suits it, and then lists all combinations of the parts' ties.

use std::ops::ControlFlow;

use super::best::optimize_whole;
use super::parts::small_part;
use super::ties::ties;
use super::tuning::MAX_OPTIONS_REMEMBERED;
use crate::engine::Engine;
use crate::optimize::{Objective, OptimizeState, Threshold};
use crate::parts::{Partition, Parts, Residual};
use crate::problem::Solution;
use crate::search::{Frontier, MethodId, Next, Stats, Stop, Stream, Task};

pub(super) struct TiesByParts {
    task: Task,
    threshold: Threshold,
    /// It is made in the first step, where the limits can end that.
    inner: Option<Box<dyn Stream>>,
    proofs: Stats,
}

impl TiesByParts {
    pub(super) fn new(task: Task, threshold: Threshold) -> Self {
        Self { task, threshold, inner: None, proofs: Stats::default() }
    }

    fn prepare(&mut self) -> Result<Box<dyn Stream>, Stop> {
        let Self { task, threshold, proofs, .. } = self;
        let by_tree = || Ok(ties(task.clone(), *threshold, None));
        let Some(residual) = Residual::new(&task.model, &task.scope) else { return by_tree() };
        let partition = Partition::new(&residual, small_part(task));
        let parts = Parts::new(residual, &partition);
        let objective = Objective { top: 1, ..threshold.objective };
        let mut wheels = Vec::new();
        let mut optimum = parts.fixed_cost();
        for part in &parts.list {
            let mut task = task.about(&part.model);
            // The diagrams of all parts may be open at once.
            task.settings.memo_size /= parts.list.len();
            let mut state = OptimizeState::new(Frontier::whole(&task.scope));
            let unwatched = &mut |_| ControlFlow::Continue(());
            let (stop, stats) = optimize_whole(&task, objective, &mut state, unwatched);
            proofs.add_rows(&stats);
            if let Some(stop) = stop.or_else(|| task.settings.limits.reached()) {
                return Err(stop);
            }
            let Some(cost) = state.best.first().map(Solution::cost) else { return by_tree() };
            optimum += cost;
            wheels.push(Wheel::new(task, Threshold { objective, cost }, stats.finisher()));
        }
        // The threshold may come from a search with other options required.
        if optimum != threshold.cost {
            return by_tree();
        }
        Ok(Box::new(Odometer { parts, wheels, chosen: Vec::new(), is_exhausted: false }))
    }
}

impl Stream for TiesByParts {
    fn step(&mut self) -> Next<Solution> {
        if self.inner.is_none() {
            self.inner = self.prepare().ok();
        }
        self.inner.as_mut().map_or(Next::NotYet, |inner| inner.step())
    }

    fn fraction_left(&self) -> f64 {
        self.inner.as_ref().map_or(1.0, |inner| inner.fraction_left())
    }

    fn stats(&self) -> Stats {
        let mut stats = self.inner.as_ref().map(|inner| inner.stats()).unwrap_or_default();
        stats.add_rows(&self.proofs);
        stats
    }
}

/// Goes through all combinations of one tie from each part. The last wheel turns fastest.
struct Odometer {
    parts: Parts,
    wheels: Vec<Wheel>,
    /// What the first few wheels show.
    chosen: Vec<Solution>,
    is_exhausted: bool,
}

impl Stream for Odometer {
    fn step(&mut self) -> Next<Solution> {
        if self.is_exhausted {
            return Next::Exhausted;
        }
        let Some(wheel) = self.wheels.get_mut(self.chosen.len()) else {
            let whole = self.parts.join(&self.chosen);
            self.is_exhausted = self.chosen.pop().is_none();
            return Next::Found(whole);
        };
        match wheel.turn() {
            Next::Found(tie) => self.chosen.push(tie),
            Next::Exhausted => self.is_exhausted = self.chosen.pop().is_none(),
            Next::NotYet | Next::Retire => {}
        }
        Next::NotYet
    }

    fn fraction_left(&self) -> f64 {
        let slowest = self.wheels.first().and_then(|wheel| wheel.search.as_ref());
        slowest.map_or(1.0, |search| search.fraction_left())
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        for wheel in &self.wheels {
            stats.add_rows(&wheel.ended);
            if let Some(search) = &wheel.search {
                stats.add_rows(&search.stats());
            }
        }
        if self.is_exhausted {
            stats.finish(MethodId::Parts, Engine::Auto);
        }
        stats
    }
}

/// The ties of one part, again and again. They are searched for each time only if they are too many
/// to remember.
struct Wheel {
    task: Task,
    threshold: Threshold,
    prover: Option<MethodId>,
    search: Option<Box<dyn Stream>>,
    /// The rows of the searches that have ended.
    ended: Stats,
    remembered: Vec<Solution>,
    remembers_all: bool,
    /// The ties that it has given since it last came round.
    given: usize,
}

impl Wheel {
    fn new(task: Task, threshold: Threshold, prover: Option<MethodId>) -> Self {
        Self {
            task,
            threshold,
            prover,
            search: None,
            ended: Stats::default(),
            remembered: Vec::new(),
            remembers_all: false,
            given: 0,
        }
    }

    /// After it is exhausted, it begins again.
    fn turn(&mut self) -> Next<Solution> {
        let next = if self.remembers_all {
            self.remembered.get(self.given).cloned().map_or(Next::Exhausted, Next::Found)
        } else {
            self.search_on()
        };
        match next {
            Next::Found(_) => self.given += 1,
            Next::Exhausted => self.given = 0,
            Next::NotYet | Next::Retire => {}
        }
        next
    }

    fn search_on(&mut self) -> Next<Solution> {
        let Self { task, threshold, prover, .. } = self;
        let search = self.search.get_or_insert_with(|| ties(task.clone(), *threshold, *prover));
        let next = search.step();
        match &next {
            Next::Found(tie) => {
                let has_room = self.given * task.model.option_count() < MAX_OPTIONS_REMEMBERED;
                if has_room && self.given == self.remembered.len() {
                    self.remembered.push(tie.clone());
                } else {
                    self.remembered = Vec::new();
                }
            }
            Next::Exhausted => {
                self.ended.add_rows(&search.stats());
                self.search = None;
                self.remembers_all = self.given == self.remembered.len();
            }
            Next::NotYet | Next::Retire => {}
        }
        next
    }
}
