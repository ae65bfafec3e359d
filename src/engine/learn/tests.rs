//! The engine against brute force, and against plain search where that is out of reach.

use std::ops::Range;

use fastrand::Rng;

use super::{Learned, Learner};
use crate::engine::Scope;
use crate::search::MethodId;
use crate::testing::{Features, Spec, indices, listed};
use crate::{Engine, OptionId, Problem, Solution};

/// The seeds that give every mix of features but multiplicities.
fn without_multiplicities(seeds: Range<u64>) -> impl Iterator<Item = u64> {
    seeds.filter(|&seed| !Features::of_seed(seed).multiplicities)
}

/// Random options of three primary items, among them `planted` solutions. The seed picks the
/// secondary items and colours, as for [`Spec::small`].
fn planted(seed: u64, primaries: usize, options: usize, planted: usize) -> Spec {
    let mut random = Rng::with_seed(seed);
    let features = Features::of_seed(seed);
    let secondaries = if features.secondary { primaries } else { 0 };
    let mut all: Vec<Vec<(usize, Option<u32>)>> = Vec::new();
    for _ in 0..planted {
        let mut items: Vec<_> = (0..primaries).map(|item| (item, None)).collect();
        random.shuffle(&mut items);
        all.extend(items.chunks(3).map(<[_]>::to_vec));
    }
    while all.len() < options {
        let length = if random.u8(..8) == 0 { 6 } else { 3 };
        let items = random.choose_multiple(0..primaries, length);
        let mut option: Vec<_> = items.into_iter().map(|item| (item, None)).collect();
        if features.secondary {
            let is_colored = features.colors && random.bool();
            let color = is_colored.then(|| random.u32(..3));
            option.push((primaries + random.usize(..secondaries), color));
        }
        all.push(option);
    }
    random.shuffle(&mut all);
    Spec {
        items: [vec![Some(1..=1); primaries], vec![None; secondaries]].concat(),
        costs: vec![0; all.len()],
        options: all,
    }
}

/// Checks that a learner lists what links lists. Returns the learner and the number of solutions.
fn list_against_links(spec: &Spec, seed: u64) -> (Learner, usize) {
    let problem = spec.build();
    let mut learner = Learner::new(problem.model(), &Scope::default(), Some(seed));
    let mut found = Vec::new();
    while let Learned::Solution(chosen) = learner.run(u64::MAX) {
        found.push(indices(&Solution::new(problem.model(), &chosen)));
    }
    found.sort();
    assert_eq!(found, listed(&problem.search().engine(Engine::Links)), "seed {seed}");
    (learner, found.len())
}

#[test]
fn it_agrees_with_brute_force() {
    for seed in 0..2000 {
        let spec = Spec::small(seed);
        let mut random = Rng::with_seed(!seed);
        let mut search = spec.build().search();
        let mut wanted = spec.brute_force();
        for option in 0..spec.options.len() {
            if random.u8(..30) == 0 && spec.is_usable(option) {
                search = search.require(OptionId::new(option));
                wanted.retain(|solution| solution.contains(&option));
            }
            if random.u8(..30) == 0 {
                search = search.forbid(OptionId::new(option));
                wanted.retain(|solution| !solution.contains(&option));
            }
        }
        if random.bool() {
            search = search.seed(seed);
        }
        for engine in [Engine::Learn, Engine::Auto] {
            let search = search.clone().engine(engine).node_by_node();
            assert_eq!(listed(&search), wanted, "seed {seed} {engine}");
        }
    }
}

#[test]
fn it_lists_what_links_lists_while_it_restarts_and_forgets() {
    let mut counts = Vec::new();
    let mut restarted = 0;
    let mut forgot = 0;
    for seed in without_multiplicities(0..36) {
        let spec = planted(seed, 54, 100 + 4 * seed as usize, seed as usize / 6 % 3);
        let (learner, count) = list_against_links(&spec, seed);
        counts.push(count);
        restarted += usize::from(learner.restarts.round > 1);
        forgot += usize::from(learner.nogoods.halvings > 0);
    }
    assert!(counts.contains(&0) && counts.contains(&1), "{counts:?}");
    assert!(counts.iter().any(|&count| count > 50), "{counts:?}");
    assert!(restarted >= 4 && forgot >= 4, "{restarted} {forgot}");
}

