//! The exact-cover encoding, against published counts and a plain backtracker.

use fastrand::Rng;
use gavotte::OptionId;
use gavotte::sudoku::{Encoding, Grid, Regions, Rule, Shape, Weights};

use crate::support::{count, empty, must_differ};

/// Every completion, found cell by cell.
fn complete(grid: &Grid, digits: &mut Vec<u8>, cell: usize, found: &mut Vec<Vec<u8>>) {
    let Some(&clue) = digits.get(cell) else {
        return found.push(digits.clone());
    };
    for digit in (1..=grid.shape().side() as u8).filter(|&digit| clue == 0 || digit == clue) {
        let clashes = |at| at != cell && digits[at] == digit && must_differ(grid, cell, at);
        if !(0..digits.len()).any(clashes) {
            digits[cell] = digit;
            complete(grid, digits, cell + 1, found);
            digits[cell] = clue;
        }
    }
}

/// Part of a finished grid, now and then with a wrong clue.
fn random_grid(random: &mut Rng) -> Grid {
    let shape: Shape = random.choice(["2x2", "2x3", "3x2"]).unwrap().parse().unwrap();
    let side = shape.side();
    let diagonals = random.bool();
    let empty = Grid::new(shape, vec![0; side * side]).unwrap();
    let mut digits = empty.with_diagonals(diagonals).solve().unwrap().digits().to_vec();
    digits.iter_mut().filter(|_| random.u8(..10) < 7).for_each(|digit| *digit = 0);
    digits[random.usize(..side * side)] = random.u8(..=side as u8);
    Grid::new(shape, digits).unwrap().with_diagonals(diagonals)
}

#[test]
fn solutions_and_scores_agree_with_backtracking() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let grid = random_grid(&mut random);
        let mut expected = Vec::new();
        complete(&grid, &mut grid.digits().to_vec(), 0, &mut expected);

        let weights = grid.digits().iter().map(|_| random.u32(..=1_000_000_000));
        let weights = Weights::new(weights.collect()).unwrap();
        let encoding = Encoding::weighted(&grid, &weights).unwrap();
        let mut found = Vec::new();
        let mut highest = None;
        for solution in encoding.problem().search().solutions().unwrap() {
            let solution = solution.unwrap();
            let full = encoding.grid(&solution);
            assert_eq!(solution.cost(), weights.score(&full), "seed {seed}");
            highest = highest.max(Some(solution.cost()));
            found.push(full.digits().to_vec());
        }
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(grid.is_unique(), expected.len() == 1, "seed {seed}");
        assert_eq!(grid.best(&weights).unwrap().map(|best| best.0), highest, "seed {seed}");

        if let Some((first, second)) = grid.clash() {
            let [a, b] =
                [first, second].map(|cell| cell.row() * grid.shape().side() + cell.column());
            assert!(
                a != b && must_differ(&grid, a, b) && grid.digits()[a] == grid.digits()[b],
                "seed {seed}"
            );
            assert!(expected.is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn published_counts() {
    assert_eq!(count(&empty(4)), 288);
    assert_eq!(count(&empty(4).with_rule(Rule::Diagonal).unwrap()), 48);
    assert_eq!(count(&empty(4).with_rule(Rule::Disjoint).unwrap()), 168);
    // Regions that repeat the rows leave a Latin square.
    let rows = Regions::new((0..16).map(|cell| cell / 4)).unwrap();
    assert_eq!(count(&empty(4).with_regions(rows).unwrap()), 576);
    // There are 28,200,960 grids of 6x6, and 720 first rows.
    let first_row = format!("123456{}", ".".repeat(30));
    assert_eq!(count(&first_row.parse().unwrap()), 28_200_960 / 720);
}

#[test]
fn a_pigeonhole_is_refuted_without_search() {
    // The digits 1, 2 and 3 have only two cells of the first row between them.
    let text = format!("..4......\n...123...\n......123\n{}", ".........\n".repeat(6));
    let grid: Grid = text.parse().unwrap();
    assert_eq!(grid.clash(), None);
    assert_eq!(Encoding::new(&grid).problem().option_count(), 0);
    assert_eq!(grid.solve(), None);
}

/// Stored jobs name options by number, so this order can never change.
#[test]
fn the_order_of_items_and_options_is_fixed() {
    let grid: Grid = "2...\n....\n....\n....".parse().unwrap();
    let encoding = Encoding::new(&grid.with_diagonals(true));
    let problem = encoding.problem();
    assert_eq!((problem.item_count(), problem.option_count()), (72, 52));
    let describe = |index| {
        let option = OptionId::new(index);
        let (cell, digit) = encoding.placement(option);
        let items: Vec<_> = problem.items_of(option).unwrap().map(|item| item.index()).collect();
        format!("{cell}={digit} {items:?}")
    };
    let expected = [
        "r1c1=2 [0, 17, 33, 49, 65]",
        "r1c2=1 [1, 16, 36, 48]",
        "r1c2=3 [1, 18, 38, 50]",
        "r1c4=1 [3, 16, 44, 52, 68]",
        "r4c4=4 [15, 31, 47, 63, 67]",
    ];
    assert_eq!([0, 1, 2, 7, 51].map(describe), expected);
}
