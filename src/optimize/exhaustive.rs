//! Visits every cover, and keeps the best.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::context::{Context, Watcher};
use super::state::OptimizeState;
use crate::count::Count;
use crate::engine::{Auto, Tree};
use crate::search::{self, Explored, Frontier, MethodId, Stop, Visitor, Worker, explore};
use crate::threads::lock;

/// A tree counts no work for adding up a solution's costs. Long solutions would make a slice last
/// for seconds, so the walk pauses after this many options.
const OPTIONS_ADDED_AT_ONCE: usize = 1 << 20;

pub(super) fn visit_all(
    context: &Context,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Option<Stop> {
    let visited = Mutex::new(state.visited.clone());
    let work = std::mem::take(&mut state.left);
    let scope = Frontier::common_scope(&work);
    context.start_helpers(&context.task.within(scope.clone()));
    // Nobody asks for the bound of a short search.
    let ceiling = LazyCell::new(|| context.root(scope).map(|(_, root)| root.ceiling()));
    let state_with = |left: Vec<Frontier>| {
        let mut now = state.clone();
        now.visited = lock(&visited).clone();
        let is_refuted = context.finisher.get().is_some();
        if !left.is_empty()
            && !is_refuted
            && let Some(ceiling) = *ceiling
        {
            now.left = left;
            now.lower_ceiling(context.objective, ceiling);
        } else {
            now.finish();
        }
        now
    };

    let hire = || {
        let tracker = Tracker {
            context,
            visited: &visited,
            unreported: 0,
            options_added: 0,
            lead_work: None,
        };
        Worker::new(context.settings.tree(context.model), tracker)
    };
    let mut lead = hire();
    lead.visitor.lead_work = Some(0);
    let watcher = search::Watcher {
        snapshot: &mut |left| state_with(left),
        show: &mut |now| watcher.show(context, || now),
    };
    let Explored { left, stop, nodes, work } =
        explore(context.settings, work, &mut lead, &hire, watcher);
    *state = state_with(left);
    context.rows().add(MethodId::Dfs, work, nodes);
    context.rows().set_engine(lead.walk.tree.engine());
    context.finish(MethodId::Dfs, lead.walk.tree.engine());
    stop
}

/// Offers each solution to the incumbents, and counts it.
struct Tracker<'a> {
    context: &'a Context<'a>,
    visited: &'a Mutex<Count>,
    unreported: u64,
    options_added: usize,
    /// On the first thread, its work when the helpers last had their turns.
    lead_work: Option<u64>,
}

impl Visitor<Auto> for Tracker<'_> {
    #[inline]
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.unreported += 1;
        self.context.incumbents.consider(self.context.model, tree.chosen());
        self.options_added += tree.chosen().len();
        if self.options_added < OPTIONS_ADDED_AT_ONCE {
            return ControlFlow::Continue(());
        }
        self.options_added = 0;
        ControlFlow::Break(())
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        *lock(self.visited) += &Count::from(std::mem::take(&mut self.unreported));
        ControlFlow::Continue(())
    }

    /// The helpers can only refute the problem.
    fn between_slices(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        let has_solution = self.context.incumbents.best_cost().is_some();
        match &mut self.lead_work {
            Some(before) if !has_solution => {
                let work = tree.work() - std::mem::replace(before, tree.work());
                self.context.give_turns(work, i64::MAX)
            }
            _ => ControlFlow::Continue(()),
        }
    }
}
