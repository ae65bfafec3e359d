//! Parts and dominance against brute force, on problems that are built to have them, or nearly so.

use fastrand::Rng;

use crate::search::MethodId;
use crate::testing::{Features, Spec, indices};
use crate::{Best, Goal, Job, OptionId, Search, Solution};

struct Case {
    seed: u64,
    spec: Spec,
    search: Search,
    solutions: Vec<Vec<usize>>,
}

impl Case {
    /// Shuffles the options, and now and then requires or forbids one.
    fn new(seed: u64, mut spec: Spec) -> Self {
        let mut random = Rng::with_seed(!seed);
        Rng::with_seed(seed).shuffle(&mut spec.options);
        Rng::with_seed(seed).shuffle(&mut spec.costs);
        for option in 0..spec.options.len() {
            spec.costs[option] *= i64::from(spec.is_usable(option));
        }
        let mut search = spec.build().search().threads(1);
        let mut solutions = spec.brute_force();
        for option in (0..spec.options.len()).filter(|_| seed.is_multiple_of(4)) {
            let is_required = random.bool();
            if random.u8(..10) == 0 && spec.is_usable(option) {
                let id = OptionId::new(option);
                search = if is_required { search.require(id) } else { search.forbid(id) };
                solutions.retain(|solution| solution.contains(&option) == is_required);
            }
        }
        Self { seed, spec, search, solutions }
    }

    /// The costs of the best `top` solutions, best first.
    fn best_costs(&self, goal: Goal, top: usize) -> Vec<i64> {
        let mut costs: Vec<i64> = self.solutions.iter().map(|it| self.spec.cost(it)).collect();
        costs.sort_by_key(|&cost| if goal == Goal::Maximize { !cost } else { cost });
        costs.truncate(top);
        costs
    }

    /// The costs of solutions that must be true and distinct.
    fn checked_costs(&self, found: &[Solution]) -> Vec<i64> {
        for (at, solution) in found.iter().enumerate() {
            assert!(self.solutions.contains(&indices(solution)), "seed {}", self.seed);
            assert!(!found[..at].contains(solution), "seed {}", self.seed);
        }
        found.iter().map(|solution| self.spec.cost(&indices(solution))).collect()
    }

    /// Checks the best few and all ties, and returns the finisher.
    fn check_best(&self, search: &Search, goal: Goal, top: usize) -> Option<MethodId> {
        let search = search.clone().top(top);
        let outcome = if goal == Goal::Maximize { search.maximize() } else { search.minimize() };
        let outcome = outcome.unwrap();
        let finisher = outcome.stats().finisher();
        let best = outcome.complete().unwrap();
        let wanted = self.best_costs(goal, top);
        assert_eq!(self.checked_costs(best.solutions()), wanted, "seed {}", self.seed);

        let mut ties: Vec<_> =
            search.ties(&best).unwrap().map(|it| indices(&it.unwrap())).collect();
        ties.sort();
        let optimal = self.solutions.iter().filter(|it| self.spec.cost(it) == wanted[0]);
        assert_eq!(ties, Vec::from_iter(optimal.cloned()), "seed {}", self.seed);
        finisher
    }

    fn check_bound(&self, goal: Goal, so_far: &Best) {
        self.checked_costs(so_far.solutions());
        if let (Some(bound), Some(&best)) = (so_far.bound(), self.best_costs(goal, 1).first()) {
            let holds = if goal == Goal::Maximize { bound >= best } else { bound <= best };
            assert!(holds, "seed {}: {bound} is no bound on {best}", self.seed);
        }
    }

    fn goal(&self) -> Goal {
        if (self.seed / 6).is_multiple_of(2) { Goal::Minimize } else { Goal::Maximize }
    }
}

fn random_costs(random: &mut Rng, count: usize) -> Vec<i64> {
    let huge = i64::MAX / (count as i64 + 1);
    let range = random.choice([1..=1, -1..=-1, 0..=2, -2..=2, -20..=20, -huge..=huge]).unwrap();
    (0..count).map(|_| random.i64(range.clone())).collect()
}

