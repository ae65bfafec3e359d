//! Large neighbourhood search: again and again, it takes a few related options out of the solution
//! in hand, and fills the gap as well as a short bounded search can.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::neighborhood::Neighborhoods;
use crate::engine::{Matrix, Tree};
use crate::optimize::branching::Pseudocosts;
use crate::optimize::context::Context;
use crate::optimize::subsolve::SubsolvePolicy;
use crate::optimize::tree::{Bounded, BoundedTree};
use crate::relax::Root;
use crate::search::{Frontier, Method, Next, Pause, Visitor, Walk};

/// How a neighbourhood changes after one that was searched to its end, and after one that was not.
const WIDER: f32 = 1.02;
const NARROWER: f32 = 0.95;

pub(crate) struct Lns<'a> {
    walk: Walk<Bounded<'a>>,
    hand: Hand<'a>,
    neighborhoods: Neighborhoods<'a>,
    random: Rng,
    /// How many options the next neighbourhood takes out.
    size: f32,
    work: u64,
}

/// The solution to work from. Each thread has its own.
struct Hand<'a> {
    context: &'a Context<'a>,
    options: Vec<u32>,
    score: i64,
}

impl<'a> Lns<'a> {
    pub(crate) fn new(
        context: &'a Context,
        root: &'a Root,
        subsolves: Option<SubsolvePolicy>,
        thread: u64,
    ) -> Self {
        let Context { model, settings, .. } = context;
        let matrix = Matrix::new(model, settings.seed);
        Self {
            walk: Walk::new(Bounded::new(root, matrix, Pseudocosts::new(model), subsolves)),
            hand: Hand { context, options: Vec::new(), score: i64::MIN },
            neighborhoods: Neighborhoods::new(model, root),
            random: Rng::with_seed(settings.seed.unwrap_or(0) ^ thread << 32),
            size: 0.0,
            work: 0,
        }
    }
}

impl Method<()> for Lns<'_> {
    /// Searches one neighbourhood.
    fn run(&mut self, fuel: u64) -> Next<()> {
        let Self { walk, hand, size, .. } = self;
        if hand.options.is_empty() {
            let Some(best) = hand.context.incumbents.best() else {
                self.work += fuel / 8;
                return Next::NotYet;
            };
            hand.consider(&Vec::from_iter(best.options().iter().map(|o| o.index() as u32)));
            *size = (hand.options.len() as f32 / 4.0).clamp(2.0, 256.0);
        }
        let scope = self.neighborhoods.around(&hand.options, *size as usize, &mut self.random);
        walk.tree.aim_at(hand.score.saturating_add(1));
        walk.start(Frontier::whole(&scope));
        let change = if walk.run(hand, fuel) == Pause::Finished { WIDER } else { NARROWER };
        *size = (*size * change).min(hand.options.len() as f32).max(2.0);
        self.work += hand.options.len() as u64 * 100;
        Next::NotYet
    }

    fn work(&self) -> u64 {
        self.work + self.walk.tree.work()
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes()
    }
}

impl Hand<'_> {
    /// Takes up a solution if it is better, and returns the least score that would be better still.
    fn consider(&mut self, chosen: &[u32]) -> i64 {
        let score = self.context.incumbents.consider(self.context.model, chosen);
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
        !tree.subsolve(|chosen| self.consider(chosen))
    }
}
