//! The constraints in sliced ELLPACK form, so that eight of them are worked on at once.
//!
//! Prices and the dual bound both make *passes*: for each row in turn, sum up a value of its
//! options, and then change that value for all of them. Here each option has a *slot* in each of
//! its rows, and its value is handed on from slot to slot:
//!
//! ```text
//!            lane 0   lane 1          A block holds a row in each lane, and its rows
//!   block 0  [ a ]    [ c ]           share no option. Or it holds one long row,
//!            [ b ]    [ d ]           spread over all the lanes.
//!              |  \  /
//!   block 1  [ b ]  X [ a ]           Each slot reads from the option's slot before it,
//!            [ c ]    [ - ]           and the first from the last: the option's home.
//! ```
//!
//! So a pass reads at random but writes in order, which is what vector instructions can do.

use std::array::from_fn;
use std::ops::Range;

use super::constraints::{Constraint, Constraints, UNCLASSED};
use super::lanes::{LANES, Lanes, zip};
use crate::engine::Matrix;

/// What a block costs beside its slots, in lines of slots.
const BLOCK_COST: usize = 3;
/// The first line of slots belongs to no option. Empty slots read from it.
const BLANK: u32 = 0;
/// The place of an option that is no longer live.
const GONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct SlicedMatrix {
    options: Vec<u32>,
    /// For each option, its last slot.
    homes: Vec<u32>,
    blocks: Vec<Block>,
    items: Vec<Lanes<Option<u32>>>,
    /// For each slot, its option's place in `options`, or one past the end.
    owners: Vec<Lanes<u32>>,
    /// For each slot, the slot that it reads from.
    sources: Vec<Lanes<u32>>,
}

struct Block {
    lines: Range<u32>,
    class: u8,
    /// Whether it holds one row only, which counts as that of lane 0.
    is_spread: bool,
}

impl Block {
    fn lines(&self) -> Range<usize> {
        self.lines.start as usize..self.lines.end as usize
    }
}

impl SlicedMatrix {
    /// Lays the rows out, and returns their prices in the same arrangement.
    pub(super) fn new(mut all: Constraints) -> (Self, Vec<Lanes<i64>>) {
        let rows = all.by_class_longest_first();
        let mut sliced = Self { options: std::mem::take(&mut all.options), ..Self::default() };
        // Blocks are seldom full.
        let lines_for = |count: usize| count / LANES * 3 / 2;
        sliced.owners.reserve(lines_for(all.members.len()));
        sliced.add_lines(1);
        let mut prices = Vec::with_capacity(lines_for(rows.len()));
        for mut class in rows.chunk_by(|a, b| a.class == b.class) {
            while !class.is_empty() {
                let (block, rest) = class.split_at(rows_for_a_block(class));
                class = rest;
                sliced.add_block(block, &all);
                prices.push(from_fn(|lane| block.get(lane).map_or(0, |row| row.price)));
            }
        }
        sliced.link();
        (sliced, prices)
    }

    /// Adds `count` lines of empty slots, and returns them.
    fn add_lines(&mut self, count: usize) -> &mut [Lanes<u32>] {
        let start = self.owners.len();
        let nobody = self.options.len() as u32;
        self.owners.resize(start + count, [nobody; LANES]);
        &mut self.owners[start..]
    }

    fn add_block(&mut self, rows: &[Constraint], all: &Constraints) {
        let start = self.owners.len() as u32;
        if let [row] = rows {
            let members = all.members_of(row);
            let lines = self.add_lines(members.len().div_ceil(LANES));
            lines.as_flattened_mut()[..members.len()].copy_from_slice(members);
        } else {
            let lines = self.add_lines(longest(rows));
            for (lane, row) in rows.iter().enumerate() {
                for (line, &member) in lines.iter_mut().zip(all.members_of(row)) {
                    line[lane] = member;
                }
            }
        }
        self.items.push(from_fn(|lane| rows.get(lane)?.item));
        self.blocks.push(Block {
            lines: start..self.owners.len() as u32,
            class: rows[0].class,
            is_spread: rows.len() == 1,
        });
    }

    /// Works out the sources and the homes from the owners.
    fn link(&mut self) {
        let owners = self.owners.as_flattened();
        let nobody = self.options.len();
        let mut latest = vec![BLANK; nobody + 1];
        for (slot, &owner) in owners.iter().enumerate() {
            latest[owner as usize] = slot as u32;
        }
        self.sources = vec![[BLANK; LANES]; self.owners.len()];
        let slots = self.sources.as_flattened_mut().iter_mut().zip(owners);
        for (slot, (source, &owner)) in slots.enumerate() {
            let before = std::mem::replace(&mut latest[owner as usize], slot as u32);
            *source = if owner as usize == nobody { BLANK } else { before };
        }
        latest.pop();
        self.homes = latest;
    }

