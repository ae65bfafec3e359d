//! Counts and optimises a problem by its independent parts, each with a whole search of its own.
//!
//! The parts take turns, in rounds of growing length. So one that has no solution is not held up by
//! a hard one, and a stopped search has something for each. Their states are stored beside that of
//! the whole, which says what they amount to and is true without them.

use std::ops::ControlFlow;

use super::tuning::*;
use super::{Cell, Question, best, cell, counting};
use crate::count::{CountState, CountWatcher};
use crate::engine::Scope;
use crate::optimize::{Objective, OptimizeState};
use crate::parts::{Part, Partition, Parts, Residual, Saved, WORK_PER_ENTRY, without_dominated};
use crate::search::{Frontier, MethodId, Stats, Stop, Task, Ticker, WATCH_INTERVAL};

type Watcher<'a, State> = &'a mut dyn FnMut(State) -> ControlFlow<()>;

/// Counts on from `state` by parts. Returns `None` if that is no way to do it.
pub(super) fn count(
    task: &Task,
    limit: Option<u64>,
    state: &mut CountState,
    watcher: CountWatcher,
) -> Option<(Option<Stop>, Stats)> {
    let scope = Frontier::only_scope(&state.left)?;
    let (parts, stats) = cut(task, &scope, None)?;
    let mut watcher = |state: CountState| {
        let fraction_left = state.fraction_left();
        watcher(state, fraction_left)
    };
    Some(Turns::new(Counting { limit }, task, &parts, state, stats).run(&mut watcher))
}

/// Optimises on from `state` by parts, or without what is dominated. Returns `None` if neither
/// helps.
pub(super) fn optimize(
    task: &Task,
    objective: Objective,
    state: &mut OptimizeState,
    watcher: Watcher<OptimizeState>,
) -> Option<(Option<Stop>, Stats)> {
    let scope = state.untouched_scope().filter(|_| !objective.exhaustive)?;
    let (parts, stats) = cut(task, &scope, Some(objective))?;
    let mut turns = Turns::new(objective, task, &parts, state, stats);
    turns.find_easy_solutions();
    Some(turns.run(watcher))
}

/// The most options of a part that is too small for a search of its own.
pub(super) fn small_part(task: &Task) -> usize {
    if task.settings.switches.is_on(MethodId::Dfs) { SMALL_PART } else { 0 }
}

fn prepares(method: MethodId, question: Question, task: &Task) -> bool {
    let Cell::Prepares(applies) = cell(method, question) else { return false };
    task.settings.switches.is_on(method) && applies(task)
}

/// The smaller problems that stand for a scope, with the statistics of making them, if they are
/// worth having. Forced moves that fail are left for the search of the whole to report.
fn cut(task: &Task, scope: &Scope, objective: Option<Objective>) -> Option<(Parts, Stats)> {
    let question = if objective.is_some() { Question::Best } else { Question::Count };
    let splits = prepares(MethodId::Parts, question, task);
    let single_best = objective
        .filter(|objective| objective.top == 1 && prepares(MethodId::Dominance, question, task));
    if !splits && single_best.is_none() {
        return None;
    }
    let mut residual = Residual::new(&task.model, scope)?;
    let mut stats = Stats::default();
    let full_size = residual.size();
    if let Some(objective) = single_best {
        let option_count = residual.uses.len();
        let (smaller, work) = without_dominated(residual, objective.maximize, DOMINANCE_EFFORT);
        residual = smaller?;
        stats.add(MethodId::Dominance, work, (option_count - residual.uses.len()) as u64);
    }
    let partition = Partition::new(&residual, if splits { small_part(task) } else { usize::MAX });
    let method = if partition.part_count() > 1 {
        let work = 2 * WORK_PER_ENTRY * residual.size() as u64;
        stats.add(MethodId::Parts, work, partition.part_count() as u64);
        MethodId::Parts
    } else if (residual.size() as f64) < DOMINANCE_MOST_LEFT * full_size as f64 {
        MethodId::Dominance
    } else {
        return None;
    };
    stats.finish(method, task.settings.engine);
    Some((Parts::new(residual, &partition), stats))
}

