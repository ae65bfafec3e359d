//! Finds larger sets of options of which a solution holds one at most.
//!
//! A model that says "not both" for each pair hides that twelve exams which all clash need twelve
//! slots. Each small item is grown greedily into a maximal clique of the options' conflict graph.

use crate::problem::Model;

/// An item with more options than this can seldom be extended.
const MAX_SEED: usize = 4;
/// The work of sorting or searching for one option.
const LOOKUP_WORK: u64 = 20;
/// The work of marking one option.
const MARK_WORK: u64 = 3;

pub(super) struct Cliques {
    pub found: Vec<Vec<u32>>,
    /// The items whose options exclude each other, whatever their colours.
    is_exclusive: Vec<bool>,
    /// The items that lie inside a clique already.
    is_inside: Vec<bool>,
    /// For each option, what `members_tried` was when a member last excluded it.
    excluded_by: Vec<u64>,
    members_tried: u64,
    next_seed: u32,
    /// How many more members the cliques may have in all, which keeps memory linear.
    room: usize,
    pub work: u64,
}

impl Cliques {
    pub(super) fn new(model: &Model) -> Self {
        let mut is_exclusive: Vec<bool> =
            model.items().map(|item| model.demand(item).high == 1).collect();
        for entry in model.options().flat_map(|option| model.entries(option)) {
            is_exclusive[entry.item as usize] &= entry.color_id == 0;
        }
        Self {
            found: Vec::new(),
            is_exclusive,
            is_inside: vec![false; model.item_count()],
            excluded_by: vec![0; model.option_count()],
            members_tried: 0,
            next_seed: 0,
            room: model.entry_count(),
            work: 4 * model.entry_count() as u64,
        }
    }

    /// Grows the next small item into a clique, and says whether there was one.
    pub(super) fn grow_one(&mut self, model: &Model) -> bool {
        let is_seed = |&item: &u32| {
            let is_free = self.is_exclusive[item as usize] && !self.is_inside[item as usize];
            is_free && (2..=MAX_SEED).contains(&model.options_of(item).len())
        };
        if self.room == 0 {
            return false;
        }
        let Some(seed) = (self.next_seed..model.items().end).find(is_seed) else { return false };
        self.next_seed = seed + 1;

        let mut clique = model.options_of(seed).to_vec();
        let mut candidates: Vec<u32> = rivals(&self.is_exclusive, model, clique[0]).collect();
        candidates.sort_unstable_by_key(|&option| (model.entries(option).len(), option));
        candidates.dedup();
        self.work += LOOKUP_WORK * (candidates.len() as u64 + 1);
        for &member in &clique {
            self.keep_rivals_of(model, member, &mut candidates);
        }
        while let Some(longest) = candidates.pop() {
            clique.push(longest);
            self.keep_rivals_of(model, longest, &mut candidates);
        }
        if clique.len() > model.options_of(seed).len() {
            clique.sort_unstable();
            self.add(model, clique);
        }
        true
    }

    fn keep_rivals_of(&mut self, model: &Model, member: u32, candidates: &mut Vec<u32>) {
        self.members_tried += 1;
        for rival in rivals(&self.is_exclusive, model, member) {
            self.excluded_by[rival as usize] = self.members_tried;
            self.work += MARK_WORK;
        }
        candidates.retain(|&option| self.excluded_by[option as usize] == self.members_tried);
    }

    fn add(&mut self, model: &Model, clique: Vec<u32>) {
        for entry in clique.iter().flat_map(|&member| model.entries(member)) {
            let is_member = |option| clique.binary_search(option).is_ok();
            self.is_inside[entry.item as usize] |=
                model.options_of(entry.item).iter().all(is_member);
            self.work += LOOKUP_WORK;
        }
        self.room = self.room.saturating_sub(clique.len());
        self.found.push(clique);
    }
}

/// The options that cannot be taken with `option`, some of them more than once.
fn rivals(is_exclusive: &[bool], model: &Model, option: u32) -> impl Iterator<Item = u32> {
    let items = model.entries(option).iter().filter(|entry| is_exclusive[entry.item as usize]);
    items
        .flat_map(|entry| model.options_of(entry.item))
        .copied()
        .filter(move |&rival| rival != option)
}
