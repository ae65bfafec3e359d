//! The rotations and reflections that map a board onto itself, and what they do to placements.

use foldhash::HashMap;

use super::placements::Placements;
use super::puzzle::Puzzle;
use super::space::{self, Motion};

/// The number of the symmetry that moves nothing.
pub(super) const IDENTITY: usize = 0;

/// Motions that move the cells alike are one symmetry.
#[derive(Clone, Debug)]
struct Symmetry {
    /// Where each placement goes. The mirror image of a piece may be no piece at all.
    images: Vec<Option<u32>>,
    /// It turns every piece into its mirror image, which the piece cannot do itself.
    mirrors: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Symmetries(Vec<Symmetry>);

impl Symmetries {
    /// The placements must be by shape, so that their cells tell them apart. There are none if
    /// their images would have more than `max_cells` in all.
    pub(super) fn new(puzzle: &Puzzle, placements: &Placements, max_cells: usize) -> Option<Self> {
        let all = || (0..placements.count()).map(|placement| placements.cells(placement));
        let moves = moves_of_cells(puzzle);
        if moves.len().saturating_mul(all().map(<[u32]>::len).sum()) > max_cells {
            return None;
        }
        let by_cells: HashMap<&[u32], u32> = all().zip(0..).collect();
        let symmetry = |(moved, mirrors): (Vec<u32>, bool)| {
            let mut image = Vec::new();
            let find = |cells: &[u32]| {
                image.clear();
                image.extend(cells.iter().map(|&cell| moved[cell as usize]));
                image.sort_unstable();
                by_cells.get(&image[..]).copied()
            };
            let images = all().map(find).collect();
            Symmetry { images, mirrors }
        };
        Some(Self(moves.into_iter().map(symmetry).collect()))
    }

    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.0.len()).collect()
    }

    pub(super) fn rotations(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&symmetry| !self.0[symmetry].mirrors).collect()
    }

    pub(super) fn image(&self, symmetry: usize, placement: u32) -> Option<u32> {
        self.0[symmetry].images[placement as usize]
    }

    /// For each kind, that of its mirror image. There are none if no symmetry mirrors.
    pub(super) fn twins(&self, placements: &Placements) -> Option<Vec<Option<usize>>> {
        let mirror = self.0.iter().position(|symmetry| symmetry.mirrors)?;
        let samples = placements.kinds.iter().map(|kind| kind.placements.clone().next());
        let twin = |sample: Option<u32>| Some(placements.kind(self.image(mirror, sample?)?));
        Some(samples.map(twin).collect())
    }
}

/// For each symmetry, where each cell goes and whether it mirrors the pieces.
fn moves_of_cells(puzzle: &Puzzle) -> Vec<(Vec<u32>, bool)> {
    let board = &puzzle.board;
    let corner = space::corner(board.points.iter().copied());
    let mut moves: Vec<(Vec<u32>, bool)> = Vec::new();
    for motion in Motion::all() {
        let moved = || board.points.iter().map(|&point| motion.apply(point));
        let shift = space::subtract(corner, space::corner(moved()));
        let cells = moved().map(|point| board.number_at(space::add(point, shift)));
        let Some(cells) = cells.collect::<Option<Vec<u32>>>() else {
            continue;
        };
        let mirrors = !motion.is_possible(puzzle.flips);
        match moves.iter_mut().find(|(known, _)| *known == cells) {
            Some((_, known_to_mirror)) => *known_to_mirror &= mirrors,
            None => moves.push((cells, mirrors)),
        }
    }
    moves
}
