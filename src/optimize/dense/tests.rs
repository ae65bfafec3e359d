//! The dense bound against Dancing Links, on generated grids.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::root::UnpricedRoot;
use super::square::Square;
use super::tree::DenseTree;
use crate::engine::{Scope, Tree};
use crate::optimize::Objective;
use crate::optimize::branching::Pseudocosts;
use crate::optimize::tree::BoundedTree;
use crate::problem::Model;
use crate::search::{Frontier, MethodId, Settings, Visitor, Walk};
use crate::simd::Cpu;
use crate::sudoku::{Encoding, Grid, Rule, Shape, Weights};
use crate::{Best, Engine, Goal, OptionId, Outcome, Problem, Search, Solution, plan};

const HEAVIEST: u32 = 1_000_000_000;
const KINDS_OF_WEIGHTS: u64 = 8;

/// `clues` cells of a random full grid.
fn grid(side: usize, clues: usize, random: &mut Rng) -> Grid {
    let shape = Shape::with_side(side).unwrap();
    // The boxes of a diagonal share no unit, so any digits will do there.
    let box_side = side.isqrt();
    let mut digits = vec![0; side * side];
    for corner in (0..side).step_by(box_side) {
        let mut order: Vec<u8> = (1..=side as u8).collect();
        random.shuffle(&mut order);
        for (at, digit) in order.into_iter().enumerate() {
            digits[(corner + at / box_side) * side + corner + at % box_side] = digit;
        }
    }
    let mut digits = Grid::new(shape, digits).unwrap().solve().unwrap().digits().to_vec();
    for cell in random.choose_multiple(0..side * side, side * side - clues) {
        digits[cell] = 0;
    }
    Grid::new(shape, digits).unwrap()
}

fn weights(side: usize, kind: u64, random: &mut Rng) -> Weights {
    let rings = Weights::rings(side).unwrap();
    let weight = |&ring: &u32| match kind % KINDS_OF_WEIGHTS {
        0 => ring,
        1 => random.u32(0..=1),
        2 => random.u32(0..=20),
        3 => random.u32(0..=HEAVIEST),
        4 => HEAVIEST - random.u32(0..10),
        5 => ring * (HEAVIEST / 20) + random.u32(0..10),
        6 => HEAVIEST >> random.u32(0..32),
        _ => 1000 * random.u32(0..=100),
    };
    Weights::new(rings.values().iter().map(weight).collect()).unwrap()
}

fn target(side: usize, clues: usize, kind: u64, random: &mut Rng) -> Problem {
    let grid = grid(side, clues, random);
    Encoding::weighted(&grid, &weights(side, kind, random)).unwrap().problem().clone()
}

fn optimize(search: &Search, maximize: bool) -> Outcome<Best> {
    if maximize { search.maximize().unwrap() } else { search.minimize().unwrap() }
}

fn costs(best: &Best) -> Vec<i64> {
    best.solutions().iter().map(Solution::cost).collect()
}

/// Keeps the solutions that score `aim` or more.
struct Collector<'a> {
    model: &'a Model,
    objective: Objective,
    aim: i64,
    found: Vec<Solution>,
}

impl Visitor<DenseTree> for Collector<'_> {
    fn solved(&mut self, tree: &mut DenseTree) -> ControlFlow<()> {
        let solution = Solution::new(self.model, tree.chosen());
        if self.objective.score(solution.cost()) >= self.aim {
            self.found.push(solution);
        }
        ControlFlow::Continue(())
    }
}

/// The solutions as good as `cost` that one walk finds, and its work.
fn walk(cpu: Cpu, problem: &Problem, maximize: bool, cost: i64) -> (Vec<Solution>, u64) {
    let model = problem.model();
    let objective = Objective { maximize, top: 1, exhaustive: false };
    let task = plan::task(model, Settings::default(), Scope::default());
    let root = UnpricedRoot::new(cpu, Square::of(model).unwrap(), Scope::default()).unwrap();
    let root = Arc::new(root.price(&task, objective));
    let mut walk = Walk::new(DenseTree::new(&root, Pseudocosts::new(model)));
    let aim = objective.score(cost);
    let mut collector = Collector { model, objective, aim, found: Vec::new() };
    walk.tree.aim_at(aim);
    walk.start(Frontier::whole(&Scope::default()));
    walk.run(&mut collector, u64::MAX);
    (collector.found, walk.tree.work())
}

