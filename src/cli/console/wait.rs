//! Waits for a pipe or a terminal for a limited time, so that no signal goes unheard.

pub(super) use system::{is_readable, is_writable, stdin, stdout};

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsFd;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, poll};

    /// Standard input without the standard buffer, whose content a wait would not see.
    pub(crate) fn stdin() -> io::Result<File> {
        Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
    }

    pub(crate) fn stdout() -> io::Result<File> {
        Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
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
    use std::fs::File;
    use std::io;
    use std::os::windows::io::AsHandle;
    use std::time::Duration;

    pub(crate) fn stdin() -> io::Result<File> {
        Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
    }

    pub(crate) fn stdout() -> io::Result<File> {
        Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
    }

    pub(crate) fn is_readable(_: &File, within: Duration) -> bool {
        !within.is_zero()
    }

    pub(crate) fn is_writable(_: &io::Stdout, _: Duration) -> bool {
        true
    }
}
