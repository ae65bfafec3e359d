//! Knuth's format, with the colours of DLX2, the bounds of DLX3 and the costs of DLX5.

mod sizes;

use std::mem::take;
use std::ops::RangeInclusive;

use self::sizes::TwoNumbers;
use super::decimal::{Decimal, Fault, UNSCALABLE};
use super::draft::Draft;
use super::names::Names;
use super::{Document, Format, Parser};
use crate::problem::Model;
use crate::text::{Line, ReadError};
use crate::{Color, Error, ErrorKind};

/// A first line that names the format, for a file that could pass for another.
pub(super) const SIGNATURE: &str = "| Knuth's format";

/// Words that start a comment in other formats, but are names in this one.
pub(super) const FOREIGN_COMMENT_MARKS: [&str; 2] = ["#", "%"];

/// What parts the cells of a table, but can stand in a name in this format.
pub(super) const TABLE_DELIMITERS: [char; 2] = [',', ';'];

const ITEMS_FIRST: &str = "the first line lists the items, and comments start with `|` or `//`";

#[derive(Default)]
pub(super) struct Dlx {
    /// The caller has said that the input is in this format.
    is_named: bool,
    draft: Draft,
    names: Names,
    colors: Names,
    /// A first line that waits for the second to show what it is.
    undecided: Option<TwoNumbers>,
    sizes: Option<TwoNumbers>,
    /// The items before this one are primary.
    primary_count: usize,
    /// Some option has been read.
    has_begun: bool,
    /// The items line looks like JSON or a spreadsheet's row.
    is_unlikely: bool,
    /// What to say instead of a fault, if the items line is that of another solver.
    foreign: Option<ReadError>,
    /// An item such as `#`, and what to say if no option has it.
    comment_mark: Option<(u32, ReadError)>,
    /// What to say if the items line has a table's delimiter, and no option shows what it is.
    table_row: Option<ReadError>,
}

/// A line without its padding and its `//` comment.
fn content(text: &str) -> &str {
    let starts_a_word =
        |&at: &usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes());
    let comment = slashes.find(|at| text[*at..].starts_with("//") && starts_a_word(at));
    text[..comment.unwrap_or(text.len())].trim()
}

/// Whether a problem is so small that a table could be valid as it: a header with no rows is a line
/// of items, and equal rows are the options of one item.
pub(super) fn could_be_a_table(model: &Model) -> bool {
    model.option_count() == 0 || model.item_count() == 1
}

/// Whether a first line is in either of miniexact's forms: `< a b c >`, or one after DIMACS.
fn is_miniexact(items: &str) -> bool {
    let inside = items.strip_prefix('<').filter(|rest| !rest.starts_with(['?', '!']));
    let is_list = |rest: &str| {
        rest.starts_with(' ')
            || !rest.split(' ').next().unwrap_or(rest).ends_with('>')
            || rest.contains(';')
    };
    inside.is_some_and(is_list) || items.starts_with("p xcc ")
}

/// Whether a word is like `0110` or `0,1,1,0`.
fn is_row_of_bits(word: &str) -> bool {
    word.chars().all(|c| matches!(c, '0' | '1') || TABLE_DELIMITERS.contains(&c))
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
        let text = content(line.text);
        if text.starts_with('|') {
            self.skip_comment(line, text);
        } else if !text.is_empty() {
            self.take_line(line, text).map_err(|fault| self.foreign_format().unwrap_or(fault))?;
        }
        Ok(())
    }

    fn is_plausible(&self) -> bool {
        self.has_begun || !self.is_unlikely
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        if let Some(numbers) = self.undecided.take() {
            // Two equal numbers alone are likelier to be the sizes of another format.
            self.declare_all(numbers.line()).inspect_err(|_| self.is_unlikely = true)?;
        }
        if self.draft.items.is_empty() {
            return Err(ReadError::whole_input("the input has no items"));
        }
        if let Some(foreign) = self.foreign_format() {
            return Err(foreign);
        }
        if let Some(sizes) = &self.sizes {
            sizes.check(self.draft.items.len(), self.draft.option_count())?;
        }
        let Self { draft, names, colors, comment_mark, table_row, .. } = take(self);
        let mut document = draft.finish(Format::Dlx, names.into_texts())?;
        document.colors = colors.into_texts();
        if let Some((item, doubt)) = comment_mark
            && document.problem.model().options_of(item).is_empty()
        {
            document.doubt.get_or_insert(doubt);
        }
        if could_be_a_table(document.problem.model()) {
            document.doubt = document.doubt.or(table_row);
        }
        Ok(document)
    }
}

impl Dlx {
    /// The parser for an input that is known to be in this format.
    pub(super) fn named() -> Self {
        Self { is_named: true, ..Self::default() }
    }

    /// The error that names another solver's format, unless some option has made sense in this one.
    fn foreign_format(&mut self) -> Option<ReadError> {
        if self.has_begun { None } else { self.foreign.take() }
    }

    fn take_line(&mut self, line: Line, text: &str) -> Result<(), ReadError> {
        if let Some(numbers) = self.undecided.take() {
            if numbers.are_sizes_before(text) {
                self.sizes = Some(numbers);
            } else {
                self.declare_all(numbers.line())?;
            }
        }
        if !self.draft.items.is_empty() {
            return self.add_option(line, text);
        }
        if self.sizes.is_none()
            && let Some(numbers) = TwoNumbers::parse(line, text)
        {
            self.undecided = Some(numbers);
            return Ok(());
        }
        self.declare_all(line)
    }

