//! A job: a question, what has been found, and the work that is left.

use serde::{Deserialize, Serialize};

use super::{Best, Outcome};
use crate::count::{Count, CountState};
use crate::error::{Error, ErrorKind};
use crate::optimize::{Objective, OptimizeState};
use crate::search::{Stats, Stop};

/// What a [`Job`] is to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// As [`Search::count`](crate::Search::count).
    Count,
    /// As [`Search::minimize`](crate::Search::minimize).
    Minimize,
    /// As [`Search::maximize`](crate::Search::maximize).
    Maximize,
}

/// A count or an optimisation that can be stopped, stored, split and merged.
///
/// A checkpoint is a job that is under way, and a result is a job that is finished. A job holds the
/// fingerprint of its problem but not the problem, and runs on any engine and any number of
/// threads.
///
/// ```
/// use gavotte::{Goal, Job, Problem};
///
/// let search = Problem::from_options((0..20).map(|n| [n / 2]))?.search();
/// let parts = search.split(&search.job(Goal::Count)?, 8)?;
/// let mut results = Vec::new();
/// for bytes in parts.iter().map(Job::to_bytes) {
///     // This could happen on another machine.
///     let mut part = Job::from_bytes(&bytes)?;
///     search.run(&mut part)?.complete()?;
///     results.push(part);
/// }
/// assert_eq!(Job::merge(results)?.count().unwrap().complete()?, 1024);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job(pub(super) Record);

/// The content of a stored job, in format version 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The problem's fingerprint, in hexadecimal.
    pub problem: String,
    pub required: Vec<u32>,
    pub forbidden: Vec<u32>,
    /// The splits that made this job, outermost first.
    pub lineage: Vec<Part>,
    pub state: State,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Part {
    /// Tells one split from another.
    pub split: String,
    pub index: usize,
    pub of: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Count { limit: Option<u64>, tally: CountState },
    Optimize { objective: Objective, standing: OptimizeState },
}

impl Job {
    /// What the job is to find.
    pub fn goal(&self) -> Goal {
        match self.0.state {
            State::Count { .. } => Goal::Count,
            State::Optimize { objective, .. } if objective.maximize => Goal::Maximize,
            State::Optimize { .. } => Goal::Minimize,
        }
    }

    /// Whether no work is left.
    pub fn is_finished(&self) -> bool {
        match &self.0.state {
            State::Count { tally, .. } => tally.left.is_empty(),
            State::Optimize { standing, .. } => standing.is_finished(),
        }
    }

    /// The count so far, if the job is one. It is complete when the job is finished.
    pub fn count(&self) -> Option<Outcome<Count>> {
        self.found().map(|found| self.outcome(found))
    }

    /// The best solutions so far, if the job optimises. They are proved when the job is finished.
    pub fn best(&self) -> Option<Outcome<Best>> {
        self.best_so_far().map(|best| self.outcome(best))
    }

    fn outcome<T>(&self, value: T) -> Outcome<T> {
        let stop = (!self.is_finished()).then_some(Stop::Unfinished);
        Outcome::new(value, stop, Stats::default())
    }

    pub(super) fn found(&self) -> Option<Count> {
        match &self.0.state {
            State::Count { tally, .. } => Some(tally.at_least()),
            State::Optimize { .. } => None,
        }
    }

    pub(super) fn best_so_far(&self) -> Option<Best> {
        let State::Optimize { objective, standing } = &self.0.state else {
            return None;
        };
        Some(Best {
            solutions: standing.best.clone(),
            bound: standing.bound(*objective),
            visited: objective.exhaustive.then(|| standing.visited.clone()),
            objective: *objective,
            prover: None,
        })
    }

    /// Text of the caller's that is stored with the job and its parts, such as the problem's
    /// source.
    pub fn note(&self) -> &str {
        &self.0.note
    }

    /// Replaces the [`note`](Self::note).
    pub fn set_note(&mut self, note: impl Into<String>) {
        self.0.note = note.into();
    }

    /// Whether the two are the same job, however far each has come.
    pub fn is_same(&self, other: &Job) -> bool {
        self.has_question_of(other) && self.0.lineage == other.0.lineage
    }

