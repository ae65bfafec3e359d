//! Exact keys: two nodes with the same key have the same solutions left.
//!
//! A key says which items are full, how far the others are used, and which options are ruled out
//! though they would still fit. It leaves out an item that no remaining option can reach, which is
//! what lets nodes with different pasts meet. It is made from the options chosen, so it means the
//! same on every engine and in every scope.

use std::sync::Arc;

use crate::problem::Model;

pub(super) struct KeyMaker {
    model: Arc<Model>,
    /// The chosen options that the counts below stand for.
    applied: Vec<u32>,
    uses: Vec<u32>,
    shades: Vec<u32>,
    /// A bit for each required item that has no room left.
    full: Vec<u64>,
    /// The items for which that bit does not tell all.
    detailed: Vec<Detailed>,
    excluded: Vec<u32>,
}

struct Detailed {
    item: u32,
    /// One required item from each of its options: when all are full, the item is out of reach.
    /// There are none if it always matters.
    anchors: Option<Vec<u32>>,
}

impl KeyMaker {
    pub(super) fn new(model: &Arc<Model>) -> Self {
        let is_required = |item: u32| model.demand(item).low > 0;
        let anchor = |&option: &u32| {
            model.entries(option).iter().map(|entry| entry.item).find(|&item| is_required(item))
        };
        let detailed = model
            .items()
            .filter(|&item| !is_required(item) || model.demand(item).high > 1)
            .map(|item| {
                let options = Some(item)
                    .filter(|&item| !is_required(item))
                    .map(|item| model.options_of(item));
                let mut anchors = options
                    .and_then(|options| options.iter().map(anchor).collect::<Option<Vec<u32>>>());
                if let Some(anchors) = &mut anchors {
                    anchors.sort_unstable();
                    anchors.dedup();
                }
                Detailed { item, anchors }
            });
        Self {
            model: Arc::clone(model),
            applied: Vec::new(),
            uses: vec![0; model.item_count()],
            shades: vec![0; model.item_count()],
            full: vec![0; model.item_count().div_ceil(64)],
            detailed: detailed.collect(),
            excluded: Vec::new(),
        }
    }

    /// Appends the key of a node to `key`, and returns the work that it took.
    pub(super) fn write(
        &mut self,
        chosen: &[u32],
        forbidden: &[u32],
        tried: &[u32],
        key: &mut Vec<u64>,
    ) -> u64 {
        let mut work = self.follow(chosen) + self.full.len() + self.detailed.len();
        key.extend_from_slice(&self.full);
        for Detailed { item, anchors } in &self.detailed {
            let (uses, shade) = (self.uses[*item as usize], self.shades[*item as usize]);
            let in_reach = |anchors: &Vec<u32>| anchors.iter().any(|&anchor| !self.is_full(anchor));
            if uses > 0 && !self.is_full(*item) && anchors.as_ref().is_none_or(in_reach) {
                let state = if self.model.demand(*item).primary { uses } else { shade };
                key.push(u64::from(item + 1) << 32 | u64::from(state));
            }
        }

        // Where every item takes one option, those tried and chosen no longer fit anyway.
        let others = if self.model.has_multiplicities() { [tried, chosen] } else { [&[][..]; 2] };
        let mut excluded = std::mem::take(&mut self.excluded);
        for options in [forbidden, others[0], others[1]] {
            excluded.extend(options.iter().filter(|&&option| self.still_fits(option)));
            work += 3 * options.len();
        }
        excluded.sort_unstable();
        excluded.dedup();
        key.extend(excluded.drain(..).map(u64::from));
        self.excluded = excluded;
        work as u64
    }

    fn is_full(&self, item: u32) -> bool {
        self.full[item as usize / 64] >> (item % 64) & 1 == 1
    }

    fn still_fits(&self, option: u32) -> bool {
        !self.model.entries(option).iter().any(|entry| self.is_full(entry.item))
    }

    fn follow(&mut self, chosen: &[u32]) -> usize {
        let common = self.applied.iter().zip(chosen).take_while(|(a, b)| a == b).count();
        let changes = self.applied.len() + chosen.len() - 2 * common;
        while self.applied.len() > common
            && let Some(option) = self.applied.pop()
        {
            for entry in self.model.entries(option) {
                self.uses[entry.item as usize] -= 1;
                self.full[entry.item as usize / 64] &= !(1 << (entry.item % 64));
            }
        }
        for &option in &chosen[common..] {
            self.applied.push(option);
            for entry in self.model.entries(option) {
                let (item, demand) = (entry.item as usize, self.model.demand(entry.item));
                self.uses[item] += 1;
                self.shades[item] = entry.shade;
                let is_full = demand.low > 0 && self.uses[item] == demand.high;
                self.full[item / 64] |= u64::from(is_full) << (item % 64);
            }
        }
        common / 2 + 5 * changes
    }
}
