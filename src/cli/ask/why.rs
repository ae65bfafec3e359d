//! One solution, or a conflict that shows why there is none.

use gavotte::{Conflict, Item, OptionId, Search};
use serde::Serialize;

use super::list::answer_first;
use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::{Message, visible};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// A conflict in the puzzle's own words. Options are numbered from 1.
#[derive(Serialize)]
struct Named {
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
    let first = run.equip(search.clone(), 1).first()?;
    run.stats(first.stats());
    if first.stop().is_some() || first.so_far().is_some() {
        answer_first(run, first, subject);
        return Ok(());
    }
    let why = run.equip(search, 1).why()?;
    run.stats(why.stats());
    let Ok(Some(conflict)) = why.complete() else {
        answer_first(run, first, subject);
        run.tell(Message::note("stopped before a conflict was found"));
        return Ok(());
    };
    let numbers = |options: &[OptionId]| options.iter().map(|id| id.index() + 1).collect();
    let named = Named {
        items: conflict.items().iter().copied().map(name).collect(),
        required: numbers(conflict.required()),
        forbidden: numbers(conflict.forbidden()),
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

impl Named {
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
        if let (Some((needed, allowed)), Some(weights)) = (conflict.sums(), conflict.weights()) {
            let (needing, allowing) =
                (self.side(weights, 1, "need"), self.side(weights, -1, "allow"));
            lines.push(format!("{needing} {needed}; {allowing} {allowed}"));
        }
        if !self.minimal {
            lines.push("stopped early, so some of these may be to spare".into());
        }
        lines
    }

    /// The items whose weights have this sign, in groups of one weight, and what they do.
    fn side(&self, weights: &[i64], sign: i64, verb: &str) -> String {
        let mut members: Vec<_> =
            weights.iter().map(|weight| weight * sign).zip(&self.items).collect();
        members.retain(|&(weight, _)| weight > 0);
        members.sort_by_key(|&(weight, _)| weight);
        let groups = members.chunk_by(|a, b| a.0 == b.0).map(|group| {
            let names = match group {
                [first, _, _, _, _, .., last] => format!("{} … {}", first.1, last.1),
                _ => Vec::from_iter(group.iter().map(|member| member.1.as_str())).join(" "),
            };
            match group[0].0 {
                1 => names,
                weight => format!("{names} (counting {weight} each)"),
            }
        });
        let ending = if members.len() == 1 { "s" } else { "" };
        format!("{} {verb}{ending}", Vec::from_iter(groups).join(" and "))
    }
}
