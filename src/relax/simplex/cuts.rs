//! Cutting planes: rows that every solution obeys, and that the fractional one in hand does not.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::program::{Cut, RowKind};
use crate::engine::Matrix;
use crate::relax::clashes::Group;
use crate::relax::lagrangian::PricedOption;

/// A cut must be broken by this much to be worth a row.
const VIOLATION: f32 = 0.02;
/// Items are joined into sets by the options whose values are above each of these in turn.
const JOINING_VALUES: [f32; 5] = [0.6, 0.45, 0.3, 0.2, 0.0];
/// The work of handling one option of the support.
const OPTION_WORK: u64 = 200;
/// The work of handling one entry or item.
const ENTRY_WORK: u64 = 20;

/// Finds the cuts that one fractional solution breaks.
pub(super) struct Separator<'a> {
    matrix: &'a Matrix,
    /// The options whose values are above zero.
    support: &'a [PricedOption],
    pub work: u64,
}

impl<'a> Separator<'a> {
    pub(super) fn new(matrix: &'a Matrix, support: &'a [PricedOption]) -> Self {
        Self { matrix, support, work: 0 }
    }

    /// Finds options of which each two clash, and whose values add up to more than 1. This is also
    /// how colours come into the program. It spends about `budget`.
    pub(super) fn cliques(&mut self, budget: u64) -> Vec<Cut> {
        let matrix = self.matrix;
        let model = matrix.model();
        let mut highest_first = self.support.to_vec();
        highest_first.sort_by(|a, b| b.value.total_cmp(&a.value));
        // For each item with room for one, the ranks of the options that hold it.
        let mut holders = vec![Vec::new(); model.item_count()];
        for (rank, priced) in highest_first.iter().enumerate() {
            let entries = model.entries(priced.option).iter();
            for entry in entries.filter(|entry| matrix.room(entry.item) == 1) {
                holders[entry.item as usize].push(rank);
            }
        }

        let mut group = Group::new(model);
        let mut suspects = Vec::new();
        let mut rival_ranks: Vec<usize> = Vec::new();
        let mut seen = HashSet::default();
        let mut cuts = Vec::new();
        for seed in &highest_first {
            group.add(matrix, seed.option, None);
            rival_ranks.clear();
            for entry in model.entries(seed.option) {
                rival_ranks.extend(&holders[entry.item as usize]);
            }
            rival_ranks.sort_unstable();
            let mut joined = 0.0;
            for &rank in &rival_ranks {
                let rival = highest_first[rank];
                if join_clique(&mut group, matrix, rival.option) {
                    joined += rival.value;
                }
            }
            let mut core = group.members().to_vec();
            core.sort_unstable();
            if seed.value + joined > 1.0 + VIOLATION && seen.insert(core) {
                // Options whose value is still zero make the cut last longer.
                group.list_suspects(matrix, &mut suspects);
                for &option in &suspects {
                    join_clique(&mut group, matrix, option);
                }
                let members = group.members();
                cuts.push(Cut { row: RowKind::Clique(members.into()), options: members.to_vec() });
            }
            group.clear(model);
            group.work += OPTION_WORK + ENTRY_WORK * rival_ranks.len() as u64;
            if group.work > budget {
                break;
            }
        }
        self.work += group.work;
        cuts
    }

