//! Lists the solutions lazily.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::pool::SOLO_SLICES;
use super::relay::Relay;
use super::{Frontier, Pause, Settings, Stats, Visitor, Walk};
use crate::engine::{Auto, Scope, Tree};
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

/// Starts on the caller's thread, and hands over to a [`Relay`] if the search is long.
pub(crate) struct Enumeration {
    settings: Settings,
    walk: Walk<Auto>,
    catcher: Catcher,
    relay: Option<Relay>,
}

impl Enumeration {
    /// `_wanted` is the most solutions that will be asked for.
    pub(crate) fn new(
        model: &Arc<Model>,
        settings: Settings,
        scope: &Scope,
        _wanted: Option<u64>,
    ) -> Self {
        let mut walk = Walk::new(settings.tree(model));
        let mut catcher = Catcher {
            model: Arc::clone(model),
            caught: None,
        };
        walk.start(Frontier::whole(scope), &mut catcher);
        Self {
            settings,
            walk,
            catcher,
            relay: None,
        }
    }

    /// Works for one slice at most.
    pub(crate) fn step(&mut self) -> Next {
        if let Some(relay) = &mut self.relay {
            return relay.step();
        }
        let pause = self.walk.run(&mut self.catcher, self.settings.slice);
        let solo_work = u64::from(SOLO_SLICES) * self.settings.slice;
        if self.settings.threads > 1 && self.walk.tree.work() > solo_work {
            self.hand_over();
        }
        match (self.catcher.caught.take(), pause) {
            (Some(solution), _) => Next::Solution(solution),
            (None, Pause::Finished) => Next::Finished,
            (None, _) => Next::NotYet,
        }
    }

    fn hand_over(&mut self) {
        let left = self.walk.frontier();
        self.relay = left.and_then(|left| Relay::start(&self.catcher.model, &self.settings, left));
        // One try is enough, also where no thread could be had.
        self.settings.threads = 1;
    }

    /// The share of the tree that is not yet searched.
    pub(crate) fn share_left(&self) -> f64 {
        match &self.relay {
            Some(relay) => relay.share_left(),
            None => self.walk.frontier().map_or(0.0, |left| left.share()),
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats {
            engine: self.walk.tree.engine(),
            nodes: self.walk.nodes() + self.relay.as_ref().map_or(0, Relay::nodes),
        }
    }
}

/// Pauses the walk at each solution.
struct Catcher {
    model: Arc<Model>,
    caught: Option<Solution>,
}

impl Visitor<Auto> for Catcher {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        self.caught = Some(Solution::new(&self.model, tree.chosen()));
        ControlFlow::Break(())
    }
}
