//! Random puzzles of hexagons, triangles and balls, against a brute force that knows no motions.
//! It compares the distances between the middles of cells, as a ruler would.

use std::collections::BTreeSet;

use fastrand::Rng;
use gavotte::tiling::{Encoding, Lattice, Puzzle};

use crate::support::{count, distinct_count};

/// A layer, a row and a column.
type Point = [i32; 3];
/// Bit `n` stands for cell `n` of the board.
type Cells = u32;

const BOARDS: [(Lattice, &str); 9] = [
    (Lattice::Hex, ".#.#\n#.#.#\n.#.#"),
    (Lattice::Hex, "...#\n..#.#\n.#.#.#\n#.#.#.#"),
    (Lattice::Hex, "#.#.#\n.#.#.#\n..#.#.#"),
    (Lattice::Triangle, "..#\n.###\n#####"),
    (Lattice::Triangle, "#####\n#####"),
    (Lattice::Triangle, "....#\n.#######\n.#######\n....#"),
    (Lattice::Balls, ".#.|##.|#..\n###|##.|...\n.#.|...|..."),
    (Lattice::Balls, "###|##.\n###|##."),
    (Lattice::Balls, "...|##.|#..\n.#.|##.|..."),
];

/// The middle of a cell. A step along each axis has its own length.
fn middle(lattice: Lattice, [layer, row, column]: Point) -> Point {
    match lattice {
        Lattice::Hex => [0, row, column],
        Lattice::Triangle => [0, 3 * row + 2 - (row + column).rem_euclid(2), column],
        _ => [layer, 2 * row + layer, 2 * column + layer],
    }
}

fn squared_distance(lattice: Lattice, one: Point, other: Point) -> i32 {
    let weights = match lattice {
        Lattice::Hex => [0, 3, 1],
        Lattice::Triangle => [0, 1, 3],
        _ => [2, 1, 1],
    };
    let [one, other] = [one, other].map(|point| middle(lattice, point));
    (0..3).map(|axis| weights[axis] * (one[axis] - other[axis]).pow(2)).sum()
}

/// The signs of the areas of all triangles, on a flat lattice, or of the volumes of all tetrahedra.
/// A mirror changes each, and a rotation none.
fn handedness(lattice: Lattice, points: &[Point]) -> Vec<i32> {
    let origin = middle(lattice, points[0]);
    let vector = |&point: &Point| [0, 1, 2].map(|axis| middle(lattice, point)[axis] - origin[axis]);
    let vectors = Vec::from_iter(points.iter().map(vector));
    let thirds = if lattice == Lattice::Balls { vectors.clone() } else { vec![[1, 0, 0]] };
    let mut signs = Vec::new();
    for a in &vectors {
        for b in &vectors {
            let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
            let volume = |c: &Point| (0..3).map(|axis| normal[axis] * c[axis]).sum::<i32>();
            signs.extend(thirds.iter().map(|c| volume(c).signum()));
        }
    }
    signs
}

/// Every way to give each point of `shape` a cell of `board` so that all distances stay.
fn embeddings(lattice: Lattice, shape: &[Point], board: &[Point]) -> Vec<Vec<usize>> {
    let mut partial: Vec<Vec<usize>> = vec![Vec::new()];
    for &point in shape {
        let mut longer = Vec::new();
        for cells in &partial {
            let keeps_distances = |&next: &usize| {
                cells.iter().zip(shape).all(|(&cell, &earlier)| {
                    squared_distance(lattice, board[cell], board[next])
                        == squared_distance(lattice, earlier, point)
                })
            };
            let nexts = (0..board.len()).filter(keeps_distances);
            longer.extend(nexts.map(|next| [&cells[..], &[next]].concat()));
        }
        partial = longer;
    }
    partial
}

fn points_of(drawing: &str) -> Vec<Point> {
    let mut points = Vec::new();
    for (row, line) in (0..).zip(drawing.lines()) {
        for (layer, marks) in (0..).zip(line.split('|')) {
            points.extend(marks.match_indices('#').map(|(column, _)| [layer, row, column as i32]));
        }
    }
    points
}

fn draw(points: &[Point], mark: char) -> String {
    let [layers, rows, columns] =
        [0, 1, 2].map(|axis| points.iter().map(|p| p[axis]).max().unwrap());
    let mark = |point| if points.contains(&point) { mark } else { '.' };
    let part =
        |layer, row| String::from_iter((0..=columns).map(|column| mark([layer, row, column])));
    let line = |row| Vec::from_iter((0..=layers).map(|layer| part(layer, row))).join("|") + "\n";
    (0..=rows).map(line).collect()
}

