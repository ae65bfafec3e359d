//! The memory of a sweep and its diagram. A search can do without them, so a lack of memory only
//! makes them give way.

use std::collections::TryReserveError;

use crate::memory;
use crate::problem::FlatLists;

/// A request for fewer bytes than this is an ordinary allocation, for which larger ones leave room.
const SMALL_REQUEST: usize = 1 << 14;
/// For each few bytes that a sweep holds, one must stay free for the methods that run beside it.
const HELD_PER_SPARE_BYTE: usize = 4;

/// The memory would not hold it.
#[derive(Debug)]
pub(crate) struct Full;

/// The bytes that a sweep holds, and the most that it may.
#[derive(Clone, Copy)]
pub(super) struct MemoryBudget {
    held: usize,
    max_bytes: usize,
}

impl MemoryBudget {
    pub(super) fn new(max_bytes: usize) -> Self {
        Self { held: 0, max_bytes }
    }

    pub(super) fn held(&self) -> usize {
        self.held
    }

    pub(super) fn left(&self) -> usize {
        self.max_bytes - self.held
    }

    pub(super) fn take(&mut self, bytes: usize) -> Result<(), Full> {
        if bytes > self.left() {
            return Err(Full);
        }
        self.held += bytes;
        Ok(())
    }

    pub(super) fn give_back(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    /// Takes the bytes of `more` values, and has the system provide room for them in `list`.
    #[inline]
    pub(super) fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Full> {
        self.take(more.saturating_mul(size_of::<T>()))?;
        self.allocate(list, more)
    }

    /// Has the system provide room for `more` values in `list`, whose bytes the caller takes.
    #[inline]
    pub(super) fn allocate<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), Full> {
        let wanted = list.len() + more;
        if wanted <= list.capacity() {
            Ok(())
        } else if wanted * size_of::<T>() < SMALL_REQUEST {
            list.reserve(more);
            Ok(())
        } else {
            self.ask_system(|| list.try_reserve(more))
        }
    }

    /// Adds a copy of `list` to `lists`, and takes its bytes.
    #[inline]
    pub(super) fn push_list<T: Copy>(
        &mut self,
        lists: &mut FlatLists<T>,
        list: &[T],
    ) -> Result<(), Full> {
        self.take(size_of::<u32>() + size_of_val(list))?;
        if !lists.has_room_for(list.len()) {
            self.ask_system(|| lists.try_reserve(list.len()))?;
        }
        lists.push(list.iter().copied());
        Ok(())
    }

    /// Takes `bytes` for many small allocations to come, if the system has that much now.
    pub(super) fn take_available(&mut self, bytes: usize) -> Result<(), Full> {
        self.take(bytes)?;
        let mut probe = Vec::<u8>::new();
        self.allocate(&mut probe, bytes)?;
        std::hint::black_box(probe);
        Ok(())
    }

    /// Calls `try_reserve`, which must succeed with memory to spare.
    #[cold]
    fn ask_system(
        &self,
        try_reserve: impl FnOnce() -> Result<(), TryReserveError>,
    ) -> Result<(), Full> {
        let mut spare = Vec::<u8>::new();
        let reserved = memory::optional(|| {
            spare.try_reserve_exact(self.held / HELD_PER_SPARE_BYTE)?;
            try_reserve()
        });
        // The compiler may otherwise drop an allocation that is never used.
        std::hint::black_box(spare);
        reserved.or(Err(Full))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_system_cannot_give_is_refused_under_any_cap() {
        let mut list = Vec::<u64>::new();
        assert!(MemoryBudget::new(usize::MAX).reserve(&mut list, usize::MAX / 32).is_err());
        assert!(MemoryBudget::new(usize::MAX).take_available(usize::MAX / 4).is_err());
        assert!(MemoryBudget::new(799).reserve(&mut list, 100).is_err());
        assert!(MemoryBudget::new(800).reserve(&mut list, 100).is_ok());
        assert!(list.capacity() >= 100);
    }
}
