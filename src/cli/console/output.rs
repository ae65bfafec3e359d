//! Standard output. Answers are gathered into large writes, but never held for long.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};

use super::message::Failure;
use super::status::{self, Status};
use super::{progress, signals, wait};
use crate::cli::threads::lock;

const MAX_HELD_BYTES: usize = 32 << 10;
const MAX_DELAY: Duration = Duration::from_millis(20);

/// A pipe that is ready takes this much without blocking.
const PIPE_BYTES: usize = 4096;
/// How long a full pipe may hold up the end after a signal.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    flushed: Option<Instant>,
    /// Whoever feeds us may be waiting for an answer.
    is_urgent: bool,
    /// How many calls of `in_one_burst` are under way.
    bursts: u32,
}

static BUFFER: LazyLock<Mutex<Buffer>> = LazyLock::new(Mutex::default);

pub(crate) fn is_terminal() -> bool {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    *IS_TERMINAL
}

/// Follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub(crate) fn has_color() -> bool {
    // Making the stream is what turns colour on in a Windows console.
    static HAS_COLOR: LazyLock<bool> =
        LazyLock::new(|| AutoStream::auto(io::stdout()).current_choice() != ColorChoice::Never);
    *HAS_COLOR
}

/// Prints text and a newline.
pub(crate) fn line(text: &str) {
    let mut buffer = lock(&BUFFER);
    buffer.bytes.extend_from_slice(text.as_bytes());
    buffer.bytes.push(b'\n');
    if buffer.bytes.len() >= MAX_HELD_BYTES || (buffer.bursts == 0 && buffer.is_due()) {
        buffer.flush();
    }
}

/// Runs something that prints many lines without a pause, so that none has to look at the clock.
pub(crate) fn in_one_burst(print: impl FnOnce()) {
    lock(&BUFFER).bursts += 1;
    print();
    let mut buffer = lock(&BUFFER);
    buffer.bursts -= 1;
    if buffer.is_due() {
        buffer.flush();
    }
}

pub(crate) fn flush() {
    lock(&BUFFER).flush();
}

/// Holds nothing back while `wait` waits for input.
pub(super) fn urgent_during<T>(wait: impl FnOnce() -> T) -> T {
    lock(&BUFFER).is_urgent = true;
    flush();
    let result = wait();
    lock(&BUFFER).is_urgent = false;
    result
}

impl Buffer {
    fn is_due(&self) -> bool {
        self.is_urgent || self.flushed.is_none_or(|last| last.elapsed() >= MAX_DELAY)
    }

    /// No work is of use after a failed write, so that ends the process.
    fn flush(&mut self) {
        if self.bytes.is_empty() {
            return;
        }
        let written = if is_terminal() {
            progress::hide_during(|| write(&self.bytes))
        } else {
            write(&self.bytes)
        };
        if let Err(error) = written {
            progress::end();
            if error.kind() != io::ErrorKind::BrokenPipe {
                status::raise(Status::Failed);
                let failure = Failure::new(format_args!("cannot write the answers: {error}"));
                failure.message().print();
            }
            status::exit();
        }
        self.bytes.clear();
        self.flushed = Some(Instant::now());
    }
}

/// A regular file never makes a write wait, so it can take any amount at once.
fn is_file() -> bool {
    static IS_FILE: LazyLock<bool> = LazyLock::new(|| {
        let metadata = wait::as_file(io::stdout()).and_then(|file| file.metadata());
        metadata.is_ok_and(|metadata| metadata.is_file())
    });
    *IS_FILE
}

fn write(mut bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout();
    if is_file() {
        stdout.write_all(bytes)?;
        return stdout.flush();
    }
    while !bytes.is_empty() {
        let is_ending = signals::received();
        if wait::is_writable(&stdout, GRACE) {
            // Whole lines pass through the standard buffer in a single write.
            let most = &bytes[..bytes.len().min(PIPE_BYTES)];
            let length = memchr::memrchr(b'\n', most).map_or(most.len(), |end| end + 1);
            stdout.write_all(&bytes[..length])?;
            stdout.flush()?;
            bytes = &bytes[length..];
        } else if is_ending {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
    }
    Ok(())
}
