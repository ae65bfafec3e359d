//! The strategy for one solution or a list: who joins when, and with what share.

use std::sync::Arc;

use super::dfs::Dfs;
use super::learning::Learning;
use crate::engine::{Engine, Learner, Scope};
use crate::problem::{Model, Solution};
use crate::search::{MethodId, Outlook, Portfolio, Settings, Share};

/// Up to this many solutions are better listed than counted, since listing can learn.
pub(crate) const FEW: u64 = 16;
/// Once so many solutions are found, one method goes on alone, so that none has to be remembered.
pub(super) const MANY: u64 = 256;
/// The slices that the first method has to itself.
const SHORT_TRY: u64 = 10;
/// Either of depth-first search and learning can be a thousand times faster. The one that seems
/// nearer its end works this many times as much, which bounds the loss when that is wrong.
const LEAD: f64 = 12.0;
/// With more options to an item than this, a conflict has too many causes for learning to pay soon.
const SPARSE: usize = 24;

pub(super) fn portfolio(
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    wanted: u64,
) -> Portfolio<'static, Solution> {
    let mut portfolio = Portfolio::new(settings);
    let short_try = SHORT_TRY * settings.slice;
    let learns =
        matches!(settings.engine, Engine::Auto | Engine::Learn) && Learner::can_hold(model);
    let learns_first =
        learns && wanted <= FEW && model.entry_count() <= SPARSE * model.item_count();
    let (dfs_delay, learning_delay) = if learns_first { (short_try, 0) } else { (0, short_try) };

    if settings.engine != Engine::Learn {
        let (model, settings, scope) = (Arc::clone(model), settings.clone(), scope.clone());
        let dfs = move || Dfs::new(&model, settings, &scope);
        portfolio.add(MethodId::Dfs, dfs_delay, Share::By(share_of_dfs), dfs);
    }
    if learns {
        let (model, seed, scope) = (Arc::clone(model), settings.seed, scope.clone());
        let learning = move || Learning::new(&model, &scope, seed);
        portfolio.add(MethodId::Learning, learning_delay, Share::Fixed(1.0), learning);
    }
    add_refuters(&mut portfolio, model, settings, scope);
    portfolio
}

/// Adds the methods that can only prove that a scope has no solution, which ends any verb.
pub(crate) fn add_refuters<T>(
    _portfolio: &mut Portfolio<'_, T>,
    _model: &Arc<Model>,
    _settings: &Settings,
    _scope: &Scope,
) {
}

fn share_of_dfs(dfs: &Outlook) -> f64 {
    let until_alone = (dfs.work * MANY) as f64 / dfs.finds as f64;
    let is_near_end = dfs.forecast.min(until_alone) <= LEAD * dfs.work_of_others as f64;
    if is_near_end { LEAD } else { 1.0 / LEAD }
}

/// The method to list on alone. Depth-first search has the benefit of the doubt: it is faster where
/// solutions abound, and can use every thread.
pub(super) fn last_lister(portfolio: &Portfolio<Solution>) -> MethodId {
    match portfolio.pace(MethodId::Learning) > LEAD * portfolio.pace(MethodId::Dfs) {
        true => MethodId::Learning,
        false => MethodId::Dfs,
    }
}
