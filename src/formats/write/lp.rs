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
        match model.demand(item) {
            Demand { low, high, primary: true } => {
                lp.bound(&name, model.options_of(item), low, high);
            }
            _ => lp.share(&name, secondary.remove(&item).unwrap_or_default()),
        }
    }
    let unusable = model.options().filter(|&option| !model.is_usable(option));
    for (name, options, value) in [
        ("no_primary", &unusable.collect::<Vec<_>>()[..], 0),
        ("forbid", forbidden, 0),
        ("require", required, 1),
    ] {
        for (number, &option) in (1..).zip(options) {
            lp.row(&format!("{name}{number}"), [variable(option)], &format!("= {value}"));
        }
    }

    lp.line("Binary");
    let variables = model.options().map(variable).chain(std::mem::take(&mut lp.colors));
    variables.for_each(|name| lp.word(&name));
    lp.line("End");
    lp.text + "\n"
}

/// The usable options of a secondary item, by their shade.
type Column = BTreeMap<u32, Vec<u32>>;

fn secondary_columns(Named { model, .. }: Named) -> BTreeMap<u32, Column> {
    let mut columns = BTreeMap::<u32, Column>::new();
    for option in model.options().filter(|&option| model.is_usable(option)) {
        for entry in model.entries(option).iter().filter(|e| !model.demand(e.item).primary) {
            columns.entry(entry.item).or_default().entry(entry.shade).or_default().push(option);
        }
    }
    columns
}

fn variable(option: u32) -> String {
    format!("x{}", option + 1)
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
    colors: Vec<String>,
}

impl Program {
    fn line(&mut self, start: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line_start = self.text.len();
        self.text += start;
    }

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
            let (sign, size) = term.strip_prefix('-').map_or(('+', &*term), |size| ('-', size));
            self.word(&format!("{sign} {size}"));
        }
        if !end.is_empty() {
            self.word(end);
        }
    }

    /// A range takes two rows, since readers disagree on how to write one.
    fn bound(&mut self, name: &str, options: &[u32], low: u32, high: u32) {
        let terms = || options.iter().copied().map(variable);
        if low == high {
            return self.row(name, terms(), &format!("= {low}"));
        }
        self.row(&format!("{name}_min"), terms(), &format!(">= {low}"));
        if options.len() > high as usize {
            self.row(&format!("{name}_max"), terms(), &format!("<= {high}"));
        }
    }

    fn share(&mut self, name: &str, column: Column) {
        let mut rivals = Vec::new();
        for (shade, options) in column {
            if shade == 0 || options.len() == 1 {
                rivals.extend(options.into_iter().map(variable));
                continue;
            }
            let color = format!("c{}", self.colors.len() + 1);
            for option in options.into_iter().map(variable) {
                self.row(&format!("{color}_{option}"), [option, format!("-{color}")], "<= 0");
            }
            self.colors.push(color.clone());
            rivals.push(color);
        }
        self.row(name, rivals, "<= 1");
    }
}
