//! The digits that the clues leave for each cell.

use super::Grid;
use super::matching::has_distinct_digits;
use super::units::{Digits, MAX_UNITS};

/// For each cell its clue, or the digits that no clue in its units has taken. `None` if the clues
/// clash, or leave some unit no way to hold every digit.
pub(super) fn candidates(grid: &Grid) -> Option<Vec<Digits>> {
    // A blank shifts its bit out.
    let mut cells: Vec<Digits> = grid.digits.iter().map(|&digit| 1 << digit >> 1).collect();
    let mut taken = [0; MAX_UNITS];
    let mut taken_twice = 0;
    grid.units.for_each_place(|place| {
        let clue = cells[place.index];
        place.for_each_unit(|unit| {
            taken_twice |= taken[unit] & clue;
            taken[unit] |= clue;
        });
    });
    if taken_twice != 0 {
        return None;
    }

    let all: Digits = (1 << grid.shape().side()) - 1;
    grid.units.for_each_place(|place| {
        let mut left = all;
        place.for_each_unit(|unit| left &= !taken[unit]);
        let cell = &mut cells[place.index];
        *cell = if *cell == 0 { left } else { *cell };
    });
    (is_quick_to_search(grid) || !has_pigeonhole(grid, &cells)).then_some(cells)
}

/// A small grid that is a quarter full has a small tree, with a pigeonhole in it or without.
fn is_quick_to_search(grid: &Grid) -> bool {
    let clues = grid.digits.iter().filter(|&&digit| digit != 0).count();
    grid.shape().side() <= 9 && 4 * clues >= grid.digits.len()
}

/// Whether some cells of a unit have fewer digits between them than they number.
fn has_pigeonhole(grid: &Grid, cells: &[Digits]) -> bool {
    let side = grid.shape().side();
    let mut members = vec![0; grid.units.count() * side];
    let mut open = [0; MAX_UNITS];
    grid.units.for_each_place(|place| {
        let is_open = usize::from(grid.digits[place.index] == 0);
        place.for_each_unit(|unit| {
            members[unit * side + open[unit]] = cells[place.index];
            open[unit] += is_open;
        });
    });
    let mut units = members.chunks(side).zip(open);
    units.any(|(members, open)| !has_distinct_digits(&members[..open]))
}
