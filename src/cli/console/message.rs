//! Notes, warnings and errors.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gavotte::ReadError;

/// A user's text with its control characters escaped, so that a terminal shows it and does not
/// obey it.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\t' {
            shown += &format!("\\x{:02x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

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
        let lines = Vec::from_iter(text.to_string().split('\n').map(visible));
        Self::render(Group::with_title(level.primary_title(lines.join("\n"))))
    }

    fn placed(level: Level<'_>, file: &str, fault: &ReadError) -> Self {
        let cause = fault.message();
        if fault.io_error().is_some() {
            return Self::plain(level, format_args!("{file}: {cause}"));
        }
        let place = format!("{file}:{}:{}", fault.line(), fault.column());
        let title = level.primary_title(visible(&format!("{place}: {cause}")));
        let excerpt = (!fault.excerpt().is_empty()).then(|| {
            let mark = AnnotationKind::Primary.span(fault.mark());
            Snippet::source(fault.excerpt()).line_start(fault.line()).annotation(mark)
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
pub(crate) struct Failure {
    message: Message,
    /// The input that could not be read, if that is the cause.
    pub(crate) file: Option<Box<str>>,
}

impl Failure {
    pub(crate) fn new(text: impl Display) -> Self {
        Self { message: Message::plain(Level::ERROR, text), file: None }
    }

    pub(crate) fn in_file(file: &str, fault: &ReadError) -> Self {
        Self { message: Message::placed(Level::ERROR, file, fault), file: Some(file.into()) }
    }

    pub(crate) fn of_file(self, file: &str) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub(super) fn message(&self) -> &Message {
        &self.message
    }
}

impl From<gavotte::Error> for Failure {
    fn from(error: gavotte::Error) -> Self {
        Self::new(error)
    }
}
