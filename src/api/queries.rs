//! Many questions about one problem, in one call.

use super::fanout::{Fanout, MANY_QUERIES};
use super::{Outcome, Search};
use crate::count::Count;
use crate::engine::{Compiled, Questions, Reply, Scope, Want};
use crate::error::Error;
use crate::problem::{OptionId, Solution};
use crate::search::MethodId;
use crate::simd::Cpu;

/// The options that one of many questions requires and forbids, beside those of its [`Search`].
///
/// ```
/// use gavotte::{OptionId, Problem, Query};
///
/// let problem = Problem::from_options([vec![1, 2], vec![1], vec![2]])?;
/// let query = Query::new().require(OptionId::new(1)).forbid(OptionId::new(2));
/// assert_eq!(problem.search().first_each(&[query])?[0].so_far(), &None);
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "a query does nothing until a search is given it"]
pub struct Query {
    required: Vec<OptionId>,
    forbidden: Vec<OptionId>,
}

impl Query {
    /// A query that every solution meets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Considers only the solutions that hold this option.
    pub fn require(mut self, option: OptionId) -> Self {
        self.required.push(option);
        self
    }

    /// Considers only the solutions without this option.
    pub fn forbid(mut self, option: OptionId) -> Self {
        self.forbidden.push(option);
        self
    }
}

impl Search {
    /// Finds one solution for each query, as [`first`](Self::first) would, in the queries' order.
    ///
    /// From a few dozen queries on, a problem of up to 4,096 options with neither colours nor
    /// multiplicities is compiled once, and hundreds of queries are searched at a time. A time
    /// limit is for the whole call.
    ///
    /// ```
    /// use gavotte::{OptionId, Problem, Query};
    ///
    /// let problem = Problem::from_options([vec![1, 2], vec![1], vec![2], vec![2, 3], vec![3]])?;
    /// let with_each: Vec<_> = (0..5).map(|n| Query::new().require(OptionId::new(n))).collect();
    /// for outcome in problem.search().first_each(&with_each)? {
    ///     assert!(outcome.complete()?.is_some());
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`first`](Self::first), if any query gives cause.
    pub fn first_each(&self, queries: &[Query]) -> Result<Vec<Outcome<Option<Solution>>>, Error> {
        let solution = |reply: &Reply| {
            let options: Vec<u32> = reply.options().map(|option| option as u32).collect();
            (reply.count > 0).then(|| Solution::new(self.problem.model(), &options))
        };
        self.each(queries, Want::Solution, solution, Search::first)
    }

    /// Counts the solutions of each query, up to the [`limit`](Self::limit) if there is one.
    /// Otherwise it is like [`first_each`](Self::first_each).
    ///
    /// ```
    /// use gavotte::{OptionId, Problem, Query};
    ///
    /// let problem = Problem::from_options((0..20).map(|n| [n / 2]))?;
    /// let queries = [Query::new(), Query::new().forbid(OptionId::new(0))];
    /// let counts = problem.search().limit(1000).count_each(&queries)?;
    /// assert_eq!(*counts[0].so_far(), 1000);
    /// assert_eq!(*counts[1].so_far(), 512);
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn count_each(&self, queries: &[Query]) -> Result<Vec<Outcome<Count>>, Error> {
        let want = Want::Count(self.limit.unwrap_or(u64::MAX));
        self.each(queries, want, |reply| reply.count.into(), Search::count)
    }

    /// Answers each query by the bitsliced method, whose replies `read` converts, or else by
    /// `verb`.
    fn each<T: Default + Send>(
        &self,
        queries: &[Query],
        want: Want,
        read: impl Fn(&Reply) -> T + Sync,
        verb: fn(&Search) -> Result<Outcome<T>, Error>,
    ) -> Result<Vec<Outcome<T>>, Error> {
        let fanout = Fanout::begin(self)?;
        let model = self.problem.model();
        let narrow = |search: Search, query: &Query| Search {
            required: [&self.required[..], &query.required].concat(),
            forbidden: [&self.forbidden[..], &query.forbidden].concat(),
            ..search
        };
        let scopes = queries.iter().map(|query| narrow(self.problem.search(), query).scope());
        let scopes = scopes.collect::<Result<Vec<Scope>, Error>>()?;
        let is_worth_compiling = queries.len() >= MANY_QUERIES
            && want.limit() > 0
            && Compiled::can_hold(model)
            && fanout.allows(MethodId::Bitsliced);
        let compiled = is_worth_compiling.then(|| Compiled::new(Cpu::best(), model));
        let quick = |first: usize, answers: &mut [Option<Outcome<T>>]| {
            let Some(compiled) = &compiled else { return };
            let count = answers.len();
            let scopes = &scopes[first..];
            let mut chunk = Chunk { compiled, fanout: &fanout, scopes, answers, read: &read };
            compiled.answer(count, want, &mut chunk);
        };
        fanout.answer(queries.len(), quick, |number, search| {
            verb(&narrow(search(&self.problem), &queries[number]))
        })
    }
}

