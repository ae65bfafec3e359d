//! Runs the methods that tell which options are possible and which are forced.

use crate::search::{Next, Reducing, Stats, Stop, Ticker, WATCH_INTERVAL};
use crate::solve::{Backbone, Witnesses};

/// `watcher` is told the fraction left and the solutions seen. After a stop, no option is said to
/// be forced.
pub(crate) fn possible(
    mut methods: Reducing<Backbone>,
    witnesses: &Witnesses,
    watcher: &mut dyn FnMut(f64, u64),
) -> (Backbone, Option<Stop>, Stats) {
    let mut ticker = Ticker::every(WATCH_INTERVAL);
    loop {
        let (_, next) = methods.portfolio.step();
        match next {
            Next::Found(backbone) => return (backbone, None, methods.stats()),
            Next::Exhausted => return (witnesses.backbone(), None, methods.stats()),
            Next::NotYet | Next::Retire => {}
        }
        methods.restart_if_reduced();
        if witnesses.has_any() {
            methods.portfolio.note_solution();
        }
        if ticker.is_due() {
            watcher(methods.fraction_left(), witnesses.distinct());
        }
        if let Some(stop) = methods.task.settings.limits.reached() {
            let so_far = Backbone { forced: Vec::new(), ..witnesses.backbone() };
            return (so_far, Some(stop), methods.stats());
        }
    }
}
