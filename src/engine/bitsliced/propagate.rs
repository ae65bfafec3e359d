//! Makes the forced moves of 512 nodes, as a straight-line program on their planes.
//!
//! A pass visits each item in turn. An item is *single* in a node if its one live option must be
//! taken. That option stays live, and has no plane to say that it is taken: the item that saw it
//! last is single, and that is how the next of its items finds out, and hides its rivals.

use super::columns::Columns;
use super::overlaps::{Cluster, Overlaps};
use super::plane::none;
use crate::simd::{Line, Simd, Vector};

/// The planes that a program works on, beside those of the options.
pub(super) struct Wiring<F> {
    pub option_count: usize,
    /// Gives the plane of the nodes in which an item needs an option.
    pub open: F,
    /// A plane that is always empty.
    pub empty: usize,
    /// From here on the planes are the program's own.
    pub first_free: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Operands: each option with the single of its last item, then the item's single and open.
    Visit,
    /// A group is live if one of its options is. Operands: the options, then the group.
    Merge,
    /// Options die with their group. Operands as for a merge.
    Split,
}

/// Steps of one kind that have one number of options, so that a common number can be unrolled.
struct Run {
    kind: Kind,
    size: usize,
    operands: std::ops::Range<usize>,
}

/// A plane, as its distance in bytes from the first. Only [`Propagator::add`] makes one.
#[derive(Clone, Copy)]
struct Operand(u32);

/// The planes of a pass, which are known to reach past every operand of its program.
struct Planes<'a>(&'a mut [Line]);

impl Planes<'_> {
    /// Checking and scaling an index here would be two fifths of the instructions of a pass.
    #[inline(always)]
    #[expect(unsafe_code)]
    fn at(&mut self, Operand(offset): Operand) -> &mut Line {
        debug_assert!((offset as usize) < size_of_val(self.0));
        // SAFETY: `add` keeps `extent` above every operand, and `pass` cuts the slice to it.
        unsafe { &mut *self.0.as_mut_ptr().byte_add(offset as usize) }
    }
}

pub(super) struct Propagator {
    runs: Vec<Run>,
    operands: Vec<Operand>,
    /// One more than the highest plane among them.
    extent: usize,
    /// The item of each visit.
    pub visits: Vec<u16>,
    /// The planes of singles, those of the items first. They must be empty before the first pass.
    pub singles: std::ops::Range<usize>,
    pub plane_count: usize,
}

/// Which nodes are alive, and for how many steps each was.
pub(super) struct Vitals<'a, S: Simd> {
    pub alive: Vector<S>,
    /// The nodes in which the last pass found a new forced move.
    pub moved: Vector<S>,
    steps: u32,
    /// A Gray code, so that counting a step changes one plane.
    lifetime: &'a mut [Line; LIFETIME_BITS],
}

pub(super) const LIFETIME_BITS: usize = 16;

impl<'a, S: Simd> Vitals<'a, S> {
    #[inline(always)]
    pub(super) fn new(alive: Vector<S>, lifetime: &'a mut [Line; LIFETIME_BITS]) -> Self {
        lifetime.fill(Line::default());
        Self { alive, moved: none(alive.simd), steps: 0, lifetime }
    }

    /// Counts a step, which these nodes do not survive.
    #[inline(always)]
    pub(super) fn step(&mut self, failed: Vector<S>) {
        self.alive &= !failed;
        self.steps += 1;
        let plane = &mut self.lifetime[self.steps.trailing_zeros() as usize % LIFETIME_BITS];
        plane.store(plane.load(failed.simd) ^ self.alive);
    }
}

/// The steps that a node survived, from its bits of the lifetime.
#[inline(always)]
pub(super) fn steps_survived(gray: u16) -> usize {
    let mut binary = gray;
    for shift in [8, 4, 2, 1] {
        binary ^= binary >> shift;
    }
    binary.into()
}

impl Propagator {
    pub(super) fn new(
        columns: &Columns,
        overlaps: &Overlaps,
        wiring: &Wiring<impl Fn(usize) -> usize>,
    ) -> Self {
        let mut first_partition = wiring.first_free + columns.len();
        let singles = wiring.first_free..first_partition + overlaps.partition_count();
        let mut program = Self {
            runs: Vec::new(),
            operands: Vec::with_capacity(4 * columns.work() as usize + 2 * columns.len()),
            extent: 0,
            visits: Vec::with_capacity(columns.len()),
            plane_count: singles.end + overlaps.most_groups(),
            singles,
        };
        let single = |item| wiring.first_free + item;
        // In the order of a pass, an option's last item comes before its first.
        let mut last_seen = vec![0; wiring.option_count];
        for &item in &overlaps.order {
            for &option in columns.options(item) {
                last_seen[usize::from(option)] = item;
            }
        }
        let mut clusters = overlaps.clusters.iter().peekable();
        for &item in &overlaps.order {
            let options = columns.options(item).iter().map(|&option| {
                let option = usize::from(option);
                [option, single(std::mem::replace(&mut last_seen[option], item))]
            });
            program.add_visit(item, options, [single(item), (wiring.open)(item)]);
            if let Some(cluster) = clusters.next_if(|cluster| cluster.last_item == item) {
                program.add_cluster(cluster, first_partition, wiring);
                first_partition += cluster.partitions.len();
            }
        }
        program
    }

