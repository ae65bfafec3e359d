//! Times the library's three jobs, each beside its baseline. Every run checks its answer.

#[allow(dead_code, reason = "the tests use more of them")]
#[path = "../tests/published/problems.rs"]
mod problems;
mod textbook;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use gavotte::sudoku::{Encoding, Grid, Reader, Weights};
use gavotte::{Engine, Search, tiling};

fn data(name: &str) -> String {
    let path = format!("{}/benches/data/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn grids(set: &str) -> Vec<Grid> {
    let text = data(&format!("{set}.txt"));
    let puzzles = Reader::new(text.as_bytes());
    puzzles.map(|puzzle| puzzle.unwrap().into_grid()).collect()
}

/// A solver of target sudoku, which gives the best score if there is one.
type Scorer<'a> = &'a dyn Fn(&Grid, &Weights) -> Option<i64>;

fn searching(set_up: impl Fn(Search) -> Search) -> impl Fn(&Grid, &Weights) -> Option<i64> {
    move |grid, weights| {
        let search = Encoding::weighted(grid, weights).unwrap().problem().search();
        set_up(search).maximize().unwrap().complete().unwrap().bound()
    }
}

fn time_target(criterion: &mut Criterion, set: &str, scorers: &[(&str, Scorer)]) {
    let grids = grids(&format!("target/{set}"));
    let weights = Weights::rings(grids[0].shape().side()).unwrap();
    let expected = data(&format!("target/{set}.expected"));
    let mut group = criterion.benchmark_group(format!("target {set}"));
    for (name, scorer) in scorers {
        group.bench_function(*name, |bencher| {
            bencher.iter(|| {
                for (grid, score) in grids.iter().zip(expected.lines()) {
                    assert_eq!(Ok(scorer(grid, &weights).unwrap_or(-1)), score.parse());
                }
            });
        });
    }
}

fn target(criterion: &mut Criterion) {
    let bounded = searching(|search| search);
    let exhaustive = searching(|search| search.exhaustive(true).engine(Engine::Links));
    let textbook =
        |grid: &Grid, weights: &Weights| textbook::best_score(grid.digits(), weights.values());
    time_target(
        criterion,
        "9x9-contest",
        &[("bounded", &bounded), ("exhaustive links", &exhaustive), ("textbook", &textbook)],
    );
    time_target(criterion, "9x9-sparse", &[("bounded", &bounded)]);
    time_target(criterion, "16x16-90", &[("bounded", &bounded)]);
}

fn sudoku(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sudoku uniqueness");
    for set in ["16x16-minimal", "16x16-hard"] {
        let grids = grids(&format!("sudoku/{set}"));
        group.bench_function(set, |bencher| {
            bencher.iter(|| assert!(grids.iter().all(Grid::is_unique)))
        });
    }
}

fn time_counts(criterion: &mut Criterion, name: &str, count: u64, searches: &[(&str, Search)]) {
    let mut group = criterion.benchmark_group(name);
    for (name, search) in searches {
        group.bench_function(*name, |bencher| {
            bencher.iter(|| assert_eq!(search.count().unwrap().complete().unwrap(), count));
        });
    }
}

fn cover(criterion: &mut Criterion) {
    for (name, problem, count) in [
        ("12 queens", problems::queens(12), 14_200),
        ("11 Langford pairs", problems::langford(11), 35_584),
        ("6x8 dominoes", problems::dominoes(6, 8), 167_089),
        ("partitions of 10", problems::set_partitions(10), 115_975),
        ("two per line, 6x6", problems::two_per_line(6), 67_950),
        ("three colours, 5x5", problems::three_colorings(5), 580_986),
    ] {
        let visit = problem.search().memo_size(0);
        let links = visit.clone().engine(Engine::Links);
        time_counts(
            criterion,
            name,
            count,
            &[("links", links), ("visiting", visit), ("auto", problem.search())],
        );
    }
}

fn tile(criterion: &mut Criterion) {
    let puzzle = include_str!("../puzzles/pentominoes.tile").parse().unwrap();
    let all = tiling::Encoding::new(&puzzle).problem().search();
    let distinct = tiling::Encoding::distinct(&puzzle).unwrap().problem().search();
    time_counts(criterion, "pentominoes", 9356, &[("all", all)]);
    time_counts(criterion, "pentominoes", 2339, &[("distinct", distinct)]);
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = target, sudoku, cover, tile
}
criterion_main!(benches);
