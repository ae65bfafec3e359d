//! Cutting planes: rows that every solution obeys, and that the fractional one in hand does not.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::program::{Cut, Row};
use crate::engine::Matrix;
use crate::relax::clashes::Group;
use crate::relax::lagrangian::PricedOption;

/// A cut must be broken by this much to be worth a row.
const VIOLATION: f32 = 0.02;

/// Options of which each two clash, and whose shares add up to more than 1. This is also how
/// colours come into the program.
pub(super) fn cliques(
    matrix: &Matrix,
    support: &[PricedOption],
    budget: u64,
    work: &mut u64,
) -> Vec<Cut> {
    let model = matrix.model();
    let mut heaviest_first = support.to_vec();
    heaviest_first.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut holders = vec![Vec::new(); model.item_count()];
    for (rank, priced) in heaviest_first.iter().enumerate() {
        let entries = model.entries(priced.option).iter();
        for entry in entries.filter(|entry| matrix.room(entry.item) == 1) {
            holders[entry.item as usize].push(rank);
        }
    }

    let (mut group, mut suspects, mut ranks) = (Group::new(model), Vec::new(), Vec::new());
    let (mut cuts, mut seen) = (Vec::new(), HashSet::default());
    for seed in &heaviest_first {
        let admit = |group: &mut Group, option| {
            let fits =
                group.members().len() < Group::CAPACITY && group.clashes_with_all(model, option);
            fits.then(|| group.add(matrix, option, None)).is_some()
        };
        group.add(matrix, seed.option, None);
        ranks.clear();
        ranks.extend(
            model.entries(seed.option).iter().flat_map(|entry| &holders[entry.item as usize]),
        );
        ranks.sort_unstable();
        let rivals = ranks.iter().map(|&rank: &usize| heaviest_first[rank]);
        let joined: f32 =
            rivals.filter(|rival| admit(&mut group, rival.option)).map(|r| r.weight).sum();
        let mut core = group.members().to_vec();
        core.sort_unstable();
        if seed.weight + joined > 1.0 + VIOLATION && seen.insert(core) {
            // Options with no share yet make the cut last longer.
            group.list_suspects(matrix, &mut suspects);
            suspects.iter().for_each(|&option| _ = admit(&mut group, option));
            cuts.push(Cut { row: Row::Clique, options: group.members().to_vec() });
        }
        group.clear(model);
        group.work += 200 + 20 * ranks.len() as u64;
        if group.work > budget {
            break;
        }
    }
    *work += group.work;
    cuts
}

/// Sets of items with an odd room in all, which options that take two of them overfill: Edmonds'
/// blossoms, in a matching. Those tried are the sets that hang together by large shares.
pub(super) fn odd_sets(matrix: &Matrix, support: &[PricedOption], work: &mut u64) -> Vec<Cut> {
    let model = matrix.model();
    let plain = |option| model.entries(option).iter().filter(|e| e.shade == 0).map(|e| e.item);
    let fractional = || support.iter().filter(|priced| priced.weight < 1.0 - VIOLATION);
    let mut parents: Vec<u32> = model.items().collect();
    let (mut cuts, mut seen) = (Vec::new(), HashSet::default());
    for least_share in [0.6, 0.45, 0.3, 0.2, 0.0] {
        *work += 20 * model.item_count() as u64 + 200 * support.len() as u64;
        for priced in fractional().filter(|priced| priced.weight > least_share) {
            for (a, b) in plain(priced.option).zip(plain(priced.option).skip(1)) {
                let leader_of_a = leader(&mut parents, a);
                parents[leader_of_a as usize] = leader(&mut parents, b);
            }
        }
        let leaders: Vec<u32> = model.items().map(|item| leader(&mut parents, item)).collect();
        let mut filled = vec![0.0; leaders.len()];
        for priced in support {
            let mut sets: Vec<u32> =
                plain(priced.option).map(|item| leaders[item as usize]).collect();
            sets.sort_unstable();
            for run in sets.chunk_by(|a, b| a == b).filter(|run| run.len() > 1) {
                filled[run[0] as usize] += priced.weight;
            }
        }
        let mut items: Vec<u32> =
            model.items().filter(|&i| filled[leaders[i as usize] as usize] > 0.0).collect();
        items.sort_by_key(|&item| leaders[item as usize]);
        for set in items.chunk_by(|&a, &b| leaders[a as usize] == leaders[b as usize]) {
            let row = Row::OddSet(Arc::from(set));
            let excess = filled[leaders[set[0] as usize] as usize] - row.quota(matrix).1 as f32;
            if excess > VIOLATION && seen.insert(set.to_vec()) {
                cuts.push(Cut { row, options: holders_of_two(matrix, set, work) });
            }
        }
    }
    cuts
}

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
        *work += 20;
    }
    counts.into_iter().filter(|&(_, count)| count > 1).map(|(option, _)| option).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Scope;
    use crate::testing::{Features, Spec};

    #[test]
    fn every_solution_obeys_every_cut_whatever_the_shares() {
        let mut tight = [0; 2];
        for seed in 0..600 {
            let spec = Spec::random(seed, Features::of_seed(seed), 5, 14, 3);
            let mut matrix = Matrix::new(spec.build().model(), None);
            if !matrix.start(&Scope::default()) || matrix.propagate().is_err() {
                continue;
            }
            let mut random = fastrand::Rng::with_seed(seed);
            let live = matrix.model().options().filter(|&option| matrix.is_live(option));
            let share = |option| PricedOption { option, weight: random.f32(), reduced_cost: 0 };
            let (support, solutions) = (Vec::from_iter(live.map(share)), spec.brute_force());
            let cuts =
                [cliques(&matrix, &support, u64::MAX, &mut 0), odd_sets(&matrix, &support, &mut 0)];
            for (cuts, tight) in cuts.iter().zip(&mut tight) {
                for Cut { row, options } in cuts {
                    let held = |solution: &Vec<usize>| {
                        solution
                            .iter()
                            .filter(|&&option| options.contains(&(option as u32)))
                            .count()
                    };
                    let (most, room) = (solutions.iter().map(held).max(), row.quota(&matrix).1);
                    assert!(most <= Some(room as usize), "seed {seed}");
                    *tight += usize::from(most == Some(room as usize));
                }
            }
        }
        assert!(tight.iter().all(|&count| count > 50), "{tight:?}");
    }
}
