//! Classic problems whose counts are known, for tests and benchmarks.

use gavotte::{Color, LabeledBuilder, Problem};

fn squares(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows * columns).map(move |cell| (cell / columns, cell % columns))
}

pub(crate) fn queens(n: usize) -> Problem {
    let mut builder = LabeledBuilder::new();
    for diagonal in 0..2 * n {
        builder.secondary(('/', diagonal)).unwrap();
        builder.secondary(('\\', diagonal)).unwrap();
    }
    for (r, c) in squares(n, n) {
        let lines = [('-', r), ('|', c), ('/', r + c), ('\\', n + r - c)];
        builder.option().items(lines).add().unwrap();
    }
    builder.build().unwrap()
}

/// Mirror images count apart.
pub(crate) fn langford(n: usize) -> Problem {
    let pairs =
        (1..=n).flat_map(|k| (k + 1..2 * n).map(move |right| [2 * n + k, right - k - 1, right]));
    Problem::from_options(pairs).unwrap()
}

pub(crate) fn dominoes(rows: usize, columns: usize) -> Problem {
    let both_ways = |(r, c)| [[(r, c), (r, c + 1)], [(r, c), (r + 1, c)]];
    let placements = squares(rows, columns).flat_map(both_ways);
    Problem::from_options(placements.filter(|[_, (r, c)]| *r < rows && *c < columns)).unwrap()
}

pub(crate) fn aztec_diamond(order: usize) -> Problem {
    let from_middle = |at: usize| (2 * at + 1).abs_diff(2 * order);
    let is_inside = |&(r, c): &(usize, usize)| from_middle(r) + from_middle(c) <= 2 * order;
    let both_ways = |(r, c)| [[(r, c), (r, c + 1)], [(r, c), (r + 1, c)]];
    let placements = squares(2 * order, 2 * order).flat_map(both_ways);
    Problem::from_options(placements.filter(|cells| cells.iter().all(is_inside))).unwrap()
}

pub(crate) fn set_partitions(n: u32) -> Problem {
    let members = |subset: u32| (0..n).filter(move |member| subset >> member & 1 == 1);
    Problem::from_options((1..1 << n).map(members)).unwrap()
}

/// The n x n matrices of 0 and 1 with two ones in each row and each column.
pub(crate) fn two_per_line(n: usize) -> Problem {
    let mut builder = LabeledBuilder::new();
    for line in 0..2 * n {
        builder.primary_between(line, 2..=2).unwrap();
    }
    for (r, c) in squares(n, n) {
        builder.option().items([r, n + c]).add().unwrap();
    }
    builder.build().unwrap()
}

/// The ways to give the cells of an n x n grid three colours, with no two neighbours alike.
pub(crate) fn three_colorings(n: usize) -> Problem {
    let mut builder = Problem::builder();
    let cells: Vec<_> = squares(n, n).map(|_| builder.secondary()).collect();
    let edges = squares(n, n).flat_map(|(r, c)| [((r, c), (r, c + 1)), ((r, c), (r + 1, c))]);
    for ((r, c), (next_r, next_c)) in edges.filter(|&(_, (r, c))| r < n && c < n) {
        let edge = builder.primary();
        for (one, other) in squares(3, 3).filter(|(one, other)| one != other) {
            let option = builder.option().item(edge);
            let option = option.colored(cells[r * n + c], Color::new(one as u32));
            let option = option.colored(cells[next_r * n + next_c], Color::new(other as u32));
            option.add().unwrap();
        }
    }
    builder.build().unwrap()
}
