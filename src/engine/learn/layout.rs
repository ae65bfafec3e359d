//! The problem, laid out so that the inner loops run a fixed number of steps.
//!
//! Lists in exact cover are short and of uneven length, so a plain loop spends most of its time on
//! guessing its end wrong. Here they are padded to whole chunks with spare options, which are
//! hidden for good, and spare items, which never run out.
//!
//! Options keep their numbers. Items are sorted into *slots*:
//!
//! ```text
//! | once, with a choice | once, with one option or none | once at most | counter | spare |
//! ```
//!
//! The first two classes are called primary here, and the third secondary. A *counter* is an item
//! with any other bounds.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::order::Order;
use crate::problem::{Demand, Model};

/// The options of an item come in chunks of this many.
pub(super) const CHUNK: usize = 8;
/// An option's *head* is its first this many primary items, which are found without a loop.
pub(super) const HEAD: usize = 4;

pub(super) type Chunk = [u32; CHUNK];

/// An item's live options: their number in the low half, and their wrapping sum in the high half.
/// One subtraction keeps both, and when one option is left, the sum names it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally(u64);

impl Tally {
    /// More options than any problem can hide.
    const ENDLESS: Self = Self(i32::MAX as u64);

    #[inline]
    pub(super) fn add(&mut self, option: u32) {
        self.0 = self.0.wrapping_add(u64::from(option) << 32 | 1);
    }

    #[inline]
    pub(super) fn remove(&mut self, option: u32) {
        self.0 = self.0.wrapping_sub(u64::from(option) << 32 | 1);
    }

