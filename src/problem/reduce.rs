//! A problem less some of its options, and less the items that are then needless.
//!
//! An item is *needless* if it rules nothing out, or only what another item does. Items are
//! renumbered, but options are not: one that goes stays behind empty, so solutions, jobs and
//! checkpoints mean what they did.

use foldhash::HashSet;

use super::{Demand, Entry, Model};

impl Model {
    /// The problem with only the options for which `is_kept` is true.
    pub(crate) fn restricted_to(&self, is_kept: &[bool]) -> Self {
        let mut smaller = Self::default();
        let is_needed = self.needed_items(is_kept);
        let mut new_items = vec![None; self.item_count()];
        for item in self.items().filter(|&item| is_needed[item as usize]) {
            new_items[item as usize] = Some(smaller.push_item(self.demand(item)));
        }
        let mut new_color_ids = vec![0; self.color_id_count() + 1];
        for option in self.options() {
            let entries = if is_kept[option as usize] { self.entries(option) } else { &[] };
            for entry in entries {
                let Some(item) = new_items[entry.item as usize] else { continue };
                let color_id = &mut new_color_ids[entry.color_id as usize];
                if entry.color_id != 0 && *color_id == 0 {
                    smaller.colors.push(self.color(entry.color_id));
                    *color_id = smaller.colors.len() as u32;
                }
                smaller.entries.push_value(Entry { item, color_id: *color_id });
            }
            smaller.entries.close_list();
        }
        smaller.costs.clone_from(&self.costs);
        smaller
    }

    /// Whether each item is needed among the kept options.
    ///
    /// Only secondary items go, and repeats of a primary item, so every option keeps a primary one.
    fn needed_items(&self, is_kept: &[bool]) -> Vec<bool> {
        // Each colour id is renumbered by its first option, so that items which agree have equal
        // columns.
        let mut renumbered = vec![0; self.color_id_count() + 1];
        let mut columns = vec![Vec::new(); self.item_count()];
        for option in self.options().filter(|&option| is_kept[option as usize]) {
            for entry in self.entries(option) {
                let color_id = &mut renumbered[entry.color_id as usize];
                if entry.color_id != 0 && *color_id == 0 {
                    *color_id = option + 1;
                }
                columns[entry.item as usize].push((option, *color_id));
            }
        }
        let mut is_needed = vec![true; self.item_count()];
        let mut known = HashSet::default();
        for kind in [Demand::ONCE, Demand::SECONDARY] {
            for item in self.items().filter(|&item| self.demand(item) == kind) {
                let column = &columns[item as usize];
                let is_idle = !kind.primary && !has_clash(column);
                is_needed[item as usize] = !is_idle && known.insert(column);
            }
        }
        is_needed
    }
}

/// Whether a secondary item's `column`, of options and their colour ids, has two that rule each
/// other out.
fn has_clash(column: &[(u32, u32)]) -> bool {
    let [(_, first_color_id), others @ ..] = column else { return false };
    others.iter().any(|(_, color_id)| *color_id == 0 || color_id != first_color_id)
}
