//! The one scheduler: methods take turns, in proportion to their shares (stride scheduling).
//!
//! Each verb's `plan.rs` says who joins when, and with what share. Work is counted and not timed,
//! so a search on one thread repeats exactly. A method is built when its first turn comes, so an
//! easy problem pays for no other.
//!
//! A portfolio either is the whole search, and is driven by [`step`](Portfolio::step), or runs
//! beside a *lead* that has the threads, and is driven by [`catch_up`](Portfolio::catch_up).

use super::{Limits, Method, MethodId, Next, Settings, Stats, Switches};
use crate::engine::Engine;

/// A method's part of the work, against the other shares. A lead has a share of 1.
#[derive(Clone, Copy)]
pub(crate) enum Share {
    Fixed(f64),
    /// Asked anew after each of the method's turns.
    By(fn(&Outlook) -> f64),
}

/// How a method is doing.
pub(crate) struct Outlook {
    pub work: u64,
    pub work_of_others: u64,
    /// The turns in which it found something.
    pub finds: u64,
    /// All the work that it will have done at its end, at its recent pace. It may be infinite.
    pub forecast: f64,
    /// The least work that any other method, or the lead, is forecast to have left.
    pub work_left_of_rival: f64,
}

/// Forecasts the work that a search has left, from the share of its tree that it has left.
pub(crate) struct Pace {
    /// Its work and the share left at two earlier times, the later after half of its work.
    marks: [(u64, f64); 2],
}

impl Default for Pace {
    fn default() -> Self {
        Self { marks: [(0, 1.0); 2] }
    }
}

impl Pace {
    /// Only the recent pace counts, since the easy branches of a lopsided tree say nothing of the rest.
    pub(crate) fn work_left(&mut self, work: u64, fraction_left: f64) -> f64 {
        if work >= 2 * self.marks[1].0 {
            self.marks = [self.marks[1], (work, fraction_left)];
        }
        let (work_then, left_then) = self.marks[0];
        if work_then == 0 || left_then <= fraction_left {
            return f64::INFINITY;
        }
        (work - work_then) as f64 * fraction_left / (left_then - fraction_left)
    }
}

type Running<'a, T> = Box<dyn Method<T> + 'a>;

enum State<'a, T> {
    Waiting(Box<dyn FnOnce() -> Running<'a, T> + Send + 'a>),
    Running(Running<'a, T>),
    Retired,
}

struct Entry<'a, T> {
    id: MethodId,
    /// The work of all the others at which it joins.
    delay: u64,
    share: Share,
    state: State<'a, T>,
    /// Its work divided by its share, counted from the clock when it joined. The lowest goes next.
    pass: f64,
    work: u64,
    finds: u64,
    pace: Pace,
    /// Its forecast and its share, as of its last turn.
    work_left: f64,
    last_share: f64,
}

pub(crate) struct Portfolio<'a, T> {
    entries: Vec<Entry<'a, T>>,
    slice: u64,
    switches: Switches,
    limits: Limits,
    /// The pass of the method that had the last turn, or the lead's once all have caught up.
    clock: f64,
    work: u64,
    lead_work: u64,
    work_left_of_lead: f64,
    /// The rows of those that have retired, and the last to find or to finish.
    stats: Stats,
}

