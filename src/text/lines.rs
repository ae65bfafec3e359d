//! Lines of checked text from any stream of bytes.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::ReadError;

/// The least room offered to a read.
const CHUNK: usize = 16 << 10;

/// The first bytes of the compressed files that people give in place of text.
const PACKED: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "a gzip file"),
    (b"BZh", "a bzip2 file"),
    (b"\xfd7zXZ", "an xz file"),
    (b"\x28\xb5\x2f\xfd", "a zstd file"),
    (b"PK\x03\x04", "a zip file or a workbook"),
];

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl Line<'_> {
    /// An error at a range of the line's bytes.
    pub(crate) fn error(&self, mark: Range<usize>, message: impl Into<String>) -> ReadError {
        ReadError::new(self.number, self.text, mark, message.into())
    }

    /// An error at `part`, which must be a slice of this line's text.
    pub(crate) fn error_at(&self, part: &str, message: impl Into<String>) -> ReadError {
        self.error(self.span_of(part), message)
    }

    /// An error just after the line's last visible character, where something is missing.
    pub(crate) fn error_at_end(&self, message: impl Into<String>) -> ReadError {
        let end = self.text.trim_end().len();
        self.error(end..end, message)
    }

    /// The bytes that `part`, a slice of this line's text, takes up.
    pub(crate) fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }
}

/// Splits UTF-8, or UTF-16 with a byte order mark, at LF, CRLF or CR.
///
/// It reads only while it holds no whole line, so a program at the other end of a pipe gets its
/// answer without sending more. After invalid UTF-8 it can go on with the next line; any other
/// error ends the input.
pub(crate) struct Lines<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// The part of `buffer` that has been read and not yet returned.
    unread: Range<usize>,
    number: usize,
    max_line_bytes: usize,
    /// The last line ended at a CR, so an LF that comes next belongs to it.
    after_cr: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(source: R, max_line_bytes: usize) -> Self {
        // Decoding UTF-8 would replace bad bytes in silence, so it passes through to be checked.
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            source,
            buffer: Vec::new(),
            unread: 0..0,
            number: 0,
            max_line_bytes,
            after_cr: false,
            ended: false,
        }
    }

    /// The next line, or `None` at the end of the input.
    pub(crate) fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let bytes = match self.find_line() {
            Ok(Some(range)) => &self.buffer[range],
            Ok(None) => return Ok(None),
            Err(error) => {
                self.ended = true;
                self.unread = 0..0;
                return Err(error);
            }
        };
        self.number += 1;
        let text = str::from_utf8(bytes).map_err(|_| not_text(self.number, bytes))?;
        Ok(Some(Line {
            number: self.number,
            // Files that were joined end to end keep their byte order marks.
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
        }))
    }

    /// Takes the next line off the unread bytes, and returns where it stands in the buffer.
    fn find_line(&mut self) -> Result<Option<Range<usize>>, ReadError> {
        // The unread bytes that are known to hold no line ending.
        let mut length = 0;
        loop {
            if self.after_cr && !self.unread.is_empty() {
                self.after_cr = false;
                if self.buffer[self.unread.start] == b'\n' {
                    self.unread.start += 1;
                }
            }
            let start = self.unread.start;
            let held = &self.buffer[self.unread.clone()];
            let found = memchr::memchr3(b'\n', b'\r', 0, &held[length..]);
            length = found.map_or(held.len(), |at| length + at);
            if length > self.max_line_bytes {
                return Err(self.too_long(held));
            }
            match held.get(length) {
                Some(0) => return Err(not_text(self.number + 1, &held[..=length])),
                Some(&ending) => {
                    self.after_cr = ending == b'\r';
                    self.unread.start += length + 1;
                    return Ok(Some(start..start + length));
                }
                None if self.ended => {
                    self.unread.start += length;
                    return Ok((length > 0).then_some(start..start + length));
                }
                None => self.fill()?,
            }
        }
    }

    /// Moves the unread bytes to the front of the buffer, and reads once after them.
    fn fill(&mut self) -> Result<(), ReadError> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        let room = self.unread.end + CHUNK;
        if self.buffer.len() < room {
            self.buffer.resize(room, 0);
        }
        match self.source.read(&mut self.buffer[self.unread.end..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.unread.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(ReadError::from_io(self.number + 1, error)),
        }
        Ok(())
    }

    fn too_long(&self, bytes: &[u8]) -> ReadError {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(CHUNK)]);
        let limit = self.max_line_bytes;
        let message = format!("the line is longer than the limit of {limit} bytes");
        ReadError::new(self.number + 1, &text, 0..0, message)
    }
}

/// Points at the first byte that is not UTF-8, or else at the NUL that ends `bytes`.
#[cold]
fn not_text(line: usize, bytes: &[u8]) -> ReadError {
    if line == 1
        && let Some((_, kind)) = PACKED.iter().find(|(start, _)| bytes.starts_with(start))
    {
        let error = ReadError::whole_input(format!("not text: this is {kind}"));
        return error.with_fix("unpack it, or save it as plain text");
    }
    let at = match str::from_utf8(bytes) {
        Err(error) => error.valid_up_to(),
        Ok(_) => bytes.len() - 1,
    };
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(at + CHUNK)]);
    let width = text[at..].chars().next().map_or(0, char::len_utf8);
    let message = format!("not text: found the byte 0x{:02X}", bytes[at]);
    let label = if bytes[at] == 0 { "utf-16le" } else { "latin1" };
    let fix =
        format!("save the file as plain text in UTF-8, or name its encoding, such as {label}");
    ReadError::new(line, &text, at..at + width, message)
        .with_fix(fix)
        .with_setting("encoding", "LABEL")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands over one byte at a time, and fails instead of ending.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            match self.0.read(&mut buffer[..1])? {
                0 => Err(ErrorKind::WouldBlock.into()),
                count => Ok(count),
            }
        }
    }

    fn all(source: impl Read) -> Vec<String> {
        let mut lines = Lines::new(source, 20);
        let next = || match lines.next_line() {
            Ok(line) => line.map(|line| line.text.to_owned()),
            Err(error) if error.io_error().is_some() => Some("io".into()),
            Err(error) => Some(format!("{}:{}", error.line(), error.column())),
        };
        std::iter::from_fn(next).collect()
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_ending_and_encoding_gives_the_same_lines() {
        let text = "\u{feff}a\r\n\r\né\rb\n\nc";
        let little = utf16(text, u16::to_le_bytes);
        let big = utf16(text, u16::to_be_bytes);
        for bytes in [text.as_bytes(), &text.as_bytes()[3..], &little, &big] {
            assert_eq!(all(bytes), ["a", "", "é", "b", "", "c"]);
        }
    }

    #[test]
    fn a_line_is_returned_before_more_is_read() {
        assert_eq!(all(Trickle(b"abc\r\nd\r")), ["abc", "d", "io"]);
        let wide = utf16("\u{feff}abc\r\nd\n", u16::to_le_bytes);
        assert_eq!(all(Trickle(&wide)), ["abc", "d", "io"]);
    }

    #[test]
    fn bad_bytes_are_placed() {
        assert_eq!(all(&b"a\n\xc3\xa9\xff\nb"[..]), ["a", "2:2", "b"]);
        assert_eq!(all(&b"ab\0\nc"[..]), ["1:3"]);
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(all(std::io::repeat(0)), ["1:1"]);
        assert_eq!(all(std::io::repeat(b'1')), ["1:1"]);
    }
}
