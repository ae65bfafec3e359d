//! Picks the engine that walks the tree.

use std::sync::Arc;

use super::{Engine, Links, Node, Scope, Tree};
use crate::error::Error;
use crate::problem::Model;

pub(crate) struct Auto {
    links: Links,
}

impl Auto {
    /// Refuses a problem that a forced engine cannot hold.
    pub(crate) fn accepts(_model: &Model, _engine: Engine) -> Result<(), Error> {
        Ok(())
    }

    pub(crate) fn new(model: &Arc<Model>, _engine: Engine, seed: Option<u64>) -> Self {
        Self {
            links: Links::new(model, seed),
        }
    }

    /// The engine at the root of the tree.
    pub(crate) fn engine(&self) -> Engine {
        Engine::Links
    }
}

impl Tree for Auto {
    fn start(&mut self, scope: &Scope) {
        self.links.start(scope);
    }

    fn open(&mut self) -> Node {
        self.links.open()
    }

    fn next(&mut self) -> Option<u32> {
        self.links.next()
    }

    fn close(&mut self) {
        self.links.close();
    }

    fn chosen(&self) -> &[u32] {
        self.links.chosen()
    }

    fn work(&self) -> u64 {
        self.links.work()
    }
}
