//! Sudoku with costs, for the methods that take nothing else. The links stand in for brute force.

use fastrand::Rng;

use crate::Engine;
use crate::testing::{Case, Spec, listed};

/// A full grid loses its clues, a few at a time, until it has at least this many solutions.
const WANTED_SOLUTIONS: u64 = 8;

pub(super) fn case(seed: u64, side: usize, random: &mut Rng) -> Case {
    let box_side = side.isqrt();
    let mut names = Vec::from_iter(0..side);
    random.shuffle(&mut names);
    let digit_at = |row: usize, column: usize| (row * box_side + row / box_side + column) % side;
    let cells = 0..side * side;
    let mut clues =
        Vec::from_iter(cells.map(|cell| Some(names[digit_at(cell / side, cell % side)])));
    let mut order = Vec::from_iter(0..clues.len());
    random.shuffle(&mut order);
    for cells in order.chunks(box_side) {
        for &cell in cells {
            clues[cell] = None;
        }
        let spec = spec_of(side, &clues, random);
        let links = spec.build().search().engine(Engine::Links).memo_size(0);
        if *links.clone().limit(WANTED_SOLUTIONS).count().unwrap().so_far() == WANTED_SOLUTIONS {
            return Case::with_solutions(seed, spec, listed(&links));
        }
    }
    unreachable!("an empty grid has many solutions")
}

/// An option for each digit that a cell's clue allows, with a random cost.
fn spec_of(side: usize, clues: &[Option<usize>], random: &mut Rng) -> Spec {
    let box_side = side.isqrt();
    let family = side * side;
    let mut options = Vec::new();
    for (cell, clue) in clues.iter().enumerate() {
        let (row, column) = (cell / side, cell % side);
        let box_number = row / box_side * box_side + column / box_side;
        for digit in (0..side).filter(|&digit| clue.is_none_or(|clue| clue == digit)) {
            let in_row = family + row * side + digit;
            let in_column = 2 * family + column * side + digit;
            let in_box = 3 * family + box_number * side + digit;
            options.push([cell, in_row, in_column, in_box].map(|item| (item, None)).to_vec());
        }
    }
    let highest = random.choice([1, 100, 1 << 38]).unwrap();
    let costs = options.iter().map(|_| random.i64(-highest..=highest)).collect();
    Spec { items: vec![Some(1..=1); 4 * family], options, costs }
}
