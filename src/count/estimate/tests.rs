//! Estimates against published counts.

use super::*;
use crate::count::Count;
use crate::engine::{Engine, Scope};
use crate::search::Settings;
use crate::{Problem, plan};

/// The domino tilings of square boards (A004003).
const TILINGS_8X8: f64 = 12_988_816.0;
const TILINGS_10X10: f64 = 258_584_046_368.0;

fn dominoes(side: u32) -> Problem {
    let cells = side * side;
    let across = (0..cells).filter(|cell| (cell + 1) % side != 0).map(|cell| [cell, cell + 1]);
    let down = (side..cells).map(|cell| [cell - side, cell]);
    let mut options = Vec::from_iter(across.chain(down));
    options.sort_unstable();
    Problem::from_options(options).unwrap()
}

fn assert_near(mean: &Mean, count: f64, tolerance: f64) {
    let miss = mean.ln_mean().exp() - count;
    let error = mean.ln_standard_error().exp();
    assert!(miss.abs() < 3.0 * error && error < tolerance * count, "{miss:e}, {error:e}");
}

#[test]
fn a_trial_that_is_cut_short_does_not_rule_out_the_sweep() {
    let problem = dominoes(10);
    for slices in 0..12 {
        let estimate = problem.search().threads(1).stop_after(slices).estimate().unwrap();
        assert_eq!(estimate.exact().map(Count::to_f64), Some(TILINGS_10X10), "{slices} slices");
    }
}

#[test]
fn random_descents_come_near_the_count() {
    let settings = Settings { engine: Engine::Links, ..Settings::default() };
    let task = plan::task(dominoes(8).model(), settings, Scope::default());
    let mut sampler = SubtreeSampler::new(&task);
    let mut mean = Mean::default();
    for _ in 0..600 {
        mean.add_ln(sampler.sample(&Limits::default()).unwrap().ln_estimate());
    }
    assert_near(&mean, TILINGS_8X8, 0.1);
}

#[test]
fn samples_that_reach_no_solution_leave_the_count_unknown() {
    // Of the 12! ways to place the pigeons, none has a hole for the last.
    let pigeons = (0..13).flat_map(|pigeon| (0..12).map(move |hole| [pigeon, 100 + hole]));
    let search = Problem::from_options(pigeons).unwrap().search().memo_size(0);
    let estimate = search.only(MethodId::Dfs).stop_after(20).estimate().unwrap();
    assert!(estimate.samples() >= LEAST_SAMPLES && !estimate.is_known());
    assert!(estimate.solutions().is_nan() && estimate.solutions_error().is_nan());
    assert!(estimate.log10_solutions().is_nan() && estimate.seconds() > 0.0);
}

#[test]
fn a_cancelled_estimate_takes_no_sample() {
    let token = crate::CancelToken::new();
    token.cancel();
    let estimate = dominoes(10).search().cancel_token(token).estimate().unwrap();
    assert_eq!(estimate.samples(), 0);
    assert!(!estimate.is_known() && estimate.seconds().is_nan());
}

#[test]
fn thinned_sweeps_come_near_the_count() {
    let problem = dominoes(10);
    let mut mean = Mean::default();
    let mut sweep = Sweep::new(problem.model(), &Scope::default(), Keeps::Counts, 1 << 30);
    for seed in 0..300 {
        sweep.restart(Keeps::Sample { states: 64, random: Rng::with_seed(seed) });
        let mut turns = std::iter::repeat_with(|| sweep.run(u64::from(u32::MAX)));
        match turns.find(|next| !matches!(next, Next::NotYet)) {
            Some(Next::Found(Swept::Count(count))) => mean.add_ln(count.ln()),
            _ => panic!("a narrow sweep ends in a count"),
        }
    }
    assert_near(&mean, TILINGS_10X10, 0.03);
}