/// A connected part of the board.
fn random_piece(random: &mut Rng, lattice: Lattice, board: &[Point]) -> Vec<Point> {
    let size = random.usize(1..=if lattice == Lattice::Triangle { 6 } else { 4 });
    let mut piece = vec![*random.choice(board).unwrap()];
    while piece.len() < size {
        // On each of these lattices, the squared distance of cells that touch is 4.
        let touches =
            |&cell: &Point| piece.iter().any(|&at| squared_distance(lattice, at, cell) == 4);
        let around = board.iter().copied().filter(|cell| !piece.contains(cell)).filter(touches);
        piece.push(random.choice(Vec::from_iter(around)).unwrap());
    }
    piece
}

struct Sample {
    lattice: Lattice,
    board: Vec<Point>,
    /// Whether the board is all `?`.
    is_optional: bool,
    /// Each piece's cells, and the most copies that may be used.
    pieces: Vec<(Vec<Point>, usize)>,
    flips: bool,
}

impl Sample {
    fn random(random: &mut Rng) -> Self {
        let (lattice, drawing) = random.choice(BOARDS).unwrap();
        let board = points_of(drawing);
        let is_optional = random.u8(..3) == 0;
        let most = if is_optional { 1 } else { 4 };
        let pieces = (0..if is_optional { 2 } else { 3 })
            .map(|_| (random_piece(random, lattice, &board), random.usize(1..=most)))
            .collect();
        Self { lattice, board, is_optional, pieces, flips: random.bool() }
    }

    fn text(&self) -> String {
        let board = draw(&self.board, if self.is_optional { '?' } else { '#' });
        let mut text = format!("grid {}\nboard\n{board}", self.lattice);
        for (name, (shape, most)) in self.pieces.iter().enumerate() {
            text += &format!("piece {name} 0..{most}\n{}", draw(shape, '#'));
        }
        text
    }

    fn placements(&self, shape: &[Point]) -> BTreeSet<Cells> {
        let may_mirror = self.flips && self.lattice != Lattice::Balls;
        let is_possible = |cells: &Vec<usize>| {
            let image = Vec::from_iter(cells.iter().map(|&cell| self.board[cell]));
            may_mirror || handedness(self.lattice, &image) == handedness(self.lattice, shape)
        };
        let possible = embeddings(self.lattice, shape, &self.board).into_iter().filter(is_possible);
        possible.map(|cells| cells.iter().map(|cell| 1 << cell).sum()).collect()
    }

    /// Each tiling, as the cells of its pieces.
    fn tilings(&self) -> Vec<Vec<Cells>> {
        let mut tilings: Vec<Vec<Cells>> = vec![Vec::new()];
        for (shape, most) in &self.pieces {
            let mut with_copies = Vec::from_iter(tilings.into_iter().map(|laid| (laid, 0)));
            for cells in self.placements(shape) {
                for index in 0..with_copies.len() {
                    let (laid, copies) = &with_copies[index];
                    if copies < most && laid.iter().all(|other| other & cells == 0) {
                        with_copies.push(([&laid[..], &[cells]].concat(), copies + 1));
                    }
                }
            }
            tilings = with_copies.into_iter().map(|(laid, _)| laid).collect();
        }
        tilings.retain(|laid| self.is_optional || covered(laid) == self.board.len());
        tilings
    }

    fn count_classes(&self, tilings: &[Vec<Cells>]) -> usize {
        let symmetries = embeddings(self.lattice, &self.board, &self.board);
        let image = |symmetry: &[usize], cells: Cells| -> Cells {
            symmetry.iter().enumerate().map(|(from, to)| (cells >> from & 1) << to).sum()
        };
        let least_image = |laid: &Vec<Cells>| {
            let moved = |to: &Vec<usize>| BTreeSet::from_iter(laid.iter().map(|&at| image(to, at)));
            symmetries.iter().map(moved).min()
        };
        BTreeSet::from_iter(tilings.iter().map(least_image)).len()
    }
}

fn covered(laid: &[Cells]) -> usize {
    laid.iter().map(|cells| cells.count_ones() as usize).sum()
}

#[test]
fn random_puzzles_on_every_lattice_agree_with_a_ruler() {
    let mut solvable = 0;
    for seed in 0..300 {
        let sample = Sample::random(&mut Rng::with_seed(seed));
        let story = format!("seed {seed}, flips {}:\n{}", sample.flips, sample.text());
        let puzzle = sample.text().parse::<Puzzle>().expect(&story).with_flips(sample.flips);
        let tilings = sample.tilings();
        assert_eq!(count(Encoding::new(&puzzle).problem()), tilings.len() as u64, "{story}");
        assert_eq!(distinct_count(&puzzle), sample.count_classes(&tilings) as u64, "{story}");

        let best = Encoding::packing(&puzzle).problem().search().maximize().unwrap();
        let score = best.complete().unwrap().solution().map(|best| best.cost() as usize);
        assert_eq!(score, tilings.iter().map(|laid| covered(laid)).max(), "{story}");
        solvable += usize::from(!tilings.is_empty());
    }
    assert!(solvable > 150, "{solvable}");
}
