//! The rotations and reflections that map a board onto itself, and what they do to placements.

use foldhash::{HashMap, HashSet};

use super::placements::{Kind, Placements};
use super::puzzle::Puzzle;
use super::space::{self, Point};
use super::stock::Stock;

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

/// A symmetry as it acts on the board.
struct Permutation {
    /// Where each cell goes.
    images: Vec<u32>,
    mirrors: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Symmetries(Vec<Symmetry>);

impl Symmetries {
    /// The placements must be by shape, so that their cells tell them apart. Returns `None` if
    /// their images would have more than `max_cells` in all.
    pub(super) fn new(puzzle: &Puzzle, placements: &Placements, max_cells: usize) -> Option<Self> {
        // A gap and a piece of one cell differ in nothing but the first part of this key.
        let key = |placement| (placements.is_gap(placement), placements.cells(placement));
        let keys = || (0..placements.count()).map(key);
        let permutations = permutations(puzzle, placements);
        let placed_cells: usize = keys().map(|(_, cells)| cells.len()).sum();
        if permutations.len().saturating_mul(placed_cells) > max_cells {
            return None;
        }
        let by_key: HashMap<(bool, &[u32]), u32> = keys().zip(0..).collect();
        let mut symmetries = Vec::new();
        let mut moved = Vec::new();
        for permutation in permutations {
            let image = |(is_gap, cells): (bool, &[u32])| {
                moved.clear();
                moved.extend(cells.iter().map(|&cell| permutation.images[cell as usize]));
                moved.sort_unstable();
                by_key.get(&(is_gap, &moved[..])).copied()
            };
            let images = keys().map(image).collect();
            symmetries.push(Symmetry { images, mirrors: permutation.mirrors });
        }
        Some(Self(symmetries))
    }

    /// For pieces that may not turn, keeps the symmetries that map every choice from the stock to
    /// another, and drops those that map none. Returns `None` if one maps only some choices.
    pub(super) fn of_stock(
        self,
        stock: &Stock,
        area: usize,
        placements: &Placements,
    ) -> Option<Self> {
        let mut kept = Vec::new();
        for Symmetry { images, .. } in self.0 {
            let twins_of = |kind: &Kind| -> HashSet<Option<usize>> {
                let twin = |one: u32| images[one as usize].map(|image| placements.kind(image));
                kind.placements.clone().map(twin).collect()
            };
            let twins: Vec<_> = placements.kinds.iter().map(twins_of).collect();
            // A piece that may flip can have one side with an image, and one without.
            if twins.iter().any(|twins| twins.len() > 1) {
                let is_needed_but_has_no_image = |kind: usize| {
                    stock.quota(kind).low > 0 && twins[kind].iter().all(Option::is_none)
                };
                if (0..twins.len()).any(is_needed_but_has_no_image) {
                    continue;
                }
                return None;
            }
            // A kind that fits nowhere has nothing to map, and counts as its own twin.
            let only_twin = |kind: usize| twins[kind].iter().next().copied().unwrap_or(Some(kind));
            let mappable = stock.mirrorable(&Vec::from_iter((0..twins.len()).map(only_twin)));
            if mappable == *stock {
                kept.push(Symmetry { images, mirrors: false });
            } else if mappable.may_cover(area) {
                return None;
            }
        }
        Some(Self(kept))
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

    /// For each kind, that of its mirror image. Returns `None` if no symmetry mirrors.
    pub(super) fn twins(&self, placements: &Placements) -> Option<Vec<Option<usize>>> {
        let mirror = self.0.iter().position(|symmetry| symmetry.mirrors)?;
        let twin = |kind: &Kind| {
            let any_placement = kind.placements.clone().next()?;
            Some(placements.kind(self.image(mirror, any_placement)?))
        };
        Some(placements.kinds.iter().map(twin).collect())
    }
}

/// The symmetries of the board. Each keeps the cells that may stay empty among themselves, and
/// likewise the copies that are in place.
fn permutations(puzzle: &Puzzle, placements: &Placements) -> Vec<Permutation> {
    let board = &puzzle.board;
    let lattice = board.lattice;
    let in_place: HashSet<&Vec<Point>> = placements.in_place.iter().map(|(_, copy)| copy).collect();
    let points = || board.points.iter().chain(in_place.iter().copied().flatten()).copied();
    let corner = space::corner(points());
    let mut permutations: Vec<Permutation> = Vec::new();
    for motion in lattice.motions() {
        let moved_corner = space::corner(points().map(|point| lattice.image(motion, point)));
        let shift = space::subtract(corner, moved_corner);
        if lattice.phase(shift) != 0 {
            continue;
        }
        let moved = |&point: &Point| space::add(lattice.image(motion, point), shift);
        let images = board.points.iter().map(|point| board.number_at(moved(point)));
        let Some(images) = images.collect::<Option<Vec<u32>>>() else {
            continue;
        };
        let stays_optional = |&cell: &u32| board.is_optional(images[cell as usize]);
        let stays_in_place = |copy: &&Vec<Point>| {
            let mut image = Vec::from_iter(copy.iter().map(moved));
            image.sort_unstable();
            in_place.contains(&image)
        };
        if !board.optional.iter().all(stays_optional) || !in_place.iter().all(stays_in_place) {
            continue;
        }
        let mirrors = !lattice.allows(motion, puzzle.moves());
        match permutations.iter_mut().find(|known| known.images == images) {
            Some(known) => known.mirrors &= mirrors,
            None => permutations.push(Permutation { images, mirrors }),
        }
    }
    permutations
}