/// A question whose answer for the whole follows from those for the parts.
trait Divisible {
    type State: Clone;

    fn saved(whole: &Self::State) -> &[Saved<Self::State>];

    /// The state from which a part's search goes on. What was `saved` is only a claim.
    fn resume(&self, part: &Part, saved: Option<&Self::State>, whole: &Self::State) -> Self::State;

    fn search(
        &self,
        task: &Task,
        state: &mut Self::State,
        watcher: Watcher<Self::State>,
    ) -> (Option<Stop>, Stats);

    fn is_finished(state: &Self::State) -> bool;

    fn has_solution(state: &Self::State) -> bool;

    /// Brings the state of the whole up to date with those of its parts.
    fn combine(&self, whole: &mut Self::State, parts: &Parts, states: &[Saved<Self::State>]);
}

struct Counting {
    limit: Option<u64>,
}

impl Divisible for Counting {
    type State = CountState;

    fn saved(whole: &CountState) -> &[Saved<CountState>] {
        &whole.parts
    }

    fn resume(&self, part: &Part, saved: Option<&CountState>, _: &CountState) -> CountState {
        let saved = saved.filter(|state| state.fits(part.model.option_count()));
        saved.cloned().unwrap_or_else(|| CountState::fresh(&Scope::default()))
    }

    fn search(
        &self,
        task: &Task,
        state: &mut CountState,
        watcher: Watcher<CountState>,
    ) -> (Option<Stop>, Stats) {
        let origin = CountState::fresh(&task.scope);
        counting::count_whole(task, self.limit, &origin, state, &mut |state, _| watcher(state))
    }

    fn is_finished(state: &CountState) -> bool {
        state.left.is_empty()
    }

    fn has_solution(state: &CountState) -> bool {
        state.found != 0
    }

    fn combine(&self, whole: &mut CountState, _: &Parts, states: &[Saved<CountState>]) {
        whole.combine(states, self.limit);
    }
}

impl Divisible for Objective {
    type State = OptimizeState;

    fn saved(whole: &OptimizeState) -> &[Saved<OptimizeState>] {
        &whole.parts
    }

    fn resume(
        &self,
        part: &Part,
        saved: Option<&OptimizeState>,
        whole: &OptimizeState,
    ) -> OptimizeState {
        whole.for_part(*self, part, saved)
    }

    fn search(
        &self,
        task: &Task,
        state: &mut OptimizeState,
        watcher: Watcher<OptimizeState>,
    ) -> (Option<Stop>, Stats) {
        best::optimize_whole(task, *self, state, watcher)
    }

    fn is_finished(state: &OptimizeState) -> bool {
        state.is_finished()
    }

    fn has_solution(state: &OptimizeState) -> bool {
        !state.best.is_empty()
    }

    fn combine(&self, whole: &mut OptimizeState, parts: &Parts, states: &[Saved<OptimizeState>]) {
        whole.combine(*self, parts, states);
    }
}

/// The searches of all parts.
struct Turns<'a, Q: Divisible> {
    question: Q,
    task: &'a Task,
    parts: &'a Parts,
    states: Vec<Saved<Q::State>>,
    whole: &'a mut Q::State,
    stats: Stats,
    ticker: Ticker,
}

impl<'a, Q: Divisible> Turns<'a, Q> {
    fn new(
        question: Q,
        task: &'a Task,
        parts: &'a Parts,
        whole: &'a mut Q::State,
        stats: Stats,
    ) -> Self {
        let resume = |(at, part): (usize, &Part)| {
            let fingerprint = part.fingerprint();
            let saved = Q::saved(whole).get(at).filter(|saved| saved.part == fingerprint);
            let state = question.resume(part, saved.map(|saved| &saved.state), whole);
            Saved { part: fingerprint, state }
        };
        let states = parts.list.iter().enumerate().map(resume).collect();
        Self { question, task, parts, states, whole, stats, ticker: Ticker::every(WATCH_INTERVAL) }
    }

