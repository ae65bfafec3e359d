//! The branch-and-bound wrapper: finds the best solutions and proves them so, in rounds.
//!
//! Three scores steer it. No solution that is still missing scores more than the *ceiling*. None
//! under the *bar* is wanted, since the incumbents are better. Each *round* picks an *aim* between
//! the two, and walks a tree that leaves out whatever cannot reach the aim. When the round ends,
//! every solution that reaches its aim is known, so the ceiling comes down below the aim. The proof
//! is complete when the ceiling is under the bar.
//!
//! The rounds are the same under every [`Bound`]. [`stages`](super::stages) says which one is used.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::aspiration::{AimSteps, Aspiration};
use super::context::{Context, Watcher};
use super::state::{OptimizeState, Round};
use super::tree::BoundedTree;
use crate::engine::Tree;
use crate::relax::RootBound;
use crate::search::{
    self, Explored, Frontier, MethodId, Next, Portfolio, Stop, Ticker, Visitor, WATCH_INTERVAL,
    Worker, explore,
};

/// A way to bound the nodes of a tree, with its root already priced.
pub(super) trait Bound: Sync {
    type Tree<'a>: BoundedTree
    where
        Self: 'a;

    const AIM_STEPS: AimSteps;

    /// The name of the rounds in the statistics.
    fn method(&self) -> MethodId;

    fn at_root(&self) -> RootBound;

    /// A tree for one more thread.
    fn tree(&self) -> Self::Tree<'_>;

    /// The methods that take turns with the rounds on one thread. Threads count from 0.
    fn helpers(&self, thread: u64) -> Portfolio<'_, ()>;

    /// Whether another bound should take over, given how one of the trees has done so far.
    fn yields(&self, tree: &Self::Tree<'_>, ceiling: i64) -> bool;
}

/// Why the rounds under one bound have ended.
pub(super) enum Ending {
    /// The state is finished, or a limit or the watcher has ended the search.
    Over(Option<Stop>),
    /// Another bound is to go on from the state.
    HandOver,
}

/// Runs rounds under `bound`, from where `state` stands. `tree` is the one for this thread.
pub(super) fn run_rounds<'a, B: Bound>(
    context: &'a Context<'a>,
    bound: &'a B,
    tree: B::Tree<'a>,
    state: &mut OptimizeState,
    watcher: &mut Watcher,
) -> Ending {
    state.lower_ceiling(context.objective, bound.at_root().ceiling());
    let rounds = Rounds {
        context,
        bound,
        hands_over: AtomicBool::new(false),
        threads_hired: AtomicU64::new(0),
        slices: AtomicU64::new(0),
        round_work: AtomicU64::new(0),
    };
    let stop = rounds.run(tree, state, watcher);
    if rounds.hands_over.into_inner() && stop.is_none() && !state.is_finished() {
        return Ending::HandOver;
    }
    Ending::Over(stop)
}

/// What the threads of the rounds share.
struct Rounds<'a, B> {
    context: &'a Context<'a>,
    bound: &'a B,
    hands_over: AtomicBool,
    threads_hired: AtomicU64,
    slices: AtomicU64,
    /// The work of all threads in this round.
    round_work: AtomicU64,
}

/// The scores that a round looks for.
#[derive(Clone, Copy, Default)]
struct Window {
    aim: i64,
    ceiling: i64,
}

type RoundWorker<'r, 'a, B> = Worker<<B as Bound>::Tree<'a>, RoundVisitor<'r, 'a, B>>;

impl<'a, B: Bound> Rounds<'a, B> {
    /// Returns why it stopped, if a limit did that.
    fn run(
        &self,
        tree: B::Tree<'a>,
        state: &mut OptimizeState,
        watcher: &mut Watcher,
    ) -> Option<Stop> {
        let context = self.context;
        let mut lead = self.worker(tree);
        let mut aspiration =
            Aspiration::new(B::AIM_STEPS, self.bound.at_root(), state.ceiling(context.objective));
        let mut ticker = Ticker::every(WATCH_INTERVAL);
        let mut has_searched = false;
        while !self.finish_if_proved(state) {
            // Each run does some work, so that even the shortest runs end in an answer.
            if has_searched {
                if let Some(stop) = context.settings.limits.reached() {
                    return Some(stop);
                }
                if ticker.is_due() && watcher.show(context, || state.clone()).is_break() {
                    return None;
                }
            }

            let (window, work) = self.next_round(state, &aspiration);
            let mut show = |left| {
                watcher.show(context, || {
                    let mut now = state.clone();
                    self.record(&mut now, window.aim, left);
                    now
                })
            };
            let explored = self.walk_round(&mut lead, window, work, &mut show);
            has_searched |= explored.nodes > 0;
            context.rows().add(self.bound.method(), 0, explored.nodes);
            aspiration.learn(self.round_work.swap(0, Relaxed));

            let is_cut_short = !explored.left.is_empty() || self.hands_over.load(Relaxed);
            self.record(state, window.aim, explored.left);
            if is_cut_short && !self.finish_if_proved(state) {
                return explored.stop;
            }
        }
        None
    }

    /// The round that the state has under way, or else a new one over all that is left.
    fn next_round(
        &self,
        state: &mut OptimizeState,
        aspiration: &Aspiration,
    ) -> (Window, Vec<Frontier>) {
        let Context { objective, incumbents, .. } = self.context;
        let ceiling = state.ceiling(*objective);
        if let Some(round) = state.round.take() {
            return (Window { aim: objective.score(round.aim), ceiling }, round.left);
        }
        let aim = aspiration.aim(ceiling, incumbents.bar());
        (Window { aim, ceiling }, state.left.clone())
    }