impl<'a, T> Portfolio<'a, T> {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            entries: Vec::new(),
            slice: settings.slice,
            switches: settings.switches,
            limits: settings.limits.clone(),
            clock: 0.0,
            work: 0,
            lead_work: 0,
            work_left_of_lead: f64::INFINITY,
            stats: Stats::default(),
        }
    }

    /// Adds a method that joins once the others have done `delay` work. One that is switched off
    /// runs only when no other is left.
    pub(crate) fn add<M: Method<T> + 'a>(
        &mut self,
        id: MethodId,
        delay: u64,
        share: Share,
        build: impl FnOnce() -> M + Send + 'a,
    ) {
        self.entries.push(Entry {
            id,
            delay: if self.switches.is_on(id) { delay } else { u64::MAX },
            share,
            state: State::Waiting(Box::new(|| Box::new(build()))),
            pass: 0.0,
            work: 0,
            finds: 0,
            pace: Pace::default(),
            work_left: f64::INFINITY,
            last_share: 0.0,
        });
    }

    /// Gives one method a turn. It gives up only when all of them have.
    pub(crate) fn step(&mut self) -> (MethodId, Next<T>) {
        let waiting = || self.active().min_by_key(|(_, entry)| entry.delay).map(|(at, _)| at);
        let Some(at) = self.most_behind().or_else(waiting) else {
            return (MethodId::Dfs, Next::Retire);
        };
        (self.entries[at].id, self.turn(at).unwrap_or(Next::NotYet))
    }

    /// Gives the methods their turns, now that the lead has done so much work in all. It returns
    /// early with anything that they find or prove, and when one retires.
    pub(crate) fn catch_up(&mut self, lead_work: u64) -> Next<T> {
        self.lead_work = lead_work;
        while let Some(at) = self.most_behind()
            && self.pass_of(&self.entries[at]) <= lead_work as f64
            && self.limits.reached().is_none()
        {
            match self.turn(at) {
                Some(Next::NotYet) => {}
                news => return news.unwrap_or(Next::NotYet),
            }
        }
        self.clock = lead_work as f64;
        Next::NotYet
    }

    /// Lets the shares depend on how near the lead is to its end.
    pub(crate) fn set_work_left_of_lead(&mut self, work: f64) {
        self.work_left_of_lead = work;
    }

    fn active(&self) -> impl Iterator<Item = (usize, &Entry<'a, T>)> {
        self.entries.iter().enumerate().filter(|(_, entry)| !matches!(entry.state, State::Retired))
    }

    /// Among those that have joined, or may now.
    fn most_behind(&self) -> Option<usize> {
        let is_in = |entry: &Entry<T>| {
            matches!(entry.state, State::Running(_)) || entry.delay <= self.work + self.lead_work
        };
        let passes = self.active().filter(|(_, entry)| is_in(entry));
        let passes = passes.map(|(at, entry)| (at, self.pass_of(entry)));
        passes.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    fn pass_of(&self, entry: &Entry<T>) -> f64 {
        match entry.state {
            State::Waiting(_) => self.clock,
            _ => entry.pass,
        }
    }

    /// It gives nothing if the method retires.
    fn turn(&mut self, at: usize) -> Option<Next<T>> {
        self.clock = self.pass_of(&self.entries[at]);
        let has_rivals = self.lead_work > 0 || self.active().nth(1).is_some();
        let rivals = self.active().filter(|&(other, _)| other != at);
        let rival = rivals.map(|(_, rival)| rival.work_left).fold(self.work_left_of_lead, f64::min);
        let entry = &mut self.entries[at];
        let mut method = match std::mem::replace(&mut entry.state, State::Retired) {
            State::Waiting(build) => {
                entry.pass = self.clock;
                build()
            }
            State::Running(method) => method,
            State::Retired => unreachable!("a retired method has no turn"),
        };
        let next = method.run(self.slice);
        let spent = method.work() - std::mem::replace(&mut entry.work, method.work());
        self.work += spent;
        entry.finds += u64::from(matches!(next, Next::Found(_)));
        if matches!(next, Next::Found(_) | Next::Exhausted) {
            self.stats.finish(entry.id, method.engine());
        }
        if has_rivals {
            entry.review(&*method, self.work + self.lead_work, rival);
            entry.pass += spent.max(1) as f64 / entry.last_share;
        }
        entry.state = State::Running(method);
        if matches!(next, Next::Retire) {
            self.retire(at);
            return None;
        }
        Some(next)
    }

    fn retire(&mut self, at: usize) {
        let entry = &mut self.entries[at];
        if let State::Running(method) = std::mem::replace(&mut entry.state, State::Retired) {
            self.stats.add(entry.id, method.work(), method.nodes());
        }
    }

    /// Ends the methods that `stays` refuses.
    pub(crate) fn retain(&mut self, stays: impl Fn(MethodId) -> bool) {
        for at in 0..self.entries.len() {
            if !stays(self.entries[at].id) {
                self.retire(at);
            }
        }
    }

    /// The turns in which a method found something.
    pub(crate) fn finds(&self, id: MethodId) -> u64 {
        self.entries.iter().find(|entry| entry.id == id).map_or(0, |entry| entry.finds)
    }

    fn running(&self) -> impl Iterator<Item = (MethodId, &Running<'a, T>)> {
        self.entries.iter().filter_map(|entry| match &entry.state {
            State::Running(method) => Some((entry.id, method)),
            _ => None,
        })
    }

    /// The share of its search that the method nearest its end has left, if any can tell. A
    /// method's own forecast counts only while the plan believes it.
    pub(crate) fn fraction_left(&self) -> Option<f64> {
        let forecasts = self.running().filter(|&(id, _)| self.is_favored(id));
        let forecasts = forecasts.filter_map(|(_, method)| {
            let left = method.work_left().filter(|&left| left > 0.0)?;
            Some(1.0 / (1.0 + method.work() as f64 / left))
        });
        let shares = self.running().filter_map(|(_, method)| method.fraction_left());
        shares.chain(forecasts).reduce(f64::min)
    }

    /// Whether a method is running, with a share above 1.
    fn is_favored(&self, id: MethodId) -> bool {
        self.active().any(|(_, entry)| entry.id == id && entry.last_share > 1.0)
    }

    /// Whether a method is running, or has yet to join.
    pub(crate) fn is_active(&self, id: MethodId) -> bool {
        self.active().any(|(_, entry)| entry.id == id)
    }

    /// The work of all methods, without the lead's.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// The finisher is the last method that found or proved something.
    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.stats;
        for (id, method) in self.running() {
            stats.add(id, method.work(), method.nodes());
            if stats.finisher().is_none() && stats.engine() == Engine::Auto {
                stats.set_engine(method.engine());
            }
        }
        stats
    }
}

impl<T> Entry<'_, T> {
    fn review(&mut self, method: &dyn Method<T>, all_work: u64, work_left_of_rival: f64) {
        let by_pace = || Some(self.pace.work_left(self.work, method.fraction_left()?));
        self.work_left = method.work_left().or_else(by_pace).unwrap_or(f64::INFINITY);
        self.last_share = match self.share {
            Share::Fixed(share) => share,
            Share::By(rule) => rule(&Outlook {
                work: self.work,
                work_of_others: all_work - self.work,
                finds: self.finds,
                forecast: self.work as f64 + self.work_left,
                work_left_of_rival,
            }),
        };
    }
}
