//! The bound against a list of all solutions, on problems large enough for it to prune.

use std::ops::ControlFlow;

use super::Objective;
use super::branching::History;
use super::root::Root;
use super::tree::Bounded;
use crate::engine::{Matrix, Scope, Tree};
use crate::search::{Frontier, Limits, Visitor, Walk};
use crate::testing::{Features, Spec, listed};
use crate::{Engine, Problem, Solution};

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
    sprints: bool,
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
        !(self.sprints && tree.sprint(u64::MAX, |chosen| self.keep(chosen)))
    }
}

#[test]
fn the_bound_loses_no_solution_that_reaches_the_aim() {
    let (mut left_out, mut nodes) = (0, [0; 2]);
    for (seed, spec, problem, all) in problems(600) {
        let objective = Objective { maximize: true, top: 1, exhaustive: false };
        let mut matrix = Matrix::new(problem.model(), None);
        let mut root = Root::new(&mut matrix, Scope::default(), objective, None).unwrap();
        root.cool(&matrix, &Limits::default());
        assert!(root.ceiling() >= spec.cost(&all[all.len() - 1]), "seed {seed}");

        for (rank, sprints) in [(0, false), (20, false), (0, true), (20, true)] {
            let aim = spec.cost(&all[all.len().saturating_sub(rank + 1)]);
            let history = History::new(problem.model());
            let mut walk =
                Walk::new(Bounded::new(&root, Matrix::new(problem.model(), None), history));
            let mut collector = Collector { aim, sprints, found: Vec::new() };
            walk.tree.aim_at(aim);
            walk.start(Frontier::whole(&root.scope), &mut collector);
            walk.run(&mut collector, u64::MAX);

            let found = collector.found;
            assert!(found.iter().all(|solution| spec.is_solution(solution)), "seed {seed}");
            let mut wanted = all.iter().filter(|solution| spec.cost(solution) >= aim);
            assert!(wanted.all(|solution| found.contains(solution)), "seed {seed}");
            left_out += all.len().saturating_sub(found.len());
            nodes[usize::from(sprints)] += walk.nodes();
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
        for search in [search.clone().exhaustive(true), shared, search] {
            let best = search.minimize().unwrap().complete().unwrap();
            let costs: Vec<i64> = best.solutions().iter().map(Solution::cost).collect();
            assert_eq!(costs, wanted, "seed {seed}");
        }
    }
}
