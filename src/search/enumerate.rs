//! Lists the solutions lazily: by plain search, by learning, or by both in a race.
//!
//! Each side would list every solution by itself, so the list ends when either has finished. A
//! solution is given when the first side finds it, and kept until the other does.

use std::sync::Arc;

use foldhash::HashMap;

use super::plain::Plain;
use super::race::{Race, Side};
use super::{Settings, Stats};
use crate::engine::{Engine, Learned, Learner, Scope};
use crate::problem::{Model, Solution};

/// Up to this many solutions are better listed than counted, since listing can learn.
pub(crate) const FEW: u64 = 16;

/// What one step of an enumeration brought.
#[derive(Debug)]
pub(crate) enum Next {
    Solution(Solution),
    /// A slice of work passed without a solution.
    NotYet,
    Finished,
}

pub(crate) struct Enumeration {
    model: Arc<Model>,
    settings: Settings,
    scope: Scope,
    /// Each side is set up for its first turn, so an easy problem pays for only one.
    plain: Option<Box<Plain>>,
    learner: Option<Box<Learner>>,
    /// `None` once only one side runs.
    race: Option<Race>,
    /// The side that had the last turn.
    side: Side,
    /// The side that found the last solution or the end.
    answerer: Option<Side>,
    /// The solutions that only this side has found, and that the other still may.
    given: HashMap<Solution, Side>,
    /// How many more solutions may be asked for.
    wanted: u64,
    /// The nodes of a side that has left the race.
    retired_nodes: u64,
    /// The work of plain search and of learning.
    work: [u64; 2],
}

impl Enumeration {
    /// `wanted` is the most solutions that will be asked for.
    pub(crate) fn new(
        model: &Arc<Model>,
        settings: Settings,
        scope: &Scope,
        wanted: Option<u64>,
    ) -> Self {
        let (side, race) = match settings.engine {
            Engine::Learn => (Side::Learn, None),
            Engine::Auto if Learner::can_hold(model) => {
                (Side::Plain, Some(Race::new(model, &settings, wanted)))
            }
            _ => (Side::Plain, None),
        };
        Self {
            model: Arc::clone(model),
            settings,
            scope: scope.clone(),
            plain: None,
            learner: None,
            race,
            side,
            answerer: None,
            given: HashMap::default(),
            wanted: wanted.unwrap_or(u64::MAX),
            retired_nodes: 0,
            work: [0; 2],
        }
    }

    /// Works for one slice at most.
    pub(crate) fn step(&mut self) -> Next {
        if let Some(race) = &mut self.race {
            let plain = self.plain.as_ref();
            self.side = race.whose_turn(|| plain.map_or(1.0, |plain| plain.share_left()));
        }
        let (next, work) = match self.side {
            Side::Plain => self.step_plain(),
            Side::Learn => self.step_learner(),
        };
        self.work[self.side as usize] = work;
        if let Some(race) = &mut self.race {
            race.note(self.side, work, &next);
        }
        if let Next::Solution(solution) = &next
            && !self.is_new(solution)
        {
            return Next::NotYet;
        }
        if !matches!(next, Next::NotYet) {
            self.answerer = Some(self.side);
        }
        if let Some(winner) = self.race.as_ref().and_then(Race::winner) {
            self.go_on_with(winner);
        }
        next
    }

    /// Also returns all the work that the side has done, as does `step_learner`.
    fn step_plain(&mut self) -> (Next, u64) {
        let start = || Box::new(Plain::new(&self.model, self.settings.clone(), &self.scope));
        let plain = self.plain.get_or_insert_with(start);
        (plain.step(), plain.work())
    }

    fn step_learner(&mut self) -> (Next, u64) {
        let start = || Box::new(Learner::new(&self.model, &self.scope, self.settings.seed));
        let learner = self.learner.get_or_insert_with(start);
        let next = match learner.run(self.settings.slice) {
            Learned::Solution(chosen) => Next::Solution(Solution::new(&self.model, &chosen)),
            Learned::OutOfFuel => Next::NotYet,
            Learned::Finished => Next::Finished,
        };
        (next, learner.work())
    }

    /// Whether the other side has not given this solution already.
    fn is_new(&mut self, solution: &Solution) -> bool {
        if !self.given.is_empty() && self.given.remove(solution).is_some() {
            return false;
        }
        self.wanted = self.wanted.saturating_sub(1);
        if self.race.is_some() && self.wanted > 0 {
            self.given.insert(solution.clone(), self.side);
        }
        true
    }

    fn go_on_with(&mut self, winner: Side) {
        let nodes = self.stats().nodes;
        match winner {
            Side::Plain => self.learner = None,
            Side::Learn => self.plain = None,
        }
        self.retired_nodes = nodes - self.stats().nodes;
        self.given.retain(|_, finder| *finder != winner);
        (self.side, self.race) = (winner, None);
    }

    /// The share of the tree that is not yet searched. Learning alone cannot tell.
    pub(crate) fn share_left(&self) -> f64 {
        self.plain.as_ref().map_or(1.0, |plain| plain.share_left())
    }

    pub(crate) fn work(&self) -> u64 {
        self.work.iter().sum()
    }

    pub(crate) fn stats(&self) -> Stats {
        let plain = self.plain.as_ref().map(|plain| plain.stats());
        let plain = plain.unwrap_or_default();
        let learned = self.learner.as_ref().map_or(0, |learner| learner.nodes());
        let engine = match self.answerer.unwrap_or(self.side) {
            Side::Plain => plain.engine,
            Side::Learn => Engine::Learn,
        };
        let nodes = self.retired_nodes + plain.nodes + learned;
        Stats { engine, nodes }
    }
}
