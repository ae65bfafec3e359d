//! The digits that the clues leave for each cell.

use super::matching::has_distinct_digits;
use super::shape::{MAX_SIDE, USUAL_SIDE};
use super::units::{Digits, Units, clue};

/// Takes from each cell the digits of the clues in its units. Returns `None` if two clues clash,
/// or some unit is seen to have no way to hold every digit.
pub(super) fn candidates(units: &Units, mut cells: Vec<Digits>) -> Option<Vec<Digits>> {
    // A small grid that is a quarter full has a small tree, with a pigeonhole in it or without.
    let clue_count = cells.iter().filter(|digits| digits.is_power_of_two()).count();
    let is_small = cells.len() <= USUAL_SIDE * USUAL_SIDE;
    let is_quick_to_search = is_small && 4 * clue_count >= cells.len();
    if !strike_clues(units, &mut cells) || !is_quick_to_search && has_pigeonhole(units, &cells) {
        return None;
    }
    Some(cells)
}

/// Takes the digit of each single-digit cell from its peers. Returns false if two of those clash.
pub(super) fn strike_clues(units: &Units, cells: &mut [Digits]) -> bool {
    let mut clues_of_unit = Vec::with_capacity(units.all.len());
    for unit in &units.all {
        let mut once = 0;
        let mut twice = 0;
        for &cell in &unit.cells {
            twice |= once & clue(cells[cell]);
            once |= clue(cells[cell]);
        }
        if twice != 0 {
            return false;
        }
        clues_of_unit.push(once);
    }
    for (digits, units) in cells.iter_mut().zip(&units.of_cell) {
        let seen = units.iter().fold(0, |seen, &unit| seen | clues_of_unit[unit]);
        *digits = *digits & !seen | clue(*digits);
    }
    true
}

/// Whether some cells of a unit have fewer digits between them than they number.
fn has_pigeonhole(units: &Units, cells: &[Digits]) -> bool {
    let mut members = [0; MAX_SIDE];
    units.full().iter().any(|unit| {
        for (member, &cell) in members.iter_mut().zip(&unit.cells) {
            *member = cells[cell];
        }
        !has_distinct_digits(&members[..unit.cells.len()])
    })
}
