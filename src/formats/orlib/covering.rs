//! Set covering: the cost of every option, then for each item how many options hold it, and which.

use std::fmt::Write;

use super::{Header, parse_cost, parse_number};
use crate::formats::decimal::Decimal;
use crate::formats::draft::Draft;
use crate::formats::names::Texts;
use crate::formats::{Document, Format, Parser, broken_promise, is_comment};
use crate::problem::FlatLists;
use crate::text::{Line, ReadError};

#[derive(Default)]
pub(in crate::formats) struct Covering {
    header: Header,
    columns: Vec<Column>,
    /// The costs as they were written.
    cost_texts: Texts,
    /// The options of each item, from 0.
    rows: FlatLists<u32>,
    /// How many more options the open row has.
    left_in_row: usize,
    /// Some row has begun in the middle of a line, as none does in a published file.
    has_stray_row: bool,
    /// Some row has named an option after the first, as nothing in a 0/1 matrix can.
    has_later_option: bool,
}

/// What is known of an option before all rows are read.
struct Column {
    cost: Decimal,
    /// The line of the cost.
    line: usize,
    /// The last item that listed the option, from 1.
    last_item: usize,
}

impl Parser for Covering {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        if is_comment(line.text) {
            return Ok(());
        }
        for (place, word) in line.text.split_whitespace().enumerate() {
            if !self.header.is_complete() {
                self.header.take_word(line, word)?;
            } else if self.columns.len() < self.header.options {
                let cost = parse_cost(line, word)?;
                self.columns.push(Column { cost, line: line.number, last_item: 0 });
                self.cost_texts.push(word);
            } else {
                if self.left_in_row == 0 {
                    self.start_row(line, word)?;
                    self.has_stray_row |= place > 0;
                } else {
                    self.take_option(line, word)?;
                }
                if self.left_in_row == 0 {
                    self.rows.close_list();
                }
            }
        }
        Ok(())
    }

    fn is_plausible(&self) -> bool {
        self.header.fills_its_line() && self.has_later_option && !self.has_stray_row
    }

    fn finish(&mut self) -> Result<Document, ReadError> {
        self.check_counts()?;
        let all_rows = 0..self.rows.len() as u32;
        let items_of = self.rows.transpose_of(all_rows, self.columns.len(), |&option| option);
        let mut draft = Draft::default();
        draft.declare_items(self.header.items);
        for (option, (column, cost)) in self.columns.iter().zip(self.cost_texts.iter()).enumerate()
        {
            let items = items_of.get(option);
            draft.note_option(column.line, &option_text(cost, items));
            let added = draft.add_option(items.iter().map(|&item| item as usize));
            added.map_err(|error| draft.locate(&error))?;
            draft.set_cost(column.cost)?;
        }
        draft.finish(Format::Scp, Texts::default())?.at_least_once()
    }
}

impl Covering {
    fn start_row(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        let Header { items, options, .. } = self.header;
        if self.rows.len() == items {
            let message = format!("the {items} items that were promised end before this");
            return Err(line.error_at(word, message));
        }
        let length = parse_number(line, word, "the number of options that hold the item")?;
        if length > options {
            let message = format!("an item cannot be in {length} of {options} options");
            return Err(line.error_at(word, message));
        }
        self.left_in_row = length;
        Ok(())
    }

    fn take_option(&mut self, line: Line, word: &str) -> Result<(), ReadError> {
        let option: u32 = parse_number(line, word, "the number of an option")?;
        let last = self.header.options;
        if option == 0 || option as usize > last {
            let message = format!("options are numbered from 1 to {last}, not {option}");
            return Err(line.error_at(word, message));
        }
        let item = self.rows.len() + 1;
        let column = &mut self.columns[option as usize - 1];
        if column.last_item == item {
            return Err(line.error_at(word, format!("item {item} lists option {option} twice")));
        }
        column.last_item = item;
        self.rows.push_value(option - 1);
        self.left_in_row -= 1;
        self.has_later_option |= option > 1;
        Ok(())
    }

    fn check_counts(&self) -> Result<(), ReadError> {
        let header = &self.header;
        header.check()?;
        if self.columns.len() < header.options {
            return Err(header.error(broken_promise(header.options, "costs", self.columns.len())));
        }
        if self.rows.len() < header.items {
            return Err(header.error(broken_promise(header.items, "items", self.rows.len())));
        }
        Ok(())
    }
}

/// No line of the file shows an option whole, so it is put as in a partitioning file.
fn option_text(cost: &str, items: &[u32]) -> String {
    let mut text = format!("{cost} {}", items.len());
    for item in items {
        write!(text, " {}", item + 1).expect("a string takes any text");
    }
    text
}
