//! What must hold of a node on bits, worked out without the scanner. Debug builds check it on
//! small tables.

use super::Bits;
use crate::engine::Node;
use crate::engine::sets::{contains, count_common};

/// A check reads the whole table, so on a larger one it would swamp the search.
const MAX_CHECKED_CELLS: usize = 400;

impl Bits {
    /// Checks the node just opened, whose state is at this depth.
    #[inline]
    pub(super) fn check_invariants(&self, node: Node, depth: usize) {
        let table = &self.table;
        if !cfg!(debug_assertions) || node == Node::Dead || table.cell_count() > MAX_CHECKED_CELLS {
            return;
        }
        let state = self.state(depth);
        for (item, quota) in table.quotas[..table.needy].iter().enumerate() {
            let size = count_common(state, table.column(item));
            let is_open = contains(state, table.first_open_bit() + item);
            let uses = if quota.room > 1 { self.uses[item] } else { u32::from(!is_open) };
            assert_eq!(is_open, uses < quota.need, "item {item} is open while it needs an option");
            assert!(uses < quota.room || size == 0, "full item {item} has a live option");
            assert!(!is_open || size + uses > quota.need, "the scanner missed item {item}");
            assert!(!is_open || node != Node::Solved, "item {item} is open in a solution");
        }
    }
}
