//! The digits that the clues leave for each cell.

use super::matching::has_distinct_digits;
use super::shape::MAX_SIDE;
use super::units::{Digits, Units, clue};

/// Takes from each cell the digits of the single-digit cells in its units. `None` if two of those
/// clash, or some unit is seen to have no way to hold every digit.
pub(super) fn candidates(units: &Units, mut cells: Vec<Digits>) -> Option<Vec<Digits>> {
    let mut taken = Vec::with_capacity(units.all.len());
    for unit in &units.all {
        let (mut once, mut twice) = (0, 0);
        for &cell in &unit.cells {
            twice |= once & clue(cells[cell]);
            once |= clue(cells[cell]);
        }
        if twice != 0 {
            return None;
        }
        taken.push(once);
    }

    // A small grid that is a quarter full has a small tree, with a pigeonhole in it or without.
    let clues = cells.iter().filter(|digits| digits.is_power_of_two()).count();
    let is_quick_to_search = cells.len() <= 81 && 4 * clues >= cells.len();
    for (digits, units) in cells.iter_mut().zip(&units.of_cell) {
        let seen = units.iter().fold(0, |seen, &unit| seen | taken[unit]);
        *digits = *digits & !seen | clue(*digits);
    }
    (is_quick_to_search || !has_pigeonhole(units, &cells)).then_some(cells)
}

/// Whether some cells of a unit have fewer digits between them than they number.
fn has_pigeonhole(units: &Units, cells: &[Digits]) -> bool {
    let mut members = [0; MAX_SIDE];
    units.full().iter().any(|unit| {
        members.iter_mut().zip(&unit.cells).for_each(|(member, &cell)| *member = cells[cell]);
        !has_distinct_digits(&members[..unit.cells.len()])
    })
}
