//! Puts 16x16 grids with the usual rules to the engine's [`kernel`], with no problem built.

use super::Grid;
use super::candidates::candidates;
use super::rules::Rules;
use super::units::Units;
use crate::engine::Want;
use crate::engine::kernel::{self, Completions};
use crate::simd::Cpu;

/// A longer search is left to the learner.
const MAX_NODES: u64 = 10_000;

pub(super) struct Found {
    /// Up to the limit.
    pub count: u64,
    pub solution: Option<Grid>,
    pub nodes: u64,
    pub work: u64,
}

pub(super) fn suits(rules: &Rules) -> bool {
    rules.is_plain() && (rules.shape.box_rows(), rules.shape.box_columns()) == (4, 4)
}

/// It gives up on a long search.
pub(super) fn search(cpu: Cpu, grid: &Grid, want: Want) -> Option<Found> {
    let has_pigeonhole = || candidates(&Units::of(&grid.rules), grid.allowed()).is_none();
    let Completions { count, first, is_exhausted, nodes, work } =
        kernel::search(cpu, &grid.allowed(), want.limit(), MAX_NODES, &has_pigeonhole);
    if !is_exhausted && count < want.limit() {
        return None;
    }
    let solution = first.filter(|_| want == Want::Solution).map(|digits| grid.filled(digits));
    Some(Found { count, solution, nodes, work })
}
