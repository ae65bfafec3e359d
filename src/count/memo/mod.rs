//! Remembers the counts of sub-problems, which many paths of a search can lead to.

mod key;
mod policy;
mod store;

use std::sync::Arc;

use super::Count;
use crate::engine::{Auto, Scope, Tree};
use crate::problem::Model;
use key::KeyMaker;
use policy::{Ledger, Policy};
use store::{Known, Store};

/// The work of a look-up and an insertion, which mostly miss the cache.
const TABLE_WORK: u64 = 60;

pub(super) struct Memo {
    model: Arc<Model>,
    /// Made at the first branching node, which a large problem may never have.
    key_maker: Option<KeyMaker>,
    store: Store,
    policy: Policy,
    forbidden: Vec<u32>,
    /// The open nodes whose counts are to be stored, and their keys end to end.
    pending: Vec<Pending>,
    keys: Vec<u64>,
    depth: usize,
    /// The bytes that this memo may take.
    pub cap: usize,
    work: u64,
}

struct Pending {
    depth: usize,
    key_start: usize,
    /// The solutions so far, and the worth of the hits among them.
    below: Known,
    tree_work_before: u64,
    look_up_work: u64,
}

impl Memo {
    pub(super) fn new(model: &Arc<Model>, cap: usize) -> Self {
        Self {
            model: Arc::clone(model),
            key_maker: None,
            store: Store::new(),
            policy: Policy::new(),
            forbidden: Vec::new(),
            pending: Vec::new(),
            keys: Vec::new(),
            depth: 0,
            cap,
            work: 0,
        }
    }

    pub(super) fn start(&mut self, scope: &Scope) {
        self.forbidden.clone_from(&scope.forbidden);
        self.pending.clear();
        self.keys.clear();
        self.depth = 0;
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Whether the memo wants to see every node.
    pub(super) fn is_keen(&self) -> bool {
        self.policy.is_keen()
    }

    /// How many times faster the memo made the search when it was last tried in full.
    pub(super) fn gain(&self) -> f64 {
        self.policy.gain()
    }

    /// Gives the count of the node just opened, or else enters it until [`leave`](Self::leave).
    pub(super) fn enter(&mut self, tree: &mut Auto, tried: &[u32]) -> Option<Count> {
        let ledger = Ledger { spent: tree.work() + self.work, worth: tree.work() as f64 };
        self.policy.review(ledger, tree.counts_at_once());
        tree.set_steady(self.policy.is_keen());

        if self.policy.consults_at(self.depth) && size_of_val(&self.keys[..]) < self.cap / 16 {
            let key_start = self.keys.len();
            let key_maker = self.key_maker.get_or_insert_with(|| KeyMaker::new(&self.model));
            let key_work = key_maker.write(tree.chosen(), &self.forbidden, tried, &mut self.keys);
            let look_up_work = TABLE_WORK + key_work;
            self.work += look_up_work;
            if let Some(known) = self.store.get(&self.keys[key_start..], self.cap) {
                self.keys.truncate(key_start);
                self.policy.note_hit(known.worth);
                if let Some(parent) = self.pending.last_mut() {
                    parent.below.worth += known.worth;
                }
                return Some(known.solutions);
            }
            self.pending.push(Pending {
                depth: self.depth,
                key_start,
                below: Known::default(),
                tree_work_before: tree.work(),
                look_up_work,
            });
        }
        self.depth += 1;
        None
    }

    /// Notes solutions under the innermost entered node.
    #[inline]
    pub(super) fn add(&mut self, solutions: &Count) {
        if let Some(node) = self.pending.last_mut() {
            node.below.solutions += solutions;
        }
    }

    /// A node that was partly given away has only part of its count, and is not stored.
    pub(super) fn leave(&mut self, tree: &Auto, whole: bool) {
        self.depth -= 1;
        let Some(mut node) = self.pending.pop_if(|node| node.depth == self.depth) else {
            return;
        };
        if let Some(parent) = self.pending.last_mut() {
            parent.below.solutions += &node.below.solutions;
            parent.below.worth += node.below.worth;
        }
        let work = tree.work() - node.tree_work_before;
        self.policy.note_subtree(node.depth, work, node.look_up_work);
        if whole {
            node.below.worth += work as f64;
            self.store.insert(&self.keys[node.key_start..], node.below, self.cap);
        }
        self.keys.truncate(node.key_start);
    }
}
