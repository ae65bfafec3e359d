//! What must hold of the links between moves. Debug builds check it on small problems.

use super::Matrix;

/// A check reads the whole matrix, so on a larger one it would swamp the search.
const MAX_CHECKED_NODES: usize = 150;

impl Matrix {
    #[inline]
    pub(super) fn check_invariants(&self) {
        if cfg!(debug_assertions) && self.nodes.len() <= MAX_CHECKED_NODES {
            self.check_rings();
            self.check_uses();
        }
    }

    /// Each item's nodes form a ring both ways, and the rings hold just the live options.
    fn check_rings(&self) {
        let mut linked_nodes = 0;
        for item in self.model.items() {
            let mut above = item;
            let mut size = 0;
            loop {
                let below = self.nodes[above as usize].down;
                let node = self.nodes[below as usize];
                assert_eq!(node.up, above, "the links of item {item} agree both ways");
                if below == item {
                    break;
                }
                assert!(node.item == item && self.is_live(node.option), "a stray node");
                above = below;
                size += 1;
            }
            assert_eq!(self.size(item), size, "the size of item {item}");
            linked_nodes += size as usize;
        }
        let live_nodes: usize = self.live_options().map(|option| self.nodes_of(option).len()).sum();
        assert_eq!(self.live_options().count(), self.live_count, "the number of live options");
        assert_eq!(live_nodes, linked_nodes, "the number of nodes in the rings");
    }

    /// Needs and rooms follow from the chosen options, and the open items from the needs.
    fn check_uses(&self) {
        let mut uses = [0; MAX_CHECKED_NODES];
        let entries = self.chosen.iter().flat_map(|&option| self.model.entries(option));
        for entry in entries.filter(|entry| entry.color_id == 0) {
            uses[entry.item as usize] += 1;
        }
        for (item, uses) in self.model.items().zip(uses) {
            let demand = self.model.demand(item);
            assert_eq!(self.need(item), demand.low.saturating_sub(uses), "the need of item {item}");
            assert_eq!(self.room(item) + uses, demand.high, "the room of item {item}");
            assert!(self.room(item) > 0 || self.size(item) == 0, "full item {item} has an option");
        }
        let needy = self.model.items().filter(|&item| self.need(item) > 0).count();
        assert!(self.open_items().all(|item| self.need(item) > 0), "an open item needs nothing");
        assert_eq!(self.open_items().count(), needy, "the length of the ring of open items");
        assert_eq!(self.open_count, needy, "the number of open items");
    }
}
