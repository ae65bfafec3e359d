//! Visits every cover, and keeps the best.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::root::Root;
use super::{Quest, Standing, Watcher};
use crate::count::Count;
use crate::engine::{Auto, Matrix, Tree};
use crate::search::{self, Explored, Frontier, MethodId, Stats, Stop, Visitor, Worker, explore};

pub(super) fn visit_all(
    quest: &Quest,
    standing: &mut Standing,
    watcher: &mut Watcher,
) -> (Option<Stop>, Stats) {
    let visited = Mutex::new(standing.visited.clone());
    let work = std::mem::take(&mut standing.left);
    // Nobody asks for the bound of a short search.
    let scope = Frontier::common_scope(&work);
    let ceiling = LazyCell::new(|| {
        let mut matrix = Matrix::new(quest.model, None);
        let root = Root::new(&mut matrix, scope, quest.objective, None);
        root.map(|root| root.ceiling())
    });
    let with = |left: Vec<_>| {
        let mut now = standing.clone();
        now.visited = (visited.lock().unwrap_or_else(PoisonError::into_inner)).clone();
        match left.first().and_then(|_| *ceiling) {
            Some(ceiling) => {
                now.left = left;
                now.lower_ceiling(quest.objective, ceiling);
            }
            None => now.finish(),
        }
        now
    };

    let hire = || {
        Worker::new(
            quest.settings.tree(quest.model),
            Tracker { quest, visited: &visited, unreported: 0 },
        )
    };
    let mut lead = hire();
    let watcher = search::Watcher {
        snapshot: &mut |left| with(left),
        show: &mut |now| watcher.show(quest, || now),
    };
    let Explored { left, stop, nodes, work } =
        explore(quest.settings, work, &mut lead, &hire, watcher);
    *standing = with(left);
    let mut stats = Stats::default();
    stats.add(MethodId::Dfs, work, nodes);
    stats.finish(MethodId::Dfs, lead.walk.tree.engine());
    (stop, stats)
}

struct Tracker<'a> {
    quest: &'a Quest<'a>,
    visited: &'a Mutex<Count>,
    unreported: u64,
}

impl Visitor<Auto> for Tracker<'_> {
    #[inline]
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.unreported += 1;
        self.quest.podium.consider(self.quest.model, tree.chosen());
        ControlFlow::Continue(())
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let mut visited = self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        *visited += &Count::from(std::mem::take(&mut self.unreported));
        ControlFlow::Continue(())
    }
}
