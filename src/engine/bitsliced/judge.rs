//! Opens 512 nodes at once, with one plane for each bit of their states.

use super::plane::{NIBBLE_MAX, Nibble, bit_of, none, population};
use crate::engine::table::{Table, members};
use crate::simd::{Line, Vector};

/// Planes of a verdict: the number of branches, then the item to branch on.
pub(super) const BRANCH_BITS: usize = 4;

/// Forced moves are made in the planes if items have fewer options than this on average.
const SPARSE_ITEM_SIZE: usize = 12;
/// Sweeps for forced moves end when fewer nodes than this still have any.
const SWEEP_QUORUM: u32 = 128;

pub(super) struct Judge {
    items: Vec<Item>,
    /// The options of each item in fours, filled up with a plane that is always empty.
    quads: Vec<[u16; 4]>,
    needy: usize,
    option_count: usize,
    first_open_bit: usize,
    has_counts: bool,
    /// Whether options can still be added once every item is satisfied.
    has_extras: bool,
    /// The options that each node is forced to take. It is empty if sweeps are not made.
    forced: Vec<Line>,
    pub work: u64,
}

struct Item {
    quads: std::ops::Range<usize>,
    size: usize,
    count: Option<CountField>,
}

/// Where a state holds the room that an item has left.
#[derive(Clone, Copy)]
pub(super) struct CountField {
    pub bit: usize,
    /// The room that is left when the item is satisfied.
    pub spare: u32,
}

pub(super) struct Verdict {
    pub solved: u32,
    pub branching: Line,
    /// Whether the states were changed.
    pub moved: bool,
}

impl Judge {
    /// `empty_bit` is a bit that no state has.
    pub(super) fn new(
        table: &Table,
        counts: &[Option<CountField>],
        empty_bit: usize,
        has_extras: bool,
    ) -> Self {
        let needy_cells: u32 = (0..table.needy)
            .flat_map(|item| table.column(item))
            .map(|word| word.count_ones())
            .sum();
        let is_sparse = (needy_cells as usize) < SPARSE_ITEM_SIZE * table.needy;
        let sweeps = is_sparse && !table.has_colors && !table.has_counts;

        let mut options: Vec<u16> = Vec::with_capacity(table.cell_count());
        let items = counts.iter().enumerate().map(|(item, &count)| {
            let start = options.len();
            if item < table.needy || count.is_some() || sweeps {
                options.extend(members(table.column(item)).map(|option| option as u16));
            }
            let size = options.len() - start;
            options.resize(options.len().next_multiple_of(4), empty_bit as u16);
            Item { quads: start / 4..options.len() / 4, size, count }
        });
        Self {
            items: items.collect(),
            quads: options.as_chunks().0.to_vec(),
            needy: table.needy,
            option_count: table.options.len(),
            first_open_bit: table.first_open_bit(),
            has_counts: table.has_counts,
            has_extras,
            forced: vec![Line::default(); if sweeps { table.options.len() } else { 0 }],
            work: 0,
        }
    }

    /// Judges the nodes in `used`. Fills `choice` with the branches and the item of each, where
    /// the item after the needy ones stands for all live options.
    #[inline(always)]
    pub(super) fn judge<V: Vector>(
        &mut self,
        planes: &mut [Line],
        used: &Line,
        choice: &mut [Line; 64],
    ) -> Verdict {
        let mut alive = V::load(used);
        if self.has_counts {
            self.hide_options_of_full_items::<V>(planes);
        }
        if !self.forced.is_empty() {
            self.make_forced_moves(planes, &mut alive);
        }
        let (mut branches, any_open) = self.pick_items::<V>(planes, choice);
        let solved = alive & !any_open;
        let mut branching = alive & any_open & branches.is_nonzero();
        if self.has_extras {
            let mut any_live = none::<V>();
            for live in &planes[..self.option_count] {
                any_live = any_live | V::load(live);
            }
            branches.set_where(solved & any_live, Nibble::splat(NIBBLE_MAX));
            branching = branching | (solved & any_live);
        }
        branches.store(choice);
        Verdict {
            solved: population(solved),
            branching: branching.to_line(),
            moved: self.has_counts || !self.forced.is_empty(),
        }
    }

    #[inline(always)]
    fn hide_options_of_full_items<V: Vector>(&mut self, planes: &mut [Line]) {
        for item in &self.items {
            let Some(field) = item.count else { continue };
            let has_room = Nibble::<V>::load(&planes[field.bit..]).is_nonzero();
            if (!has_room).nonzero_words() == 0 {
                continue;
            }
            for &option in item.options(&self.quads) {
                let live = &mut planes[option as usize];
                *live = (V::load(live) & has_room).to_line();
            }
            self.work += item.size as u64 / 2;
        }
    }

