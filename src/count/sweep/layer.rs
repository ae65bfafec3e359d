//! The states that wait for one step, each with a number of any size.
//!
//! The cells lie in the order of their arrival, so a step reads them straight through, and states
//! with a like past stay near each other. A separate index finds a state again. It is not a
//! library's table because a sweep gains much from touching a batch of slots before it needs them.

use super::key::Key;
use crate::count::limbs;
use crate::memory;

/// The memory would not hold it.
pub(super) struct Full;

/// The bytes that a sweep may still take.
pub(super) struct Room(pub usize);

impl Room {
    pub(super) fn take(&mut self, bytes: usize) -> Result<(), Full> {
        self.0 = self.0.checked_sub(bytes).ok_or(Full)?;
        Ok(())
    }
}

/// Making the index anew cannot pause, and would take too long with more slots.
const MAX_SLOTS: usize = 1 << 27;

#[derive(Default)]
pub(super) struct Layer<const W: usize> {
    /// Each is a key and then `limbs` words.
    cells: Vec<u64>,
    limbs: usize,
    len: usize,
    /// Open addressing, at most half full. A slot has a cell's number from 1 in the bits that would
    /// address a slot, and more bits of the hash in the others.
    slots: Vec<u32>,
}

#[inline]
pub(super) fn hash<const W: usize>(key: Key<W>) -> u64 {
    let fold = |word: u64, factor: u64| {
        let product = u128::from(word) * u128::from(factor);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed = key.0.iter().fold(0, |hash, &word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15));
    fold(mixed, 0xd6e8_feb8_6659_fd93)
}

