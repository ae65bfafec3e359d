//! What a table has round its matrix: the names of the columns, row labels and costs.

use std::ops::Range;

use foldhash::HashSet;

use super::cells::{self, Cells, bit};
use super::costs::CostColumn;
use crate::formats::decimal::Decimal;
use crate::formats::names::{Names, Texts};
use crate::text::arrays::Passage;
use crate::text::{ReadError, words};

/// What a column of row numbers is called, in any case. The last is what pandas reads back.
const INDEX_NAMES: [&str; 5] = ["id", "index", "row", "#", "Unnamed: 0"];

const COST_NAME: &str = "cost";

/// Fewer numbers that count up, such as `0,1`, are a row of bits.
const LEAST_NUMBERED_COLUMNS: usize = 3;
/// After an empty cell, with which no row of bits starts, fewer will do.
const LEAST_NUMBERED_AFTER_EMPTY: usize = 2;

/// The first row of a table, which names the columns.
pub(super) struct Header {
    line: Passage,
    delimiter: u8,
    /// Where each name stands in the line.
    names: Vec<Range<usize>>,
    /// R and printed frames have no name above the labels, so that rows are one cell longer.
    is_short: bool,
    first_column: FirstColumn,
}

/// Only the whole of the first column shows whether it holds labels, or bits and a slip.
#[derive(Default)]
struct FirstColumn {
    rows: usize,
    bits: usize,
    numbers: usize,
    whole_numbers: HashSet<i64>,
    /// The error at the first cell that is no bit.
    fault: Option<ReadError>,
}

/// What the columns turned out to be.
#[derive(Default)]
pub(super) struct Columns {
    /// The first column holds labels.
    pub(super) has_labels: bool,
    /// The names of the columns that are items.
    pub(super) items: Texts,
    /// The labels could as well be data.
    pub(super) doubt: Option<ReadError>,
}

impl Header {
    /// A header has no cell that is a bit, unless it numbers the columns. So no damaged row is one.
    pub(super) fn parse(line: &Passage) -> Option<Self> {
        let delimiter = words::delimiter(line.text.as_bytes()).unwrap_or(b' ');
        let names = || cells::named(&line.text, delimiter).map(|cell| &line.text[cell]);
        let first = names().next()?;
        let is_all_words = names().all(|name| bit(name).is_none() && name != "|");
        let is_named = names().nth(1).is_some() && (is_all_words || names().any(is_cost_name));
        let is_numbered = counts_up(names(), LEAST_NUMBERED_COLUMNS);
        let least =
            if first.is_empty() { LEAST_NUMBERED_AFTER_EMPTY } else { LEAST_NUMBERED_COLUMNS };
        let is_numbered_after_labels = bit(first).is_none() && counts_up(names().skip(1), least);
        if !(is_named || is_numbered || is_numbered_after_labels) {
            return None;
        }
        Some(Self {
            line: line.clone(),
            delimiter,
            names: cells::named(&line.text, delimiter).collect(),
            is_short: false,
            first_column: FirstColumn::default(),
        })
    }

    /// Whether a line such as `#,a,b` is a header, though it starts as a comment does.
    pub(super) fn is_numbered_by_hash(text: &str) -> bool {
        let Some(delimiter) = words::delimiter(text.as_bytes()) else { return false };
        let mut names = cells::named(text, delimiter).map(|cell| &text[cell]);
        names.next() == Some("#") && names.nth(1).is_some()
    }

    pub(super) fn is_repeated_by(&self, line: &Passage) -> bool {
        line.text.trim() == self.line.text.trim()
    }

