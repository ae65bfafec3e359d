//! The strategy for the best solutions: which bound the rounds use, and what works beside them.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::lineup::Lineup;
use super::tuning::*;
use super::{Question, parts};
use crate::engine::Engine;
use crate::optimize::{
    self, BestBySweep, Context, CostLocalSearch, DensePolicy, DenseRoot, Enumeration,
    GuidedLearning, Incumbents, Lns, Objective, OptimizeState, RootSimplex, Strategy,
    SubsolvePolicy,
};
use crate::relax::{Root, RootProgram};
use crate::search::{Frontier, MethodId, Portfolio, Settings, ShortTry, Stats, Stop, Task};
use crate::simd::HAS_VECTORS;

/// Searches on from `state` until it is finished, the search is stopped or the watcher breaks.
pub(crate) fn optimize(
    task: &Task,
    objective: Objective,
    state: &mut OptimizeState,
    watcher: &mut dyn FnMut(OptimizeState) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    // A look for parts would take longer than the search of most small grids.
    if optimize::seems_a_sudoku(&task.model) {
        return optimize_whole(task, objective, state, watcher);
    }
    parts::optimize(task, objective, state, watcher)
        .unwrap_or_else(|| optimize_whole(task, objective, state, watcher))
}

/// The same, with no look for parts or for what is dominated.
pub(super) fn optimize_whole(
    task: &Task,
    objective: Objective,
    state: &mut OptimizeState,
    watcher: &mut dyn FnMut(OptimizeState) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    state.parts.clear();
    optimize::optimize(task, &ByTheTable, objective, state, watcher)
}

/// Returns about `wanted` pieces, which hold every solution that `state` may still miss.
pub(crate) fn split_optimization(
    task: &Task,
    objective: Objective,
    state: &mut OptimizeState,
    wanted: usize,
) -> Vec<Frontier> {
    optimize::split(task, &ByTheTable, objective, state, wanted)
}

pub(crate) struct ByTheTable;

impl Strategy for ByTheTable {
    fn dense(&self, task: &Task, side: usize) -> Option<DensePolicy> {
        // One lane at a time, it is several times slower than the links.
        if !HAS_VECTORS {
            return None;
        }
        let is_small = side == 9;
        // A lone 9x9 grid takes less time on the links than its process does.
        let has_little_to_gain = is_small && !task.settings.is_one_of_many;
        if has_little_to_gain || !task.is_auto() || !task.settings.switches.is_on(MethodId::Dense) {
            return None;
        }
        Some(DensePolicy {
            first_try_solutions: FIRST_TRY_SOLUTIONS,
            first_try_nodes: DENSE_FIRST_TRY_NODES,
            max_futility: if is_small { DENSE_MAX_FUTILITY_9X9 } else { DENSE_MAX_FUTILITY_16X16 },
        })
    }