/// Returns whether the dense bound gave the answer.
fn agrees_with_links(side: usize, clues: usize, seed: u64) -> bool {
    let problem = target(side, clues, seed, &mut Rng::with_seed(seed));
    let maximize = (seed / KINDS_OF_WEIGHTS).is_multiple_of(2);
    let search = problem.search().top(if seed.is_multiple_of(5) { 3 } else { 1 });
    let wanted = optimize(&search.clone().engine(Engine::Links), maximize).complete().unwrap();
    let outcome = optimize(&search.one_of_many(true), maximize);
    assert_eq!(costs(outcome.so_far()), costs(&wanted), "seed {seed}");
    for solution in outcome.so_far().solutions() {
        assert_eq!(problem.check(solution.options()).as_ref().ok(), Some(solution));
    }

    let last_cost = costs(&wanted).pop().unwrap();
    let walks =
        Vec::from_iter(Cpu::supported().map(|cpu| walk(cpu, &problem, maximize, last_cost)));
    assert!(walks.iter().all(|walk| *walk == walks[0]), "seed {seed}");
    let (found, _) = &walks[0];
    assert!(wanted.solutions().iter().all(|best| found.contains(best)), "seed {seed}");
    outcome.stats().finisher() == Some(MethodId::Dense)
}

#[test]
fn small_grids_agree_with_links_on_every_cpu() {
    let by_dense = (0..440).filter(|&seed| agrees_with_links(9, 22 + seed as usize % 11, seed));
    assert!(by_dense.count() > 340);
}

#[test]
fn large_grids_agree_with_links_on_every_cpu() {
    let by_dense = (0..32).filter(|&seed| agrees_with_links(16, 110 + seed as usize % 13, seed));
    assert!(by_dense.count() > 22);
}

#[test]
fn required_and_forbidden_options_agree_with_links_also_where_nothing_is_left() {
    let mut refuted = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (side, clues) = if seed % 10 == 0 { (16, 120) } else { (9, 25) };
        let problem = target(side, clues, seed, &mut random);
        let mut search = problem.search();
        for (at, option) in
            random.choose_multiple(0..problem.option_count(), 5).into_iter().enumerate()
        {
            let option = OptionId::new(option);
            search = if at < 3 { search.require(option) } else { search.forbid(option) };
        }
        let wanted = costs(search.clone().engine(Engine::Links).maximize().unwrap().so_far());
        let found = search.one_of_many(true).seed(seed).maximize().unwrap().complete().unwrap();
        assert_eq!(costs(&found), wanted, "seed {seed}");
        refuted += usize::from(wanted.is_empty());
    }
    assert!((30..270).contains(&refuted), "{refuted}");
}

#[test]
fn every_tie_is_listed_once() {
    let mut tied = 0;
    for seed in 0..60 {
        let search = target(9, 23, seed % 2, &mut Rng::with_seed(seed)).search();
        let ties = |search: Search| {
            let best = search.maximize().unwrap().complete().unwrap();
            let mut ties = Vec::from_iter(search.ties(&best).unwrap().map(Result::unwrap));
            ties.sort_by(|a, b| a.options().cmp(b.options()));
            ties
        };
        let wanted = ties(search.clone().engine(Engine::Links));
        assert_eq!(ties(search.one_of_many(true)), wanted, "seed {seed}");
        tied += usize::from(wanted.len() > 1);
    }
    assert!(tied > 10, "{tied}");
}

