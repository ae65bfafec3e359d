//! Locks, the start of a thread, and an ordered parallel map.
//!
//! This room imports nothing of the crate's. The command compiles it as a module of its own, so
//! that both have it and it stays out of the public API.

mod ordered_map;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Builder;

pub(crate) use ordered_map::OrderedMap;

/// The address space that must be free for another thread to start. It is above 32 MiB, since glibc
/// changes its ways once a smaller block has been freed.
const ROOM_FOR_A_THREAD: Layout = Layout::new::<[u8; 40 << 20]>();

/// Locks a mutex even if another thread panicked with it, since that panic is passed on anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A builder for one more thread, or `None` if memory is too scarce for it. Spawning can still
/// fail, and in either case the caller does the work with the threads that it has.
///
/// Stacks that took the last of the memory would leave none for the work, and the standard library
/// aborts if a thread gets its stack but no second one for signals.
#[expect(unsafe_code)]
pub(crate) fn builder() -> Option<Builder> {
    // WebAssembly has no threads, and would never give the memory for this test back.
    if cfg!(target_family = "wasm") {
        return None;
    }
    // The system is asked directly, since a global allocator may not survive a refusal.
    // SAFETY: the layout is not empty.
    let block = std::hint::black_box(unsafe { System.alloc(ROOM_FOR_A_THREAD) });
    if block.is_null() {
        return None;
    }
    // SAFETY: the block has just come from this allocator, with this layout.
    unsafe { System.dealloc(block, ROOM_FOR_A_THREAD) };
    Some(Builder::new())
}