    pub(super) fn cells<'a>(&self, row: &'a str) -> Cells<'a> {
        cells::named(row, self.delimiter)
    }

    /// Whether `text` has the cells of a row, whatever its first one is.
    pub(super) fn fits(&self, text: &str) -> bool {
        let is_value = |cell: &str| bit(cell).is_some() || Decimal::parse(cell).is_ok();
        self.cells(text).count() >= self.names.len()
            && self.cells(text).skip(1).all(|cell| is_value(&text[cell]))
    }

    /// How many cells every row has, judged by the first.
    pub(super) fn settle_width(&mut self, first_row: &str) -> usize {
        let mut cells = self.cells(first_row);
        let first = cells.next().map(|cell| &first_row[cell]);
        // With a delimiter, an unnamed column of zeros and ones is likelier to be a slip.
        let may_be_label =
            self.delimiter == b' ' || first_row.starts_with('"') || first.and_then(bit).is_none();
        self.is_short = cells.count() == self.names.len() && may_be_label;
        self.names.len() + usize::from(self.is_short)
    }

    /// The name above a column of the rows, if there is one.
    pub(super) fn name(&self, column: usize) -> Option<&str> {
        let span = self.names.get(column.checked_sub(usize::from(self.is_short))?)?;
        Some(&self.line.text[span.clone()])
    }

    /// The column of the rows that holds the costs. It is known once the width is settled.
    pub(super) fn cost_column(&self) -> Option<CostColumn> {
        let is_cost = |&column: &usize| self.name(column).is_some_and(is_cost_name);
        Some(CostColumn::new((0..=self.names.len()).find(is_cost)?, self.delimiter))
    }

    /// Takes note of a row's first cell, and of the error that it is if it has to be a bit.
    pub(super) fn note_first(&mut self, cell: &str, fault: impl FnOnce() -> ReadError) {
        let column = &mut self.first_column;
        column.rows += 1;
        column.numbers += usize::from(Decimal::parse(cell).is_ok());
        column.whole_numbers.extend(words::whole_number(cell.as_bytes()));
        if bit(cell).is_some() {
            column.bits += 1;
        } else if column.fault.is_none() {
            column.fault = Some(fault());
        }
    }

    pub(super) fn finish(mut self) -> Result<Columns, ReadError> {
        let has_labels = self.has_labels();
        if !has_labels && let Some(fault) = self.first_column.fault.take() {
            return Err(fault);
        }
        if !has_labels && self.is_short {
            let message = "the rows have more cells than there are names";
            return Err(self.line.error(0..self.line.text.len(), message));
        }
        let doubt = if has_labels { self.doubt_about_labels() } else { None };
        Ok(Columns { has_labels, items: self.item_names(has_labels)?, doubt })
    }

    fn has_labels(&self) -> bool {
        let column = &self.first_column;
        let is_distinct = column.whole_numbers.len() == column.rows;
        let has_no_bits = column.bits == 0;
        let is_mostly_bits = 2 * column.bits >= column.rows;
        match self.name(0) {
            None => is_distinct || has_no_bits,
            Some("") => true,
            Some(name) if is_index_name(name) => is_distinct || !is_mostly_bits,
            Some(name) if is_cost_name(name) || bit(name).is_some() => false,
            Some(_) => column.fault.is_some() && (is_distinct || has_no_bits),
        }
    }

    /// Labels are dropped, so those that are numbers must have a name that says what they are.
    fn doubt_about_labels(&self) -> Option<ReadError> {
        let name = self.name(0)?;
        let is_mostly_numbers = 2 * self.first_column.numbers >= self.first_column.rows;
        if name.is_empty() || is_index_name(name) || !is_mostly_numbers {
            return None;
        }
        let message =
            format!("the column {} holds numbers other than 0 and 1", ReadError::quote(name));
        let fix = "name it `cost` if they are costs, or `id` if they only label the rows";
        Some(self.line.error(self.names[0].clone(), message).with_fix(fix))
    }

    fn item_names(&self, has_labels: bool) -> Result<Texts, ReadError> {
        let mut items = Names::default();
        let mut has_costs = false;
        for span in self.names.iter().skip(usize::from(has_labels && !self.is_short)) {
            let name = self.line.text[span.clone()].replace("\"\"", "\"");
            let is_cost = is_cost_name(&name);
            if name.is_empty() {
                return Err(self.line.error(span.clone(), "a column has no name"));
            }
            if items.find(&name).is_some() || is_cost && has_costs {
                let message = format!("two columns are called {}", ReadError::quote(&name));
                return Err(self.line.error(span.clone(), message));
            }
            if is_cost {
                has_costs = true;
            } else {
                items.add(&name);
            }
        }
        Ok(items.into_texts())
    }
}

fn is_cost_name(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(COST_NAME)
}

fn is_index_name(name: &str) -> bool {
    INDEX_NAMES.iter().any(|index| name.trim().eq_ignore_ascii_case(index))
}

/// Whether there are `least` names or more, and they count up from 0 or 1.
fn counts_up<'a>(mut names: impl Iterator<Item = &'a str>, least: usize) -> bool {
    let Some(Ok(first @ (0 | 1))) = names.next().map(str::parse::<usize>) else { return false };
    let mut count = 1;
    for name in names {
        if name.parse() != Ok(first + count) {
            return false;
        }
        count += 1;
    }
    count >= least
}
