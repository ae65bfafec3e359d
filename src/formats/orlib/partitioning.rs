//! Set partitioning: the cost, the length and the items of one option after another.

use std::mem::take;

use foldhash::HashMap;

use super::{Header, parse_cost, parse_number};
use crate::formats::decimal::Decimal;
use crate::formats::draft::Draft;
use crate::formats::names::Texts;
use crate::formats::{Document, Format, Parser, broken_promise, is_comment};
use crate::problem::FlatLists;
use crate::text::{Line, ReadError};

/// How many more items a header may promise than the options hold. Each takes memory, and a single
/// one already rules out any solution.
const MAX_UNUSED_ITEMS: usize = 1_000_000;

/// What the next number after the header is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Cost,
    Length,
    Item {
        left: usize,
    },
}

#[derive(Default)]
pub(in crate::formats) struct Partitioning {
    header: Header,
    next: Next,
    draft: Draft,
    costs: Vec<Decimal>,
    /// The items of each option, from 0.
    options: FlatLists<u32>,
    /// For each item, the last option that listed it.
    last_listed: HashMap<u32, usize>,
    /// The words of the option being read.
    option_text: String,
    /// The line that it starts on.
    option_line: usize,
}

impl Parser for Partitioning {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if is_comment(line.text) {
            return Ok(());
        }
        for word in line.text.split_whitespace() {
            if self.header.is_complete() {
                self.next = self.take_word(line, word)?;
            } else {
                self.header.take_word(line, word)?;
            }
        }
        Ok(())
    }

    fn is_plausible(&self) -> bool {
        self.header.fills_its_line()
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        self.check_counts()?;
        let mut draft = take(&mut self.draft);
        draft.declare_items(self.header.items);
        for (option, &cost) in self.costs.iter().enumerate() {
            let items = self.options.get(option).iter().map(|&item| item as usize);
            draft.add_option(items).map_err(|error| draft.locate(&error))?;
            draft.set_cost(cost)?;
        }
        draft.finish(Format::OrLib, Texts::default())
    }
}

impl Partitioning {
    fn take_word(&mut self, line: Line, word: &str) -> Result<Next, ReadError> {
        let left = match self.next {
            Next::Cost => {
                self.start_option(line, word)?;
                return Ok(Next::Length);
            }
            Next::Length => self.parse_length(line, word)?,
            Next::Item { left } => {
                self.take_item(line, word)?;
                left - 1
            }
        };
        self.option_text.extend([" ", word]);
        if left > 0 {
            return Ok(Next::Item { left });
        }
        self.options.close_list();
        self.draft.note_option(self.option_line, &self.option_text);
        Ok(Next::Cost)
    }

    fn start_option(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        let promised = self.header.options;
        if self.costs.len() == promised {
            let message = format!("the {promised} options that were promised end before this");
            return Err(line.error_at(word, message));
        }
        self.costs.push(parse_cost(line, word)?);
        word.clone_into(&mut self.option_text);
        self.option_line = line.number;
        Ok(())
    }

    fn parse_length(&self, line: Line, word: &str) -> Result<usize, ReadError> {
        let length = parse_number(line, word, "the number of items in the option")?;
        if length > self.header.items {
            let message = format!("an option cannot hold {length} of {} items", self.header.items);
            return Err(line.error_at(word, message));
        }
        Ok(length)
    }

    fn take_item(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        let item: u32 = parse_number(line, word, "the number of an item")?;
        if item == 0 || item as usize > self.header.items {
            let message = format!("items are numbered from 1 to {}, not {item}", self.header.items);
            return Err(line.error_at(word, message));
        }
        let option = self.costs.len();
        if self.last_listed.insert(item, option) == Some(option) {
            return Err(line.error_at(word, format!("item {item} is in option {option} twice")));
        }
        self.options.push_value(item - 1);
        Ok(())
    }

    fn check_counts(&self) -> Result<(), ReadError> {
        self.header.check()?;
        let found = self.costs.len();
        if self.next != Next::Cost {
            let line = Line { number: self.option_line, text: &self.option_text };
            return Err(line.error_at(line.text, format!("the input ends inside option {found}")));
        }
        if found < self.header.options {
            return Err(self.header.error(broken_promise(self.header.options, "options", found)));
        }
        let items = self.header.items;
        let used = self.last_listed.len();
        if items - used > MAX_UNUSED_ITEMS {
            let message = format!("{items} items are promised here, but the options hold {used}");
            return Err(self.header.error(message));
        }
        Ok(())
    }
}
