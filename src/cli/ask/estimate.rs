//! A guess at a count, and at the time that it would take.

use gavotte::Search;

use super::Subject;
use crate::cli::answer::{Answer, Json};
use crate::cli::console::signals;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn estimate(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let divisor = subject.divisor();
    let estimate = turn.equip(search, divisor).estimate()?;
    let exact = estimate.exact().and_then(|count| count.checked_div(divisor));
    let [solutions, error] =
        [estimate.solutions(), estimate.solutions_error()].map(|count| count / divisor as f64);
    let (seconds, seconds_error) = (estimate.seconds(), estimate.seconds_error());

    let words = match &exact {
        Some(count) => format!("estimate: exactly {count} solutions, counted in {}", time(seconds)),
        None => format!(
            "estimate: about {} solutions{}; about {}{} to visit them all",
            number(solutions),
            margin(solutions, error),
            time(seconds),
            margin(seconds, seconds_error),
        ),
    };
    let (words, status) = match &exact {
        Some(count) => (words, if *count == 0 { "none" } else { "solved" }),
        None if signals::received() => (format!("stopped: {words}"), "stopped"),
        None => (words, "solved"),
    };
    let json = Json::status(status)
        .with("estimate", solutions)
        .with("estimate_error", error)
        .with("seconds", seconds)
        .with("seconds_error", seconds_error)
        .with("exact", exact.is_some())
        .with_some("count", exact.map(|count| count.to_string()));
    turn.answer(Answer::words(turn.format(), words, json));
    Ok(())
}

/// One standard error, as a share of the figure.
fn margin(value: f64, error: f64) -> String {
    let percent = 100.0 * error / value;
    match percent.is_finite() {
        true => format!(" (± {:.0}%)", percent.max(1.0)),
        false => String::new(),
    }
}

/// Rounds to the two or three digits that an estimate can claim.
fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "1e308 or more".into(),
        1e4.. => format!("{value:.1e}"),
        10.0.. | 0.0 => format!("{value:.0}"),
        _ => format!("{value:.1}"),
    }
}

fn time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (1.0, "seconds"),
    ];
    let unit = UNITS.into_iter().find(|&(length, _)| seconds >= length);
    let (length, name) = unit.unwrap_or((0.001, "ms"));
    format!("{} {name}", number(seconds / length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_and_scaled() {
        assert_eq!(number(14_772_512.0), "1.5e7");
        assert_eq!(time(0.02), "20 ms");
        assert_eq!(time(5400.0), "1.5 hours");
        assert_eq!(time(f64::INFINITY), "1e308 or more years");
        assert_eq!(margin(200.0, 10.0), " (± 5%)");
        assert_eq!(margin(0.0, 0.0), "");
    }
}
