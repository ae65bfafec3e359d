//! Memory that a search can do without.

use std::cell::Cell;
use std::collections::TryReserveError;

/// What an optional table must leave free, for the small allocations that cannot be done without.
const HEADROOM: usize = 1 << 20;

thread_local! {
    static IS_OPTIONAL: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is asking for memory that its search can do without.
///
/// Only a global allocator that ends the process when memory runs out needs this. If it is true,
/// such an allocator should return null instead, and the search goes on by another method. The
/// call itself allocates nothing.
///
/// ```
/// assert!(!gavotte::is_allocation_optional());
/// ```
pub fn is_allocation_optional() -> bool {
    IS_OPTIONAL.get()
}

/// Calls `reserve`, which may allocate only by a `try_reserve` of some kind. It is an error if that
/// fails, or leaves hardly any memory for the rest of the program.
pub(crate) fn optional(
    reserve: impl FnOnce() -> Result<(), TryReserveError>,
) -> Result<(), TryReserveError> {
    let mut headroom = Vec::<u8>::new();
    IS_OPTIONAL.set(true);
    let reserved = headroom.try_reserve_exact(HEADROOM).and_then(|()| reserve());
    IS_OPTIONAL.set(false);
    // The compiler may otherwise drop an allocation that is never used.
    std::hint::black_box(headroom);
    reserved
}
