//! Writes Knuth's format.

use super::named::Named;
use super::spelling::Spelling;
use crate::formats::dlx::{FOREIGN_COMMENT_MARKS, SIGNATURE, TABLE_DELIMITERS, could_be_a_table};
use crate::formats::matrix::bit;
use crate::problem::{Demand, Model};

/// A cost of 0 is left out, unless the problem `has_costs` and its file would then state none.
pub(super) fn write(problem: Named, has_costs: bool) -> String {
    let model = problem.model;
    let Spelling { items, colors, legend } = Spelling::new(problem, &["unused", "nothing"]);
    let name = |item: u32| &*items[item as usize];
    let [.., unused, nothing] = &items[..] else { unreachable!("the extra items come last") };

    let mut primary = Vec::new();
    let mut secondary = Vec::new();
    for item in model.items() {
        if model.demand(item).primary {
            primary.push(bounds(model, item) + name(item));
        } else {
            secondary.push(name(item));
        }
    }
    // A line that starts with the secondary items would be a comment.
    if primary.is_empty() {
        primary.push(format!("0:1|{unused}"));
    }
    // An empty line would be no option, and the later ones would lose their numbers.
    if model.options().any(|option| model.entries(option).is_empty()) {
        secondary.push(nothing);
    }

    let mut text = String::new();
    let could_be_numbers = secondary.is_empty() && primary.iter().all(|word| is_bare(word));
    let has_comment_mark = primary.iter().any(|word| FOREIGN_COMMENT_MARKS.contains(&&**word));
    let has_delimiter = items.iter().any(|name| name.contains(TABLE_DELIMITERS));
    if could_be_numbers || has_comment_mark || (has_delimiter && could_be_a_table(model)) {
        text.extend([SIGNATURE, "\n"]);
    }
    text += &legend;
    text += &primary.join(" ");
    // A bar with nothing after it makes Knuth's SSXCC miscount.
    if !secondary.is_empty() {
        text.extend([" | ", &secondary.join(" ")]);
    }
    text.push('\n');

    let states_zeros = has_costs && model.options().all(|option| model.cost(option) == 0);
    for option in model.options() {
        for entry in model.entries(option) {
            text += name(entry.item);
            if entry.color_id != 0 {
                text.extend([":", &colors[entry.color_id as usize]]);
            }
            text.push(' ');
        }
        if model.entries(option).is_empty() {
            text.extend([nothing, " "]);
        }
        if model.cost(option) != 0 || states_zeros {
            text.extend(["|", &problem.scale.format(model.cost(option)), " "]);
        }
        text.pop();
        text.push('\n');
    }
    text
}

fn bounds(model: &Model, item: u32) -> String {
    match model.demand(item) {
        Demand::ONCE => String::new(),
        Demand { low, high, .. } if low == high => format!("{low}|"),
        // Knuth's programs have no open bound.
        Demand { low, high: u32::MAX, .. } => {
            format!("{low}:{}|", model.options_of(item).len().max(low as usize).max(1))
        }
        Demand { low, high, .. } => format!("{low}:{high}|"),
    }
}

/// Whether the word could stand in one of the formats that hold only numbers.
fn is_bare(word: &str) -> bool {
    !word.contains(|c: char| c.is_alphabetic() || c == '|') || bit(word).is_some()
}
