//! The tiling reader and adapter, through the public API.

mod congruence;
mod counts;
mod forms;
mod input;
mod lattices;
#[path = "../mutation/mod.rs"]
mod mutation;
mod random;
mod support;
