//! One puzzle's run: the means that its search gets, and where its answers go.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gavotte::formats::CostScale;
use gavotte::{Outcome, Progress, Search, Stats, Stop};

use super::answer::{self, Answer, Json};
use super::console::message::{Failure, Message};
use super::console::progress::{self, Update};
use super::console::status::{self, Status};
use super::console::{self, output, signals};
use super::flags::{Effort, Format};

/// A count or an optimisation that takes longer than this is worth all the threads.
const SLOW: Duration = Duration::from_millis(500);
/// Under a shorter time limit, a try beside others would waste too much of it.
const SHORTEST_LIMIT_FOR_TRIAL: Duration = SLOW.saturating_mul(4);
/// The progress bar counts puzzles, until one that is not the first has taken this long.
const OWN_BAR_DELAY: Duration = SLOW.saturating_mul(2);
/// The most answers that a puzzle may hold back until its place in the output comes.
const MAX_HELD: usize = 64;

/// What holds for every puzzle of a command.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub(super) format: Format,
    pub(super) effort: &'a Effort,
    pub(super) threads: usize,
}

impl<'a> Setup<'a> {
    pub(super) fn new(format: Format, effort: &'a Effort) -> Self {
        Self { format, effort, threads: effort.threads() }
    }

    /// A run that has every thread, and prints as it goes.
    pub(super) fn alone(self, number: usize) -> PuzzleRun<'a> {
        PuzzleRun {
            setup: self,
            number,
            started: Instant::now(),
            time_limit: self.effort.time_limit,
            cost_scale: CostScale::default(),
            echo: None,
            file: None,
            held: None,
        }
    }

    /// A run on one thread beside others, which holds back what it has to say.
    pub(super) fn beside_others(self, number: usize) -> PuzzleRun<'a> {
        let on_one_thread = Setup { threads: 1, ..self };
        PuzzleRun { held: Some(Held::default()), ..on_one_thread.alone(number) }
    }
}

/// Why a run ended without its answer.
#[derive(Debug)]
pub(super) enum Halt {
    Failed(Failure),
    /// It is too long for a run beside others, and is to begin again alone.
    TooLong,
}

impl<T: Into<Failure>> From<T> for Halt {
    fn from(failure: T) -> Self {
        Self::Failed(failure.into())
    }
}

/// Something that a run has to say.
enum Output {
    Answer(Answer),
    Gap,
    Message(Message),
    /// An error that does not keep the run from its answer.
    Failure(Failure),
    Status(Status),
}

impl Output {
    fn print(self) {
        match self {
            Self::Answer(answer) => answer.print(),
            Self::Gap => answer::leave_gap(),
            Self::Message(message) => console::tell(&message),
            Self::Failure(failure) => console::fail(&failure),
            Self::Status(status) => status::raise(status),
        }
    }
}

/// The output of a run, held back until that of the puzzles before it is printed.
#[derive(Default)]
pub(super) struct Held {
    /// Most runs say one thing, which needs no allocation.
    first: Option<Output>,
    rest: Vec<Output>,
}

impl Held {
    fn push(&mut self, output: Output) {
        match self.first {
            None => self.first = Some(output),
            Some(_) => self.rest.push(output),
        }
    }

    pub(super) fn print(self) {
        self.first.into_iter().chain(self.rest).for_each(Output::print);
    }
}

pub(super) struct PuzzleRun<'a> {
    setup: Setup<'a>,
    number: usize,
    started: Instant,
    time_limit: Option<Duration>,
    /// How to print the puzzle's costs.
    pub(super) cost_scale: CostScale,
    /// The puzzle, if each answer is to repeat it.
    pub(super) echo: Option<String>,
    /// The puzzle's file, if each answer is to name it.
    pub(super) file: Option<Arc<str>>,
    /// `None` if the run is alone, and prints as it goes.
    held: Option<Held>,
}

