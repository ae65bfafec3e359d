//! A guess at a count, and at the time that it would take.

use gavotte::{Count, Estimate, Search};
use serde_json::json;

use super::Subject;
use crate::cli::answer::Json;
use crate::cli::console::signals;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// A figure whose standard error is more than this fraction of it rests on very few samples.
const ROUGH: f64 = 0.5;

pub(crate) fn estimate(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let divisor = subject.divisor();
    let estimate = run.equip_to_count(search, divisor).estimate()?;
    let exact = estimate.exact().and_then(|count| count.checked_div(divisor));
    // Logarithms, since a count may be beyond any double. They are NaN if it is unknown.
    let log_solutions = estimate.log10_solutions() - (divisor as f64).log10();
    let log_error = estimate.log10_solutions_error() - (divisor as f64).log10();

    let mut words = match &exact {
        Some(count) => {
            format!("estimate: exactly {count} solutions, counted in {}", time(estimate.seconds()))
        }
        None => {
            let solutions = solutions_in_words(log_solutions, log_error);
            format!("estimate: {solutions}{}", time_in_words(&estimate))
        }
    };
    let status = match &exact {
        Some(count) if *count == 0 => "none",
        Some(_) => "solved",
        None if signals::received() => "stopped",
        None if estimate.is_known() => "solved",
        None => "unknown",
    };
    if status == "stopped" {
        words.insert_str(0, "stopped: ");
    }
    // JSON has `null` for NaN, but also for infinity, which is no unknown time.
    let finite = |seconds: f64| seconds.clamp(0.0, f64::MAX);
    let json = Json::status(status)
        .with_raw("estimate", &json_number(log_solutions, exact.as_ref()))
        .with_raw("estimate_error", &json_number(log_error, None))
        .with("log10", log_solutions)
        .with("seconds", finite(estimate.seconds()))
        .with("seconds_error", finite(estimate.seconds_error()))
        .with("exact", exact.is_some())
        .with_some("count", exact.map(|count| count.to_string()));
    run.answer_in_words(words, json);
    Ok(())
}

/// Words for a number of solutions and its standard error, which are given as logarithms.
fn solutions_in_words(log_solutions: f64, log_error: f64) -> String {
    if log_solutions.is_nan() {
        return "unknown, since too few samples reached a solution".into();
    }
    let relative_error = 10_f64.powf(log_error - log_solutions);
    format!("about {} solutions{}", number(log_solutions), margin(relative_error))
}

/// The clause on the time that a count would take, which is empty if that is unknown.
fn time_in_words(estimate: &Estimate) -> String {
    let seconds = estimate.seconds();
    if seconds.is_nan() {
        return String::new();
    }
    let margin = margin(estimate.seconds_error() / seconds);
    let task = if estimate.visits_all() { "visit them all" } else { "count them" };
    format!("; about {}{margin} to {task}", time(seconds))
}

/// Words for a standard error that is this fraction of its figure.
fn margin(relative_error: f64) -> String {
    if !relative_error.is_finite() {
        String::new()
    } else if relative_error > ROUGH {
        " (an order of magnitude)".into()
    } else {
        format!(" (± {:.0}%)", (100.0 * relative_error).max(1.0))
    }
}

/// The number with this logarithm, rounded to the two or three digits that an estimate can claim.
fn number(log: f64) -> String {
    if log == f64::INFINITY {
        return "1e308 or more".into();
    }
    match 10_f64.powf(log) {
        1e4.. => scientific(log, 1),
        value @ (10.0.. | 0.0) => format!("{value:.0}"),
        value => format!("{value:.1}"),
    }
}

/// The number with this finite logarithm, with `decimals` digits between its point and its exponent.
fn scientific(log: f64, decimals: usize) -> String {
    // Rounding may carry into the exponent.
    let rounded = format!("{:.decimals$e}", 10_f64.powf(log - log.floor()));
    let (digits, carry) = rounded.split_once('e').expect("it has an exponent");
    format!("{digits}e{}", log.floor() + f64::from(carry != "0"))
}

/// The number with this logarithm in JSON, which puts no limit on an exponent. NaN is `null`.
fn json_number(log: f64, exact: Option<&Count>) -> String {
    const DECIMALS: usize = 6;
    let value = exact.map_or(10_f64.powf(log), Count::to_f64);
    let is_beyond_doubles = value.is_infinite() && log.is_finite();
    if is_beyond_doubles { scientific(log, DECIMALS) } else { json!(value).to_string() }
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

    #[test]
    fn a_rough_or_unknown_figure_says_so() {
        assert_eq!(solutions_in_words(9.0, 8.0), "about 1.0e9 solutions (± 10%)");
        assert_eq!(solutions_in_words(9.0, 8.9), "about 1.0e9 solutions (an order of magnitude)");
        assert!(solutions_in_words(f64::NAN, f64::NAN).starts_with("unknown"));
        assert_eq!(json_number(f64::NAN, None), "null");
    }
}