/// A few problems side by side. In every fifth, one option reaches into another's item.
fn split(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let mut spec = Spec { items: Vec::new(), options: Vec::new(), costs: Vec::new() };
    for _ in 0..random.usize(2..=3) {
        let part = Spec::random(random.u64(..), Features::of_seed(seed), 2, 6, 2);
        let offset = spec.items.len();
        spec.items.extend(part.items);
        for option in part.options {
            spec.options.push(option.iter().map(|&(item, color)| (item + offset, color)).collect());
        }
    }
    if seed.is_multiple_of(5) {
        spec.options[0].push((spec.items.len() - 1, None));
    }
    spec.costs = random_costs(&mut random, spec.options.len());
    Case::new(seed, spec)
}

/// Covers, packings and other items, with options that each differ little from an earlier one.
fn dominated(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let covers = [Some(1..=u32::MAX), Some(1..=u32::MAX), Some(2..=u32::MAX)];
    let packings = [Some(0..=1), Some(0..=1), Some(0..=2), None];
    let others = [Some(1..=1), Some(1..=2), None];
    let kinds = match seed % 3 {
        0 => covers.to_vec(),
        1 => packings.to_vec(),
        _ => [&covers[..], &packings, &others].concat(),
    };
    let items: Vec<_> = (0..5).map(|_| random.choice(&kinds).unwrap().clone()).collect();
    let mut options: Vec<Vec<(usize, Option<u32>)>> = vec![Vec::new()];
    for _ in 0..10 {
        let mut option = random.choice(&options).unwrap().clone();
        for _ in 0..random.usize(1..=2) {
            let item = random.usize(..items.len());
            option.retain(|&(other, _)| other != item);
            if option.is_empty() || random.u8(..4) > 0 {
                let has_color = items[item].is_none() && random.u8(..4) > 0;
                option.push((item, has_color.then(|| random.u32(..2))));
            }
        }
        options.push(option);
    }
    options.remove(0);
    let costs = random_costs(&mut random, options.len());
    Case::new(seed, Spec { items, options, costs })
}

#[test]
fn parts_agree_with_brute_force() {
    let mut by_parts = [0; 3];
    for case in (0..700).map(split) {
        let search = case.search.clone().only(MethodId::Parts);
        let total = case.solutions.len() as u64;
        let count = search.count().unwrap();
        assert_eq!(*count.so_far(), total, "seed {}", case.seed);
        let up_to_20 = search.clone().limit(20).count().unwrap().complete().unwrap();
        assert_eq!(up_to_20, total.min(20), "seed {}", case.seed);

        let first = search.first().unwrap();
        assert_eq!(first.so_far().is_some(), total > 0, "seed {}", case.seed);
        case.checked_costs(first.so_far().as_slice());

        let prover = case.check_best(&search, case.goal(), [1, 2, 7][case.seed as usize / 12 % 3]);
        let finishers = [count.stats().finisher(), first.stats().finisher(), prover];
        for (times, finisher) in by_parts.iter_mut().zip(finishers) {
            *times += usize::from(finisher == Some(MethodId::Parts));
        }
    }
    assert!(by_parts.iter().all(|&times| times > 150), "{by_parts:?}");
}

#[test]
fn dominance_keeps_the_best_cost_and_stays_out_of_other_questions() {
    let mut by_dominance = 0;
    for case in (0..2500).map(dominated) {
        for goal in [Goal::Minimize, Goal::Maximize] {
            by_dominance +=
                usize::from(case.check_best(&case.search, goal, 1) == Some(MethodId::Dominance));
        }
        if case.seed.is_multiple_of(10) {
            assert_ne!(case.check_best(&case.search, case.goal(), 3), Some(MethodId::Dominance));
            assert_eq!(*case.search.count().unwrap().so_far(), case.solutions.len() as u64);
        }
    }
    assert!(by_dominance > 2000, "{by_dominance}");
}

#[test]
fn the_sweep_ranks_the_solutions_and_lists_the_ties() {
    let mut by_sweep = 0;
    for case in (0..500).flat_map(|seed| [split(seed), dominated(seed)]) {
        let search = case.search.clone().only(MethodId::Sweep).node_by_node();
        let prover = case.check_best(&search, case.goal(), [1, 3, 50][case.seed as usize / 12 % 3]);
        by_sweep += usize::from(prover == Some(MethodId::Sweep));
    }
    assert!(by_sweep > 300, "{by_sweep}");
}

