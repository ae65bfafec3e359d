//! Looks for good solutions beside the proof, which aims too high to find any before its end.
//!
//! A search can be cancelled at any time, so this always gets a share of the work. It starts with a
//! dive that follows the prices. Then, again and again, it takes a few related options out of the
//! solution in hand, and fills the gap as well as a short bounded search can.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::Quest;
use super::branching::History;
use super::neighborhood::Neighborhoods;
use super::root::Root;
use super::tree::Bounded;
use crate::engine::{Learned, Learner, Matrix, Tree};
use crate::problem::Solution;
use crate::search::{Frontier, Pause, Visitor, Walk};

/// The slices that pass before the dive, and before the climb. Most proofs end sooner.
const DIVE_DELAY: u64 = 5;
const DELAY: u64 = 25;
/// The proof's work for each unit of the improver's.
const REST: u64 = 8;
/// How a neighbourhood changes after one that was searched to its end, and after one that was not.
const WIDER: f32 = 1.02;
const NARROWER: f32 = 0.95;

pub(super) struct Improver<'a> {
    quest: &'a Quest<'a>,
    root: &'a Root,
    /// Tells the threads' random choices apart.
    number: u64,
    /// The proof's work at which the dive is due. Only the first thread makes one.
    dive_at: Option<u64>,
    climber: Option<Box<Climber<'a>>>,
    /// The proof's work at which the next stint is due.
    due_at: u64,
}

impl<'a> Improver<'a> {
    pub(super) fn new(quest: &'a Quest, root: &'a Root, number: u64) -> Self {
        let dive_at = (number == 0).then_some(quest.settings.slice * DIVE_DELAY);
        let due_at = quest.settings.slice * DELAY;
        Self { quest, root, number, dive_at, climber: None, due_at }
    }

    /// Does its share, now that the proof has done so much work.
    pub(super) fn keep_up_with(&mut self, proof_work: u64) {
        if self.dive_at.take_if(|due_at| proof_work >= *due_at).is_some() {
            self.dive();
        }
        if proof_work < self.due_at {
            return;
        }
        if self.climber.is_none() {
            let start = |best| Box::new(Climber::new(self.quest, self.root, self.number, &best));
            self.climber = self.quest.podium.best().map(start);
        }
        if let Some(climber) = &mut self.climber {
            let work = climber.climb(self.quest.settings.slice);
            self.due_at = proof_work + work * REST;
        }
    }

    /// Takes the options that lose least, and has clause learning make them fit.
    fn dive(&self) {
        let Quest { model, settings, podium, .. } = self.quest;
        if !Learner::can_hold(model) {
            return;
        }
        let mut learner = Learner::new(model, &self.root.scope, settings.seed);
        learner.prefer_low(&self.root.losses);
        if let Learned::Solution(chosen) = learner.run(self.quest.short_while()) {
            podium.consider(model, &chosen);
        }
    }
}

struct Climber<'a> {
    walk: Walk<Bounded<'a>>,
    hand: Hand<'a>,
    neighborhoods: Neighborhoods<'a>,
    random: Rng,
    /// How many options the next neighbourhood takes out.
    size: f32,
}

/// The solution that the climber works from.
struct Hand<'a> {
    quest: &'a Quest<'a>,
    options: Vec<u32>,
    score: i64,
}

impl<'a> Climber<'a> {
    fn new(quest: &'a Quest, root: &'a Root, number: u64, start: &Solution) -> Self {
        let Quest { model, settings, .. } = quest;
        let history = History::new(model);
        let tree = Bounded::new(root, Matrix::new(model, settings.seed), history);
        let hand = Hand {
            quest,
            options: start.options().iter().map(|o| o.index() as u32).collect(),
            score: quest.objective.score(start.cost()),
        };
        Self {
            walk: Walk::new(tree),
            size: (hand.options.len() as f32 / 4.0).clamp(2.0, 256.0),
            hand,
            neighborhoods: Neighborhoods::new(model, root),
            random: Rng::with_seed(settings.seed.unwrap_or(0) ^ number << 32),
        }
    }

    /// Searches one neighbourhood, and returns the work that it took.
    fn climb(&mut self, slice: u64) -> u64 {
        let work_before = self.walk.tree.work();
        let scope =
            (self.neighborhoods).around(&self.hand.options, self.size as usize, &mut self.random);
        self.walk.tree.aim_at(self.hand.score.saturating_add(1));
        self.walk.start(Frontier::whole(&scope), &mut self.hand);
        let is_finished = self.walk.run(&mut self.hand, slice) == Pause::Finished;
        self.size *= if is_finished { WIDER } else { NARROWER };
        self.size = self.size.min(self.hand.options.len() as f32).max(2.0);
        self.walk.tree.work() - work_before + self.hand.options.len() as u64 * 100
    }
}

impl Hand<'_> {
    /// Takes up a solution if it is better, and returns the least score that would be better still.
    fn consider(&mut self, chosen: &[u32]) -> i64 {
        let score = self.quest.podium.consider(self.quest.model, chosen);
        if score > self.score {
            self.score = score;
            chosen.clone_into(&mut self.options);
        }
        self.score.saturating_add(1)
    }
}

impl Visitor<Bounded<'_>> for Hand<'_> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        tree.aim_at(self.consider(tree.chosen()));
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        !tree.sprint(self.quest.settings.slice, |chosen| self.consider(chosen))
    }
}
