//! What a search did, method by method.

use std::fmt;

use super::{Method, MethodId};
use crate::engine::Engine;

/// What a search did. The figures repeat on one thread, but may differ between releases.
///
/// It prints a line for each method that ran, in no fixed form.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    engine: Engine,
    finisher: Option<MethodId>,
    rows: [MethodRow; MethodId::ALL.len()],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct MethodRow {
    work: u64,
    nodes: u64,
}

impl Stats {
    /// The engine that gave the answer. It is [`Engine::Auto`] if there was nothing left to search,
    /// or the answer came from a method that needs no engine.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The nodes that all methods visited.
    pub fn nodes(&self) -> u64 {
        self.rows.iter().map(|row| row.nodes).sum()
    }

    pub(crate) fn add(&mut self, method: MethodId, work: u64, nodes: u64) {
        let row = &mut self.rows[method as usize];
        row.work += work;
        row.nodes += nodes;
    }

    /// Adds a method's row, and those of the searches that are nested in it.
    pub(crate) fn add_method<T>(&mut self, id: MethodId, method: &dyn Method<T>) {
        let nested = method.nested().unwrap_or_default();
        let own_work = method.work().saturating_sub(nested.work());
        self.add(id, own_work, method.nodes());
        self.add_rows(&nested);
    }

    /// Names a method as the one that gave the answer, or else the one nested in it that did.
    pub(crate) fn finish_by<T>(&mut self, id: MethodId, method: &dyn Method<T>) {
        let inner = method.nested().and_then(|nested| nested.finisher);
        self.finish(inner.unwrap_or(id), method.engine());
    }

    /// Takes in the rows of another part of the search.
    pub(crate) fn add_rows(&mut self, other: &Self) {
        for (&method, row) in MethodId::ALL.iter().zip(other.rows) {
            self.add(method, row.work, row.nodes);
        }
    }

    /// Takes in the rows of another part of the search, and its finisher if it has one.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.add_rows(other);
        if let Some(method) = other.finisher {
            self.finish(method, other.engine);
        }
    }

    /// Names the method that gave the answer.
    pub(crate) fn finish(&mut self, method: MethodId, engine: Engine) {
        self.finisher = Some(method);
        self.engine = engine;
    }

    /// Names the engine of a search that no method has finished.
    pub(crate) fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
    }

    /// The same figures for a search that was stopped. A method may have finished a part of it, but
    /// none gave the answer.
    pub(crate) fn stopped(self) -> Self {
        Self { finisher: None, ..self }
    }

    pub(crate) fn finisher(&self) -> Option<MethodId> {
        self.finisher
    }

    /// The work of all methods.
    pub(crate) fn work(&self) -> u64 {
        self.rows.iter().map(|row| row.work).sum()
    }

    pub(crate) fn work_of(&self, method: MethodId) -> u64 {
        self.rows[method as usize].work
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<18}{:>16}{:>14}", "method", "work", "nodes")?;
        for (&method, row) in MethodId::ALL.iter().zip(self.rows) {
            let has_finished = self.finisher == Some(method);
            if row != MethodRow::default() || has_finished {
                write!(f, "\n{:<18}{:>16}{:>14}", method.name(), row.work, row.nodes)?;
            }
            match self.engine {
                Engine::Auto if has_finished => write!(f, "  finished")?,
                engine if has_finished => write!(f, "  finished, on {engine}")?,
                _ => {}
            }
        }
        Ok(())
    }
}
