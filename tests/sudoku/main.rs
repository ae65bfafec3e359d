//! The sudoku reader and adapter, through the public API.

mod doubts;
mod encoding;
mod forms;
mod grades;
mod layouts;
mod marked;
#[path = "../mutation/mod.rs"]
mod mutation;
mod reading;
mod support;
mod variants;
mod weights;
mod wrapped;
