//! The states that wait for one step, each with a number of any size.
//!
//! The cells lie in the order of their arrival, so a step reads them straight through, and states
//! with a like past stay near each other. A separate index finds a state again. It is not a
//! library's table because a sweep gains much from touching a batch of slots before it needs them.

use super::key::Key;
use crate::count::limbs;
use crate::count::memory::{Full, MemoryBudget};

const MIN_SLOTS: usize = 8;
/// A slot has 32 bits, and a few of them must be left for its tag.
const MAX_SLOTS: usize = 1 << 29;
/// Making an index anew pauses after clearing or filling this many slots.
const SLOTS_AT_ONCE: usize = if cfg!(test) { 1 << 6 } else { 1 << 20 };
/// To reach its expected size at once, an index may grow by this factor beyond doubling, if that
/// takes less than this part of the memory that is left.
const MAX_LEAP: usize = 16;

#[derive(Default)]
pub(super) struct Layer<const W: usize> {
    /// Each is a key and then `limbs` words.
    cells: Vec<u64>,
    limbs: usize,
    len: usize,
    /// Open addressing, at most half full. A slot has a cell's number from 1 in the bits that would
    /// address a slot, and in the others a *tag*: more bits of the hash. An empty slot is 0.
    slots: Vec<u32>,
    /// The length that `slots` has, or will have when it is made.
    slot_count: usize,
    /// The cells that have been entered in an index that is being made anew.
    reindexed: usize,
    /// The states that the last finished index has room for.
    max_len: usize,
}

/// A state with its hash.
#[derive(Clone, Copy)]
pub(super) struct Hashed<const W: usize> {
    key: Key<W>,
    pub hash: u64,
}

impl<const W: usize> Hashed<W> {
    #[inline]
    pub(super) fn new(key: Key<W>) -> Self {
        let fold = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        // Any large odd factors with well-mixed bits would do.
        let mixed = key.0.iter().fold(0, |hash, &word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15));
        Self { key, hash: fold(mixed, 0xd6e8_feb8_6659_fd93) }
    }
}

