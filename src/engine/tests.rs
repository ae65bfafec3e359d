//! The bit engines against links, on problems large enough to narrow.

use std::ops::RangeInclusive;

use super::bitsliced::count_bitsliced;
use super::subproblem::Subproblem;
use super::table::Numbering;
use super::{Auto, Engine, Node, Scope, Tree};
use crate::search::MethodId;
use crate::simd::Cpu;
use crate::testing::{Features, Spec};
use crate::{Problem, Search};

const MAX_NODES: u64 = 30_000;

struct Sample {
    seed: u64,
    spec: Spec,
    problem: Problem,
    count: u64,
}

/// The count that links gives, if its tree is small enough for a test.
fn reference_count(problem: &Problem) -> Option<u64> {
    let search = problem.search().engine(Engine::Links).memo_size(0);
    let outcome = search.node_by_node().stop_after(MAX_NODES as i64).count();
    outcome.unwrap().complete().ok()?.to_u64()
}

/// Problems of every mix of features whose trees are neither trivial nor huge, with their counts.
fn medium_problems(seeds: u64) -> impl Iterator<Item = Sample> {
    (0..seeds).filter_map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let features = Features::of_seed(seed);
        let items = random.usize(6..if features.multiplicities { 14 } else { 40 });
        let options = items * random.usize(2..=if features.multiplicities { 3 } else { 6 });
        let spec = Spec::random(seed, features, items, options, random.usize(3..=6));
        let problem = spec.build();
        let count = reference_count(&problem)?;
        Some(Sample { seed, spec, problem, count })
    })
}

/// Counts by plain recursion over the seam, and shows each solution.
fn walk(tree: &mut Auto, check: &mut dyn FnMut(&[u32])) -> u64 {
    match tree.open() {
        Node::Dead => 0,
        Node::Solved => {
            check(tree.chosen());
            1
        }
        Node::Branch(branches) => {
            let below = (0..branches).map(|_| {
                tree.next();
                walk(tree, check)
            });
            let sum = below.sum();
            tree.close();
            sum
        }
    }
}

#[test]
fn every_cpu_walks_and_slices_to_the_count_of_links() {
    let mut with_many = 0;
    for Sample { seed, spec, problem, count } in medium_problems(240) {
        let model = problem.model();
        with_many += u32::from(count > 1000);
        for cpu in Cpu::supported() {
            let mut tree = Auto::on_cpu(cpu, model, Engine::Bits, Some(seed));
            tree.start(&Scope::default());
            let mut check = |chosen: &[u32]| {
                assert!(spec.is_solution(&Vec::from_iter(chosen.iter().map(|&o| o as usize))));
            };
            assert_eq!(walk(&mut tree, &mut check), count, "seed {seed} {cpu:?}");

            let whole = Subproblem::whole(model, None);
            let counted = count_bitsliced(cpu, model, whole, &mut Numbering::default(), u64::MAX);
            assert_eq!(counted.solutions, Some(count), "seed {seed} {cpu:?}");
        }
    }
    assert!(with_many >= 15, "only {with_many} problems had many solutions");
}

#[test]
fn no_memory_cap_changes_a_count() {
    for Sample { seed, problem, count, .. } in medium_problems(240) {
        let engine = [Engine::Auto, Engine::Links][seed as usize / 6 % 2];
        let search = problem.search().engine(engine);
        let threaded = search.clone().threads(3).node_by_node();
        for search in
            [search.clone().memo_size(0), search.clone().memo_size(4000), search, threaded]
        {
            assert_eq!(search.count().unwrap().complete().unwrap(), count, "seed {seed}");
        }
    }
}

#[test]
fn the_work_on_a_crowded_item_is_linear_in_its_options() {
    let work = |engine, bounds: RangeInclusive<u32>, size: u64| {
        let ways = size + u64::from(bounds.contains(&0));
        let mut options = vec![vec![(0, None)]; 2];
        options.extend((0..size).map(|_| vec![(1, None)]));
        let costs = vec![0; options.len()];
        let spec = Spec { items: vec![Some(1..=1), Some(bounds)], options, costs };
        let mut tree = Auto::new(spec.build().model(), engine, None);
        tree.start(&Scope::default());
        assert_eq!(walk(&mut tree, &mut |_| {}), 2 * ways);
        tree.work()
    };
    for engine in [Engine::Auto, Engine::Links] {
        for bounds in [1..=1, 0..=1] {
            let [few, many] = [10_000, 40_000].map(|options| work(engine, bounds.clone(), options));
            assert!(many <= 5 * few, "{engine} {bounds:?}: {few} and {many}");
        }
    }
}

/// Many options that are soon gone make the root wide, and each search below it narrow.
fn padded(spec: &Spec, padding: usize) -> Search {
    let mut spec = spec.clone();
    let first = spec.items.len();
    spec.items.extend(vec![Some(1..=1); padding]);
    spec.options.extend((first..first + padding).map(|item| vec![(item, None)]));
    spec.costs.resize(spec.options.len(), 0);
    // The padding is independent of the rest, and must not be split off.
    spec.build().search().memo_size(0).without(MethodId::Parts).without(MethodId::Symmetry)
}

#[test]
fn changing_over_to_a_smaller_table_loses_nothing() {
    for Sample { seed, spec, count, .. } in medium_problems(120) {
        for (padding, root) in [(1500, Engine::Bits), (3500, Engine::Links)] {
            let outcome = padded(&spec, padding).count().unwrap();
            assert_eq!(outcome.stats().engine(), root);
            assert_eq!(outcome.complete().unwrap(), count, "seed {seed} {root}");
        }
    }
}