    /// Partitions are the items of a coarser problem, whose options are groups. So they are visited
    /// too.
    fn add_cluster(
        &mut self,
        cluster: &Cluster,
        first_partition: usize,
        wiring: &Wiring<impl Fn(usize) -> usize>,
    ) {
        let first_group = self.singles.end;
        self.add_groups(Kind::Merge, cluster);
        // The first half is visited again, to hear what the second has found.
        let partitions = cluster.partitions.iter().enumerate();
        for (index, partition) in partitions.cycle().take(cluster.partitions.len() * 3 / 2) {
            let groups = partition.groups.iter().map(|&group| {
                let partner =
                    cluster.groups[group].partitions.iter().find(|&&other| other != index);
                [
                    first_group + group,
                    partner.map_or(wiring.empty, |partition| first_partition + partition),
                ]
            });
            self.add_visit(
                partition.item,
                groups,
                [first_partition + index, (wiring.open)(partition.item)],
            );
        }
        self.add_groups(Kind::Split, cluster);
    }

    fn add_groups(&mut self, kind: Kind, cluster: &Cluster) {
        for (plane, group) in (self.singles.end..).zip(&cluster.groups) {
            let options = group.options.iter().map(|&option| usize::from(option));
            self.add(kind, group.options.len(), options.chain([plane]));
        }
    }

    fn add_visit(
        &mut self,
        item: usize,
        options: impl ExactSizeIterator<Item = [usize; 2]>,
        own: [usize; 2],
    ) {
        self.visits.push(item as u16);
        self.add(Kind::Visit, options.len(), options.chain([own]).flatten());
    }

    fn add(&mut self, kind: Kind, size: usize, operands: impl Iterator<Item = usize>) {
        let start = self.operands.len();
        operands.for_each(|plane| {
            self.extent = self.extent.max(plane + 1);
            self.operands.push(Operand((plane * size_of::<Line>()) as u32));
        });
        match self.runs.last_mut() {
            Some(run) if (run.kind, run.size) == (kind, size) => {
                run.operands.end = self.operands.len();
            }
            _ => self.runs.push(Run { kind, size, operands: start..self.operands.len() }),
        }
    }

    /// Visits every item. Unless `FORCE`, it only carries out the moves that are already known.
    #[inline(always)]
    pub(super) fn pass<S: Simd, const FORCE: bool>(
        &self,
        planes: &mut [Line],
        vitals: &mut Vitals<S>,
    ) {
        let simd = vitals.alive.simd;
        let planes = &mut Planes(&mut planes[..self.extent]);
        vitals.moved = none(simd);
        for run in &self.runs {
            let operands = &self.operands[run.operands.clone()];
            // The sizes that 9x9 sudoku has get loops of their own, which are unrolled.
            match (run.kind, run.size) {
                (Kind::Visit, 3) if FORCE => visit::<S, FORCE>(planes, operands, 3, vitals),
                (Kind::Visit, 9) if FORCE => visit::<S, FORCE>(planes, operands, 9, vitals),
                (Kind::Visit, size) => visit::<S, FORCE>(planes, operands, size, vitals),
                (Kind::Merge, 3) => merge(simd, planes, operands, 3),
                (Kind::Merge, size) => merge(simd, planes, operands, size),
                (Kind::Split, 3) => split(simd, planes, operands, 3),
                (Kind::Split, size) => split(simd, planes, operands, size),
            }
        }
    }
}

/// Visits a run of items that have `size` options each.
#[inline(always)]
fn visit<S: Simd, const FORCE: bool>(
    planes: &mut Planes,
    operands: &[Operand],
    size: usize,
    vitals: &mut Vitals<S>,
) {
    let simd = vitals.alive.simd;
    let mut rest = operands.as_chunks::<2>().0;
    while let Some((options, [own, later @ ..])) = rest.split_at_checked(size) {
        rest = later;
        // The nodes in which an option of this item is taken.
        let mut covered = none(simd);
        for &[option, single] in options {
            covered |= planes.at(option).load(simd) & planes.at(single).load(simd);
        }
        // There only taken options stay live. These are the nodes with one left, and with more.
        let mut some = none(simd);
        let mut several = none(simd);
        for &[option, single] in options {
            let live = planes.at(option).load(simd) & (planes.at(single).load(simd) | !covered);
            planes.at(option).store(live);
            several |= some & live;
            some |= live;
        }
        let [single, open] = *own;
        let open = planes.at(open).load(simd);
        let forced = if FORCE { open & !several } else { none(simd) };
        vitals.moved |= forced & !(covered | planes.at(single).load(simd));
        planes.at(single).store(covered | forced);
        let is_starved = open & !some;
        let is_covered_twice = covered & several;
        vitals.step(is_starved | is_covered_twice);
    }
}

#[inline(always)]
fn merge<S: Simd>(simd: S, planes: &mut Planes, operands: &[Operand], size: usize) {
    for step in operands.chunks_exact(size + 1) {
        let mut live = none(simd);
        for &option in &step[..size] {
            live |= planes.at(option).load(simd);
        }
        planes.at(step[size]).store(live);
    }
}

#[inline(always)]
fn split<S: Simd>(simd: S, planes: &mut Planes, operands: &[Operand], size: usize) {
    for step in operands.chunks_exact(size + 1) {
        let live = planes.at(step[size]).load(simd);
        for &option in &step[..size] {
            let plane = planes.at(option);
            plane.store(plane.load(simd) & live);
        }
    }
}
