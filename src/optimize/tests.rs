//! The bound against a list of all solutions, on problems large enough for it to prune.

use std::ops::ControlFlow;

use super::branching::Pseudocosts;
use super::plan;
use super::tree::Bounded;
use crate::engine::{Matrix, Scope, Tree};
use crate::relax::Root;
use crate::search::{Frontier, Limits, MethodId, Settings, Visitor, Walk};
use crate::testing::{Features, Spec, listed};
use crate::{Engine, Problem, Search, Solution};

const MAX_SOLUTIONS: u64 = 3000;

/// Problems of every mix of features, each with its solutions by ascending cost.
fn problems(seeds: u64) -> impl Iterator<Item = (u64, Spec, Problem, Vec<Vec<usize>>)> {
    (0..seeds).filter_map(|seed| {
        let features = Features::of_seed(seed);
        let items = 6 + seed as usize / 6 % if features.multiplicities { 4 } else { 14 };
        let spec = Spec::random(seed, features, items, 3 * items, 4);
        let problem = spec.build();
        let mut all = listed(&problem.search().engine(Engine::Links).limit(MAX_SOLUTIONS));
        all.sort_by_key(|solution| spec.cost(solution));
        (1..MAX_SOLUTIONS as usize).contains(&all.len()).then_some((seed, spec, problem, all))
    })
}

struct Collector {
    aim: i64,
    found: Vec<Vec<usize>>,
}

impl Collector {
    fn keep(&mut self, chosen: &[u32]) -> i64 {
        let mut solution: Vec<usize> = chosen.iter().map(|&option| option as usize).collect();
        solution.sort_unstable();
        self.found.push(solution);
        self.aim
    }
}

impl Visitor<Bounded<'_>> for Collector {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.keep(tree.chosen());
        ControlFlow::Continue(())
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        !tree.subsolve(|chosen| self.keep(chosen))
    }
}

#[test]
fn the_bound_loses_no_solution_that_reaches_the_aim() {
    let (mut left_out, mut nodes) = (0, [0; 2]);
    for (seed, spec, problem, all) in problems(600) {
        let mut matrix = Matrix::new(problem.model(), None);
        let mut root = Root::new(&mut matrix, Scope::default(), |cost| cost, None).unwrap();
        root.cool(&matrix, &Limits::default());
        assert!(root.ceiling() >= spec.cost(&all[all.len() - 1]), "seed {seed}");

        for (rank, subsolves) in [(0, false), (20, false), (0, true), (20, true)] {
            let aim = spec.cost(&all[all.len().saturating_sub(rank + 1)]);
            let pseudocosts = Pseudocosts::new(problem.model());
            let policy = plan::subsolves(&Settings::default()).filter(|_| subsolves);
            let mut walk = Walk::new(Bounded::new(
                &root,
                Matrix::new(problem.model(), None),
                pseudocosts,
                policy,
            ));
            let mut collector = Collector { aim, found: Vec::new() };
            walk.tree.aim_at(aim);
            walk.start(Frontier::whole(&root.scope), &mut collector);
            walk.run(&mut collector, u64::MAX);

            let found = collector.found;
            assert!(found.iter().all(|solution| spec.is_solution(solution)), "seed {seed}");
            let mut wanted = all.iter().filter(|solution| spec.cost(solution) >= aim);
            assert!(wanted.all(|solution| found.contains(solution)), "seed {seed}");
            left_out += all.len().saturating_sub(found.len());
            nodes[usize::from(subsolves)] += walk.nodes();
        }
    }
    assert!(left_out > 10_000 && 2 * nodes[1] < nodes[0], "{left_out} {nodes:?}");
}

#[test]
fn the_best_costs_are_those_of_the_list() {
    for (seed, spec, problem, all) in problems(600) {
        let top = [1, 4][seed as usize / 6 % 2];
        let wanted: Vec<i64> = all.iter().take(top).map(|solution| spec.cost(solution)).collect();
        let search = problem.search().top(top);
        let shared = search.clone().node_by_node().threads(2);
        let alone = [MethodId::BranchAndBound, MethodId::Enumeration, MethodId::Lns];
        let alone = alone.map(|method| search.clone().node_by_node().only(method));
        for search in [search.clone().exhaustive(true), shared, search].into_iter().chain(alone) {
            let best = search.minimize().unwrap().complete().unwrap();
            let costs: Vec<i64> = best.solutions().iter().map(Solution::cost).collect();
            assert_eq!(costs, wanted, "seed {seed}");
        }
    }
}

/// Queens with random costs: the relaxation is weak, and there are few solutions.
fn queens(side: usize) -> Problem {
    let mut random = fastrand::Rng::with_seed(1);
    let mut builder = Problem::builder();
    let lines: Vec<_> = (0..2 * side).map(|_| builder.primary()).collect();
    let diagonals: Vec<_> = (0..4 * side).map(|_| builder.secondary()).collect();
    for (row, column) in (0..side * side).map(|cell| (cell / side, cell % side)) {
        let crossed = [diagonals[row + column], diagonals[3 * side + row - column]];
        let option = builder.option().items([lines[row], lines[side + column]]).items(crossed);
        option.cost(random.i64(0..1000)).add().unwrap();
    }
    builder.build().unwrap()
}

#[test]
fn the_enumeration_takes_over_a_proof_that_is_slower() {
    let mut search = queens(8).search().top(80).without(MethodId::Subsolve);
    search.settings.slice = 2000;
    let [with, without] = [search.clone(), search.without(MethodId::Enumeration)]
        .map(|search| search.minimize().unwrap());
    assert_eq!(with.stats().finisher(), Some(MethodId::Enumeration));
    assert!(with.stats().work_of(MethodId::BranchAndBound) > 0);
    assert_eq!(without.stats().finisher(), Some(MethodId::BranchAndBound));
    assert_eq!(without.stats().work_of(MethodId::Enumeration), 0);
    assert_eq!(with.so_far().solutions(), without.so_far().solutions());
}

#[test]
fn each_helper_has_a_row_unless_it_is_switched_off() {
    let mut search = queens(16).search().top(200);
    search.settings.slice = 2000;
    let stats = |search: Search| search.minimize().unwrap().stats();
    let (all, on_links) = (stats(search.clone()), stats(search.clone().engine(Engine::Links)));
    for method in [MethodId::Subsolve, MethodId::Dive, MethodId::Lns, MethodId::Enumeration] {
        assert!(all.work_of(method) > 0, "{method:?}");
        assert_eq!(stats(search.clone().without(method)).work_of(method), 0, "{method:?}");
    }
    assert_eq!(on_links.work_of(MethodId::Subsolve) + on_links.work_of(MethodId::Dive), 0);
}

#[test]
fn a_stopped_search_has_no_finisher() {
    for exhaustive in [false, true] {
        let search = queens(10).search().exhaustive(exhaustive).node_by_node();
        assert!(search.minimize().unwrap().stats().finisher().is_some());
        assert_eq!(search.stop_after(3).minimize().unwrap().stats().finisher(), None);
    }
}
