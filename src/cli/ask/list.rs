//! One solution, or all of them.

use gavotte::{Outcome, Search, Solution};

use super::count::stopped_count;
use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

pub(crate) fn first(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let outcome = turn.equip(search, 1).first()?;
    turn.stats(outcome.stats());
    answer_first(turn, outcome, subject);
    Ok(())
}

pub(super) fn answer_first(
    turn: &mut PuzzleRun,
    outcome: Outcome<Option<Solution>>,
    subject: &impl Subject,
) {
    match outcome.complete() {
        Ok(Some(solution)) => turn.answer(solved(subject, &solution, turn.format(), None)),
        Ok(None) => none(turn, subject, None),
        Err(_) => stopped_with_nothing(turn),
    }
}

/// One solution, headed by whether it is the only one.
pub(crate) fn first_with_verdict(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
) -> Result<(), Halt> {
    let mut solutions = turn.equip(search, 1).limit(2).solutions()?;
    let (first, second) = (solutions.next(), solutions.next());
    turn.stats(solutions.stats());
    let verdict = match second {
        None => "the only solution",
        Some(Ok(_)) => "one of several solutions",
        Some(Err(_)) => {
            turn.end_as(Status::Stopped);
            "stopped: a solution, perhaps not the only one"
        }
    };
    match first {
        Some(Ok(solution)) => turn.answer(subject.show(&solution, turn.format()).headed(verdict)),
        Some(Err(_)) => stopped_with_nothing(turn),
        None => none(turn, subject, None),
    }
    Ok(())
}

pub(crate) fn all(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Subject,
    limit: Option<u64>,
) -> Result<(), Halt> {
    let (format, puzzle) = (turn.format(), Some(turn.number()));
    // The search cannot know which of its solutions are repeats.
    let search_limit = limit.filter(|_| subject.divisor() == 1);
    let search = search_limit.into_iter().fold(turn.equip(search, 1), Search::limit);
    let mut solutions = search.solutions()?;
    if format != Format::Json {
        turn.leave_gap();
    }
    let (mut found, mut is_stopped) = (0, false);
    while Some(found) != limit
        && let Some(next) = solutions.next()
    {
        match next {
            Ok(solution) if subject.is_repeat(&solution) => {}
            Ok(solution) => {
                turn.check_room()?;
                turn.answer(solved(subject, &solution, format, puzzle));
                found += 1;
            }
            Err(_) => is_stopped = true,
        }
    }
    if is_stopped {
        stopped_count(turn, &found.into(), puzzle);
    } else if found == 0 {
        none(turn, subject, puzzle);
    }
    turn.stats(solutions.stats());
    Ok(())
}

fn solved(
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

pub(crate) fn none(turn: &mut PuzzleRun, subject: &impl Subject, puzzle: Option<usize>) {
    let json = Json::status("none").with_some("puzzle", puzzle);
    turn.end_as(Status::NoSolution);
    subject.answer_none(turn, "none", json);
    explain_none(turn, subject);
}

fn stopped_with_nothing(turn: &mut PuzzleRun) {
    let words = "stopped: no solution found so far";
    turn.end_as(Status::Stopped);
    turn.answer(Answer::words(turn.format(), words, Json::status("stopped")));
}
