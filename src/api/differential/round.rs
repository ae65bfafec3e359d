//! One random problem under random settings, and every question about it.

use fastrand::Rng;

use super::{Score, grids};
use crate::api::MANY_QUERIES;
use crate::plan::Question;
use crate::search::MethodId;
use crate::testing::{Case, Features, GOALS, Spec, indices};
use crate::{Branch, Claim, Conflict, Engine, ErrorKind, Goal, Job, OptionId, Outcome, Query};
use crate::{Search, Solution, Solutions, Step};

/// A method that proves nothing would go on for ever, so every verb is stopped at the latest here.
const MAX_SLICES: i64 = 3000;
/// One round in this many has a grid, and one in this many a 16x16 one.
const GRID_EVERY: u64 = 25;
const LARGE_GRID_EVERY: u64 = 100;
/// One round in this many writes proofs and asks many queries, which take longer than the rest.
const SLOW_VERBS_EVERY: u8 = 4;

pub(super) struct Round<'a> {
    case: Case,
    /// The method that runs alone or is switched off, if any does.
    method: MethodId,
    unstopped: Search,
    /// Each verb is stopped after this many.
    slices: i64,
    random: Rng,
    score: &'a mut Score,
}

impl<'a> Round<'a> {
    pub(super) fn new(seed: u64, score: &'a mut Score) -> Self {
        let mut random = Rng::with_seed(seed);
        let case = if seed.is_multiple_of(LARGE_GRID_EVERY) {
            grids::case(seed, 16, &mut random)
        } else if seed.is_multiple_of(GRID_EVERY) {
            grids::case(seed, 9, &mut random)
        } else {
            small_case(seed, &mut random)
        };
        let method = *random.choice(MethodId::ALL).unwrap();
        let mut search = case.search.clone().one_of_many(true);
        search = match random.u8(..4) {
            0 => search,
            1 => search.without(method),
            _ => search.only(method),
        };
        search = search.threads(if random.u8(..8) == 0 { 3 } else { 1 });
        search = search.memo_size(random.choice([0, 2000, 1 << 30, 1 << 30]).unwrap());
        search.settings.slice = random.choice([1, 1, 30, 1000]).unwrap();
        let slices = if random.u8(..4) == 0 { random.i64(0..30) } else { MAX_SLICES };
        Self { case, method, unstopped: search, slices, random, score }
    }

    pub(super) fn play(mut self) {
        for goal in [Goal::Minimize, Goal::Maximize] {
            self.best_and_ties(goal);
        }
        // A grid is slow to search, and has methods of its own only for the best solutions.
        if self.case.seed.is_multiple_of(GRID_EVERY) {
            return self.job_in_parts(Goal::Maximize);
        }
        self.solutions();
        self.counts();
        self.backbone();
        self.conflicts();
        if self.random.u8(..SLOW_VERBS_EVERY) == 0 {
            self.queries();
            self.proofs();
        }
        for goal in GOALS {
            self.trace(goal);
        }
        if self.random.u8(..4) == 0
            && let Some(start) = self.random.choice(&self.case.solutions)
        {
            self.unstopped = self.unstopped.clone().start(start.iter().copied().map(OptionId::new));
        }
        for goal in GOALS {
            self.job_in_parts(goal);
        }
    }

    fn search(&self) -> Search {
        self.unstopped.clone().stop_after(self.slices)
    }

    fn total(&self) -> u64 {
        self.case.solutions.len() as u64
    }

    /// The answer, unless the search was stopped.
    fn proved<T>(&mut self, question: Question, outcome: Outcome<T>) -> Option<T> {
        self.score.note_work(question, &outcome.stats());
        self.score.note(outcome.stop().is_none());
        outcome.complete().ok()
    }

    /// The solutions in sorted order, unless the search was stopped. Even then each must be one.
    fn whole_list(&mut self, question: Question, mut list: Solutions) -> Option<Vec<Vec<usize>>> {
        let results = Vec::from_iter(&mut list);
        let mut found = Vec::from_iter(results.iter().flatten().map(indices));
        found.sort();
        assert!(found.iter().all(|one| self.case.solutions.contains(one)));
        assert!(question == Question::Sample || found.is_sorted_by(|a, b| a < b));
        let is_whole = found.len() == results.len();
        self.score.note_work(question, &list.stats());
        self.score.note(is_whole);
        is_whole.then_some(found)
    }

