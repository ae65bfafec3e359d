//! A guess at a count, and at the time that it would take.

use gavotte::{Count, Search};
use serde_json::json;

use super::Subject;
use crate::cli::answer::{Answer, Json};
use crate::cli::console::signals;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn estimate(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let divisor = subject.divisor();
    let estimate = run.equip(search, divisor).estimate()?;
    let exact = estimate.exact().and_then(|count| count.checked_div(divisor));
    // Logarithms, since a count may be beyond any double.
    let [solutions, error] = [estimate.log10_solutions(), estimate.log10_solutions_error()]
        .map(|log| log - (divisor as f64).log10());
    let (seconds, seconds_error) = (estimate.seconds(), estimate.seconds_error());

    let words = match &exact {
        Some(count) => format!("estimate: exactly {count} solutions, counted in {}", time(seconds)),
        None => format!(
            "estimate: about {} solutions{}; about {}{} to {}",
            number(solutions),
            match solutions == f64::NEG_INFINITY {
                true => " (no sample reached one)".into(),
                false => margin(10_f64.powf(error - solutions)),
            },
            time(seconds),
            margin(seconds_error / seconds),
            if estimate.visits_all() { "visit them all" } else { "count them" },
        ),
    };
    let (words, status) = match &exact {
        Some(count) => (words, if *count == 0 { "none" } else { "solved" }),
        None if signals::received() => (format!("stopped: {words}"), "stopped"),
        None => (words, "solved"),
    };
    let json = Json::status(status)
        .with_raw("estimate", &json_number(solutions, exact.as_ref()))
        .with_raw("estimate_error", &json_number(error, None))
        .with("seconds", seconds.min(f64::MAX))
        .with("seconds_error", seconds_error.min(f64::MAX))
        .with("exact", exact.is_some())
        .with_some("count", exact.map(|count| count.to_string()));
    run.answer(Answer::words(run.format(), words, json));
    Ok(())
}

/// One standard error, as a share of the figure.
fn margin(share: f64) -> String {
    match share.is_finite() {
        true => format!(" (± {:.0}%)", (100.0 * share).max(1.0)),
        false => String::new(),
    }
}

/// The number with this logarithm, rounded to the two or three digits that an estimate can claim.
fn number(log: f64) -> String {
    match 10_f64.powf(log) {
        _ if log == f64::INFINITY => "1e308 or more".into(),
        1e4.. => scientific(log, 1),
        value @ (10.0.. | 0.0) => format!("{value:.0}"),
        value => format!("{value:.1}"),
    }
}

/// The number with this finite logarithm, with so many decimals before its exponent.
fn scientific(log: f64, decimals: usize) -> String {
    // Rounding may carry into the exponent.
    let rounded = format!("{:.decimals$e}", 10_f64.powf(log - log.floor()));
    let (digits, carry) = rounded.split_once('e').expect("it has an exponent");
    format!("{digits}e{}", log.floor() + f64::from(carry != "0"))
}

/// JSON puts no limit on an exponent.
fn json_number(log: f64, exact: Option<&Count>) -> String {
    match exact.map_or(10_f64.powf(log), Count::to_f64) {
        value if value.is_finite() || !log.is_finite() => json!(value).to_string(),
        _ => scientific(log, 6),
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
    format!("{} {name}", number((seconds / length).log10()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_and_scaled() {
        assert_eq!(number(14_772_512_f64.log10()), "1.5e7");
        assert_eq!([number(400.9999), number(f64::NEG_INFINITY)], ["1.0e401", "0"]);
        assert_eq!(json_number(400.5, None), "3.162278e400");
        assert_eq!(time(0.02), "20 ms");
        assert_eq!(time(5400.0), "1.5 hours");
        assert_eq!(time(f64::INFINITY), "1e308 or more years");
        assert_eq!(margin(0.05), " (± 5%)");
        assert_eq!(margin(f64::NAN), "");
    }
}