impl PuzzleRun<'_> {
    pub(super) fn format(&self) -> Format {
        self.setup.format
    }

    /// The puzzle's place in the input, from 1.
    pub(super) fn number(&self) -> usize {
        self.number
    }

    /// The run of another puzzle, whose search began with this one's.
    pub(super) fn begun_together(&self, number: usize) -> Self {
        Self { number, echo: None, file: None, held: Some(Held::default()), ..*self }
    }

    /// Takes the time of an earlier try off the limit.
    pub(super) fn after(mut self, spent: Duration) -> Self {
        self.time_limit = self.time_limit.map(|limit| limit.saturating_sub(spent));
        self
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether the time limit has passed, or a signal has come.
    pub(super) fn is_stopped(&self) -> bool {
        signals::received() || self.time_limit.is_some_and(|limit| self.elapsed() >= limit)
    }

    pub(super) fn into_held(self) -> Held {
        self.held.unwrap_or_default()
    }

    /// Gives a search this run's settings.
    pub(super) fn equip(&self, search: Search) -> Search {
        self.equip_to_count(search, 1)
    }

    /// Like [`equip`](Self::equip), but the progress bar divides its count by `divisor`.
    pub(super) fn equip_to_count(&self, search: Search, divisor: u64) -> Search {
        let mut search = self.setup.effort.apply(search, self.number).threads(self.setup.threads);
        if let Some(limit) = self.time_limit {
            search = search.time_limit(limit.saturating_sub(self.elapsed()));
        }
        let started = self.started;
        let scale = self.cost_scale;
        let is_alone = self.held.is_none();
        let is_first = self.number == 1;
        search.cancel_token(signals::token()).on_progress(move |progress| {
            output::flush();
            if is_alone && (is_first || started.elapsed() > OWN_BAR_DELAY) {
                progress::show(|| update(progress, divisor, scale));
            }
        })
    }

    /// Runs a verb that gains from threads. Beside others, it is given up if it proves slow.
    pub(super) fn run_or_give_up<T>(
        &mut self,
        mut search: Search,
        verb: impl FnOnce(&Search) -> Result<Outcome<T>, gavotte::Error>,
    ) -> Result<Outcome<T>, Halt> {
        let can_try_twice = self.time_limit.is_none_or(|limit| limit > SHORTEST_LIMIT_FOR_TRIAL);
        let is_trial = self.held.is_some() && can_try_twice;
        if is_trial {
            search = search.time_limit(SLOW);
        }
        let outcome = verb(&search)?;
        if is_trial && outcome.stop() == Some(Stop::TimeLimit) {
            return Err(Halt::TooLong);
        }
        self.stats(outcome.stats());
        if let Some(error) = outcome.save_error() {
            self.say(Output::Failure(Failure::new(error)));
        }
        Ok(outcome)
    }

    /// Gives up a run beside others that has too much to hold back.
    pub(super) fn check_room(&self) -> Result<(), Halt> {
        match &self.held {
            Some(held) if held.rest.len() >= MAX_HELD => Err(Halt::TooLong),
            _ => Ok(()),
        }
    }

    pub(super) fn answer(&mut self, answer: impl Into<Answer>) {
        let mut answer = answer.into();
        if let Some(puzzle) = &self.echo {
            answer = answer.echoing(puzzle, self.format());
        }
        if let Some(file) = &self.file {
            answer = answer.in_file(file, self.format());
        }
        self.say(Output::Answer(answer));
    }

    /// Answers with `words` or `json`, as the format asks.
    pub(super) fn answer_in_words(&mut self, words: impl Into<String>, json: Json) {
        self.answer(Answer::words(self.format(), words, json));
    }

    /// Answers that the search was stopped, and makes the exit status say so.
    pub(super) fn answer_stopped(&mut self, words: impl Into<String>, json: Json) {
        self.end_as(Status::Stopped);
        self.answer_in_words(words, json);
    }

    /// Sets a list of answers off from what came before it, unless that is JSON.
    pub(super) fn leave_gap(&mut self) {
        if self.format() != Format::Json {
            self.say(Output::Gap);
        }
    }

    pub(super) fn tell(&mut self, message: Message) {
        self.say(Output::Message(message));
    }

    pub(super) fn end_as(&mut self, status: Status) {
        self.say(Output::Status(status));
    }

    pub(super) fn stats(&mut self, stats: Stats) {
        if self.setup.effort.stats {
            let totals = format!("{} nodes in {:.2?}", stats.nodes(), self.elapsed());
            self.tell(Message::note(format!("{totals}\n{stats}")));
        }
    }

    fn say(&mut self, output: Output) {
        match &mut self.held {
            Some(held) => held.push(output),
            None => output.print(),
        }
    }
}

/// What the progress bar says of a search.
fn update(progress: &Progress, divisor: u64, scale: CostScale) -> Update {
    let count = progress.count().and_then(|count| count.checked_div(divisor));
    let best = progress.best().map(|cost| scale.format(cost));
    let bound = progress.bound().map(|cost| scale.format(cost));
    let found = match (count, best, bound) {
        (Some(count), ..) => format!("{count} found"),
        (_, Some(best), Some(bound)) => format!("best {best}, bound {bound}"),
        (_, Some(best), None) => format!("best {best}"),
        (_, None, Some(bound)) => format!("none found, bound {bound}"),
        (_, None, None) => "none found".into(),
    };
    Update { fraction_done: Some(progress.share_done()), time_left: progress.time_left(), found }
}