#[test]
fn the_race_gives_each_solution_once() {
    let mut answerers = Vec::new();
    for seed in without_multiplicities(0..120) {
        let problem = planted(seed, 45, 100 + seed as usize, seed as usize / 6 % 3).build();
        let all = listed(&problem.search().engine(Engine::Links));
        let search = problem.search().node_by_node();
        let search = search.threads(1 + seed as usize / 18 % 2);
        assert_eq!(listed(&search), all, "seed {seed}");
        for limit in [1, 2, 16] {
            let mut some = listed(&search.clone().limit(limit as u64));
            some.dedup();
            assert_eq!(some.len(), all.len().min(limit), "seed {seed}");
            assert!(some.iter().all(|found| all.contains(found)), "seed {seed}");
        }
        let mut solutions = search.solutions().unwrap();
        let mut by_learning = Vec::new();
        while solutions.next().is_some() {
            by_learning.push(solutions.stats().engine() == Engine::Learn);
        }
        answerers.push(by_learning);
    }
    let both_gave = |gave: &&Vec<bool>| gave.contains(&true) && gave.contains(&false);
    assert!(answerers.iter().filter(both_gave).count() >= 10);
    assert!(answerers.iter().filter(both_gave).any(|gave| gave.len() > 500));
}

/// Free choices that plain search makes first, and after them a small part with no solution.
#[test]
fn auto_escapes_a_trap_that_plain_search_cannot() {
    let free = (0..120).map(|n| vec![n / 2]);
    let odd_clique = (100..105).flat_map(|a| (100..a).map(move |b| vec![a, b]));
    let problem = Problem::from_options(free.chain(odd_clique)).unwrap();
    let search = problem.search().memo_size(0).without(MethodId::Parity).stop_after(200);
    let mut solutions = search.solutions().unwrap();
    assert!(solutions.next().is_none());
    assert_eq!(solutions.stats().engine(), Engine::Learn);
}

#[test]
fn it_counts_many_solutions() {
    let mut builder = crate::LabeledBuilder::new();
    for subset in 1..1 << 9 {
        let members = (0..9).filter(|member| subset >> member & 1 == 1);
        builder.option().items(members).add().unwrap();
    }
    let count = builder.build().unwrap().search().engine(Engine::Learn).count();
    let bell_number = 21147;
    assert_eq!(count.unwrap().complete().unwrap(), bell_number);
}

#[test]
fn deep_problems_take_linear_work() {
    const SIZE: usize = 100_000;
    let pairs = Problem::from_options((0..SIZE).map(|n| [n / 2]));
    let chain = Problem::from_options((0..SIZE - 1).map(|n| [n, n + 1]));
    for problem in [pairs.unwrap(), chain.unwrap()] {
        let mut learner = Learner::new(problem.model(), &Scope::default(), None);
        let found = learner.run(200 * SIZE as u64);
        assert!(matches!(found, Learned::Solution(chosen) if chosen.len() == SIZE / 2));
    }
}

#[test]
fn it_finds_the_hard_part_of_a_large_problem() {
    let mut spec = planted(0, 60, 200, 1);
    let hard_items = spec.items.len();
    let padding = 10_000;
    for (item, _) in spec.options.iter_mut().flatten() {
        *item += padding;
    }
    spec.options.extend((0..2 * padding).map(|n| vec![(n / 2, None)]));
    spec.items = vec![Some(1..=1); padding + hard_items];
    spec.costs = vec![0; spec.options.len()];
    let search = spec.build().search().engine(Engine::Learn).limit(3);
    let mut found = listed(&search.stop_after(200));
    found.dedup();
    assert_eq!(found.len(), 3);
    assert!(found.iter().all(|solution| spec.is_solution(solution)));
}

#[test]
fn it_lists_what_links_lists_under_multiplicities() {
    let mut counts = Vec::new();
    let mut restarted = 0;
    for seed in 0..60 {
        let mut spec = planted(seed, 36, 70 + seed as usize / 2, 2);
        let mut random = Rng::with_seed(seed);
        for bounds in spec.items.iter_mut().flatten().step_by(3) {
            *bounds = random.choice([2..=2, 2..=2, 1..=2, 2..=3, 0..=1]).unwrap();
        }
        let (learner, count) = list_against_links(&spec, seed);
        counts.push(count);
        restarted += usize::from(learner.restarts.round > 1);
    }
    let with_none = counts.iter().filter(|&&count| count == 0).count();
    assert!(with_none >= 3 && counts.len() - with_none >= 10, "{counts:?}");
    assert!(restarted >= 10, "{restarted}");
}