    fn dense_helpers<'a>(
        &self,
        context: &'a Context<'a>,
        root: &'a Arc<DenseRoot>,
        thread: u64,
    ) -> Portfolio<'a, ()> {
        let task = context.task.within(root.scope.clone());
        let mut lineup = Lineup::new(Question::Best, &task);
        // Its first try has found solutions, so there is nothing to refute.
        lineup.add(MethodId::Lns, move |_| Lns::dense(context, root, thread));
        if thread == 0 {
            lineup.add(MethodId::GuidedLearning, |task| {
                let work = work_for_an_easy_solution(task);
                GuidedLearning::new(context, &root.scope, &root.reduced_costs(), work)
            });
        }
        lineup.into_portfolio()
    }

    fn first_try(&self, task: &Task) -> ShortTry {
        task.short_try(FIRST_TRY_SOLUTIONS, work_for_an_easy_solution(task))
    }

    fn starts_with_simplex(&self, Task { model, settings, .. }: &Task) -> bool {
        let is_wide = model.item_count() <= WIDE_MAX_ITEMS
            && model.option_count() >= WIDE_OPTIONS_PER_ITEM * model.item_count();
        let is_needed = is_wide || !settings.switches.is_on(MethodId::BranchAndBound);
        is_needed && settings.switches.is_on(MethodId::Simplex)
    }

    fn hands_over(&self, root: &Root, program: &RootProgram, ceiling: i64, work: u64) -> bool {
        let refutes = program.bound < root.gains.scale.floor;
        let margin = match work / program.work.max(HANDOVER_MIN_WORK) {
            ..HANDOVER_FOR_ANY_GAIN => root.typical_cost as i128,
            HANDOVER_FOR_ANY_GAIN..HANDOVER_FOR_NO_GAIN => 1,
            HANDOVER_FOR_NO_GAIN.. => 0,
        };
        let ceiling_of_program = root.gains.scale.best_score(program.bound);
        let lead =
            root.gains.scale.needed_for(ceiling) - root.gains.scale.needed_for(ceiling_of_program);
        refutes || lead >= margin
    }

    fn subsolves(&self, settings: &Settings) -> Option<SubsolvePolicy> {
        // Subsolves run on bits.
        if settings.engine == Engine::Links || !settings.switches.is_on(MethodId::Subsolve) {
            return None;
        }
        Some(SubsolvePolicy {
            max_work: settings.slice.saturating_mul(SUBSOLVE_MAX_SLICES),
            least_starts: SUBSOLVE_LEAST_STARTS,
            many_items: SUBSOLVE_MANY_ITEMS,
            fraction_with_many: SUBSOLVE_FRACTION_WITH_MANY,
            max_items: SUBSOLVE_MAX_ITEMS,
        })
    }

    fn rootless_helpers(
        &self,
        task: &Task,
        incumbents: &Arc<Incumbents>,
    ) -> Portfolio<'static, ()> {
        if incumbents.objective().exhaustive {
            let mut lineup = Lineup::new(Question::Count, task);
            lineup.add_refuters();
            return lineup.into_portfolio();
        }
        let mut lineup = Lineup::new(Question::Best, task);
        let shared = Arc::clone(incumbents);
        lineup
            .add(MethodId::Enumeration, |task| Enumeration::new(shared, task.without_memo(), FEW));
        let shared = Arc::clone(incumbents);
        lineup.add(MethodId::LocalSearch, |task| CostLocalSearch::new(task, shared));
        let shared = Arc::clone(incumbents);
        lineup.add(MethodId::Sweep, |task| BestBySweep::new(task, shared));
        lineup.into_portfolio()
    }

    fn helpers<'a>(
        &self,
        context: &'a Context<'a>,
        root: &'a Root,
        solved: &'a OnceLock<RootProgram>,
        thread: u64,
    ) -> Portfolio<'a, ()> {
        let task = context.task.within(root.scope.clone());
        let subsolves = self.subsolves(&task.settings);
        let mut lineup = Lineup::new(Question::Best, &task).at_root(root);
        lineup.add(MethodId::Lns, move |_| Lns::on_links(context, root, subsolves, thread));
        // The other threads only search neighbourhoods.
        if thread == 0 {
            lineup.add(MethodId::Simplex, |_| RootSimplex::new(context, root, solved));
            lineup.add(MethodId::GuidedLearning, |task| {
                let work = work_for_an_easy_solution(task);
                GuidedLearning::new(context, &root.scope, &root.reduced_costs, work)
            });
        }
        lineup.into_portfolio()
    }
}

/// Enough work to find a solution, if that is easy.
pub(super) fn work_for_an_easy_solution(Task { model, settings, .. }: &Task) -> u64 {
    // A small problem gets less than one slice.
    const PARTS_OF_A_SLICE: u64 = 1000;
    let entries = model.entry_count() as u64;
    let if_small = entries * PARTS_OF_A_SLICE / EASY_ENTRIES_PER_SLICE;
    let if_large = EASY_SLICES_IF_LARGE * PARTS_OF_A_SLICE
        + entries * PARTS_OF_A_SLICE / EASY_ENTRIES_PER_SLICE_IF_LARGE;
    settings.slice * if_small.min(if_large).max(1) / PARTS_OF_A_SLICE
}
