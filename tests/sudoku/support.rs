//! Grids, texts and questions that several of the tests share.

use std::io::Read;

use gavotte::sudoku::{Encoding, Generator, Grid, Reader, Rule, Shape};

pub(crate) const EASY: &str =
    "..21..4.5.98..3.7...32...1.6.7...12..........3...5.7.......9..1.86..5.4....6...9.";

/// Each grid on one line, or each error's `line:column`.
pub(crate) fn outcomes(reader: Reader<impl Read>) -> Vec<String> {
    let outcome = |result: Result<gavotte::sudoku::Puzzle, gavotte::ReadError>| match result {
        Ok(puzzle) => puzzle.grid().to_string(),
        Err(error) => format!("{}:{}", error.line(), error.column()),
    };
    reader.map(outcome).collect()
}

pub(crate) fn read(text: &str) -> Vec<String> {
    outcomes(Reader::new(text.as_bytes()))
}

/// The easy puzzle's rows, each passed through `write` with its index.
pub(crate) fn rows(write: impl Fn(usize, &str) -> String) -> String {
    (0..9).map(|row| write(row, &EASY[9 * row..][..9]) + "\n").collect()
}

pub(crate) fn plain_rows() -> String {
    rows(|_, row| row.into())
}

pub(crate) fn spread(row: &str, separator: &str) -> String {
    row.chars().map(String::from).collect::<Vec<_>>().join(separator)
}

pub(crate) fn empty(side: usize) -> Grid {
    Grid::new(Shape::with_side(side).unwrap(), vec![0; side * side]).unwrap()
}

/// The rules, said again cell by cell.
pub(crate) fn must_differ(grid: &Grid, a: usize, b: usize) -> bool {
    let side = grid.shape().side();
    let height = grid.shape().box_rows();
    let width = grid.shape().box_columns();
    let [(r, c), (s, d)] = [a, b].map(|cell| (cell / side, cell % side));
    let down = r.abs_diff(s);
    let across = c.abs_diff(d);
    let in_window = |x, y| [1..4, 5..8].iter().any(|span| span.contains(&x) && span.contains(&y));
    let share_a_box = match grid.regions() {
        Some(regions) => regions.numbers()[a] == regions.numbers()[b],
        None => (r / height, c / width) == (s / height, d / width),
    };
    let by_rule = |rule| match rule {
        Rule::Diagonal => r == c && s == d || r + c == side - 1 && s + d == side - 1,
        Rule::Windoku => in_window(r, s) && in_window(c, d),
        Rule::Disjoint => down % height == 0 && across % width == 0,
        Rule::AntiKnight => down * across == 2,
        _ => down.max(across) == 1,
    };
    r == s || c == d || share_a_box || grid.rules().any(by_rule)
}

pub(crate) fn count(grid: &Grid) -> gavotte::Count {
    Encoding::new(grid).problem().search().count().unwrap().complete().unwrap()
}

pub(crate) fn generate(generator: Generator, threads: usize, number: u64) -> Vec<Grid> {
    let puzzles = generator.search(|search| search.seed(3).threads(threads)).puzzles(number);
    puzzles.unwrap().collect::<Result<_, _>>().unwrap()
}
