//! Lists the solutions by walking the search tree.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::pool::SOLO_SLICES;
use super::relay::Relay;
use super::{Frontier, Next, Pause, Settings, Stats, Visitor, Walk};
use crate::engine::{Auto, Scope, Tree};
use crate::problem::{Model, Solution};

/// Starts on the caller's thread, and hands over to a [`Relay`] if the search is long.
pub(super) struct Plain {
    settings: Settings,
    walk: Walk<Auto>,
    catcher: Catcher,
    relay: Option<Relay>,
    /// The work of one of the relay's threads.
    relayed_work: u64,
}

impl Plain {
    pub(super) fn new(model: &Arc<Model>, settings: Settings, scope: &Scope) -> Self {
        let mut walk = Walk::new(settings.tree(model));
        let mut catcher = Catcher { model: Arc::clone(model), caught: None };
        walk.start(Frontier::whole(scope), &mut catcher);
        Self { settings, walk, catcher, relay: None, relayed_work: 0 }
    }

    /// Works for one slice at most.
    pub(super) fn step(&mut self) -> Next {
        if let Some(relay) = &mut self.relay {
            let next = relay.step();
            if matches!(next, Next::NotYet) {
                self.relayed_work += self.settings.slice.div_ceil(self.settings.threads as u64);
            }
            return next;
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
        if self.relay.is_none() {
            // No thread could be had, and one try is enough.
            self.settings.threads = 1;
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.walk.tree.work() + self.relayed_work
    }

    /// The share of the tree that is not yet searched.
    pub(super) fn share_left(&self) -> f64 {
        match &self.relay {
            Some(relay) => relay.share_left(),
            None => self.walk.frontier().map_or(0.0, |left| left.share()),
        }
    }

    pub(super) fn stats(&self) -> Stats {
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