impl<const W: usize> Layer<W> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn limbs(&self) -> usize {
        self.limbs
    }

    /// With the cells that the index has room for.
    pub(super) fn bytes(&self) -> usize {
        Self::bytes_with(self.slots.len(), self.limbs)
    }

    fn bytes_with(slots: usize, limbs: usize) -> usize {
        4 * slots + 8 * (W + limbs) * (slots / 2)
    }

    #[inline]
    pub(super) fn key(&self, cell: usize) -> Key<W> {
        Key(*self.cells[cell * (W + self.limbs)..].first_chunk().expect("a cell has a key"))
    }

    #[inline]
    pub(super) fn number(&self, cell: usize) -> &[u64] {
        &self.cells[cell * (W + self.limbs) + W..][..self.limbs]
    }

    #[inline]
    pub(super) fn number_mut(&mut self, cell: usize) -> &mut [u64] {
        &mut self.cells[cell * (W + self.limbs) + W..][..self.limbs]
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.slots.len().wrapping_sub(1)
    }

    /// Brings a state's slot into the cache, and returns something for the caller to keep alive.
    #[inline]
    pub(super) fn touch_slot(&self, hash: u64) -> u64 {
        self.slots.get(self.home(hash)).map_or(0, |&slot| slot.into())
    }

    /// The same for the cell that its slot names, if the hash agrees.
    #[inline]
    pub(super) fn touch_cell(&self, hash: u64) -> u64 {
        let cell =
            self.touch_slot(hash) as u32 ^ hash as u32 & !(self.slots.len() as u32).wrapping_sub(1);
        let cell = if (cell as usize) < self.slots.len() { cell.saturating_sub(1) } else { 0 };
        self.cells.get(cell as usize * (W + self.limbs)).copied().unwrap_or(0)
    }

    /// Adds to a state's number. `like` is the length of a layer that this one will resemble.
    #[inline]
    pub(super) fn add(
        &mut self,
        (key, hash): (Key<W>, u64),
        number: &[u64],
        like: usize,
        room: &mut Room,
    ) -> Result<(), Full> {
        if number.len() > self.limbs {
            self.widen(number.len(), room)?;
        }
        let (cell, is_new) = self.find_or_insert((key, hash), number, like, room)?;
        if !is_new && limbs::add(self.number_mut(cell), number) {
            self.widen(self.limbs + 1, room)?;
            *self.number_mut(cell).last_mut().expect("it was widened") = 1;
        }
        Ok(())
    }

    /// The state's cell, and whether it is new. If so it gets this number, which must fit.
    #[inline]
    pub(super) fn find_or_insert(
        &mut self,
        (key, hash): (Key<W>, u64),
        number: &[u64],
        like: usize,
        room: &mut Room,
    ) -> Result<(usize, bool), Full> {
        if 2 * self.len >= self.slots.len() {
            self.limbs = self.limbs.max(1);
            self.grow(like, room)?;
        }
        let mask = self.slots.len() as u32 - 1;
        let (mut at, tag) = (self.home(hash), hash as u32 & !mask);
        while self.slots[at] != 0 {
            let cell = self.slots[at] ^ tag;
            if cell <= mask && self.key(cell as usize - 1) == key {
                return Ok((cell as usize - 1, false));
            }
            at = (at + 1) & mask as usize;
        }
        self.len += 1;
        self.slots[at] = tag | self.len as u32;
        self.cells.extend(key.0);
        for limb in 0..self.limbs {
            self.cells.push(number.get(limb).copied().unwrap_or(0));
        }
        Ok((self.len - 1, true))
    }

    #[cold]
    fn grow(&mut self, like: usize, room: &mut Room) -> Result<(), Full> {
        let doubled = (2 * self.slots.len()).max(8);
        let extra = |slots| Self::bytes_with(slots, self.limbs) - self.bytes();
        // A leap saves making the index again and again, but must not use up the memory.
        let leap = like.next_power_of_two().clamp(doubled, 16 * doubled);
        let slots = if extra(leap) < room.0 / 16 { leap } else { doubled };
        room.take(if slots <= MAX_SLOTS { extra(slots) } else { usize::MAX })?;
        memory::optional(|| {
            self.cells.try_reserve_exact((slots / 2 - self.len) * (W + self.limbs))
        })
        .or(Err(Full))?;
        self.slots = Vec::new();
        memory::optional(|| self.slots.try_reserve_exact(slots)).or(Err(Full))?;
        self.slots.resize(slots, 0);
        for cell in 0..self.len {
            let hash = hash(self.key(cell));
            let mut at = self.home(hash);
            while self.slots[at] != 0 {
                at = (at + 1) & (slots - 1);
            }
            self.slots[at] = hash as u32 & !(slots as u32 - 1) | (cell as u32 + 1);
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self, limbs: usize, room: &mut Room) -> Result<(), Full> {
        room.take(Self::bytes_with(self.slots.len(), limbs) - self.bytes())?;
        let (old, new) = (W + self.limbs, W + limbs);
        let words = self.slots.len() / 2 * new;
        memory::optional(|| self.cells.try_reserve_exact(words - self.cells.len()))
            .or(Err(Full))?;
        self.cells.resize(self.len * new, 0);
        for cell in (0..self.len).rev() {
            self.cells.copy_within(cell * old..(cell + 1) * old, cell * new);
            self.cells[cell * new + old..(cell + 1) * new].fill(0);
        }
        self.limbs = limbs;
        Ok(())
    }

    /// Keeps about so many states, at random and the heavy ones first, and raises the numbers of the
    /// lucky light ones so that each number stays right on average. No state can be added afterwards.
    pub(super) fn thin(&mut self, states: usize, random: &mut fastrand::Rng) {
        let logs: Vec<f64> = (0..self.len).map(|cell| limbs::log2(self.number(cell))).collect();
        let chance = |log: f64, bar: usize| (log - bar as f64).exp2().min(1.0);
        let survivors = |bar| logs.iter().map(|&log| chance(log, bar)).sum::<f64>();
        if self.limbs_needed() == self.limbs {
            let _ = self.widen(self.limbs + 1, &mut Room(usize::MAX));
        }
        let bars = Vec::from_iter(0..64 * self.limbs - 1);
        let bar = bars.partition_point(|&bar| survivors(bar) > states as f64);
        let (stride, mut kept) = (W + self.limbs, 0);
        for (cell, &log) in logs.iter().enumerate() {
            if random.f64() < chance(log, bar) {
                self.cells.copy_within(cell * stride..(cell + 1) * stride, kept * stride);
                if log < bar as f64 {
                    self.number_mut(kept).fill(0);
                    self.number_mut(kept)[bar / 64] = 1 << (bar % 64);
                }
                kept += 1;
            }
        }
        self.len = kept;
    }

    fn limbs_needed(&self) -> usize {
        (0..self.len).map(|cell| limbs::trimmed(self.number(cell)).len()).max().unwrap_or(0)
    }
}
