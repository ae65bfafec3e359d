//! Every method of this room against brute force, alone and with the others.

use std::collections::HashMap;

use fastrand::Rng;

use crate::Search;
use crate::search::MethodId;
use crate::testing::{Case, Features, Spec, cases, indices, listed};

/// The whole portfolio in tiny turns, and each of these methods alone.
fn searches<const N: usize>(case: &Case, methods: [MethodId; N]) -> impl Iterator<Item = Search> {
    let alone = methods.map(|method| case.search.clone().only(method));
    alone.into_iter().chain([case.search.clone().node_by_node()])
}

#[test]
fn counts_and_frequencies_agree_with_brute_force() {
    for case in cases(900) {
        for search in searches(&case, [MethodId::Dfs, MethodId::Sweep]) {
            let total = case.solutions.len() as u64;
            assert_eq!(search.count().unwrap().complete().unwrap(), total, "seed {}", case.seed);
            let found = search.frequencies().unwrap().complete().unwrap();
            assert_eq!(*found.count(), total, "seed {}", case.seed);
            assert_eq!(found.by_option(), case.frequencies(), "seed {}", case.seed);
            assert_eq!(listed(&search), case.solutions, "seed {}", case.seed);
        }
    }
}

#[test]
fn possible_and_forced_options_agree_with_brute_force() {
    for case in cases(900) {
        let total = case.solutions.len() as u64;
        for search in searches(&case, [MethodId::Enumeration, MethodId::Backbone, MethodId::Sweep])
        {
            let found = search.possible().unwrap().complete().unwrap();
            assert_eq!(found.has_solution(), total > 0, "seed {}", case.seed);
            assert_eq!(found.options(), case.held_by(1), "seed {}", case.seed);
            assert_eq!(found.forced(), case.held_by(total.max(1)), "seed {}", case.seed);
        }
    }
}

/// Pearson's statistic must be within five standard deviations of its mean.
fn assert_uniform(search: &Search, solutions: &[Vec<usize>], each: u64) {
    let mut drawn: HashMap<_, u64> = solutions.iter().map(|s| (s.clone(), 0)).collect();
    let samples = each * solutions.len() as u64;
    for sample in search.sample(samples.max(1)).unwrap() {
        *drawn.get_mut(&indices(&sample.unwrap())).expect("a sample is a solution") += 1;
    }
    assert_eq!(drawn.values().sum::<u64>(), samples);
    let squares: u64 = drawn.values().map(|times| times.abs_diff(each).pow(2)).sum();
    let freedom = solutions.len() as f64;
    let miss = squares as f64 / each as f64 - freedom;
    assert!(miss.abs() <= 5.0 * (2.0 * freedom).sqrt() + 10.0, "{miss} in {freedom}");
}

#[test]
fn samples_are_uniform() {
    for case in cases(240) {
        for search in searches(&case, [MethodId::Dfs, MethodId::Sweep]) {
            assert_uniform(&search.seed(case.seed), &case.solutions, 60);
        }
    }
}

#[test]
fn samples_from_bitsliced_subtrees_are_uniform() {
    let features = Features { secondary: true, colors: false, multiplicities: false };
    let search = Spec::random(1, features, 22, 95, 4).build().search().memo_size(0).seed(1);
    let solutions = listed(&search);
    assert!((4000..100_000).contains(&solutions.len()), "{}", solutions.len());
    assert!(search.count().unwrap().stats().work_of(MethodId::Bitsliced) > 0);
    assert_uniform(&search, &solutions, 4);
}

#[test]
fn a_seed_repeats_the_samples_on_any_threads_and_none_does_not() {
    let search = crate::Problem::from_options((0..200).map(|n| [n / 2])).unwrap().search();
    let draw = |search: Search| Vec::from_iter(search.sample(3).unwrap());
    assert_eq!(draw(search.clone().seed(5)), draw(search.clone().seed(5).threads(4)));
    assert_ne!(draw(search.clone().seed(5)), draw(search.clone().seed(6)));
    assert_ne!(draw(search.clone()), draw(search));
}

#[test]
fn a_reduced_problem_has_the_same_solutions() {
    let mut reduced = 0;
    for case in cases(1500) {
        let search = case.search.only(MethodId::Reduction);
        assert_eq!(listed(&search), case.solutions, "seed {}", case.seed);
        let count = search.count().unwrap();
        assert_eq!(*count.so_far(), case.solutions.len() as u64, "seed {}", case.seed);

        let model = case.spec.build().model().clone();
        let is_held = |o: u32| case.solutions.iter().any(|s| s.contains(&(o as usize)));
        let smaller = model.restricted_to(&Vec::from_iter(model.options().map(is_held)));
        reduced += usize::from(smaller.item_count() < model.item_count());
        let left = listed(&crate::Problem::of_model(smaller.into()).search());
        assert!(case.solutions.iter().all(|solution| left.contains(solution)));
        let unscoped = case.spec.brute_force();
        assert!(left.iter().all(|solution| unscoped.contains(solution)));
    }
    assert!(reduced > 500, "{reduced}");
}

