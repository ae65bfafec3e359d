//! Finds the items that share several options, from which locked candidates follow.
//!
//! The options that two items share are a *group*. If one of the two has no live option outside
//! it, the other's options outside it can go. A *partition* divides an item's options into groups.
//! In sudoku a group is the three places of a digit where a line crosses a box. A line has one
//! partition, and a box has two: by rows and by columns.

use super::columns::Columns;
use crate::engine::table::Table;

pub(super) struct Overlaps {
    /// Every item, with those of a cluster together, so that a pass finds them in the cache.
    pub order: Vec<usize>,
    pub clusters: Vec<Cluster>,
}

/// Items that hang together by their groups. In sudoku they are those of one digit.
pub(super) struct Cluster {
    /// The last of them in the order.
    pub last_item: usize,
    pub groups: Vec<Group>,
    pub partitions: Vec<Partition>,
}

pub(super) struct Group {
    pub options: Vec<u16>,
    /// The partitions that it is in: two, or one for what is left over in a partition.
    pub partitions: Vec<usize>,
}

pub(super) struct Partition {
    pub item: usize,
    pub groups: Vec<usize>,
}

impl Overlaps {
    /// The items in their own order, and no groups.
    pub(super) fn ignored(item_count: usize) -> Self {
        Self { order: (0..item_count).collect(), clusters: Vec::new() }
    }

    pub(super) fn new(table: &Table, columns: &Columns) -> Self {
        let partners: Vec<_> = (0..columns.len()).map(|i| partners(table, columns, i)).collect();
        let mut order = Vec::new();
        let mut clusters = Vec::new();
        let mut is_placed = vec![false; columns.len()];
        for first in 0..columns.len() {
            let start = order.len();
            let mut pending = vec![first];
            while let Some(item) = pending.pop() {
                if !is_placed[item] {
                    is_placed[item] = true;
                    order.push(item);
                    pending.extend(&partners[item]);
                }
            }
            order[start..].sort_unstable();
            if order.len() > start + 1 {
                clusters.push(Cluster::new(&order[start..], &partners, columns));
            }
        }
        Self { order, clusters }
    }

    /// The same order, and no groups.
    pub(super) fn without_groups(&self) -> Self {
        Self { order: self.order.clone(), clusters: Vec::new() }
    }

    pub(super) fn partition_count(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.partitions.len()).sum()
    }

    pub(super) fn most_groups(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.groups.len()).max().unwrap_or(0)
    }
}

/// The items that share two options or more with this one, if both need an option.
fn partners(table: &Table, columns: &Columns, item: usize) -> Vec<usize> {
    let cells = columns.options(item).iter().flat_map(|&option| table.cells(option.into()));
    let mut met: Vec<usize> = cells.map(|cell| cell.item as usize).collect();
    met.retain(|&other| other != item && item < table.needy && other < table.needy);
    met.sort_unstable();
    met.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect()
}

impl Cluster {
    fn new(items: &[usize], partners: &[Vec<usize>], columns: &Columns) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let mut partitions: Vec<Partition> = Vec::new();
        let mut group_of_pair = foldhash::HashMap::default();
        for &item in items {
            let first_partition = partitions.len();
            // For each partition of this item, the options that are in no group yet.
            let mut rests: Vec<Vec<u16>> = Vec::new();
            for &partner in &partners[item] {
                let pair = (item.min(partner), item.max(partner));
                let group = *group_of_pair.entry(pair).or_insert_with(|| {
                    let mut options = columns.options(item).to_vec();
                    options.retain(|option| columns.options(partner).contains(option));
                    groups.push(Group { options, partitions: Vec::new() });
                    groups.len() - 1
                });
                // The group joins the first partition that it fits, or begins a new one.
                let options = &groups[group].options;
                let fits = |rest: &Vec<u16>| options.iter().all(|option| rest.contains(option));
                let index = rests.iter().position(fits).unwrap_or_else(|| {
                    partitions.push(Partition { item, groups: Vec::new() });
                    rests.push(columns.options(item).to_vec());
                    rests.len() - 1
                });
                rests[index].retain(|option| !options.contains(option));
                partitions[first_partition + index].groups.push(group);
                groups[group].partitions.push(first_partition + index);
            }
            for (partition, options) in
                (first_partition..).zip(rests).filter(|(_, rest)| !rest.is_empty())
            {
                partitions[partition].groups.push(groups.len());
                groups.push(Group { options, partitions: vec![partition] });
            }
        }
        Self { last_item: items[items.len() - 1], groups, partitions }
    }
}
