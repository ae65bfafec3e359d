//! Every method of this room against brute force, alone and with the others.

use std::collections::HashMap;

use fastrand::Rng;

use crate::problem::Reducer;
use crate::search::MethodId;
use crate::testing::{Spec, indices, listed};
use crate::{OptionId, Search};

struct Case {
    seed: u64,
    spec: Spec,
    search: Search,
    solutions: Vec<Vec<usize>>,
}

/// Small random problems, of which some require or forbid options.
fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|seed| {
        let mut random = Rng::with_seed(!seed);
        let spec = Spec::small(seed);
        let (mut search, mut solutions) = (spec.build().search(), spec.brute_force());
        for option in 0..spec.options.len() {
            let (id, is_required) = (OptionId::new(option), random.bool());
            if random.u8(..20) == 0 {
                search = if is_required { search.require(id) } else { search.forbid(id) };
                solutions.retain(|solution| solution.contains(&option) == is_required);
            }
        }
        Case { seed, spec, search, solutions }
    })
}

impl Case {
    fn frequencies(&self) -> Vec<u64> {
        let holding = |option| self.solutions.iter().filter(|s| s.contains(&option)).count() as u64;
        (0..self.spec.options.len()).map(holding).collect()
    }

    /// The whole portfolio in tiny turns, and each of these methods alone.
    fn searches<const N: usize>(&self, methods: [MethodId; N]) -> impl Iterator<Item = Search> {
        let alone = methods.map(|method| self.search.clone().only(method));
        alone.into_iter().chain([self.search.clone().node_by_node()])
    }
}

#[test]
fn counts_and_frequencies_agree_with_brute_force() {
    for case in cases(900) {
        for search in case.searches([MethodId::Dfs, MethodId::Sweep]) {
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
        let (frequencies, total) = (case.frequencies(), case.solutions.len() as u64);
        let held = |least: u64| {
            let options = (0..frequencies.len()).filter(|&option| frequencies[option] >= least);
            Vec::from_iter(options.map(OptionId::new))
        };
        for search in case.searches([MethodId::Enumeration, MethodId::Probing, MethodId::Sweep]) {
            let found = search.possible().unwrap().complete().unwrap();
            assert_eq!(found.has_solution(), total > 0, "seed {}", case.seed);
            assert_eq!(found.options(), held(1), "seed {}", case.seed);
            assert_eq!(found.forced(), held(total.max(1)), "seed {}", case.seed);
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
        for search in case.searches([MethodId::Dfs, MethodId::Sweep]) {
            assert_uniform(&search.seed(case.seed), &case.solutions, 60);
        }
    }
}

#[test]
fn a_reduced_problem_has_the_same_solutions() {
    let mut shrunk = 0;
    for seed in 0..1500 {
        let spec = Spec::small(seed);
        let problem = spec.build();
        let model = problem.model();
        let mut reducer = Reducer::new(model, &[], &[]);
        while reducer.test_next(model) {}
        let smaller = reducer.finish(model, 1.0).unwrap();
        shrunk += usize::from(smaller.item_count() < model.item_count());
        let search = crate::Problem::of_model(smaller).search();
        assert_eq!(listed(&search), spec.brute_force(), "seed {seed}");
    }
    assert!(shrunk > 500, "{shrunk}");
}
