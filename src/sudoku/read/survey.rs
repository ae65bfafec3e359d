//! Finds a file's side by looking ahead over its first puzzle.
//!
//! Each line votes for the sides that it suits, so that a damaged first row is reported as such and
//! does not set the side for the sound rows after it.

use std::io::Read;

use super::alphabet::{are_mostly_cells, is_empty_cell};
use super::cells::{Cells, LONG_FIELD};
use super::record::Record;
use super::role::{Role, is_dashed};
use super::source::Source;
use crate::sudoku::Shape;
use crate::sudoku::shape::{AMBIGUOUS_SIDE, MAX_SIDE, MIN_SIDE, USUAL_SIDE};

/// Room for the largest grid with a ruler under every row, and its titles.
const MAX_SURVEYED_LINES: usize = 3 * MAX_SIDE;

#[derive(Clone, Copy, Default)]
struct Votes {
    rows: usize,
    puzzles: usize,
    /// Lines of the right length that have a stray symbol.
    strays: usize,
    /// Lines of dashes, which are blanks only if nothing says that they are rulers.
    dashes: usize,
    has_clues: bool,
}

impl Votes {
    /// Counts a `record` that has this `role` and these `cells` at this `side`. Returns false if it
    /// does not speak for the side.
    fn add(&mut self, record: &Record, role: &Role, cells: &Cells, side: usize) -> bool {
        let is_long_puzzle = record.glyphs.len() == side * side && side * side >= LONG_FIELD;
        match role {
            Role::Row(_) => self.rows += 1,
            Role::Puzzle(_) if cells.len() < LONG_FIELD => self.puzzles += 1,
            Role::Puzzle(_) if is_dashed(record) => self.dashes += 1,
            _ if cells.fits(side) || cells.is_pencil_line(side) || is_long_puzzle => {
                self.strays += 1
            }
            _ => return false,
        }
        self.has_clues |= cells.symbols.iter().any(|&symbol| !is_empty_cell(symbol));
        true
    }

    /// How well a side suits the lines. Each part breaks the ties of those before it.
    fn standing(self, side: usize) -> [usize; 7] {
        let sound = self.rows + self.puzzles;
        // A side without boxes is rare, so damaged lines do not speak for it.
        let has_boxes = Shape::usual(side).is_some_and(Shape::has_boxes);
        let strays = if has_boxes { self.strays } else { 0 };
        // Lines of 16 that all fit 4x4 are puzzles, unless they are all blank. Lines of 25 that fit
        // 5x5 are puzzles only if they are too few for a grid.
        let is_whole_with_clues = self.puzzles > 0 && self.has_clues;
        // Nine rows with a trailing comma are 9x9, and no cut-off 10x10.
        let is_full = self.rows >= side;
        [
            sound + strays,
            sound,
            (is_whole_with_clues && has_boxes).into(),
            is_full.into(),
            is_whole_with_clues.into(),
            self.dashes,
            self.rows,
        ]
    }
}

pub(super) fn sides() -> impl Iterator<Item = usize> {
    MIN_SIDE..=MAX_SIDE
}

/// Reads no further than the first puzzle, if that is sound.
pub(super) fn find_side<R: Read>(source: &mut Source<R>) -> usize {
    let mut votes = [Votes::default(); MAX_SIDE + 1];
    // The most cells in any line, for when no line suits any side.
    let mut widest = 0;
    for at in 0..MAX_SURVEYED_LINES {
        if sides().any(|side| votes[side].rows >= side) || source.peek(at).is_none() {
            break;
        }
        let Some(record) = source.record(at) else { continue };
        let roles: Vec<_> = sides().map(|side| (side, Role::of(record, side))).collect();
        if let Some(side) = side_of_long_puzzle(record, &roles) {
            return side;
        }
        for (side, role) in roles {
            if let Some(cells) = role.cells()
                && !votes[side].add(record, &role, cells, side)
                && widest <= MAX_SIDE
            {
                widest = widest.max(width(record));
            }
        }
    }
    let standing = |&side: &usize| votes[side].standing(side);
    match sides().max_by_key(standing) {
        Some(best) if standing(&best) != Votes::default().standing(best) => best,
        _ => nearest_side(widest),
    }
}

/// The side whose rows or whole puzzles come nearest to `cell_count` cells.
fn nearest_side(cell_count: usize) -> usize {
    let distance = |side: usize| cell_count.abs_diff(side).min(cell_count.abs_diff(side * side));
    let boxed_sides = sides().filter(|&side| Shape::with_side(side).is_ok());
    boxed_sides.min_by_key(|&side| (distance(side), side != USUAL_SIDE)).unwrap_or(MIN_SIDE)
}

/// Spares a large puzzle that is alone on its line a trial of every side.
pub(super) fn side_of_plain_line(record: &Record) -> Option<usize> {
    let side = Shape::usual(record.glyphs.len().isqrt())?.side();
    if side <= USUAL_SIDE || side == AMBIGUOUS_SIDE || record.words().len() > 1 || is_dashed(record)
    {
        return None;
    }
    matches!(Role::of(record, side), Role::Puzzle(_)).then_some(side)
}

/// A long field settles the side at once. A short one may yet be a row of a larger grid.
fn side_of_long_puzzle(record: &Record, roles: &[(usize, Role)]) -> Option<usize> {
    if is_dashed(record) || roles.iter().any(|(_, role)| matches!(role, Role::Row(_))) {
        return None;
    }
    let mut puzzles = Vec::new();
    for &(side, ref role) in roles {
        let Some(cells) = role.cells() else { continue };
        if cells.len() < LONG_FIELD || !cells.fits(side) {
            continue;
        }
        let is_damaged = matches!(role, Role::Damaged(_));
        let is_other_field = is_damaged && !are_mostly_cells(&cells.symbols, side);
        // Out of order, the pencil marks of a 9x9 grid are the cells of a 27x27 one.
        let is_larger_grid =
            side == USUAL_SIDE && cells.len() == side.pow(3) && !cells.is_in_order(side);
        if !is_other_field && !is_larger_grid {
            puzzles.push((cells.spans[0].start, is_damaged, side));
        }
    }
    // The leftmost field wins, and of two readings of it the sound one.
    puzzles.into_iter().min().map(|(.., side)| side)
}

/// The cells in a record's first whole puzzle, or in the fragments of one, or else in all of it.
fn width(record: &Record) -> usize {
    let mut cells = 0;
    for word in record.words().iter().filter(|word| word.len() > MAX_SIDE) {
        cells += word.len();
        if cells >= LONG_FIELD {
            return cells;
        }
    }
    Cells::split(record, MIN_SIDE).len()
}
