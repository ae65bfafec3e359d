//! A random full grid, for a new puzzle to be cut from.

use fastrand::Rng;

use super::Grid;
use super::oracle::Oracle;
use super::rules::Rules;
use super::units::{Digits, Units};
use crate::Stop;
use crate::engine::bits_of;

/// Most greedy tries fill a 9x9 grid, and some a 16x16. Larger grids and tight rules need a search.
const GREEDY_TRIES: usize = 100;
/// The size of a cell that has its digit, so that it is never the smallest.
const FILLED: u8 = u8::MAX;

/// One digit for each cell, from those that it may have, or `None` if there is no such grid.
pub(super) fn fill(
    rules: &Rules,
    open: &[Digits],
    oracle: &mut Oracle,
    random: &mut Rng,
) -> Result<Option<Vec<Digits>>, Stop> {
    let units = Units::of(rules);
    for _ in 0..GREEDY_TRIES {
        if let Some(cells) = fill_greedily(&units, open.into(), random) {
            return Ok(Some(cells));
        }
    }
    let mut cells = open.to_vec();
    // Where all digits are alike any first row will do. Fixing one also spares a search under
    // impossible rules from failing again for each other row.
    if open.iter().all(|&digits| digits == rules.shape.all_digits()) {
        let row = shuffled(rules.shape.side(), random);
        for (cell, bit) in cells.iter_mut().zip(row) {
            *cell = 1 << bit;
        }
    } else if !oracle.rules_can_hold(open)? {
        return Ok(None);
    }
    let solution = oracle.solve(&Grid::of_sets(rules, cells), Some(random.u64(..)))?;
    Ok(solution.map(|digits| digits.iter().map(|digit| 1 << (digit - 1)).collect()))
}

/// Gives the cell with the fewest digits a random one, and so on, and never backs up. This is many
/// times quicker than setting up a search, and its grids are more evenly spread.
fn fill_greedily(units: &Units, mut cells: Vec<Digits>, random: &mut Rng) -> Option<Vec<Digits>> {
    let mut sizes: Vec<u8> = cells.iter().map(|digits| digits.count_ones() as u8).collect();
    for _ in 0..cells.len() {
        let least = sizes.iter().copied().fold(FILLED, u8::min);
        if least == 0 {
            return None;
        }
        let cell = memchr::memchr(least, &sizes)?;
        let digit: Digits = 1 << bits_of(cells[cell]).nth(random.u8(..least).into())?;
        for &peer in &units.peers()[cell] {
            sizes[peer] -= u8::from(cells[peer] & digit != 0);
            cells[peer] &= !digit;
        }
        cells[cell] = digit;
        sizes[cell] = FILLED;
    }
    Some(cells)
}

/// The numbers below `count` in a random order, which does not depend on the width of `usize`.
pub(super) fn shuffled(count: usize, random: &mut Rng) -> Vec<u16> {
    let mut numbers = Vec::from_iter(0..count as u16);
    for last in 1..count {
        numbers.swap(last, random.u32(..=last as u32) as usize);
    }
    numbers
}
