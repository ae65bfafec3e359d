//! Many short strings in one allocation, and a way to look them up.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

/// Strings numbered from 0.
#[derive(Clone, Debug, Default)]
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

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|index| self.get(index))
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        Some(&self.all[start..end])
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut this = Self::default();
        for text in texts {
            this.push(text.as_ref());
        }
        this
    }
}

/// Distinct strings, numbered in the order they first came.
///
/// Most names are short. Those are their own keys, which saves an allocation for each and a cache
/// miss for each use.
#[derive(Default)]
pub(super) struct Names {
    pub(super) texts: Texts,
    short: HashMap<u64, u32, Neighbourly>,
    long: HashMap<Box<str>, u32, RandomState>,
}

/// The bytes of a short name as one number, with the last byte lowest.
fn pack(name: &str) -> Option<u64> {
    // A NUL in front would be lost, so that two names would pack alike.
    if name.len() > size_of::<u64>() || name.starts_with('\0') {
        return None;
    }
    Some(name.bytes().fold(0, |packed, byte| packed << u8::BITS | u64::from(byte)))
}

impl Names {
    pub(super) fn find(&self, name: &str) -> Option<u32> {
        match pack(name) {
            Some(packed) => self.short.get(&packed).copied(),
            None => self.long.get(name).copied(),
        }
    }

    /// Numbers a name that has not come before.
    pub(super) fn add(&mut self, name: &str) -> u32 {
        let number = self.texts.len() as u32;
        self.texts.push(name);
        match pack(name) {
            Some(packed) => self.short.insert(packed, number),
            None => self.long.insert(name.into(), number),
        };
        number
    }

    /// Frees the tables.
    pub(super) fn into_texts(self) -> Texts {
        self.texts
    }

    pub(super) fn find_or_add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add(name))
    }
}

/// Hashes packed names that differ only in their last byte to slots side by side.
///
/// Files tend to use `v120` to `v129` together, and a table of a million names is far larger than
/// any cache.
#[derive(Clone, Default)]
struct Neighbourly {
    stems: RandomState,
    hash: u64,
}

impl BuildHasher for Neighbourly {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        self.clone()
    }
}

impl Hasher for Neighbourly {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only packed names are hashed");
    }

    fn write_u64(&mut self, packed: u64) {
        // The table takes its slot from the low bits, and tells neighbours apart by the top seven.
        const TAG_SHIFT: u32 = u64::BITS - 7;
        let stem = packed >> u8::BITS;
        let last_byte = packed & 0xFF;
        self.hash = self.stems.hash_one(stem).wrapping_add(last_byte << TAG_SHIFT | last_byte);
    }

    fn finish(&self) -> u64 {
        self.hash
    }
}
