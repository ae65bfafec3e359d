//! Makes, runs and splits jobs, and keeps their checkpoints.

use std::ops::ControlFlow;
use std::time::Duration;

use super::job::{Part, Record, State};
use super::progress::Reporter;
use super::store::checksum;
use super::{Checkpoint, Goal, Job, Outcome, Search};
use crate::count::{Count, CountState};
use crate::engine::Scope;
use crate::error::{Error, ErrorKind};
use crate::optimize::{Objective, OptimizeState};
use crate::plan;
use crate::problem::{Problem, Solution};
use crate::search::{self, Frontier, Settings, Stats, Stop, Ticker};

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

impl Search {
    /// The whole of a question as a [`Job`], not yet begun.
    ///
    /// It takes [`require`](Self::require), [`forbid`](Self::forbid), [`limit`](Self::limit),
    /// [`top`](Self::top), [`exhaustive`](Self::exhaustive) and [`start`](Self::start) from this
    /// search. The other settings come from the search that runs it.
    pub fn job(&self, goal: Goal) -> Result<Job, Error> {
        let mut job = self.unnamed_job(goal)?;
        job.0.problem = self.fingerprint();
        Ok(job)
    }

    /// The same with no fingerprint unless it will be stored, since a short search would feel it.
    pub(super) fn unnamed_job(&self, goal: Goal) -> Result<Job, Error> {
        let scope = self.scope()?;
        self.refuse_unusable_gain(goal, &scope)?;
        let root = Frontier::whole(&scope);
        let state = match goal {
            Goal::Count => State::Count {
                limit: self.limit,
                tally: CountState::new(Count::default(), vec![root], self.limit),
            },
            Goal::Minimize | Goal::Maximize => {
                let maximize = goal == Goal::Maximize;
                let objective = Objective { maximize, top: self.top, exhaustive: self.exhaustive };
                let mut standing = OptimizeState::new(root);
                if let Some(options) = &self.start {
                    standing.offer(objective, &[self.check(options)?]);
                }
                State::Optimize { objective, standing }
            }
        };
        let problem = if self.checkpoint.is_some() { self.fingerprint() } else { String::new() };
        Ok(Job(Record {
            problem,
            required: scope.required,
            forbidden: scope.forbidden,
            lineage: Vec::new(),
            state,
            note: String::new(),
        }))
    }

    fn fingerprint(&self) -> String {
        fingerprint_of(&self.problem)
    }

    /// Costs do not change a count, so one that was begun without them is this problem's too.
    /// Release 0.1 stored such counts for a matrix with a column of costs.
    pub(super) fn is_own(&self, job: &Job) -> bool {
        let is_without_costs =
            || job.0.problem == fingerprint_of(&self.problem.with_equal_costs(0));
        job.0.problem == self.fingerprint() || (job.goal() == Goal::Count && is_without_costs())
    }

    /// Works on a job until it is finished or stopped. It then holds all that was found.
    ///
    /// ```
    /// use gavotte::{Goal, Problem};
    ///
    /// let search = Problem::from_options((0..20).map(|n| [n / 2]))?.search();
    /// let mut job = search.job(Goal::Count)?;
    /// let in_short_runs = search.time_limit(std::time::Duration::from_millis(1));
    /// while in_short_runs.run(&mut job)?.stop().is_some() {}
    /// assert_eq!(job.count().unwrap().complete()?, 1024);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the job belongs to another problem, or a [`checkpoint`](Self::checkpoint) fails. The job
    /// then still holds all that was found, and may be finished.
    pub fn run(&self, job: &mut Job) -> Result<Outcome<()>, Error> {
        self.refuse_foreign(job)?;
        let mut outcome = self.advance(job)?;
        match outcome.save_error.take() {
            Some(error) => Err(error),
            None => Ok(outcome),
        }
    }

    /// Cuts the work that a job has left into about `parts` jobs of similar size, largest first.
    ///
    /// Each solution falls to exactly one of them, and [`Job::merge`] puts them together again.
    /// A small job, or a split that is stopped, gives fewer. See [`Job`] for an example.
    ///
    /// # Errors
    ///
    /// If the job belongs to another problem.
    pub fn split(&self, job: &Job, parts: usize) -> Result<Vec<Job>, Error> {
        self.refuse_foreign(job)?;
        self.refuse_learning("split a search")?;
        let task = plan::task(self.problem.model(), self.begin()?, scope_of(&job.0));
        let mut whole = job.0.state.clone();
        let pieces = match &mut whole {
            State::Count { tally, .. } => {
                search::split(&task.model, &task.settings, tally.left.clone(), parts)
            }
            State::Optimize { objective, standing } => {
                plan::split_optimization(&task, *objective, standing, parts)
            }
        };
        let mut states: Vec<State> = (pieces.into_iter().enumerate())
            .map(|(index, piece)| part_of(&whole, piece, index == 0))
            .collect();
        if states.is_empty() {
            states.push(whole);
        }

        let split = checksum(&serde_json::to_vec(&states).expect("a job is plain data"));
        let of = states.len();
        let parts = states.into_iter().enumerate().map(|(index, state)| {
            let mut part = Job(Record { state, ..job.0.clone() });
            let split = split.clone();
            part.0.lineage.push(Part { split, index, of });
            part
        });
        Ok(parts.collect())
    }

