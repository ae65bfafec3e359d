//! The error of every reader.

use std::ops::Range;
use std::{fmt, io};

/// How many characters of a long line are kept before the mark, under it and after it.
const EXCERPT_REACH: usize = 100;

/// How many characters of the user's own text a message may quote.
const QUOTE_LENGTH: usize = 40;

/// Why an input was refused, and where. Readers report their warnings in the same form.
///
/// It holds what is needed to show the offending line with a mark under it.
#[derive(Debug)]
pub struct ReadError(Box<Details>);

#[derive(Debug)]
struct Details {
    line: usize,
    column: usize,
    message: String,
    fix: Option<String>,
    setting: Option<(&'static str, String)>,
    excerpt: String,
    mark: Range<usize>,
    io: Option<io::Error>,
}

impl ReadError {
    /// An error at the bytes `mark` of `text`, which is line number `line`.
    #[cold]
    pub(crate) fn new(line: usize, text: &str, mark: Range<usize>, message: String) -> Self {
        let before = &text[..mark.start];
        let mut excerpt = clip_start(before, EXCERPT_REACH);
        let start = excerpt.len();
        excerpt.push_str(&clip(&text[mark.clone()], EXCERPT_REACH));
        let end = excerpt.len();
        excerpt.push_str(&clip(&text[mark.end..], EXCERPT_REACH));
        Self(Box::new(Details {
            line,
            column: before.chars().count() + 1,
            message,
            fix: None,
            setting: None,
            excerpt,
            mark: start..end,
            io: None,
        }))
    }

    /// An error about the input as a whole, such as its being empty.
    pub(crate) fn whole_input(message: impl Into<String>) -> Self {
        Self::new(1, "", 0..0, message.into())
    }

    pub(crate) fn from_io(line: usize, error: io::Error) -> Self {
        let mut this = Self::new(line, "", 0..0, format!("cannot read: {error}"));
        this.0.io = Some(error);
        this
    }

    pub(crate) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    /// Names the [`setting`](Self::setting) that carries out the fix.
    pub(crate) fn with_setting(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.0.setting = Some((name, value.into()));
        self
    }

    /// Accounts for characters of the line that stand before the text that the error was made of.
    pub(crate) fn indented(mut self, columns: usize) -> Self {
        self.0.column += columns;
        self
    }

    /// The user's text in backticks, made safe to print and short enough for a message.
    pub(crate) fn quote(text: &str) -> String {
        format!("`{}`", clip(text, QUOTE_LENGTH))
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The cause, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, where that is obvious.
    pub fn fix(&self) -> Option<&str> {
        self.0.fix.as_deref()
    }

    /// The setting that carries out the [`fix`](Self::fix), and a value for it, for a program to
    /// put in its own words. A value in capitals stands for one that only the user knows.
    ///
    /// ```
    /// let error = "12|..|..\n".repeat(6).parse::<gavotte::sudoku::Grid>().unwrap_err();
    /// assert_eq!(error.setting(), Some(("box", "3x2")));
    /// ```
    pub fn setting(&self) -> Option<(&str, &str)> {
        self.0.setting.as_ref().map(|(name, value)| (*name, value.as_str()))
    }

    /// The offending line, safe to print. A long line is clipped around the fault.
    pub fn excerpt(&self) -> &str {
        &self.0.excerpt
    }

    /// The bytes of [`excerpt`](Self::excerpt) to mark. It is empty where something is missing.
    pub fn mark(&self) -> Range<usize> {
        self.0.mark.clone()
    }

    /// The failure of the underlying reader, if that was the cause. There is then no excerpt.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }
}

/// The first `length` characters of the text as it is shown, and `…` if there are more.
fn clip(text: &str, length: usize) -> String {
    shortened(text.chars().flat_map(visible), length).into_iter().collect()
}

/// The last `length` characters of the text as it is shown, after `…` if there are more.
fn clip_start(text: &str, length: usize) -> String {
    shortened(text.chars().flat_map(visible).rev(), length).into_iter().rev().collect()
}

fn shortened(mut chars: impl Iterator<Item = char>, length: usize) -> Vec<char> {
    let mut kept: Vec<char> = chars.by_ref().take(length).collect();
    if chars.next().is_some() {
        kept.push('…');
    }
    kept
}

/// Control characters from a file must not reach a terminal, so they are escaped.
fn visible(c: char) -> Vec<char> {
    if c.is_control() && c != '\t' {
        format!("\\x{:02x}", u32::from(c)).chars().collect()
    } else {
        vec![c]
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.message())?;
        if let Some(fix) = self.fix() {
            write!(f, " ({fix})")?;
        }
        Ok(())
    }
}

impl std::error::Error for ReadError {}
