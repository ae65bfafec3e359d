//! Counts that others have published, on every engine and thread count.

mod problems;

use gavotte::{Engine, ErrorKind, Problem};
use problems::{dominoes, langford, queens, set_partitions, three_colorings, two_per_line};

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
            if (name, engine) == ("A001499", Engine::Learn) {
                assert_eq!(search.count().unwrap_err().kind(), ErrorKind::Unsupported);
                continue;
            }
            for search in [search.clone(), search.clone().memo_size(0).seed(7)] {
                assert_eq!(
                    search.count().unwrap().complete().unwrap(),
                    published,
                    "{name} {engine}"
                );
            }
            let checked = |found: Result<gavotte::Solution, _>| {
                problem.check(found.unwrap().options()).unwrap()
            };
            let listed: std::collections::HashSet<_> =
                search.solutions().unwrap().map(checked).collect();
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
fn the_memo_reaches_counts_that_no_visit_could() {
    let count =
        |problem: Problem| problem.search().count().unwrap().complete().unwrap().to_string();
    assert_eq!(count(dominoes(12, 12)), "53060477521960000");
    assert_eq!(count(dominoes(14, 14)), "112202208776036178000000");
    assert_eq!(count(two_per_line(8)), "187530840");
    assert_eq!(count(three_colorings(8)), "40724629633188");
}

#[test]
fn an_estimate_is_near_the_count_and_says_that_it_is_one() {
    let estimate = queens(17).search().estimate().unwrap();
    assert!(estimate.exact().is_none() && estimate.samples() >= 2);
    // The number of samples depends on the machine, so this allows for the error that they give.
    let miss = (estimate.solutions() - 95_815_104.0).abs();
    assert!(miss < 0.75 * 95_815_104.0 + 6.0 * estimate.solutions_error(), "{estimate:?}");
}
