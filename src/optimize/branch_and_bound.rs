//! Finds the best solutions and proves them so, in rounds of bounded search.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::aspiration::Aspiration;
use super::branching::Pseudocosts;
use super::context::{Context, Watcher};
use super::enumeration::list_alone;
use super::handover::solve_program;
use super::state::{OptimizeState, Round};
use super::tree::Bounded;
use crate::engine::{Engine, Matrix, Tree};
use crate::relax::{Root, RootProgram, least_total};
use crate::search::{
    self, Explored, Frontier, MethodId, Next, Portfolio, Stop, Ticker, Visitor, WATCH_INTERVAL,
    Worker, explore,
};

/// Returns why it stopped, if a limit did that.
pub(super) fn prove(
    context: &Context,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Option<Stop> {
    let (mut matrix, mut root) = match set_out(context, state) {
        Ok(Some(start)) => start,
        Ok(None) => {
            context.finish(MethodId::BranchAndBound, Engine::Links);
            state.finish();
            return None;
        }
        Err(stop) => return Some(stop),
    };
    loop {
        state.lower_ceiling(context.objective, root.ceiling());
        let proof = Proof {
            context,
            root: &root,
            program: OnceLock::new(),
            hands_over: AtomicBool::new(false),
            pseudocosts: Pseudocosts::new(context.model),
            hired: AtomicU64::new(0),
            slices: AtomicU64::new(0),
            round_work: AtomicU64::new(0),
        };
        let stop = proof.run(matrix, state, watcher);
        let goes_on = proof.hands_over.into_inner() && stop.is_none() && !state.is_finished();
        let Some(program) = proof.program.into_inner().filter(|_| goes_on) else { return stop };
        matrix = context.matrix_at(&root);
        root.adopt(program, &matrix);
        // The round under way aimed by the old bound.
        state.round = None;
    }
}

/// Whether a first run ends before its first node, because setting out takes long and it is
/// stopped. Any other run does some work, so that even the shortest runs end in an answer.
fn stops_early(context: &Context, state: &mut OptimizeState) -> Result<(), Stop> {
    const LARGE: usize = 200_000;
    let Context { model, objective, settings, .. } = *context;
    let may_stop = state.limit.is_none() && model.entry_count() > LARGE;
    let Some(stop) = may_stop.then(|| settings.limits.reached()).flatten() else { return Ok(()) };
    let base = i128::from(objective.score(0));
    let most =
        base - least_total(model, |option| base - i128::from(objective.score(model.cost(option))));
    state.lower_ceiling(objective, most.try_into().unwrap_or(i64::MAX));
    Err(stop)
}

/// The root with its first prices, unless the search is over without them.
fn set_out(context: &Context, state: &mut OptimizeState) -> Result<Option<(Matrix, Root)>, Stop> {
    let Context { settings, strategy, .. } = *context;
    let scope = Frontier::common_scope(&state.left);
    let task = context.task.within(scope.clone());
    if settings.switches.is_on(MethodId::Enumeration) {
        if !settings.switches.is_on(MethodId::BranchAndBound) {
            list_alone(context, task.without_memo())?;
        } else if state.limit.is_none() {
            strategy.first_try(context, &task);
        }
    }
    if context.finisher.get().is_some() {
        return Ok(None);
    }
    stops_early(context, state)?;
    let Some((matrix, mut root)) = context.root(scope) else { return Ok(None) };
    context.rows().set_engine(Engine::Links);
    stops_early(context, state)?;
    if strategy.starts_with_simplex(&task) {
        let work = solve_program(&mut root, &matrix, settings);
        context.rows().add(MethodId::Simplex, work, 0);
    }
    if root.simplex.is_none() {
        root.cool(&matrix, &settings.limits);
        context.rows().add(MethodId::BranchAndBound, root.work, 1);
    }
    stops_early(context, state)
        .inspect_err(|_| state.lower_ceiling(context.objective, root.ceiling()))?;
    Ok(Some((matrix, root)))
}

struct Proof<'a> {
    context: &'a Context<'a>,
    root: &'a Root,
    /// The linear program, once a helper has solved it, and whether it is to take over.
    program: OnceLock<RootProgram>,
    hands_over: AtomicBool,
    pseudocosts: Arc<Pseudocosts>,
    hired: AtomicU64,
    slices: AtomicU64,
    /// The work of all threads in this round.
    round_work: AtomicU64,
}

