//! Default settings against Dancing Links alone, on problems that take long enough for the late
//! methods to have their turns. Brute force is out of reach there.

use std::time::Instant;

use fastrand::Rng;

use super::time_asked_for;
use crate::search::{MethodId, Stats};
use crate::testing::Spec;
use crate::{Engine, Error, Frequencies, OptionId, Outcome, Problem, Solution};

/// A problem grows until the links need this much work for it. One that needs far more is skipped.
const LEAST_WORK: u64 = 150_000_000;
const MAX_SLICES: i64 = 5000;
const LATE_METHODS: [MethodId; 15] = [
    MethodId::Belief,
    MethodId::Dive,
    MethodId::Enumeration,
    MethodId::Farkas,
    MethodId::GuidedLearning,
    MethodId::Learning,
    MethodId::Lns,
    MethodId::LocalSearch,
    MethodId::Parity,
    MethodId::Parts,
    MethodId::Reduction,
    MethodId::Simplex,
    MethodId::Subsolve,
    MethodId::Sweep,
    MethodId::Symmetry,
];

type Family = fn(&mut Rng, usize) -> Spec;
const FAMILIES: [Family; 3] = [coloring, rare_covers, two_parts];

#[test]
#[ignore = "it takes a minute"]
fn default_settings_agree_with_the_links_where_the_late_methods_join() {
    let start = Instant::now();
    let mut all_stats = Stats::default();
    let mut compared = 0;
    let mut seed = 0;
    while compared < FAMILIES.len() || start.elapsed() < time_asked_for() {
        if let Some((problem, truth)) = grown(FAMILIES[seed as usize % FAMILIES.len()], seed) {
            let count = truth.frequencies.count();
            println!("seed {seed}: {} options, {count} solutions", problem.option_count());
            all_stats.add_rows(&compare(&problem, &truth));
            compared += 1;
        }
        seed += 1;
    }
    println!("{compared} problems:\n{all_stats}");
    for method in LATE_METHODS {
        assert!(all_stats.work_of(method) > 0, "{method:?} had no turn");
    }
}

/// What a visit of every solution shows.
struct Truth {
    frequencies: Frequencies,
    least_costs: Vec<i64>,
}

fn grown(family: Family, seed: u64) -> Option<(Problem, Truth)> {
    for size in 1.. {
        let problem = family(&mut Rng::with_seed(seed), size).build();
        let links = problem.search().engine(Engine::Links).exhaustive(true).top(3);
        let outcome = links.clone().stop_after(MAX_SLICES).minimize().unwrap();
        let is_large = outcome.stats().work() >= LEAST_WORK;
        let best = outcome.complete().ok()?;
        if is_large {
            let frequencies = links.memo_size(0).frequencies().unwrap().complete().unwrap();
            assert_eq!(best.visited(), Some(frequencies.count()));
            let least_costs = best.solutions().iter().map(Solution::cost).collect();
            return Some((problem, Truth { frequencies, least_costs }));
        }
    }
    None
}

/// Asks every question, and returns what the methods did.
fn compare(problem: &Problem, truth: &Truth) -> Stats {
    let search = problem.search();
    let total = truth.frequencies.count().to_u64().unwrap();
    let is_solution = |found: &Solution| problem.check(found.options()).is_ok();
    let mut stats = Stats::default();

    let first = proved(search.first(), &mut stats);
    assert_eq!(first.is_some(), total > 0);
    assert!(first.iter().all(is_solution));
    assert_eq!(proved(search.count(), &mut stats), total);
    assert_eq!(proved(search.frequencies(), &mut stats), truth.frequencies);

    for (list, wanted) in [
        (search.clone().limit(300).solutions(), total.min(300)),
        (search.clone().seed(0).sample(1), total.min(1)),
    ] {
        let found = Vec::from_iter(list.unwrap().map(Result::unwrap));
        assert_eq!(found.len() as u64, wanted);
        assert!(found.iter().all(is_solution));
    }

    let held_by = |least: u64| {
        let times = truth.frequencies.by_option();
        let options = (0..times.len()).filter(|&option| times[option].reaches(least));
        Vec::from_iter(options.map(OptionId::new))
    };
    let possible = proved(search.possible(), &mut stats);
    assert_eq!(possible.options(), held_by(1));
    assert_eq!(possible.forced(), held_by(total.max(1)));

    for top in [1, 3] {
        let best = proved(search.clone().top(top).minimize(), &mut stats);
        let costs: Vec<i64> = best.solutions().iter().map(Solution::cost).collect();
        assert_eq!(costs, truth.least_costs[..top.min(truth.least_costs.len())]);
        assert!(best.solutions().iter().all(is_solution));
    }
    stats
}

/// The answer of a verb. What its methods did goes into `stats`.
fn proved<T>(outcome: Result<Outcome<T>, Error>, stats: &mut Stats) -> T {
    let outcome = outcome.unwrap();
    stats.add_rows(&outcome.stats());
    outcome.complete().unwrap()
}

fn with_costs(
    items: Vec<Option<std::ops::RangeInclusive<u32>>>,
    options: Vec<Vec<usize>>,
    random: &mut Rng,
) -> Spec {
    let uncolored = |option: Vec<usize>| option.into_iter().map(|item| (item, None)).collect();
    let costs = options.iter().map(|_| random.i64(-20..100)).collect();
    Spec { items, options: options.into_iter().map(uncolored).collect(), costs }
}

/// A random graph that has few colourings or none. Its colours are interchangeable.
fn coloring(random: &mut Rng, size: usize) -> Spec {
    const COLORS: usize = 5;
    let vertices = 24 + 2 * size;
    let edges = 6 * vertices + size;
    let mut items = vec![Some(1..=1); vertices];
    items.resize(vertices + COLORS * edges, None);
    let mut options: Vec<Vec<usize>> = (0..COLORS * vertices).map(|at| vec![at / COLORS]).collect();
    for edge in 0..edges {
        for vertex in random.choose_multiple(0..vertices, 2) {
            for color in 0..COLORS {
                options[COLORS * vertex + color].push(vertices + COLORS * edge + color);
            }
        }
    }
    with_costs(items, options, random)
}

/// Random sets of four items, about as many as it takes for a cover to exist.
fn rare_covers(random: &mut Rng, size: usize) -> Spec {
    let items = 48 + 4 * size;
    let options = (0..5 * items).map(|_| random.choose_multiple(0..items, 4)).collect();
    with_costs(vec![Some(1..=1); items], options, random)
}

/// Two problems side by side, of which one has many options for each of its items.
fn two_parts(random: &mut Rng, size: usize) -> Spec {
    let narrow = 12;
    let wide = 40 + 3 * size;
    let mut options: Vec<Vec<usize>> = (0..narrow).map(|item| vec![item]).collect();
    options.extend((0..3).map(|_| random.choose_multiple(0..narrow, 3)));
    for _ in 0..14 * wide {
        let length = random.usize(6..=7);
        options.push(random.choose_multiple(narrow..narrow + wide, length));
    }
    with_costs(vec![Some(1..=1); narrow + wide], options, random)
}
