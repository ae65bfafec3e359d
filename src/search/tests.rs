//! The portfolio's shares, and what the pool does outside its lock.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Method, MethodId, Next, Portfolio, Schedule, Settings, Share};
use crate::{CancelToken, Problem};

/// Works in steps of its own length, and gives its `ending` once it has done `work_to_end`.
struct Plodder {
    step: u64,
    work: u64,
    work_to_end: u64,
    ending: fn() -> Next<()>,
}

impl Method<()> for Plodder {
    fn run(&mut self, _fuel: u64) -> Next<()> {
        self.work += self.step;
        if self.work < self.work_to_end { Next::NotYet } else { (self.ending)() }
    }

    fn work(&self) -> u64 {
        self.work
    }
}

fn after(delay: u64, share: f64) -> Schedule {
    Schedule { delay, share: Share::Fixed(share), floor: None, is_refuter: false }
}

fn endless(step: u64) -> impl FnOnce() -> Plodder {
    move || Plodder { step, work: 0, work_to_end: u64::MAX, ending: || Next::NotYet }
}

#[test]
fn work_goes_by_shares_from_when_each_method_joins() {
    let mut portfolio = Portfolio::new(&Settings::default());
    portfolio.add(MethodId::Dfs, after(0, 3.0), endless(10));
    portfolio.add(MethodId::Learning, after(1000, 1.0), endless(1));
    portfolio.add(MethodId::Dive, after(10_000, 1.0), || -> Plodder { panic!("too soon") });
    while portfolio.work() < 5000 {
        assert_eq!(portfolio.step().1, Next::NotYet);
    }
    let stats = portfolio.stats();
    assert!(stats.work_of(MethodId::Dfs).abs_diff(4000) <= 10, "{stats}");
    assert_eq!(stats.finisher(), None);
}

#[test]
fn a_floor_holds_against_any_share_until_a_solution_is_known() {
    let mut portfolio = Portfolio::new(&Settings::default());
    portfolio.add(MethodId::Sweep, after(0, 1000.0), endless(10));
    let floor = Schedule { floor: Some(|_| 0.5), is_refuter: true, ..after(100, 0.01) };
    portfolio.add(MethodId::Refutation, floor, endless(10));
    while portfolio.work() < 30_000 {
        portfolio.step();
    }
    let refuting = portfolio.work_of(MethodId::Refutation);
    assert!(refuting.abs_diff(10_000) < 100, "{refuting}");
    portfolio.note_solution();
    assert!(!portfolio.is_active(MethodId::Refutation));
}

#[test]
fn helpers_keep_up_with_a_lead_and_the_finisher_is_named() {
    let mut portfolio = Portfolio::new(&Settings::default());
    let ending = |work_to_end, ending| move || Plodder { step: 1, work: 0, work_to_end, ending };
    portfolio.add(MethodId::Farkas, after(0, 1.0), ending(5, || Next::Retire));
    portfolio.add(MethodId::Parity, after(100, 0.25), ending(50, || Next::Exhausted));
    let lead_work = (1..).find(|&work| portfolio.catch_up(work) == Next::Exhausted).unwrap();
    assert!(lead_work.abs_diff(300) <= 10, "{lead_work}");
    let stats = portfolio.stats();
    assert_eq!((stats.work_of(MethodId::Farkas), stats.finisher()), (5, Some(MethodId::Parity)));
}

#[test]
fn the_other_threads_go_on_while_a_listener_is_busy() {
    // Far more than one thread counts in the slice between two reports.
    const HEADWAY: u64 = 10_000;
    let token = CancelToken::new();
    let counts = Arc::new(Mutex::new(Vec::new()));
    let problem = Problem::from_options((0..200).map(|n| [n / 2])).unwrap();
    let mut search = problem.search().engine(crate::Engine::Links).memo_size(0).threads(2);
    search.settings.slice = 1000;
    let seen = Arc::clone(&counts);
    let search = search.cancel_token(token.clone()).on_progress(move |progress| {
        let mut seen = seen.lock().unwrap();
        seen.push(progress.count().unwrap().to_u64().unwrap());
        if seen.len() > 100 || seen[seen.len() - 1] > seen[0] + HEADWAY {
            token.cancel();
        }
        std::thread::sleep(Duration::from_millis(100));
    });
    assert!(search.count().unwrap().stop().is_some());
    assert!(counts.lock().unwrap().len() <= 100);
}
