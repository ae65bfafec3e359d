//! OR-Library's set-partitioning files: a stream of numbers in which line breaks mean nothing.

use std::mem::take;
use std::str::FromStr;

use foldhash::HashMap;

use super::decimal::{Decimal, Fault, UNSCALABLE};
use super::draft::Draft;
use super::names::Texts;
use super::{Document, Format, Parser, is_comment};
use crate::text::{Line, ReadError};

/// How many more items a header may promise than the options hold. Each takes memory, and a single
/// one already rules out any solution.
const MAX_UNUSED_ITEMS: usize = 1_000_000;

/// What the next number is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    ItemCount,
    OptionCount,
    Cost,
    Length,
    Item {
        left: usize,
    },
}

/// Nothing is allocated on the header's word, so options wait here until they have borne it out.
#[derive(Default)]
pub(super) struct OrLib {
    draft: Draft,
    next: Next,
    item_count: usize,
    option_count: usize,
    /// Each option's cost and length.
    options: Vec<(Decimal, usize)>,
    entries: Vec<u32>,
    /// For each item, the last option that listed it.
    last_listed: HashMap<u32, usize>,
    /// The words of the option being read, and the line that it starts on.
    text: String,
    start: usize,
    header: (usize, String),
    starts_with_two_words: Option<bool>,
}

fn number<T: FromStr>(line: Line, word: &str, what: &str) -> Result<T, ReadError> {
    word.parse().map_err(|_| unexpected(line, word, what))
}

fn unexpected(line: Line, word: &str, what: &str) -> ReadError {
    line.error_at(word, format!("expected {what}, found {}", ReadError::quote(word)))
}

impl Parser for OrLib {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if is_comment(line.text) {
            return Ok(());
        }
        let words = || line.text.split_whitespace();
        for word in words() {
            self.next = self.take_word(line, word)?;
            self.starts_with_two_words.get_or_insert_with(|| words().take(3).count() == 2);
        }
        Ok(())
    }

    fn is_plausible(&self) -> bool {
        self.starts_with_two_words == Some(true) && self.next != Next::OptionCount
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        self.check_counts()?;
        let mut draft = take(&mut self.draft);
        draft.declare_items(self.item_count);
        let mut entries = self.entries.iter();
        for &(cost, length) in &self.options {
            let items = entries.by_ref().take(length);
            let items = items.map(|&item| draft.items[item as usize - 1]);
            let added = draft.builder.option().items(items).add();
            added.map_err(|error| draft.place(&error))?;
            draft.set_cost(Some(cost))?;
        }
        draft.finish(Format::OrLib, Texts::default())
    }
}

impl OrLib {
    fn take_word(&mut self, line: Line, word: &str) -> Result<Next, ReadError> {
        let left = match self.next {
            Next::ItemCount => {
                self.item_count = number(line, word, "the number of items")?;
                self.header = (line.number, line.text.into());
                return Ok(Next::OptionCount);
            }
            Next::OptionCount => {
                self.option_count = number(line, word, "the number of options")?;
                return Ok(Next::Cost);
            }
            Next::Cost => return self.start_option(line, word).map(|()| Next::Length),
            Next::Length => self.take_length(line, word)?,
            Next::Item { left } => self.take_item(line, word).map(|()| left - 1)?,
        };
        self.text.extend([" ", word]);
        if left > 0 {
            return Ok(Next::Item { left });
        }
        self.draft.note_option(self.start, &self.text);
        if self.next == Next::Length {
            self.draft.warn_never_chosen(self.options.len() - 1);
        }
        Ok(Next::Cost)
    }

    fn start_option(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        if self.options.len() == self.option_count {
            let message =
                format!("the {} options that were promised end before this", self.option_count);
            return Err(line.error_at(word, message));
        }
        let cost = Decimal::parse(word).map_err(|fault| match fault {
            Fault::NoNumber => unexpected(line, word, "a cost"),
            Fault::Unscalable => line.error_at(word, UNSCALABLE),
        })?;
        self.options.push((cost, 0));
        word.clone_into(&mut self.text);
        self.start = line.number;
        Ok(())
    }

    fn take_length(&mut self, line: Line, word: &str) -> Result<usize, ReadError> {
        let length = number(line, word, "the number of items in the option")?;
        if length > self.item_count {
            let message = format!("an option cannot hold {length} of {} items", self.item_count);
            return Err(line.error_at(word, message));
        }
        let last = self.options.len() - 1;
        self.options[last].1 = length;
        Ok(length)
    }

    fn take_item(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        let item: u32 = number(line, word, "the number of an item")?;
        if item == 0 || item as usize > self.item_count {
            let message = format!("items are numbered from 1 to {}, not {item}", self.item_count);
            return Err(line.error_at(word, message));
        }
        let option = self.options.len();
        if self.last_listed.insert(item, option) == Some(option) {
            return Err(line.error_at(word, format!("item {item} is in option {option} twice")));
        }
        self.entries.push(item);
        Ok(())
    }

    fn check_counts(&self) -> Result<(), ReadError> {
        let at = |number, text, message| Err(Line { number, text }.error_at(text, message));
        let at_header = |message| at(self.header.0, &self.header.1, message);
        let (items, options) = (self.item_count, self.option_count);
        let (used, found) = (self.last_listed.len(), self.options.len());
        match self.next {
            Next::ItemCount => Err(ReadError::whole_input("the input has no items")),
            Next::OptionCount => at_header("the number of options is missing".into()),
            Next::Length | Next::Item { .. } => {
                at(self.start, &self.text, format!("the input ends inside option {found}"))
            }
            Next::Cost if found < options => {
                at_header(format!("{options} options are promised here, but there are {found}"))
            }
            Next::Cost if items - used > MAX_UNUSED_ITEMS => {
                at_header(format!("{items} items are promised here, but the options hold {used}"))
            }
            Next::Cost => Ok(()),
        }
    }
}