    /// A comment such as `|3 a b` may be meant as an option with its cost first.
    fn skip_comment(&mut self, line: Line, text: &str) {
        let is_cost =
            |word: &str| word.strip_prefix('|').is_some_and(|n| Decimal::parse(n).is_ok());
        let is_item = |word: &str| {
            let (name, _) = split_color(word);
            self.names.find(name).is_some() || self.undecided.as_ref().is_some_and(|n| n.has(name))
        };
        let words = || text.split_whitespace();
        let Some(cost) = words().next().filter(|word| is_cost(word)) else {
            return;
        };
        if words().any(is_item) && words().all(|word| is_item(word) || is_cost(word)) {
            let message = "this line looks like an option, but starts with `|` as a comment does";
            let fix = "put the cost after the items, or a space after the `|` of a comment";
            self.draft.doubt(|| line.error_at(cost, message).with_fix(fix));
        }
    }

    fn declare_all(&mut self, line: Line) -> Result<(), ReadError> {
        let text = content(line.text);
        self.is_unlikely =
            text.starts_with(['[', '{']) || !text.contains(' ') && text.contains(TABLE_DELIMITERS);
        if is_miniexact(text) {
            let fix = "list the items on the first line, with a `|` before the secondary ones, \
                       and then an option on each line, without `;`";
            let error = line.error_at(text, "this is miniexact's format, which is not read");
            self.foreign = Some(error.with_fix(fix));
        }
        let mut is_primary = true;
        for word in text.split_whitespace() {
            if word != "|" {
                self.declare(line, word, is_primary)?;
            } else if is_primary {
                is_primary = false;
            } else {
                return Err(line.error_at(word, "a second `|` stands among the items"));
            }
        }
        self.note_doubts_about_items(line, text);
        Ok(())
    }

    fn note_doubts_about_items(&mut self, line: Line, text: &str) {
        let comment = line.text[line.span_of(text).end..].split_whitespace().next();
        if let Some(word) = comment.filter(|word| !word.trim_start_matches('/').is_empty()) {
            let message = "this could start a comment, or be an item as in Knuth's programs";
            let fix = "put a space after `//`, or rename the item";
            self.draft.doubt(|| line.error_at(word, message).with_fix(fix));
        }
        if self.is_named {
            return;
        }
        if text.starts_with('[') {
            let message = "this starts like JSON, but is valid only as the items of Knuth's format";
            let doubt = line.error_at(&text[..1], message).with_fix("if that is meant, say so");
            self.draft.doubt(|| doubt.with_setting("from", "dlx"));
        }
        if text.contains(TABLE_DELIMITERS) {
            let message = "this looks like a table, but has no row of 0 and 1";
            let doubt = line.error_at(text, message).with_fix("for items in Knuth's format");
            self.table_row = Some(doubt.with_setting("from", "dlx"));
        }
        if let Some(mark) =
            text.split_whitespace().find(|word| FOREIGN_COMMENT_MARKS.contains(word))
            && let Some(item) = self.names.find(mark)
            && (item as usize) < self.primary_count
        {
            let message = "this looks like a comment, but would be an item that no option covers";
            let doubt =
                line.error_at(mark, message).with_fix("start a comment with `//`; for an item");
            self.comment_mark = Some((item, doubt.with_setting("from", "dlx")));
        }
    }

    fn declare(&mut self, line: Line, word: &str, is_primary: bool) -> Result<(), ReadError> {
        let (bounds, name) = match word.split_once('|') {
            Some((bounds, name)) => (Some(bounds), name),
            None => (None, word),
        };
        let builder = &mut self.draft.builder;
        let item = match (bounds, is_primary) {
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
        self.primary_count += usize::from(is_primary);
        Ok(())
    }

    fn add_option(&mut self, line: Line, text: &str) -> Result<(), ReadError> {
        self.draft.note_option(line.number, text);
        let mut option = self.draft.builder.option();
        let mut has_primary = false;
        let mut total: Option<Decimal> = None;
        for word in text.split_whitespace() {
            if let Some(cost) = word.strip_prefix('|') {
                let cost = Decimal::parse(cost).map_err(|fault| bad_cost(line, word, fault))?;
                let sum = total.unwrap_or_default().checked_add(cost);
                total = Some(sum.ok_or_else(|| line.error_at(word, UNSCALABLE))?);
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
        option.add().map_err(|error| self.locate(line, text, &error))?;
        if let Some(cost) = total {
            self.draft.set_cost(cost)?;
        }
        self.has_begun = true;
        if !has_primary {
            self.draft.warn_never_chosen(self.draft.option_count() - 1);
        }
        Ok(())
    }

    /// Finds the word that the builder refused.
    fn locate(&self, line: Line, text: &str, error: &Error) -> ReadError {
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
            _ => return self.draft.locate(error),
        };
        line.error_at(word.unwrap_or(text), message)
    }
}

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
    if is_row_of_bits(word) {
        return error
            .with_fix("to see what is amiss if this is a 0/1 matrix")
            .with_setting("from", "matrix");
    }
    error.with_fix(ITEMS_FIRST)
}
