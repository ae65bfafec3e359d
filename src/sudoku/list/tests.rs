//! The fast paths against links, at every vector level.

use fastrand::Rng;

use super::*;
use crate::Engine;
use crate::sudoku::{Generator, Rule, Shape};

fn solver_on(cpu: Cpu, settings: impl FnOnce(Search) -> Search) -> Solver {
    Solver { cpu, ..Solver::with(settings) }
}

fn empty(side: usize) -> Grid {
    Grid::new(Shape::with_side(side).unwrap(), vec![0; side * side]).unwrap()
}

/// `count` puzzles whose `clues` come from full grids. In a third of them one clue is then changed.
fn puzzles(empty: &Grid, clues: std::ops::Range<usize>, count: usize) -> Vec<Grid> {
    let mut random = Rng::with_seed(count as u64);
    let encoding = Encoding::new(empty);
    let full = |seed| {
        let solution = encoding.problem().search().seed(seed).first().unwrap().complete();
        encoding.grid(&solution.unwrap().unwrap())
    };
    let full: Vec<Grid> = (0..4).map(full).collect();
    let puzzle = |number: usize| {
        let mut cells: Vec<usize> = (0..empty.digits.len()).collect();
        random.shuffle(&mut cells);
        let mut puzzle = empty.clone();
        for &cell in &cells[..random.usize(clues.clone())] {
            puzzle.digits[cell] = full[number % 4].digits[cell];
        }
        // A few tries mostly find a wrong clue that clashes with none.
        let tries = if number.is_multiple_of(3) { 3 } else { 0 };
        for _ in 0..tries {
            puzzle.digits[cells[0]] = random.u8(1..=empty.shape().side() as u8);
            if puzzle.clash().is_none() {
                break;
            }
        }
        puzzle
    };
    (0..count).map(puzzle).collect()
}

fn proved<T>(outcomes: Result<Vec<Outcome<T>>, Error>, method: Option<MethodId>) -> Vec<T> {
    let outcomes = outcomes.unwrap();
    if let Some(method) = method {
        let quick = outcomes.iter().filter(|outcome| outcome.stats().finisher() == Some(method));
        assert!(quick.count() * 10 >= outcomes.len() * 9, "{method:?} gave too many up");
    }
    outcomes.into_iter().map(|outcome| outcome.complete().unwrap()).collect()
}

fn check_against_links(grids: &[Grid], limit: u64, method: MethodId) {
    let links = Solver::with(|search| search.engine(Engine::Links).limit(limit));
    let counts = proved(links.count_each(grids), None);
    for kind in 0..3 {
        let is_of_kind = |count: &&Count| count.to_u64().unwrap().min(2) == kind;
        assert!(counts.iter().filter(is_of_kind).count() * 20 >= grids.len(), "few with {kind}");
    }
    let mut portable = None;
    for cpu in Cpu::supported() {
        let solver = solver_on(cpu, |search| search.limit(limit));
        assert!(proved(solver.count_each(grids), Some(method)) == counts, "{cpu:?}");
        let solutions = proved(solver.solve_each(grids), Some(method));
        assert!(solutions == *portable.get_or_insert_with(|| solutions.clone()), "{cpu:?}");
    }
    for ((grid, count), solution) in grids.iter().zip(counts).zip(portable.unwrap()) {
        assert_eq!(solution.is_some(), count != 0, "{grid}");
        let Some(solution) = solution else { continue };
        let fits = |(allowed, &digit): (u64, &u8)| allowed >> (digit - 1) & 1 == 1;
        assert!(grid.allowed().into_iter().zip(&solution.digits).all(fits), "{grid}");
        assert_eq!((solution.clash(), &solution.rules), (None, &grid.rules), "{grid}");
    }
}

#[test]
fn lanes_agree_with_links_on_9x9() {
    check_against_links(&puzzles(&empty(9), 24..48, 20_000), 2, MethodId::Bitsliced);
    check_against_links(&puzzles(&empty(9), 26..48, 500), 100, MethodId::Bitsliced);
}

