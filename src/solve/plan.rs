//! The strategy for one solution or a list: who joins when, and with what share.

use std::sync::Arc;

use super::dfs::Dfs;
use super::dive::Dive;
use super::learning::Learning;
use super::local_search::LocalSearch;
use crate::engine::{Engine, Scope};
use crate::problem::{Model, Solution};
use crate::relax::{Farkas, Parity};
use crate::search::{MethodId, Outlook, Portfolio, Settings, Share};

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
/// The methods that succeed soon or never have a full share for this much work, and then less and less.
const BEST_CHANCE: f64 = 50_000.0;
const LEAST_SHARE: f64 = 0.03;
/// Those that look for a solution keep this much under multiplicities, and in any search this long.
const FAIR_SHARE: f64 = 0.15;
const LONG_SEARCH: u64 = 200_000_000;
/// A search with more work than this for each option that it lists is mostly in dead ends.
const DEAD_ENDS: u64 = 200;

pub(super) fn portfolio(
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    wanted: u64,
) -> Portfolio<'static, Solution> {
    let mut portfolio = Portfolio::new(settings);
    let (engine, seed, slice) = (settings.engine, settings.seed, settings.slice);
    let is_sparse = model.entry_count() <= SPARSE * model.item_count();
    let learns_first = engine == Engine::Auto && wanted <= FEW && is_sparse;
    let (dfs_delay, learning_delay) = if learns_first { (SHORT_TRY, 0) } else { (0, SHORT_TRY) };
    let question = Arc::new((Arc::clone(model), scope.clone()));

    if engine != Engine::Learn {
        let (q, settings) = (Arc::clone(&question), settings.clone());
        let dfs = move || Dfs::new(&q.0, settings, &q.1);
        portfolio.add(MethodId::Dfs, dfs_delay * slice, Share::By(share_of_dfs), dfs);
    }
    if matches!(engine, Engine::Auto | Engine::Learn) {
        let q = Arc::clone(&question);
        let learning = move || Learning::new(&q.0, &q.1, seed);
        portfolio.add(MethodId::Learning, learning_delay * slice, Share::Fixed(1.0), learning);
    }
    if engine == Engine::Auto {
        let delay = if model.has_multiplicities() { slice } else { LONG_TRY * slice };
        let share = chancy(model, fading_for_a_while);
        let q = Arc::clone(&question);
        portfolio
            .add(MethodId::LocalSearch, delay, share, move || LocalSearch::new(&q.0, &q.1, seed));
        let q = question;
        portfolio.add(MethodId::Dive, SHORT_TRY * slice + delay, share, move || {
            Dive::new(&q.0, &q.1, seed)
        });
    }
    add_refuters(&mut portfolio, model, settings, scope);
    portfolio
}

/// Adds the methods that can only prove that a scope has no solution, which ends any verb.
pub(crate) fn add_refuters<T>(
    portfolio: &mut Portfolio<'_, T>,
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
) {
    if settings.engine != Engine::Auto {
        return;
    }
    let q = Arc::new((Arc::clone(model), scope.clone()));
    let p = Arc::clone(&q);
    let soon = (settings.slice + 50 * model.entry_count() as u64).min(LONG_TRY * settings.slice);
    // Elimination starts from a square table.
    let late = SHORT_TRY * settings.slice + 8 * model.item_count().min(4096).pow(2) as u64;
    let share = chancy(model, fading);
    portfolio.add(MethodId::Farkas, soon, share, move || Farkas::new(&p.0, &p.1));
    portfolio.add(MethodId::Parity, late, share, move || Parity::new(&q.0, &q.1));
}

/// Ends them, now that a solution is known.
pub(crate) fn retire_refuters<T>(portfolio: &mut Portfolio<'_, T>) {
    portfolio.retain(|method| !matches!(method, MethodId::Farkas | MethodId::Parity));
}

fn share_of_dfs(dfs: &Outlook) -> f64 {
    let until_alone = (dfs.work * MANY) as f64 / dfs.finds as f64;
    let is_near_end = dfs.forecast.min(until_alone) <= LEAD * dfs.work_of_others as f64;
    if is_near_end { LEAD } else { 1.0 / LEAD }
}

/// Propagation sees little under multiplicities, so there the chancy methods are wanted more.
fn chancy(model: &Model, otherwise: fn(&Outlook) -> f64) -> Share {
    Share::By(if model.has_multiplicities() { slowly_fading } else { otherwise })
}

fn fading(method: &Outlook) -> f64 {
    (BEST_CHANCE * (1 + method.finds) as f64 / method.work as f64).clamp(LEAST_SHARE, 1.0)
}

fn fading_for_a_while(method: &Outlook) -> f64 {
    if method.work_of_others < LONG_SEARCH { fading(method) } else { slowly_fading(method) }
}

fn slowly_fading(method: &Outlook) -> f64 {
    (200.0 * BEST_CHANCE * (1 + method.finds) as f64 / method.work as f64).clamp(FAIR_SHARE, 1.0)
}

/// Whether to go on remembering solutions, because a diagram would spare many dead ends.
pub(super) fn awaits_diagram(portfolio: &Portfolio<Solution>, options_given: usize) -> bool {
    let searched = portfolio.work() - portfolio.stats().work_of(MethodId::Sweep);
    portfolio.is_favored(MethodId::Sweep) && searched > DEAD_ENDS * options_given as u64
}

/// The method to list on alone: a diagram, if there is one. Otherwise depth-first search has the benefit of the doubt: it is faster where
/// solutions abound, and can use every thread.
pub(super) fn last_lister(portfolio: &Portfolio<Solution>) -> MethodId {
    let pace =
        |method| portfolio.finds(method) as f64 / (1 + portfolio.stats().work_of(method)) as f64;
    match pace(MethodId::Learning) > LEAD * pace(MethodId::Dfs) {
        _ if portfolio.finds(MethodId::Sweep) > 0 => MethodId::Sweep,
        true => MethodId::Learning,
        false => MethodId::Dfs,
    }
}