/// Runs a job in the shortest runs, each from stored bytes. `check` sees it after each stop.
fn run_in_steps(search: &Search, mut job: Job, mut check: impl FnMut(&Job)) -> Job {
    while search.clone().stop_after(1).run(&mut job).unwrap().stop().is_some() {
        job = Job::from_bytes(&job.to_bytes()).unwrap();
        check(&job);
    }
    job
}

#[test]
fn a_stopped_search_by_parts_claims_only_what_is_true_and_resumes() {
    let mut counts_above_zero = 0;
    let mut stops_with_a_solution = 0;
    for case in (0..250).map(split) {
        let search = case.search.clone().only(MethodId::Parts).node_by_node();
        let total = case.solutions.len() as u64;
        let job = run_in_steps(&search, search.job(Goal::Count).unwrap(), |job| {
            let at_least = job.count().unwrap().so_far().to_u64().unwrap();
            assert!(at_least <= total, "seed {}", case.seed);
            counts_above_zero += usize::from(at_least > 0);
        });
        assert_eq!(job.count().unwrap().complete().unwrap(), total, "seed {}", case.seed);

        let goal = case.goal();
        let search = search.top(1 + case.seed as usize % 2);
        let job = run_in_steps(&search, search.job(goal).unwrap(), |job| {
            let best = job.best().unwrap();
            case.check_bound(goal, best.so_far());
            stops_with_a_solution += usize::from(best.so_far().solution().is_some());
        });
        let best = job.best().unwrap().complete().unwrap();
        let wanted = case.best_costs(goal, 1 + case.seed as usize % 2);
        assert_eq!(case.checked_costs(best.solutions()), wanted, "seed {}", case.seed);
    }
    assert!(counts_above_zero > 20, "{counts_above_zero}");
    assert!(stops_with_a_solution > 20, "{stops_with_a_solution}");
}

#[test]
fn jobs_that_are_begun_split_and_run_by_parts_merge_to_the_answer() {
    for case in (0..150).flat_map(|seed| [split(seed), dominated(seed)]) {
        let by_parts = case.search.clone().only(MethodId::Parts).node_by_node();
        let search = if case.seed % 2 == 0 { by_parts } else { case.search.clone() }.threads(2);
        let merged = |goal| {
            let mut job = search.job(goal).unwrap();
            let _ = search.clone().stop_after(2).run(&mut job).unwrap();
            let mut pieces = search.split(&job, 3).unwrap();
            for piece in &mut pieces {
                search.run(piece).unwrap().complete().unwrap();
            }
            Job::merge(pieces).unwrap()
        };
        let count = merged(Goal::Count).count().unwrap().complete().unwrap();
        assert_eq!(count, case.solutions.len() as u64, "seed {}", case.seed);
        let best = merged(case.goal()).best().unwrap().complete().unwrap();
        let wanted = case.best_costs(case.goal(), 1);
        assert_eq!(case.checked_costs(best.solutions()), wanted, "seed {}", case.seed);
    }
}

#[test]
fn a_part_without_a_solution_is_not_held_up_by_an_endless_one() {
    let mut builder = crate::LabeledBuilder::new();
    // There are 24! ways to pair 24 rows with 24 columns. Of 30 guests, three want two seats.
    for (row, column) in (0..24 * 24).map(|n| (n / 24, n % 24)) {
        builder.option().items([('r', row), ('c', column)]).add().unwrap();
    }
    for guest in 0..30 {
        for seat in 0..if guest < 3 { 2 } else { 30 } {
            builder.option().items([('g', guest), ('s', seat)]).add().unwrap();
        }
    }
    let search = builder.build().unwrap().search().threads(1).memo_size(0);
    let count =
        search.without(MethodId::Bitsliced).node_by_node().stop_after(100_000).count().unwrap();
    assert_eq!(count.stats().finisher(), Some(MethodId::Parts));
    assert_eq!(count.complete().unwrap(), 0);
}
