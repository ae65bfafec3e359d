//! The strategy for one solution or a list: who joins when, and with what share.

use std::sync::{Arc, OnceLock};

use super::dfs::Dfs;
use super::dive::Dive;
use super::learning::Learning;
use super::local_search::LocalSearch;
use super::preprocess::Preprocessor;
use crate::engine::Engine;
use crate::problem::{Model, Solution};
use crate::relax::{Farkas, Parity};
use crate::search::{MethodId, Outlook, Portfolio, Share, Task};

/// Up to this many solutions are better listed than counted, since listing can learn.
pub(crate) const FEW: u64 = 16;
/// Once it has found so many solutions, a method goes on alone, so that none has to be remembered.
pub(super) const MANY: u64 = 256;
/// The slices that the first method has to itself, before the cheap and before the dear others.
const SHORT_TRY: u64 = 10;
const LONG_TRY: u64 = 50;
/// Either of depth-first search and learning can be a thousand times faster. The one that seems
/// nearer its end works this many times as much, which bounds the loss when that is wrong.
const LEAD: f64 = 12.0;
/// With more options to an item than this, a conflict has too many causes for learning to pay soon.
const SPARSE: usize = 24;
/// A search with more work than this for each option that it lists is mostly in dead ends.
const DEAD_ENDS: u64 = 200;

pub(super) fn portfolio(task: &Task, wanted: u64) -> Portfolio<'static, Solution> {
    let (mut plan, model) = (Portfolio::new(&task.settings), &task.model);
    let is_sparse = model.entry_count() <= SPARSE * model.item_count();
    let learns_first = task.is_auto() && wanted <= FEW && is_sparse;
    let (dfs, learning) = if learns_first { (SHORT_TRY, 0) } else { (0, SHORT_TRY) };
    if task.settings.engine != Engine::Learn {
        plan.add(MethodId::Dfs, task.after(dfs), Share::By(share_of_dfs), task.later(Dfs::new));
    }
    if matches!(task.settings.engine, Engine::Auto | Engine::Learn) {
        let build = task.later(Learning::new);
        plan.add(MethodId::Learning, task.after(learning), Share::Fixed(1.0), build);
    }
    if task.is_auto() {
        // Propagation sees little under multiplicities, so there these two are wanted sooner.
        let (slices, share) = match model.has_multiplicities() {
            true => (1, Share::By(|it| fading(it, 10e6, 0.15))),
            false => (LONG_TRY, Share::By(share_of_last_resort)),
        };
        plan.add(MethodId::LocalSearch, task.after(slices), share, task.later(LocalSearch::new));
        plan.add(MethodId::Dive, task.after(slices + SHORT_TRY), share, task.later(Dive::new));
    }
    add_refuters(&mut plan, task);
    plan
}

/// Adds the methods that can only prove that a scope has no solution, which ends any verb.
pub(crate) fn add_refuters<T>(plan: &mut Portfolio<'_, T>, task: &Task) {
    let (model, slice) = (&task.model, task.settings.slice);
    if task.is_auto() {
        let share = match model.has_multiplicities() {
            true => Share::By(|it| share_of_refuter(it, 500e3)),
            false => Share::By(|it| share_of_refuter(it, 50e3)),
        };
        let soon = slice + slice * model.entry_count() as u64 / 8000;
        plan.add(MethodId::Farkas, soon, share, task.later(|it| Farkas::new(&it.model, &it.scope)));
        // Elimination starts from a square table.
        let late = task.after(SHORT_TRY) + 8 * model.item_count().min(4096).pow(2) as u64;
        plan.add(MethodId::Parity, late, share, task.later(|it| Parity::new(&it.model, &it.scope)));
    }
}

/// Ends them, now that a solution is known.
pub(crate) fn retire_refuters<T>(plan: &mut Portfolio<'_, T>) {
    plan.retain(|method| {
        !matches!(method, MethodId::Farkas | MethodId::Parity | MethodId::Simplex)
    });
}

/// Preprocessing follows a plain try. It has most of the time at first, and then ever less.
pub(super) fn add_preprocessor<T>(
    plan: &mut Portfolio<'_, T>,
    task: &Task,
    result: Arc<OnceLock<Arc<Model>>>,
) {
    let (entries, slice) = (task.model.entry_count(), task.settings.slice);
    // Setting out and finishing cannot pause, and would take too long on a larger problem.
    if task.is_auto() && entries + task.model.item_count() <= 1 << 22 {
        let share = Share::By(|it| (20e6 / it.work as f64).powi(2).clamp(0.1, 4.0));
        let delay = 5 * slice + slice * entries as u64 / 4000;
        plan.add(MethodId::Reduction, delay, share, task.later(|it| Preprocessor::new(it, result)));
    }
}

fn share_of_dfs(dfs: &Outlook) -> f64 {
    let until_alone = (dfs.work * MANY) as f64 / dfs.finds as f64;
    let is_near_end = dfs.forecast.min(until_alone) <= LEAD * dfs.work_of_others as f64;
    if is_near_end { LEAD } else { 1.0 / LEAD }
}

/// For a method that succeeds soon or never: a full share for so much work, and then ever less.
fn fading(method: &Outlook, best_chance: f64, least: f64) -> f64 {
    (best_chance * (1 + method.finds) as f64 / method.work as f64).clamp(least, 1.0)
}

/// It has a second chance once the search has proved to be no short one.
fn share_of_refuter(refuter: &Outlook, best_chance: f64) -> f64 {
    match refuter.work_of_others < 25_000_000 {
        true => fading(refuter, best_chance, 0.03),
        false => fading(refuter, 3e6, 0.1).min(0.3),
    }
}

/// A search that has gone on for long may be one that only this method can end.
fn share_of_last_resort(method: &Outlook) -> f64 {
    match method.work_of_others < 200_000_000 {
        true => fading(method, 50e3, 0.03),
        false => fading(method, 10e6, 0.15),
    }
}

/// Whether to go on remembering solutions, because a diagram would spare many dead ends.
pub(super) fn awaits_diagram(plan: &Portfolio<Solution>, options_given: usize) -> bool {
    let searched = plan.work() - plan.stats().work_of(MethodId::Sweep);
    plan.is_active(MethodId::Sweep) && searched > DEAD_ENDS * options_given as u64
}

/// The method to list on alone: a diagram, if there is one. Otherwise depth-first search has the
/// benefit of the doubt, since it is faster where solutions abound and can use every thread.
pub(super) fn last_lister(plan: &Portfolio<Solution>) -> MethodId {
    let pace = |method| plan.finds(method) as f64 / (1 + plan.stats().work_of(method)) as f64;
    let learns_better = pace(MethodId::Learning) > LEAD * pace(MethodId::Dfs);
    let ranking = [
        (MethodId::Sweep, plan.finds(MethodId::Sweep) > 0),
        (MethodId::Learning, learns_better),
        (MethodId::Dfs, true),
    ];
    let best = ranking.into_iter().find(|&(method, is_fit)| is_fit && plan.is_active(method));
    best.map_or(MethodId::Learning, |(method, _)| method)
}
