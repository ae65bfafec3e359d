//! Every verb against brute force: through the whole portfolio, through each method alone, and with
//! each switched off; stopped, resumed and split. `DIFFERENTIAL_SECONDS` asks for a long run.

mod large;

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::tests::{Case, GOALS};
use crate::search::MethodId;
use crate::testing::{Features, Spec, indices};
use crate::{Job, OptionId, Search};

const QUICK_ROUNDS: u64 = 400;
/// A method that proves nothing would go on for ever, so every verb is stopped at the latest here.
const MAX_SLICES: i64 = 3000;

#[test]
fn every_verb_and_method_agrees_with_brute_force() {
    let start = Instant::now();
    let mut score = Score::default();
    let mut rounds = 0;
    while rounds < QUICK_ROUNDS || start.elapsed() < time_asked_for() {
        round(rounds, &mut score);
        rounds += 1;
    }
    println!("{rounds} problems: {score:?}");
    assert!(score.proved > 2 * score.stopped && score.stopped > QUICK_ROUNDS / 4, "{score:?}");
}

fn time_asked_for() -> Duration {
    let seconds = std::env::var("DIFFERENTIAL_SECONDS").map_or(0, |text| text.parse().unwrap());
    Duration::from_secs(seconds)
}

#[derive(Debug, Default)]
struct Score {
    proved: u64,
    stopped: u64,
}

impl Score {
    fn note<T, E>(&mut self, outcome: Result<T, E>) -> Option<T> {
        if outcome.is_ok() {
            self.proved += 1;
        } else {
            self.stopped += 1;
        }
        outcome.ok()
    }
}

fn round(seed: u64, score: &mut Score) {
    let mut random = Rng::with_seed(seed);
    let features = Features::of_seed(seed);
    let items = random.usize(1..=10);
    let options = random.usize(items..=if features.multiplicities { 15 } else { 4 * items });
    let case = Case::new(seed, Spec::random(seed, features, items, options, random.usize(2..=4)));
    let method = *random.choice(MethodId::ALL).unwrap();
    let mut search = match random.u8(..4) {
        0 => case.search.clone(),
        1 => case.search.clone().without(method),
        _ => case.search.clone().only(method),
    };
    search = search.threads(if random.u8(..8) == 0 { 3 } else { 1 });
    search = search.memo_size(random.choice([0, 2000, 1 << 30, 1 << 30]).unwrap());
    search.settings.slice = random.choice([1, 1, 30, 1000]).unwrap();
    let slices = if random.u8(..4) == 0 { random.i64(0..30) } else { MAX_SLICES };
    let _name = NamedOnPanic(seed, method);
    questions(&case, &|| search.clone().stop_after(slices), score);
    ties(&case, &|| search.clone().stop_after(slices), score);
    if random.u8(..4) == 0
        && let Some(start) = random.choice(&case.solutions)
    {
        search = search.start(start.iter().copied().map(OptionId::new));
    }
    for goal in GOALS {
        let job = search.job(goal).unwrap();
        job_in_parts(&case, &search, job, &mut random, score);
    }
}

fn questions(case: &Case, search: &dyn Fn() -> Search, score: &mut Score) {
    let all = &case.solutions;
    let holders = |option: usize| all.iter().filter(|solution| solution.contains(&option)).count();
    let numbers = |options: &[OptionId]| Vec::from_iter(options.iter().map(|id| id.index()));
    let options = 0..search().problem.option_count();

    if let Some(first) = score.note(search().first().unwrap().complete()) {
        assert!(first.map_or(all.is_empty(), |found| all.contains(&indices(&found))));
    }
    let listed: Vec<_> = search().solutions().unwrap().collect();
    let mut found: Vec<_> = listed.iter().flatten().map(indices).collect();
    found.sort();
    assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|one| all.contains(one)));
    if score.note(listed.into_iter().collect::<Result<Vec<_>, _>>()).is_some() {
        assert_eq!(&found, all);
    }
    if let Some(samples) = score.note(search().sample(3).unwrap().collect::<Result<Vec<_>, _>>()) {
        assert_eq!(samples.len(), if all.is_empty() { 0 } else { 3 });
        assert!(samples.iter().all(|sample| all.contains(&indices(sample))));
    }
    if let Some(frequencies) = score.note(search().frequencies().unwrap().complete()) {
        assert_eq!(*frequencies.count(), all.len() as u64);
        assert!(options.clone().all(|o| frequencies.by_option()[o] == holders(o) as u64));
    }
    if let Some(possible) = score.note(search().possible().unwrap().complete()) {
        let possible_ones = options.filter(|&option| holders(option) > 0);
        assert_eq!(numbers(possible.options()), Vec::from_iter(possible_ones.clone()));
        let forced = possible_ones.filter(|&option| holders(option) == all.len());
        assert_eq!(numbers(possible.forced()), Vec::from_iter(forced));
    }
    if let Some(conflict) = score.note(search().why().unwrap().complete()) {
        assert_eq!(conflict.is_some(), all.is_empty());
    }
}

fn ties(case: &Case, search: &dyn Fn() -> Search, score: &mut Score) {
    let Some(best) = score.note(search().minimize().unwrap().complete()) else { return };
    let listed = search().ties(&best).unwrap().collect::<Result<Vec<_>, _>>();
    let Some(listed) = score.note(listed) else { return };
    let mut found: Vec<_> = listed.iter().map(indices).collect();
    found.sort();
    let is_best = |solution: &&Vec<usize>| Some(case.spec.cost(solution)) == best.bound();
    assert_eq!(found, Vec::from_iter(case.solutions.iter().filter(is_best).cloned()));
}

fn job_in_parts(case: &Case, search: &Search, mut job: Job, random: &mut Rng, score: &mut Score) {
    let run = |job: &mut Job, slices: i64| {
        let _ = search.clone().stop_after(slices).run(job).unwrap();
        *job = Job::from_bytes(&job.to_bytes()).unwrap();
    };
    if random.bool() {
        run(&mut job, random.i64(0..20));
        case.assert_true_so_far(&job);
    }
    let mut parts = search.split(&job, random.usize(1..=4)).unwrap();
    for part in &mut parts {
        run(part, random.i64(0..20));
        run(part, MAX_SLICES);
    }
    let whole = Job::merge(parts).unwrap();
    case.assert_true_so_far(&whole);
    if score.note(whole.is_finished().then_some(()).ok_or(())).is_some() {
        case.assert_answered(&whole);
    }
}

struct NamedOnPanic(u64, MethodId);

impl Drop for NamedOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, {:?}", self.0, self.1);
        }
    }
}
