//! The clock and the entropy, which the standard library has on every target but WebAssembly.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use web_time::Instant;

/// A seed that differs from call to call, even between the children of a forked process.
pub(crate) fn fresh_seed() -> u64 {
    getrandom::u64().expect("the system has a source of entropy")
}
