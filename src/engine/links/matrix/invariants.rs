//! What must hold of the links between moves. Debug builds check it on small problems.

use super::Matrix;

/// A check reads the whole matrix, so on a larger one it would swamp the search.
const MAX_CHECKED_NODES: usize = 150;

impl Matrix {
    #[inline]
    pub(super) fn check_invariants(&self) {
        if cfg!(debug_assertions) && self.nodes.len() <= MAX_CHECKED_NODES {
            self.check_lists();
            self.check_uses();
        }
    }

    /// Each list is a ring both ways, and the lists hold just the nodes of the live options.
    fn check_lists(&self) {
        let mut linked = 0;
        for item in self.model.items() {
            let (mut node, mut size) = (item, 0);
            loop {
                let below = self.nodes[node as usize].down;
                let link = self.nodes[below as usize];
                assert_eq!(link.up, node, "the links of item {item} agree both ways");
                if below == item {
                    break;
                }
                assert!(link.entry_item == item && self.is_live(link.option), "a stray node");
                (node, size) = (below, size + 1);
            }
            assert_eq!(self.size(item), size, "the size of item {item}");
            linked += size as usize;
        }
        let live = || self.model.options().filter(|&option| self.is_live(option));
        assert_eq!(live().count(), self.live_count, "the number of live options");
        assert_eq!(live().map(|option| self.nodes_of(option).len()).sum::<usize>(), linked);
    }

    /// Needs and rooms follow from the chosen options, and the open items from the needs.
    fn check_uses(&self) {
        let mut uses = [0; MAX_CHECKED_NODES];
        let entries = self.chosen.iter().flat_map(|&option| self.model.entries(option));
        entries.filter(|entry| entry.shade == 0).for_each(|entry| uses[entry.item as usize] += 1);
        for (item, uses) in self.model.items().zip(uses) {
            let demand = self.model.demand(item);
            assert_eq!(self.need(item), demand.low.saturating_sub(uses), "the need of item {item}");
            assert_eq!(self.room(item) + uses, demand.high, "the room of item {item}");
            assert!(self.room(item) > 0 || self.size(item) == 0, "full item {item} has an option");
        }
        let needy = self.model.items().filter(|&item| self.need(item) > 0).count();
        assert!(self.open_items().all(|item| self.need(item) > 0), "an open item needs nothing");
        assert_eq!((self.open_items().count(), self.open_count), (needy, needy), "open items");
    }
}