impl<const W: usize> Layer<W> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The words in each state's number.
    pub(super) fn limbs(&self) -> usize {
        self.limbs
    }

    /// The memory of the index, and of all the cells that it has room for.
    pub(super) fn bytes(&self) -> usize {
        Self::bytes_with(self.slot_count, self.limbs)
    }

    fn bytes_with(slots: usize, limbs: usize) -> usize {
        let cells = slots / 2;
        slots * size_of::<u32>() + cells * (W + limbs) * size_of::<u64>()
    }

    /// The words in a cell.
    #[inline]
    fn stride(&self) -> usize {
        W + self.limbs
    }

    #[inline]
    pub(super) fn key(&self, cell: usize) -> Key<W> {
        Key(*self.cells[cell * self.stride()..].first_chunk().expect("a cell has a key"))
    }

    #[inline]
    pub(super) fn number(&self, cell: usize) -> &[u64] {
        &self.cells[cell * self.stride() + W..][..self.limbs]
    }

    #[inline]
    fn number_mut(&mut self, cell: usize) -> &mut [u64] {
        let start = cell * self.stride() + W;
        &mut self.cells[start..][..self.limbs]
    }

    /// The bits that address a slot. With no slots yet, that is all of them.
    #[inline]
    fn slot_mask(&self) -> usize {
        self.slots.len().wrapping_sub(1)
    }

    /// The slot at which the search for a state begins.
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.slot_mask()
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !(self.slot_mask() as u32)
    }

    /// Brings a state's slot into the cache, and returns something for the caller to keep alive.
    #[inline]
    pub(super) fn touch_slot(&self, hash: u64) -> u32 {
        self.slots.get(self.home(hash)).copied().unwrap_or(0)
    }

    /// The same for the cell that its slot names, if the tag agrees.
    #[inline]
    pub(super) fn touch_cell(&self, hash: u64) -> u64 {
        let untagged = (self.touch_slot(hash) ^ self.tag(hash)) as usize;
        let cell = if untagged < self.slots.len() { untagged.saturating_sub(1) } else { 0 };
        self.cells.get(cell * self.stride()).copied().unwrap_or(0)
    }

    /// Whether another state can be inserted now.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.len < self.max_len
    }

    /// Adds to a state's number. The layer must have room.
    #[inline]
    pub(super) fn add(
        &mut self,
        state: Hashed<W>,
        number: &[u64],
        budget: &mut MemoryBudget,
    ) -> Result<(), Full> {
        if number.len() > self.limbs {
            self.widen(number.len(), budget)?;
        }
        let (cell, is_new) = self.find_or_insert(state, number);
        if is_new {
            return Ok(());
        }
        let has_carry = limbs::add(self.number_mut(cell), number);
        if has_carry {
            self.widen(self.limbs + 1, budget)?;
            *self.number_mut(cell).last_mut().expect("it was widened") = 1;
        }
        Ok(())
    }

    /// Returns the state's cell, and whether it is new. If so it gets `number`, which must fit.
    /// The layer must have room.
    #[inline]
    pub(super) fn find_or_insert(&mut self, state: Hashed<W>, number: &[u64]) -> (usize, bool) {
        debug_assert!(self.has_room());
        let mask = self.slot_mask();
        let tag = self.tag(state.hash);
        let mut slot = self.home(state.hash);
        while self.slots[slot] != 0 {
            let untagged = (self.slots[slot] ^ tag) as usize;
            if untagged <= mask && self.key(untagged - 1) == state.key {
                return (untagged - 1, false);
            }
            slot = (slot + 1) & mask;
        }
        self.len += 1;
        self.slots[slot] = tag | self.len as u32;
        self.cells.extend(state.key.0);
        for limb in 0..self.limbs {
            self.cells.push(number.get(limb).copied().unwrap_or(0));
        }
        (self.len - 1, true)
    }

    /// Works towards a larger index, and says whether it has room now. The layer is expected to
    /// grow to about `expected_len` states.
    #[cold]
    pub(super) fn make_room(
        &mut self,
        expected_len: usize,
        budget: &mut MemoryBudget,
    ) -> Result<bool, Full> {
        if 2 * self.len >= self.slot_count {
            self.grow(expected_len, budget)?;
        }
        self.slots.resize(self.slot_count.min(self.slots.len() + SLOTS_AT_ONCE), 0);
        if self.slots.len() < self.slot_count {
            return Ok(false);
        }
        let end = self.len.min(self.reindexed + SLOTS_AT_ONCE);
        for cell in self.reindexed..end {
            let hash = Hashed::new(self.key(cell)).hash;
            let mut slot = self.home(hash);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & self.slot_mask();
            }
            self.slots[slot] = self.tag(hash) | (cell as u32 + 1);
        }
        self.reindexed = end;
        if end == self.len {
            self.max_len = self.slot_count / 2;
        }
        Ok(self.has_room())
    }

    /// Drops the index, and gets the memory for one that is at least twice as large.
    fn grow(&mut self, expected_len: usize, budget: &mut MemoryBudget) -> Result<(), Full> {
        self.limbs = self.limbs.max(1);
        let doubled = (2 * self.slot_count).max(MIN_SLOTS);
        let extra_bytes = |slots| Self::bytes_with(slots, self.limbs) - self.bytes();
        // A leap saves making the index again and again, but must not use up the memory.
        let leap = expected_len.next_power_of_two().clamp(doubled, MAX_LEAP * doubled);
        let slots = if extra_bytes(leap) < budget.left() / MAX_LEAP { leap } else { doubled };
        if slots > MAX_SLOTS {
            return Err(Full);
        }
        budget.take(extra_bytes(slots))?;
        let more_words = (slots / 2 - self.len) * self.stride();
        self.slots = Vec::new();
        self.slot_count = slots;
        self.reindexed = 0;
        budget.allocate(&mut self.cells, more_words)?;
        budget.allocate(&mut self.slots, slots)
    }

    /// Gives every state's number `limbs` words.
    #[cold]
    fn widen(&mut self, limbs: usize, budget: &mut MemoryBudget) -> Result<(), Full> {
        budget.take(Self::bytes_with(self.slot_count, limbs) - self.bytes())?;
        let old_stride = self.stride();
        let new_stride = W + limbs;
        let more_words = self.slot_count / 2 * new_stride - self.cells.len();
        budget.allocate(&mut self.cells, more_words)?;
        self.cells.resize(self.len * new_stride, 0);
        for cell in (0..self.len).rev() {
            self.cells.copy_within(cell * old_stride..(cell + 1) * old_stride, cell * new_stride);
            self.cells[cell * new_stride + old_stride..(cell + 1) * new_stride].fill(0);
        }
        self.limbs = limbs;
        Ok(())
    }

    /// Keeps about `wanted` states, so that each number stays right on average. No state can be
    /// added afterwards.
    ///
    /// A state whose number is below a threshold survives by a chance in proportion to that number,
    /// which then becomes the threshold. That is a power of 2, so it works with logarithms.
    pub(super) fn thin(
        &mut self,
        wanted: usize,
        random: &mut fastrand::Rng,
        budget: &mut MemoryBudget,
    ) -> Result<(), Full> {
        let mut logs = Vec::new();
        budget.allocate(&mut logs, self.len)?;
        logs.extend((0..self.len).map(|cell| limbs::log2(self.number(cell))));
        let chance = |log: f64, threshold: usize| (log - threshold as f64).exp2().min(1.0);
        let survivors = |threshold| logs.iter().map(|&log| chance(log, threshold)).sum::<f64>();
        // The threshold may be above every number.
        if self.limbs_needed() == self.limbs {
            self.widen(self.limbs + 1, budget)?;
        }
        let thresholds = Vec::from_iter(0..64 * self.limbs - 1);
        let threshold = thresholds.partition_point(|&low| survivors(low) > wanted as f64);
        let stride = self.stride();
        let mut kept = 0;
        for (cell, &log) in logs.iter().enumerate() {
            if random.f64() < chance(log, threshold) {
                self.cells.copy_within(cell * stride..(cell + 1) * stride, kept * stride);
                if log < threshold as f64 {
                    self.number_mut(kept).fill(0);
                    self.number_mut(kept)[threshold / 64] = 1 << (threshold % 64);
                }
                kept += 1;
            }
        }
        self.len = kept;
        Ok(())
    }

    fn limbs_needed(&self) -> usize {
        (0..self.len).map(|cell| limbs::trimmed(self.number(cell)).len()).max().unwrap_or(0)
    }
}
