//! Waits for a pipe or a terminal for a limited time, so that no signal goes unheard.

use std::fs::File;
use std::io;
use std::time::Duration;

pub(super) use self::system::{as_file, is_readable, is_writable};

#[cfg(unix)]
mod system {
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, poll};

    use super::{Duration, File, io};

    /// A standard stream without its buffer, whose content a wait would not see.
    pub(crate) fn as_file(stream: impl AsFd) -> io::Result<File> {
        Ok(stream.as_fd().try_clone_to_owned()?.into())
    }

    pub(crate) fn is_readable(file: &File, within: Duration) -> bool {
        is_ready(file, PollFlags::IN, within)
    }

    pub(crate) fn is_writable(stream: &io::Stdout, within: Duration) -> bool {
        is_ready(stream, PollFlags::OUT, within)
    }

    /// A broken stream counts as ready, so that using it reports the fault.
    fn is_ready(stream: &impl AsFd, event: PollFlags, within: Duration) -> bool {
        let timeout = within.try_into().ok();
        match poll(&mut [PollFd::new(stream, event)], timeout.as_ref()) {
            Ok(events) => events > 0,
            Err(error) => error != rustix::io::Errno::INTR,
        }
    }
}

/// Here a stream cannot be asked, so the read or write itself does the waiting.
#[cfg(windows)]
mod system {
    use std::os::windows::io::AsHandle;

    use super::{Duration, File, io};

    pub(crate) fn as_file(stream: impl AsHandle) -> io::Result<File> {
        Ok(stream.as_handle().try_clone_to_owned()?.into())
    }

    pub(crate) fn is_readable(_: &File, within: Duration) -> bool {
        !within.is_zero()
    }

    pub(crate) fn is_writable(_: &io::Stdout, _: Duration) -> bool {
        true
    }
}
