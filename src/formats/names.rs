//! Many short strings in one allocation, and a way to look them up.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Strings numbered from 0.
#[derive(Default)]
pub(super) struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(super) fn push(&mut self, text: &str) {
        self.all.push_str(text);
        self.ends.push(self.all.len());
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.all[start..end])
    }
}

/// Distinct strings, numbered in the order they first came.
#[derive(Default)]
pub(super) struct Names {
    pub(super) texts: Texts,
    /// Each name's number and half of its hash, so that growing the table reads no name again.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

fn widen(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl Names {
    pub(super) fn find(&self, name: &str) -> Option<u32> {
        let half = self.hasher.hash_one(name) as u32;
        let is_it = |&(number, _): &(u32, u32)| self.texts.get(number as usize) == Some(name);
        Some(self.table.find(widen(half), is_it)?.0)
    }

    /// The name's number, and whether it is new.
    pub(super) fn intern(&mut self, name: &str) -> (u32, bool) {
        let half = self.hasher.hash_one(name) as u32;
        let is_it = |&(number, _): &(u32, u32)| self.texts.get(number as usize) == Some(name);
        match self.table.entry(widen(half), is_it, |entry| widen(entry.1)) {
            Entry::Occupied(entry) => (entry.get().0, false),
            Entry::Vacant(entry) => {
                let number = self.texts.len() as u32;
                entry.insert((number, half));
                self.texts.push(name);
                (number, true)
            }
        }
    }
}
