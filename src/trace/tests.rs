//! Traces against brute force, with every mix of colours, multiplicities and costs.

use crate::testing::{Spec, indices};
use crate::{Branch, CancelToken, Engine, ErrorKind, Goal, OptionId, Problem, Search, Step, Stop};

const SEEDS: u64 = 300;
const BRANCHES: [Branch; 2] = [Branch::Fewest, Branch::First];

fn steps(search: &Search, goal: Goal, branch: Branch) -> Vec<Step> {
    search.trace(goal, branch).unwrap().map(Result::unwrap).collect()
}

/// Follows the steps, and returns the options that stand taken at each solution.
fn replay(steps: &[Step]) -> Vec<Vec<usize>> {
    let mut taken = Vec::new();
    let mut solutions = Vec::new();
    for step in steps {
        match step {
            Step::Take { option, .. } => taken.push(option.index()),
            Step::Undo { option } => assert_eq!(taken.pop(), Some(option.index())),
            Step::Solution { solution } => {
                let mut sorted = taken.clone();
                sorted.sort_unstable();
                assert_eq!(sorted, indices(solution));
                solutions.push(sorted);
            }
            _ => {}
        }
    }
    assert_eq!(taken, [] as [usize; 0], "a whole search leaves the links as it found them");
    solutions
}

#[test]
fn a_trace_meets_each_solution_once() {
    for seed in 0..SEEDS {
        let spec = Spec::small(seed);
        let mut wanted = spec.brute_force();
        wanted.sort();
        for branch in BRANCHES {
            let mut found = replay(&steps(&spec.build().search(), Goal::Count, branch));
            found.sort();
            assert_eq!(found, wanted, "seed {seed}, {branch:?}");
        }
    }
}

#[test]
fn the_steps_tell_of_every_option_that_leaves_the_links() {
    for seed in 0..SEEDS {
        let problem = Spec::small(seed).build();
        // For the root and each option taken, the options that have left since.
        let mut gone = vec![Vec::new()];
        for step in steps(&problem.search(), Goal::Count, Branch::Fewest) {
            match step {
                Step::Take { option, hidden } => gone.push([hidden, vec![option]].concat()),
                Step::Hide { option } => gone.last_mut().unwrap().push(option),
                Step::Undo { .. } => gone.truncate(gone.len() - 1),
                Step::Choose { item, options, .. } => {
                    let all = problem.model().options_of(item.index() as u32).iter();
                    let mut live = Vec::from_iter(all.map(|&option| super::id(option)));
                    live.retain(|option| !gone.concat().contains(option));
                    assert_eq!(options, live, "seed {seed}");
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_traced_optimisation_improves_until_it_has_the_best() {
    let mut prunes = 0;
    for seed in 0..SEEDS {
        let spec = Spec::small(seed);
        let costs = Vec::from_iter(spec.brute_force().iter().map(|chosen| spec.cost(chosen)));
        for (goal, sign) in [(Goal::Minimize, -1), (Goal::Maximize, 1)] {
            let steps = steps(&spec.build().search(), goal, Branch::Fewest);
            let gain = |chosen: &Vec<usize>| sign * spec.cost(chosen);
            let gains = Vec::from_iter(replay(&steps).iter().map(gain));
            assert!(gains.is_sorted_by(|one, next| one < next), "seed {seed}");
            assert_eq!(gains.last().copied(), costs.iter().map(|cost| sign * cost).max());
            prunes += steps.iter().filter(|step| matches!(step, Step::Prune { .. })).count();
        }
    }
    assert!(prunes > 100);
}

#[test]
fn a_trace_that_is_left_early_proves_nothing() {
    for seed in 0..SEEDS {
        let spec = Spec::small(seed);
        let least = spec.brute_force().iter().map(|chosen| spec.cost(chosen)).min();
        let search = spec.build().search();
        let length = steps(&search, Goal::Minimize, Branch::Fewest).len();
        let mut trace = search.trace(Goal::Minimize, Branch::Fewest).unwrap();
        for _ in 0..length {
            let best = trace.best().unwrap();
            assert_eq!(best.stop(), Some(Stop::Unfinished));
            assert!(least.is_none() || best.so_far().bound() <= least, "seed {seed}");
            trace.next();
        }
        assert_eq!(trace.best().unwrap().complete().unwrap().bound(), least);
    }
}

#[test]
fn a_trace_obeys_the_settings_of_its_search() {
    let problem = Problem::from_options((0..6).map(|n| [n / 2])).unwrap();
    let count = |search: Search| {
        let mut trace = search.trace(Goal::Count, Branch::Fewest).unwrap();
        trace.by_ref().for_each(drop);
        trace.found().complete()
    };
    let [first, second] = [0, 1].map(OptionId::new);
    assert_eq!(count(problem.search().limit(3)), Ok(3.into()));
    assert_eq!(count(problem.search().limit(0)), Ok(0.into()));
    assert_eq!(count(problem.search().require(first)), Ok(4.into()));
    assert_eq!(count(problem.search().forbid(first).seed(7)), Ok(4.into()));
    assert_eq!(count(problem.search().require(first).require(second)), Ok(0.into()));

    let token = CancelToken::new();
    token.cancel();
    assert_eq!(count(problem.search().cancel_token(token)), Err(Stop::Cancelled));
    for search in [problem.search().engine(Engine::Bits), problem.search().top(2)] {
        let error = search.trace(Goal::Minimize, Branch::Fewest).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}