/// Minimal puzzles need deeper searches than random clues do, and so more help from idle lanes.
#[test]
fn lanes_agree_with_links_near_minimal_puzzles() {
    let made = Generator::new(&empty(9)).search(|search| search.seed(1)).puzzles(3000).unwrap();
    let mut grids: Vec<Grid> = made.map(Result::unwrap).collect();
    for (number, grid) in grids.iter_mut().enumerate() {
        let clue = grid.digits.iter_mut().find(|digit| **digit != 0).unwrap();
        *clue = [*clue, 0, *clue % 9 + 1][number % 3];
    }
    check_against_links(&grids, 2, MethodId::Bitsliced);
}

#[test]
fn the_lanes_leave_a_long_count() {
    let mut grids = vec![empty(9).solve().unwrap(); MANY_QUERIES];
    grids[7] = empty(9);
    let counts = Solver::with(|search| search.limit(50_000)).count_each(&grids);
    let counts = proved(counts, Some(MethodId::Bitsliced));
    let mut expected = [1; MANY_QUERIES];
    expected[7] = 50_000;
    assert_eq!(counts, expected);
}

#[test]
fn lanes_agree_with_links_on_other_shapes_and_rules() {
    let with = |rule| empty(9).with_rule(rule).unwrap();
    let kinds = [
        (empty(4), 2..9),
        (empty(6), 8..20),
        (empty(10), 36..60),
        (empty(12), 60..96),
        (empty(16).with_diagonals(true), 120..170),
        (with(Rule::Diagonal), 20..36),
        (with(Rule::Windoku), 18..32),
        (with(Rule::Disjoint), 18..32),
        (with(Rule::AntiKnight), 14..26),
        (with(Rule::AntiKing), 20..36),
    ];
    for (empty, clues) in kinds {
        check_against_links(&puzzles(&empty, clues, 200), 3, MethodId::Bitsliced);
    }
}

#[test]
fn the_kernel_agrees_with_links() {
    check_against_links(&puzzles(&empty(16), 118..180, 10_000), 2, MethodId::Kernel);
    check_against_links(&puzzles(&empty(16), 112..180, 200), 200, MethodId::Kernel);
}

/// The threads cut a list in other places, and so give other searches idle lanes for help.
#[test]
fn a_solution_depends_on_neither_the_threads_nor_the_other_grids() {
    let mut grids = puzzles(&empty(9), 17..28, 700);
    let solve = |grids: &[Grid], threads| {
        proved(Solver::with(|search| search.threads(threads)).solve_each(grids), None)
    };
    let solutions = solve(&grids, 1);
    assert!(solve(&grids, 3) == solutions);
    grids.reverse();
    assert!(solve(&grids, 1).iter().rev().eq(&solutions));
}

#[test]
fn a_list_may_mix_shapes_and_rules() {
    let runs = [(empty(6), 40), (empty(16), 2), (empty(9), 3), (empty(6).with_diagonals(true), 50)];
    let grids: Vec<Grid> = runs.into_iter().flat_map(|(grid, count)| vec![grid; count]).collect();
    for (grid, solution) in grids.iter().zip(proved(Solver::new().solve_each(&grids), None)) {
        let solution = solution.unwrap();
        assert!(solution.rules == grid.rules && !solution.digits.contains(&0));
        assert_eq!(solution.clash(), None);
    }
}

#[test]
fn the_kernel_sees_a_pigeonhole_and_leaves_a_long_count() {
    // In the first row, the digits 1 to 9 have only the last eight cells.
    let mut crowded = empty(16);
    for digit in 1..=9 {
        let (row, column) = (1 + usize::from(digit - 1) / 3, usize::from(digit - 1) % 3);
        crowded.digits[16 * row + column] = digit;
        crowded.digits[16 * (1 + row % 3) + 4 + column] = digit;
    }
    assert_eq!(crowded.clash(), None);
    let counts = Solver::with(|search| search.limit(20_000)).count_each(&[crowded, empty(16)]);
    let finishers = counts.as_ref().unwrap().iter().map(|count| count.stats().finisher());
    assert!(finishers.map(|method| method == Some(MethodId::Kernel)).eq([true, false]));
    assert_eq!(proved(counts, None), [0, 20_000]);
}
