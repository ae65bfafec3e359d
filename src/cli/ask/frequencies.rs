//! How many solutions hold each option.

use gavotte::formats::Document;
use gavotte::{Count, OptionId, Search};

use super::count::stopped_count;
use super::{digit_count, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::message::visible;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn frequencies(
    run: &mut PuzzleRun,
    search: Search,
    document: &Document,
) -> Result<(), Halt> {
    let outcome = run.run_or_give_up(run.equip(search), Search::frequencies)?;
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
    let width = digit_count(numbers.len());
    for (option, number) in numbers.iter().enumerate() {
        // A count can have more digits than a format's width allows.
        let padding = " ".repeat(total.len() - number.len());
        let percent = percent(number, total);
        let words = visible(document.option_text(OptionId::new(option)));
        lines.push(format!("{padding}{number} {percent:>7}  {:width$}: {words}", option + 1));
    }
    lines.join("\n")
}

/// One decimal number of any length as a percentage of another. Only none is 0%, and only all 100%.
fn percent(part: &str, whole: &str) -> String {
    if part == "0" {
        return "0%".into();
    }
    if part == whole {
        return "100%".into();
    }
    // Both are brought below 1, since either may be too large for a float.
    let scaled = |number: &str| format!("{number}e-{}", whole.len()).parse::<f64>().unwrap_or(0.0);
    match 100.0 * scaled(part) / scaled(whole) {
        ..0.01 => "<0.01%".into(),
        99.99.. => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn percentages_hold_beyond_doubles_and_never_round_to_all_or_none() {
        let huge = |lead: &str| lead.to_owned() + &"0".repeat(400);
        assert_eq!(percent(&huge("5"), &huge("15")), "33.33%");
        assert_eq!(percent("1", &huge("1")), "<0.01%");
        assert_eq!(percent("999999", "1000000"), ">99.99%");
        assert_eq!([percent("0", "0"), percent("7", "7")], ["0%", "100%"]);
    }
}
