//! The one scheduler: methods take turns, in proportion to their shares (stride scheduling).
//!
//! Each method has a *pass*: its work divided by its share. The method with the lowest pass runs
//! next, so over time the work of each is in proportion to its share. A method with a *floor* also
//! gets a turn whenever it has had too little of the work. The table of [`plan`](crate::plan) says
//! who joins when, and with what share.
//!
//! Work is counted and not timed, so a search on one thread repeats exactly. A method is built when
//! its first turn comes, so an easy problem pays for no other.
//!
//! A portfolio either is the whole search, and is driven by [`step`](Portfolio::step), or runs
//! beside a *lead* that has the threads, and is driven by [`catch_up`](Portfolio::catch_up).

use super::{Limits, Method, MethodId, Next, Pace, Settings, Stats};
use crate::engine::Engine;

/// When a method joins, how much of the work it gets, and when it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// The work of all the others at which it joins. It joins sooner if no other is left.
    pub delay: u64,
    pub share: Share,
    /// The least work that it gets for each unit of all the others' work, whatever their shares. It
    /// is asked anew after each of the method's turns.
    pub floor: Option<fn(&Outlook) -> f64>,
    /// Whether it is needed only until a solution is known.
    pub is_refuter: bool,
}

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
    /// Its work at the end of the last of those.
    pub work_at_last_find: u64,
    /// All the work that it will have done at its end, at its recent pace. It may be infinite.
    pub forecast: f64,
    /// The least work that any other method, or the lead, is forecast to have left.
    pub work_left_of_rival: f64,
    pub is_solution_known: bool,
    /// How far the best cost is from its bound, as a fraction. It is 1 until both are known.
    pub gap: f64,
}

type Running<'a, T> = Box<dyn Method<T> + 'a>;

enum State<'a, T> {
    Waiting(Box<dyn FnOnce() -> Running<'a, T> + Send + 'a>),
    Running(Running<'a, T>),
    Retired,
}

/// A method, and the portfolio's account of it.
struct Member<'a, T> {
    id: MethodId,
    schedule: Schedule,
    state: State<'a, T>,
    /// Its work divided by its share, counted from the clock when it joined. The lowest goes next.
    pass: f64,
    /// The work of all the others at which its floor owes it a turn.
    owed_at: u64,
    work: u64,
    finds: u64,
    work_at_last_find: u64,
    pace: Pace,
    /// Its forecast, as of its last turn.
    work_left: f64,
    /// Its share, as of its last turn.
    share: f64,
}

pub(crate) struct Portfolio<'a, T> {
    members: Vec<Member<'a, T>>,
    slice: u64,
    limits: Limits,
    /// The pass of the method that had the last turn, or the lead's once all have caught up.
    clock: f64,
    /// The work of all members.
    work: u64,
    lead_work: u64,
    work_left_of_lead: f64,
    is_solution_known: bool,
    gap: f64,
    /// The rows of those that have retired, and the last to find or to finish.
    stats: Stats,
}

