//! The best solutions.

use gavotte::formats::CostScale;
use gavotte::{Best, Goal, Outcome, Search, Solution};

use super::count::stopped_count;
use super::{Subject, explain_none};
use crate::cli::answer::{Answer, Json};
use crate::cli::console::status::Status;
use crate::cli::flags::Format;
use crate::cli::puzzle_run::{Halt, PuzzleRun};

/// A subject whose solutions have a value.
pub(crate) trait Scored: Subject {
    /// What the value is called.
    const VALUE_NAME: &str;
    /// The field of a JSON answer that holds the solution.
    const SOLUTION_FIELD: &str;
    /// What to print when there is no solution.
    const NONE_WORDS: &str = "none";
    /// How to end when there is no solution.
    const NONE_STATUS: Status = Status::NoSolution;

    /// What stands before a proved solution.
    fn heading(value: &str, format: Format) -> String {
        match format {
            Format::Line => format!("{value}:"),
            _ => format!("{} {value}", Self::VALUE_NAME),
        }
    }
}

pub(crate) fn best(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Scored,
    goal: Goal,
) -> Result<(), Halt> {
    let outcome = optimize(run, search, goal)?;
    report_best(run, &outcome, subject);
    Ok(())
}

pub(super) fn optimize(
    run: &mut PuzzleRun,
    search: Search,
    goal: Goal,
) -> Result<Outcome<Best>, Halt> {
    let verb = match goal {
        Goal::Minimize => Search::minimize,
        _ => Search::maximize,
    };
    run.run_or_give_up(run.equip(search), verb)
}

/// Every solution of the best value, once that is proved.
pub(crate) fn all_best<S: Scored>(
    run: &mut PuzzleRun,
    search: Search,
    subject: &S,
    goal: Goal,
    limit: Option<u64>,
) -> Result<(), Halt> {
    let format = run.format();
    let scale = run.cost_scale;
    let puzzle = run.number();
    let outcome = optimize(run, search.clone(), goal)?;
    run.leave_gap();
    if outcome.stop().is_some() || outcome.so_far().solution().is_none() {
        report_best(run, &outcome, subject);
        return Ok(());
    }
    let mut ties = run.equip(search).limit(limit.unwrap_or(u64::MAX)).ties(outcome.so_far())?;
    for (found, next) in (0_u64..).zip(&mut ties) {
        let Ok(solution) = next else {
            stopped_count(run, &found.into(), Some(puzzle));
            break;
        };
        run.check_room()?;
        run.answer(match format {
            Format::Json => {
                as_json(&outcome, subject, Some(&solution), scale).with("puzzle", puzzle).into()
            }
            _ => proved(subject, &solution, format, scale),
        });
    }
    run.stats(ties.stats());
    Ok(())
}

/// Prints the solutions of an optimisation, proved or not, or says that there are none.
pub(crate) fn report_best<S: Scored>(run: &mut PuzzleRun, outcome: &Outcome<Best>, subject: &S) {
    let best = outcome.so_far();
    let is_stopped = outcome.stop().is_some();
    if is_stopped {
        run.end_as(Status::Stopped);
    }
    let scale = run.cost_scale;
    for (rank, solution) in best.solutions().iter().enumerate() {
        run.answer(match run.format() {
            Format::Json => as_json(outcome, subject, Some(solution), scale).into(),
            format if is_stopped => {
                let place = if rank == 0 { "best" } else { "next" };
                let cost = scale.format(solution.cost());
                let words = stopped(&format!("{place} so far {cost}"), best, scale);
                let colon = if format == Format::Line { ":" } else { "" };
                subject.show(solution, format).headed(&(words + colon))
            }
            format => proved(subject, solution, format, scale),
        });
    }
    if best.solutions().is_empty() {
        let json = as_json(outcome, subject, None, scale);
        if is_stopped {
            let words = stopped("no solution found so far", best, scale);
            run.answer_in_words(words, json);
        } else {
            subject.answer_none(run, S::NONE_WORDS, json);
            run.end_as(S::NONE_STATUS);
            explain_none(run, subject);
        }
    }
}

/// A solution under the heading of its proved value, in any format but JSON.
fn proved<S: Scored>(subject: &S, solution: &Solution, format: Format, scale: CostScale) -> Answer {
    let heading = S::heading(&scale.format(solution.cost()), format);
    subject.show(solution, format).headed(&heading)
}

/// The words for a stopped optimisation: what is `known`, and the bound if there is one.
fn stopped(known: &str, best: &Best, scale: CostScale) -> String {
    match best.bound() {
        Some(bound) => format!("stopped: {known}, bound {}", scale.format(bound)),
        None => format!("stopped: {known}"),
    }
}

fn as_json<S: Scored>(
    outcome: &Outcome<Best>,
    subject: &S,
    solution: Option<&Solution>,
    scale: CostScale,
) -> Json {
    let best = outcome.so_far();
    let value = solution.map(Solution::cost);
    // Once the ranking is proved, each solution bounds all that come after it.
    let (status, bound) = match (outcome.stop(), solution) {
        (Some(_), _) => ("stopped", best.bound()),
        (None, Some(_)) => ("optimal", value),
        (None, None) => ("none", None),
    };
    let number = |cost: Option<i64>| cost.map_or("null".into(), |cost| scale.format(cost));
    let json = Json::status(status)
        .with_raw(S::VALUE_NAME, &number(value))
        .with_raw("bound", &number(bound));
    let json = match solution {
        Some(solution) => subject.describe(solution, json),
        None => json.with(S::SOLUTION_FIELD, ()),
    };
    match best.visited() {
        Some(count) => {
            json.with("count", count.to_string()).with("exact", outcome.stop().is_none())
        }
        None => json,
    }
}