    fn solutions(&mut self) {
        let has_any = self.total() > 0;
        if let Some(first) = self.proved(Question::Few, self.search().first().unwrap()) {
            assert_eq!(first.is_some(), has_any);
            assert!(first.is_none_or(|found| self.case.solutions.contains(&indices(&found))));
        }
        if let Some(found) = self.whole_list(Question::List, self.search().solutions().unwrap()) {
            assert_eq!(found, self.case.solutions);
        }
        if let Some(samples) = self.whole_list(Question::Sample, self.search().sample(3).unwrap()) {
            assert_eq!(samples.len(), if has_any { 3 } else { 0 });
        }
    }

    fn counts(&mut self) {
        let total = self.total();
        for (question, limit) in [(Question::Few, 2), (Question::Count, 20)] {
            let outcome = self.search().limit(limit).count().unwrap();
            assert!(*outcome.so_far() <= total.into());
            if let Some(count) = self.proved(question, outcome) {
                assert_eq!(count, total.min(limit));
            }
        }
        if let Some(found) = self.proved(Question::Count, self.search().frequencies().unwrap()) {
            assert_eq!(*found.count(), total);
            assert_eq!(found.by_option(), self.case.frequencies());
        }
        let estimate = self.search().estimate().unwrap();
        assert!(estimate.exact().is_none_or(|count| *count == total));
        assert!(!estimate.is_known() || (estimate.solutions() > 0.0) == (total > 0));
    }

    fn backbone(&mut self) {
        if let Some(found) = self.proved(Question::Possible, self.search().possible().unwrap()) {
            assert_eq!(found.has_solution(), self.total() > 0);
            assert_eq!(found.options(), self.case.held_by(1));
            assert_eq!(found.forced(), self.case.held_by(self.total().max(1)));
        }
    }

    fn conflicts(&mut self) {
        let is_refuted = self.total() == 0;
        if let Some(conflict) = self.proved(Question::Few, self.search().why().unwrap()) {
            assert_eq!(conflict.is_some(), is_refuted);
            assert!(conflict.is_none_or(|it| !has_solution(items_of(&it, &self.case.spec), &it)));
        }
        let among_options = self.search().why_among_options().unwrap();
        if let Some(conflict) = self.proved(Question::Few, among_options) {
            assert_eq!(conflict.is_some(), is_refuted);
            assert!(conflict.is_none_or(|it| !has_solution(self.case.spec.clone(), &it)));
        }
    }

    fn best_and_ties(&mut self, goal: Goal) {
        let verb = if goal == Goal::Minimize { Search::minimize } else { Search::maximize };
        let Some(best) = self.proved(Question::Best, verb(&self.search()).unwrap()) else { return };
        self.case.assert_best(&best, goal);
        if let Some(ties) = self.whole_list(Question::Best, self.search().ties(&best).unwrap()) {
            let mut wanted = self.case.solutions.clone();
            wanted.retain(|solution| Some(self.case.spec.cost(solution)) == best.bound());
            assert_eq!(ties, wanted);
        }
    }

    /// Each query forbids one option.
    fn queries(&mut self) {
        let frequencies = self.case.frequencies();
        let options = (0..MANY_QUERIES).map(|_| self.random.usize(..frequencies.len()));
        let options = Vec::from_iter(options);
        let queries = options.iter().map(|&option| Query::new().forbid(OptionId::new(option)));
        let counts = self.search().count_each(&Vec::from_iter(queries)).unwrap();
        for (option, outcome) in options.into_iter().zip(counts) {
            if let Some(count) = self.proved(Question::Count, outcome) {
                assert_eq!(count, self.total() - frequencies[option]);
            }
        }
    }