    /// The mirror image of [`cliques`](Self::cliques), for coverings. An item that can spare just
    /// one option lets no two of them be left out, as an edge does its ends in a vertex cover. This
    /// finds options of which each two share such an item, and which lack more than 1 in all.
    pub(super) fn all_but_one(&mut self, budget: u64) -> Vec<Cut> {
        let matrix = self.matrix;
        let model = matrix.model();
        let spares_one =
            |item: &u32| matrix.need(*item) > 0 && matrix.size(*item) == matrix.need(*item) + 1;
        // The options that must be taken if this one is not.
        let stand_ins = |option: u32| {
            let items = model.entries(option).iter().map(|entry| entry.item).filter(spares_one);
            items.flat_map(|item| matrix.options_of(item)).filter(move |&other| other != option)
        };
        let values: HashMap<u32, f32> =
            self.support.iter().map(|priced| (priced.option, priced.value)).collect();
        let lack = |option: &u32| 1.0 - values.get(option).unwrap_or(&0.0);
        let sort_by_lack = |options: &mut Vec<u32>| {
            options.sort_unstable_by(|a, b| lack(a).total_cmp(&lack(b)).then(a.cmp(b)));
            options.dedup();
        };

        let items = matrix.open_items().filter(spares_one);
        let mut seeds: Vec<u32> = items.flat_map(|item| matrix.options_of(item)).collect();
        seeds.retain(|seed| lack(seed) > VIOLATION);
        sort_by_lack(&mut seeds);
        let work_before = self.work;
        let mut seen = HashSet::default();
        let mut cuts = Vec::new();
        while let Some(seed) = seeds.pop()
            && self.work - work_before < budget
        {
            let mut members = vec![seed];
            let mut candidates: Vec<u32> = stand_ins(seed).collect();
            self.work += OPTION_WORK + ENTRY_WORK * candidates.len() as u64;
            sort_by_lack(&mut candidates);
            while let Some(newcomer) = candidates.pop() {
                members.push(newcomer);
                let allowed: HashSet<u32> = stand_ins(newcomer).collect();
                candidates.retain(|option| allowed.contains(option));
                self.work += OPTION_WORK + ENTRY_WORK * allowed.len() as u64;
            }
            members.sort_unstable();
            let total_lack: f32 = members.iter().map(lack).sum();
            if total_lack > 1.0 + VIOLATION && seen.insert(members.clone()) {
                cuts.push(Cut { row: RowKind::AllButOne(members[..].into()), options: members });
            }
        }
        cuts
    }

    /// Finds sets of items with an odd room in all, which options that take two of them overfill:
    /// Edmonds' blossoms, in a matching. It tries the sets that hang together by large values.
    pub(super) fn odd_sets(&mut self) -> Vec<Cut> {
        let Self { matrix, support, .. } = *self;
        let model = matrix.model();
        let uncolored = |option| {
            model.entries(option).iter().filter(|entry| entry.color_id == 0).map(|entry| entry.item)
        };
        let fractional = || support.iter().filter(|priced| priced.value < 1.0 - VIOLATION);
        // The sets, as a union-find forest.
        let mut parents: Vec<u32> = model.items().collect();
        let mut seen = HashSet::default();
        let mut cuts = Vec::new();
        for least_value in JOINING_VALUES {
            self.work +=
                ENTRY_WORK * model.item_count() as u64 + OPTION_WORK * support.len() as u64;
            for priced in fractional().filter(|priced| priced.value > least_value) {
                for (a, b) in uncolored(priced.option).zip(uncolored(priced.option).skip(1)) {
                    let leader_of_a = leader(&mut parents, a);
                    parents[leader_of_a as usize] = leader(&mut parents, b);
                }
            }
            let leaders: Vec<u32> = model.items().map(|item| leader(&mut parents, item)).collect();
            let set_of = |item: u32| leaders[item as usize] as usize;

            // For each set, the value of the options that hold two of its items or more.
            let mut filled = vec![0.0; leaders.len()];
            for priced in support {
                let mut sets: Vec<usize> = uncolored(priced.option).map(set_of).collect();
                sets.sort_unstable();
                for run in sets.chunk_by(|a, b| a == b).filter(|run| run.len() > 1) {
                    filled[run[0]] += priced.value;
                }
            }
            let mut items: Vec<u32> =
                model.items().filter(|&item| filled[set_of(item)] > 0.0).collect();
            items.sort_by_key(|&item| set_of(item));
            for set in items.chunk_by(|&a, &b| set_of(a) == set_of(b)) {
                let row = RowKind::OddSet(Arc::from(set));
                let (_, room) = row.quota(matrix);
                let excess = filled[set_of(set[0])] - room as f32;
                if excess > VIOLATION && seen.insert(set.to_vec()) {
                    cuts.push(Cut { row, options: self.holders_of_two(set) });
                }
            }
        }
        cuts
    }

