//! Finds the copies of a piece that its name draws on the board.

use std::collections::BTreeSet;

use super::lattice::{Lattice, Moves};
use super::shape::Shape;
use super::space::{self, Point};

/// Copies that touch can be cut apart in many wrong ways. This bounds the cells looked at in vain.
const MAX_WASTE: usize = 2_000_000;

/// Why some cells were not cut into copies.
#[derive(Clone, Copy, Debug)]
pub(super) enum Uncut {
    /// No way of cutting gets past this cell.
    Stuck(Point),
    TooHard,
}

/// Cuts the cells into whole copies, each ascending. Where there are several ways, the rest of the
/// board is the same for all, and the first in reading order is taken.
pub(super) fn copies(
    cells: &[Point],
    shape: &Shape,
    lattice: Lattice,
    moves: Moves,
) -> Result<Vec<Vec<Point>>, Uncut> {
    if cells.is_empty() {
        return Ok(Vec::new());
    }
    let orientations = shape.orientations(lattice, moves);
    let has_whole_copies = cells.len().is_multiple_of(shape.size());
    let mut uncut = BTreeSet::from_iter(cells.iter().copied());
    // The orientation and the cells of each copy so far.
    let mut cut: Vec<(usize, Vec<Point>)> = Vec::new();
    let mut first_untried = 0;
    let mut furthest = Point::default();
    let mut waste = 0;
    while let Some(&first) = uncut.first() {
        furthest = furthest.max(first);
        let lay = |index: usize| {
            let shape = &orientations[index];
            let points = shape.shifted(lattice, space::subtract(first, shape.first()))?;
            let fits = points.clone().all(|point| uncut.contains(&point));
            fits.then(|| (index, Vec::from_iter(points)))
        };
        if let Some((orientation, copy)) = (first_untried..orientations.len()).find_map(lay) {
            for point in &copy {
                uncut.remove(point);
            }
            cut.push((orientation, copy));
            first_untried = 0;
        } else if has_whole_copies && let Some((orientation, copy)) = cut.pop() {
            waste += orientations.len() * copy.len();
            if waste > MAX_WASTE {
                return Err(Uncut::TooHard);
            }
            uncut.extend(copy);
            first_untried = orientation + 1;
        } else {
            return Err(Uncut::Stuck(furthest));
        }
    }
    Ok(cut.into_iter().map(|(_, copy)| copy).collect())
}
