//! Counts the solutions.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Count, Explored, Frontier, Settings, Stats, Stop, Visitor, Worker, explore};
use crate::engine::Auto;
use crate::problem::Model;

/// How far a count has come.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    #[serde(with = "super::count::as_decimal")]
    pub found: Count,
    pub left: Vec<Frontier>,
}

/// Counts on until nothing is left, `limit` is reached, or the search is stopped.
pub(crate) fn count(
    model: &Arc<Model>,
    settings: &Settings,
    limit: Option<u64>,
    tally: &mut Tally,
    watcher: &mut dyn FnMut(Tally) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let total = Mutex::new(tally.found.clone());
    let found = || total.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let hire = || {
        Worker::new(
            settings.tree(model),
            Counter::new(model, settings, &total, limit),
        )
    };
    let mut lead = hire();
    let work = std::mem::take(&mut tally.left);
    let Explored { left, stop, nodes } = explore(settings, work, &mut lead, &hire, &mut |left| {
        watcher(Tally::new(found(), left, limit))
    });
    *tally = Tally::new(found(), left, limit);
    let engine = lead.walk.tree.engine();
    (
        stop.filter(|_| !tally.left.is_empty()),
        Stats { engine, nodes },
    )
}

impl Tally {
    /// A count that has reached its limit is finished.
    pub(crate) fn new(found: Count, left: Vec<Frontier>, limit: Option<u64>) -> Self {
        match limit {
            Some(limit) if found.reaches(limit) => Self {
                found: limit.into(),
                left: Vec::new(),
            },
            _ => Self { found, left },
        }
    }
}

pub(super) struct Counter<'a> {
    total: &'a Mutex<Count>,
    limit: Option<u64>,
    unreported: Count,
}

impl<'a> Counter<'a> {
    pub(super) fn new(
        _model: &Arc<Model>,
        _settings: &Settings,
        total: &'a Mutex<Count>,
        limit: Option<u64>,
    ) -> Self {
        Self {
            total,
            limit,
            unreported: Count::default(),
        }
    }

    pub(super) fn total(&self) -> Count {
        self.total
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn against_limit(&self, count: &Count) -> ControlFlow<()> {
        match self.limit {
            Some(limit) if count.reaches(limit) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}

impl Visitor<Auto> for Counter<'_> {
    fn solved(&mut self, _tree: &mut Auto) -> ControlFlow<()> {
        self.unreported += &Count::from(1);
        self.against_limit(&self.unreported)
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        *total += &std::mem::take(&mut self.unreported);
        self.against_limit(&total)
    }
}