#[test]
fn a_job_goes_to_and_fro_between_the_bounds() {
    for seed in 0..24 {
        let mut search = target(9, 17, seed, &mut Rng::with_seed(seed)).search().top(4);
        let wanted = costs(search.clone().engine(Engine::Links).maximize().unwrap().so_far());
        search.settings.slice = 5000;
        let mut job = search.job(Goal::Maximize).unwrap();
        for run in 0..6 {
            let part = search.clone().one_of_many(run % 2 == seed as i64 % 2).stop_after(run + 1);
            let _ = part.run(&mut job).unwrap();
            assert!(job.best().unwrap().so_far().bound() >= Some(wanted[0]), "seed {seed}");
        }
        search.one_of_many(true).threads(2).run(&mut job).unwrap().complete().unwrap();
        assert_eq!(costs(job.best().unwrap().so_far()), wanted, "seed {seed}");
    }
}

#[test]
fn differences_that_16_bits_cannot_tell_go_to_the_links() {
    let search = target(9, 0, 5, &mut Rng::with_seed(1)).search();
    let on_links = search.maximize().unwrap();
    let outcome = search.one_of_many(true).maximize().unwrap();
    assert_eq!(costs(outcome.so_far()), costs(on_links.so_far()));
    assert!(outcome.stats().work_of(MethodId::Dense) > 0);
    assert_eq!(outcome.stats().engine(), Engine::Links);
}

#[test]
fn a_search_that_is_stopped_early_has_a_good_solution() {
    let search = target(16, 0, 2, &mut Rng::with_seed(1)).search();
    let outcome = search.stop_after(100).maximize().unwrap();
    assert!(outcome.stop().is_some());
    let score = outcome.so_far().solution().unwrap().cost();
    let bound = outcome.so_far().bound().unwrap();
    assert!((bound / 8 * 7..bound).contains(&score), "{score} {bound}");
}

#[test]
fn only_plain_grids_leave_the_links_and_no_lone_small_one() {
    let mut random = Rng::with_seed(1);
    let is_dense = |search: Search| search.maximize().unwrap().stats().work_of(MethodId::Dense) > 0;
    let small = target(9, 22, 0, &mut random).search();
    let large = target(16, 115, 0, &mut random).search();
    assert!(is_dense(small.clone().one_of_many(true)) && is_dense(large.clone()));
    assert!(!is_dense(small) && !is_dense(large.engine(Engine::Links)));

    let variant = grid(9, 5, &mut random).with_rule(Rule::Diagonal).unwrap();
    assert!(Square::of(Encoding::new(&variant).problem().model()).is_none());
}

#[test]
fn a_problem_that_only_nearly_is_a_sudoku_is_not_taken_for_one() {
    let is_square = |last_option: [usize; 4], cost: i64| {
        let mut builder = Problem::builder();
        let items = Vec::from_iter((0..324).map(|_| builder.primary()));
        for option in [[0, 81, 162, 243], last_option] {
            builder.option().items(option.map(|item| items[item])).cost(cost).add().unwrap();
        }
        Square::of(builder.build().unwrap().model()).is_some()
    };
    let last = [80, 161, 242, 323];
    assert!(is_square(last, 1 << 40) && !is_square(last, 1 << 41));
    for other in [[0, 81, 162, 243], [81, 161, 242, 323], [80, 152, 242, 323], [80, 161, 242, 314]]
    {
        assert!(!is_square(other, 1), "{other:?}");
    }
}

#[test]
fn a_grid_with_one_completion_needs_no_bound() {
    let grid: Grid =
        include_str!("../../../benches/data/sudoku/16x16-minimal.txt")[..256].parse().unwrap();
    let weights = Weights::rings(16).unwrap();
    let outcome =
        Encoding::weighted(&grid, &weights).unwrap().problem().search().maximize().unwrap();
    assert_eq!(costs(outcome.so_far()), [weights.score(&grid.solve().unwrap())]);
    assert_eq!(outcome.stats().finisher(), Some(MethodId::Kernel));
    assert_eq!(outcome.stats().work_of(MethodId::Dense), 0);
}
