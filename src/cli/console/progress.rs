//! The progress bar, which appears only on a terminal and only when there is a wait.

use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::threads::lock;

const FIRST_DELAY: Duration = Duration::from_millis(400);
const INTERVAL: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

struct Meter {
    bar: Option<ProgressBar>,
    /// `None` once the process is ending.
    due: Option<Instant>,
}

static METER: LazyLock<Mutex<Meter>> = LazyLock::new(|| {
    let due = Some(Instant::now() + FIRST_DELAY);
    Mutex::new(Meter { bar: None, due })
});

/// What the bar says.
pub(crate) struct Update {
    pub(crate) fraction_done: Option<f64>,
    pub(crate) time_left: Option<Duration>,
    pub(crate) found: String,
}

pub(crate) fn is_shown() -> bool {
    static IS_SHOWN: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    *IS_SHOWN
}

/// Redraws the bar, if that is due.
pub(crate) fn show(make_update: impl FnOnce() -> Update) {
    if !is_shown() {
        return;
    }
    let mut meter = lock(&METER);
    let now = Instant::now();
    if meter.due.is_none_or(|due| now < due) {
        return;
    }
    meter.due = Some(now + INTERVAL);
    let update = make_update();
    let template = match update.fraction_done {
        Some(_) => "{bar:24.cyan/dim} {percent:>3}% {wide_msg}",
        None => "{spinner:.cyan} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = meter.bar.get_or_insert_with(|| ProgressBar::new(STEPS));
    bar.set_style(style.progress_chars("━╸─"));
    bar.set_position((update.fraction_done.unwrap_or(0.0) * STEPS as f64) as u64);
    bar.set_message(match update.time_left {
        Some(left) => format!("{}, about {} left", update.found, HumanDuration(left)),
        None => update.found,
    });
}

/// Takes the bar off the screen while something else is printed. The next update brings it back.
pub(super) fn hide_during<T>(print: impl FnOnce() -> T) -> T {
    let mut meter = lock(&METER);
    if let Some(bar) = meter.bar.take() {
        bar.finish_and_clear();
    }
    print()
}

pub(super) fn end() {
    lock(&METER).due = None;
    hide_during(|| ());
}
