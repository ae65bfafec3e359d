//! Rules, regions and pencil marks, and what a setter asks, against plain backtracking.

use std::time::Duration;

use fastrand::Rng;
use gavotte::sudoku::{
    Cell, Encoding, Generator, Grid, PencilMarks, Rating, Regions, Rule, Shape, Solver, Symmetry,
};
use gavotte::{CancelToken, Engine, Stop};

use crate::support::{empty, generate, must_differ};

const RULES: [Rule; 5] =
    [Rule::Diagonal, Rule::Windoku, Rule::Disjoint, Rule::AntiKnight, Rule::AntiKing];

/// The digits that each cell's own clue and marks allow.
fn given(grid: &Grid) -> Vec<Vec<u8>> {
    let side = grid.shape().side();
    let of_cell = |(cell, &clue): (usize, &u8)| {
        let is_marked = |digit| {
            grid.marks().is_none_or(|marks| {
                marks.digits(cell / side, cell % side).any(|mark| mark == digit)
            })
        };
        (1..=side as u8).filter(|&digit| (clue == 0 || clue == digit) && is_marked(digit)).collect()
    };
    grid.digits().iter().enumerate().map(of_cell).collect()
}

/// Up to `limit` solutions, where the cells may have these digits.
fn backtrack(grid: &Grid, cells: &[Vec<u8>], limit: usize) -> Vec<Vec<u8>> {
    fn descend(
        peers: &[Vec<usize>],
        sets: Vec<u64>,
        open: &[usize],
        limit: usize,
        found: &mut Vec<Vec<u8>>,
    ) {
        let Some(&cell) = open.iter().min_by_key(|&&cell| sets[cell].count_ones()) else {
            return found.push(sets.iter().map(|set| set.trailing_zeros() as u8).collect());
        };
        let rest = Vec::from_iter(open.iter().copied().filter(|&other| other != cell));
        for digit in (1..=9).filter(|digit| sets[cell] >> digit & 1 == 1) {
            let mut sets = sets.clone();
            peers[cell].iter().for_each(|&peer| sets[peer] &= !(1 << digit));
            sets[cell] = 1 << digit;
            if found.len() < limit {
                descend(peers, sets, &rest, limit, found);
            }
        }
    }
    let all = Vec::from_iter(0..cells.len());
    let peers_of = |&a: &usize| all.iter().copied().filter(|&b| must_differ(grid, a, b)).collect();
    let sets = cells.iter().map(|digits| digits.iter().map(|digit| 1 << digit).sum()).collect();
    let mut found = Vec::new();
    descend(&Vec::from_iter(all.iter().map(peers_of)), sets, &all, limit, &mut found);
    found
}

/// The cells, with those freed that `is_lifted` names.
fn lifting(grid: &Grid, is_lifted: impl Fn(usize) -> bool) -> Vec<Vec<u8>> {
    let free = || (1..=grid.shape().side() as u8).collect();
    let cells = given(grid).into_iter().enumerate();
    cells.map(|(cell, digits)| if is_lifted(cell) { free() } else { digits }).collect()
}

/// A small grid with random rules, regions, clues and marks, which often has no solution.
fn random_grid(random: &mut Rng) -> Grid {
    let side = [4, 4, 6][random.usize(..3)];
    let shape = Shape::with_side(side).unwrap();
    let clue = |_| if random.usize(..5) == 0 { random.u8(1..=side as u8) } else { 0 };
    let mut grid = Grid::new(shape, (0..side * side).map(clue).collect()).unwrap();
    if random.usize(..3) == 0 {
        let mut labels = Vec::from_iter((0..side * side).map(|cell| cell / side));
        (0..4).for_each(|_| labels.swap(random.usize(..side * side), random.usize(..side * side)));
        grid = grid.with_regions(Regions::new(labels).unwrap()).unwrap();
    }
    for rule in RULES.into_iter().filter(|_| random.usize(..6) == 0) {
        grid = grid.clone().with_rule(rule).unwrap_or(grid);
    }
    if random.bool() {
        let marks = (0..side * side)
            .map(|_| Vec::from_iter((1..=side as u8).filter(|_| random.usize(..8) > 0)));
        grid = grid.with_marks(PencilMarks::new(marks).unwrap()).unwrap();
    }
    grid
}

