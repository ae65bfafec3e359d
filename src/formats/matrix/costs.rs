//! The column of a table that holds the costs.

use std::ops::Range;

use crate::formats::decimal::{Decimal, Fault, UNSCALABLE};
use crate::text::ReadError;
use crate::text::arrays::Passage;

pub(super) struct CostColumn {
    /// Its place among the cells of a row.
    pub(super) index: usize,
    pub(super) costs: Vec<Decimal>,
    /// A point may part thousands, as it does wherever spreadsheets part cells by semicolons.
    may_group_by_points: bool,
    /// The error at the first cost such as `1.250`, until another shows that its point is decimal.
    pub(super) doubt: Option<ReadError>,
}

impl CostColumn {
    pub(super) fn new(index: usize, delimiter: u8) -> Self {
        Self { index, costs: Vec::new(), may_group_by_points: delimiter == b';', doubt: None }
    }

    pub(super) fn take_cell(&mut self, row: &Passage, cell: Range<usize>) -> Result<(), ReadError> {
        let text = row.text[cell.clone()].trim();
        let cost =
            Decimal::parse(text).map_err(|fault| row.error(cell.clone(), cause(text, fault)))?;
        self.costs.push(cost);
        if !self.may_group_by_points || !text.contains('.') {
            return Ok(());
        }
        if !could_be_thousands(text) {
            self.may_group_by_points = false;
            self.doubt = None;
        } else if self.doubt.is_none() {
            let message = "this point could be decimal, or part the thousands";
            let fix = "leave it out of thousands, or give one decimal cost a fourth place";
            self.doubt = Some(row.error(cell, message).with_fix(fix));
        }
        Ok(())
    }
}

/// Whether a number is like `1.250` or `-999.000`.
fn could_be_thousands(number: &str) -> bool {
    let Some((before, after)) = number.trim_start_matches(['+', '-']).split_once('.') else {
        return false;
    };
    let is_group = after.len() == 3 && after.bytes().all(|byte| byte.is_ascii_digit());
    is_group && (1..=3).contains(&before.len()) && !before.starts_with('0')
}

fn cause(text: &str, fault: Fault) -> String {
    match fault {
        Fault::NoNumber if text.is_empty() => "a cost is empty".into(),
        Fault::NoNumber => {
            format!("a cost is a number such as 7 or 0.25, not {}", ReadError::quote(text))
        }
        Fault::Unscalable => UNSCALABLE.into(),
    }
}
