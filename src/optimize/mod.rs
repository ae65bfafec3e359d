//! The branch-and-bound wrapper: walks the covers while tracking the best score.
//!
//! It knows only items, options and costs. Inside, higher *scores* are better, whether the caller
//! minimises or maximises.
//!
//! | To see | Read |
//! |---|---|
//! | the search with no bound | [`exhaustive`] |
//! | the search with one | [`proof`], which walks the [`tree`] in rounds |
//! | why the bound is true | [`certificate`], on exact [`gains`] |
//! | why it is tight | [`prices`] on [`rows`], cooled at the [`root`] |
//! | what each round aims at, and how it branches | [`targets`], [`branching`] |
//! | what stands in where it is weak | [`sprints`], [`lister`] |
//! | where a stopped search gets its solution | [`improve`] |

mod branching;
mod certificate;
mod exhaustive;
mod gains;
mod improve;
mod lanes;
mod lister;
mod neighborhood;
mod podium;
mod pricer;
mod prices;
mod proof;
mod root;
mod rows;
mod sheet;
mod split;
mod sprints;
mod standing;
mod targets;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::ControlFlow;
use std::sync::Arc;

use podium::Podium;
pub(crate) use split::split;
pub(crate) use standing::{Objective, Standing};

use crate::engine::Engine;
use crate::problem::Model;
use crate::search::{MethodId, Settings, Stats, Stop};

/// What all parts of one run share.
struct Quest<'a> {
    model: &'a Arc<Model>,
    settings: &'a Settings,
    objective: Objective,
    podium: &'a Podium,
    /// The search ends, with no stop, after this many slices.
    slice_limit: u64,
}

impl Quest<'_> {
    /// Enough work to find a solution, if that is easy.
    fn short_while(&self) -> u64 {
        const ENTRIES_PER_SLICE: u64 = 3000;
        self.settings.slice * self.model.entry_count() as u64 / ENTRIES_PER_SLICE
    }
}

/// Searches on from `standing` until it is finished, the search is stopped or the watcher breaks.
pub(crate) fn optimize(
    model: &Arc<Model>,
    settings: &Settings,
    objective: Objective,
    standing: &mut Standing,
    watcher: &mut dyn FnMut(Standing) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    let podium = Podium::new(objective, std::mem::take(&mut standing.best));
    let quest = Quest { model, settings, objective, podium: &podium, slice_limit: u64::MAX };
    let mut watcher = Watcher::new(watcher);
    let ending = match objective.exhaustive {
        true => exhaustive::visit_all(&quest, standing, &mut watcher),
        false => branch_and_bound(&quest, standing, &mut watcher),
    };
    standing.best = podium.into_solutions();
    ending
}

fn branch_and_bound(
    quest: &Quest,
    standing: &mut Standing,
    watcher: &mut Watcher,
) -> (Option<Stop>, Stats) {
    let mut stats = Stats::default();
    if standing.limit.is_none() {
        stats = lister::first_try(quest, standing);
    }
    if standing.is_finished() {
        return (None, stats);
    }
    let (stop, nodes) = proof::prove(quest, standing, watcher);
    stats.add(MethodId::BranchAndBound, 0, nodes);
    stats.finish(MethodId::BranchAndBound, Engine::Links);
    (stop, stats)
}

/// Shows the caller a running search.
struct Watcher<'a> {
    watcher: &'a mut dyn FnMut(Standing) -> ControlFlow<()>,
    skips: u64,
}

impl<'a> Watcher<'a> {
    fn new(watcher: &'a mut dyn FnMut(Standing) -> ControlFlow<()>) -> Self {
        Self { watcher, skips: 0 }
    }

    /// A podium that takes long to copy is shown less often.
    fn show(&mut self, quest: &Quest, standing: impl FnOnce() -> Standing) -> ControlFlow<()> {
        const BULK_PER_SKIP: u64 = 4_000_000;
        self.skips += 1;
        if self.skips <= quest.podium.bulk() / BULK_PER_SKIP {
            return ControlFlow::Continue(());
        }
        self.skips = 0;
        let mut standing = standing();
        standing.best = quest.podium.solutions();
        (self.watcher)(standing)
    }
}
