//! Files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::message::{Failure, Message};
use super::report::tell;
use super::{output, progress, signals, wait};
use crate::cli::threads::lock;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter end" } else { "Ctrl-D ends" };

static ENCODING: OnceLock<&'static Encoding> = OnceLock::new();

/// Has every input decoded, unless it starts with a byte order mark.
pub(crate) fn set_encoding(encoding: &'static Encoding) {
    // The readers check UTF-8 themselves, where the decoder would replace bad bytes in silence.
    if encoding != UTF_8 {
        ENCODING.get_or_init(|| encoding);
    }
}

/// Takes the labels of the WHATWG's standard, also with the hyphens that Python puts in them.
pub(crate) fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let find = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    let found = find(label).or_else(|| find(&label.replace('-', "")));
    found.ok_or("expected the name of an encoding, such as latin1, windows-1250 or utf-16le")
}

/// The text of a file or of standard input.
pub(crate) struct Input {
    text: Box<dyn Read + Send>,
    name: Arc<str>,
    gauge: Gauge,
    /// A second handle on a stream that may make a read wait.
    slow: Option<File>,
}

/// A stream that sends the answers so far before it waits, and fails once a signal has come.
struct Stream {
    file: File,
    /// The size of a regular file. Anything else may make a read wait.
    size: Option<u64>,
    gauge: Gauge,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        let (name, file) = if path == Path::new("-") {
            if io::stdin().is_terminal() {
                let hint = format!("reading from the terminal; {END_OF_INPUT} the input");
                tell(&Message::note(hint));
            }
            ("<stdin>".into(), wait::as_file(io::stdin()))
        } else if path.is_file() {
            (path.to_string_lossy(), File::open(path))
        } else {
            // Opening a named pipe waits for its writer.
            let open = || signals::unguarded(|| File::open(path));
            (path.to_string_lossy(), output::urgent_during(open))
        };
        let cannot_read =
            |error: io::Error| Failure::new(format!("{name}: cannot read: {error}")).of_file(&name);
        let file = file.map_err(cannot_read)?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
        let gauge = Gauge::default();
        let slow =
            if metadata.is_none() { Some(file.try_clone().map_err(cannot_read)?) } else { None };
        let stream =
            Stream { file, size: metadata.map(|metadata| metadata.len()), gauge: gauge.clone() };
        let mut decoder = DecodeReaderBytesBuilder::new();
        let text: Box<dyn Read + Send> = match ENCODING.get() {
            Some(encoding) => {
                Box::new(decoder.encoding(Some(encoding)).bom_override(true).build(stream))
            }
            None => Box::new(stream),
        };
        Ok(Self { text, name: name.into(), gauge, slow })
    }

    /// Text that was given in place of a file's name.
    pub(crate) fn of_argument(text: &str) -> Self {
        let text = Box::new(io::Cursor::new(text.to_owned()));
        Self { text, name: "<argument>".into(), gauge: Gauge::default(), slow: None }
    }

    pub(crate) fn name(&self) -> Arc<str> {
        self.name.clone()
    }

    pub(crate) fn gauge(&self) -> Gauge {
        self.gauge.clone()
    }

    /// The same text, but with a call before any read that may have to wait.
    pub(crate) fn before_each_wait(self, call: impl Fn()) -> impl Read {
        Announcing { input: self, announce_wait: call }
    }
}

/// An input that says when a read is about to wait.
struct Announcing<F> {
    input: Input,
    announce_wait: F,
}

impl<F: Fn()> Read for Announcing<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.input.slow.as_ref().is_some_and(|file| !wait::is_readable(file, Duration::ZERO)) {
            (self.announce_wait)();
        }
        self.input.read(buffer)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

impl Stream {
    fn wait(&self) {
        if self.size.is_none() && !wait::is_readable(&self.file, Duration::ZERO) {
            output::urgent_during(|| {
                while !signals::received() && !wait::is_readable(&self.file, SIGNAL_INTERVAL) {}
            });
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait();
        if signals::received() {
            return Err(io::Error::other("stopped by a signal"));
        }
        let length = self.file.read(buffer)?;
        if let Some(size) = self.size
            && progress::is_shown()
        {
            lock(&self.gauge.0).add(&buffer[..length], size);
        }
        Ok(length)
    }
}

/// Tells how far into its file a line stands, judging the rest by what has been read.
#[derive(Clone, Default)]
pub(crate) struct Gauge(Arc<Mutex<ReadSoFar>>);

#[derive(Default)]
struct ReadSoFar {
    bytes: usize,
    lines: usize,
    lines_in_all: Option<f64>,
}

impl ReadSoFar {
    fn add(&mut self, bytes: &[u8], size: u64) {
        self.bytes += bytes.len();
        self.lines += memchr::memchr_iter(b'\n', bytes).count();
        self.lines_in_all = Some(self.lines.max(1) as f64 * size as f64 / self.bytes as f64);
    }
}

impl Gauge {
    pub(crate) fn fraction_at(&self, line: usize) -> Option<f64> {
        if !progress::is_shown() {
            return None;
        }
        let lines = lock(&self.0).lines_in_all?;
        Some((line as f64 / lines).min(1.0))
    }
}