#[test]
fn counts_candidates_and_conflicts_agree_with_backtracking() {
    let mut random = Rng::with_seed(1);
    let mut solvable = 0;
    let mut mended = 0;
    for _ in 0..400 {
        let grid = random_grid(&mut random);
        let side = grid.shape().side();
        let encoding = Encoding::new(&grid);
        let search = encoding.problem().search();
        let solutions = backtrack(&grid, &given(&grid), 300);
        let count = search.clone().limit(300).count().unwrap().complete().unwrap();
        assert_eq!(count, solutions.len() as u64, "{grid:?}");
        if solutions.len() < 300 {
            let marks =
                (0..side * side).map(|cell| solutions.iter().map(move |digits| digits[cell]));
            let possible = search.possible().unwrap().complete().unwrap();
            assert_eq!(Ok(encoding.marks(possible.options())), PencilMarks::new(marks));
        }

        let conflict = grid.why(|search| search).unwrap().complete().unwrap();
        assert_eq!(conflict.is_none(), !solutions.is_empty());
        solvable += usize::from(conflict.is_none());
        let Some(conflict) = conflict else { continue };
        let numbers = |cells: &[Cell]| {
            Vec::from_iter(cells.iter().map(|cell| cell.row() * side + cell.column()))
        };
        let is_solvable = |is_lifted: &dyn Fn(usize) -> bool| {
            !backtrack(&grid, &lifting(&grid, is_lifted), 1).is_empty()
        };
        let mends = (0..side * side).filter(|&cell| is_solvable(&|other| other == cell));
        assert_eq!(numbers(conflict.mends()), Vec::from_iter(mends), "{grid:?}");
        mended += usize::from(!conflict.mends().is_empty());
        let cells = numbers(conflict.cells());
        // Backtracking is too slow on a sparse 6x6 with no solution.
        assert!(side > 4 || !is_solvable(&|cell| !cells.contains(&cell)), "{grid:?}");
        assert!(
            cells.iter().all(|&spare| is_solvable(&|cell| cell == spare || !cells.contains(&cell)))
        );
    }
    assert!(solvable > 30 && mended > 30, "{solvable} {mended}");
}

#[track_caller]
fn assert_minimal(puzzle: &Grid, image: impl Fn(usize) -> usize) {
    assert_eq!(backtrack(puzzle, &given(puzzle), 2).len(), 1, "{puzzle}");
    for cell in (0..puzzle.digits().len()).filter(|&cell| puzzle.digits()[cell] != 0) {
        let orbit =
            Vec::from_iter(std::iter::successors(Some(cell), |&cell| Some(image(cell))).take(4));
        assert!(orbit.iter().all(|&cell| puzzle.digits()[cell] != 0), "{puzzle}");
        let fewer = lifting(puzzle, |cell| orbit.contains(&cell));
        assert_eq!(backtrack(puzzle, &fewer, 2).len(), 2, "{puzzle}");
    }
}

#[test]
fn new_puzzles_have_one_solution_and_no_orbit_to_spare() {
    type Image = fn(usize, usize, usize) -> (usize, usize);
    let images: [(_, Image); 5] = [
        (Symmetry::None, |r, c, _| (r, c)),
        (Symmetry::HalfTurn, |r, c, last| (last - r, last - c)),
        (Symmetry::QuarterTurn, |r, c, last| (last - c, r)),
        (Symmetry::Mirror, |r, c, last| (r, last - c)),
        (Symmetry::Diagonal, |r, c, _| (c, r)),
    ];
    let variants = [Rule::Diagonal, Rule::AntiKnight, Rule::AntiKing]
        .map(|rule| empty(6).with_rule(rule).unwrap());
    for (symmetry, image) in images {
        for start in [empty(4), empty(6), empty(9)].iter().chain(&variants) {
            let side = start.shape().side();
            let puzzles = generate(Generator::new(start).symmetry(symmetry), 1, 3);
            assert_eq!(puzzles.len(), 3);
            for puzzle in &puzzles {
                assert_minimal(puzzle, |cell| {
                    let (row, column) = image(cell / side, cell % side, side - 1);
                    row * side + column
                });
            }
        }
    }
}

#[test]
fn easy_puzzles_of_every_rule_have_the_clues_asked_for() {
    for rule in RULES {
        for puzzle in generate(Generator::new(&empty(9).with_rule(rule).unwrap()).clues(33), 1, 3) {
            assert_eq!(puzzle.clue_count(), 33);
            assert_eq!(backtrack(&puzzle, &given(&puzzle), 2).len(), 1);
        }
    }
}

