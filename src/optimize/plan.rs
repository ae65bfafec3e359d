//! The strategy for the best solutions: what works beside branch and bound, from when, and with
//! what share. Branch and bound is the lead, with a share of 1.

use super::context::Context;
use super::enumeration::Enumeration;
use super::heuristics::{Dive, Lns};
use super::subsolve::SubsolvePolicy;
use crate::engine::{Engine, Learner};
use crate::relax::Root;
use crate::search::{MethodId, Outlook, Portfolio, Settings, Share};
use crate::solve::{FEW, add_refuters};

/// The slices that pass before each helper joins. Most proofs end sooner.
const DIVE_DELAY: u64 = 5;
const ENUMERATION_DELAY: u64 = 10;
const LNS_DELAY: u64 = 25;
/// A search can be cancelled at any time, so the heuristics always have this share.
const HEURISTIC: Share = Share::Fixed(1.0 / 8.0);

/// Enough work to find a solution, if that is easy. The first try and the dive get so much.
pub(super) fn short_while(context: &Context) -> u64 {
    const ENTRIES_PER_SLICE: u64 = 3000;
    context.settings.slice * context.model.entry_count() as u64 / ENTRIES_PER_SLICE
}

/// The helpers of one thread. All but the first only search neighbourhoods.
pub(super) fn helpers<'a>(context: &'a Context, root: &'a Root, thread: u64) -> Portfolio<'a, ()> {
    let Context { model, settings, incumbents, .. } = context;
    let (mut helpers, slice) = (Portfolio::new(settings), settings.slice);
    let lns = move || Lns::new(context, root, subsolves(settings), thread);
    helpers.add(MethodId::Lns, LNS_DELAY * slice, HEURISTIC, lns);
    if thread > 0 {
        return helpers;
    }
    if settings.engine == Engine::Auto && Learner::can_hold(model) {
        let dive = || Dive::new(context, root, short_while(context));
        helpers.add(MethodId::Dive, DIVE_DELAY * slice, HEURISTIC, dive);
    }
    let (list, share) = (|| Enumeration::new(context, &root.scope), Share::By(share_of_list));
    helpers.add(MethodId::Enumeration, ENUMERATION_DELAY * slice, share, list);
    if incumbents.best().is_none() {
        add_refuters(&mut helpers, model, settings, &root.scope);
    }
    helpers
}

/// Large if the list seems about to end, or has so few solutions that learning may end it any time.
fn share_of_list(list: &Outlook) -> f64 {
    match list.forecast < list.work_of_others as f64 {
        true => 2.0,
        false if list.finds < FEW => 0.5,
        false => 1.0 / 40.0,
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
    })
}
