//! The questions that commands ask of a problem, and the words of their answers.

mod best;
mod count;
mod estimate;
mod frequencies;
mod list;
mod proof;
mod tally;
mod trace;
mod why;

use gavotte::Solution;

pub(super) use self::best::{Scored, all_best, best, report_best};
pub(super) use self::count::{count, report_count, unique, with_count_limit};
pub(super) use self::estimate::estimate;
pub(super) use self::frequencies::{frequencies, possible};
pub(super) use self::list::{all, first, first_with_verdict, none, sample};
pub(super) use self::proof::{ProofFlag, Provable, with_proof};
pub(super) use self::tally::{tally, verdict};
pub(super) use self::trace::{TraceFlags, not_traced};
pub(super) use self::why::first_or_why;
use super::answer::{Answer, Json};
use super::console::message::Message;
use super::flags::Format;
use super::puzzle_run::PuzzleRun;

/// A puzzle that knows what the solutions of its problem mean.
pub(super) trait Subject {
    /// A solution in any format but JSON.
    fn show(&self, solution: &Solution, format: Format) -> Answer;

    /// Adds a solution to a JSON answer.
    fn describe(&self, solution: &Solution, json: Json) -> Json;

    /// Answers that there is no solution, with `words` or `json` as the format asks. A subject may
    /// add what it knows of the cause.
    fn answer_none(&self, run: &mut PuzzleRun, words: &str, json: Json) {
        run.answer(Answer::words(run.format(), words, json));
    }

    /// A simple reason why there is no solution.
    fn obstacle(&self) -> Option<String>;

    /// How many of the problem's solutions count as one of the puzzle's.
    fn divisor(&self) -> u64 {
        1
    }

    /// Whether a list is to leave this solution out, because another stands for it.
    fn is_repeat(&self, _: &Solution) -> bool {
        false
    }
}

fn explain_none(run: &mut PuzzleRun, subject: &impl Subject) {
    if let Some(reason) = subject.obstacle() {
        run.tell(Message::note(reason));
    }
}
