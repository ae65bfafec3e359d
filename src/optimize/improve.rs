//! Looks for good solutions beside the proof, which aims too high to find any before its end.
//!
//! A search can be cancelled at any time, so this always gets a share of the work. It asks an
//! enumeration for a first solution. Then, again and again, it takes a few related options out of
//! the solution in hand, and fills the gap as well as a short bounded search can.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::branching::History;
use super::neighborhood::Neighborhoods;
use super::root::Root;
use super::tree::Bounded;
use super::{Quest, knob};
use crate::engine::{Matrix, Tree};
use crate::search::{Enumeration, Frontier, Next, Pause, Settings, Visitor, Walk};

pub(super) struct Improver<'a> {
    quest: &'a Quest<'a>,
    root: &'a Root,
    /// Tells the threads' random choices apart.
    number: u64,
    finder: Option<Box<Enumeration>>,
    climber: Option<Box<Climber<'a>>>,
    /// The proof's work at which the next stint is due.
    due_at: u64,
}

impl<'a> Improver<'a> {
    pub(super) fn new(quest: &'a Quest, root: &'a Root, number: u64) -> Self {
        Self {
            quest,
            root,
            number,
            finder: None,
            climber: None,
            due_at: quest.settings.slice * knob!("delay", 4.0) as u64,
        }
    }

    /// Does its share, now that the proof has done so much work. It breaks if there is no solution.
    pub(super) fn keep_up_with(&mut self, proof_work: u64) -> ControlFlow<()> {
        if proof_work < self.due_at {
            return ControlFlow::Continue(());
        }
        if self.climber.is_none()
            && let Some(best) = self.quest.podium.best()
        {
            self.finder = None;
            self.climber = Some(Box::new(Climber::new(
                self.quest,
                self.root,
                self.number,
                &best,
            )));
        }
        let slice = self.quest.settings.slice;
        self.due_at = proof_work + slice;
        let Some(climber) = &mut self.climber else {
            return self.find();
        };
        let work = climber.climb(slice);
        self.due_at = proof_work + (work as f32 * knob!("rest", 8.0)) as u64;
        ControlFlow::Continue(())
    }

    fn find(&mut self) -> ControlFlow<()> {
        if self.number > 0 {
            return ControlFlow::Continue(());
        }
        let Quest {
            model,
            settings,
            podium,
            ..
        } = self.quest;
        let finder = self.finder.get_or_insert_with(|| {
            let settings = Settings {
                threads: 1,
                ..(*settings).clone()
            };
            Box::new(Enumeration::new(model, settings, &self.root.scope, Some(1)))
        });
        match finder.step() {
            Next::Solution(solution) => podium.offer(solution),
            Next::NotYet => {}
            Next::Finished => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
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
    fn new(
        quest: &'a Quest,
        root: &'a Root,
        number: u64,
        start: &crate::problem::Solution,
    ) -> Self {
        let Quest {
            model, settings, ..
        } = quest;
        let history = History::new(model.option_count());
        let tree = Bounded::new(root, Matrix::new(model, settings.seed), history);
        let hand = Hand {
            quest,
            options: start.options().iter().map(|o| o.index() as u32).collect(),
            score: quest.objective.score(start.cost()),
        };
        Self {
            walk: Walk::new(tree),
            size: (hand.options.len() as f32 / 4.0).max(2.0),
            hand,
            neighborhoods: Neighborhoods::new(model, root),
            random: Rng::with_seed(settings.seed.unwrap_or(0) ^ number << 32),
        }
    }

    /// Searches one neighbourhood, and returns the work that it took.
    fn climb(&mut self, slice: u64) -> u64 {
        let (work_before, score_before) = (self.walk.tree.work(), self.hand.score);
        let scope =
            (self.neighborhoods).around(&self.hand.options, self.size as usize, &mut self.random);
        self.walk.tree.aim_at(self.hand.score.saturating_add(1));
        self.walk.start(Frontier::whole(&scope), &mut self.hand);
        let is_finished = self
            .walk
            .run(&mut self.hand, (slice as f32 * knob!("fuel", 1.0)) as u64)
            == Pause::Finished;
        self.size *= if is_finished {
            knob!("wider", 1.02)
        } else {
            knob!("narrower", 0.95)
        };
        self.size = self.size.min(self.hand.options.len() as f32).max(2.0);
        if knob!("v", 0.0) > 1.0 && self.hand.score > score_before {
            eprintln!(
                "  lns {} size {} work {}",
                self.hand.score,
                self.size,
                self.walk.tree.work() / 1000000
            );
        }
        self.walk.tree.work() - work_before + self.hand.options.len() as u64 * 20
    }
}

impl Visitor<Bounded<'_>> for Hand<'_> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        let score = self.quest.podium.consider(self.quest.model, tree.chosen());
        if score >= self.score {
            self.score = score;
            tree.chosen().clone_into(&mut self.options);
            tree.aim_at(score.saturating_add(1));
        }
        ControlFlow::Continue(())
    }
}
