//! Which options the solutions hold: how many of them each, or whether any.

use gavotte::formats::Document;
use gavotte::{Count, OptionId, Search};

use super::count::stopped_count;
use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::visible;
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn frequencies(
    run: &mut PuzzleRun,
    search: Search,
    document: &Document,
) -> Result<(), Halt> {
    let outcome = run.run_or_give_up(run.equip(search, 1), Search::frequencies)?;
    let count = outcome.so_far().count();
    if outcome.stop().is_some() {
        stopped_count(run, count, None);
        return Ok(());
    }
    let numbers = Vec::from_iter(outcome.so_far().by_option().iter().map(Count::to_string));
    let total = count.to_string();
    run.answer(match run.format() {
        Format::Json => {
            let json = Json::status(if *count == 0 { "none" } else { "solved" });
            json.with("count", total).with("frequencies", numbers).into()
        }
        Format::Line => Answer::Line(numbers.join(" ")),
        Format::Pretty => Answer::Block(pretty_table(document, &numbers, &total)),
        _ => Answer::Block(plain_table(document, &numbers, &total)),
    });
    if *count == 0 {
        explain_none(run, document);
    }
    Ok(())
}

/// A line for each option: how many of the `total` solutions hold it, their percentage, and its words.
fn plain_table(document: &Document, numbers: &[String], total: &str) -> String {
    let mut lines = Vec::new();
    for (option, number) in numbers.iter().enumerate() {
        let words = document.option_text(OptionId::new(option));
        lines.push(format!("{number} {} {words}", percent(number, total)));
    }
    lines.join("\n")
}

/// The same in columns, under a heading, and with the options' numbers.
fn pretty_table(document: &Document, numbers: &[String], total: &str) -> String {
    let plural = if total == "1" { "" } else { "s" };
    let mut lines = vec![format!("of {total} solution{plural}")];
    let width = digits(numbers.len());
    for (option, number) in numbers.iter().enumerate() {
        // A count can have more digits than a format's width allows.
        let padding = " ".repeat(total.len() - number.len());
        let percent = percent(number, total);
        let words = visible(document.option_text(OptionId::new(option)));
        lines.push(format!("{padding}{number} {percent:>7}  {:width$}: {words}", option + 1));
    }
    lines.join("\n")
}

fn digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}

/// One decimal number of any length as a percentage of another. Only none is 0%, and only all 100%.
fn percent(part: &str, whole: &str) -> String {
    // Both are brought below 1, since either may be too large for a float.
    let scaled = |number: &str| format!("{number}e-{}", whole.len()).parse::<f64>().unwrap_or(0.0);
    match 100.0 * scaled(part) / scaled(whole) {
        _ if part == "0" => "0%".into(),
        _ if part == whole => "100%".into(),
        ..0.01 => "<0.01%".into(),
        99.99.. => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}

pub(crate) fn possible(
    run: &mut PuzzleRun,
    search: Search,
    document: &Document,
) -> Result<(), Halt> {
    let outcome = run.run_or_give_up(run.equip(search, 1), Search::possible)?;
    let found = outcome.so_far();
    let format = run.format();
    let numbers = |options: &[OptionId]| Vec::from_iter(options.iter().map(|id| id.index() + 1));
    let json = |status| Json::status(status).with("possible", numbers(found.options()));
    if outcome.stop().is_some() {
        let words = format!("stopped: at least {} options are possible", found.options().len());
        run.end_as(Status::Stopped);
        run.answer(Answer::words(format, words, json("stopped")));
        return Ok(());
    }
    let json = |status| json(status).with("forced", numbers(found.forced()));
    if !found.has_solution() {
        run.end_as(Status::NoSolution);
        document.answer_none(run, "none", json("none"));
        explain_none(run, document);
        return Ok(());
    }
    let width = digits(found.options().last().map_or(0, |last| last.index() + 1));
    let rows = found.options().iter().map(|&option| {
        let number = option.index() + 1;
        match format {
            Format::Text => document.option_text(option).into(),
            Format::Pretty => {
                let mark =
                    if found.forced().binary_search(&option).is_ok() { "  (forced)" } else { "" };
                format!("{number:width$}: {}{mark}", visible(document.option_text(option)))
            }
            _ => number.to_string(),
        }
    });
    run.answer(match format {
        Format::Json => json("solved").into(),
        Format::Line => Answer::Line(Vec::from_iter(rows).join(" ")),
        Format::Pretty if found.options().is_empty() => Answer::Block("no options".into()),
        _ => Answer::Block(Vec::from_iter(rows).join("\n")),
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn shares_hold_beyond_doubles_and_never_round_to_all_or_none() {
        let huge = |lead: &str| lead.to_owned() + &"0".repeat(400);
        assert_eq!(percent(&huge("5"), &huge("15")), "33.33%");
        assert_eq!(percent("1", &huge("1")), "<0.01%");
        assert_eq!(percent("999999", "1000000"), ">99.99%");
        assert_eq!([percent("0", "0"), percent("7", "7")], ["0%", "100%"]);
    }
}
