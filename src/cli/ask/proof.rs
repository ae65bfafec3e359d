//! An answer, and then its proof for an outside checker.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use gavotte::{Claim, Count, Goal, Outcome, Search};

use super::best::{optimize, report_best};
use super::count::stopped_count;
use super::list::answer_first;
use super::{Scored, explain_none, tally, verdict};
use crate::cli::console::message::{Failure, Message};
use crate::cli::console::output;
use crate::cli::console::status::Status;
use crate::cli::flags::{Common, Many};
use crate::cli::puzzle_run::{Halt, PuzzleRun};

#[derive(Args, Debug)]
pub(crate) struct ProofFlag {
    /// Prove "none", "unique" or "optimal" for the checker VeriPB, in PREFIX.opb and PREFIX.pbp
    #[arg(long, value_name = "PREFIX", help_heading = "Output")]
    #[arg(conflicts_with_all = ["JobFlags", "trace"])]
    proof: Option<PathBuf>,
}

impl ProofFlag {
    pub(crate) fn prefix(&self) -> Option<&Path> {
        self.proof.as_deref()
    }

    /// The flag, if it was given.
    pub(crate) fn flag(&self) -> Option<&'static str> {
        self.proof.is_some().then_some("--proof")
    }

    /// Refuses a proof that could not be made, before any search. It removes an older one, which
    /// would pass for a proof of the new answer.
    pub(crate) fn prepare(&self, common: &Common, many: Option<&Many>) -> Result<(), Failure> {
        let Some(prefix) = self.prefix() else { return Ok(()) };
        if many.is_some_and(|many| many.count && many.limit() != Some(2)) {
            let cause = "a count has no proof; --count --limit 2 can prove that it is 0 or 1";
            return Err(Failure::new(cause));
        }
        if common.has_several_files() {
            return Err(Failure::new("--proof needs a single problem"));
        }
        if prefix.to_string_lossy().ends_with(std::path::is_separator) {
            let example = prefix.join("claim");
            let cause = format!("--proof needs a name for its files, as in {}", example.display());
            return Err(Failure::new(cause));
        }
        let mut older = prefix.as_os_str().to_owned();
        older.push(".pbp");
        let older = std::path::absolute(older).map_err(Failure::new)?;
        let fail = |error| Failure::new(format!("--proof {}: {error}", prefix.display()));
        match fs::remove_file(&older) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::metadata(older.parent().unwrap_or(&older)).map(drop).map_err(fail)
            }
            removed => removed.map_err(fail),
        }
    }
}

/// A question whose answer may have a proof.
#[derive(Clone, Copy)]
pub(crate) enum Provable {
    First,
    /// `--unique`
    Unique,
    /// `--count --limit 2`
    CountToTwo,
    Best(Goal),
}

/// Answers the question, and then has `prove` write the proof of what the answer claims.
pub(crate) fn with_proof(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Scored,
    question: Provable,
    prove: impl FnOnce(&Claim, &PuzzleRun) -> Result<Outcome<()>, gavotte::Error>,
) -> Result<(), Halt> {
    let claim = match question {
        Provable::First => first(run, search, subject)?,
        Provable::Unique | Provable::CountToTwo => two_at_most(run, search, subject, question)?,
        Provable::Best(goal) => best(run, search, subject, goal)?,
    };
    let claim = match claim {
        Ok(claim) => claim,
        Err(reason) => {
            run.tell(Message::note(format!("no proof was written: {reason}")));
            return Ok(());
        }
    };
    output::flush();
    let outcome = prove(&claim, run)?;
    run.stats(outcome.stats());
    let unit = run.cost_scale.format(1);
    if let Some(stop) = outcome.stop() {
        run.end_as(Status::Stopped);
        run.tell(Message::note(format!("no proof was written: {stop}")));
    } else if matches!(question, Provable::Best(_)) && unit != "1" {
        run.tell(Message::note(format!("the proof counts costs in units of {unit}")));
    }
    Ok(())
}

/// What an answer claims, or why it claims nothing.
type Claimed = Result<Claim, &'static str>;

const STOPPED: Claimed = Err("the search was stopped before it had an answer");

fn first(run: &mut PuzzleRun, search: Search, subject: &impl Scored) -> Result<Claimed, Halt> {
    let outcome = run.equip(search).first()?;
    run.stats(outcome.stats());
    let claim = match (outcome.stop(), outcome.so_far()) {
        (Some(_), _) => STOPPED,
        (None, Some(_)) => Err("a solution needs none"),
        (None, None) => Ok(Claim::NoSolution),
    };
    answer_first(run, outcome, subject);
    Ok(claim)
}

fn two_at_most(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Scored,
    question: Provable,
) -> Result<Claimed, Halt> {
    let mut solutions = run.equip(search).limit(2).solutions()?;
    let mut found = Vec::new();
    let ending = solutions.by_ref().try_for_each(|next| next.map(|solution| found.push(solution)));
    run.stats(solutions.stats());
    let count = Count::from(found.len() as u64);
    if ending.is_err() {
        stopped_count(run, &count, None);
        return Ok(STOPPED);
    }
    run.answer(match question {
        Provable::Unique => verdict(run.format(), &count),
        _ => tally(run.format(), &count, Some(2)),
    });
    Ok(match &found[..] {
        [] => {
            explain_none(run, subject);
            Ok(Claim::NoSolution)
        }
        [only] => Ok(Claim::Unique(only.clone())),
        _ => Err("there are several solutions"),
    })
}

fn best(
    run: &mut PuzzleRun,
    search: Search,
    subject: &impl Scored,
    goal: Goal,
) -> Result<Claimed, Halt> {
    let outcome = optimize(run, search, goal)?;
    report_best(run, &outcome, subject);
    let Ok(best) = outcome.complete() else { return Ok(STOPPED) };
    let claim = if goal == Goal::Minimize { Claim::Minimum } else { Claim::Maximum };
    Ok(Ok(claim(best.solution().cloned())))
}
