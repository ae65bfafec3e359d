//! Random puzzles against brute force.

use std::collections::BTreeSet;

use gavotte::formats::Document;
use gavotte::tiling::{Encoding, Puzzle, Tiling};

use crate::support::{count, distinct_count};

type Point = [i32; 3];
type Shape = BTreeSet<Point>;
/// Each piece's number and its cells.
type Laid = BTreeSet<(usize, Shape)>;

const SEEDS: u64 = 1500;
/// More copies than any board has room for.
const ANY: usize = 99;

struct Piece {
    shape: Shape,
    fewest: usize,
    most: usize,
}

/// A puzzle that brute force can solve. It shares no code with the library.
struct Sample {
    board: Shape,
    pieces: Vec<Piece>,
    /// Cells that may stay empty.
    optional: Shape,
    /// A copy of a piece that is drawn on the board.
    in_place: Laid,
    turns: bool,
    flips: bool,
}

fn moved(shape: &Shape, motion: impl Fn(Point) -> Point) -> Shape {
    shape.iter().copied().map(motion).collect()
}

fn corner(shape: &Shape) -> Point {
    [0, 1, 2].map(|axis| shape.iter().map(|point| point[axis]).min().unwrap())
}

/// Shifts a shape as `from` would be shifted to `to`.
fn shifted(shape: &Shape, from: Point, to: Point) -> Shape {
    moved(shape, |point| [0, 1, 2].map(|axis| point[axis] - from[axis] + to[axis]))
}

/// All that can be reached from `start` by the steps.
fn closure<T: Ord + Clone>(start: T, steps: impl Fn(&T) -> Vec<T>) -> BTreeSet<T> {
    let mut seen = BTreeSet::new();
    let mut left = vec![start];
    while let Some(next) = left.pop() {
        if seen.insert(next.clone()) {
            left.extend(steps(&next));
        }
    }
    seen
}

const SPIN: fn(Point) -> Point = |[z, y, x]| [z, x, -y];
const TIP: fn(Point) -> Point = |[z, y, x]| [y, -z, x];
const MIRROR: fn(Point) -> Point = |[z, y, x]| [z, y, -x];

fn draw(shape: &Shape, cell: impl Fn(Point) -> char) -> String {
    let [layers, rows, columns] =
        [0, 1, 2].map(|axis| shape.iter().map(|p| p[axis]).max().unwrap());
    let mark = |point| if shape.contains(&point) { cell(point) } else { '.' };
    let layer = |z, y| (0..=columns).map(|x| mark([z, y, x])).collect::<String>();
    let row = |y| Vec::from_iter((0..=layers).map(|z| layer(z, y))).join("|") + "\n";
    (0..=rows).map(row).collect()
}

impl Sample {
    fn random(random: &mut fastrand::Rng) -> Self {
        const FLAT: [[i32; 3]; 7] =
            [[1, 2, 4], [1, 3, 3], [1, 3, 4], [1, 2, 5], [1, 4, 4], [1, 1, 6], [1, 3, 2]];
        const SOLID: [[i32; 3]; 3] = [[2, 2, 2], [2, 2, 3], [3, 1, 3]];
        let is_solid = random.u8(..4) == 0;
        let [layers, rows, columns] =
            *random.choice(if is_solid { &SOLID[..] } else { &FLAT }).unwrap();
        let cell = |n| [n / (rows * columns), n / columns % rows, n % columns];
        let count = layers * rows * columns;
        let mut board: Shape = (0..count).map(cell).collect();
        if count > 12 || random.u8(..4) == 0 {
            // Opposite cells, so that some symmetry is left.
            let hole = random.i32(0..count);
            board.retain(|point| ![cell(hole), cell(count - 1 - hole)].contains(point));
        }
        let mut pieces: Vec<Piece> = Vec::new();
        for _ in 0..random.usize(2..6) {
            let shape = match (pieces.last(), random.u8(..5)) {
                (Some(last), 0) => moved(&last.shape, MIRROR),
                (Some(last), 1) => moved(&last.shape, SPIN),
                _ => random_shape(random, is_solid),
            };
            let quotas = [(1, 1), (1, 1), (0, 1), (0, 2), (2, 2), (1, 3), (0, ANY), (0, 0)];
            let (fewest, most) = random.choice(quotas).unwrap();
            pieces.push(Piece { shape: shifted(&shape, corner(&shape), [0; 3]), fewest, most });
        }
        let flips = is_solid || random.bool();
        Self { board, pieces, optional: Shape::new(), in_place: Laid::new(), turns: true, flips }
    }

