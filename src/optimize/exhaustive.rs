//! Visits every cover, and keeps the best.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Objective, Standing};
use crate::engine::{Auto, Tree};
use crate::problem::{Model, Solution};
use crate::search::{Count, Explored, Settings, Stats, Stop, Visitor, Worker, explore};

pub(super) fn visit_all(
    model: &Arc<Model>,
    settings: &Settings,
    objective: Objective,
    standing: &mut Standing,
    watcher: &mut dyn FnMut(Standing) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let work = std::mem::take(&mut standing.left);
    let shared = Mutex::new(standing.clone());
    let with = |left| Standing {
        left,
        ..shared
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    };
    let hire = || {
        let tracker = Tracker {
            model,
            objective,
            shared: &shared,
            found: Vec::new(),
        };
        Worker::new(settings.tree(model), tracker)
    };
    let mut lead = hire();
    let Explored { left, stop, nodes } = explore(settings, work, &mut lead, &hire, &mut |left| {
        watcher(with(left))
    });
    *standing = with(left);
    let engine = lead.walk.tree.engine();
    (stop, Stats { engine, nodes })
}

struct Tracker<'a> {
    model: &'a Model,
    objective: Objective,
    shared: &'a Mutex<Standing>,
    found: Vec<Solution>,
}

impl Visitor<Auto> for Tracker<'_> {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.found.push(Solution::new(self.model, tree.chosen()));
        ControlFlow::Continue(())
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        shared.visited += &Count::from(self.found.len() as u64);
        for solution in self.found.drain(..) {
            shared.offer(self.objective, &solution);
        }
        ControlFlow::Continue(())
    }
}