    #[inline(always)]
    fn make_forced_moves<V: Vector>(&mut self, planes: &mut [Line], alive: &mut V) {
        while population(self.sweep::<V, true>(planes, alive) & *alive) >= SWEEP_QUORUM {}
        // The last moves found have yet to reach the items that were swept before them.
        self.sweep::<V, false>(planes, alive);
        for (live, forced) in planes.iter_mut().zip(&mut self.forced) {
            *live = (V::load(live) & !V::load(forced)).to_line();
            *forced = Line::default();
        }
    }

    /// Visits each item: hides the rivals of its forced option, and, if `FORCE`, forces its only
    /// option. Forced options stay live meanwhile. Returns the nodes that had a new forced move.
    #[inline(always)]
    fn sweep<V: Vector, const FORCE: bool>(&mut self, planes: &mut [Line], alive: &mut V) -> V {
        let (live, open) = planes.split_at_mut(self.first_open_bit);
        let (live, forced) = (&mut live[..self.forced.len()], &mut self.forced[..]);
        let [mut moved, mut dead] = [none::<V>(); 2];
        for (index, item) in self.items.iter().enumerate() {
            let options = item.options(&self.quads);
            let [mut covered, mut some, mut several, mut single] = [none::<V>(); 4];
            for &option in options {
                let (live, forced) =
                    (V::load(&live[option as usize]), V::load(&forced[option as usize]));
                dead = dead | (covered & forced);
                covered = covered | forced;
                several = several | (some & live);
                some = some | live;
            }
            if index < self.needy {
                let still_open = V::load(&open[index]) & !covered;
                open[index] = still_open.to_line();
                dead = dead | (still_open & !some);
                single = still_open & !several;
                moved = moved | single;
            }
            for &option in options {
                let (live, forced) = (&mut live[option as usize], &mut forced[option as usize]);
                let survives = V::load(live) & (V::load(forced) | !covered);
                *live = survives.to_line();
                if FORCE {
                    *forced = (V::load(forced) | (survives & single)).to_line();
                }
            }
        }
        *alive = *alive & !dead;
        self.work += 4 * self.quads.len() as u64;
        moved
    }

    /// Finds each node's first open item with the fewest branches. Returns that number, which
    /// stops at 15, and the nodes that have an open item.
    #[inline(always)]
    fn pick_items<V: Vector>(
        &mut self,
        planes: &[Line],
        choice: &mut [Line; 64],
    ) -> (Nibble<V>, V) {
        let number_bits = (usize::BITS - self.needy.leading_zeros()) as usize;
        let numbers = &mut choice[BRANCH_BITS..][..number_bits];
        for (bit, number) in numbers.iter_mut().enumerate() {
            *number = bit_of::<V>(self.needy, bit).to_line();
        }
        let (mut fewest, mut any_open) = (Nibble::splat(0), none::<V>());
        for (index, item) in self.items[..self.needy].iter().enumerate() {
            let (mut excess, mut open) = (None, V::load(&planes[self.first_open_bit + index]));
            if let Some(field) = item.count {
                let room = Nibble::<V>::load(&planes[field.bit..]);
                let (need_less_one, satisfied) = room.minus(Nibble::splat(field.spare + 1));
                (excess, open) = (Some(need_less_one), !satisfied);
            }
            if open.nonzero_words() == 0 {
                continue;
            }
            let branches = count_branches(planes, &self.quads[item.quads.clone()], excess);
            self.work += 2 * item.quads.len() as u64 + 4;

            let better = open & (branches.minus(fewest).1 | !any_open);
            any_open = any_open | open;
            fewest.set_where(better, branches);
            for (bit, number) in numbers.iter_mut().enumerate() {
                *number = better.select(bit_of(index, bit), V::load(number)).to_line();
            }
        }
        (fewest, any_open)
    }
}

impl Item {
    #[inline(always)]
    fn options<'a>(&self, quads: &'a [[u16; 4]]) -> &'a [u16] {
        &quads[self.quads.clone()].as_flattened()[..self.size]
    }
}

/// An item's live options less its excess, from 0 to 15.
#[inline(always)]
fn count_branches<V: Vector>(
    planes: &[Line],
    quads: &[[u16; 4]],
    excess: Option<Nibble<V>>,
) -> Nibble<V> {
    let (mut count, mut many) = (Nibble::splat(0), none::<V>());
    for quad in quads {
        let [a, b, c, d] = quad.map(usize::from);
        many = many
            | count.add_four([
                V::load(&planes[a]),
                V::load(&planes[b]),
                V::load(&planes[c]),
                V::load(&planes[d]),
            ]);
    }
    if let Some(excess) = excess {
        let too_few;
        (count, too_few) = count.minus(excess);
        count.set_where(too_few, Nibble::splat(0));
    }
    count.set_where(many, Nibble::splat(NIBBLE_MAX));
    count
}

impl CountField {
    pub(super) fn add(self, state: &mut [u64], amount: u32) {
        state[self.bit / 64] += u64::from(amount) << (self.bit % 64);
    }
}