    fn with_marks(mut self, random: &mut fastrand::Rng) -> Self {
        self.turns = random.u8(..3) > 0;
        let cells = Vec::from_iter(self.board.clone());
        for _ in 0..random.choice([0, 0, 1, 2, 20]).unwrap() {
            // Opposite cells again.
            let at = random.usize(..cells.len());
            self.optional.extend([cells[at], cells[cells.len() - 1 - at]]);
        }
        if random.u8(..3) == 0 {
            let laid = random.choice(self.tilings().unwrap_or_default()).unwrap_or_default();
            self.in_place.extend(random.choice(laid));
        }
        self
    }

    fn text(&self) -> String {
        let piece = |(index, Piece { shape, fewest, most }): (usize, &Piece)| {
            let count = if *most == ANY { "any".into() } else { format!("{fewest}..{most}") };
            format!("piece {index} {count}\n{}", draw(shape, |_| '#'))
        };
        let pieces: String = self.pieces.iter().enumerate().map(piece).collect();
        let cell = |point| match self.in_place.iter().find(|(_, cells)| cells.contains(&point)) {
            Some(&(piece, _)) => char::from(b'0' + piece as u8),
            None if self.optional.contains(&point) => '?',
            None => '#',
        };
        format!("board\n{}{pieces}", draw(&self.board, cell))
    }

    fn free_cells(&self) -> Shape {
        self.in_place.iter().fold(self.board.clone(), |free, (_, cells)| &free - cells)
    }

    /// Every tiling, unless there are too many to be quick.
    fn tilings(&self) -> Option<BTreeSet<Laid>> {
        let is_solid = self.board.iter().any(|cell| cell[0] > 0);
        let turns = match (self.turns, self.flips) {
            (true, true) => &[SPIN, TIP][..],
            (true, false) => &[SPIN],
            (false, true) if !is_solid => &[MIRROR],
            (false, _) => &[],
        };
        let turned = |shape: &Shape| turns.iter().map(|turn| moved(shape, turn)).collect();
        let settled = |shape: &Shape| shifted(shape, *shape.first().unwrap(), [0; 3]);
        let ways = self.pieces.iter().map(|piece| closure(piece.shape.clone(), turned));
        let ways: Vec<BTreeSet<Shape>> =
            ways.map(|ways| ways.iter().map(settled).collect()).collect();

        let mut found = BTreeSet::new();
        let mut left = vec![(self.in_place.clone(), self.free_cells())];
        for _ in 0..5000 {
            let Some((laid, empty)) = left.pop() else {
                return Some(found);
            };
            let used = |piece| laid.iter().filter(|(other, _)| *other == piece).count();
            let Some(&first) = empty.first() else {
                let is_enough =
                    (0..ways.len()).all(|piece| used(piece) >= self.pieces[piece].fewest);
                if is_enough {
                    found.insert(laid);
                }
                continue;
            };
            if self.optional.contains(&first) {
                left.push((laid.clone(), &empty - &Shape::from([first])));
            }
            for piece in (0..ways.len()).filter(|&piece| used(piece) < self.pieces[piece].most) {
                let places = ways[piece].iter().map(|shape| shifted(shape, [0; 3], first));
                for cells in places.filter(|cells| cells.is_subset(&empty)) {
                    let rest = &empty - &cells;
                    left.push((&laid | &Laid::from([(piece, cells)]), rest));
                }
            }
        }
        None
    }

    /// The symmetries of the board, each as where its cells go.
    fn symmetries(&self) -> Vec<Vec<Point>> {
        let steps = |cells: &Vec<Point>| {
            [SPIN, TIP, MIRROR].map(|step| cells.iter().copied().map(step).collect()).into()
        };
        let home = |cells: Vec<Point>| {
            let from = corner(&cells.iter().copied().collect());
            let to = corner(&self.board);
            Vec::from_iter(
                cells.iter().map(|p| [0, 1, 2].map(|axis| p[axis] - from[axis] + to[axis])),
            )
        };
        let all = closure(Vec::from_iter(self.board.clone()), steps).into_iter().map(home);
        let keeps = |cells: &Vec<Point>, part: &Shape| {
            self.board.iter().zip(cells).all(|(from, to)| part.contains(from) == part.contains(to))
        };
        let free = self.free_cells();
        let parts = [self.board.clone(), &self.optional & &free, free];
        all.filter(|cells| parts.iter().all(|part| keeps(cells, part))).collect()
    }

