//! What the threads of a depth-first count do at each node, and between slices.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::Count;
use super::number::Tally;
use crate::engine::{Auto, Tree};
use crate::problem::Model;
use crate::search::{Limits, MethodId, Next, Pace, Reducing, Settings, Visitor};
use crate::threads::lock;

/// A tree counts no work for the options of a solution that are tallied. Long solutions would make
/// a slice last for seconds, so the walk pauses after this many.
const TALLIES_AT_ONCE: usize = 1 << 20;

/// Helpers that work this many times as much as the lead are expected to win.
const FAVORED_RATIO: u64 = 2;

/// A tree that obeys the switch for bitslicing.
pub(super) fn tree(model: &Arc<Model>, settings: &Settings) -> Auto {
    let mut tree = settings.tree(model);
    if !settings.switches.is_on(MethodId::Bitsliced) {
        tree.switch_off_bitslicing();
    }
    tree
}

/// What went into the subtrees that were counted at once.
#[derive(Clone, Copy, Default)]
pub(super) struct Bitsliced {
    pub work: u64,
    pub nodes: u64,
}

/// What the threads of one count share.
pub(super) struct Total {
    pub tally: Tally,
    pub bitsliced: Bitsliced,
}

impl Total {
    /// It keeps no frequencies if `option_count` is 0.
    pub(super) fn new(count: Count, option_count: usize) -> Self {
        Self {
            tally: Tally { count, by_option: vec![Count::default(); option_count] },
            bitsliced: Bitsliced::default(),
        }
    }

    /// Takes a helper's answer instead. One of no solutions may come without frequencies.
    pub(super) fn replace(&mut self, mut tally: Tally) {
        tally.by_option.resize(self.tally.by_option.len(), Count::default());
        self.tally = tally;
    }
}

/// Why the helpers interrupt the lead.
pub(super) enum Report {
    Answer(Tally),
    /// The helpers have gone over to a reduced problem, and the lead is to follow.
    Reduced,
}

/// The methods that take turns with the first thread.
pub(super) struct Helpers {
    pub methods: Reducing<Tally>,
    pub report: Option<Report>,
    limit: Option<u64>,
    pace: Pace,
    /// The lead's work when the helpers last caught up.
    lead_work: u64,
    /// Whether they took most of the time then.
    are_favored: bool,
}

impl Helpers {
    pub(super) fn new(methods: Reducing<Tally>, limit: Option<u64>) -> Self {
        Self {
            methods,
            report: None,
            limit,
            pace: Pace::default(),
            lead_work: 0,
            are_favored: false,
        }
    }

    /// For when the lead is switched off. Says whether they have a report, or else have given up.
    pub(super) fn go_alone(&mut self, limits: &Limits) -> bool {
        while self.report.is_none() && limits.reached().is_none() {
            match self.methods.portfolio.step().1 {
                Next::Retire => break,
                next => self.hear(next),
            }
        }
        self.report.is_some()
    }

    fn hear(&mut self, next: Next<Tally>) {
        self.report = match next {
            Next::Found(tally) => Some(Report::Answer(tally)),
            Next::Exhausted => Some(Report::Answer(Tally::default())),
            _ if self.methods.restart_if_reduced() => {
                self.pace = Pace::default();
                self.lead_work = 0;
                Some(Report::Reduced)
            }
            Next::NotYet | Next::Retire => None,
        };
    }

    /// Gives them their turns, now that the lead has done `work` and `found` some solutions.
    fn catch_up(&mut self, work: u64, fraction_left: f64, found: u64) -> ControlFlow<()> {
        let portfolio = &mut self.methods.portfolio;
        if found > 0 {
            portfolio.note_solution();
        }
        let to_limit =
            self.limit.map_or(f64::INFINITY, |limit| limit as f64 * work as f64 / found as f64);
        portfolio.set_work_left_of_lead(self.pace.work_left(work, fraction_left).min(to_limit));
        let before = portfolio.work();
        let next = portfolio.catch_up(work);
        let own_work = portfolio.work() - before;
        self.are_favored = own_work > FAVORED_RATIO * (work - self.lead_work);
        self.lead_work = work;
        self.hear(next);
        if self.report.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Counts the solutions that one thread visits.
pub(super) struct Counter<'a> {
    total: &'a Mutex<Total>,
    limit: Option<u64>,
    pub helpers: Option<&'a Mutex<Helpers>>,
    /// This thread's solutions, and those of them that are in the total.
    found: u64,
    reported: u64,
    /// These go into the total at the end. There are no frequencies unless it wants them.
    by_option: Vec<u64>,
    /// The options that it has added to them since it last made the walk pause.
    tallied: usize,
    bitsliced: Bitsliced,
    fraction_left: f64,
}

impl<'a> Counter<'a> {
    pub(super) fn new(total: &'a Mutex<Total>, limit: Option<u64>) -> Self {
        let by_option = vec![0; lock(total).tally.by_option.len()];
        Self {
            total,
            limit,
            helpers: None,
            found: 0,
            reported: 0,
            by_option,
            tallied: 0,
            bitsliced: Bitsliced::default(),
            fraction_left: 1.0,
        }
    }

    pub(super) fn found(&self) -> u64 {
        self.found
    }
}

impl Visitor<Auto> for Counter<'_> {
    #[inline]
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.found += 1;
        if !self.by_option.is_empty() {
            for &option in tree.chosen() {
                self.by_option[option as usize] += 1;
            }
            self.tallied += tree.chosen().len();
            if self.tallied >= TALLIES_AT_ONCE {
                self.tallied = 0;
                return ControlFlow::Break(());
            }
        }
        match self.limit {
            Some(limit) if self.found >= limit => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    /// A bitsliced count does not tell which options its solutions have.
    #[inline]
    fn enter(&mut self, tree: &mut Auto, _tried: &[u32]) -> bool {
        let counted = if self.by_option.is_empty() { tree.count_at_once() } else { None };
        self.found += counted.unwrap_or(0);
        counted.is_none()
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let count = &mut lock(self.total).tally.count;
        *count += &Count::from(self.found - self.reported);
        self.reported = self.found;
        match self.limit {
            Some(limit) if count.reaches(limit) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn survey(&mut self, fraction_left: impl FnOnce() -> f64) {
        if self.helpers.is_some() {
            self.fraction_left = fraction_left();
        }
    }

    fn between_slices(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.bitsliced = Bitsliced { work: tree.bitsliced_work(), nodes: tree.bitsliced_nodes() };
        let is_counted = self.fraction_left == 0.0 && self.found > 0;
        let is_over = is_counted || self.limit.is_some_and(|limit| self.found >= limit);
        match self.helpers {
            Some(helpers) if !is_over => {
                lock(helpers).catch_up(tree.work(), self.fraction_left, self.found)
            }
            _ => ControlFlow::Continue(()),
        }
    }

    /// More threads on a search that a sweep is about to overtake would only burn fuel.
    fn shares_work(&self) -> bool {
        self.helpers.is_none_or(|helpers| !lock(helpers).are_favored)
    }
}

impl Drop for Counter<'_> {
    fn drop(&mut self) {
        let Total { tally, bitsliced } = &mut *lock(self.total);
        for (sum, &own) in tally.by_option.iter_mut().zip(&self.by_option) {
            *sum += &own.into();
        }
        bitsliced.work += self.bitsliced.work;
        bitsliced.nodes += self.bitsliced.nodes;
    }
}
