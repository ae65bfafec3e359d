//! Preprocessing: a smaller problem with the same solutions.
//!
//! An option is *blocked* if taking it would leave some item short of options. An item is *needless*
//! if it rules nothing out, or only what another item does. Items are renumbered, but options are
//! not: one that goes stays behind empty, so solutions, jobs and checkpoints mean what they did.

use foldhash::HashSet;

use super::{Demand, Entry, Model};

/// Options are tested in random order, and the tests end when too few of them succeed.
const FREE_TESTS: u64 = 128;
const TESTS_PER_REMOVAL: u64 = 24;

pub(crate) struct Reducer {
    /// The options of each item with their shades. Dead ones are dropped as they are met.
    columns: Vec<Vec<(u32, u32)>>,
    /// The number of live options of each item.
    sizes: Vec<u32>,
    is_live: Vec<bool>,
    /// The options that this pass has yet to test.
    untested: Vec<u32>,
    pass_has_removed: bool,
    /// For each option the last test that met it. For each item that test, and the options it lost.
    met: Vec<u64>,
    losses: Vec<(u64, u32)>,
    /// The entries of the options that the scope itself leaves.
    entries_at_start: usize,
    tests: u64,
    credit: u64,
    work: u64,
}

impl Reducer {
    /// Keeps the solutions that hold all `required` options and no `forbidden` one. The search of
    /// the smaller problem must still require them.
    pub(crate) fn new(model: &Model, required: &[u32], forbidden: &[u32]) -> Self {
        let mut is_live: Vec<bool> = model.options().map(|o| model.is_usable(o)).collect();
        for &option in forbidden {
            is_live[option as usize] = false;
        }
        let mut takers = vec![None; model.item_count()];
        for &option in required {
            for entry in model.entries(option).iter().filter(|e| model.demand(e.item).high == 1) {
                takers[entry.item as usize] = Some((option, entry.shade));
            }
        }
        let mut columns = vec![Vec::new(); model.item_count()];
        for option in model.options() {
            let is_taken = |entry: &Entry| {
                takers[entry.item as usize].is_some_and(|(by, s)| by != option && entry.clashes(s))
            };
            is_live[option as usize] &= !model.entries(option).iter().any(is_taken);
            for entry in model.entries(option).iter().filter(|_| is_live[option as usize]) {
                columns[entry.item as usize].push((option, entry.shade));
            }
        }
        Self {
            sizes: columns.iter().map(|column| column.len() as u32).collect(),
            entries_at_start: columns.iter().map(Vec::len).sum(),
            columns,
            is_live,
            untested: Vec::new(),
            pass_has_removed: true,
            met: vec![0; model.option_count()],
            losses: vec![(0, 0); model.item_count()],
            tests: 0,
            credit: FREE_TESTS,
            work: 10 * model.entry_count() as u64,
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn tests(&self) -> u64 {
        self.tests
    }

    /// Tests one option, and says whether there was one worth testing.
    pub(crate) fn test_next(&mut self, model: &Model) -> bool {
        if self.untested.is_empty() && std::mem::take(&mut self.pass_has_removed) {
            self.untested.extend(model.options().filter(|&option| self.is_live[option as usize]));
            fastrand::Rng::with_seed(self.tests).shuffle(&mut self.untested);
            self.work += 4 * model.option_count() as u64;
        }
        let Some(option) = self.untested.pop().filter(|_| self.tests < self.credit) else {
            return false;
        };
        if self.is_blocked(model, option) {
            self.is_live[option as usize] = false;
            for entry in model.entries(option) {
                self.sizes[entry.item as usize] -= 1;
            }
            self.pass_has_removed = true;
            self.credit += TESTS_PER_REMOVAL;
        }
        true
    }

    fn is_blocked(&mut self, model: &Model, option: u32) -> bool {
        self.tests += 1;
        let test = self.tests;
        self.met[option as usize] = test;
        for entry in model.entries(option).iter().filter(|e| model.demand(e.item).high == 1) {
            let column = &mut self.columns[entry.item as usize];
            if column.len() > self.sizes[entry.item as usize] as usize {
                column.retain(|&(rival, _)| self.is_live[rival as usize]);
            }
            self.work += 10 + 2 * column.len() as u64;
            for &(rival, shade) in &*column {
                if !entry.clashes(shade) || self.met[rival as usize] == test {
                    continue;
                }
                self.met[rival as usize] = test;
                self.work += 2 * model.entries(rival).len() as u64;
                for &Entry { item, .. } in model.entries(rival) {
                    let (last_test, lost) = &mut self.losses[item as usize];
                    (*last_test, *lost) = (test, if *last_test == test { *lost + 1 } else { 1 });
                    if self.sizes[item as usize] - *lost < model.demand(item).low {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// The smaller problem, if it has at most this share of the entries.
    pub(crate) fn finish(&mut self, model: &Model, most: f64) -> Option<Model> {
        let is_needed = self.needed_items(model);
        let needed = || model.items().filter(|&item| is_needed[item as usize]);
        let entries: usize = needed().map(|item| self.sizes[item as usize] as usize).sum();
        self.work += 10 * model.entry_count() as u64;
        if entries as f64 > most * self.entries_at_start as f64 {
            return None;
        }

        let mut smaller = Model::default();
        let mut numbers = vec![None; model.item_count()];
        for item in needed() {
            let demand = model.demand(item);
            numbers[item as usize] = Some(smaller.item_count() as u32);
            smaller.demands.push(demand);
            smaller.has_secondary_items |= !demand.primary;
            smaller.has_multiplicities |= demand.primary && demand != Demand::ONCE;
        }
        let mut shades = vec![0; model.shade_count() + 1];
        smaller.starts.push(0);
        for option in model.options() {
            for entry in model.entries(option).iter().filter(|_| self.is_live[option as usize]) {
                let Some(item) = numbers[entry.item as usize] else { continue };
                let shade = &mut shades[entry.shade as usize];
                if entry.shade != 0 && *shade == 0 {
                    smaller.colors.push(model.color(entry.shade));
                    *shade = smaller.colors.len() as u32;
                }
                smaller.entries.push(Entry { item, shade: *shade });
            }
            smaller.starts.push(smaller.entry_count() as u32);
        }
        smaller.shade_count = smaller.colors.len();
        smaller.costs.clone_from(&model.costs);
        Some(smaller)
    }

    /// Only secondary items go, and repeats of a primary item, so every option keeps a primary one.
    fn needed_items(&mut self, model: &Model) -> Vec<bool> {
        // Two items can then be compared, since each numbers its shades by their first options.
        let mut renumbered = vec![0; model.shade_count() + 1];
        for column in &mut self.columns {
            column.retain(|&(option, _)| self.is_live[option as usize]);
            for (option, shade) in column.iter_mut().filter(|(_, shade)| *shade != 0) {
                if renumbered[*shade as usize] == 0 {
                    renumbered[*shade as usize] = *option + 1;
                }
                *shade = renumbered[*shade as usize];
            }
        }
        let mut is_needed = vec![true; model.item_count()];
        let mut known = HashSet::default();
        for kind in [Demand::ONCE, Demand::SECONDARY] {
            for item in model.items().filter(|&item| model.demand(item) == kind) {
                let column = &self.columns[item as usize];
                let agree = || column.iter().all(|&(_, shade)| shade != 0 && shade == column[0].1);
                let is_idle = !kind.primary && (column.len() < 2 || agree());
                is_needed[item as usize] = !is_idle && known.insert(column);
            }
        }
        is_needed
    }
}
