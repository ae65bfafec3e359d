//! The private extension under the Python package `gavotte`.
//!
//! It deals in numbers alone. Labels, keywords and exceptions for users are in `gavotte/`, and
//! `gavotte/_native.pyi` states the types of all that is exported here.

mod covers;
mod errors;
mod grids;
mod job;
mod problem;
mod report;
mod search;
mod settings;
mod signals;
mod sudoku;
mod tiling;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        covers::Covers,
        errors::ItemError,
        job::{Checkpoint, Job},
        problem::{Document, Problem},
        report::Report,
        search::Search,
        sudoku::{Sudoku, booklet, generate, solve_many},
        tiling::Board,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
