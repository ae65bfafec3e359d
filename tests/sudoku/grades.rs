//! Grades, against their steps said again with plain sets.

use std::collections::BTreeSet;
use std::time::Duration;

use gavotte::sudoku::{Generator, Grade, Grid, Rating, Regions, Rule, Symmetry, Variant};

use crate::support::{empty, generate, must_differ};

const GRADES: [Grade; 4] = [Grade::Simple, Grade::Easy, Grade::Intermediate, Grade::Expert];

/// Each is a cell and a digit.
type Candidates = BTreeSet<(usize, u8)>;

/// Rows, columns, boxes or regions, and any diagonals.
fn units(grid: &Grid) -> Vec<Vec<usize>> {
    let shape = grid.shape();
    let side = shape.side();
    let region = |cell: usize| match grid.regions() {
        Some(regions) => usize::from(regions.numbers()[cell]),
        None => {
            let band = cell / side / shape.box_rows();
            band * shape.box_rows() + cell % side / shape.box_columns()
        }
    };
    let cells = |is_in: &dyn Fn(usize) -> bool| (0..side * side).filter(|&at| is_in(at)).collect();
    let mut units = Vec::new();
    for number in 0..side {
        units.push(cells(&|cell| cell / side == number));
        units.push(cells(&|cell| cell % side == number));
        units.push(cells(&|cell| region(cell) == number));
    }
    if grid.has_diagonals() {
        units.push(cells(&|cell| cell / side == cell % side));
        units.push(cells(&|cell| cell / side + cell % side == side - 1));
    }
    units
}

/// What the steps of `grade` strike from the candidates that are `left`.
fn strikes(grid: &Grid, left: &Candidates, grade: Grade) -> Candidates {
    let side = grid.shape().side();
    let all_digits = || 1..=side as u8;
    let digits_of = |cell| Vec::from_iter(left.range((cell, 0)..(cell + 1, 0)).map(|at| at.1));
    let mut struck = Candidates::new();
    for cell in 0..side * side {
        if let [digit] = digits_of(cell)[..] {
            let others = (0..side * side).filter(|&other| other != cell);
            struck.extend(others.filter(|&at| must_differ(grid, cell, at)).map(|at| (at, digit)));
        }
    }
    let units = units(grid);
    for unit in &units {
        let places_of = |digit| {
            Vec::from_iter(unit.iter().copied().filter(|&cell| left.contains(&(cell, digit))))
        };
        for digit in all_digits() {
            let places = places_of(digit);
            if grade >= Grade::Easy && places.len() == 1 {
                struck.extend(all_digits().filter(|&d| d != digit).map(|d| (places[0], d)));
            }
            if grade < Grade::Intermediate {
                continue;
            }
            for other in units.iter().filter(|other| places.iter().all(|at| other.contains(at))) {
                struck.extend(other.iter().filter(|at| !unit.contains(at)).map(|&at| (at, digit)));
            }
            for second in (1..digit).filter(|&d| places.len() == 2 && places_of(d) == places) {
                for other in all_digits().filter(|&d| d != digit && d != second) {
                    struck.extend(places.iter().map(|&cell| (cell, other)));
                }
            }
        }
        for &cell in unit.iter().filter(|_| grade >= Grade::Intermediate) {
            let pair = digits_of(cell);
            let (alike, rest): (Vec<usize>, Vec<usize>) =
                unit.iter().partition(|&&other| digits_of(other) == pair);
            if pair.len() == 2 && alike.len() == 2 {
                struck.extend(rest.iter().flat_map(|&at| [(at, pair[0]), (at, pair[1])]));
            }
        }
    }
    struck
}