    fn has_question_of(&self, other: &Job) -> bool {
        let (one, other) = (&self.0, &other.0);
        let same_goal = match (&one.state, &other.state) {
            (State::Count { limit: a, .. }, State::Count { limit: b, .. }) => a == b,
            (State::Optimize { objective: a, .. }, State::Optimize { objective: b, .. }) => a == b,
            _ => false,
        };
        same_goal
            && one.problem == other.problem
            && (&one.required, &one.forbidden) == (&other.required, &other.forbidden)
    }

    fn refuse_other_question(&self, other: &Job) -> Result<(), Error> {
        if self.has_question_of(other) {
            return Ok(());
        }
        let message = "the jobs belong to different problems or questions";
        Err(Error::new(ErrorKind::Mismatch, message))
    }

    /// Takes over the best solutions of another part of the same job, so as to look only for better
    /// ones. It changes nothing for a count.
    ///
    /// # Errors
    ///
    /// If the other job answers another question.
    pub fn share_best(&mut self, other: &Job) -> Result<(), Error> {
        self.refuse_other_question(other)?;
        if let State::Optimize { objective, standing } = &mut self.0.state
            && let State::Optimize { standing: known, .. } = &other.0.state
        {
            standing.offer(*objective, &known.best);
        }
        Ok(())
    }

    /// Puts the parts of a [`split`](crate::Search::split) together again, in any order. For a
    /// part that was split again, give its own parts. The whole is finished if they all are.
    ///
    /// # Errors
    ///
    /// If a part is missing, is given twice, or comes from another problem or split.
    pub fn merge(parts: impl IntoIterator<Item = Job>) -> Result<Job, Error> {
        let mut parts: Vec<Job> = parts.into_iter().collect();
        parts.sort_by_cached_key(|part| part.0.lineage.iter().map(|p| p.index).collect::<Vec<_>>());
        expect_whole(parts.iter().map(|part| &part.0.lineage[..]))?;

        let mut parts = parts.into_iter();
        let mut whole = parts.next().expect("a whole has a part");
        whole.0.lineage.clear();
        for part in parts {
            whole.refuse_other_question(&part)?;
            whole.0.state.merge(part.0.state);
        }
        Ok(whole)
    }
}

/// Sorted lineages must be the leaves of one tree of splits: each once, and none missing.
fn expect_whole<'a>(mut lineages: impl Iterator<Item = &'a [Part]>) -> Result<(), Error> {
    let missing = |part: Option<&Part>| {
        let message = match part {
            Some(Part { index, of, .. }) => format!("part {} of {of} is missing", index + 1),
            None => "there are no parts to merge".into(),
        };
        Error::new(ErrorKind::MissingPart, message)
    };
    let foreign = || {
        let message = "a part is given twice, or comes from another split";
        Error::new(ErrorKind::Mismatch, message)
    };

    // The path to the next leaf, as far as it is known.
    let mut expected: Vec<Part> = Vec::new();
    loop {
        let lineage = lineages.next().ok_or_else(|| missing(expected.last()))?;
        for (depth, part) in lineage.iter().enumerate() {
            if depth == expected.len() {
                expected.push(Part { index: 0, ..part.clone() });
            }
            let wanted = &expected[depth];
            if (&part.split, part.of) != (&wanted.split, wanted.of) || part.index < wanted.index {
                return Err(foreign());
            }
            if part.index > wanted.index {
                return Err(missing(expected.last()));
            }
        }
        if lineage.len() < expected.len() {
            return Err(foreign());
        }
        while expected.pop_if(|last| last.index + 1 >= last.of).is_some() {}
        match expected.last_mut() {
            Some(last) => last.index += 1,
            None if lineages.next().is_some() => return Err(foreign()),
            None => return Ok(()),
        }
    }
}

impl State {
    fn merge(&mut self, other: Self) {
        match (self, other) {
            (Self::Count { limit, tally }, Self::Count { tally: other, .. }) => {
                let mut left = std::mem::take(&mut tally.left);
                left.extend(other.left);
                *tally = CountState::new(tally.found.clone() + other.found, left, *limit);
            }
            (Self::Optimize { objective, standing }, Self::Optimize { standing: other, .. }) => {
                standing.merge(*objective, other);
            }
            _ => unreachable!("parts of one question have one goal"),
        }
    }

    pub(super) fn fraction_left(&self) -> f64 {
        match self {
            Self::Count { tally, .. } => tally.fraction_left(),
            Self::Optimize { standing, .. } => standing.fraction_left(),
        }
    }
}
