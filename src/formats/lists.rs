//! JSON lists of names, a list for each option: all in one list, or each on a line of its own.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::draft::Draft;
use super::matrix::bit;
use super::names::Names;
use super::{Document, Format, Parser, is_comment};
use crate::text::arrays::Passage;
use crate::text::{Line, ReadError, words};

#[derive(Default)]
pub(super) struct JsonLists {
    /// The input from its first bracket on. The JSON parser takes it in one piece.
    input: Option<Passage>,
    filled_lines: usize,
}

const EXAMPLE: &str = r#"write each option as a list of names, as in [["a", "b"], ["c"]]"#;

impl Parser for JsonLists {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let text = line.text.trim();
        let is_filled = !text.is_empty() && !is_comment(line.text);
        if let Some(input) = &mut self.input {
            // A comment leaves an empty line, so that later lines keep their numbers.
            input.text.push('\n');
            if is_filled {
                input.text.push_str(line.text);
            }
        } else if is_filled {
            if !text.starts_with(['[', '{']) {
                return Err(line.error_at(text, "expected a JSON list").with_fix(EXAMPLE));
            }
            self.input = Some(Passage::of_line(line));
        }
        self.filled_lines += usize::from(is_filled);
        Ok(())
    }

    /// What starts with a list of bits is likelier to be a matrix.
    fn is_plausible(&self) -> bool {
        let Some(Passage { text, .. }) = &self.input else { return false };
        let first = text.split([']', '}']).next().unwrap_or(text);
        let separates = |byte: u8| words::is_separator(byte) || b"[{\n".contains(&byte);
        let mut cells = words::runs(first.as_bytes(), separates).peekable();
        let is_name = |word: &str| bit(word).is_none() && !words::is_missing(word.as_bytes());
        cells.peek().is_none() || cells.any(|cell| is_name(&first[cell]))
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let Some(input) = &self.input else {
            return Err(ReadError::whole_input("the input has no options"));
        };
        // Python prints its lists with the other quotes.
        let requoted = (!input.text.contains('"')).then(|| input.text.replace('\'', "\""));
        let json = Json { input, text: requoted.as_deref().unwrap_or(&input.text) };
        let mut draft = Draft::default();
        let mut names = Names::default();
        let mut line = input.line;
        let mut previous_start = 0;
        for option in json.options(self.filled_lines)? {
            let span = json.span(option);
            let since_previous = &json.text.as_bytes()[previous_start..span.start];
            line += memchr::memchr_iter(b'\n', since_previous).count();
            previous_start = span.start;
            draft.note_option(line, &String::from_iter(input.text[span].lines().map(str::trim)));
            add_option(&json, option, &mut draft, &mut names)?;
        }
        draft.finish(Format::Lists, names.into_texts())
    }
}

fn add_option(
    json: &Json,
    option: &RawValue,
    draft: &mut Draft,
    names: &mut Names,
) -> Result<(), ReadError> {
    let values = json.list(option)?;
    let mut numbers = Vec::with_capacity(values.len());
    for value in &values {
        numbers.push(names.find_or_add(&json.name(value)?) as usize);
    }
    draft.declare_items(names.texts.len());
    draft.add_option(numbers.iter().copied()).map_err(|error| {
        // The error has an item only if that item is in the option twice.
        let Some(repeat) = numbers.iter().rposition(|&item| Some(item) == error.item_index())
        else {
            return draft.locate(&error);
        };
        let name = values[repeat];
        let message = format!("the item {} is in this option twice", ReadError::quote(name.get()));
        json.input.error(json.span(name), message)
    })
}

/// Values stay slices of the text, and so know their places.
struct Json<'a> {
    input: &'a Passage,
    text: &'a str,
}

impl<'a> Json<'a> {
    /// The members of the one list, or else the lists that stand one on each filled line.
    fn options(&self, filled_lines: usize) -> Result<Vec<&'a RawValue>, ReadError> {
        let values = serde_json::Deserializer::from_str(self.text).into_iter();
        let values: Vec<_> =
            values.collect::<Result<_, _>>().map_err(|error| self.broken(&error))?;
        match values[..] {
            [only] => self.list(only),
            [_, second, ..] if values.len() != filled_lines => {
                Err(self.input.error(self.span(second), "a second JSON value").with_fix(EXAMPLE))
            }
            _ => Ok(values),
        }
    }

    fn list(&self, value: &'a RawValue) -> Result<Vec<&'a RawValue>, ReadError> {
        Vec::deserialize(value).map_err(|_| {
            let is_object = value.get().starts_with('{');
            let message = if is_object { "a JSON object is no list" } else { "expected a list" };
            self.input.error(self.span(value), message).with_fix(EXAMPLE)
        })
    }

    fn name(&self, value: &RawValue) -> Result<String, ReadError> {
        if let Ok(number) = value.get().parse::<i128>() {
            return Ok(number.to_string());
        }
        match String::deserialize(value) {
            Ok(name) if !name.is_empty() => Ok(name),
            _ => {
                let message = "a name is a string of text or a whole number";
                Err(self.input.error(self.span(value), message))
            }
        }
    }

    fn span(&self, value: &RawValue) -> Range<usize> {
        Line { number: 0, text: self.text }.span_of(value.get())
    }

    /// Turns the parser's line and column into a place in the input.
    #[cold]
    fn broken(&self, error: &serde_json::Error) -> ReadError {
        let before = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let at = (0..=at).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or(&cause);
        self.input.error(at..at, format!("broken JSON: {cause}")).with_fix(EXAMPLE)
    }
}
