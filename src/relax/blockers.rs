//! Finds *blockers*: options that clash with all the options of an item that needs one. No solution
//! holds a blocker, though a fractional one may, so hiding them tightens a relaxation.

use std::sync::Arc;

use super::clashes::Group;
use super::journal::{Argument, Journal};
use crate::engine::Matrix;

/// Hides the blockers of the smallest items until `budget` is spent, and makes the moves that this
/// forces. It adds what it spent to `work`, and fails with an item that can no longer be covered.
pub(crate) fn hide_blockers(
    matrix: &mut Matrix,
    budget: u64,
    work: &mut u64,
    journal: &Journal,
) -> Result<(), u32> {
    let model = Arc::clone(matrix.model());
    // An item with more options seldom has blockers.
    let is_small = |&item: &u32| matrix.size(item) as usize <= Group::CAPACITY;
    let mut items: Vec<u32> = matrix.open_items().filter(is_small).collect();
    items.sort_by_key(|&item| matrix.size(item));
    let mut group = Group::new(&model);
    let mut suspects = Vec::new();
    let mut ending = Ok(());
    for item in items {
        if group.work > budget || ending.is_err() {
            break;
        }
        if matrix.need(item) == 0 {
            continue;
        }
        for option in matrix.options_of(item) {
            group.add(matrix, option, Some(item));
        }
        group.list_suspects(matrix, &mut suspects);
        for &suspect in &suspects {
            if group.clashes_with_all(&model, suspect) && matrix.is_live(suspect) {
                journal.note(|| Some(Argument::Blocker(suspect)));
                matrix.hide(suspect);
            }
        }
        group.clear(&model);
        ending = matrix.propagate();
    }
    *work += group.work;
    ending
}
