//! Every kind of call, in Node, where there are no files or threads and a `usize` has 32 bits.

mod example;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use gavotte::draw::Picture;
use gavotte::formats::Document;
use gavotte::sudoku::{Generator, Grid, Shape, Solver};
use gavotte::{
    Branch, CancelToken, Engine, ErrorKind, Goal, Job, OptionId, Problem, Query, Stop, tiling,
};
use wasm_bindgen_test::wasm_bindgen_test;

type Tested = Result<(), Box<dyn std::error::Error>>;

/// Threads that cannot start must leave their work to the caller.
const THREADS: [usize; 3] = [1, 0, 4];

fn read(text: &str) -> Problem {
    Document::read(text.as_bytes(), None).unwrap().problem().clone()
}

fn eight_queens() -> Problem {
    read(include_str!("../../puzzles/queens.dlx"))
}

/// It has two options for each item, and so `2^items` solutions.
fn coins(items: usize) -> Problem {
    Problem::from_options((0..2 * items).map(|option| [option / 2])).unwrap()
}

fn empty_grid(side: usize) -> Grid {
    Grid::new(Shape::with_side(side).unwrap(), vec![0; side * side]).unwrap()
}

#[wasm_bindgen_test]
fn the_manual_shows_the_example_and_it_is_right() {
    assert!(include_str!("../../docs/embedding.md").contains(include_str!("example.rs")));
    let puzzle = include_str!("../../puzzles/target.txt");
    assert_eq!(example::best_score(puzzle, 60_000).ok(), Some(Some(2883)));
    assert!(example::best_score("no grid", 60_000).is_err());
}

#[wasm_bindgen_test]
fn every_engine_lists_and_counts() -> Tested {
    for engine in [Engine::Auto, Engine::Links, Engine::Bits, Engine::Learn] {
        for threads in THREADS {
            let search = eight_queens().search().engine(engine).threads(threads);
            assert!(search.first()?.complete()?.is_some());
            assert_eq!(search.solutions()?.collect::<Result<HashSet<_>, _>>()?.len(), 92);
            assert_eq!(search.count()?.complete()?, 92);
        }
    }
    Ok(())
}

#[wasm_bindgen_test]
fn long_searches_go_on_without_the_threads_that_they_ask_for() -> Tested {
    let search = coins(17).search().threads(4).memo_size(0);
    assert_eq!(search.solutions()?.count(), 1 << 17);
    assert_eq!(search.engine(Engine::Links).count()?.complete()?, 1 << 17);
    Ok(())
}

#[wasm_bindgen_test]
fn counts_pass_32_bits() -> Tested {
    let search = coins(40).search();
    assert_eq!(search.count()?.complete()?, 1 << 40);
    assert_eq!(search.frequencies()?.complete()?.by_option()[0], 1 << 39);
    assert_eq!(search.possible()?.complete()?.options().len(), 80);
    assert_eq!(search.estimate()?.log10_solutions().round(), 12.0);
    Ok(())
}

#[wasm_bindgen_test]
fn costs_are_optimised() -> Tested {
    let problem = read("a b\na |1\nb |2\na b |3\na b |5000000000\n");
    for threads in THREADS {
        let search = problem.search().threads(threads);
        let cheapest = search.minimize()?.complete()?;
        assert_eq!(cheapest.bound(), Some(3));
        assert_eq!(search.ties(&cheapest)?.count(), 2);
        assert_eq!(search.maximize()?.complete()?.bound(), Some(5_000_000_000));
    }
    Ok(())
}

#[wasm_bindgen_test]
fn a_conflict_is_explained() -> Tested {
    let beds = read(include_str!("../../puzzles/beds.dlx"));
    assert_eq!(beds.search().why()?.complete()?.unwrap().sums(), Some((5, 4)));
    Ok(())
}

