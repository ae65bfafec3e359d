//! What a process has one of: its streams, its signals and its exit status.

pub(super) mod input;
pub(super) mod memory;
pub(super) mod message;
pub(super) mod output;
pub(super) mod progress;
mod report;
pub(super) mod signals;
pub(super) mod status;
mod wait;

pub(super) use self::report::{exit, fail, tell};
