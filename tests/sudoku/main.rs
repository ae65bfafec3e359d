//! The sudoku reader and adapter, through the public API.

mod doubts;
mod encoding;
mod forms;
mod grades;
mod layouts;
mod marked;
#[path = "../mutation/mod.rs"]
mod mutation;
mod rules;
mod variants;
mod weights;
mod wrapped;

const EASY: &str =
    "..21..4.5.98..3.7...32...1.6.7...12..........3...5.7.......9..1.86..5.4....6...9.";
