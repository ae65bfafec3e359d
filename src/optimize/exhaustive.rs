//! Visits every cover, and keeps the best.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::context::{Context, Watcher};
use super::state::OptimizeState;
use crate::count::Count;
use crate::engine::{Auto, Tree};
use crate::search::{self, Explored, Frontier, MethodId, Stop, Visitor, Worker, explore, lock};

pub(super) fn visit_all(
    context: &Context,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Option<Stop> {
    let visited = Mutex::new(state.visited.clone());
    let work = std::mem::take(&mut state.left);
    // Nobody asks for the bound of a short search.
    let scope = Frontier::common_scope(&work);
    let ceiling = LazyCell::new(|| context.root(scope).map(|(_, root)| root.ceiling()));
    let with = |left: Vec<_>| {
        let mut now = state.clone();
        now.visited = lock(&visited).clone();
        match left.first().and_then(|_| *ceiling) {
            Some(ceiling) => {
                now.left = left;
                now.lower_ceiling(context.objective, ceiling);
            }
            None => now.finish(),
        }
        now
    };

    let hire = || {
        Worker::new(
            context.settings.tree(context.model),
            Tracker { context, visited: &visited, unreported: 0 },
        )
    };
    let mut lead = hire();
    let watcher = search::Watcher {
        snapshot: &mut |left| with(left),
        show: &mut |now| watcher.show(context, || now),
    };
    let Explored { left, stop, nodes, work } =
        explore(context.settings, work, &mut lead, &hire, watcher);
    *state = with(left);
    context.rows().add(MethodId::Dfs, work, nodes);
    context.rows().set_engine(lead.walk.tree.engine());
    context.finish(MethodId::Dfs, lead.walk.tree.engine());
    stop
}

struct Tracker<'a> {
    context: &'a Context<'a>,
    visited: &'a Mutex<Count>,
    unreported: u64,
}

impl Visitor<Auto> for Tracker<'_> {
    #[inline]
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.unreported += 1;
        self.context.incumbents.consider(self.context.model, tree.chosen());
        ControlFlow::Continue(())
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let mut visited = lock(self.visited);
        *visited += &Count::from(std::mem::take(&mut self.unreported));
        ControlFlow::Continue(())
    }
}
