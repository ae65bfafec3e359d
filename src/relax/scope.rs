//! What a relaxation sees of a scope.

use crate::engine::Scope;
use crate::problem::Model;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Free,
    Required,
    Forbidden,
}

/// The options that a solution may hold, each with whether it must.
pub(super) fn open_options(model: &Model, scope: &Scope) -> impl Iterator<Item = (u32, bool)> {
    let mut statuses = vec![Status::Free; model.option_count()];
    for &option in &scope.required {
        statuses[option as usize] = Status::Required;
    }
    for &option in &scope.forbidden {
        statuses[option as usize] = Status::Forbidden;
    }
    model
        .options()
        .zip(statuses)
        .filter(|&(option, status)| status != Status::Forbidden && model.is_usable(option))
        .map(|(option, status)| (option, status == Status::Required))
}
