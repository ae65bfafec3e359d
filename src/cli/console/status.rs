//! The exit status.

use std::sync::Mutex;

use super::signals;
use crate::cli::threads::lock;

/// How a puzzle ended. Over many puzzles the greatest counts, and a signal beats them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Answered,
    NoSolution,
    Stopped,
    Failed,
}

static WORST: Mutex<Status> = Mutex::new(Status::Answered);

pub(crate) fn raise(status: Status) {
    let mut worst = lock(&WORST);
    *worst = status.max(*worst);
}

pub(super) fn exit() -> ! {
    signals::end_if_received();
    let code = match *lock(&WORST) {
        Status::Answered => 0,
        Status::NoSolution => 1,
        Status::Failed => 2,
        Status::Stopped => 3,
    };
    std::process::exit(code)
}
