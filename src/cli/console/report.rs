//! Messages and the end of the process, each in its place among the answers.

use super::message::{Failure, Message};
use super::status::{self, Status};
use super::{output, progress};

/// Prints a message on standard error, after the answers that came before it.
pub(crate) fn tell(message: &Message) {
    output::flush();
    progress::hide_during(|| message.print());
}

/// Prints an error, and makes the exit status say so.
pub(crate) fn fail(failure: &Failure) {
    status::raise(Status::Failed);
    tell(failure.message());
}

/// Prints what is held back and ends the process, without waiting for any thread.
pub(crate) fn exit() -> ! {
    progress::end();
    output::flush();
    status::exit()
}
