//! An answer in the form that it is printed, and the empty lines between answers.

use std::sync::{LazyLock, Mutex};

use gavotte::draw::{Picture, Sheet};
use serde::Serialize;

use super::console::message::{Failure, visible};
use super::console::{self, output};
use super::flags::Format;
use super::threads::lock;

#[derive(Debug)]
pub(super) enum Answer {
    Line(String),
    /// Several lines, set off from their neighbours by an empty one.
    Block(String),
    Picture(Picture),
}

impl Answer {
    /// An answer that is only words, or the JSON that stands for them.
    pub(super) fn words(format: Format, words: impl Into<String>, json: Json) -> Self {
        match format {
            Format::Json => json.into(),
            Format::Svg => Self::Picture(Picture::default().headed(&words.into())),
            _ => Self::Line(words.into()),
        }
    }

    /// Puts words in front of the answer.
    pub(super) fn headed(self, heading: &str) -> Self {
        let join = |gap: char, body: String| {
            if body.is_empty() { heading.to_owned() } else { format!("{heading}{gap}{body}") }
        };
        match self {
            Self::Line(line) => Self::Line(join(' ', line)),
            Self::Block(lines) => Self::Block(join('\n', lines)),
            Self::Picture(picture) => Self::Picture(picture.headed(heading)),
        }
    }

    /// Puts the puzzle before a line of answer, or into its JSON.
    pub(super) fn echoing(self, puzzle: &str, format: Format) -> Self {
        match self {
            Self::Line(json) if format == Format::Json => {
                Json::reopen(json).with("input", puzzle).into()
            }
            answer => answer.headed(puzzle),
        }
    }

    /// Names the answer's file, in the formats that have a place for it.
    pub(super) fn in_file(self, file: &str, format: Format) -> Self {
        match (self, format) {
            (Self::Line(json), Format::Json) => Json::reopen(json).with("file", file).into(),
            (answer, Format::Pretty) => answer.headed(&(visible(file) + ":")),
            (answer, _) => answer,
        }
    }

    pub(super) fn print(self) {
        let mut page = lock(&PAGE);
        match self {
            Self::Line(line) => page.print(&line, false),
            Self::Block(lines) => page.print(&lines, true),
            Self::Picture(picture) => {
                if let Err(full) = page.sheet.add(picture) {
                    drop(page);
                    console::fail(&Failure::new(full));
                    exit();
                }
            }
        }
    }
}

/// A JSON object that keeps its fields in order, `status` first.
#[derive(Clone, Debug)]
pub(super) struct Json(Vec<u8>);

impl Json {
    pub(super) fn status(status: &str) -> Self {
        Self([b"{\"status\":\"", status.as_bytes(), b"\""].concat())
    }

    /// A step of a trace, which has `step` in the place of `status`.
    pub(super) fn step(step: &str) -> Self {
        Self([b"{\"step\":\"", step.as_bytes(), b"\""].concat())
    }

    fn reopen(mut object: String) -> Self {
        object.pop();
        Self(object.into())
    }

    /// Adds a field whose value is JSON already, such as a decimal that no float holds.
    pub(super) fn with_raw(mut self, name: &str, value: &str) -> Self {
        for part in [",\"", name, "\":", value] {
            self.0.extend_from_slice(part.as_bytes());
        }
        self
    }

    pub(super) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self = self.with_raw(name, "");
        serde_json::to_writer(&mut self.0, &value).expect("an answer is plain data");
        self
    }

    pub(super) fn with_some(self, name: &str, value: Option<impl Serialize>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }
}

impl From<Json> for Answer {
    fn from(mut json: Json) -> Self {
        json.0.push(b'}');
        Self::Line(String::from_utf8(json.0).expect("JSON is UTF-8"))
    }
}

#[derive(Default)]
struct Page {
    is_begun: bool,
    needs_gap: bool,
    /// An SVG file states its size first, so pictures wait until the end.
    sheet: Sheet,
}

static PAGE: LazyLock<Mutex<Page>> = LazyLock::new(Mutex::default);

impl Page {
    fn print(&mut self, text: &str, is_block: bool) {
        if self.is_begun && (self.needs_gap || is_block) {
            output::line("");
        }
        output::line(text);
        self.is_begun = true;
        self.needs_gap = is_block;
    }
}

/// Puts an empty line before the next answer, unless it is the first.
pub(super) fn leave_gap() {
    lock(&PAGE).needs_gap = true;
}

/// Prints the pictures, if there are any, and ends the process.
pub(super) fn exit() -> ! {
    if let Some(svg) = std::mem::take(&mut lock(&PAGE).sheet).finish() {
        output::line(&svg);
    }
    console::exit()
}
