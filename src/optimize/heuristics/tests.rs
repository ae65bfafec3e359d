//! Local search under costs, and a start, against brute force.

use std::sync::Arc;

use super::CostLocalSearch;
use crate::engine::Scope;
use crate::optimize::{Incumbents, Objective};
use crate::search::{Method, Settings};
use crate::testing::{Spec, indices};
use crate::{ErrorKind, Goal, OptionId, Problem, plan};

#[test]
fn local_search_gives_only_solutions_in_its_scope_and_mostly_the_best() {
    let mut solvable = 0;
    let mut optimal = 0;
    for seed in 0..600 {
        let spec = Spec::small(seed);
        let mut solutions = spec.brute_force();
        let mut scope = Scope::default();
        if seed % 5 == 0 && !spec.options.is_empty() {
            scope.forbidden.push(0);
            solutions.retain(|solution| !solution.contains(&0));
        } else if seed % 5 == 1 && !spec.options.is_empty() {
            scope.required.push(0);
            solutions.retain(|solution| solution.contains(&0));
        }
        let maximize = seed / 6 % 2 == 0;
        let objective = Objective { maximize, top: 1, exhaustive: false };
        let incumbents = Arc::new(Incumbents::new(objective, []));
        let task = plan::task(spec.build().model(), Settings::default(), scope);
        CostLocalSearch::new(&task, Arc::clone(&incumbents)).run(100_000);

        let costs = solutions.iter().map(|solution| spec.cost(solution));
        let best_cost = if maximize { costs.max() } else { costs.min() };
        solvable += usize::from(best_cost.is_some());
        if let Some(found) = incumbents.best() {
            assert!(solutions.contains(&indices(&found)), "seed {seed}");
            optimal += usize::from(Some(found.cost()) == best_cost);
        }
    }
    assert!(solvable > 200 && 10 * optimal > 9 * solvable, "{optimal} of {solvable}");
}

#[test]
fn a_search_that_is_stopped_at_once_is_no_worse_than_its_start() {
    for seed in 0..200 {
        let spec = Spec::small(seed);
        let solutions = spec.brute_force();
        let Some(best) = solutions.iter().min_by_key(|solution| spec.cost(solution)) else {
            continue;
        };
        let search = spec.build().search().start(best.iter().copied().map(OptionId::new));
        let stopped = search.clone().node_by_node().stop_after(0).minimize().unwrap();
        assert_eq!(stopped.so_far().solution().unwrap().cost(), spec.cost(best), "seed {seed}");
        let job = search.job(Goal::Minimize).unwrap();
        assert_eq!(indices(job.best().unwrap().so_far().solution().unwrap()), *best);

        let dearest = solutions.iter().map(|solution| spec.cost(solution)).max();
        assert_eq!(search.maximize().unwrap().complete().unwrap().bound(), dearest, "seed {seed}");
    }
}

#[test]
fn a_start_that_is_no_solution_of_the_search_is_refused() {
    let search = Problem::from_options([vec![1, 2], vec![1], vec![2]]).unwrap().search();
    let [both, one, two] = [0, 1, 2].map(OptionId::new);
    let faulty = [
        search.clone().start([one]),
        search.clone().start([both, two]),
        search.clone().start([both]).require(one),
        search.clone().start([one, two]).forbid(two),
    ];
    for search in faulty {
        assert_eq!(search.minimize().unwrap_err().kind(), ErrorKind::NotASolution);
    }
}