impl<'a, T> Portfolio<'a, T> {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            members: Vec::new(),
            slice: settings.slice,
            limits: settings.limits.clone(),
            clock: 0.0,
            work: 0,
            lead_work: 0,
            work_left_of_lead: f64::INFINITY,
            is_solution_known: false,
            gap: 1.0,
            stats: Stats::default(),
        }
    }

    /// Adds a method, which `build` makes when its first turn comes.
    pub(crate) fn add<M: Method<T> + 'a>(
        &mut self,
        id: MethodId,
        schedule: Schedule,
        build: impl FnOnce() -> M + Send + 'a,
    ) {
        self.members.push(Member {
            id,
            schedule,
            state: State::Waiting(Box::new(|| Box::new(build()))),
            pass: 0.0,
            owed_at: if schedule.floor.is_some() { schedule.delay } else { u64::MAX },
            work: 0,
            finds: 0,
            work_at_last_find: 0,
            pace: Pace::default(),
            work_left: f64::INFINITY,
            share: 0.0,
        });
    }

    /// Gives one method a turn, and returns which it was and what it brought. The portfolio retires
    /// only when all its methods have.
    pub(crate) fn step(&mut self) -> (MethodId, Next<T>) {
        let due = self.owed_a_turn().or_else(|| self.most_behind());
        let Some(at) = due.or_else(|| self.next_to_join()) else {
            return (MethodId::Dfs, Next::Retire);
        };
        (self.members[at].id, self.turn(at).unwrap_or(Next::NotYet))
    }

    /// Gives turns to the methods that are behind a lead which has done `lead_work` in all. It
    /// returns early with anything that they find or prove, and when one retires.
    pub(crate) fn catch_up(&mut self, lead_work: u64) -> Next<T> {
        debug_assert!(lead_work >= self.lead_work, "the lead's work has gone backwards");
        self.lead_work = lead_work;
        while let Some(at) = self.owed_a_turn().or_else(|| self.behind_the_lead())
            && self.limits.reached().is_none()
        {
            match self.turn(at) {
                Some(Next::NotYet) => {}
                Some(next) => return next,
                None => return Next::NotYet,
            }
        }
        self.clock = lead_work as f64;
        Next::NotYet
    }

    /// Lets the shares depend on how near the lead is to its end.
    pub(crate) fn set_work_left_of_lead(&mut self, work: f64) {
        self.work_left_of_lead = work;
    }

    /// Lets the shares depend on how far the best cost is from its bound.
    pub(crate) fn set_gap(&mut self, gap: f64) {
        self.gap = gap;
    }

    /// Ends the methods that can only prove that there is no solution.
    pub(crate) fn note_solution(&mut self) {
        self.is_solution_known = true;
        for at in 0..self.members.len() {
            if self.members[at].schedule.is_refuter {
                self.retire(at);
            }
        }
    }

    pub(crate) fn is_solution_known(&self) -> bool {
        self.is_solution_known
    }

    /// Ends the methods that `stays` refuses.
    pub(crate) fn retain(&mut self, stays: impl Fn(MethodId) -> bool) {
        for at in 0..self.members.len() {
            if !stays(self.members[at].id) {
                self.retire(at);
            }
        }
    }

    /// The members that have not retired, each with its place.
    fn active(&self) -> impl Iterator<Item = (usize, &Member<'a, T>)> {
        let all = self.members.iter().enumerate();
        all.filter(|(_, member)| !matches!(member.state, State::Retired))
    }

    /// The place of the member with the lowest pass, among those that have joined or may now.
    fn most_behind(&self) -> Option<usize> {
        let all_work = self.work + self.lead_work;
        let may_run = |member: &Member<T>| {
            matches!(member.state, State::Running(_)) || member.schedule.delay <= all_work
        };
        let ready = self.active().filter(|(_, member)| may_run(member));
        let (at, _) = ready.min_by(|(_, a), (_, b)| self.pass_of(a).total_cmp(&self.pass_of(b)))?;
        Some(at)
    }

    fn behind_the_lead(&self) -> Option<usize> {
        self.most_behind().filter(|&at| self.pass_of(&self.members[at]) <= self.lead_work as f64)
    }

    /// The place of a member that has had less work than its floor.
    fn owed_a_turn(&self) -> Option<usize> {
        let all_work = self.work + self.lead_work;
        let (at, _) = self.active().find(|(_, member)| member.owed_at <= all_work - member.work)?;
        Some(at)
    }

    /// The place of the member with the shortest delay.
    fn next_to_join(&self) -> Option<usize> {
        let (at, _) = self.active().min_by_key(|(_, member)| member.schedule.delay)?;
        Some(at)
    }

    /// A newcomer starts from the clock, so that it is owed nothing for the time before it joined.
    fn pass_of(&self, member: &Member<T>) -> f64 {
        match member.state {
            State::Waiting(_) => self.clock,
            State::Running(_) | State::Retired => member.pass,
        }
    }

    /// Runs one slice of method `at`, building it first if need be. Returns `None` if it retired.
    fn turn(&mut self, at: usize) -> Option<Next<T>> {
        let pass = self.pass_of(&self.members[at]);
        let is_out_of_turn = self.owed_a_turn() == Some(at);
        if !is_out_of_turn {
            self.clock = pass;
        }
        let member = &mut self.members[at];
        member.pass = self.clock;
        let mut method = match std::mem::replace(&mut member.state, State::Retired) {
            State::Waiting(build) => build(),
            State::Running(method) => method,
            State::Retired => unreachable!("a retired method has no turn"),
        };
        let next = method.run(self.slice);
        debug_assert!(method.work() >= member.work, "{:?} has taken work back", member.id);
        let spent = method.work() - member.work;
        member.work += spent;
        self.work += spent;
        if matches!(next, Next::Found(_)) {
            member.finds += 1;
            member.work_at_last_find = member.work;
        }
        if matches!(next, Next::Found(_) | Next::Exhausted) {
            self.stats.finish_by(member.id, &*method);
        }
        self.charge(at, &*method, spent);
        self.members[at].state = State::Running(method);
        if cfg!(debug_assertions) {
            self.check_invariants();
        }
        if matches!(next, Next::Retire) {
            self.retire(at);
            return None;
        }
        Some(next)
    }

    /// Renews the forecast and the share of method `at`, and moves its pass on by the work `spent`.
    fn charge(&mut self, at: usize, method: &dyn Method<T>, spent: u64) {
        let rivals = || self.active().filter(|&(other, _)| other != at).map(|(_, rival)| rival);
        // A forecast takes time, and a method that is alone has no use for one.
        if self.lead_work == 0 && rivals().next().is_none() {
            return;
        }
        let forecasts = rivals().map(|rival| rival.work_left);
        let work_left_of_rival = forecasts.fold(self.work_left_of_lead, f64::min);

        let member = &mut self.members[at];
        let by_pace = || Some(member.pace.work_left(member.work, method.fraction_left()?));
        member.work_left = method.work_left().or_else(by_pace).unwrap_or(f64::INFINITY);
        let outlook = Outlook {
            work: member.work,
            work_of_others: self.work + self.lead_work - member.work,
            finds: member.finds,
            work_at_last_find: member.work_at_last_find,
            forecast: member.work as f64 + member.work_left,
            work_left_of_rival,
            is_solution_known: self.is_solution_known,
            gap: self.gap,
        };
        member.share = match member.schedule.share {
            Share::Fixed(share) => share,
            Share::By(rule) => rule(&outlook),
        };
        let spent = spent.max(1) as f64;
        member.pass += spent / member.share;
        if let Some(floor) = member.schedule.floor {
            // A floor of zero makes the wait infinite, which saturates.
            let wait = (spent / floor(&outlook)).ceil() as u64;
            member.owed_at = member.owed_at.min(outlook.work_of_others).saturating_add(wait);
        }
    }

    fn retire(&mut self, at: usize) {
        let member = &mut self.members[at];
        if let State::Running(method) = std::mem::replace(&mut member.state, State::Retired) {
            self.stats.add_method(member.id, &*method);
        }
    }

    /// Checks what must hold after each turn.
    fn check_invariants(&self) {
        let work: u64 = self.members.iter().map(|member| member.work).sum();
        assert_eq!(work, self.work, "some work is not accounted for");
        for (_, member) in self.active() {
            // With a share of zero, or one that is not a number, it would never run again.
            assert!(member.pass.is_finite(), "{:?} is starved", member.id);
            let is_needless = member.schedule.is_refuter && self.is_solution_known;
            assert!(!is_needless, "{:?} refutes a problem that has a solution", member.id);
        }
    }

    /// The turns in which a method found something.
    pub(crate) fn finds(&self, id: MethodId) -> u64 {
        self.members.iter().find(|member| member.id == id).map_or(0, |member| member.finds)
    }

    pub(crate) fn work_of(&self, id: MethodId) -> u64 {
        self.members.iter().find(|member| member.id == id).map_or(0, |member| member.work)
    }

    fn running(&self) -> impl Iterator<Item = (&Member<'a, T>, &Running<'a, T>)> {
        self.members.iter().filter_map(|member| match &member.state {
            State::Running(method) => Some((member, method)),
            State::Waiting(_) | State::Retired => None,
        })
    }

    /// The fraction of its search that the method nearest its end has left, if any can tell.
    pub(crate) fn fraction_left(&self) -> Option<f64> {
        // A method's own forecast counts only while the plan believes it, and so favours it.
        let favored = self.running().filter(|(member, _)| member.share > 1.0);
        let by_forecast = favored.filter_map(|(_, method)| {
            let left = method.work_left().filter(|&left| left > 0.0)?;
            Some(1.0 / (1.0 + method.work() as f64 / left))
        });
        let by_tree = self.running().filter_map(|(_, method)| method.fraction_left());
        by_tree.chain(by_forecast).reduce(f64::min)
    }

    /// Whether a method is running, or has yet to join.
    pub(crate) fn is_active(&self, id: MethodId) -> bool {
        self.active().any(|(_, member)| member.id == id)
    }

    /// The work of all methods, without the lead's.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// The finisher is the last method that found or proved something.
    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.stats;
        for (member, method) in self.running() {
            stats.add_method(member.id, &**method);
            if stats.finisher().is_none() && stats.engine() == Engine::Auto {
                stats.set_engine(method.engine());
            }
        }
        stats
    }
}
