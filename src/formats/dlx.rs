//! Knuth's format, with the colours of DLX2, the bounds of DLX3 and the costs of DLX5.

use std::mem::take;
use std::ops::RangeInclusive;

use super::decimal::{Decimal, Fault, UNSCALABLE};
use super::draft::Draft;
use super::names::Names;
use super::{Document, Format, Parser};
use crate::text::{Line, ReadError};
use crate::{Color, Error, ErrorKind};

#[derive(Default)]
pub(super) struct Dlx {
    draft: Draft,
    names: Names,
    colors: Names,
    /// The items before this one are primary.
    primary_count: usize,
    /// Some option has been read.
    has_begun: bool,
    /// The items line looks like JSON or a spreadsheet's row.
    is_unlikely: bool,
    /// What to say instead of a fault, if the items line is that of another solver.
    foreign: Option<ReadError>,
}

/// A line without its padding and its `//` comment.
fn content(text: &str) -> &str {
    let starts_a_word =
        |&at: &usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes());
    let comment = slashes.find(|at| text[*at..].starts_with("//") && starts_a_word(at));
    text[..comment.unwrap_or(text.len())].trim()
}

/// It has two forms: `< a b c >` with options that end in `;`, and one after DIMACS.
fn is_miniexact(items: &str) -> bool {
    let inside = items.strip_prefix('<').filter(|rest| !rest.starts_with(['?', '!']));
    let is_list = |rest: &str| {
        rest.starts_with(' ')
            || !rest.split(' ').next().unwrap_or(rest).ends_with('>')
            || rest.contains(';')
    };
    inside.is_some_and(is_list) || items.starts_with("p xcc ")
}

/// A word of an option as its item and its colour.
fn split_color(word: &str) -> (&str, Option<&str>) {
    match word.bytes().position(|byte| byte == b':') {
        Some(at) => (&word[..at], Some(&word[at + 1..])),
        None => (word, None),
    }
}

impl Parser for Dlx {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        match content(line.text) {
            "" => Ok(()),
            text if text.starts_with('|') => {
                self.skip_comment(line, text);
                Ok(())
            }
            text if self.draft.items.is_empty() => self.declare_all(line, text),
            text => self.add_option(line, text),
        }
        .map_err(|fault| self.foreign.take().filter(|_| !self.has_begun).unwrap_or(fault))
    }

    fn is_plausible(&self) -> bool {
        self.has_begun || !self.is_unlikely
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        if self.draft.items.is_empty() {
            return Err(ReadError::whole_input("the input has no items"));
        }
        if let Some(foreign) = self.foreign.take().filter(|_| !self.has_begun) {
            return Err(foreign);
        }
        let Self { draft, names, colors, .. } = take(self);
        let (items, colors) = (names.into_texts(), colors.into_texts());
        Ok(Document { colors, ..draft.finish(Format::Dlx, items)? })
    }
}

impl Dlx {
    fn skip_comment(&mut self, line: Line, text: &str) {
        let is_cost =
            |word: &str| word.strip_prefix('|').is_some_and(|n| Decimal::parse(n).is_ok());
        let is_item = |word: &str| self.names.find(split_color(word).0).is_some();
        let words = || text.split_whitespace();
        let Some(cost) = words().next().filter(|word| is_cost(word)) else {
            return;
        };
        if words().any(is_item) && words().all(|word| is_item(word) || is_cost(word)) {
            let message = "this line starts with `|`, so it is a comment and no option";
            let warning = || line.error_at(cost, message).with_fix("put the cost after the items");
            self.draft.warn(warning);
        }
    }

    fn declare_all(&mut self, line: Line, text: &str) -> Result<(), ReadError> {
        self.is_unlikely =
            text.starts_with(['[', '{']) || !text.contains(' ') && text.contains([',', ';']);
        self.foreign = is_miniexact(text).then(|| {
            let fix = "list the items on the first line, with a `|` before the secondary ones, and then an option on each line, without `;`";
            line.error_at(text, "this is miniexact's format, which is not read").with_fix(fix)
        });
        let comment = line.text[line.span_of(text).end..].split_whitespace().next();
        if let Some(word) = comment.filter(|word| !word.trim_start_matches('/').is_empty()) {
            let message = "this starts a comment, but Knuth's programs would read an item";
            let fix = "put a space after `//`, or rename the item";
            self.draft.warn(|| line.error_at(word, message).with_fix(fix));
        }
        let mut primary = true;
        for word in text.split_whitespace() {
            if word != "|" {
                self.declare(line, word, primary)?;
            } else if !take(&mut primary) {
                return Err(line.error_at(word, "a second `|` stands among the items"));
            }
        }
        Ok(())
    }