#[test]
fn a_puzzle_depends_on_its_seed_and_its_number_alone() {
    let many = generate(Generator::new(&empty(9)), 1, 150);
    assert_eq!(generate(Generator::new(&empty(9)), 3, 150), many);
    assert_eq!(generate(Generator::new(&empty(9)), 2, 3), many[..3]);
    let unseeded = || Generator::new(&empty(9)).puzzles(1).unwrap().next();
    assert_ne!(unseeded(), unseeded());
}

#[test]
fn every_small_grid_comes_up() {
    let mut grids = generate(Generator::new(&empty(4)).clues(16), 1, 6000);
    grids.sort_by(|a, b| a.digits().cmp(b.digits()));
    grids.dedup();
    assert_eq!(grids.len(), 288);
}

#[test]
fn new_puzzles_keep_the_clues_and_marks_of_their_start() {
    let marks = PencilMarks::new((0..36).map(|cell| if cell % 5 == 1 { 1..=4 } else { 1..=6 }));
    let mut digits = vec![0; 36];
    digits[0] = 6;
    let start = Grid::new(Shape::with_side(6).unwrap(), digits)
        .unwrap()
        .with_marks(marks.unwrap())
        .unwrap();
    for puzzle in generate(Generator::new(&start), 1, 5) {
        assert_eq!(backtrack(&puzzle, &given(&puzzle), 2).len(), 1);
        let mut cells = given(&puzzle).into_iter().zip(given(&start));
        assert!(cells.all(|(new, old)| new == old || new.len() == 1 && old.contains(&new[0])));
    }
}

#[test]
fn only_a_puzzle_with_one_solution_is_reduced() {
    let reduce = |grid: &Grid, engine| {
        let generator = Generator::new(grid).search(|search| search.seed(1).engine(engine));
        generator.reduce().unwrap().complete().unwrap()
    };
    let full = empty(9).solve().unwrap();
    let puzzle = reduce(&full, Engine::Auto).unwrap();
    assert_minimal(&puzzle, |cell| cell);
    assert_eq!(reduce(&full, Engine::Links).as_ref(), Some(&puzzle));
    assert_eq!(puzzle.solve(), Some(full));
    assert_eq!(reduce(&empty(9), Engine::Auto), None);
    assert_eq!(reduce(&"11..\n....\n....\n....".parse().unwrap(), Engine::Auto), None);
}

#[test]
fn rules_that_no_grid_obeys_end_every_question() {
    // A search of this empty grid itself takes over a hundred times as long.
    let labels = "aaaaaeee accaabbe cccccbbe ddddcbbe fffdgbbe fhfdggge fhhddggg ffhhhhhg";
    let regions = Regions::read(labels.replace(' ', "\n").as_bytes()).unwrap();
    let grid = empty(8).with_regions(regions).unwrap().with_diagonals(true);
    assert_eq!(grid.refute_rules(|search| search).unwrap().complete(), Ok(true));
    assert_eq!(*Solver::new().count_each(std::slice::from_ref(&grid)).unwrap()[0].so_far(), 0);
    assert_eq!(grid.rate(|search| search).unwrap().complete(), Ok(Rating::NoSolution));
    assert_eq!(grid.solve(), None);
    assert_eq!(generate(Generator::new(&grid), 2, 5), []);
    assert_eq!(grid.why(|search| search).unwrap().complete().unwrap().unwrap().cells(), []);
}

#[test]
fn a_stop_is_told_once_and_leaves_a_sound_puzzle() {
    let token = CancelToken::new();
    let generator = Generator::new(&empty(9)).search(|search| search.cancel_token(token.clone()));
    let mut puzzles = generator.puzzles(u64::MAX).unwrap();
    assert!(puzzles.next().unwrap().is_ok());
    token.cancel();
    assert_eq!(puzzles.by_ref().last(), Some(Err(Stop::Cancelled)));
    assert!(puzzles.unfinished().is_none_or(Grid::is_unique));

    let generator = Generator::new(&empty(9).solve().unwrap());
    let stopped = generator.search(|search| search.time_limit(Duration::ZERO)).reduce().unwrap();
    assert_eq!(stopped.stop(), Some(Stop::TimeLimit));
    assert!(stopped.so_far().as_ref().is_none_or(Grid::is_unique));
}
