//! Counts that others have published, on every engine and thread count.

mod problems;

use std::collections::HashSet;

use gavotte::{Engine, Problem, Solution};
use problems::{
    aztec_diamond, dominoes, langford, queens, set_partitions, three_colorings, two_per_line,
};

/// Each problem with its sequence in the OEIS, and its count.
fn table() -> Vec<(&'static str, Problem, u64)> {
    vec![
        ("A000170", queens(3), 0),
        ("A000170", queens(10), 724),
        ("A176127", langford(6), 0),
        ("A176127", langford(8), 300),
        ("A004003", dominoes(6, 6), 6728),
        ("A000110", set_partitions(8), 4140),
        ("A001499", two_per_line(5), 2040),
        ("A068253", three_colorings(4), 7812),
    ]
}

#[test]
fn every_engine_and_verb_agrees_with_the_published_number() {
    for (name, problem, published) in table() {
        for engine in [Engine::Auto, Engine::Links, Engine::Bits, Engine::Learn] {
            let search = problem.search().engine(engine);
            for search in [search.clone(), search.clone().memo_size(0).seed(7)] {
                let count = search.count().unwrap().complete().unwrap();
                assert_eq!(count, published, "{name} {engine}");
            }
            let checked =
                |found: Result<Solution, _>| problem.check(found.unwrap().options()).unwrap();
            let listed: HashSet<_> = search.solutions().unwrap().map(checked).collect();
            assert_eq!(listed.len() as u64, published, "{name} {engine}");
            let first = search.first().unwrap().complete().unwrap();
            assert!(first.map_or(published == 0, |first| listed.contains(&first)));
            if engine != Engine::Learn {
                let best = search.top(3).minimize().unwrap().complete().unwrap();
                assert_eq!(best.solutions().len() as u64, published.min(3), "{name} {engine}");
                assert!(best.solutions().iter().all(|best| listed.contains(best)));
            }
        }
    }
}

#[test]
fn larger_counts_hold_on_threads() {
    for (problem, published) in [
        (queens(13), 73_712),
        (langford(11), 35_584),
        (set_partitions(11), 678_570),
        (two_per_line(7), 3_110_940),
        (three_colorings(5), 580_986),
    ] {
        let search = problem.search().threads(3);
        for search in [search.clone().memo_size(0), search] {
            assert_eq!(search.count().unwrap().complete().unwrap(), published);
        }
    }
    let listed = queens(12).search().threads(3).solutions().unwrap();
    assert_eq!(listed.map(Result::unwrap).count(), 14_200);
}

#[test]
fn the_sweep_reaches_counts_that_no_visit_could() {
    let count =
        |problem: Problem| problem.search().count().unwrap().complete().unwrap().to_string();
    assert_eq!(count(dominoes(12, 12)), "53060477521960000");
    // A004003, by Kasteleyn's formula.
    assert_eq!(count(dominoes(20, 20)), "1269984011256235834242602753102293934298576249856");
    // The diamond of order n has 2^(n(n+1)/2) tilings (Elkies, Kuperberg, Larsen and Propp).
    assert_eq!(count(aztec_diamond(12)), (1u128 << 78).to_string());
    assert_eq!(count(two_per_line(10)), "1371785398200");
    assert_eq!(count(three_colorings(8)), "40724629633188");
}
