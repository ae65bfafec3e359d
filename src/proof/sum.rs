//! A sum of constraints, in the postfix form of a `pol` line.

use std::fmt::{self, Display, Write};

use super::formula::Variable;

#[derive(Default)]
pub(super) struct Sum(String);

impl Sum {
    /// Adds a constraint `times` over: its number, another sum, or a literal, which is at least 0.
    pub(super) fn add(&mut self, constraint: impl Display, times: i128) {
        debug_assert!(times >= 0, "an inequality cannot be subtracted");
        let plus = if self.0.is_empty() { "" } else { " +" };
        match times {
            0 => {}
            1 => self.push(format_args!("{constraint}{plus}")),
            _ => self.push(format_args!("{constraint} {times} *{plus}")),
        }
    }

    /// Adds an item's upper bound for a positive price, and its lower bound for a negative one.
    pub(super) fn add_item(&mut self, item: u32, price: i128) {
        let lower_bound = 2 * item as usize + 1;
        self.add(lower_bound + usize::from(price > 0), price.abs());
    }

    /// Divides the sum so far, and rounds up.
    pub(super) fn divide(&mut self, divisor: i128) {
        self.push(format_args!("{divisor} d"));
    }

    /// Drops an option from the sum so far, as if its term were as large as it can be.
    pub(super) fn weaken(&mut self, option: u32) {
        self.push(format_args!("{} w", Variable::Option(option)));
    }

    fn push(&mut self, words: fmt::Arguments) {
        write!(self.0, " {words}").expect("a string takes any text");
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.trim_start())
    }
}
