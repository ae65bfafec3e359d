//! Opens the 512 nodes of a count, with one plane for each bit of their states.

use crate::engine::bitsliced::columns::{Columns, Tightest};
use crate::engine::bitsliced::overlaps::Overlaps;
use crate::engine::bitsliced::plane::{NIBBLE_MAX, Nibble, none};
use crate::engine::bitsliced::propagate::{LIFETIME_BITS, Propagator, Vitals, Wiring};
use crate::engine::table::Table;
use crate::simd::{BitSet, Line, Simd, SimdBase, Vector};

/// Planes of a verdict: the number of branches, then the item to branch on.
pub(super) const BRANCH_BITS: usize = 4;

/// Forced moves are made in the planes if items have fewer options than this on average.
const SPARSE_ITEM_SIZE: usize = 12;
/// Passes for forced moves end when fewer nodes than this still have any.
const QUORUM: u32 = 128;

pub(super) struct Judge<'a> {
    table: &'a Table,
    counts: &'a [Option<CountField>],
    columns: Columns,
    propagator: Option<Propagator>,
    state_planes: usize,
    /// Whether options can still be added once every item is satisfied.
    has_extras: bool,
    pub work: u64,
}

/// Where a state holds the room that an item has left.
#[derive(Clone, Copy)]
pub(super) struct CountField {
    pub bit: usize,
    /// The room that is left when the item is satisfied.
    pub spare: u32,
}

pub(super) struct BatchVerdict {
    pub solved: u32,
    pub branching: Line,
    /// Whether the states were changed.
    pub moved: bool,
}

impl<'a> Judge<'a> {
    /// `empty` is a bit that no state has.
    pub(super) fn new(
        table: &'a Table,
        counts: &'a [Option<CountField>],
        empty: usize,
        has_extras: bool,
    ) -> Self {
        let is_sparse = table.needy_cell_count() < SPARSE_ITEM_SIZE * table.needy;
        let propagates = is_sparse && !table.has_colors && !table.has_counts;
        let is_read = |item: usize| item < table.needy || counts[item].is_some() || propagates;
        let columns = Columns::new(table, empty, is_read);
        let state_planes = (empty + 1).next_multiple_of(64);
        let open = |item| if item < table.needy { table.first_open_bit() + item } else { empty };
        let wiring =
            Wiring { option_count: table.options.len(), open, empty, first_free: state_planes };
        let propagator = if propagates {
            Some(Propagator::new(&columns, &Overlaps::ignored(columns.len()), &wiring))
        } else {
            None
        };
        Self { table, counts, columns, propagator, state_planes, has_extras, work: 0 }
    }

    pub(super) fn plane_count(&self) -> usize {
        self.propagator.as_ref().map_or(self.state_planes, |propagator| propagator.plane_count)
    }

    /// Judges the nodes in `used`. Fills `choice` with the branches and the item of each, where
    /// the item after the needy ones stands for all live options.
    #[inline(always)]
    pub(super) fn judge<S: Simd>(
        &mut self,
        simd: S,
        planes: &mut [Line],
        used: &Line,
        choice: &mut [Line; 64],
    ) -> BatchVerdict {
        if self.table.has_counts {
            self.hide_options_of_full_items(simd, planes);
        }
        let alive = self.make_forced_moves(planes, used.load(simd));
        let Tightest { mut branches, any_open, .. } =
            self.pick_items(simd, planes, &mut choice[BRANCH_BITS..]);
        let solved = alive & !any_open;
        let mut branching = alive & any_open & branches.is_nonzero();
        if self.has_extras {
            let mut any_live = none(simd);
            for live in &planes[..self.table.options.len()] {
                any_live |= live.load(simd);
            }
            branches.set_where(solved & any_live, Nibble::splat(simd, NIBBLE_MAX));
            branching |= solved & any_live;
        }
        branches.store(choice);
        BatchVerdict {
            solved: solved.population(),
            branching: Line(branching.to_array()),
            moved: self.table.has_counts || self.propagator.is_some(),
        }
    }

    #[inline(always)]
    fn hide_options_of_full_items<S: Simd>(&mut self, simd: S, planes: &mut [Line]) {
        for (item, count) in self.counts.iter().enumerate() {
            let Some(field) = count else { continue };
            let has_room = Nibble::load(simd, &planes[field.bit..]).is_nonzero();
            if (!has_room).is_empty() {
                continue;
            }
            for &option in self.columns.options(item) {
                let live = &mut planes[option as usize];
                live.store(live.load(simd) & has_room);
            }
            self.work += self.columns.options(item).len() as u64 / 2;
        }
    }

    /// Returns the nodes that are still alive.
    #[inline(always)]
    fn make_forced_moves<S: Simd>(&mut self, planes: &mut [Line], alive: Vector<S>) -> Vector<S> {
        let Some(propagator) = &self.propagator else { return alive };
        let table = self.table;
        let simd = alive.simd;
        let mut lifetime = [Line::default(); LIFETIME_BITS];
        let mut vitals = Vitals::new(alive, &mut lifetime);
        loop {
            propagator.pass::<S, true>(planes, &mut vitals);
            self.work += 2 * self.columns.work();
            if (vitals.moved & vitals.alive).population() < QUORUM {
                break;
            }
        }
        // The last moves found have yet to reach the items that were visited before them.
        propagator.pass::<S, false>(planes, &mut vitals);
        self.work += 2 * self.columns.work();

        // A state holds neither the options that are taken nor the items that they cover.
        let (states, singles) = planes.split_at_mut(propagator.singles.start);
        for (option, live) in states[..table.options.len()].iter_mut().enumerate() {
            let first_item = table.cells(option)[0].item as usize;
            live.store(live.load(simd) & !singles[first_item].load(simd));
        }
        let open = &mut states[table.first_open_bit()..table.state_bits()];
        for (open, single) in open.iter_mut().zip(&*singles) {
            open.store(open.load(simd) & !single.load(simd));
        }
        singles[..propagator.singles.len()].fill(Line::default());
        vitals.alive
    }

    #[inline(always)]
    fn pick_items<'p, S: Simd>(
        &mut self,
        simd: S,
        planes: &[Line],
        numbers: &'p mut [Line],
    ) -> Tightest<'p, S> {
        let mut tightest = Tightest::new(simd, self.table.needy, numbers);
        let open = &planes[self.table.first_open_bit()..self.table.state_bits()];
        for (item, (open, count)) in open.iter().zip(self.counts).enumerate() {
            let mut open = open.load(simd);
            let mut excess = None;
            if let Some(field) = count {
                let room = Nibble::load(simd, &planes[field.bit..]);
                let (need_less_one, satisfied) = room.minus(Nibble::splat(simd, field.spare + 1));
                excess = Some(need_less_one);
                open = !satisfied;
            }
            if !open.is_empty() {
                tightest.offer(item, open, self.columns.count(simd, planes, item, excess));
                self.work += 2 * self.columns.options(item).len().div_ceil(4) as u64 + 4;
            }
        }
        tightest
    }
}

impl CountField {
    pub(super) fn add(self, state: &mut [u64], amount: u32) {
        state[self.bit / 64] += u64::from(amount) << (self.bit % 64);
    }
}
