//! A problem less some of its options, and less the items that are then needless.
//!
//! An item is *needless* if it rules nothing out, or only what another item does. Items are
//! renumbered, but options are not: one that goes stays behind empty, so solutions, jobs and
//! checkpoints mean what they did.

use foldhash::HashSet;

use super::{Demand, Entry, Model};

impl Model {
    pub(crate) fn restricted_to(&self, is_kept: &[bool]) -> Self {
        let mut smaller = Self::default();
        let mut numbers = vec![None; self.item_count()];
        for (item, _) in self.items().zip(self.needed_items(is_kept)).filter(|it| it.1) {
            let demand = self.demand(item);
            numbers[item as usize] = Some(smaller.item_count() as u32);
            smaller.demands.push(demand);
            smaller.has_secondary_items |= !demand.primary;
            smaller.has_multiplicities |= demand.primary && demand != Demand::ONCE;
        }
        let mut shades = vec![0; self.shade_count() + 1];
        for option in self.options() {
            for entry in self.entries(option).iter().filter(|_| is_kept[option as usize]) {
                let Some(item) = numbers[entry.item as usize] else { continue };
                let shade = &mut shades[entry.shade as usize];
                if entry.shade != 0 && *shade == 0 {
                    smaller.colors.push(self.color(entry.shade));
                    *shade = smaller.colors.len() as u32;
                }
                smaller.entries.push_value(Entry { item, shade: *shade });
            }
            smaller.entries.close_list();
        }
        smaller.shade_count = smaller.colors.len();
        smaller.costs.clone_from(&self.costs);
        smaller
    }

    /// Only secondary items go, and repeats of a primary item, so every option keeps a primary one.
    fn needed_items(&self, is_kept: &[bool]) -> Vec<bool> {
        // Two items can be compared, since each numbers its shades by their first options.
        let mut renumbered = vec![0; self.shade_count() + 1];
        let mut columns = vec![Vec::new(); self.item_count()];
        for option in self.options().filter(|&option| is_kept[option as usize]) {
            for entry in self.entries(option) {
                let shade = &mut renumbered[entry.shade as usize];
                if entry.shade != 0 && *shade == 0 {
                    *shade = option + 1;
                }
                columns[entry.item as usize].push((option, *shade));
            }
        }
        let mut is_needed = vec![true; self.item_count()];
        let mut known = HashSet::default();
        for kind in [Demand::ONCE, Demand::SECONDARY] {
            for item in self.items().filter(|&item| self.demand(item) == kind) {
                let column = &columns[item as usize];
                let agree = || column.iter().all(|&(_, shade)| shade != 0 && shade == column[0].1);
                let is_idle = !kind.primary && (column.len() < 2 || agree());
                is_needed[item as usize] = !is_idle && known.insert(column);
            }
        }
        is_needed
    }
}
