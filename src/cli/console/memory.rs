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
