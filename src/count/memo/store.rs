//! Holds sub-results under their exact keys, within a cap on memory.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use typed_arena::Arena;

use crate::count::Count;

/// A table that grows stops the search while it moves. Many small ones keep each stop short.
const SHARDS: usize = 32;
/// A table is between 7/16 and 7/8 full, and has a control byte for each slot.
const BYTES_PER_ENTRY: usize = (size_of::<Entry<'_>>() + 1) * 16 / 7;

#[derive(Clone, Debug, Default)]
pub(super) struct Known {
    pub solutions: Count,
    /// The work that the subtree would take with no memo.
    pub worth: f64,
}

struct Entry<'keys> {
    hash: u64,
    key: &'keys [u64],
    known: Known,
}

type Shards<'keys> = [HashTable<Entry<'keys>>; SHARDS];

self_cell::self_cell!(
    /// Keys vary in length, are written once and are freed together, which is what an arena is for.
    struct Generation {
        owner: Arena<u64>,
        #[covariant]
        dependent: Shards,
    }
);

/// When the young generation fills half of the cap, it replaces the old one. What is used again
/// meanwhile is copied forward, so only what has lain idle is lost.
pub(super) struct Store {
    hasher: foldhash::fast::FixedState,
    young: Generation,
    young_bytes: usize,
    old: Option<Generation>,
}

impl Generation {
    fn empty() -> Self {
        Self::new(Arena::new(), |_| Shards::default())
    }

    fn get(&self, hash: u64, key: &[u64]) -> Option<&Known> {
        let found = self.borrow_dependent()[shard(hash)]
            .find(hash, |entry| entry.hash == hash && entry.key == key);
        found.map(|entry| &entry.known)
    }
}

/// A table uses the lowest and the highest bits of a hash, so shards go by the middle ones.
fn shard(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl Store {
    pub(super) fn new() -> Self {
        Self {
            hasher: foldhash::fast::FixedState::default(),
            young: Generation::empty(),
            young_bytes: 0,
            old: None,
        }
    }

    pub(super) fn get(&mut self, key: &[u64], cap: usize) -> Option<Known> {
        let hash = self.hasher.hash_one(key);
        if let Some(known) = self.young.get(hash, key) {
            return Some(known.clone());
        }
        let known = self.old.as_ref()?.get(hash, key)?.clone();
        self.insert(key, known.clone(), cap);
        Some(known)
    }

    pub(super) fn insert(&mut self, key: &[u64], known: Known, cap: usize) {
        let bytes = size_of_val(key) + BYTES_PER_ENTRY + known.solutions.heap_bytes();
        if bytes > cap / 2 {
            return;
        }
        if self.young_bytes + bytes > cap / 2 {
            self.old = Some(std::mem::replace(&mut self.young, Generation::empty()));
            self.young_bytes = 0;
        }
        self.young_bytes += bytes;
        let hash = self.hasher.hash_one(key);
        self.young.with_dependent_mut(|keys, shards| {
            let key = &*keys.alloc_extend(key.iter().copied());
            shards[shard(hash)].insert_unique(hash, Entry { hash, key, known }, |entry| entry.hash);
        });
    }
}
