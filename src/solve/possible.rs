//! Which options are in some solution, and which in all, without counting.
//!
//! Each solution is a witness for the options that it holds, and against those that it lacks.
//! Listing settles everything where solutions are few. Probing asks for a witness for each option
//! that has none, which takes few searches where solutions abound.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Enumerator;
use crate::engine::{Matrix, Scope};
use crate::problem::{Model, Solution};
use crate::search::{Method, Next, Settings, Stats, Task};

/// What the solutions seen so far show. Clones share it.
#[derive(Clone)]
pub(crate) struct Witnesses(Arc<Mutex<Seen>>);

struct Seen {
    solutions: u64,
    /// The most that one listing has given, which are all different.
    listed: u64,
    /// For each option, how many of them hold it.
    holding: Vec<u64>,
}

/// Both lists ascend.
#[derive(Debug, Default)]
pub(crate) struct Backbone {
    pub has_solution: bool,
    pub possible: Vec<u32>,
    pub forced: Vec<u32>,
}

impl Witnesses {
    pub(crate) fn new(model: &Model) -> Self {
        Self(Arc::new(Mutex::new(Seen {
            solutions: 0,
            listed: 0,
            holding: vec![0; model.option_count()],
        })))
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, solution: &Solution) {
        let mut seen = self.seen();
        seen.solutions += 1;
        solution.options().iter().for_each(|option| seen.holding[option.index()] += 1);
    }

    /// So many of them at least are different.
    pub(crate) fn distinct(&self) -> u64 {
        let seen = self.seen();
        seen.listed.max(seen.solutions.min(1))
    }

    /// It is the answer once a method has finished. Before that, only `possible` is proved.
    pub(crate) fn backbone(&self) -> Backbone {
        let Seen { solutions, holding, .. } = &*self.seen();
        let held = |least| (0..holding.len() as u32).filter(move |&o| holding[o as usize] >= least);
        Backbone {
            has_solution: *solutions > 0,
            possible: held(1).collect(),
            forced: held((*solutions).max(1)).collect(),
        }
    }
}

/// Takes every solution as a witness.
pub(crate) struct Listing {
    enumerator: Enumerator,
    witnesses: Witnesses,
    listed: u64,
    handling: u64,
}

impl Listing {
    pub(crate) fn new(Task { model, settings, scope }: &Task, to: Witnesses) -> Self {
        let enumerator = Enumerator::new(model, settings, scope, None);
        Self { enumerator, witnesses: to, listed: 0, handling: 0 }
    }
}

impl<T> Method<T> for Listing {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let end = Method::<T>::work(self) + fuel;
        while Method::<T>::work(self) < end {
            match self.enumerator.step() {
                Next::Found(solution) => {
                    self.handling += 50 + Solution::work(solution.options().len());
                    self.witnesses.add(&solution);
                    self.listed += 1;
                    let most = &mut self.witnesses.seen().listed;
                    *most = self.listed.max(*most);
                }
                Next::Exhausted => return Next::Exhausted,
                Next::NotYet | Next::Retire => break,
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.enumerator.work() + self.handling
    }

    fn nodes(&self) -> u64 {
        self.enumerator.stats().nodes()
    }

    fn fraction_left(&self) -> Option<f64> {
        Some(self.enumerator.fraction_left())
    }
}

#[derive(Clone, Copy)]
enum Query {
    Any,
    With(u32),
    Without(u32),
}

/// Asks one query after another, unless a witness or the forced moves answer it.
pub(crate) struct Probing {
    settings: Settings,
    witnesses: Witnesses,
    /// Grows by all that is proved.
    scope: Scope,
    /// Stands at that scope, with its forced moves made.
    matrix: Matrix,
    /// The queries to come, the last first.
    queries: Vec<Query>,
    running: Option<(Query, Enumerator)>,
    /// The rows of the queries that have ended.
    stats: Stats,
    work: u64,
}

impl Probing {
    pub(crate) fn new(Task { model, settings, scope }: &Task, to: Witnesses) -> Self {
        let mut matrix = Matrix::new(model, None);
        let mut queries = Vec::new();
        if matrix.start(scope) && matrix.propagate().is_ok() {
            queries.extend(model.options().map(Query::Without));
            queries.extend(model.options().map(Query::With));
            queries.push(Query::Any);
        }
        Self {
            settings: settings.clone(),
            witnesses: to,
            scope: Scope::clone(scope),
            matrix,
            queries,
            running: None,
            stats: Stats::default(),
            work: 10 * model.entry_count() as u64,
        }
    }

    fn begin(&mut self, query: Query) {
        self.work += 20;
        if self.is_answered(query) {
            return;
        }
        let mark = self.matrix.mark();
        match query {
            Query::Any => {}
            Query::With(option) => self.matrix.take(option),
            Query::Without(option) => self.matrix.hide(option),
        }
        let fails = self.matrix.propagate().is_err();
        self.matrix.undo(mark);
        if fails {
            return self.refute(query);
        }

        let mut scope = self.scope.clone();
        match query {
            Query::Any => {}
            Query::With(option) => scope.required.push(option),
            Query::Without(option) => scope.forbidden.push(option),
        }
        // A new order of ties gives a witness that is unlike the last.
        self.settings.seed = Some(self.settings.seed.map_or(0, |seed| seed.wrapping_add(1)));
        let model = self.matrix.model();
        self.work += 10 * model.entry_count() as u64;
        self.running = Some((query, Enumerator::new(model, &self.settings, &scope, Some(1))));
    }

    /// An option that is no longer live is in no solution, or in all.
    fn is_answered(&self, query: Query) -> bool {
        let Seen { solutions, holding, .. } = &*self.witnesses.seen();
        match query {
            Query::Any => *solutions > 0,
            Query::With(o) => !self.matrix.is_live(o) || holding[o as usize] > 0,
            Query::Without(o) => !self.matrix.is_live(o) || holding[o as usize] < *solutions,
        }
    }

    fn refute(&mut self, query: Query) {
        match query {
            Query::Any => return self.queries.clear(),
            Query::With(option) => {
                self.matrix.hide(option);
                self.scope.forbidden.push(option);
            }
            Query::Without(option) => {
                self.matrix.take(option);
                self.scope.required.push(option);
            }
        }
        self.matrix.propagate().expect("a solution is known");
    }
}

impl<T> Method<T> for Probing {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let end = Method::<T>::work(self) + fuel;
        while Method::<T>::work(self) < end {
            let Some((query, enumerator)) = &mut self.running else {
                match self.queries.pop() {
                    Some(query) => self.begin(query),
                    None => return Next::Exhausted,
                }
                continue;
            };
            let (query, before) = (*query, enumerator.work());
            let next = enumerator.step();
            self.work += 1 + enumerator.work() - before;
            if matches!(next, Next::NotYet | Next::Retire) {
                continue;
            }
            self.stats.add_rows(&enumerator.stats());
            self.running = None;
            match next {
                Next::Found(solution) => self.witnesses.add(&solution),
                _ => self.refute(query),
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }

    fn nodes(&self) -> u64 {
        self.stats.nodes() + self.running.as_ref().map_or(0, |(_, search)| search.stats().nodes())
    }

    fn fraction_left(&self) -> Option<f64> {
        let options = self.matrix.model().option_count();
        Some((self.queries.len() + 1).saturating_sub(options) as f64 / (options + 2) as f64)
    }
}
