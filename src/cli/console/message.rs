//! Notes, warnings and errors.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gavotte::ReadError;

/// Text for standard error, ready to print.
#[derive(Clone, Debug)]
pub(crate) struct Message(String);

impl Message {
    pub(crate) fn note(text: impl Display) -> Self {
        Self::plain(Level::NOTE, text)
    }

    pub(crate) fn warning(text: impl Display) -> Self {
        Self::plain(Level::WARNING, text)
    }

    pub(crate) fn warning_in(file: &str, fault: &ReadError) -> Self {
        Self::placed(Level::WARNING, file, fault)
    }

    fn plain(level: Level<'_>, text: impl Display) -> Self {
        Self::render(Group::with_title(level.primary_title(text.to_string())))
    }

    fn placed(level: Level<'_>, file: &str, fault: &ReadError) -> Self {
        let (line, column, cause) = (fault.line(), fault.column(), fault.message());
        if fault.io_error().is_some() {
            return Self::plain(level, format_args!("{file}: {cause}"));
        }
        let title = level.primary_title(format!("{file}:{line}:{column}: {cause}"));
        let excerpt = (!fault.excerpt().is_empty()).then(|| {
            let mark = AnnotationKind::Primary.span(fault.mark());
            Snippet::source(fault.excerpt()).line_start(line).annotation(mark)
        });
        let flag = fault.setting().map(|(name, value)| format!(": give --{name} {value}"));
        let fix = fault.fix().map(|fix| fix.to_owned() + flag.as_deref().unwrap_or(""));
        let fix = fix.map(|fix| Level::HELP.message(fix));
        Self::render(Group::with_title(title).elements(excerpt).elements(fix))
    }

    fn render(group: Group<'_>) -> Self {
        Self(Renderer::styled().render(&[group]) + "\n")
    }

    pub(super) fn print(&self) {
        // One write, so that processes that share the stream do not cut into each other's lines.
        let _ = match anstream::AutoStream::choice(&io::stderr()) {
            anstream::ColorChoice::Never => {
                let plain = anstream::adapter::strip_str(&self.0).to_string();
                io::stderr().write_all(plain.as_bytes())
            }
            _ => anstream::stderr().write_all(self.0.as_bytes()),
        };
    }
}

/// An error, which makes the exit status 2.
#[derive(Clone, Debug)]
pub(crate) struct Failure(Message);

impl Failure {
    pub(crate) fn new(text: impl Display) -> Self {
        Self(Message::plain(Level::ERROR, text))
    }

    pub(crate) fn in_file(file: &str, fault: &ReadError) -> Self {
        Self(Message::placed(Level::ERROR, file, fault))
    }

    pub(super) fn message(&self) -> &Message {
        &self.0
    }
}

impl From<gavotte::Error> for Failure {
    fn from(error: gavotte::Error) -> Self {
        Self::new(error)
    }
}
