//! The course of a proof: a first try, the root's prices, and the rounds under one bound after
//! another.
//!
//! A sudoku starts under the [`dense`] bound, and any other problem on Dancing Links.
//! A state means the same under every bound, so a hand-over keeps the incumbents, the ceiling and
//! the scopes that are left.

use std::sync::{Arc, OnceLock};

use super::aspiration::AimSteps;
use super::branch_and_bound::{Bound, Ending, run_rounds};
use super::branching::Pseudocosts;
use super::context::{Context, Watcher};
use super::dense;
use super::enumeration::list_alone;
use super::handover::solve_program;
use super::state::OptimizeState;
use super::tree::Bounded;
use crate::engine::{Engine, Matrix, Tree};
use crate::relax::{Root, RootBound, RootProgram, least_total};
use crate::search::{Frontier, MethodId, Portfolio, Stop, Task};

/// With more entries than this, setting out takes long enough to heed the limits.
const MANY_ENTRIES: usize = 200_000;

/// Searches on from `state`. Returns why it stopped, if a limit did that.
pub(super) fn prove(
    context: &Context,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Option<Stop> {
    if let Ending::Over(stop) = dense::prove(context, state, watcher) {
        return stop;
    }
    match set_out(context, state) {
        Ok(Some((matrix, root))) => prove_on_links(context, matrix, root, state, watcher),
        Ok(None) => {
            context.finish(MethodId::BranchAndBound, Engine::Links);
            state.finish();
            None
        }
        Err(stop) => Some(stop),
    }
}

/// The root with its first prices, and a matrix that stands there. It gives `None` if the search is
/// over without them.
fn set_out(context: &Context, state: &mut OptimizeState) -> Result<Option<(Matrix, Root)>, Stop> {
    let Context { settings, strategy, .. } = *context;
    let scope = Frontier::common_scope(&state.left);
    let task = context.task.within(scope.clone());
    if settings.switches.is_on(MethodId::Enumeration) {
        if !settings.switches.is_on(MethodId::BranchAndBound) {
            list_alone(context, task.without_memo())?;
        } else if state.is_fresh() {
            first_try(context, &task);
        }
    }
    if context.finisher.get().is_some() {
        return Ok(None);
    }
    heed_limits(context, state)?;

    let Some((matrix, mut root)) = context.root(scope) else { return Ok(None) };
    context.rows().set_engine(Engine::Links);
    context.start_helpers(&task);
    heed_limits(context, state)?;

    if strategy.starts_with_simplex(&task) {
        let work = solve_program(&mut root, &matrix, settings);
        context.rows().add(MethodId::Simplex, work, 0);
    }
    if root.simplex.is_none() {
        let ceiling = root.ceiling();
        root.cool_while(&matrix, |work| {
            context.give_turns(work, ceiling).is_continue() && settings.limits.reached().is_none()
        });
        context.rows().add(MethodId::BranchAndBound, root.work, 1);
    }
    if let Err(stop) = heed_limits(context, state) {
        state.lower_ceiling(context.objective, root.ceiling());
        return Err(stop);
    }
    Ok(Some((matrix, root)))
}

/// Gives the incumbents the solutions that come at once. If those are all, the search is finished.
fn first_try(context: &Context, task: &Task) {
    let tried = context.strategy.first_try(task);
    for solution in tried.solutions {
        context.incumbents.offer(solution);
    }
    if tried.is_exhausted {
        context.finish_as(&tried.stats);
    }
    context.rows().add_rows(&tried.stats);
}

/// Stops the first run of a large problem before its first node if a limit is reached, and gives
/// the state a rough ceiling. Any other run goes on, so that even the shortest runs end in an
/// answer.
fn heed_limits(context: &Context, state: &mut OptimizeState) -> Result<(), Stop> {
    let Context { model, objective, settings, .. } = *context;
    if !state.is_fresh() || model.entry_count() <= MANY_ENTRIES {
        return Ok(());
    }
    let Some(stop) = settings.limits.reached() else { return Ok(()) };
    let score_of_nothing = i128::from(objective.score(0));
    let loss = |option| score_of_nothing - i128::from(objective.score(model.cost(option)));
    let ceiling = score_of_nothing - least_total(model, loss);
    state.lower_ceiling(objective, ceiling.try_into().unwrap_or(i64::MAX));
    Err(stop)
}

/// Runs the rounds under the root's prices, and then under the simplex method's if that takes over.
fn prove_on_links(
    context: &Context,
    mut matrix: Matrix,
    mut root: Root,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Option<Stop> {
    loop {
        let bound = LinksBound {
            context,
            root: &root,
            pseudocosts: Pseudocosts::new(context.model),
            program: OnceLock::new(),
        };
        let tree = bound.tree_on(matrix);
        if let Ending::Over(stop) = run_rounds(context, &bound, tree, state, watcher) {
            return stop;
        }
        let program = bound.program.into_inner().expect("only a solved program takes over");
        matrix = context.matrix_at(&root);
        root.adopt(program, &matrix);
        // The round under way took its aim from the old bound.
        state.round = None;
    }
}

/// The bound on Dancing Links, from scaling or from the simplex method.
struct LinksBound<'a> {
    context: &'a Context<'a>,
    root: &'a Root,
    pseudocosts: Arc<Pseudocosts>,
    /// The root's linear program, once a helper has solved it.
    program: OnceLock<RootProgram>,
}

impl LinksBound<'_> {
    fn tree_on(&self, matrix: Matrix) -> Bounded<'_> {
        let subsolves = self.context.strategy.subsolves(self.context.settings);
        Bounded::new(self.root, matrix, Arc::clone(&self.pseudocosts), subsolves)
    }
}

impl Bound for LinksBound<'_> {
    type Tree<'a>
        = Bounded<'a>
    where
        Self: 'a;

    const AIM_STEPS: AimSteps = AimSteps { first_drop: 0.25, growth: 3.5 };

    fn method(&self) -> MethodId {
        if self.root.simplex.is_some() { MethodId::Simplex } else { MethodId::BranchAndBound }
    }

    fn at_root(&self) -> RootBound {
        self.root.summary()
    }

    fn tree(&self) -> Bounded<'_> {
        self.tree_on(Matrix::new(self.context.model, self.context.settings.seed))
    }

    fn helpers(&self, thread: u64) -> Portfolio<'_, ()> {
        self.context.strategy.helpers(self.context, self.root, &self.program, thread)
    }

    fn yields(&self, tree: &Bounded, ceiling: i64) -> bool {
        let is_better =
            |program| self.context.strategy.hands_over(self.root, program, ceiling, tree.work());
        self.program.get().is_some_and(is_better)
    }
}