    #[inline]
    pub(super) fn size(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn sole_option(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The classes of items, in the order of their slots.
#[derive(Clone, Copy)]
enum Class {
    Choice,
    NoChoice,
    Secondary,
    Counter,
}

impl Class {
    fn of(demand: Demand, size: u32) -> Self {
        match demand {
            Demand { low: 1, high: 1, .. } if size >= 2 => Self::Choice,
            Demand { low: 1, high: 1, .. } => Self::NoChoice,
            Demand { low: 0, high: 1, .. } => Self::Secondary,
            _ => Self::Counter,
        }
    }
}

pub(super) struct Layout {
    model: Arc<Model>,
    slot_of: Vec<u32>,
    choice_count: usize,
    primary_count: usize,
    first_counter: usize,
    /// Slot `s` owns `chunks[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    chunks: Vec<Chunk>,
    /// The colour id that each option in `chunks` gives its item. Empty without colours.
    color_ids: Vec<Chunk>,
    /// The slots of each option's first primary items.
    heads: Vec<[u32; HEAD]>,
    /// The slots of the others, as for `chunks`. Both are empty if no option has more.
    tail_starts: Vec<u32>,
    tails: Vec<u32>,
}

impl Layout {
    /// Also returns the tally of each slot, with every option live.
    pub(super) fn new(model: &Arc<Model>, seed: Option<u64>) -> (Self, Vec<Tally>) {
        let order = Order::new(model, seed);
        let mut by_item = vec![Tally::default(); model.item_count()];
        let mut longest = 0;
        for &option in &order.options {
            let entries = model.entries(option);
            longest = longest.max(entries.len());
            for entry in entries {
                by_item[entry.item as usize].add(option);
            }
        }
        let (mut layout, tallies) = Self::with_slots(model, &order.items, &by_item);
        layout.fill(&order.options);
        if longest > HEAD {
            layout.fill_tails();
        }
        (layout, tallies)
    }

    /// Sorts the items into slots, and makes room for their columns.
    fn with_slots(model: &Arc<Model>, items: &[u32], by_item: &[Tally]) -> (Self, Vec<Tally>) {
        let class_of = |item: u32| Class::of(model.demand(item), by_item[item as usize].size());
        let mut sizes = [0; 4];
        for &item in items {
            sizes[class_of(item) as usize] += 1;
        }
        let choice_count = sizes[Class::Choice as usize];
        let primary_count = choice_count + sizes[Class::NoChoice as usize];
        let first_counter = primary_count + sizes[Class::Secondary as usize];

        let mut next_slot = [0, choice_count, primary_count, first_counter];
        let mut slot_of = vec![0; items.len()];
        let mut tallies = vec![Tally::ENDLESS; items.len() + HEAD];
        for &item in items {
            let slot = &mut next_slot[class_of(item) as usize];
            slot_of[item as usize] = *slot as u32;
            tallies[*slot] = by_item[item as usize];
            *slot += 1;
        }

        let mut starts = vec![0; tallies.len() + 1];
        let mut total = 0;
        for (end, tally) in starts[1..].iter_mut().zip(&tallies[..items.len()]) {
            total += tally.size().div_ceil(CHUNK as u32);
            *end = total;
        }
        starts[items.len()..].fill(total);

        let layout = Self {
            model: Arc::clone(model),
            slot_of,
            choice_count,
            primary_count,
            first_counter,
            starts,
            chunks: vec![spares(model.option_count()); total as usize],
            color_ids: vec![[0; CHUNK]; if model.has_colors() { total as usize } else { 0 }],
            heads: vec![spares(items.len()); model.option_count()],
            tail_starts: Vec::new(),
            tails: Vec::new(),
        };
        (layout, tallies)
    }

    /// Writes these options into their items' columns, and gives each its head.
    fn fill(&mut self, options: &[u32]) {
        let with_first_place = |&slot: &u32| (slot, self.starts[slot as usize] as usize * CHUNK);
        let mut cursors: Vec<(u32, usize)> = self.slot_of.iter().map(with_first_place).collect();
        let members = self.chunks.as_flattened_mut();
        let color_ids = self.color_ids.as_flattened_mut();
        let model = &*self.model;
        let primary_count = self.primary_count;
        for &option in options {
            let head = &mut self.heads[option as usize];
            let mut length = 0;
            for entry in model.entries(option) {
                let (slot, place) = &mut cursors[entry.item as usize];
                members[*place] = option;
                if entry.color_id != 0 {
                    color_ids[*place] = entry.color_id;
                } else if (*slot as usize) < primary_count && length < HEAD {
                    head[length] = *slot;
                    length += 1;
                }
                *place += 1;
            }
        }
    }

    fn fill_tails(&mut self) {
        self.tail_starts.push(0);
        for option in self.model.options() {
            let entries = self.model.entries(option).iter();
            let slots = entries.map(|entry| self.slot_of[entry.item as usize]);
            let primaries = slots.filter(|&slot| (slot as usize) < self.primary_count);
            self.tails.extend(primaries.skip(HEAD));
            self.tail_starts.push(self.tails.len() as u32);
        }
    }

    pub(super) fn model(&self) -> &Model {
        &self.model
    }

    /// The options, spare ones included.
    pub(super) fn option_count(&self) -> usize {
        self.heads.len() + CHUNK
    }

    /// The slots, spare ones included.
    pub(super) fn slot_count(&self) -> usize {
        self.slot_of.len() + HEAD
    }

    /// The slots of the items that a search may have to branch on.
    pub(super) fn choice_count(&self) -> usize {
        self.choice_count
    }

    pub(super) fn primary_count(&self) -> usize {
        self.primary_count
    }

    #[inline]
    fn span(&self, slot: u32) -> Range<usize> {
        self.starts[slot as usize] as usize..self.starts[slot as usize + 1] as usize
    }

    /// The options of an item.
    #[inline]
    pub(super) fn column(&self, slot: u32) -> &[Chunk] {
        &self.chunks[self.span(slot)]
    }

    /// The colour ids of a coloured item's options, in the order of its column.
    pub(super) fn color_ids(&self, slot: u32) -> &[Chunk] {
        &self.color_ids[self.span(slot)]
    }

    /// Visits the slots of an option's primary items, and maybe some spare ones.
    #[inline(always)]
    pub(super) fn for_each_primary(&self, option: u32, mut visit: impl FnMut(u32)) {
        for slot in self.heads[option as usize] {
            visit(slot);
        }
        for &slot in self.tail(option) {
            visit(slot);
        }
    }

    /// The same, but it may leave out slot `known`. The head's last slot takes its turn, which
    /// saves a visit at no cost in branches.
    #[inline(always)]
    pub(super) fn for_each_other(&self, option: u32, known: u32, mut visit: impl FnMut(u32)) {
        let [others @ .., last] = self.heads[option as usize];
        let mut is_left_out = last == known;
        for slot in others {
            is_left_out |= slot == known;
            visit(select_unpredictable(slot == known, last, slot));
        }
        if !is_left_out {
            visit(last);
        }
        for &slot in self.tail(option) {
            visit(slot);
        }
    }

    #[inline(always)]
    fn tail(&self, option: u32) -> &[u32] {
        match self.tail_starts.get(option as usize..option as usize + 2) {
            Some(&[start, end]) => &self.tails[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Whether any item is other than primary.
    pub(super) fn has_others(&self) -> bool {
        self.primary_count < self.slot_of.len()
    }

    /// The slots and colour ids of an option's secondary items.
    pub(super) fn secondaries(&self, option: u32) -> impl Iterator<Item = (u32, u32)> {
        let entries = self.model.entries(option).iter();
        let slots = entries.map(|entry| (self.slot_of[entry.item as usize], entry.color_id));
        let secondary_slots = self.primary_count..self.first_counter;
        slots.filter(move |&(slot, _)| secondary_slots.contains(&(slot as usize)))
    }

    /// The slots of all counters.
    pub(super) fn counter_slots(&self) -> Range<u32> {
        self.first_counter as u32..self.slot_of.len() as u32
    }

    /// The slots of an option's counters.
    #[inline]
    pub(super) fn counters(&self, option: u32) -> impl Iterator<Item = u32> {
        let slots = self.model.entries(option).iter().map(|entry| self.slot_of(entry.item));
        slots.filter(|&slot| slot as usize >= self.first_counter)
    }

    #[inline]
    pub(super) fn slot_of(&self, item: u32) -> u32 {
        self.slot_of[item as usize]
    }
}

/// Each place has a spare of its own, so that no write has to wait for the one before.
fn spares<const N: usize>(first: usize) -> [u32; N] {
    std::array::from_fn(|place| (first + place) as u32)
}