#[wasm_bindgen_test]
fn queries_are_answered() -> Tested {
    let squares: Vec<_> = (0..64).map(|at| Query::new().require(OptionId::new(at))).collect();
    for threads in THREADS {
        let counts = eight_queens().search().threads(threads).count_each(&squares)?;
        assert_eq!(*counts[0].so_far(), 4);
    }
    Ok(())
}

#[wasm_bindgen_test]
fn a_search_is_traced() -> Tested {
    let mut trace = eight_queens().search().trace(Goal::Count, Branch::Fewest)?;
    trace.by_ref().try_for_each(|step| step.map(drop))?;
    assert_eq!(trace.found().complete()?, 92);
    Ok(())
}

#[wasm_bindgen_test]
fn a_time_limit_stops_a_search() -> Tested {
    for threads in THREADS {
        let endless = coins(100).search().threads(threads).memo_size(0);
        let outcome = endless.time_limit(Duration::from_millis(50)).count()?;
        assert_eq!(outcome.stop(), Some(Stop::TimeLimit));
    }
    Ok(())
}

#[wasm_bindgen_test]
fn a_listener_hears_of_progress_and_can_cancel() -> Tested {
    let token = CancelToken::new();
    let endless = coins(100).search().memo_size(0).cancel_token(token.clone());
    let reports = Arc::new(AtomicU32::new(0));
    let search = endless.on_progress(move |_| {
        if reports.fetch_add(1, Ordering::Relaxed) == 2 {
            token.cancel();
        }
    });
    assert_eq!(search.count()?.stop(), Some(Stop::Cancelled));
    Ok(())
}

#[wasm_bindgen_test]
fn only_seeded_draws_repeat() -> Tested {
    let unseeded = coins(60).search();
    let seeded = unseeded.clone().seed(7);
    assert_ne!(unseeded.sample(1)?.next(), unseeded.sample(1)?.next());
    assert_eq!(seeded.sample(1)?.next(), seeded.sample(1)?.next());

    let generator = Generator::new(&empty_grid(9));
    assert_ne!(generator.puzzles(1)?.next(), generator.puzzles(1)?.next());
    Ok(())
}

#[wasm_bindgen_test]
fn sudoku_are_made_and_solved() -> Tested {
    for threads in THREADS {
        let generator = Generator::new(&empty_grid(9)).search(|search| search.threads(threads));
        let mut grids = generator.puzzles(40)?.collect::<Result<Vec<_>, _>>()?;
        grids.push(include_str!("../../puzzles/16x16.txt").parse()?);
        let counts = Solver::with(|search| search.threads(threads).limit(2)).count_each(&grids)?;
        assert_eq!(counts.iter().filter(|count| *count.so_far() == 1).count(), 41);
    }
    Ok(())
}

#[wasm_bindgen_test]
fn a_board_is_tiled_and_drawn() -> Tested {
    let soma: tiling::Puzzle = include_str!("../../puzzles/soma.tile").parse()?;
    let encoding = tiling::Encoding::new(&soma);
    assert_eq!(encoding.problem().search().count()?.complete()?, 11_520);
    assert!(Picture::tiling(&soma, &soma.solve().unwrap()).to_string().starts_with("<svg"));
    Ok(())
}

#[wasm_bindgen_test]
fn jobs_travel_as_bytes() -> Tested {
    let search = eight_queens().search();
    let mut results = Vec::new();
    for part in search.split(&search.job(Goal::Count)?, 4)? {
        let mut part = Job::from_bytes(&part.to_bytes())?;
        search.run(&mut part)?.complete()?;
        results.push(part);
    }
    assert_eq!(Job::merge(results)?.count().unwrap().complete()?, 92);
    Ok(())
}

#[wasm_bindgen_test]
fn calls_that_need_a_file_return_an_error() -> Tested {
    let search = eight_queens().search();
    let mut job = search.job(Goal::Count)?;
    for path in ["count.job", "/count.job"] {
        assert_eq!(job.save(path).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(Job::load(path).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(search.resume(&mut job, path).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(search.clone().checkpoint(path).count().unwrap_err().kind(), ErrorKind::Io);
    }
    Ok(())
}