/// The grade of a puzzle that has one solution.
fn plain_grade(grid: &Grid) -> Grade {
    let mut left = Candidates::new();
    for (cell, &clue) in grid.digits().iter().enumerate() {
        let digits = (1..=grid.shape().side() as u8).filter(|&digit| clue == 0 || clue == digit);
        left.extend(digits.map(|digit| (cell, digit)));
    }
    for grade in [Grade::Simple, Grade::Easy, Grade::Intermediate] {
        loop {
            let fewer = &left - &strikes(grid, &left, grade);
            if fewer == left {
                break;
            }
            left = fewer;
        }
        if left.len() == grid.digits().len() {
            return grade;
        }
    }
    Grade::Expert
}

fn rating(grid: &Grid) -> Rating {
    grid.rate(|search| search).unwrap().complete().unwrap()
}

fn plain(side: usize) -> Generator {
    Generator::new(&empty(side))
}

#[test]
fn every_variant_has_puzzles_of_every_grade() {
    let jigsaw = Regions::read(&include_bytes!("../../puzzles/jigsaw.regions")[..]).unwrap();
    for (variant, side) in [
        (Variant::new(), 9),
        (Variant::new().rule(Rule::Diagonal), 8),
        (Variant::new().rule(Rule::AntiKing), 8),
        (Variant::new().regions(jigsaw), 9),
    ] {
        let empty = variant.empty_grid(Some(side)).unwrap();
        for grade in GRADES {
            let puzzles = generate(Generator::new(&empty).difficulty(grade), 1, 3);
            assert_eq!(puzzles.len(), 3);
            for puzzle in puzzles {
                assert!(puzzle.is_unique(), "{puzzle}");
                assert_eq!(rating(&puzzle), Rating::Unique(grade), "{puzzle}");
                assert_eq!(plain_grade(&puzzle), grade, "{puzzle}");
            }
        }
    }
}

#[test]
fn a_graded_puzzle_needs_each_of_its_clues() {
    for grade in GRADES {
        let puzzle = generate(plain(9).difficulty(grade), 1, 1).remove(0);
        for cell in (0..81).filter(|&cell| puzzle.digits()[cell] != 0) {
            let mut digits = puzzle.digits().to_vec();
            digits[cell] = 0;
            let fewer = rating(&Grid::new(puzzle.shape(), digits).unwrap());
            assert!(!matches!(fewer, Rating::Unique(other) if other <= grade), "{puzzle} {cell}");
        }
    }
}

#[test]
fn graded_puzzles_depend_on_their_seed_alone() {
    for grade in [Grade::Intermediate, Grade::Expert] {
        let generator = plain(9).difficulty(grade).symmetry(Symmetry::HalfTurn);
        assert_eq!(generate(generator.clone(), 3, 7)[..4], generate(generator, 1, 4));
    }
}

#[test]
fn a_grade_that_is_out_of_reach_is_given_up() {
    let mut puzzles = plain(4).difficulty(Grade::Intermediate).puzzles(u64::MAX).unwrap();
    assert_eq!(puzzles.next(), None);
    assert!(puzzles.gave_up());
}

#[test]
fn a_reduced_puzzle_stays_within_its_grade() {
    let full = generate(plain(9).clues(81), 1, 1).remove(0);
    let reduced = Generator::new(&full).difficulty(Grade::Simple).reduce().unwrap();
    let puzzle = reduced.complete().unwrap().unwrap();
    assert_eq!(plain_grade(&puzzle), Grade::Simple);
    assert!(puzzle.clue_count() < 40 && puzzle.solve() == Some(full));
}

#[test]
fn only_a_puzzle_with_one_solution_has_a_grade() {
    for (text, expected) in [
        ("12..\n....\n....\n....", Rating::Multiple),
        ("11..\n....\n....\n....", Rating::NoSolution),
        ("12..\n..3.\n....\n..4.", Rating::NoSolution),
    ] {
        assert_eq!(rating(&text.parse().unwrap()), expected, "{text}");
    }
    let empty = Variant::new().empty_grid(None).unwrap();
    let stopped = empty.rate(|search| search.time_limit(Duration::ZERO)).unwrap();
    assert!(stopped.stop().is_some() && *stopped.so_far() == Rating::Unknown);
}