    fn declare(&mut self, line: Line, word: &str, primary: bool) -> Result<(), ReadError> {
        let (bounds, name) = match word.split_once('|') {
            Some((bounds, name)) => (Some(bounds), name),
            None => (None, word),
        };
        let builder = &mut self.draft.builder;
        let item = match (bounds, primary) {
            (None, true) => builder.primary(),
            (None, false) => builder.secondary(),
            (Some(bounds), true) => builder.primary_between(parse_bounds(line, word, bounds)?),
            (Some(_), false) => return Err(line.error_at(word, "a secondary item has no bounds")),
        };
        if name.is_empty() || name.contains([':', '|']) {
            let message = "an item needs a name, without `:` or `|` in it";
            return Err(line.error_at(word, message).with_fix(ITEMS_FIRST));
        }
        if self.names.find(name).is_some() {
            let message = format!("the item {} is declared twice", ReadError::quote(name));
            return Err(line.error_at(name, message));
        }
        self.names.add(name);
        self.draft.items.push(item);
        self.primary_count += usize::from(primary);
        Ok(())
    }

    fn add_option(&mut self, line: Line, text: &str) -> Result<(), ReadError> {
        self.draft.note_option(line.number, text);
        let mut option = self.draft.builder.option();
        let (mut has_primary, mut total) = (false, Some(Decimal::default()));
        for word in text.split_whitespace() {
            if let Some(cost) = word.strip_prefix('|') {
                let cost = Decimal::parse(cost).map_err(|fault| bad_cost(line, word, fault))?;
                total = total.and_then(|total| total.checked_add(cost));
                continue;
            }
            let (name, color) = split_color(word);
            let index = self.names.find(name).ok_or_else(|| undeclared(line, word))? as usize;
            let item = self.draft.items[index];
            has_primary |= index < self.primary_count;
            option = match color {
                None => option.item(item),
                Some(color) if color.is_empty() || color.contains('|') => {
                    return Err(line.error_at(word, "a colour needs a name, without `|` in it"));
                }
                Some(color) => option.colored(item, Color::new(self.colors.find_or_add(color))),
            };
        }
        option.add().map_err(|error| self.place(line, text, &error))?;
        self.draft.set_cost(total)?;
        self.has_begun = true;
        if !has_primary {
            self.draft.warn_never_chosen(self.draft.option_count() - 1);
        }
        Ok(())
    }

    /// Finds the word that the builder refused.
    fn place(&self, line: Line, text: &str, error: &Error) -> ReadError {
        let name = error.item_index().and_then(|item| self.names.texts.get(item));
        let mut uses = text.split_whitespace().filter(|word| Some(split_color(word).0) == name);
        let name = ReadError::quote(name.unwrap_or_default());
        let (word, message) = match error.kind() {
            ErrorKind::RepeatedItem => {
                (uses.nth(1), format!("the item {name} is in this option twice"))
            }
            ErrorKind::ColoredPrimary => (
                uses.find(|word| word.contains(':')),
                format!("the item {name} is primary, and only secondary items have colours"),
            ),
            _ => return self.draft.place(error),
        };
        line.error_at(word.unwrap_or(text), message)
    }
}

const ITEMS_FIRST: &str = "the first line lists the items, and comments start with `|` or `//`";

fn parse_bounds(line: Line, word: &str, bounds: &str) -> Result<RangeInclusive<u32>, ReadError> {
    let (low, high) = bounds.split_once(':').unwrap_or((bounds, bounds));
    let high = if high.is_empty() { Ok(u32::MAX) } else { high.parse() };
    match (low.parse(), high) {
        (Ok(low), Ok(high)) if low <= high && high > 0 => Ok(low..=high),
        (Ok(_), Ok(_)) => {
            let message = "an upper bound must be at least 1, and at least the lower bound";
            Err(line.error_at(bounds, message))
        }
        _ => {
            let message = format!(
                "bounds are whole numbers up to {}, as in `2|a`, `1:3|a` or `1:|a`",
                u32::MAX
            );
            let fix = "a `|` that starts the secondary items has a space on each side";
            Err(line.error_at(word, message).with_fix(fix))
        }
    }
}

#[cold]
fn bad_cost(line: Line, word: &str, fault: Fault) -> ReadError {
    let message = match fault {
        Fault::NoNumber => {
            "a cost is `|` and a number, with no space between, as in `|7` or `|0.25`"
        }
        Fault::Unscalable => UNSCALABLE,
    };
    line.error_at(word, message)
}

#[cold]
fn undeclared(line: Line, word: &str) -> ReadError {
    let name = ReadError::quote(split_color(word).0);
    let error = line.error_at(word, format!("the item {name} is not declared"));
    if word.contains('|') {
        return error.with_fix("a cost is a word of its own, and bounds stand on the first line");
    }
    if word.chars().all(|c| "01,;".contains(c)) {
        return error
            .with_fix("to see what is amiss if this is a 0/1 matrix")
            .with_setting("from", "matrix");
    }
    error.with_fix(ITEMS_FIRST)
}
