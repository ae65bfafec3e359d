//! Finds the backbone by asking for a witness for, and one against, each option that has none.
//! That takes few searches where solutions abound.

use super::{Backbone, Witnesses};
use crate::engine::{Matrix, Scope};
use crate::search::{Method, Next, Stats, Stream, Task};

/// The work of looking a query up, and that of setting out on a search, for each entry.
const QUERY_WORK: u64 = 20;
const SET_UP_WORK_PER_ENTRY: u64 = 10;

/// Asks for a solution.
#[derive(Clone, Copy)]
enum Query {
    Any,
    With(u32),
    Without(u32),
}

/// Searches for one query after another, unless a witness or the forced moves answer it.
pub(crate) struct BackboneSearch {
    task: Task,
    witnesses: Witnesses,
    /// The task's scope, narrowed by all that is proved.
    scope: Scope,
    /// Stands at that scope, with its forced moves made.
    matrix: Matrix,
    /// The queries to come, the last first.
    queries: Vec<Query>,
    running: Option<(Query, Box<dyn Stream>)>,
    /// The rows of the searches that have ended.
    ended: Stats,
    work: u64,
}

impl BackboneSearch {
    pub(crate) fn new(task: Task, witnesses: Witnesses) -> Self {
        let mut matrix = Matrix::new(&task.model, None);
        let mut queries = Vec::new();
        if matrix.settle_at(&task.scope) {
            queries.extend(task.model.options().map(Query::Without));
            queries.extend(task.model.options().map(Query::With));
            queries.push(Query::Any);
        }
        Self {
            scope: Scope::clone(&task.scope),
            work: SET_UP_WORK_PER_ENTRY * task.model.entry_count() as u64,
            task,
            witnesses,
            matrix,
            queries,
            running: None,
            ended: Stats::default(),
        }
    }

    fn begin(&mut self, query: Query) {
        self.work += QUERY_WORK;
        if self.is_answered(query) {
            return;
        }
        if self.fails_at_once(query) {
            return self.refute(query);
        }
        let mut scope = self.scope.clone();
        match query {
            Query::Any => {}
            Query::With(option) => scope.required.push(option),
            Query::Without(option) => scope.forbidden.push(option),
        }
        // A new order of ties gives a witness that is unlike the last.
        let seed = &mut self.task.settings.seed;
        *seed = Some(seed.map_or(0, |seed| seed.wrapping_add(1)));
        self.work += SET_UP_WORK_PER_ENTRY * self.task.model.entry_count() as u64;
        self.running = Some((query, self.task.within(scope).list(1)));
    }

    /// An option that is no longer live is in no solution, or in all.
    fn is_answered(&self, query: Query) -> bool {
        let is_settled = |option| !self.matrix.is_live(option);
        match query {
            Query::Any => self.witnesses.has_any(),
            Query::With(option) => is_settled(option) || self.witnesses.has_one_with(option),
            Query::Without(option) => is_settled(option) || self.witnesses.has_one_without(option),
        }
    }

    /// Whether forced moves alone show that no solution answers the query.
    fn fails_at_once(&mut self, query: Query) -> bool {
        let mark = self.matrix.mark();
        match query {
            Query::Any => {}
            Query::With(option) => self.matrix.take(option),
            Query::Without(option) => self.matrix.hide(option),
        }
        let fails = self.matrix.propagate().is_err();
        self.matrix.undo(mark);
        fails
    }

    /// Narrows the scope, now that no solution answers the query.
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

    /// Searches on for one slice.
    fn go_on(&mut self, query: Query, mut search: Box<dyn Stream>) {
        let work_before = search.work();
        let next = search.step();
        self.work += 1 + search.work() - work_before;
        match next {
            Next::Found(solution) => self.witnesses.add(&solution),
            Next::Exhausted => self.refute(query),
            Next::NotYet | Next::Retire => {
                self.running = Some((query, search));
                return;
            }
        }
        self.ended.add_rows(&search.stats());
    }
}

impl Method<Backbone> for BackboneSearch {
    fn run(&mut self, fuel: u64) -> Next<Backbone> {
        let end = self.work() + fuel;
        while self.work() < end {
            if let Some((query, search)) = self.running.take() {
                self.go_on(query, search);
            } else if let Some(query) = self.queries.pop() {
                self.begin(query);
            } else {
                return Next::Exhausted;
            }
        }
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work + self.matrix.work()
    }

    fn nested(&self) -> Option<Stats> {
        let mut stats = self.ended;
        if let Some((_, search)) = &self.running {
            stats.add_rows(&search.stats());
        }
        Some(stats)
    }

    /// The queries against an option come last and are nearly all answered by then, so they do not
    /// count.
    fn fraction_left(&self) -> Option<f64> {
        let options = self.task.model.option_count();
        let queries_left = (self.queries.len() + 1).saturating_sub(options);
        Some(queries_left as f64 / (options + 2) as f64)
    }
}
