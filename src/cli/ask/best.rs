//! The best solutions.

use gavotte::{Best, Goal, Outcome, Search, Solution};

use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// A subject whose solutions have a value.
pub(crate) trait Scored: Subject {
    /// The value's name, and that of the solution's field in JSON.
    const FIELDS: [&str; 2];
    /// What to print, and how to end, when there is no solution.
    const NONE: (&str, Status);

    /// What stands before a proved solution.
    fn heading(value: i64, format: Format) -> String;
}

pub(crate) fn best(
    turn: &mut PuzzleRun,
    search: Search,
    subject: &impl Scored,
    goal: Goal,
) -> Result<(), Halt> {
    let verb = match goal {
        Goal::Minimize => Search::minimize,
        _ => Search::maximize,
    };
    let outcome = turn.run_or_give_up(turn.equip(search, 1), verb)?;
    report_best(turn, &outcome, subject);
    Ok(())
}

pub(crate) fn report_best<S: Scored>(turn: &mut PuzzleRun, outcome: &Outcome<Best>, subject: &S) {
    let (best, is_stopped) = (outcome.so_far(), outcome.stop().is_some());
    if is_stopped {
        turn.end_as(Status::Stopped);
    }
    for (rank, solution) in best.solutions().iter().enumerate() {
        turn.answer(match turn.format() {
            Format::Json => as_json(outcome, subject, Some(solution)).into(),
            format if is_stopped => {
                let place = if rank == 0 { "best" } else { "next" };
                let words = stopped(&format!("{place} so far {}", solution.cost()), best);
                let colon = if format == Format::Line { ":" } else { "" };
                subject.show(solution, format).headed(&(words + colon))
            }
            format => subject.show(solution, format).headed(&S::heading(solution.cost(), format)),
        });
    }
    if best.solutions().is_empty() {
        let words = match is_stopped {
            true => stopped("no solution found so far", best),
            false => S::NONE.0.into(),
        };
        turn.answer(Answer::words(turn.format(), words, as_json(outcome, subject, None)));
        if !is_stopped {
            turn.end_as(S::NONE.1);
            explain_none(turn, subject);
        }
    }
}

fn stopped(known: &str, best: &Best) -> String {
    match best.bound() {
        Some(bound) => format!("stopped: {known}, bound {bound}"),
        None => format!("stopped: {known}"),
    }
}

fn as_json<S: Scored>(outcome: &Outcome<Best>, subject: &S, solution: Option<&Solution>) -> Json {
    let (best, value) = (outcome.so_far(), solution.map(Solution::cost));
    // Once the ranking is proved, each solution bounds all that come after it.
    let (status, bound) = match (outcome.stop(), solution) {
        (Some(_), _) => ("stopped", best.bound()),
        (None, Some(_)) => ("optimal", value),
        (None, None) => ("none", None),
    };
    let [value_name, solution_name] = S::FIELDS;
    let json = Json::status(status).with(value_name, value).with("bound", bound);
    let json = match solution {
        Some(solution) => subject.describe(solution, json),
        None => json.with(solution_name, ()),
    };
    match best.visited() {
        Some(count) => {
            json.with("count", count.to_string()).with("exact", outcome.stop().is_none())
        }
        None => json,
    }
}
