//! The tiling reader and adapter, through the public API.

mod counts;
mod forms;
mod input;
#[path = "../mutation/mod.rs"]
mod mutation;
mod random;
