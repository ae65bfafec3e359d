//! Which options are in some solution, and which in all.

use gavotte::formats::Document;
use gavotte::{OptionId, Possible, Search};

use super::{digit_count, explain_none, option_number, option_numbers};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::visible;
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn possible(
    run: &mut PuzzleRun,
    search: Search,
    document: &Document,
) -> Result<(), Halt> {
    let outcome = run.run_or_give_up(run.equip(search), Search::possible)?;
    let found = outcome.so_far();
    let numbers = option_numbers(found.options());
    let so_far = |status| Json::status(status).with("possible", &numbers);
    let proved = |status| so_far(status).with("forced", option_numbers(found.forced()));
    if outcome.stop().is_some() {
        let words = format!("stopped: at least {} options are possible", numbers.len());
        run.answer_stopped(words, so_far("stopped"));
    } else if !found.has_solution() {
        run.end_as(Status::NoSolution);
        run.answer_in_words("none", proved("none"));
        explain_none(run, document);
    } else {
        let texts = found.options().iter().map(|&option| document.option_text(option));
        run.answer(match run.format() {
            Format::Json => proved("solved").into(),
            Format::Pretty => Answer::Block(pretty_list(found, document)),
            Format::Text => Answer::Block(Vec::from_iter(texts).join("\n")),
            _ => Answer::Line(Vec::from_iter(numbers.iter().map(usize::to_string)).join(" ")),
        });
    }
    Ok(())
}

/// A line for each option: its number, its words, and whether it is forced.
fn pretty_list(found: &Possible, document: &Document) -> String {
    let Some(&last) = found.options().last() else { return "no options".into() };
    let width = digit_count(option_number(last));
    let line = |option: &OptionId| {
        let words = visible(document.option_text(*option));
        let mark = if found.forced().binary_search(option).is_ok() { "  (forced)" } else { "" };
        format!("{:width$}: {words}{mark}", option_number(*option))
    };
    Vec::from_iter(found.options().iter().map(line)).join("\n")
}
