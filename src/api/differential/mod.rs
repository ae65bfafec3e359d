//! Every verb against brute force: through the whole portfolio, through each method alone, and with
//! each switched off; stopped, resumed and split. `DIFFERENTIAL_SECONDS` asks for a long run.

mod grids;
mod large;
mod round;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::plan::{QUESTIONS, Question, has_own_turns};
use crate::search::{MethodId, Stats};
use round::Round;

const QUICK_ROUNDS: u64 = 400;

#[test]
fn every_verb_and_method_agrees_with_brute_force() {
    let start = Instant::now();
    let mut score = Score::default();
    let mut rounds = 0;
    while rounds < QUICK_ROUNDS || start.elapsed() < time_asked_for() {
        Round::new(rounds, &mut score).play();
        rounds += 1;
    }
    let Score { proved, stopped, by_question } = score;
    println!("{rounds} problems: {proved} answers proved, {stopped} stopped");
    assert!(proved > 2 * stopped && stopped > QUICK_ROUNDS / 4);
    // A refutation has no work but that of the methods in it, of which learning is one.
    let row_of = |method| if method == MethodId::Refutation { MethodId::Learning } else { method };
    for &method in MethodId::ALL {
        let has_worked = |question| by_question[&question].work_of(row_of(method)) > 0;
        assert!(QUESTIONS.into_iter().any(has_worked), "{method:?} had no turn");
        for question in QUESTIONS.into_iter().filter(|&question| has_own_turns(method, question)) {
            assert!(has_worked(question), "{method:?} had no turn in {question:?}");
        }
    }
}

fn time_asked_for() -> Duration {
    let seconds = std::env::var("DIFFERENTIAL_SECONDS").map_or(0, |text| text.parse().unwrap());
    Duration::from_secs(seconds)
}

#[derive(Default)]
struct Score {
    proved: u64,
    stopped: u64,
    /// What the methods did, to show that none is left out.
    by_question: HashMap<Question, Stats>,
}

impl Score {
    fn note(&mut self, is_proved: bool) {
        if is_proved {
            self.proved += 1;
        } else {
            self.stopped += 1;
        }
    }

    fn note_work(&mut self, question: Question, stats: &Stats) {
        self.by_question.entry(question).or_default().add_rows(stats);
    }
}