    /// The least image of a tiling, with the names taken off.
    fn canonical(&self, symmetries: &[Vec<Point>], laid: &Laid) -> BTreeSet<Shape> {
        let index = |point| self.board.iter().position(|&cell| cell == point).unwrap();
        let image = |cells: &Vec<Point>| {
            laid.iter().map(|(_, shape)| moved(shape, |p| cells[index(p)])).collect()
        };
        symmetries.iter().map(image).min().unwrap()
    }
}

fn random_shape(random: &mut fastrand::Rng, is_solid: bool) -> Shape {
    let mut shape = Shape::from([[0; 3]]);
    let size = random.choice([1, 2, 2, 3, 4, 4, 4]).unwrap();
    while shape.len() < size {
        let mut point = *random.choice(Vec::from_iter(&shape)).unwrap();
        point[random.usize(usize::from(!is_solid)..3)] += random.choice([-1, 1]).unwrap();
        shape.insert(point);
    }
    shape
}

fn as_laid(tiling: &Tiling) -> Laid {
    let point =
        |cell: &gavotte::tiling::Cell| [cell.layer(), cell.row(), cell.column()].map(|n| n as i32);
    let placements = tiling.placements().iter();
    placements.map(|placed| (placed.piece(), placed.cells().iter().map(point).collect())).collect()
}

fn listed(encoding: &Encoding) -> Vec<Laid> {
    let solutions = encoding.listing().solutions().unwrap().map(Result::unwrap);
    let kept = solutions.filter(|solution| !encoding.is_repeat(solution));
    kept.map(|solution| as_laid(&encoding.tiling(&solution))).collect()
}

fn count_of_dlx(encoding: &Encoding) -> Option<u64> {
    let text = encoding.to_dlx()?;
    Some(count(Document::read(text.as_bytes(), None).expect(&text).problem()))
}

#[test]
fn random_puzzles_agree_with_brute_force() {
    agree_with_brute_force(Sample::random);
}

#[test]
fn so_do_those_with_marks_on_the_board_and_pieces_that_may_not_turn() {
    agree_with_brute_force(|random| Sample::random(random).with_marks(random));
}

fn agree_with_brute_force(sample: impl Fn(&mut fastrand::Rng) -> Sample) {
    let mut solvable = 0;
    let mut by_lemma = 0;
    let mut refused = 0;
    for seed in 0..SEEDS {
        let sample = sample(&mut fastrand::Rng::with_seed(seed));
        let Some(expected) = sample.tilings() else {
            continue;
        };
        let story = format!("seed {seed}, {:?}:\n{}", (sample.turns, sample.flips), sample.text());
        let puzzle = sample.text().parse::<Puzzle>().expect(&story);
        let puzzle = puzzle.with_turns(sample.turns).with_flips(sample.flips);

        let plain = Encoding::new(&puzzle);
        let total = expected.len() as u64;
        assert_eq!(BTreeSet::from_iter(listed(&plain)), expected, "{story}");
        assert_eq!(count(plain.problem()), total, "{story}");
        assert_eq!(count_of_dlx(&plain), Some(total), "{story}");
        assert!(plain.obstacle().is_none() || total == 0, "{story}");

        let Ok(distinct) = Encoding::distinct(&puzzle) else {
            assert!(!sample.turns, "{story}");
            refused += 1;
            continue;
        };
        let symmetries = sample.symmetries();
        let canonical = |laid| sample.canonical(&symmetries, laid);
        let classes = BTreeSet::from_iter(expected.iter().map(canonical));
        let list = listed(&distinct);
        assert!(list.iter().all(|laid| expected.contains(laid)), "{story}");
        assert_eq!(BTreeSet::from_iter(list.iter().map(canonical)), classes, "{story}");
        assert_eq!(list.len(), classes.len(), "{story}");
        assert_eq!(distinct_count(&puzzle), classes.len() as u64, "{story}");
        assert!(
            count_of_dlx(&distinct).is_none_or(|count| count == classes.len() as u64),
            "{story}"
        );

        solvable += usize::from(total > 0);
        by_lemma += usize::from(total > 0 && distinct.divisor() > 1);
    }
    assert!(solvable - by_lemma > 25 && by_lemma > 50, "{solvable} and {by_lemma}");
    assert!(refused < SEEDS / 4, "{refused}");
}
