//! The words of one kind of puzzle.

use serde_json::Value;

use crate::formats::CostScale;
use crate::{Item, OptionId, Problem};

/// A sentence names this many alternatives at most.
const MAX_LISTED: usize = 9;

/// Each sentence begins with a word of ours or a cell, and never with a name from a file.
pub trait Narrator {
    fn problem(&self) -> &Problem;

    /// The options that are taken before the first step, since they are no choices to watch.
    fn given(&self) -> Vec<OptionId> {
        Vec::new()
    }

    /// What is being solved, such as `a 9×9 sudoku`.
    fn title(&self) -> String;

    fn item_name(&self, item: Item) -> String;

    fn option_name(&self, option: OptionId) -> String;

    /// Says that an item must have `need` more of these options, which may be too few.
    fn offer(&self, item: Item, options: &[OptionId], need: usize) -> String;

    fn take(&self, option: OptionId) -> String;

    fn undo(&self, option: OptionId) -> String;

    /// What the sum of the options' costs is called.
    fn value_name(&self) -> &'static str {
        "cost"
    }

    fn cost_scale(&self) -> CostScale {
        CostScale::default()
    }

    /// What `page/board.js` needs to draw the puzzle, or null if it has no picture.
    fn board(&self) -> Value {
        Value::Null
    }
}

pub(super) fn all_options(problem: &Problem) -> impl Iterator<Item = OptionId> {
    (0..problem.option_count()).map(OptionId::new)
}

/// `1 node`, or `2 nodes`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// `a`, `a or b`, `a, b or c`. A long list ends in the number of the rest.
pub(super) fn alternatives(options: &[OptionId], name: impl Fn(OptionId) -> String) -> String {
    let named = if options.len() > MAX_LISTED { MAX_LISTED - 1 } else { options.len() };
    let mut names = Vec::from_iter(options[..named].iter().copied().map(name));
    if named < options.len() {
        names.push(counted(options.len() - named, "other"));
    }
    match names.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} or {last}", before.join(", ")),
        _ => names.concat(),
    }
}