impl Proof<'_> {
    fn run(
        &self,
        matrix: Matrix,
        state: &mut OptimizeState,
        watcher: &mut Watcher,
    ) -> Option<Stop> {
        let Context { objective, settings, .. } = *self.context;
        let mut lead = self.worker(matrix);
        let mut aspiration = Aspiration::new(self.root, state.ceiling(objective));
        let (mut nodes, mut ticker) = (0, Ticker::every(WATCH_INTERVAL));
        while !self.settles(state) {
            // Each run does some work, so that even the shortest runs end in an answer.
            if nodes > 0 {
                let stop = settings.limits.reached();
                let mut show = || watcher.show(self.context, || state.clone());
                if stop.is_some() || (ticker.is_due() && show().is_break()) {
                    return stop;
                }
            }
            let ceiling = state.ceiling(objective);
            let (aim, work) = match state.round.take() {
                Some(round) => (objective.score(round.aim), round.left),
                None => (
                    aspiration.aim(self.root, ceiling, self.context.incumbents.bar()),
                    state.left.clone(),
                ),
            };
            let explored = self.round(&mut lead, Span { aim, ceiling }, work, &mut |left| {
                watcher.show(self.context, || {
                    let mut now = state.clone();
                    self.record(&mut now, aim, left);
                    now
                })
            });
            nodes += explored.nodes;
            self.context.rows().add(self.method(), 0, explored.nodes);
            aspiration.learn(self.root, self.round_work.swap(0, Relaxed));
            let is_cut_short = !explored.left.is_empty();
            self.record(state, aim, explored.left);
            if (is_cut_short || self.hands_over.load(Relaxed)) && !self.settles(state) {
                return explored.stop;
            }
        }
        None
    }

    fn worker(&self, matrix: Matrix) -> Worker<Bounded<'_>, RoundVisitor<'_>> {
        let Self { context, root, .. } = *self;
        let thread = self.hired.fetch_add(1, Relaxed);
        let helpers = context.strategy.helpers(context, root, &self.program, thread);
        let pseudocosts = Arc::clone(&self.pseudocosts);
        let subsolves = context.strategy.subsolves(context.settings);
        Worker::new(
            Bounded::new(root, matrix, pseudocosts, subsolves),
            RoundVisitor { proof: self, span: Span::default(), work: 0, subsolve_work: 0, helpers },
        )
    }

    fn round<'a>(
        &'a self,
        lead: &mut Worker<Bounded<'a>, RoundVisitor<'a>>,
        span: Span,
        work: Vec<Frontier>,
        watch: &mut dyn FnMut(Vec<Frontier>) -> ControlFlow<()>,
    ) -> Explored {
        let Context { model, settings, .. } = *self.context;
        let enter_round = |Worker { walk, visitor }: &mut Worker<Bounded, RoundVisitor>| {
            visitor.span = span;
            visitor.aim(&mut walk.tree);
        };
        let hire = || {
            let mut helper = self.worker(Matrix::new(model, settings.seed));
            enter_round(&mut helper);
            helper
        };
        enter_round(lead);
        explore(
            settings,
            work,
            lead,
            &hire,
            search::Watcher { snapshot: &mut |left| left, show: watch },
        )
    }

    /// Writes down what a round has left.
    fn record(&self, state: &mut OptimizeState, aim: i64, left: Vec<Frontier>) {
        let Context { objective, incumbents, .. } = self.context;
        // The last round: no solution under its aim is wanted.
        if aim <= incumbents.bar() {
            state.left = left;
        } else if left.is_empty() {
            state.lower_ceiling(*objective, aim - 1);
        } else {
            let aim = objective.cost(aim);
            state.round = Some(Round { aim, left });
        }
    }

    /// Finishes the state if nothing is missing from it.
    fn settles(&self, state: &mut OptimizeState) -> bool {
        let is_over = state.is_finished() || self.is_over(state.ceiling(self.context.objective));
        if is_over {
            self.context.finish(self.method(), Engine::Links);
            state.finish();
        }
        is_over
    }

    fn method(&self) -> MethodId {
        if self.root.simplex.is_some() { MethodId::Simplex } else { MethodId::BranchAndBound }
    }

    fn is_over(&self, ceiling: i64) -> bool {
        self.context.finisher.get().is_some() || self.context.incumbents.is_closed_to(ceiling)
    }
}

/// The scores that a round looks for.
#[derive(Clone, Copy, Default)]
struct Span {
    aim: i64,
    ceiling: i64,
}

/// One thread's part in a round: it keeps the tree's target up with the best scores of all threads.
struct RoundVisitor<'a> {
    proof: &'a Proof<'a>,
    span: Span,
    /// The tree's work after the last slice, and the part of it that subsolves took.
    work: u64,
    subsolve_work: u64,
    helpers: Portfolio<'a, ()>,
}

impl RoundVisitor<'_> {
    fn aim(&self, tree: &mut Bounded) {
        tree.aim_at(self.span.aim.max(self.proof.context.incumbents.bar()));
    }

    fn goes_on(&self) -> ControlFlow<()> {
        match self.proof.is_over(self.span.ceiling) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl<'a> Visitor<Bounded<'a>> for RoundVisitor<'a> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        let Context { model, incumbents, .. } = self.proof.context;
        incumbents.consider(model, tree.chosen());
        self.aim(tree);
        self.goes_on()
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        let Context { model, incumbents, .. } = self.proof.context;
        !tree.subsolve(|chosen| {
            incumbents.consider(model, chosen);
            self.span.aim.max(incumbents.bar())
        })
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        if self.proof.slices.fetch_add(1, Relaxed) >= self.proof.context.slice_limit {
            return ControlFlow::Break(());
        }
        self.goes_on()
    }

    fn between_slices(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.proof.round_work.fetch_add(tree.work() - self.work, Relaxed);
        (self.work, self.subsolve_work) = (tree.work(), tree.subsolve_work());
        self.goes_on()?;
        if self.helpers.catch_up(tree.work()) == Next::Exhausted {
            let stats = self.helpers.stats();
            self.proof.context.finish(stats.finisher().expect("one finished"), stats.engine());
        }
        let Proof { context, root, program, hands_over, .. } = self.proof;
        let is_better =
            |program| context.strategy.hands_over(root, program, self.span.ceiling, tree.work());
        if program.get().is_some_and(is_better) {
            hands_over.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        self.aim(tree);
        self.goes_on()
    }
}

impl Drop for RoundVisitor<'_> {
    fn drop(&mut self) {
        let mut rows = self.proof.context.rows();
        rows.add(self.proof.method(), self.work - self.subsolve_work, 0);
        rows.add(MethodId::Subsolve, self.subsolve_work, 0);
        rows.add_rows(&self.helpers.stats());
    }
}
