//! Reads a whole input, and keeps its text where jobs will need it.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use gavotte::ReadError;

use crate::cli::console::input::Input;
use crate::cli::console::message::Failure;

/// What was read from one file.
pub(super) struct Source<T> {
    pub(super) name: Arc<str>,
    pub(super) content: T,
    bytes: Vec<u8>,
}

impl<T> Source<T> {
    pub(super) fn read(
        path: &Path,
        keeps_text: bool,
        parse: impl FnOnce(&mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<Self, Failure> {
        Self::of(Input::open(path)?, keeps_text, parse)
    }

    pub(super) fn of(
        input: Input,
        keeps_text: bool,
        parse: impl FnOnce(&mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<Self, Failure> {
        let name = input.name();
        let copy = keeps_text.then(Vec::new);
        let mut tee = Tee { input, copy };
        let content = parse(&mut tee).map_err(|fault| Failure::in_file(&name, &fault))?;
        Ok(Self { name, content, bytes: tee.copy.unwrap_or_default() })
    }

    /// The text that was kept.
    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        let mut decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(&self.bytes[..]);
        decoder.read_to_string(&mut text).expect("what was parsed is text");
        text
    }
}

struct Tee {
    input: Input,
    copy: Option<Vec<u8>>,
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.extend_from_slice(&buffer[..length]);
        }
        Ok(length)
    }
}
