//! Makes smaller problems of a large one: what is left after the forced moves, the same without
//! what is dominated, and its independent parts. [`plan`](crate::plan) searches them.
//!
//! Two options are in one *part* if a chain of shared items joins them. The solutions of the whole
//! are then all combinations of one solution from each part, with the options that are forced.

mod dominance;
mod residual;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::problem::{Demand, Entry, FlatLists, Model, OptionId, Solution};
pub(crate) use dominance::{Effort, without_dominated};
pub(crate) use residual::{Residual, Rule, Use};

/// The work of finding a problem's residual and its parts, for each item and entry.
pub(crate) const WORK_PER_ENTRY: u64 = 30;

/// A problem of its own, made of some items and options of another.
pub(crate) struct Part {
    pub model: Arc<Model>,
    /// Each option's number in the whole problem, ascending.
    pub whole_options: Vec<u32>,
}

/// A problem's independent parts.
pub(crate) struct Parts {
    whole: Arc<Model>,
    /// The options that every solution has beside those of the parts.
    taken: Vec<u32>,
    /// The smallest come first.
    pub list: Vec<Part>,
}

/// How far the search of one part has come. It is stored in jobs, for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved<State> {
    /// The part's fingerprint, since another release may cut the problem differently.
    pub part: String,
    pub state: State,
}

/// Which items and options of a residual fall to each part.
pub(crate) struct Partition {
    items: FlatLists<u32>,
    options: FlatLists<u32>,
    /// The parts that are not made of small ones.
    pub large_count: usize,
}

impl Partition {
    /// All parts of up to `small` options become one, since each search takes a while to set out.
    pub(crate) fn new(residual: &Residual, small: usize) -> Self {
        let leaders = leaders(&residual.uses, residual.rules.len());
        let leader_of = |option| residual.uses[option].first().map(|it| leaders[it.item as usize]);
        let mut sizes = vec![0; leaders.len()];
        for leader in residual.options().filter_map(leader_of) {
            sizes[leader as usize] += 1;
        }
        let mut large = Vec::from_iter((0..sizes.len()).filter(|&leader| sizes[leader] > small));
        large.sort_by_key(|&leader| sizes[leader]);
        let large_size: usize = large.iter().map(|&leader| sizes[leader]).sum();
        // The small ones are part 0, if there are any.
        let first_large = usize::from(large_size < residual.uses.len());
        let mut numbers = vec![0; leaders.len()];
        for (rank, &leader) in large.iter().enumerate() {
            numbers[leader] = (first_large + rank) as u32;
        }
        let number = |leader: u32| numbers[leader as usize];
        let part_count = first_large + large.len();
        let option_parts = residual.options().map(|option| leader_of(option).map_or(0, number));
        Self {
            items: FlatLists::grouped(leaders.iter().copied().map(number), part_count),
            options: FlatLists::grouped(option_parts, part_count),
            large_count: large.len(),
        }
    }

    pub(crate) fn part_count(&self) -> usize {
        self.options.len()
    }
}

impl Parts {
    pub(crate) fn new(residual: Residual, partition: &Partition) -> Self {
        let mut scratch = vec![None; residual.rules.len()];
        let list = (0..partition.part_count()).map(|part| {
            Part::new(
                &residual,
                partition.items.get(part),
                partition.options.get(part),
                &mut scratch,
            )
        });
        Self { list: list.collect(), whole: residual.model, taken: residual.taken }
    }

    /// The cost of the options that every solution has beside those of the parts.
    pub(crate) fn fixed_cost(&self) -> i64 {
        self.taken.iter().map(|&option| self.whole.cost(option)).sum()
    }

    /// The solution of the whole that is made of one solution for each part, in their order.
    pub(crate) fn join<'a>(&self, solutions: impl IntoIterator<Item = &'a Solution>) -> Solution {
        let mut chosen = self.taken.clone();
        for (part, solution) in self.list.iter().zip(solutions) {
            chosen.extend(solution.options().iter().map(|id| part.whole_options[id.index()]));
        }
        Solution::new(&self.whole, &chosen)
    }
}

/// An item's number in a part, and the colour id of its first colour.
#[derive(Clone, Copy)]
struct Placed {
    item: u32,
    first_color_id: u32,
}

impl Part {
    /// The `options` keep only those of their items that are among `items`. `placed` has a place
    /// for each item of the residual, which must be empty for their others.
    fn new(
        residual: &Residual,
        items: &[u32],
        options: &[u32],
        placed: &mut [Option<Placed>],
    ) -> Self {
        let mut model = Model::default();
        for &item in items {
            let is_primary = residual.is_primary[item as usize];
            let (demand, colors) = match residual.rule(item) {
                Rule::Counter { low, high } if is_primary => {
                    (Demand { low, high: high.unwrap_or(u32::MAX), primary: true }, 0)
                }
                Rule::Counter { .. } => (Demand::SECONDARY, 0),
                Rule::Colors(colors) => (Demand::SECONDARY, colors),
            };
            let first_color_id = model.push_color_ids(colors);
            placed[item as usize] = Some(Placed { item: model.push_item(demand), first_color_id });
        }
        let mut entries = Vec::new();
        for &option in options {
            entries.extend(residual.uses[option].iter().filter_map(|entry| {
                let Placed { item, first_color_id } = placed[entry.item as usize]?;
                Some(Entry {
                    item,
                    color_id: entry.color.map_or(0, |color| first_color_id + color),
                })
            }));
            // An option with no primary item could never be chosen.
            if !entries.iter().any(|entry| model.demand(entry.item).primary) {
                let item = model.push_item(Demand { low: 0, high: 1, primary: true });
                entries.push(Entry { item, color_id: 0 });
            }
            model.push_option(entries.drain(..), residual.cost(option));
        }
        let whole_options = options.iter().map(|&option| residual.model_options[option as usize]);
        Self { model: Arc::new(model), whole_options: whole_options.collect() }
    }

    pub(crate) fn fingerprint(&self) -> String {
        format!("{:032x}", self.model.fingerprint())
    }

    /// The options that a solution of the whole has in this part, by their numbers here.
    pub(crate) fn options_in(&self, whole: &Solution) -> Vec<OptionId> {
        let is_chosen = |&(_, &option): &(usize, &u32)| {
            whole.options().binary_search(&OptionId::new(option as usize)).is_ok()
        };
        let chosen = self.whole_options.iter().enumerate().filter(is_chosen);
        chosen.map(|(number, _)| OptionId::new(number)).collect()
    }
}

/// For each item, the lowest item that a chain of options joins it to (union and find).
pub(crate) fn leaders(uses: &FlatLists<Use>, item_count: usize) -> Vec<u32> {
    fn find(parents: &mut [u32], mut item: u32) -> u32 {
        while parents[item as usize] != item {
            let grandparent = parents[parents[item as usize] as usize];
            parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    let mut parents = Vec::from_iter(0..item_count as u32);
    for option in 0..uses.len() {
        let Some((first, others)) = uses.get(option).split_first() else { continue };
        let mut leader = find(&mut parents, first.item);
        for entry in others {
            let other = find(&mut parents, entry.item);
            parents[leader.max(other) as usize] = leader.min(other);
            leader = leader.min(other);
        }
    }
    for item in 0..item_count {
        parents[item] = parents[parents[item] as usize];
    }
    parents
}
