//! The bound against a list of all solutions, on problems large enough for it to prune.

use std::ops::ControlFlow;

use super::branching::Pseudocosts;
use super::handover::solve_program;
use super::tree::{Bounded, BoundedTree};
use super::{Objective, Strategy, Threshold};
use crate::engine::{Matrix, Scope, Tree};
use crate::plan::{self, ByTheTable};
use crate::relax::Root;
use crate::search::{Frontier, Limits, MethodId, Next, Settings, Visitor, Walk};
use crate::testing::{Features, Spec, indices, listed};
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
    let mut left_out = 0;
    let mut nodes = [0; 2];
    for (seed, spec, problem, all) in problems(600) {
        let mut matrix = Matrix::new(problem.model(), None);
        let mut root = Root::new(&mut matrix, Scope::default(), |cost| cost, None).unwrap();
        root.cool(&matrix, &Limits::default());
        assert!(root.ceiling() >= spec.cost(&all[all.len() - 1]), "seed {seed}");

        if seed / 6 % 2 == 1 {
            solve_program(&mut root, &matrix, &Settings::default());
            assert!(root.simplex.is_some(), "seed {seed}");
            assert!(root.ceiling() >= spec.cost(&all[all.len() - 1]), "seed {seed}");
        }

        for (rank, subsolves) in [(0, false), (20, false), (0, true), (20, true)] {
            let aim = spec.cost(&all[all.len().saturating_sub(rank + 1)]);
            let pseudocosts = Pseudocosts::new(problem.model());
            let policy = ByTheTable.subsolves(&Settings::default()).filter(|_| subsolves);
            let matrix = Matrix::new(problem.model(), None);
            let mut walk = Walk::new(Bounded::new(&root, matrix, pseudocosts, policy));
            let mut collector = Collector { aim, found: Vec::new() };
            walk.tree.aim_at(aim);
            walk.start(Frontier::whole(&root.scope));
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
        let alone =
            [MethodId::BranchAndBound, MethodId::Simplex, MethodId::Enumeration, MethodId::Lns];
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
    let others = [MethodId::Subsolve, MethodId::Simplex, MethodId::Sweep];
    let mut search = others.into_iter().fold(queens(8).search().top(80), Search::without);
    search.settings.slice = 2000;
    let [with, without] = [search.clone(), search.without(MethodId::Enumeration)]
        .map(|search| search.minimize().unwrap());
    assert_eq!(with.stats().finisher(), Some(MethodId::Dfs));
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
    let all = stats(search.clone());
    let on_links = stats(search.clone().engine(Engine::Links));
    for method in
        [MethodId::Subsolve, MethodId::GuidedLearning, MethodId::Lns, MethodId::Enumeration]
    {
        assert!(all.work_of(method) > 0, "{method:?}");
        assert_eq!(stats(search.clone().without(method)).work_of(method), 0, "{method:?}");
    }
    assert_eq!(
        on_links.work_of(MethodId::Subsolve) + on_links.work_of(MethodId::GuidedLearning),
        0
    );
}

#[test]
fn a_stopped_search_has_no_finisher() {
    for exhaustive in [false, true] {
        let search = queens(10).search().exhaustive(exhaustive).node_by_node();
        assert!(search.minimize().unwrap().stats().finisher().is_some());
        assert_eq!(search.stop_after(3).minimize().unwrap().stats().finisher(), None);
    }
}

#[test]
fn each_bound_alone_agrees_with_brute_force_also_where_there_is_no_solution() {
    let mut refuted = 0;
    for seed in 0..1500 {
        let spec = Spec::small(seed);
        let costs = Vec::from_iter(spec.brute_force().iter().map(|solution| spec.cost(solution)));
        refuted += usize::from(costs.is_empty());
        for method in [MethodId::BranchAndBound, MethodId::Simplex] {
            let search = spec.build().search().only(method);
            let found = [search.minimize(), search.maximize()]
                .map(|outcome| outcome.unwrap().complete().unwrap().solution().map(Solution::cost));
            assert_eq!(
                found,
                [costs.iter().min().copied(), costs.iter().max().copied()],
                "seed {seed} {method:?}"
            );
        }
    }
    assert!(refuted > 100);
}

#[test]
fn the_simplex_method_agrees_with_scaling_where_it_needs_cuts_and_trials() {
    let mut branched = 0;
    for seed in 0..180 {
        let items = 14 + seed as usize % 11;
        let options = [4, 9][seed as usize / 6 % 2] * items;
        let mut spec = Spec::random(seed, Features::of_seed(seed), items, options, 5);
        // Without single items to fall back on, the relaxation is seldom whole.
        let kept =
            spec.options.iter().cloned().zip(spec.costs).filter(|(option, _)| option.len() > 1);
        (spec.options, spec.costs) = kept.unzip();
        let search = spec.build().search().without(MethodId::Enumeration);
        let by_simplex = search.clone().only(MethodId::Simplex).minimize().unwrap();
        let by_scaling = search.without(MethodId::Simplex).minimize().unwrap();
        assert_eq!(by_simplex.so_far().bound(), by_scaling.so_far().bound(), "seed {seed}");
        assert!(
            by_simplex.so_far().solutions().iter().all(|found| spec.is_solution(&indices(found)))
        );
        branched += usize::from(by_simplex.stats().nodes() > 3);
    }
    assert!(branched > 20, "{branched}");
}

/// Guests who each take a bed in one of five rooms, or the hotel.
fn guests(count: usize, hotel: Option<i64>) -> Spec {
    let mut spec = Spec { items: vec![Some(0..=4); 5], options: Vec::new(), costs: Vec::new() };
    for guest in 5..5 + count {
        spec.items.push(Some(1..=1));
        spec.options.extend((0..5).map(|room| vec![(guest, None), (room, None)]));
        spec.costs.extend(
            (0..5).map(|room| i64::from(room != guest % 5) * (1 + guest * room % 7) as i64),
        );
        spec.options.extend(hotel.map(|_| vec![(guest, None)]));
        spec.costs.extend(hotel);
    }
    spec
}

#[test]
fn the_program_s_bound_does_not_depend_on_the_prices_that_it_starts_from() {
    let problem = guests(23, Some(1000)).build();
    for cools in [false, true] {
        let mut matrix = Matrix::new(problem.model(), None);
        let mut root = Root::new(&mut matrix, Scope::default(), |cost| -cost, None).unwrap();
        if cools {
            root.cool(&matrix, &Limits::default());
        }
        solve_program(&mut root, &matrix, &Settings::default());
        assert_eq!(root.ceiling(), -3000);
    }
}

#[test]
fn a_penalty_of_any_size_is_proved_at_the_root() {
    for hotel in [10, 1000, 1_000_000, 1_000_000_000_000] {
        let search = guests(21, Some(hotel)).build().search();
        let best = search.clone().stop_after(200).minimize().unwrap().complete().unwrap();
        assert_eq!(best.bound(), Some(hotel));
        assert_eq!(search.only(MethodId::Simplex).minimize().unwrap().stats().nodes(), 1);
    }
}

#[test]
fn a_bound_beyond_the_dearest_solution_means_none() {
    let search = guests(21, None).build().search().only(MethodId::Simplex).stop_after(200);
    assert!(search.minimize().unwrap().complete().unwrap().solution().is_none());
    let search = guests(20, None).build().search().only(MethodId::Simplex).stop_after(200);
    assert_eq!(search.minimize().unwrap().complete().unwrap().bound(), Some(0));
}

#[test]
fn cuts_close_the_gap_of_odd_cycles_and_of_colors() {
    let mut spec = Spec { items: Vec::new(), options: Vec::new(), costs: Vec::new() };
    for _ in 0..30 {
        let at = spec.items.len();
        // A ring of five, of which one must stay single.
        spec.items.extend(vec![Some(1..=1); 5]);
        for step in 0..5 {
            spec.options.push(vec![(at + step, None), (at + (step + 1) % 5, None)]);
            spec.options.push(vec![(at + step, None)]);
            spec.costs.extend([0, 10 + step as i64]);
        }
        // Two who want different colours, and must agree.
        spec.items.extend([Some(1..=1), Some(1..=1), None]);
        for (who, color) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            spec.options.push(vec![(at + 5 + who, None), (at + 7, Some(color))]);
            spec.costs.push(if who == color as usize { 0 } else { 7 });
        }
    }
    let problem = spec.build();
    let mut matrix = Matrix::new(problem.model(), None);
    let mut root = Root::new(&mut matrix, Scope::default(), |cost| -cost, None).unwrap();
    solve_program(&mut root, &matrix, &Settings::default());
    assert_eq!(root.ceiling(), -30 * (10 + 7));
}