    fn worker(&self, tree: B::Tree<'a>) -> RoundWorker<'_, 'a, B> {
        let thread = self.threads_hired.fetch_add(1, Relaxed);
        let visitor = RoundVisitor {
            rounds: self,
            is_first_thread: thread == 0,
            window: Window::default(),
            work: 0,
            subsolve_work: 0,
            helpers: self.bound.helpers(thread),
        };
        Worker::new(tree, visitor)
    }

    /// Walks `work` on all threads. Now and then `show` is given what is left of it.
    fn walk_round<'r>(
        &'r self,
        lead: &mut RoundWorker<'r, 'a, B>,
        window: Window,
        work: Vec<Frontier>,
        show: &mut dyn FnMut(Vec<Frontier>) -> ControlFlow<()>,
    ) -> Explored {
        let enter_round = |worker: &mut RoundWorker<'r, 'a, B>| {
            worker.visitor.window = window;
            worker.walk.tree.aim_at(worker.visitor.aim());
        };
        let hire = || {
            let mut worker = self.worker(self.bound.tree());
            enter_round(&mut worker);
            worker
        };
        enter_round(lead);
        let watcher = search::Watcher { snapshot: &mut |left| left, show };
        explore(self.context.settings, work, lead, &hire, watcher)
    }

    /// Writes into the state what a round with this aim has `left`.
    fn record(&self, state: &mut OptimizeState, aim: i64, left: Vec<Frontier>) {
        let Context { objective, incumbents, .. } = self.context;
        let is_last_round = aim <= incumbents.bar();
        if is_last_round {
            state.left = left;
        } else if left.is_empty() {
            state.lower_ceiling(*objective, aim - 1);
        } else {
            state.round = Some(Round { aim: objective.cost(aim), left });
        }
    }

    /// Finishes the state if no wanted solution can be missing, and says whether it did.
    fn finish_if_proved(&self, state: &mut OptimizeState) -> bool {
        let ceiling = state.ceiling(self.context.objective);
        let is_proved = state.is_finished() || self.is_proved(ceiling);
        if is_proved {
            self.context.finish(self.bound.method(), B::Tree::ENGINE);
            state.finish();
        }
        is_proved
    }

    /// Whether a helper has finished the search, or the ceiling is under the bar.
    fn is_proved(&self, ceiling: i64) -> bool {
        self.context.finisher.get().is_some() || self.context.incumbents.is_closed_to(ceiling)
    }
}

/// One thread's part in the rounds. It hands in the solutions of its tree, keeps the tree's aim up
/// with the best scores of all threads, and gives the helpers their turns.
struct RoundVisitor<'r, 'a, B: Bound> {
    rounds: &'r Rounds<'a, B>,
    is_first_thread: bool,
    window: Window,
    /// The tree's work after the last slice, and the part of it that subsolves took.
    work: u64,
    subsolve_work: u64,
    helpers: Portfolio<'a, ()>,
}

impl<B: Bound> RoundVisitor<'_, '_, B> {
    /// The least score that is of interest now.
    fn aim(&self) -> i64 {
        self.window.aim.max(self.rounds.context.incumbents.bar())
    }

    /// Offers a solution to the incumbents, and returns the aim from now on.
    fn hand_in(&self, chosen: &[u32]) -> i64 {
        let Context { model, incumbents, .. } = self.rounds.context;
        incumbents.consider(model, chosen);
        self.aim()
    }

    fn break_if_proved(&self) -> ControlFlow<()> {
        if self.rounds.is_proved(self.window.ceiling) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

impl<'a, B: Bound> Visitor<B::Tree<'a>> for RoundVisitor<'_, 'a, B> {
    fn solved(&mut self, tree: &mut B::Tree<'a>) -> ControlFlow<()> {
        let aim = self.hand_in(tree.chosen());
        tree.aim_at(aim);
        self.break_if_proved()
    }

    fn enter(&mut self, tree: &mut B::Tree<'a>, _tried: &[u32]) -> bool {
        let is_finished = tree.subsolve(|chosen| self.hand_in(chosen));
        !is_finished
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        let slices = self.rounds.slices.fetch_add(1, Relaxed);
        if slices >= self.rounds.context.slice_limit {
            return ControlFlow::Break(());
        }
        self.break_if_proved()
    }

    fn between_slices(&mut self, tree: &mut B::Tree<'a>) -> ControlFlow<()> {
        let rounds = self.rounds;
        let slice_work = tree.work() - self.work;
        rounds.round_work.fetch_add(slice_work, Relaxed);
        self.work = tree.work();
        self.subsolve_work = tree.subsolve_work();
        self.break_if_proved()?;

        rounds.context.brief(&mut self.helpers, self.window.ceiling);
        let helpers_before = self.helpers.work();
        if self.helpers.catch_up(self.work) == Next::Exhausted {
            rounds.context.finish_as(&self.helpers.stats());
        }
        if self.is_first_thread {
            let helpers_work = self.helpers.work() - helpers_before;
            rounds.context.give_turns(slice_work + helpers_work, self.window.ceiling)?;
        }
        if rounds.bound.yields(tree, self.window.ceiling) {
            rounds.hands_over.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        tree.aim_at(self.aim());
        self.break_if_proved()
    }
}

/// A thread's work goes into the statistics when it leaves.
impl<B: Bound> Drop for RoundVisitor<'_, '_, B> {
    fn drop(&mut self) {
        let mut rows = self.rounds.context.rows();
        rows.add(self.rounds.bound.method(), self.work - self.subsolve_work, 0);
        rows.add(MethodId::Subsolve, self.subsolve_work, 0);
        rows.add_rows(&self.helpers.stats());
    }
}
