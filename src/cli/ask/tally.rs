//! The words for a number of solutions.

use gavotte::Count;

use crate::cli::answer::{Answer, Json};
use crate::cli::flags::Format;

/// The answer for a count that was not stopped: exact, or "at least" if it reached `limit`.
pub(crate) fn tally(format: Format, count: &Count, limit: Option<u64>) -> Answer {
    let (words, json) = match limit.map(Count::from).filter(|limit| count >= limit) {
        Some(limit) => (format!("at least {limit}"), count_json("solved", &limit, false)),
        None if *count == 0 => (count.to_string(), count_json("none", count, true)),
        None => (count.to_string(), count_json("solved", count, true)),
    };
    Answer::words(format, words, json)
}

pub(super) fn count_json(status: &str, count: &Count, is_exact: bool) -> Json {
    Json::status(status).with("count", count.to_string()).with("exact", is_exact)
}

/// Whether there is no solution, one, or several.
pub(crate) fn verdict(format: Format, count: &Count) -> Answer {
    let (words, status) = match count.to_u64() {
        Some(0) => ("none", "none"),
        Some(1) => ("unique", "solved"),
        _ => ("multiple", "solved"),
    };
    match format {
        Format::Json => Json::status(status).with("unique", *count == 1).into(),
        _ => Answer::Line(words.into()),
    }
}
