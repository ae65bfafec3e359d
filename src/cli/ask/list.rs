//! One solution, all of them, or a fair sample.

use gavotte::{Outcome, Search, Solution, Solutions};

use super::count::stopped_count;
use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn first(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let outcome = run.equip(search).first()?;
    run.stats(outcome.stats());
    answer_first(run, outcome, subject);
    Ok(())
}

pub(super) fn answer_first(
    run: &mut PuzzleRun,
    outcome: Outcome<Option<Solution>>,
    subject: &impl Subject,
) {
    match outcome.complete() {
        Ok(Some(solution)) => run.answer(solved(subject, &solution, run.format(), None)),
        Ok(None) => none(run, subject, None),
        Err(_) => stopped_with_nothing(run),
    }
}

/// One solution, headed by whether it is the only one.
pub(crate) fn first_with_verdict(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let mut solutions = run.equip(search).limit(2).solutions()?;
    let first = solutions.next();
    let second = solutions.next();
    run.stats(solutions.stats());
    let verdict = match second {
        None => "the only solution",
        Some(Ok(_)) => "one of several solutions",
        Some(Err(_)) => {
            run.end_as(Status::Stopped);
            "stopped: a solution, perhaps not the only one"
        }
    };
    match first {
        Some(Ok(solution)) => run.answer(subject.show(&solution, run.format()).headed(verdict)),
        Some(Err(_)) => stopped_with_nothing(run),
        None => none(run, subject, None),
    }
    Ok(())
}

pub(crate) fn all(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Result<(), Halt> {
    let mut search = run.equip(search);
    // The search cannot know which of its solutions are repeats.
    if let Some(limit) = limit
        && subject.divisor() == 1
    {
        search = search.limit(limit);
    }
    let mut solutions = search.solutions()?;
    if let ListEnd::Stopped { printed } = print_each(run, &mut solutions, subject, limit)? {
        stopped_count(run, &printed.into(), Some(run.number()));
    }
    run.stats(solutions.stats());
    Ok(())
}

/// Prints `wanted` solutions, drawn uniformly.
///
/// Exactly one of the problem's solutions stands for each of the subject's, and the others are
/// repeats. So drawing again after a repeat keeps the sample uniform.
pub(crate) fn sample(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    wanted: u64,
) -> Result<(), Halt> {
    let draws = if subject.divisor() == 1 { wanted } else { u64::MAX };
    let mut samples = run.equip(search).sample(draws)?;
    if let ListEnd::Stopped { printed: drawn } =
        print_each(run, &mut samples, subject, Some(wanted))?
    {
        let json = Json::status("stopped").with("samples", drawn).with("puzzle", run.number());
        let words = format!("stopped: {drawn} of {wanted} samples drawn");
        run.answer_stopped(words, json);
    }
    run.stats(samples.stats());
    Ok(())
}

enum ListEnd {
    Complete,
    Stopped { printed: u64 },
}

/// Prints up to `limit` solutions, or `none` if there are none.
fn print_each(
    run: &mut PuzzleRun,
    solutions: &mut Solutions,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Result<ListEnd, Halt> {
    let format = run.format();
    let puzzle = Some(run.number());
    run.leave_gap();
    let mut found = 0;
    while limit.is_none_or(|limit| found < limit)
        && let Some(next) = solutions.next()
    {
        match next {
            Ok(solution) if subject.is_repeat(&solution) => {}
            Ok(solution) => {
                run.check_room()?;
                run.answer(solved(subject, &solution, format, puzzle));
                found += 1;
            }
            Err(_) => return Ok(ListEnd::Stopped { printed: found }),
        }
    }
    if found == 0 {
        none(run, subject, puzzle);
    }
    Ok(ListEnd::Complete)
}

pub(super) fn solved(
    subject: &impl Subject,
    solution: &Solution,
    format: Format,
    puzzle: Option<usize>,
) -> Answer {
    if format != Format::Json {
        return subject.show(solution, format);
    }
    let json = Json::status("solved").with_some("puzzle", puzzle);
    subject.describe(solution, json).into()
}

pub(crate) fn none(run: &mut PuzzleRun, subject: &impl Subject, puzzle: Option<usize>) {
    let json = Json::status("none").with_some("puzzle", puzzle);
    run.end_as(Status::NoSolution);
    subject.answer_none(run, "none", json);
    explain_none(run, subject);
}

fn stopped_with_nothing(run: &mut PuzzleRun) {
    run.answer_stopped("stopped: no solution found so far", Json::status("stopped"));
}