#[test]
fn the_simplex_method_takes_over_and_survives_stops_and_threads() {
    let mut search = guests(23, Some(1000)).build().search().top(3).without(MethodId::Enumeration);
    search.settings.slice = 5000;
    let whole = search.minimize().unwrap();
    assert_eq!(whole.stats().finisher(), Some(MethodId::Simplex));
    assert!(whole.stats().work_of(MethodId::BranchAndBound) > 0);
    for looks in 0..40 {
        let mut job = search.job(crate::Goal::Minimize).unwrap();
        let _ = search.clone().stop_after(looks).run(&mut job).unwrap();
        assert!(job.best().unwrap().so_far().bound() <= Some(3000));
        search.clone().threads(2).run(&mut job).unwrap().complete().unwrap();
        let best = job.best().unwrap().complete().unwrap();
        assert_eq!(Vec::from_iter(best.solutions().iter().map(Solution::cost)), [3000; 3]);
    }
}

#[test]
fn a_large_problem_that_is_stopped_at_once_still_has_a_true_bound() {
    let mut builder = Problem::builder();
    for _ in 0..110_000 {
        let item = builder.primary();
        for cost in [-2, 3] {
            builder.option().item(item).cost(cost).add().unwrap();
        }
    }
    let search = builder.build().unwrap().search().stop_after(0);
    let low = search.minimize().unwrap();
    let high = search.maximize().unwrap();
    assert_eq!([low.so_far().bound(), high.so_far().bound()], [Some(-220_000), Some(330_000)]);
    assert_eq!(low.stats().work_of(MethodId::BranchAndBound), 0);
}

#[test]
fn every_method_lists_each_tie_once() {
    let mut tied = 0;
    for (seed, spec, problem, all) in problems(300) {
        // A cost short of the best has more solutions that reach it.
        let cost = spec.cost(&all[all.len().min(1 + seed as usize % 5) - 1]);
        let mut wanted = Vec::from_iter(all.iter().filter(|s| spec.cost(s) <= cost).cloned());
        wanted.sort();
        tied += usize::from(wanted.len() > 5);
        let objective = Objective { maximize: false, top: 1, exhaustive: false };
        for prover in [MethodId::BranchAndBound, MethodId::Simplex, MethodId::Enumeration] {
            let task = plan::task(problem.model(), Settings::default(), Scope::default());
            let mut ties = plan::ties(task, Threshold { objective, cost }, Some(prover));
            let mut found = Vec::new();
            loop {
                match ties.step() {
                    Next::Found(solution) => found.push(indices(&solution)),
                    Next::Exhausted => break,
                    _ => {}
                }
            }
            found.sort();
            assert_eq!(found, wanted, "seed {seed} {prover:?}");
        }
    }
    assert!(tied > 20, "{tied}");
}
