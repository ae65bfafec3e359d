//! Clues that clash can show that a text was misread, and then `none` would be a wrong answer.

use super::faults::with_box_fix;
use super::record::Record;
use crate::sudoku::shape::AMBIGUOUS_SIDE;
use crate::sudoku::{Grid, Variant};
use crate::text::ReadError;

/// A grid of any other side that breaks the rules has more likely been misread.
const USUAL_SIDES: [usize; 8] = [4, 6, 8, 9, 12, 16, 25, 36];

/// Refuses a `grid` whose clashes put its reading in doubt, unless the variant settles it.
/// `first` is the grid's first record.
pub(super) fn refuse_misreading(
    grid: &Grid,
    variant: &Variant,
    first: &Record,
) -> Result<(), ReadError> {
    if variant.boxes.is_some() {
        return Ok(());
    }
    let shape = grid.shape();
    let side = shape.side();
    let is_side_in_doubt =
        !USUAL_SIDES.contains(&side) && variant.shape().is_none() && grid.regions().is_none();
    let (fault, likelier) = if is_side_in_doubt
        && clashing_clue_count(grid) > 0
        && let Some((one, other)) = grid.clash()
    {
        let likelier = match side {
            AMBIGUOUS_SIDE => "pencil marks with a digit out of its place",
            _ => "a grid with labels, or with other boxes",
        };
        (format!("its clues clash at {one} and {other}"), likelier)
    } else if most_clues_clash(grid) {
        let counts = format!("{} of its {} clues", clashing_clue_count(grid), grid.clue_count());
        let likelier = "words of row, column and digit, or a grid with other boxes or regions";
        (format!("{counts} clash"), likelier)
    } else {
        return Ok(());
    };
    let message = format!("read as a {side}x{side} grid, {fault}; it may be {likelier}");
    let error = first.error_all(message);
    if !shape.has_boxes() {
        return Err(error);
    }
    let doubt = format!("it is a {side}x{side} grid");
    Err(with_box_fix(error, &doubt, shape.box_rows(), shape.box_columns()))
}

/// Whether more than half of the clues clash. A handful, up to the side, may be meant as a test.
pub(super) fn most_clues_clash(grid: &Grid) -> bool {
    let clashing = clashing_clue_count(grid);
    clashing > grid.shape().side() && 2 * clashing > grid.clue_count()
}

/// The number of clues that have an equal one in their row, column, or box or region. Other rules
/// do not count, since it is a fair question whether a plain puzzle obeys them.
fn clashing_clue_count(grid: &Grid) -> usize {
    let side = grid.shape().side();
    let clues = || grid.digits.iter().enumerate().filter(|&(_, &digit)| digit != 0);
    // There is a counter for each digit of each row, of each column and of each region.
    let counters_of = |(cell, &digit): (usize, &u8)| {
        let units = [cell / side, side + cell % side, 2 * side + grid.rules.region_of(cell)];
        units.map(|unit| unit * side + usize::from(digit) - 1)
    };
    let mut counts = vec![0u8; 3 * side * side];
    for counter in clues().flat_map(counters_of) {
        counts[counter] += 1;
    }
    clues().filter(|&clue| counters_of(clue).iter().any(|&counter| counts[counter] > 1)).count()
}
