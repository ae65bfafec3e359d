//! Running out of memory is an error like any other, and no abort with a backtrace.
//!
//! Only memory that a search can do without is refused in the usual way.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::status::{self, Status};

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

struct ExitWhenFull;

// SAFETY: every call goes to the system's allocator as it is, and nothing here unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and the block is the system's.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and the block is the system's.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() && !gavotte::is_allocation_optional() {
        exit();
    }
    block
}

/// It may neither allocate nor wait for the output's lock, which this thread may hold.
#[cold]
fn exit() -> ! {
    let message = b"error: out of memory: the problem needs more than this process may have\n";
    let _ = io::stderr().write_all(message);
    status::raise(Status::Failed);
    status::exit()
}

/// Keeps the allocator's arenas to a small part of a limited address space.
///
/// glibc reserves 64 MiB for the arena of each new thread. Under `ulimit -v` those take the memory
/// that the work needs, and a thread that gets none makes system calls for every allocation.
pub(crate) fn limit_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const ADDRESS_SPACE_PER_ARENA: libc::rlim_t = 512 << 20;
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the call writes only to `limit`.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
        if limit.rlim_cur != libc::RLIM_INFINITY {
            let arenas = (limit.rlim_cur / ADDRESS_SPACE_PER_ARENA).max(1);
            // SAFETY: this sets a number, before any other thread runs.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas.try_into().unwrap_or(i32::MAX)) };
        }
    }
}
