//! What several of the tests ask of a puzzle.

use gavotte::Problem;
use gavotte::tiling::{Encoding, Puzzle};

pub(crate) fn count(problem: &Problem) -> u64 {
    let count = problem.search().count().unwrap().complete().unwrap();
    count.to_u64().unwrap()
}

pub(crate) fn distinct_count(puzzle: &Puzzle) -> u64 {
    let encoding = Encoding::distinct(puzzle).unwrap();
    let total = count(encoding.problem());
    assert_eq!(total % encoding.divisor(), 0);
    total / encoding.divisor()
}

pub(crate) fn puzzle(text: &str) -> Puzzle {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub(crate) fn total(puzzle: &Puzzle) -> u64 {
    count(Encoding::new(puzzle).problem())
}
