//! How many solutions there are.

use gavotte::{Count, Outcome, Search};

use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::status::Status;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn count(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Result<(), Halt> {
    let search = with_count_limit(turn.equip(search, subject.divisor()), subject, limit);
    let outcome = turn.run_or_give_up(search, Search::count)?;
    report_count(turn, &outcome, subject, limit);
    Ok(())
}

/// Limits a count to so many of the subject's solutions.
pub(crate) fn with_count_limit(
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Search {
    let limit = limit.and_then(|limit| limit.checked_mul(subject.divisor()));
    limit.into_iter().fold(search, Search::limit)
}

pub(crate) fn report_count(
    turn: &mut PuzzleRun,
    outcome: &Outcome<Count>,
    subject: &impl Subject,
    limit: Option<u64>,
) {
    let count = outcome.so_far().checked_div(subject.divisor()).unwrap_or_default();
    if outcome.stop().is_some() {
        return stopped_count(turn, &count, None);
    }
    let (words, json) = match limit.map(Count::from).filter(|limit| count >= *limit) {
        Some(limit) => (format!("at least {limit}"), counted("solved", &limit, false)),
        None if count == 0 => (count.to_string(), counted("none", &count, true)),
        None => (count.to_string(), counted("solved", &count, true)),
    };
    turn.answer(Answer::words(turn.format(), words, json));
    if count == 0 {
        explain_none(turn, subject);
    }
}

pub(super) fn stopped_count(turn: &mut PuzzleRun, count: &Count, puzzle: Option<usize>) {
    let json = counted("stopped", count, false).with_some("puzzle", puzzle);
    turn.end_as(Status::Stopped);
    turn.answer(Answer::words(turn.format(), format!("stopped: at least {count}"), json));
}

fn counted(status: &str, count: &Count, is_exact: bool) -> Json {
    Json::status(status).with("count", count.to_string()).with("exact", is_exact)
}

pub(crate) fn unique(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let outcome = turn.equip(search, 1).limit(2).count()?;
    turn.stats(outcome.stats());
    let count = outcome.so_far();
    if outcome.stop().is_some() {
        stopped_count(turn, count, None);
        return Ok(());
    }
    let (words, status) = match count.to_u64() {
        Some(0) => ("none", "none"),
        Some(1) => ("unique", "solved"),
        _ => ("multiple", "solved"),
    };
    let json = Json::status(status).with("unique", *count == 1);
    turn.answer(Answer::words(turn.format(), words, json));
    if *count == 0 {
        explain_none(turn, subject);
    }
    Ok(())
}
