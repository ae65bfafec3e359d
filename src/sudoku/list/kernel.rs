//! Puts 16x16 grids with the usual rules to the engine's [`kernel`], with no problem built.

use super::{QuickAnswer, Sink};
use crate::engine::Want;
use crate::engine::kernel::{self, Completions};
use crate::search::MethodId;
use crate::simd::Cpu;
use crate::sudoku::Grid;
use crate::sudoku::candidates::candidates;
use crate::sudoku::rules::Rules;
use crate::sudoku::units::Units;

/// A longer search is left to the learner.
const MAX_NODES: u64 = 10_000;

pub(super) fn suits(rules: &Rules) -> bool {
    rules.is_plain() && (rules.shape.box_rows(), rules.shape.box_columns()) == (4, 4)
}

/// Gives `sink` the answer for the grid with this `index`, unless the search is too long.
pub(super) fn answer(cpu: Cpu, index: usize, grid: &Grid, want: Want, sink: &mut Sink) {
    let has_pigeonhole = || candidates(&Units::of(&grid.rules), grid.allowed()).is_none();
    let Completions { count, first, is_exhausted, nodes, work } =
        kernel::search(cpu, &grid.allowed(), want.limit(), MAX_NODES, &has_pigeonhole);
    if !is_exhausted && count < want.limit() {
        return;
    }
    let solution = first.filter(|_| want == Want::Solution).map(|digits| grid.filled(digits));
    let solution = solution.as_ref();
    sink(index, &QuickAnswer { method: MethodId::Kernel, count, solution, work, nodes });
}