    /// The live options that take room in two of these items, or more.
    fn holders_of_two(&mut self, items: &[u32]) -> Vec<u32> {
        let mut counts: HashMap<u32, u32> = HashMap::default();
        for (option, color_id) in items.iter().flat_map(|&item| self.matrix.entries_of(item)) {
            *counts.entry(option).or_default() += u32::from(color_id == 0);
            self.work += ENTRY_WORK;
        }
        counts.into_iter().filter(|&(_, count)| count > 1).map(|(option, _)| option).collect()
    }
}

/// Adds `option` to a clique if it clashes with every member, and returns whether it did.
fn join_clique(clique: &mut Group, matrix: &Matrix, option: u32) -> bool {
    let fits =
        clique.members().len() < Group::CAPACITY && clique.clashes_with_all(matrix.model(), option);
    if fits {
        clique.add(matrix, option, None);
    }
    fits
}

/// The root of the tree that `item` is in. The path there is halved on the way.
fn leader(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Scope;
    use crate::relax::Root;
    use crate::search::Next;
    use crate::testing::{Features, Spec};

    /// Half of each vertex covers every edge, but a complete graph on five needs four of them.
    #[test]
    fn cuts_close_the_gap_of_a_vertex_cover() {
        let mut spec =
            Spec { items: Vec::new(), options: vec![Vec::new(); 50], costs: vec![1; 50] };
        for vertex in 0..50 {
            for neighbor in vertex / 5 * 5..vertex {
                spec.options[vertex].push((spec.items.len(), None));
                spec.options[neighbor].push((spec.items.len(), None));
                spec.items.push(Some(1..=2));
            }
        }
        let mut matrix = Matrix::new(spec.build().model(), None);
        let root = Root::new(&mut matrix, Scope::default(), |cost| -cost, None).unwrap();
        let mut sifting = root.sifting(&matrix);
        let mut turns = std::iter::repeat_with(|| sifting.run(&matrix, &root.gains, u64::MAX));
        let Some(Next::Found(program)) = turns.find(|next| !matches!(next, Next::NotYet)) else {
            panic!("the program is not solved");
        };
        assert_eq!(root.gains.scale.best_score(program.bound), -40);
    }

    #[test]
    fn every_solution_obeys_every_cut_whatever_the_values() {
        let mut tight = [0; 3];
        for seed in 0..600 {
            let spec = Spec::random(seed, Features::of_seed(seed), 5, 14, 3);
            let mut matrix = Matrix::new(spec.build().model(), None);
            if !matrix.settle_at(&Scope::default()) {
                continue;
            }
            let mut random = fastrand::Rng::with_seed(seed);
            let priced = |option| PricedOption { option, value: random.f32(), reduced_cost: 0 };
            let support: Vec<_> = matrix.live_options().map(priced).collect();
            let solutions = spec.brute_force();
            let mut separator = Separator::new(&matrix, &support);
            let kinds = [
                separator.cliques(u64::MAX),
                separator.all_but_one(u64::MAX),
                separator.odd_sets(),
            ];
            for (cuts, tight) in kinds.iter().zip(&mut tight) {
                for Cut { row, options } in cuts {
                    let is_in_cut = |&&option: &&usize| options.contains(&(option as u32));
                    let held = |chosen: &Vec<usize>| chosen.iter().filter(is_in_cut).count() as u32;
                    let counts: Vec<u32> = solutions.iter().map(held).collect();
                    let (need, room) = row.quota(&matrix);
                    let obeys = |count| (need..=room).contains(count);
                    assert!(counts.iter().all(obeys), "seed {seed}");
                    *tight += usize::from(counts.contains(if need > 0 { &need } else { &room }));
                }
            }
        }
        assert!(tight.iter().all(|&count| count > 20), "{tight:?}");
    }
}