/// A long problem whose options each lie within a window of items, with its lines shuffled. It is
/// too large for brute force, and wide enough for guards and for states of several words.
fn band(seed: u64) -> Spec {
    let mut random = Rng::with_seed(seed);
    let features = Features::of_seed(seed);
    let mut spec = Spec::random(seed, features, 26, 0, 1);
    let items = spec.items.len();
    for _ in 0..if features.multiplicities { 52 } else { 90 } {
        let start = random.usize(..items);
        let length = random.usize(1..=4);
        let window = (start..start + 12).map(|item| item % items);
        let entries = random.choose_multiple(window, length).into_iter().map(|item| {
            let is_colored = features.colors && spec.items[item].is_none() && random.u8(..4) > 0;
            (item, is_colored.then(|| random.u32(..3)))
        });
        spec.options.push(entries.collect());
    }
    // Copies of an item change no answer, but lengthen the states.
    for _ in 0..[0, 0, 3, 9, 25][seed as usize % 5] {
        let offset = spec.items.len();
        spec.items.extend_from_within(..items);
        for option in &mut spec.options {
            let own = option.iter().filter(|(item, _)| *item < items);
            option.extend(Vec::from_iter(own.map(|&(item, color)| (item + offset, color))));
        }
    }
    spec.costs.resize(spec.options.len(), 0);
    spec
}

#[test]
fn sweeps_agree_with_search_on_larger_problems_under_any_cap() {
    let mut swept = 0;
    let mut fell_back = 0;
    for seed in 0..90 {
        let search = band(seed).build().search();
        let visited = search.clone().only(MethodId::Dfs).stop_after(10).frequencies().unwrap();
        let Ok(wanted) = visited.complete() else { continue };
        for cap in [300, 20_000, 1 << 30] {
            let search = search.clone().only(MethodId::Sweep).memo_size(cap);
            let count = search.count().unwrap();
            assert_eq!(count.so_far(), wanted.count(), "seed {seed}");
            assert_eq!(*search.frequencies().unwrap().so_far(), wanted, "seed {seed}");
            let by_sweep = count.stats().finisher() == Some(MethodId::Sweep);
            swept += usize::from(by_sweep && *wanted.count() != 0);
            fell_back += usize::from(!by_sweep);
        }
    }
    assert!(swept >= 40 && fell_back >= 20, "{swept} {fell_back}");
}

/// Each of the `items` has a choice of three options, but for the last, which has two.
fn choices(items: usize) -> Search {
    crate::Problem::from_options((0..3 * items - 1).map(|n| [n / 3])).unwrap().search()
}

#[test]
fn numbers_of_many_words_are_exact() {
    let power = |exponent| (2u32 * num_bigint::BigUint::from(3u32).pow(exponent)).to_string();
    let found = choices(302).frequencies().unwrap().complete().unwrap();
    assert_eq!(found.count().to_string(), power(301));
    assert!(found.by_option()[..903].iter().all(|count| count.to_string() == power(300)));
    assert_eq!(choices(302).count().unwrap().so_far(), found.count());

    let mut drawn = [0u32; 905];
    for sample in choices(302).seed(1).sample(900).unwrap() {
        indices(&sample.unwrap()).into_iter().for_each(|option| drawn[option] += 1);
    }
    assert!(drawn[..903].iter().all(|times| times.abs_diff(300) < 65), "{drawn:?}");
}

#[test]
fn a_stopped_sweep_claims_no_more_than_was_visited_and_a_part_resumes() {
    let search = choices(60);
    let whole = search.count().unwrap().complete().unwrap();
    let stopped = search.clone().stop_after(1).count().unwrap();
    assert!(stopped.stop().is_some() && stopped.stats().finisher().is_none());
    assert!(*stopped.so_far() < whole);

    let mut parts = search.split(&search.job(crate::Goal::Count).unwrap(), 3).unwrap();
    for part in &mut parts {
        assert!(search.clone().memo_size(0).stop_after(1).run(part).unwrap().stop().is_some());
        assert_eq!(search.run(part).unwrap().stats().finisher(), Some(MethodId::Sweep));
    }
    assert_eq!(crate::Job::merge(parts).unwrap().count().unwrap().complete(), Ok(whole));
}

#[test]
fn a_slice_tallies_only_a_few_long_solutions() {
    const FORCED: usize = 20_000;
    let forced = (0..FORCED).map(|item| [item]);
    let free = (0..80).map(|n| [FORCED + n / 2]);
    let search = crate::Problem::from_options(forced.chain(free)).unwrap().search();
    let stopped = search.only(MethodId::Dfs).stop_after(3).frequencies().unwrap();
    let found = stopped.so_far().count().to_u64().unwrap();
    assert!((1..300).contains(&found), "{found}");
    assert_eq!(stopped.so_far().by_option()[0], found);
}
