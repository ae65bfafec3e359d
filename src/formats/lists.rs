//! JSON lists of names, a list for each option: all in one list, or each on a line of its own.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::draft::Draft;
use super::matrix::bit;
use super::names::Names;
use super::{Document, Format, Parser, is_comment};
use crate::text::arrays::Piece;
use crate::text::{Line, ReadError, words};

#[derive(Default)]
pub(super) struct Lists {
    /// The input from its first bracket on. The JSON parser takes it in one piece.
    input: Option<Piece>,
    filled_lines: usize,
}

const EXAMPLE: &str = r#"write each option as a list of names, as in [["a", "b"], ["c"]]"#;

impl Parser for Lists {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let text = if is_comment(line.text) { "" } else { line.text.trim() };
        self.filled_lines += usize::from(!text.is_empty());
        match &mut self.input {
            Some(input) => input.text.extend(["\n", if text.is_empty() { "" } else { line.text }]),
            None if text.is_empty() => {}
            None if text.starts_with(['[', '{']) => self.input = Some(Piece::of_line(line)),
            None => return Err(line.error_at(text, "expected a JSON list").with_fix(EXAMPLE)),
        }
        Ok(())
    }

    /// What starts with a list of bits is likelier to be a matrix.
    fn is_plausible(&self) -> bool {
        let Some(Piece { text, .. }) = &self.input else { return false };
        let first = text.split([']', '}']).next().unwrap_or(text);
        let separates = |byte: u8| words::is_separator(byte) || b"[{\n".contains(&byte);
        let mut cells = words::runs(first.as_bytes(), separates).peekable();
        let is_name = |word: &str| bit(word).is_none() && !words::is_missing(word.as_bytes());
        cells.peek().is_none() || cells.any(|cell| is_name(&first[cell]))
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        let input = self.input.as_ref();
        let input = input.ok_or_else(|| ReadError::whole_input("the input has no options"))?;
        // Python prints its lists with the other quotes.
        let requoted = (!input.text.contains('"')).then(|| input.text.replace('\'', "\""));
        let json = Json { input, text: requoted.as_deref().unwrap_or(&input.text) };
        let mut draft = Draft::default();
        let mut names = Names::default();
        let mut line = input.line;
        // `line` is that of this byte.
        let mut counted = 0;
        for option in json.options(self.filled_lines)? {
            let span = json.span(option);
            line += memchr::memchr_iter(b'\n', &json.text.as_bytes()[counted..span.start]).count();
            counted = span.start;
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
        // Only a repeated item names one.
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
    input: &'a Piece,
    text: &'a str,
}

impl<'a> Json<'a> {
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
        let number = || value.get().parse::<i128>().ok().map(|number| number.to_string());
        let name = number().or_else(|| String::deserialize(value).ok());
        name.filter(|name| !name.is_empty()).ok_or_else(|| {
            self.input.error(self.span(value), "a name is a string of text or a whole number")
        })
    }

    fn span(&self, value: &RawValue) -> Range<usize> {
        Line { number: 0, text: self.text }.span_of(value.get())
    }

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
