//! How many solutions there are.

use gavotte::{Count, Outcome, Search};

use super::tally::{count_json, tally, verdict};
use super::{Subject, explain_none};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn count(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Result<(), Halt> {
    let search = with_count_limit(run.equip_to_count(search, subject.divisor()), subject, limit);
    let outcome = run.run_or_give_up(search, Search::count)?;
    report_count(run, &outcome, subject, limit);
    Ok(())
}

/// Ends a count at `limit` of the subject's solutions, each of which may be several of the problem's.
pub(crate) fn with_count_limit(
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Search {
    match limit.and_then(|limit| limit.checked_mul(subject.divisor())) {
        Some(limit) => search.limit(limit),
        None => search,
    }
}

pub(crate) fn report_count(
    run: &mut PuzzleRun,
    outcome: &Outcome<Count>,
    subject: &impl Subject,
    limit: Option<u64>,
) {
    let count = outcome.so_far().checked_div(subject.divisor()).unwrap_or_default();
    if outcome.stop().is_some() {
        return stopped_count(run, &count, None);
    }
    run.answer(tally(run.format(), &count, limit));
    if count == 0 {
        explain_none(run, subject);
    }
}

/// Prints the `count` at which a search was stopped. `puzzle` is the number to give in JSON.
pub(super) fn stopped_count(run: &mut PuzzleRun, count: &Count, puzzle: Option<usize>) {
    let json = count_json("stopped", count, false).with_some("puzzle", puzzle);
    run.answer_stopped(format!("stopped: at least {count}"), json);
}

/// Prints whether there is no solution, one, or several.
pub(crate) fn unique(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let outcome = run.equip(search).limit(2).count()?;
    run.stats(outcome.stats());
    let count = outcome.so_far();
    if outcome.stop().is_some() {
        stopped_count(run, count, None);
        return Ok(());
    }
    run.answer(verdict(run.format(), count));
    if *count == 0 {
        explain_none(run, subject);
    }
    Ok(())
}
