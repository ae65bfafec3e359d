//! One solution, or a conflict that shows why there is none.

use std::collections::BTreeMap;

use gavotte::{Conflict, Item, Search};
use serde::Serialize;

use super::list::answer_first;
use super::{Subject, explain_none, option_numbers};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::{Message, visible};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// A conflict in the puzzle's own words. Options are numbered from 1.
#[derive(Serialize)]
struct NamedConflict {
    items: Vec<String>,
    required: Vec<usize>,
    forbidden: Vec<usize>,
    minimal: bool,
}

pub(crate) fn first_or_why(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    name: impl Fn(Item) -> String,
) -> Result<(), Halt> {
    let first = run.equip(search.clone()).first()?;
    run.stats(first.stats());
    if first.stop().is_some() || first.so_far().is_some() {
        answer_first(run, first, subject);
        return Ok(());
    }
    let why = run.equip(search).why()?;
    run.stats(why.stats());
    let Ok(Some(conflict)) = why.complete() else {
        answer_first(run, first, subject);
        run.tell(Message::note("stopped before a conflict was found"));
        return Ok(());
    };
    let named = NamedConflict {
        items: conflict.items().iter().copied().map(name).collect(),
        required: option_numbers(conflict.required()),
        forbidden: option_numbers(conflict.forbidden()),
        minimal: conflict.is_minimal(),
    };
    let lines = Vec::from_iter(named.lines(&conflict).iter().map(|line| visible(line)));
    run.end_as(Status::NoSolution);
    run.answer(match run.format() {
        Format::Json => Json::status("none").with("conflict", named).into(),
        Format::Text | Format::Pretty => Answer::Block(lines.join("\n")),
        format => Answer::words(format, lines.join("; "), Json::status("none")),
    });
    explain_none(run, subject);
    Ok(())
}

impl NamedConflict {
    fn lines(&self, conflict: &Conflict) -> Vec<String> {
        let words = |numbers: &[usize]| Vec::from_iter(numbers.iter().map(usize::to_string));
        let members = [
            ("conflicting items", self.items.clone()),
            ("with required options", words(&self.required)),
            ("with forbidden options", words(&self.forbidden)),
        ];
        let listed = members.iter().filter(|(_, words)| !words.is_empty());
        let mut lines = vec!["none".to_owned()];
        lines.extend(listed.map(|(title, words)| format!("{title}: {}", words.join(" "))));
        if let Some((needed, allowed)) = conflict.sums()
            && let Some(weights) = conflict.weights()
        {
            let needing = self.side(weights, 1, "need");
            let allowing = self.side(weights, -1, "allow");
            lines.push(format!("{needing} {needed}; {allowing} {allowed}"));
        }
        if !self.minimal {
            lines.push("stopped early, so some of these may be to spare".into());
        }
        lines
    }

    /// One side of a counting argument, such as "a b and c (counting 2 each) need". It names the
    /// items whose weights have this `sign`, grouped by weight, and ends with the `verb`.
    fn side(&self, weights: &[i64], sign: i64, verb: &str) -> String {
        let mut by_weight: BTreeMap<i64, Vec<&str>> = BTreeMap::new();
        for (item, weight) in self.items.iter().zip(weights) {
            if weight * sign > 0 {
                by_weight.entry(weight * sign).or_default().push(item);
            }
        }
        let groups = Vec::from_iter(by_weight.iter().map(|(&weight, items)| group(items, weight)));
        let item_count: usize = by_weight.values().map(Vec::len).sum();
        let ending = if item_count == 1 { "s" } else { "" };
        format!("{} {verb}{ending}", groups.join(" and "))
    }
}

/// Names items that have the same weight. A long list is given by its ends.
fn group(items: &[&str], weight: i64) -> String {
    const MAX_LISTED: usize = 5;
    let names = match items {
        [first, .., last] if items.len() > MAX_LISTED => format!("{first} … {last}"),
        _ => items.join(" "),
    };
    if weight == 1 { names } else { format!("{names} (counting {weight} each)") }
}