    /// Whatever a stored job claims is checked before an engine trusts it.
    pub(super) fn refuse_foreign(&self, job: &Job) -> Result<(), Error> {
        if !self.is_own(job) {
            let message = "the job belongs to another problem";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let options = self.problem.option_count();
        let is_true =
            |claim: &Solution| self.problem.check(claim.options()).is_ok_and(|s| s == *claim);
        let state_fits = match &job.0.state {
            State::Count { tally, .. } => tally.fits(options),
            State::Optimize { objective, standing } => {
                objective.top > 0 && standing.fits(options) && standing.best.iter().all(is_true)
            }
        };
        if !state_fits || !Frontier::whole(&scope_of(&job.0)).fits(options) {
            let message = "the content is damaged: it does not fit its problem";
            return Err(Error::new(ErrorKind::Damaged, message));
        }
        Ok(())
    }

    /// Runs a job that is known to fit the problem, from its checkpoint if there is one.
    pub(super) fn advance(&self, job: &mut Job) -> Result<Outcome<()>, Error> {
        self.refuse_learning(match job.goal() {
            Goal::Count => "use a checkpoint or run a job",
            Goal::Minimize | Goal::Maximize => "optimise",
        })?;
        let settings = self.begin()?;
        let checkpoint = match &self.checkpoint {
            Some(path) => Some(self.resume(job, path)?),
            None => None,
        };
        if job.is_finished() {
            return Ok(Outcome::new((), None, Stats::default()));
        }

        let mut monitor = Monitor {
            reporter: Reporter::new(self, job.0.state.fraction_left()),
            checkpoint: checkpoint.map(|checkpoint| (checkpoint, job.clone())),
            save_ticker: Ticker::every(SAVE_INTERVAL),
            failure: None,
        };
        let (stop, stats) = self.search(settings, &mut job.0, &mut monitor);
        let saved = match &mut monitor.checkpoint {
            Some((checkpoint, _)) => checkpoint.save(job),
            None => Ok(()),
        };
        if job.is_finished() {
            let mut outcome = Outcome::new((), None, stats);
            outcome.save_error = saved.err();
            return Ok(outcome);
        }
        if let Some(error) = monitor.failure.or(saved.err()) {
            return Err(error);
        }
        Ok(Outcome::new((), Some(stop.unwrap_or(Stop::Unfinished)), stats))
    }

    fn search(
        &self,
        settings: Settings,
        job: &mut Record,
        monitor: &mut Monitor,
    ) -> (Option<Stop>, Stats) {
        let task = plan::task(self.problem.model(), settings, scope_of(job));
        match job.state {
            State::Count { limit, ref mut tally } => {
                let is_whole = job.lineage.is_empty();
                let origin = if is_whole { CountState::fresh(&task.scope) } else { tally.clone() };
                let mut watch = |tally, left| monitor.watch(State::Count { limit, tally }, left);
                plan::count(&task, limit, &origin, tally, &mut watch)
            }
            State::Optimize { objective, ref mut standing } => {
                let mut watch = |standing| {
                    let state = State::Optimize { objective, standing };
                    let fraction_left = state.fraction_left();
                    monitor.watch(state, fraction_left)
                };
                plan::optimize(&task, objective, standing, &mut watch)
            }
        }
    }
}

/// What was counted before a split goes to the first part alone.
fn part_of(whole: &State, piece: Frontier, is_first: bool) -> State {
    match whole {
        State::Count { limit, tally } => {
            let found = if is_first { tally.found.clone() } else { Count::default() };
            State::Count { limit: *limit, tally: CountState::new(found, vec![piece], *limit) }
        }
        State::Optimize { objective, standing } => {
            State::Optimize { objective: *objective, standing: standing.part(piece, is_first) }
        }
    }
}

fn fingerprint_of(problem: &Problem) -> String {
    format!("{:032x}", problem.model().fingerprint())
}

fn scope_of(job: &Record) -> Scope {
    Scope { required: job.required.clone(), forbidden: job.forbidden.clone() }
}

/// Turns the states of a running search into progress reports and checkpoints.
struct Monitor {
    reporter: Option<Reporter>,
    /// The file, and the job as it was last saved there.
    checkpoint: Option<(Checkpoint, Job)>,
    save_ticker: Ticker,
    /// The failed save that ended the search.
    failure: Option<Error>,
}

impl Monitor {
    fn watch(&mut self, state: State, fraction_left: f64) -> ControlFlow<()> {
        if let Some(reporter) = &self.reporter {
            match &state {
                State::Count { tally, .. } => reporter.counted(fraction_left, tally.at_least()),
                State::Optimize { objective, standing } => {
                    let best = standing.best.first().map(Solution::cost);
                    reporter.scored(fraction_left, best, standing.bound(*objective));
                }
            }
        }
        if let Some((checkpoint, job)) = &mut self.checkpoint
            && self.save_ticker.is_due()
        {
            job.0.state = state;
            if let Err(failure) = checkpoint.save(job) {
                self.failure = Some(failure);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
