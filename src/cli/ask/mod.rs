//! The questions that commands ask of a problem, and the words of their answers.

mod best;
mod count;
mod estimate;
mod frequencies;
mod list;
mod possible;
mod proof;
mod tally;
mod trace;
mod why;

use gavotte::{OptionId, Solution};

pub(super) use self::best::{Scored, all_best, best, report_best};
pub(super) use self::count::{count, report_count, unique, with_count_limit};
pub(super) use self::estimate::estimate;
pub(super) use self::frequencies::frequencies;
pub(super) use self::list::{all, first, first_with_verdict, none, sample};
pub(super) use self::possible::possible;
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
        run.answer_in_words(words, json);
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

/// Notes a simple reason why there is no solution, if there is one.
pub(super) fn explain_none(run: &mut PuzzleRun, subject: &impl Subject) {
    if let Some(reason) = subject.obstacle() {
        run.tell(Message::note(reason));
    }
}

/// An option's number in an answer, which counts from 1.
pub(super) fn option_number(option: OptionId) -> usize {
    option.index() + 1
}

pub(super) fn option_numbers(options: &[OptionId]) -> Vec<usize> {
    options.iter().copied().map(option_number).collect()
}

pub(super) fn digit_count(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}
