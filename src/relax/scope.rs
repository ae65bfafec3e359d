//! What a relaxation sees of a scope.

use crate::engine::Scope;
use crate::problem::Model;

/// The options that a solution may hold, each with whether it must.
pub(super) fn open_options(model: &Model, scope: &Scope) -> impl Iterator<Item = (u32, bool)> {
    let mut fates = vec![Some(false); model.option_count()];
    scope.required.iter().for_each(|&option| fates[option as usize] = Some(true));
    scope.forbidden.iter().for_each(|&option| fates[option as usize] = None);
    let usable = model.options().zip(fates).filter(|&(option, _)| model.is_usable(option));
    usable.filter_map(|(option, is_required)| Some((option, is_required?)))
}