    /// A true claim gets a proof, and a false one none. The tests of `proof` have the proofs
    /// checked.
    fn proofs(&mut self) {
        let solution = |options: &Vec<usize>| {
            let options = Vec::from_iter(options.iter().copied().map(OptionId::new));
            self.unstopped.problem.check(&options).unwrap()
        };
        let all = Vec::from_iter(self.case.solutions.iter().map(solution));
        let cheapest = all.iter().min_by_key(|one| one.cost());
        let dearest = all.iter().max_by_key(|one| one.cost());
        let all_tie = cheapest.map(Solution::cost) == dearest.map(Solution::cost);
        let mut claims = vec![
            (Claim::NoSolution, all.is_empty()),
            (Claim::Minimum(cheapest.cloned()), true),
            (Claim::Maximum(dearest.cloned()), true),
            (Claim::Minimum(dearest.cloned()), all_tie),
            (Claim::Maximum(cheapest.cloned()), all_tie),
        ];
        if let Some(first) = all.first() {
            claims.push((Claim::Unique(first.clone()), all.len() == 1));
        }
        let folder = tempfile::tempdir().unwrap();
        for (claim, is_true) in claims {
            match self.search().prove(&claim, folder.path().join("claim")) {
                Ok(outcome) => {
                    let is_proved = outcome.stop().is_none();
                    assert!(is_true || !is_proved, "{claim:?}");
                    assert_eq!(folder.path().join("claim.pbp").exists(), is_proved);
                    self.score.note(is_proved);
                }
                Err(error) => assert!(!is_true && error.kind() == ErrorKind::FalseClaim, "{error}"),
            }
        }
    }

    fn trace(&mut self, goal: Goal) {
        let branch = self.random.choice([Branch::Fewest, Branch::First]).unwrap();
        let mut trace = self.search().top(1).exhaustive(false).trace(goal, branch).unwrap();
        let mut met = Vec::new();
        for step in trace.by_ref().flatten() {
            if let Step::Solution { solution } = step {
                met.push(indices(&solution));
            }
        }
        met.sort();
        assert!(met.iter().all(|one| self.case.solutions.contains(one)));
        let is_whole = trace.found().stop().is_none();
        self.score.note(is_whole);
        if !is_whole {
            return;
        }
        match trace.best() {
            Some(best) => {
                let optimum = self.case.costs_best_first(goal).first().copied();
                assert_eq!(best.so_far().bound(), optimum);
            }
            None => assert_eq!(met, self.case.solutions),
        }
    }

    fn job_in_parts(&mut self, goal: Goal) {
        let Self { case, unstopped: search, random, score, .. } = self;
        let question = if goal == Goal::Count { Question::Count } else { Question::Best };
        let mut run = |job: &mut Job, slices: i64| {
            let outcome = search.clone().stop_after(slices).run(job).unwrap();
            score.note_work(question, &outcome.stats());
            *job = Job::from_bytes(&job.to_bytes()).unwrap();
        };
        let mut job = search.job(goal).unwrap();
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
        score.note(whole.is_finished());
        if whole.is_finished() {
            case.assert_answered(&whole);
        }
    }
}

impl Drop for Round<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, {:?}", self.case.seed, self.method);
        }
    }
}

fn small_case(seed: u64, random: &mut Rng) -> Case {
    let features = Features::of_seed(seed);
    let items = random.usize(1..=10);
    let options = random.usize(items..=if features.multiplicities { 15 } else { 4 * items });
    Case::new(seed, Spec::random(seed, features, items, options, random.usize(2..=4)))
}

/// The problem in which only the items of `conflict` have rules.
fn items_of(conflict: &Conflict, spec: &Spec) -> Spec {
    let is_named = |item: usize| conflict.items().iter().any(|named| named.index() == item);
    let mut relaxed = spec.clone();
    for (item, bounds) in relaxed.items.iter_mut().enumerate() {
        if bounds.is_some() && !is_named(item) {
            *bounds = Some(0..=u32::MAX);
        }
    }
    for option in &mut relaxed.options {
        option.retain(|&(item, _)| spec.items[item].is_some() || is_named(item));
    }
    relaxed
}

/// Whether the links soon find a solution that obeys the options of `conflict`.
fn has_solution(mut spec: Spec, conflict: &Conflict) -> bool {
    spec.costs.fill(0);
    let links = spec.build().search().engine(Engine::Links).memo_size(0).stop_after(0);
    let links = conflict.required().iter().copied().fold(links, Search::require);
    let links = conflict.forbidden().iter().copied().fold(links, Search::forbid);
    links.first().unwrap().so_far().is_some()
}
