//! Finds the copies of a piece that its name draws on the board.

use std::collections::BTreeSet;

use super::space::{self, Moves, Point, Shape};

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
    moves: Moves,
) -> Result<Vec<Vec<Point>>, Uncut> {
    if cells.is_empty() {
        return Ok(Vec::new());
    }
    let ways = shape.orientations(moves);
    let mut left = BTreeSet::from_iter(cells.iter().copied());
    let mut cut: Vec<(usize, Vec<Point>)> = Vec::new();
    let (mut next_way, mut furthest, mut waste) = (0, Point::default(), 0);
    while let Some(&first) = left.first() {
        furthest = furthest.max(first);
        let lay = |way: usize| {
            let shift = space::subtract(first, ways[way].points()[0]);
            let points = ways[way].points().iter().map(|&point| space::add(point, shift));
            points.clone().all(|point| left.contains(&point)).then(|| (way, Vec::from_iter(points)))
        };
        if let Some((way, copy)) = (next_way..ways.len()).find_map(lay) {
            copy.iter().for_each(|point| _ = left.remove(point));
            cut.push((way, copy));
            next_way = 0;
            continue;
        }
        let is_hopeless = !cells.len().is_multiple_of(shape.points().len());
        let (way, copy) = cut.pop().filter(|_| !is_hopeless).ok_or(Uncut::Stuck(furthest))?;
        waste += ways.len() * copy.len();
        if waste > MAX_WASTE {
            return Err(Uncut::TooHard);
        }
        left.extend(copy);
        next_way = way + 1;
    }
    Ok(cut.into_iter().map(|(_, copy)| copy).collect())
}