    /// The same rows with the same prices, over only those options that are still live.
    pub(super) fn narrowed(&self, matrix: &Matrix, prices: &[Lanes<i64>]) -> Constraints {
        let mut all = Constraints::default();
        let mut places = vec![GONE; self.options.len() + 1];
        all.options.resize(matrix.live_count() + 1, 0);
        // Which options are live is all but random, so nothing here branches on it.
        let mut count = 0;
        for (place, &option) in places.iter_mut().zip(&self.options) {
            let is_live = matrix.is_live(option);
            *place = if is_live { count } else { GONE };
            all.options[count as usize] = option;
            count += u32::from(is_live);
        }
        all.options.pop();

        all.rows.reserve(self.blocks.len() * LANES);
        all.members.resize(self.slot_count(), 0);
        let mut end = 0;
        for ((block, items), prices) in self.blocks.iter().zip(&self.items).zip(prices) {
            let owners = self.owners[block.lines()].as_flattened();
            let stride = if block.is_spread { 1 } else { LANES };
            for lane in 0..stride {
                let start = end;
                let mut slot = lane;
                while let Some(&owner) = owners.get(slot) {
                    all.members[end as usize] = places[owner as usize];
                    end += u32::from(places[owner as usize] != GONE);
                    slot += stride;
                }
                all.add(Constraint {
                    item: items[lane],
                    class: block.class,
                    price: prices[lane],
                    members: start..end,
                });
            }
        }
        all.members.truncate(end as usize);
        all
    }

    /// All that were live when the sliced matrix was made. Some may be hidden by now.
    pub(crate) fn options(&self) -> &[u32] {
        &self.options
    }

    /// The item of each row, block by block. A lane without a row is like an empty cap.
    pub(super) fn items(&self) -> &[Lanes<Option<u32>>] {
        &self.items
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.sources.len() * LANES
    }
}

fn longest(rows: &[Constraint]) -> usize {
    rows.iter().map(|row| row.members.len()).fold(0, usize::max)
}

/// How many of the first rows of `class` go into the next block. Rows go side by side, unless one
/// is so long that most slots would be empty.
fn rows_for_a_block(class: &[Constraint]) -> usize {
    let rows = &class[..class.len().min(LANES)];
    let spread = |row: &Constraint| row.members.len().div_ceil(LANES) + BLOCK_COST;
    let side_by_side = longest(rows) + BLOCK_COST;
    let pays = side_by_side < rows.iter().map(spread).sum();
    if pays && rows[0].class != UNCLASSED { rows.len() } else { 1 }
}

/// How many more options each row of a sliced matrix must have, and may have.
#[derive(Default)]
pub(super) struct Quotas {
    pub need: Vec<Lanes<u32>>,
    pub room: Vec<Lanes<u32>>,
}

impl Quotas {
    pub(super) fn read(&mut self, sliced: &SlicedMatrix, matrix: &Matrix) {
        let need = |item: Option<u32>| item.map_or(0, |item| matrix.need(item));
        let room = |item: Option<u32>| item.map_or(1, |item| matrix.usable_room(item));
        self.need.clear();
        self.room.clear();
        self.need.extend(sliced.items().iter().map(|items| from_fn(|lane| need(items[lane]))));
        self.room.extend(sliced.items().iter().map(|items| from_fn(|lane| room(items[lane]))));
    }
}

/// A value for each option of a sliced matrix, on which passes are made.
#[derive(Default)]
pub(super) struct Values<T> {
    slots: Vec<Lanes<T>>,
}

impl<T: Copy> Values<T> {
    /// Sets the values, in the order of [`SlicedMatrix::options`]. `blank` adds nothing to a row's
    /// sum.
    #[inline(always)]
    pub(super) fn set(&mut self, sliced: &SlicedMatrix, blank: T, values: impl Iterator<Item = T>) {
        if self.slots.len() < sliced.sources.len() {
            self.slots.resize(sliced.sources.len(), [blank; LANES]);
        }
        let slots = self.slots.as_flattened_mut();
        slots[BLANK as usize] = blank;
        for (&home, value) in sliced.homes.iter().zip(values) {
            slots[home as usize] = value;
        }
    }

    #[inline(always)]
    pub(super) fn iter(&self, sliced: &SlicedMatrix) -> impl Iterator<Item = T> {
        let slots = self.slots.as_flattened();
        sliced.homes.iter().map(|&home| slots[home as usize])
    }

    /// For each block in turn: sums each row's values with `add`, has `decide` turn the sums into
    /// changes, and has `apply` make each row's change to its values.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        sliced: &SlicedMatrix,
        add: impl Fn(T, T) -> T + Copy,
        mut decide: impl FnMut(usize, Lanes<T>) -> Lanes<T>,
        apply: impl Fn(T, T) -> T + Copy,
    ) {
        let slots = &mut self.slots[..sliced.sources.len()];
        let blank = slots[0][BLANK as usize];
        for (at, block) in sliced.blocks.iter().enumerate() {
            let mut sums = [blank; LANES];
            for (line, sources) in block.lines().zip(&sliced.sources[block.lines()]) {
                let all = slots.as_flattened();
                // SAFETY: `link` makes each source the number of a slot. Checks here cost a third.
                #[expect(unsafe_code)]
                let values = from_fn(|lane| unsafe { *all.get_unchecked(sources[lane] as usize) });
                slots[line] = values;
                sums = zip(sums, values, add);
            }
            let changes = if block.is_spread {
                // The lanes are parts of one row, and are added in the same order on every CPU.
                let [a, b, c, d] = from_fn(|lane| add(sums[lane], sums[lane + LANES / 2]));
                let mut one_row = [blank; LANES];
                one_row[0] = add(add(a, c), add(b, d));
                [decide(at, one_row)[0]; LANES]
            } else {
                decide(at, sums)
            };
            for values in &mut slots[block.lines()] {
                *values = zip(*values, changes, apply);
            }
        }
    }
}
