//! The strategy for the best solutions: which bound the rounds use, and what works beside them,
//! from when and with what share. The rounds are the lead, with a share of 1.

use std::sync::OnceLock;

use super::context::Context;
use super::enumeration::Enumeration;
use super::feasibility::Feasibility;
use super::handover::Challenger;
use super::heuristics::{Dive, Lns};
use super::subsolve::SubsolvePolicy;
use crate::engine::Engine;
use crate::problem::{Model, Solution};
use crate::relax::{Root, RootProgram};
use crate::search::{MethodId, Outlook, Portfolio, Settings, Share, Task};
use crate::solve::FEW;

/// With more items, a pivot is too slow, and too many are needed.
const SIMPLEX_ITEMS: usize = 100_000;

/// Enough work to find a solution, if that is easy. The first try and the dive get so much.
pub(super) fn short_while(Context { model, settings, .. }: &Context) -> u64 {
    let entries = model.entry_count() as u64;
    settings.slice * (entries / 3).min(10_000 + entries / 30).max(1) / 1000
}

/// With few items and many options, the linear program is solved sooner than prices are cooled.
pub(super) fn starts_with_simplex(model: &Model, Settings { switches, .. }: &Settings) -> bool {
    let is_wide = model.item_count() <= 128 && model.option_count() >= 80 * model.item_count();
    switches.is_on(MethodId::Simplex) && (is_wide || !switches.is_on(MethodId::BranchAndBound))
}

/// Scaling has far cheaper nodes, so it has a while to bring the ceiling under the program's bound.
pub(super) fn hands_over(root: &Root, program: &RootProgram, ceiling: i64, work: u64) -> bool {
    let margin = match work / program.work.max(2_000_000) {
        0..2 => root.grain as i128,
        2..20 => 1,
        _ => 0,
    };
    let in_gain = |score| root.gains.needed_for(score);
    program.bound < root.gains.floor
        || in_gain(ceiling) - in_gain(root.gains.best_score(program.bound)) >= margin
}

/// The helpers of one thread. All but the first only search neighbourhoods.
pub(super) fn helpers<'a>(
    context: &'a Context,
    root: &'a Root,
    solved: &'a OnceLock<RootProgram>,
    thread: u64,
) -> Portfolio<'a, ()> {
    let Context { model, settings, .. } = context;
    let (mut helpers, slice) = (Portfolio::new(settings), settings.slice);
    let lns = move || Lns::new(context, root, subsolves(settings), thread);
    helpers.add(MethodId::Lns, 25 * slice, Share::By(share_of_lns), lns);
    if thread > 0 {
        return helpers;
    }
    if root.simplex.is_none() && model.item_count() <= SIMPLEX_ITEMS {
        // Scaling is slow to settle under multiplicities and penalties, and cannot see colours.
        let has_penalties = root.spread > 16.0 * root.grain;
        // The program's own work grows at least with the square of its rows.
        let square = model.items().filter(|&item| model.demand(item).primary).count().pow(2) as u64;
        let (slices, share) = match model.has_multiplicities() || model.shade_count() > 0 {
            true => (0, 3.0),
            false if has_penalties => ((square / 5000).min(150), 3.0),
            false => ((square / 1000).clamp(10, 500), 2.0),
        };
        let challenger = || Challenger::new(context, root, solved);
        helpers.add(MethodId::Simplex, slices * slice, Share::Fixed(share), challenger);
    }
    if settings.engine == Engine::Auto {
        let dive = || Dive::new(context, root, short_while(context));
        helpers.add(MethodId::Dive, 10 * slice, Share::Fixed(1.0 / 8.0), dive);
    }
    // The list brings the refuters with it.
    let list = || Enumeration::new(context, &root.scope);
    helpers.add(MethodId::Enumeration, 10 * slice, Share::By(share_of_list), list);
    helpers
}

/// A search can be cancelled at any time, but most proofs end before anybody does.
fn share_of_lns(lns: &Outlook) -> f64 {
    if lns.work_of_others < 150_000_000 { 1.0 / 64.0 } else { 1.0 / 8.0 }
}

/// Large if the list seems about to end, or has so few solutions that learning may end it any time.
fn share_of_list(list: &Outlook) -> f64 {
    match list.forecast < list.work_of_others as f64 {
        true => 2.0,
        false if list.finds < FEW => 0.5,
        false => 1.0 / 64.0,
    }
}

/// Subsolves run on bits, inside the tree.
pub(super) fn subsolves(settings: &Settings) -> Option<SubsolvePolicy> {
    let is_on = settings.switches.is_on(MethodId::Subsolve) && settings.engine != Engine::Links;
    is_on.then_some(SubsolvePolicy {
        max_work: settings.slice.saturating_mul(25),
        least_starts: 6,
        many_items: 128,
        share_with_many: 0.35,
        max_items: 384,
    })
}

/// Lets the linear program help a long search for any one solution, if it has few rows.
pub(crate) fn add_feasibility(plan: &mut Portfolio<'static, Solution>, task: &Task) {
    let (items, options) = (task.model.item_count(), task.model.option_count());
    let is_wide = items <= 2000 && options >= 10 * items;
    if task.is_auto() && (is_wide || !task.settings.switches.is_on(MethodId::Dfs)) {
        let share = Share::By(|it| if it.work < 400_000_000 { 0.5 } else { 0.1 });
        plan.add(MethodId::Simplex, task.after(100), share, task.later(Feasibility::new));
    }
}
