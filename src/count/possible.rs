//! Runs the methods that tell which options are possible and which are forced.

use std::sync::Arc;

use super::plan;
use crate::engine::Scope;
use crate::problem::Model;
use crate::search::{Next, Settings, Stats, Stop, Ticker, WATCH_INTERVAL};
use crate::solve::{Backbone, Witnesses, add_reduction};

/// `watcher` is told the share left and the solutions seen. After a stop, no option is said to be forced.
pub(crate) fn possible(
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    watcher: &mut dyn FnMut(f64, u64),
) -> (Backbone, Option<Stop>, Stats) {
    let witnesses = Witnesses::new(model);
    let mut portfolio = plan::backbone_finders(model, settings, scope, &witnesses);
    let mut reduced = add_reduction(&mut portfolio, model, settings, scope);
    let (mut stats, mut ticker) = (Stats::default(), Ticker::every(WATCH_INTERVAL));
    let (backbone, stop) = loop {
        match portfolio.step().1 {
            Next::Found(backbone) => break (backbone, None),
            Next::Finished => break (witnesses.backbone(), None),
            Next::NotYet | Next::GaveUp => {}
        }
        if let Some(smaller) = reduced.take() {
            stats.add_rows(&portfolio.stats());
            portfolio = plan::backbone_finders(&smaller, settings, scope, &witnesses);
        }
        if ticker.is_due() {
            watcher(portfolio.share_left().unwrap_or(1.0), witnesses.distinct());
        }
        if let Some(stop) = settings.limits.reached() {
            break (Backbone { forced: Vec::new(), ..witnesses.backbone() }, Some(stop));
        }
    };
    stats.merge(&portfolio.stats());
    (backbone, stop, stats)
}
