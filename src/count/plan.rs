//! The strategy for counts, samples and possible options: who joins when, and with what share.

use std::sync::Arc;

use fastrand::Rng;

use super::tree_sampler::TreeSampler;
use crate::engine::Scope;
use crate::problem::{Model, Solution};
use crate::search::{MethodId, Portfolio, Settings, Share};
use crate::solve::{Backbone, Listing, Probing, Witnesses, add_refuters};

pub(super) fn samplers(
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    wanted: u64,
    seed: u64,
) -> Portfolio<'static, Solution> {
    let mut portfolio = Portfolio::new(settings);
    let q = (Arc::clone(model), settings.clone(), scope.clone());
    let tree = move || TreeSampler::new(&q.0, &q.1, &q.2, wanted, Rng::with_seed(seed));
    portfolio.add(MethodId::Dfs, 0, Share::Fixed(1.0), tree);
    add_refuters(&mut portfolio, model, settings, scope);
    portfolio
}

pub(super) fn backbone_finders(
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    witnesses: &Witnesses,
) -> Portfolio<'static, Backbone> {
    let mut portfolio = Portfolio::new(settings);
    let q = (Arc::clone(model), settings.clone(), scope.clone(), witnesses.clone());
    let p = q.clone();
    portfolio.add(MethodId::Enumeration, 0, Share::Fixed(1.0), move || {
        Listing::new(&q.0, &q.1, &q.2, q.3)
    });
    portfolio
        .add(MethodId::Probing, 1, Share::Fixed(1.0), move || Probing::new(&p.0, &p.1, &p.2, p.3));
    portfolio
}
