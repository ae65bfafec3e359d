//! Ctrl-C and SIGTERM. They only set flags, which searches and waits look at.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use gavotte::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Default)]
struct Flags {
    exit_code: Arc<AtomicUsize>,
    cancels: Arc<AtomicBool>,
    exits_at_once: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(Flags::default);

pub(crate) fn install() {
    for signal in [SIGINT, SIGTERM] {
        let code = 128 + signal;
        // A signal that cannot be caught still ends the process, only without a last word.
        let _ = flag::register_conditional_shutdown(signal, code, FLAGS.exits_at_once.clone());
        let _ = flag::register_usize(signal, FLAGS.exit_code.clone(), code as usize);
        let _ = flag::register(signal, FLAGS.cancels.clone());
    }
}

/// A token that either signal cancels.
pub(crate) fn token() -> CancelToken {
    FLAGS.cancels.clone().into()
}

pub(crate) fn received() -> bool {
    exit_code().is_some()
}

pub(super) fn exit_code() -> Option<i32> {
    let code = FLAGS.exit_code.load(SeqCst);
    (code != 0).then_some(code as i32)
}

/// Lets a signal end the process during a call that cannot look at the flags.
pub(crate) fn unguarded<T>(call: impl FnOnce() -> T) -> T {
    FLAGS.exits_at_once.store(true, SeqCst);
    if let Some(code) = exit_code() {
        std::process::exit(code);
    }
    let result = call();
    FLAGS.exits_at_once.store(false, SeqCst);
    result
}