    fn run(mut self, watcher: Watcher<Q::State>) -> (Option<Stop>, Stats) {
        let stop = self.take_turns(watcher).break_value().flatten();
        self.question.combine(self.whole, self.parts, &self.states);
        if Q::is_finished(self.whole) { (None, self.stats) } else { (stop, self.stats.stopped()) }
    }

    /// It breaks when the whole is finished or the search is ended, with the stop if there is one.
    fn take_turns(&mut self, watcher: Watcher<Q::State>) -> ControlFlow<Option<Stop>> {
        let mut unfinished = Vec::from_iter(0..self.states.len());
        let mut looks = (PARTS_FIRST_ROUND / unfinished.len().max(1) as u64).max(PART_LEAST_TURN);
        let mut slice = self.task.settings.slice;
        if unfinished.len() > MANY_PARTS {
            slice = slice.div_ceil(SHORT_SLICES);
        }
        loop {
            self.combine()?;
            unfinished.retain(|&at| !Q::is_finished(&self.states[at].state));
            let mut rivals = unfinished.len() - 1;
            for &at in &unfinished {
                let mut task = self.task.about(&self.parts.list[at].model);
                if rivals > 0 {
                    task.settings.slice = slice;
                    task.settings.limits.allow_looks(looks);
                }
                self.turn(at, &task, watcher)?;
                if Q::is_finished(&self.states[at].state) {
                    rivals = rivals.saturating_sub(1);
                }
            }
            slice = self.task.settings.slice;
            looks = looks.saturating_mul(PARTS_ROUND_GROWTH);
        }
    }

    /// Searches part `at` until it is finished or reaches the limits of its `task`.
    fn turn(
        &mut self,
        at: usize,
        task: &Task,
        watcher: Watcher<Q::State>,
    ) -> ControlFlow<Option<Stop>> {
        let Self { question, parts, states, whole, .. } = self;
        let mut state = states[at].state.clone();
        let mut is_ended = false;
        let (_, stats) = question.search(task, &mut state, &mut |now| {
            states[at].state = now;
            question.combine(whole, parts, states);
            is_ended = Q::is_finished(whole) || watcher(whole.clone()).is_break();
            if is_ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.stats.add_rows(&stats);
        let is_refuted = Q::is_finished(&state) && !Q::has_solution(&state);
        self.states[at].state = state;
        if is_ended || is_refuted {
            return ControlFlow::Break(None);
        }
        if let Some(stop) = self.task.settings.limits.reached() {
            return ControlFlow::Break(Some(stop));
        }
        // The searches of small parts end before they show anything.
        if self.ticker.is_due() {
            self.combine()?;
            watcher(self.whole.clone()).map_break(|()| None)?;
        }
        ControlFlow::Continue(())
    }

    /// Updates the state of the whole, and breaks if that is finished.
    fn combine(&mut self) -> ControlFlow<Option<Stop>> {
        self.question.combine(self.whole, self.parts, &self.states);
        if Q::is_finished(self.whole) {
            ControlFlow::Break(None)
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Turns<'_, Objective> {
    /// The whole has no solution until every part has one, so each gets a short try first.
    fn find_easy_solutions(&mut self) {
        for (part, Saved { state, .. }) in self.parts.list.iter().zip(&mut self.states) {
            if !state.best.is_empty() || state.is_finished() {
                continue;
            }
            let task = self.task.about(&part.model);
            let work = best::work_for_an_easy_solution(&task).max(task.settings.slice);
            let tried = task.short_try(1, work);
            state.offer(self.question, &tried.solutions);
            self.stats.add_rows(&tried.stats);
            if self.task.settings.limits.reached().is_some() {
                return;
            }
        }
    }
}
