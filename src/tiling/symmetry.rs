//! The rotations and reflections that map a board onto itself, and what they do to placements.

use foldhash::{HashMap, HashSet};

use super::placements::{Kind, Placements};
use super::puzzle::Puzzle;
use super::space::{self, Motion, Point};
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

#[derive(Clone, Debug, Default)]
pub(super) struct Symmetries(Vec<Symmetry>);

impl Symmetries {
    /// The placements must be by shape, so that their cells tell them apart. There are none if
    /// their images would have more than `max_cells` in all.
    pub(super) fn new(puzzle: &Puzzle, placements: &Placements, max_cells: usize) -> Option<Self> {
        let key = |placement| (placements.is_gap(placement), placements.cells(placement));
        let all = || (0..placements.count()).map(key);
        let moves = moves_of_cells(puzzle, placements);
        if moves.len().saturating_mul(all().map(|(_, cells)| cells.len()).sum()) > max_cells {
            return None;
        }
        let by_cells: HashMap<(bool, &[u32]), u32> = all().zip(0..).collect();
        let symmetry = |(moved, mirrors): (Vec<u32>, bool)| {
            let mut image = Vec::new();
            let find = |(is_gap, cells): (bool, &[u32])| {
                image.clear();
                image.extend(cells.iter().map(|&cell| moved[cell as usize]));
                image.sort_unstable();
                by_cells.get(&(is_gap, &image[..])).copied()
            };
            let images = all().map(find).collect();
            Symmetry { images, mirrors }
        };
        Some(Self(moves.into_iter().map(symmetry).collect()))
    }

    /// For pieces that may not turn, keeps the symmetries that map every choice from the stock to
    /// another. That is all that matter, unless one maps only some choices: then there are none.
    pub(super) fn of_stock(
        self,
        stock: &Stock,
        area: usize,
        placements: &Placements,
    ) -> Option<Self> {
        let mut kept = Vec::new();
        for Symmetry { images, .. } in self.0 {
            let twins_of = |kind: &Kind| {
                let twin = |one: u32| images[one as usize].map(|image| placements.kind(image));
                HashSet::from_iter(kind.placements.clone().map(twin))
            };
            let twins = Vec::from_iter(placements.kinds.iter().map(twins_of));
            // A piece that may flip can have one side with an image, and one without.
            if twins.iter().any(|twins| twins.len() > 1) {
                let is_stuck = |(kind, twins): (usize, &HashSet<Option<usize>>)| {
                    stock.quota(kind).low > 0 && twins.iter().all(Option::is_none)
                };
                twins.iter().enumerate().any(is_stuck).then_some(())?;
                continue;
            }
            // A kind that fits nowhere has nothing to map.
            let only =
                |(kind, twins): (usize, HashSet<_>)| twins.into_iter().next().unwrap_or(Some(kind));
            let mappable =
                stock.mirrorable(&Vec::from_iter(twins.into_iter().enumerate().map(only)));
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

    /// For each kind, that of its mirror image. There are none if no symmetry mirrors.
    pub(super) fn twins(&self, placements: &Placements) -> Option<Vec<Option<usize>>> {
        let mirror = self.0.iter().position(|symmetry| symmetry.mirrors)?;
        let samples = placements.kinds.iter().map(|kind| kind.placements.clone().next());
        let twin = |sample: Option<u32>| Some(placements.kind(self.image(mirror, sample?)?));
        Some(samples.map(twin).collect())
    }
}

/// For each symmetry, where each cell goes and whether it mirrors the pieces. A symmetry keeps the
/// cells that may stay empty among themselves, and likewise the copies that are in place.
fn moves_of_cells(puzzle: &Puzzle, placements: &Placements) -> Vec<(Vec<u32>, bool)> {
    let board = &puzzle.board;
    let in_place: HashSet<&Vec<Point>> = placements.in_place.iter().map(|(_, copy)| copy).collect();
    let points = || board.points.iter().chain(in_place.iter().copied().flatten()).copied();
    let corner = space::corner(points());
    let mut moves: Vec<(Vec<u32>, bool)> = Vec::new();
    for motion in Motion::all() {
        let shift = space::subtract(corner, space::corner(points().map(|p| motion.apply(p))));
        let moved = |&point: &Point| space::add(motion.apply(point), shift);
        let cells = board.points.iter().map(|point| board.number_at(moved(point)));
        let Some(cells) = cells.collect::<Option<Vec<u32>>>() else {
            continue;
        };
        let stays_in_place = |copy: &&Vec<Point>| {
            let mut image = Vec::from_iter(copy.iter().map(moved));
            image.sort_unstable();
            in_place.contains(&image)
        };
        if !board.optional.iter().all(|&cell| board.is_optional(cells[cell as usize]))
            || !in_place.iter().all(stays_in_place)
        {
            continue;
        }
        let mirrors = !motion.is_possible(puzzle.moves());
        match moves.iter_mut().find(|(known, _)| *known == cells) {
            Some((_, known_to_mirror)) => *known_to_mirror &= mirrors,
            None => moves.push((cells, mirrors)),
        }
    }
    moves
}
