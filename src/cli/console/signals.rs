//! Ctrl-C and SIGTERM.
//!
//! The first signal only sets flags, which searches and waits look at. Once what is known has been
//! printed, the process ends by that signal. A second Ctrl-C ends it at once.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use gavotte::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// A signal that follows the first within this many milliseconds is an echo of it. `timeout`, for
/// one, sends its signal to the process and then to its group.
const ECHO_MILLIS: u64 = 20;

/// The first signal that came, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// When it came, in milliseconds from the start.
static RECEIVED_AT: AtomicU64 = AtomicU64::new(u64::MAX);
static IS_UNGUARDED: AtomicBool = AtomicBool::new(false);
static TOKEN_FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn install() {
    let started = Instant::now();
    for signal in [SIGINT, SIGTERM] {
        // A shell has its background jobs ignore Ctrl-C, which is not meant for them.
        if is_ignored(signal) {
            continue;
        }
        let token = token();
        let handler = move || handle(signal, started.elapsed().as_millis() as u64, &token);
        // A signal that cannot be caught still ends the process, only without a last word.
        // SAFETY: the handler only reads the clock, uses atomics and ends the process, all of
        // which a signal handler may do.
        let _ = unsafe { low_level::register(signal, handler) };
    }
}

fn handle(signal: c_int, now_millis: u64, token: &CancelToken) {
    let _ = RECEIVED.compare_exchange(0, signal, SeqCst, SeqCst);
    let first_millis = RECEIVED_AT.fetch_min(now_millis, SeqCst);
    let is_second_ctrl_c =
        signal == SIGINT && now_millis.saturating_sub(first_millis) > ECHO_MILLIS;
    if is_second_ctrl_c || IS_UNGUARDED.load(SeqCst) {
        end_by(signal);
    }
    token.cancel();
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With no new action, the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// A token that either signal cancels.
pub(crate) fn token() -> CancelToken {
    TOKEN_FLAG.clone().into()
}

pub(crate) fn received() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// Ends the process by the signal that has come, if one has.
pub(super) fn end_if_received() {
    if received() {
        end_by(RECEIVED.load(SeqCst));
    }
}

/// A shell stops its loop only if the signal itself ends the process, not for an exit status.
fn end_by(signal: c_int) -> ! {
    // The first process of a container cannot be ended by a signal of its own.
    if cfg!(unix) && std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    low_level::exit(128 + signal)
}

/// Lets a signal end the process during a call that cannot look at the flags.
pub(crate) fn unguarded<T>(call: impl FnOnce() -> T) -> T {
    IS_UNGUARDED.store(true, SeqCst);
    end_if_received();
    let result = call();
    IS_UNGUARDED.store(false, SeqCst);
    result
}
