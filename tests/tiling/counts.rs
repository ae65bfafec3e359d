//! Tilings against published counts.

use gavotte::tiling::{Encoding, Puzzle};
use gavotte::{Goal, Job};

use crate::support::{distinct_count, total};

fn rectangle(rows: usize, columns: usize) -> String {
    format!("board\n{}", ("#".repeat(columns) + "\n").repeat(rows))
}

#[test]
fn published_counts() {
    let pentominoes = include_str!("../../puzzles/pentominoes.tile");
    let pieces = &pentominoes[pentominoes.find("\npiece").unwrap()..];
    let cases = [
        (include_str!("../../puzzles/soma.tile").into(), 11520, 240),
        (include_str!("../../puzzles/calendar.tile").into(), 92, 92),
        (rectangle(3, 20) + pieces, 8, 2),
        (rectangle(4, 4) + "piece D any\n##", 36, 9),
        (rectangle(6, 6) + "piece D 18\n##", 6728, 930),
    ];
    for (text, all, distinct) in cases {
        let puzzle: Puzzle = text.parse().unwrap();
        assert_eq!(total(&puzzle), all, "{text}");
        assert_eq!(distinct_count(&puzzle), distinct, "{text}");
    }
}

#[test]
fn distinct_pentominoes_take_less_than_half_the_nodes() {
    let puzzle: Puzzle = include_str!("../../puzzles/pentominoes.tile").parse().unwrap();
    let [all, distinct] = [Encoding::new(&puzzle), Encoding::distinct(&puzzle).unwrap()]
        .map(|encoding| encoding.problem().search().count().unwrap());
    assert!(2 * distinct.stats().nodes() < all.stats().nodes());
    assert_eq!(all.complete().unwrap(), 9356);
    assert_eq!(distinct.complete().unwrap(), 2339);
}

#[test]
fn a_distinct_count_can_be_split() {
    let puzzle = (rectangle(6, 6) + "piece D any\n##").parse().unwrap();
    let encoding = Encoding::distinct(&puzzle).unwrap();
    let search = encoding.problem().search();
    let mut parts = search.split(&search.job(Goal::Count).unwrap(), 20).unwrap();
    for part in &mut parts {
        search.run(part).unwrap().complete().unwrap();
    }
    let sum = Job::merge(parts).unwrap().count().unwrap().complete().unwrap();
    assert_eq!(sum.checked_div(encoding.divisor()).unwrap(), 930);
}
