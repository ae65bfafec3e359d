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
/// The work of handling one option of the support, and one entry or item.
const OPTION_WORK: u64 = 200;
const ENTRY_WORK: u64 = 20;

/// Finds options of which each two clash, and whose values in `support` add up to more than 1. This
/// is also how colours come into the program. It spends about `budget`, and adds that to `work`.
pub(super) fn cliques(
    matrix: &Matrix,
    support: &[PricedOption],
    budget: u64,
    work: &mut u64,
) -> Vec<Cut> {
    let model = matrix.model();
    let mut highest_first = support.to_vec();
    highest_first.sort_by(|a, b| b.weight.total_cmp(&a.weight));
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
                joined += rival.weight;
            }
        }
        let mut core = group.members().to_vec();
        core.sort_unstable();
        if seed.weight + joined > 1.0 + VIOLATION && seen.insert(core) {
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
    *work += group.work;
    cuts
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

/// The mirror image of [`cliques`], for coverings. An item that can spare just one option lets no two
/// of its options be left out, as an edge does its ends in a vertex cover. This finds options of
/// which each two share such an item, and whose values fall short of 1 by more than 1 in all.
pub(super) fn all_but_one(
    matrix: &Matrix,
    support: &[PricedOption],
    budget: u64,
    work: &mut u64,
) -> Vec<Cut> {
    let model = matrix.model();
    let spares_one =
        |item: &u32| matrix.need(*item) > 0 && matrix.size(*item) == matrix.need(*item) + 1;
    // The options that must be taken if this one is not.
    let stand_ins = |option: u32| {
        let items = model.entries(option).iter().map(|entry| entry.item).filter(spares_one);
        items.flat_map(|item| matrix.options_of(item)).filter(move |&other| other != option)
    };
    let values: HashMap<u32, f32> =
        support.iter().map(|priced| (priced.option, priced.weight)).collect();
    let lack = |option: &u32| 1.0 - values.get(option).unwrap_or(&0.0);
    let sort_by_lack = |options: &mut Vec<u32>| {
        options.sort_unstable_by(|a, b| lack(a).total_cmp(&lack(b)).then(a.cmp(b)));
        options.dedup();
    };

    let items = matrix.open_items().filter(spares_one);
    let mut seeds: Vec<u32> = items.flat_map(|item| matrix.options_of(item)).collect();
    seeds.retain(|seed| lack(seed) > VIOLATION);
    sort_by_lack(&mut seeds);
    let work_limit = *work + budget;
    let mut seen = HashSet::default();
    let mut cuts = Vec::new();
    while let Some(seed) = seeds.pop()
        && *work < work_limit
    {
        let mut members = vec![seed];
        let mut candidates: Vec<u32> = stand_ins(seed).collect();
        *work += OPTION_WORK + ENTRY_WORK * candidates.len() as u64;
        sort_by_lack(&mut candidates);
        while let Some(newcomer) = candidates.pop() {
            members.push(newcomer);
            let allowed: HashSet<u32> = stand_ins(newcomer).collect();
            candidates.retain(|option| allowed.contains(option));
            *work += OPTION_WORK + ENTRY_WORK * allowed.len() as u64;
        }
        members.sort_unstable();
        if members.iter().map(lack).sum::<f32>() > 1.0 + VIOLATION && seen.insert(members.clone()) {
            cuts.push(Cut { row: RowKind::AllButOne(members[..].into()), options: members });
        }
    }
    cuts
}

/// Finds sets of items with an odd room in all, which options that take two of them overfill:
/// Edmonds' blossoms, in a matching. Those tried are the sets that hang together by large values.
pub(super) fn odd_sets(matrix: &Matrix, support: &[PricedOption], work: &mut u64) -> Vec<Cut> {
    let model = matrix.model();
    let uncolored = |option| {
        model.entries(option).iter().filter(|entry| entry.shade == 0).map(|entry| entry.item)
    };
    let fractional = || support.iter().filter(|priced| priced.weight < 1.0 - VIOLATION);
    // The sets, as a union-find forest.
    let mut parents: Vec<u32> = model.items().collect();
    let mut seen = HashSet::default();
    let mut cuts = Vec::new();
    for least_value in JOINING_VALUES {
        *work += ENTRY_WORK * model.item_count() as u64 + OPTION_WORK * support.len() as u64;
        for priced in fractional().filter(|priced| priced.weight > least_value) {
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
                filled[run[0]] += priced.weight;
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
                cuts.push(Cut { row, options: holders_of_two(matrix, set, work) });
            }
        }
    }
    cuts
}

/// The root of the tree that `item` is in. The path there is halved on the way.
fn leader(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}

/// The live options that take room in two of these items, or more.
fn holders_of_two(matrix: &Matrix, items: &[u32], work: &mut u64) -> Vec<u32> {
    let mut counts: HashMap<u32, u32> = HashMap::default();
    for (option, shade) in items.iter().flat_map(|&item| matrix.entries_of(item)) {
        *counts.entry(option).or_default() += u32::from(shade == 0);
        *work += ENTRY_WORK;
    }
    counts.into_iter().filter(|&(_, count)| count > 1).map(|(option, _)| option).collect()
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
            if !matrix.start(&Scope::default()) || matrix.propagate().is_err() {
                continue;
            }
            let mut random = fastrand::Rng::with_seed(seed);
            let live = matrix.model().options().filter(|&option| matrix.is_live(option));
            let priced = |option| PricedOption { option, weight: random.f32(), reduced_cost: 0 };
            let support: Vec<_> = live.map(priced).collect();
            let solutions = spec.brute_force();
            let cuts = [
                cliques(&matrix, &support, u64::MAX, &mut 0),
                all_but_one(&matrix, &support, u64::MAX, &mut 0),
                odd_sets(&matrix, &support, &mut 0),
            ];
            for (cuts, tight) in cuts.iter().zip(&mut tight) {
                for Cut { row, options } in cuts {
                    let held = |solution: &Vec<usize>| {
                        solution
                            .iter()
                            .filter(|&&option| options.contains(&(option as u32)))
                            .count()
                    };
                    let (need, room) = row.quota(&matrix);
                    let counts: Vec<u32> = solutions.iter().map(|it| held(it) as u32).collect();
                    assert!(
                        counts.iter().all(|count| (need..=room).contains(count)),
                        "seed {seed}"
                    );
                    *tight += usize::from(counts.contains(if need > 0 { &need } else { &room }));
                }
            }
        }
        assert!(tight.iter().all(|&count| count > 20), "{tight:?}");
    }
}
