//! The strategy for counts, frequencies, samples and possible options: who joins when, and with
//! what share. Each is a race between a search and a sweep, which can be 10^30 times faster.

use std::sync::Arc;

use fastrand::Rng;

use super::diagram::{Drawer, FrequencyCounter, FromDiagram, Lister, Reader};
use super::number::Tally;
use super::sweeps::Sweeps;
use super::tree_sampler::TreeSampler;
use crate::engine::{Engine, Scope};
use crate::problem::{Model, Solution};
use crate::search::{Frontier, MethodId, Outlook, Portfolio, Settings, Share};
use crate::solve::{Backbone, FEW, Listing, Probing, Witnesses, add_refuters};

/// The slices that a search has to itself: before a sweep, and before one that is to list.
const SHORT_TRY: u64 = 3;
const LONG_TRY: u64 = 50;
/// A sweep that seems nearer its end than the search works this many times as much, and otherwise
/// this many times less.
const LEAD: f64 = 32.0;
/// Its forecast is a hopeful one, so it must be this many times nearer.
const MARGIN: f64 = 2.0;
/// A sweep cannot pause while it sets out, which would take too long on a larger problem.
const MAX_SIZE: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Count,
    Frequencies,
}

/// The methods that run beside a depth-first count of these scopes.
pub(super) fn helpers(
    model: &Arc<Model>,
    settings: &Settings,
    left: &[Frontier],
    question: Question,
) -> Portfolio<'static, Tally> {
    let (mut portfolio, scope) = (Portfolio::new(settings), Frontier::common_scope(left));
    add_refuters(&mut portfolio, model, settings, &scope);
    if question == Question::Frequencies {
        let reader = FrequencyCounter::default();
        add_diagram(&mut portfolio, model, settings, &scope, (SHORT_TRY, share_of_sweep), reader);
    } else if may_sweep(model, settings) {
        let (model, left, room) = (Arc::clone(model), left.to_vec(), settings.memo_size);
        let sweeps = move || Sweeps::new(model, left, room);
        portfolio.add(
            MethodId::Sweep,
            SHORT_TRY * settings.slice,
            Share::By(share_of_sweep),
            sweeps,
        );
    }
    portfolio
}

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
    let reader = Drawer(Rng::with_seed(seed));
    add_diagram(&mut portfolio, model, settings, scope, (SHORT_TRY, share_of_sweep), reader);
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
    let listing = move || Listing::new(&q.0, &q.1, &q.2, q.3);
    portfolio.add(MethodId::Enumeration, 0, Share::Fixed(1.0), listing);
    let probing = move || Probing::new(&p.0, &p.1, &p.2, p.3);
    portfolio.add(MethodId::Probing, 1, Share::Fixed(1.0), probing);
    let reader = FrequencyCounter::default();
    add_diagram(&mut portfolio, model, settings, scope, (LONG_TRY, share_beside_finders), reader);
    portfolio
}

/// Lets a list come from a diagram, which has no dead ends.
pub(crate) fn add_lister(
    portfolio: &mut Portfolio<'static, Solution>,
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    wanted: u64,
) {
    let timing: Timing = match wanted {
        ..=FEW => (LONG_TRY, |sweep| share_beside_finders(sweep) / 16.0),
        _ => (SHORT_TRY, share_beside_finders),
    };
    add_diagram(portfolio, model, settings, scope, timing, Lister::default());
}

/// The slices after which a method joins, and its share.
type Timing = (u64, fn(&Outlook) -> f64);

fn add_diagram<T>(
    portfolio: &mut Portfolio<'static, T>,
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
    (slices, share): Timing,
    reader: impl Reader<T> + 'static,
) {
    if may_sweep(model, settings) {
        let (model, scope, room) = (Arc::clone(model), scope.clone(), settings.memo_size);
        let build = move || FromDiagram::new(&model, &scope, room, reader);
        portfolio.add(MethodId::Sweep, slices * settings.slice, Share::By(share), build);
    }
}

pub(super) fn may_sweep(model: &Model, settings: &Settings) -> bool {
    settings.memo_size > 0
        && settings.engine != Engine::Learn
        && model.entry_count() + model.item_count() <= MAX_SIZE
}

/// A sweep that has already taken as long as its rival still needs has lost its credit.
fn is_ahead(sweep: &Outlook) -> bool {
    MARGIN * (sweep.forecast - sweep.work as f64).max(sweep.work as f64) < sweep.work_left_of_rival
}

fn share_of_sweep(sweep: &Outlook) -> f64 {
    if is_ahead(sweep) { LEAD } else { 1.0 / LEAD }
}

/// Finding what is wanted may well take far less than the whole search, so it must not starve.
fn share_beside_finders(sweep: &Outlook) -> f64 {
    share_of_sweep(sweep).min(6.0)
}
