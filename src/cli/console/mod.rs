//! What a process has one of: its streams, its signals and its exit status.

pub(super) mod input;
mod memory;
pub(super) mod message;
pub(super) mod output;
pub(super) mod progress;
pub(super) mod signals;
pub(super) mod status;
mod wait;

use std::sync::{Mutex, MutexGuard, PoisonError};

use self::message::{Failure, Message};
use self::status::Status;

/// Prints a message on standard error, after the answers that came before it.
pub(super) fn tell(message: &Message) {
    output::flush();
    progress::hide_during(|| message.print());
}

/// Prints an error, and makes the exit status say so.
pub(super) fn fail(failure: &Failure) {
    status::raise(Status::Failed);
    tell(failure.message());
}

/// Prints what is held back and ends the process, without waiting for any thread.
pub(super) fn exit() -> ! {
    progress::end();
    output::flush();
    status::exit()
}

/// A panic on another thread is reported there, and is no reason for a second one.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
