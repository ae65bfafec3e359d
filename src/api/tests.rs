//! Every engine, verb and thread count against brute force, also stopped, resumed and split.

use crate::testing::{GOALS, cases, indices, listed};
use crate::{Engine, Goal, Job};

const WALKING_ENGINES: [Engine; 3] = [Engine::Auto, Engine::Links, Engine::Bits];

#[test]
fn the_cases_have_none_one_and_many_solutions() {
    let counts: Vec<usize> = cases(300).map(|case| case.solutions.len()).collect();
    for range in [0..=0, 1..=1, 2..=9, 10..=usize::MAX] {
        assert!(counts.iter().filter(|count| range.contains(count)).count() >= 20, "{range:?}");
    }
}

#[test]
fn every_engine_and_verb_agrees_with_brute_force() {
    for case in cases(900) {
        for engine in WALKING_ENGINES {
            let search = case.search.clone().engine(engine);
            let total = case.solutions.len() as u64;
            assert_eq!(listed(&search), case.solutions, "seed {} {engine}", case.seed);
            let first = search.first().unwrap().complete().unwrap();
            assert_eq!(first.is_some(), total > 0);
            assert!(first.iter().all(|found| case.solutions.contains(&indices(found))));
            for (variant, wanted) in [
                (search.clone(), total),
                (search.clone().memo_size(0), total),
                (search.clone().limit(2), total.min(2)),
                (search.clone().limit(20), total.min(20)),
            ] {
                let count = variant.count().unwrap().complete().unwrap();
                assert_eq!(count, wanted, "seed {} {engine}", case.seed);
            }
            case.assert_best(&search.minimize().unwrap().complete().unwrap(), Goal::Minimize);
            case.assert_best(&search.maximize().unwrap().complete().unwrap(), Goal::Maximize);
        }
    }
}

#[test]
fn threads_change_no_answer() {
    for case in cases(300) {
        let engine = WALKING_ENGINES[case.seed as usize / 6 % 3];
        let search = case.search.clone().engine(engine).threads(3).node_by_node();
        assert_eq!(listed(&search), case.solutions, "seed {}", case.seed);
        for goal in GOALS {
            let mut job = search.job(goal).unwrap();
            search.run(&mut job).unwrap().complete().unwrap();
            case.assert_answered(&job);
        }
    }
}

#[test]
fn a_job_stopped_at_any_node_resumes_on_another_engine() {
    for (case, goal) in cases(720).zip(GOALS.into_iter().flat_map(|goal| [goal; 6]).cycle()) {
        for nodes in 0.. {
            let engine = |turn: i64| case.search.clone().engine(WALKING_ENGINES[turn as usize % 3]);
            let mut job = case.search.job(goal).unwrap();
            let stopped = engine(nodes).node_by_node().stop_after(nodes).run(&mut job).unwrap();
            assert_eq!(stopped.stop().is_some(), !job.is_finished());
            case.assert_true_so_far(&job);
            let mut job = Job::from_bytes(&job.to_bytes()).unwrap();
            engine(nodes / 3).run(&mut job).unwrap().complete().unwrap();
            case.assert_answered(&job);
            if stopped.stop().is_none() {
                break;
            }
        }
    }
}

#[test]
fn a_job_that_is_stopped_again_and_again_finishes() {
    for case in cases(240) {
        for goal in GOALS {
            let mut job = case.search.job(goal).unwrap();
            let search = case.search.clone().node_by_node();
            let mut runs =
                (0..100_000).map(|_| search.clone().stop_after(0).run(&mut job).unwrap());
            assert!(runs.any(|run| run.stop().is_none()), "seed {}", case.seed);
            case.assert_answered(&job);
        }
    }
}

#[test]
fn parts_split_again_in_mid_run_merge_to_the_whole() {
    for case in cases(360) {
        let search = &case.search;
        for goal in GOALS {
            let mut results = Vec::new();
            for mut part in search.split(&search.job(goal).unwrap(), 4).unwrap() {
                let _ = search.clone().node_by_node().stop_after(2).run(&mut part).unwrap();
                results.extend(search.split(&part, 3).unwrap());
            }
            let mut half_done = Job::merge(results.clone()).unwrap();
            case.assert_true_so_far(&half_done);
            search.run(&mut half_done).unwrap().complete().unwrap();
            case.assert_answered(&half_done);

            let mut previous = search.job(goal).unwrap();
            for part in results.iter_mut().rev() {
                part.share_best(&previous).unwrap();
                search.run(part).unwrap().complete().unwrap();
                previous = part.clone();
            }
            case.assert_answered(&Job::merge(results).unwrap());
        }
    }
}
