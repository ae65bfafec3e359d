//! Runs the methods that tell which options are possible and which are forced.

use super::plan;
use crate::search::{Next, Stats, Stop, Task, Ticker, WATCH_INTERVAL};
use crate::solve::{Backbone, Reducing, Witnesses};

/// `watcher` is told the share left and the solutions seen. After a stop, no option is said to be forced.
pub(crate) fn possible(
    task: Task,
    watcher: &mut dyn FnMut(f64, u64),
) -> (Backbone, Option<Stop>, Stats) {
    let witnesses = Witnesses::new(&task.model);
    let shared = witnesses.clone();
    let mut methods = Reducing::new(task, move |task| plan::backbone_finders(task, &shared));
    let mut ticker = Ticker::every(WATCH_INTERVAL);
    let (backbone, stop) = loop {
        match methods.portfolio.step().1 {
            Next::Found(backbone) => break (backbone, None),
            Next::Exhausted => break (witnesses.backbone(), None),
            Next::NotYet | Next::Retire => methods.restart_if_reduced(),
        };
        if ticker.is_due() {
            watcher(methods.fraction_left(), witnesses.distinct());
        }
        if let Some(stop) = methods.task.settings.limits.reached() {
            break (Backbone { forced: Vec::new(), ..witnesses.backbone() }, Some(stop));
        }
    };
    (backbone, stop, methods.stats())
}
