//! The strategy for counts, frequencies, samples and possible options: who joins when, and with
//! what share. Each is a race between a search and a sweep, which can be 10^30 times faster.

use fastrand::Rng;

use super::diagram::{Drawer, FrequencyCounter, FromDiagram, Lister};
use super::number::Tally;
use super::sweeps::Sweeps;
use super::tree_sampler::TreeSampler;
use crate::engine::Engine;
use crate::problem::Solution;
use crate::search::{Frontier, Method, MethodId, Outlook, Portfolio, Share, Task};
use crate::solve::{Backbone, FEW, Listing, Probing, Witnesses, add_refuters};

/// The slices after which a sweep joins, and its share.
type Timing = (u64, fn(&Outlook) -> f64);

const BESIDE_A_COUNT: Timing = (3, share_of_sweep);
/// Finding what is wanted may well take far less than the whole search, so it must not starve.
const BESIDE_A_LIST: Timing = (3, |sweep| share_of_sweep(sweep).min(6.0));
const BESIDE_PROBING: Timing = (50, BESIDE_A_LIST.1);
const BESIDE_A_FEW: Timing =
    (50, |sweep| BESIDE_A_LIST.1(sweep) / (16.0 + sweep.work as f64 / 1e6).min(64.0));
/// A sweep that seems nearer its end than the search works this many times as much, and otherwise
/// this many times less.
const LEAD: f64 = 32.0;
/// Its forecast is a hopeful one, so it must be this many times nearer.
const MARGIN: f64 = 3.0;
/// A sweep cannot pause while it sets out, which would take too long on a larger problem.
const MAX_SIZE: usize = 1 << 21;

/// The methods that run beside a depth-first count of these parts of the task's scope.
pub(super) fn counters(task: &Task, left: &[Frontier]) -> Portfolio<'static, Tally> {
    let (mut plan, left) = (Portfolio::new(&task.settings), left.to_vec());
    add_refuters(&mut plan, task);
    add_sweep(&mut plan, task, BESIDE_A_COUNT, |task| Sweeps::new(task, left));
    plan
}

pub(super) fn frequency_counters(task: &Task) -> Portfolio<'static, Tally> {
    let mut plan = Portfolio::new(&task.settings);
    add_refuters(&mut plan, task);
    add_sweep(&mut plan, task, BESIDE_A_COUNT, FromDiagram::<FrequencyCounter>::of);
    plan
}

pub(super) fn samplers(task: &Task, wanted: u64, seed: u64) -> Portfolio<'static, Solution> {
    let mut plan = Portfolio::new(&task.settings);
    let tree = move |task: &Task| TreeSampler::new(task, wanted, Rng::with_seed(seed));
    plan.add(MethodId::Dfs, 0, Share::Fixed(1.0), task.later(tree));
    let diagram = move |task: &Task| FromDiagram::new(task, Drawer(Rng::with_seed(seed)));
    add_sweep(&mut plan, task, BESIDE_A_COUNT, diagram);
    add_refuters(&mut plan, task);
    plan
}

pub(super) fn backbone_finders(task: &Task, witnesses: &Witnesses) -> Portfolio<'static, Backbone> {
    let mut plan = Portfolio::new(&task.settings);
    let (listed, probed) = (witnesses.clone(), witnesses.clone());
    let listing = task.later(|task| Listing::new(task, listed));
    plan.add(MethodId::Enumeration, 0, Share::Fixed(1.0), listing);
    plan.add(MethodId::Backbone, 1, Share::Fixed(1.0), task.later(|it| Probing::new(it, probed)));
    add_sweep(&mut plan, task, BESIDE_PROBING, FromDiagram::<FrequencyCounter>::of);
    plan
}

/// Lets a list come from a diagram, which has no dead ends.
pub(crate) fn add_lister(plan: &mut Portfolio<'static, Solution>, task: &Task, wanted: u64) {
    let timing = if wanted <= FEW { BESIDE_A_FEW } else { BESIDE_A_LIST };
    add_sweep(plan, task, timing, FromDiagram::<Lister>::of);
}

fn add_sweep<T, M: Method<T> + 'static>(
    plan: &mut Portfolio<'_, T>,
    task: &Task,
    (slices, share): Timing,
    build: impl FnOnce(&Task) -> M + Send + 'static,
) {
    if may_sweep(task) {
        plan.add(MethodId::Sweep, task.after(slices), Share::By(share), task.later(build));
    }
}

pub(super) fn may_sweep(Task { model, settings, .. }: &Task) -> bool {
    settings.memo_size > 0
        && settings.engine != Engine::Learn
        && model.entry_count() + model.item_count() <= MAX_SIZE
}

/// A sweep that has already taken as long as its rival still needs has lost its credit.
fn share_of_sweep(sweep: &Outlook) -> f64 {
    let work_left = (sweep.forecast - sweep.work as f64).max(sweep.work as f64);
    if MARGIN * work_left < sweep.work_left_of_rival { LEAD } else { 1.0 / LEAD }
}
