//! The branch-and-bound wrapper: walks the covers while tracking the best score.

mod exhaustive;
mod standing;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use standing::{Objective, Standing};

use crate::problem::Model;
use crate::search::{Settings, Stats, Stop};

/// Searches on from `standing` until it is finished, the search is stopped or the watcher breaks.
pub(crate) fn optimize(
    model: &Arc<Model>,
    settings: &Settings,
    objective: Objective,
    standing: &mut Standing,
    watcher: &mut dyn FnMut(Standing) -> ControlFlow<()>,
) -> (Option<Stop>, Stats) {
    exhaustive::visit_all(model, settings, objective, standing, watcher)
}

/// Looks briefly for good solutions and a bound, which every part of a split then starts from.
pub(crate) fn prepare_split(
    _model: &Arc<Model>,
    _settings: &Settings,
    _objective: Objective,
    _standing: &mut Standing,
) {
}