/// One thread's queries.
struct Chunk<'a, T> {
    compiled: &'a Compiled,
    fanout: &'a Fanout<'a>,
    scopes: &'a [Scope],
    answers: &'a mut [Option<Outcome<T>>],
    read: &'a dyn Fn(&Reply) -> T,
}

impl<T> Questions for Chunk<'_, T> {
    fn allow(&mut self, query: usize, options: &mut [u64]) {
        self.compiled.allow(&self.scopes[query], options);
    }

    fn reply(&mut self, query: usize, reply: Reply) {
        let answer = (self.read)(&reply);
        self.answers[query] =
            Some(Outcome::proved_by(MethodId::Bitsliced, reply.work, reply.nodes, answer));
    }

    fn is_stopped(&mut self) -> bool {
        self.fanout.is_stopped()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::testing::{Features, Spec, indices};
    use crate::{CancelToken, Engine, ErrorKind, Problem, Stop};

    fn random_queries(seed: u64, spec: &Spec, count: usize) -> Vec<Query> {
        let mut random = fastrand::Rng::with_seed(seed);
        let query = |_| {
            let mut some_options = |most| {
                let length = random.usize(..=most);
                Vec::from_iter(
                    (0..length).map(|_| OptionId::new(random.usize(..spec.options.len()))),
                )
            };
            let mut required = some_options(2);
            required.retain(|option| spec.is_usable(option.index()));
            let forbidden = some_options(4);
            Query { required, forbidden }
        };
        (0..count).map(query).collect()
    }

    #[test]
    fn each_query_gets_the_answer_of_links() {
        const FORBIDDEN: OptionId = OptionId::new(0);
        let mut sliced = 0;
        let mut solved = 0;
        for seed in 0..150 {
            let features = Features::of_seed(seed);
            let items = 6 + seed as usize % if features.multiplicities { 3 } else { 20 };
            let spec = Spec::random(seed, features, items, 3 * items, 2 + seed as usize % 3);
            let problem = spec.build();
            let limit = [1, 2, 5, 300][seed as usize % 4];
            let queries = random_queries(seed, &spec, 40);
            let search = problem.search().forbid(FORBIDDEN).limit(limit);
            let counts = search.clone().threads(1 + seed as usize % 2).count_each(&queries);
            let firsts = search.first_each(&queries).unwrap();
            for ((query, count), first) in queries.iter().zip(counts.unwrap()).zip(firsts) {
                let links = query.required.iter().copied().fold(search.clone(), Search::require);
                let links = query.forbidden.iter().copied().fold(links, Search::forbid);
                let wanted = links.engine(Engine::Links).count().unwrap().complete().unwrap();
                sliced += u32::from(count.stats().finisher() == Some(MethodId::Bitsliced));
                assert_eq!(count.complete().unwrap(), wanted, "seed {seed} {query:?}");
                let Some(solution) = first.complete().unwrap() else {
                    assert_eq!(wanted, 0, "seed {seed} {query:?}");
                    continue;
                };
                let holds = |option| solution.options().contains(option);
                assert!(spec.is_solution(&indices(&solution)) && !holds(&FORBIDDEN));
                assert!(query.required.iter().all(holds) && !query.forbidden.iter().any(holds));
                solved += 1;
            }
        }
        assert!(sliced > 1000 && solved > 1000, "{sliced} bitsliced, {solved} solved");
    }

    #[test]
    fn a_query_that_runs_long_gets_a_full_search() {
        let problem = Problem::from_options((0..80).map(|n| [n / 2])).unwrap();
        for count in problem.search().count_each(&vec![Query::new(); MANY_QUERIES]).unwrap() {
            assert_eq!(count.complete().unwrap(), 1 << 40);
        }
    }

    #[test]
    fn a_limit_or_a_listener_stops_every_query() {
        let problem = Problem::from_options((0..200).map(|n| [n / 2])).unwrap();
        let search = problem.search().memo_size(0);
        let queries = vec![Query::new(); 100];
        let late = search.clone().time_limit(Duration::ZERO).first_each(&queries).unwrap();
        assert!(late.iter().all(|outcome| outcome.stop() == Some(Stop::TimeLimit)));

        let token = CancelToken::new();
        let caller = std::thread::current().id();
        let search = search.threads(2).cancel_token(token.clone()).on_progress(move |_| {
            assert_eq!(std::thread::current().id(), caller);
            token.cancel();
        });
        let counts = search.count_each(&queries).unwrap();
        assert!(counts.iter().all(|outcome| outcome.stop() == Some(Stop::Cancelled)));
    }

    #[test]
    fn an_unknown_option_is_an_error() {
        let problem = Problem::from_options([[1]]).unwrap();
        let queries = [Query::new(), Query::new().forbid(OptionId::new(1))];
        let error = problem.search().first_each(&queries).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnknownOption);
    }
}
