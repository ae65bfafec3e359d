//! Writes a 0/1 program in CPLEX LP form, keeping to what all of its readers share.
//!
//! Each colour of a secondary item gets a variable that its options push up to 1. Those variables
//! and the options without a colour then share the item's one place.

use std::collections::BTreeMap;

use super::named::Named;
use crate::Goal;
use crate::problem::Demand;

/// Some readers take no line, and no name, of more than 255 characters.
const WRAP_AT: usize = 80;
const MAX_NAME_CHARS: usize = 40;

pub(super) fn write(problem: Named, goal: Goal, required: &[u32], forbidden: &[u32]) -> String {
    let model = problem.model;
    let mut lp = Program::default();
    lp.line("\\ xN is option N, the rows iN are those of item N, and cN is a colour of an item.");
    lp.line(if goal == Goal::Maximize { "Maximize" } else { "Minimize" });
    // Every option is named here, so that a solver's columns come in the order of the options.
    let cost = |option| if goal == Goal::Count { 0 } else { model.cost(option) };
    let term = |option| format!("{} {}", problem.scale.format(cost(option)), variable(option));
    lp.row("cost", model.options().map(term), "");

    lp.line("Subject To");
    let mut secondary = secondary_columns(problem);
    for item in model.items() {
        let name = row_name(item, &problem.item(item));
        let Demand { low, high, primary } = model.demand(item);
        if primary {
            lp.primary_rows(&name, model.options_of(item), low, high);
        } else {
            lp.secondary_rows(&name, secondary.remove(&item).unwrap_or_default());
        }
    }
    let unusable: Vec<u32> = model.options().filter(|&option| !model.is_usable(option)).collect();
    lp.fix("no_primary", &unusable, 0);
    lp.fix("forbid", forbidden, 0);
    lp.fix("require", required, 1);

    lp.line("Binary");
    for name in model.options().map(variable).chain((1..=lp.color_count).map(color_variable)) {
        lp.word(&name);
    }
    lp.line("End");
    lp.text + "\n"
}

/// The usable options of a secondary item, by their colour id.
type Column = BTreeMap<u32, Vec<u32>>;

fn secondary_columns(Named { model, .. }: Named) -> BTreeMap<u32, Column> {
    let mut columns = BTreeMap::<u32, Column>::new();
    for option in model.options().filter(|&option| model.is_usable(option)) {
        for entry in model.entries(option).iter().filter(|e| !model.demand(e.item).primary) {
            columns.entry(entry.item).or_default().entry(entry.color_id).or_default().push(option);
        }
    }
    columns
}

fn variable(option: u32) -> String {
    format!("x{}", option + 1)
}

fn color_variable(number: usize) -> String {
    format!("c{number}")
}

/// The number keeps names apart, and no reader takes what starts with it for a keyword.
fn row_name(item: u32, name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    format!("i{}_{}", item + 1, String::from_iter(name.chars().take(MAX_NAME_CHARS).map(safe)))
}

#[derive(Default)]
struct Program {
    text: String,
    line_start: usize,
    /// The variables for colours so far.
    color_count: usize,
}

impl Program {
    /// Starts a new line.
    fn line(&mut self, start: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line_start = self.text.len();
        self.text += start;
    }

    /// Adds a word, on a new indented line after a heading or where this one is full.
    fn word(&mut self, word: &str) {
        let line = &self.text[self.line_start..];
        if !line.starts_with(' ') || line.len() + word.len() >= WRAP_AT {
            self.line(" ");
        }
        self.text.extend([" ", word]);
    }

    fn row(&mut self, name: &str, terms: impl IntoIterator<Item = String>, end: &str) {
        self.line(&format!(" {name}:"));
        let mut terms = terms.into_iter();
        // A sum cannot be empty.
        self.word(terms.next().as_deref().unwrap_or("0 x1"));
        for term in terms {
            match term.strip_prefix('-') {
                Some(size) => self.word(&format!("- {size}")),
                None => self.word(&format!("+ {term}")),
            }
        }
        if !end.is_empty() {
            self.word(end);
        }
    }

    /// Adds a row for each of the options, which fixes it at `value`.
    fn fix(&mut self, name: &str, options: &[u32], value: u8) {
        for (number, &option) in (1..).zip(options) {
            self.row(&format!("{name}{number}"), [variable(option)], &format!("= {value}"));
        }
    }

    /// A range takes two rows, since readers disagree on how to write one.
    fn primary_rows(&mut self, name: &str, options: &[u32], low: u32, high: u32) {
        let terms = || options.iter().copied().map(variable);
        if low == high {
            return self.row(name, terms(), &format!("= {low}"));
        }
        self.row(&format!("{name}_min"), terms(), &format!(">= {low}"));
        if options.len() > high as usize {
            self.row(&format!("{name}_max"), terms(), &format!("<= {high}"));
        }
    }

    /// One option without a colour may have the item, or else those of one colour.
    fn secondary_rows(&mut self, name: &str, column: Column) {
        let mut rivals = Vec::new();
        for (color_id, options) in column {
            if color_id == 0 || options.len() == 1 {
                rivals.extend(options.into_iter().map(variable));
                continue;
            }
            self.color_count += 1;
            let color = color_variable(self.color_count);
            for option in options.into_iter().map(variable) {
                self.row(&format!("{color}_{option}"), [option, format!("-{color}")], "<= 0");
            }
            rivals.push(color);
        }
        self.row(name, rivals, "<= 1");
    }
}
