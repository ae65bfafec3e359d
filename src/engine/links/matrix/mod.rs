//! The links that dance: a sparse matrix whose rows can be hidden and brought back.
//!
//! ```text
//!   item 0    item 1    item 2       nodes[0..items] are the list heads
//!     |         |         |
//!   [ 3 ]-----[ 4 ]       |          option 0
//!     |         |         |
//!     |       [ 5 ]-----[ 6 ]        option 1
//!     |         |         |
//!   (back to the head: each list is a ring)
//! ```
//!
//! An option's nodes lie side by side, so they need no left and right links. A node that leaves
//! its ring keeps its own links, which say where it goes back. Every change is written on a trail
//! and undone from there, so no depth of search needs the call stack.

mod invariants;

use std::sync::Arc;

use crate::engine::Scope;
use crate::engine::order::Order;
use crate::problem::{Entry, Model};

#[derive(Clone, Copy, Default)]
struct Link {
    up: u32,
    down: u32,
    entry_item: u32,
    entry_shade: u32,
    option: u32,
}

#[derive(Clone, Copy, Default)]
struct ItemState {
    /// Live options that hold the item.
    size: u32,
    /// Options still to be chosen for the lower bound, or less than 1 once it is met.
    need: i64,
    /// Options that the upper bound still admits.
    room: u32,
    /// Chosen options that share the item's colour.
    sharers: u32,
    /// Neighbours in the ring of open items: those that need an option.
    left: u32,
    right: u32,
}

#[derive(Clone, Copy)]
enum Change {
    Hid(u32),
    Took(u32),
}

/// A position to come back to with [`Matrix::undo`], with the forced moves pending there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    trail: usize,
    urgent: usize,
    urgent_seen: usize,
}

pub(crate) struct Matrix {
    model: Arc<Model>,
    nodes: Vec<Link>,
    /// One more than there are items: the last heads the ring of open items.
    items: Vec<ItemState>,
    live: Vec<bool>,
    live_count: usize,
    open_count: usize,
    trail: Vec<Change>,
    chosen: Vec<u32>,
    /// Open items that may have no option to spare.
    urgent: Vec<u32>,
    /// How many of those have been looked at.
    urgent_seen: usize,
    work: u64,
}

impl Matrix {
    pub(crate) fn new(model: &Arc<Model>, seed: Option<u64>) -> Self {
        let order = Order::new(model, seed);
        let head = model.item_count();
        let mut matrix = Self {
            model: Arc::clone(model),
            nodes: vec![Link::default(); head + model.entry_count()],
            items: vec![ItemState::default(); head + 1],
            live: vec![false; model.option_count()],
            live_count: order.options.len(),
            open_count: 0,
            trail: Vec::with_capacity(model.option_count()),
            chosen: Vec::new(),
            urgent: Vec::new(),
            urgent_seen: 0,
            work: 0,
        };
        (matrix.items[head].left, matrix.items[head].right) = (head as u32, head as u32);
        order.items.iter().for_each(|&item| matrix.add_item(item));
        (order.options.iter()).for_each(|&option| matrix.add_option(option));
        matrix
    }

    fn add_item(&mut self, item: u32) {
        let (demand, head) = (self.model.demand(item), self.model.item_count());
        let list = &mut self.nodes[item as usize];
        (list.up, list.down) = (item, item);
        self.items[item as usize] = ItemState {
            need: demand.low.into(),
            room: demand.high,
            left: self.items[head].left,
            right: head as u32,
            ..ItemState::default()
        };
        if demand.low > 0 {
            self.reopen(item);
        }
    }

    fn add_option(&mut self, option: u32) {
        self.live[option as usize] = true;
        for (node, entry) in self.nodes_of(option).zip(self.model.entries(option)) {
            let up = std::mem::replace(&mut self.nodes[entry.item as usize].up, node as u32);
            self.nodes[up as usize].down = node as u32;
            self.nodes[node] = Link {
                up,
                down: entry.item,
                entry_item: entry.item,
                entry_shade: entry.shade,
                option,
            };
            self.items[entry.item as usize].size += 1;
        }
    }

    #[inline]
    fn nodes_of(&self, option: u32) -> std::ops::Range<usize> {
        let (span, heads) = (self.model.span(option), self.model.item_count());
        heads + span.start..heads + span.end
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub(crate) fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn is_live(&self, option: u32) -> bool {
        self.live[option as usize]
    }

    pub(crate) fn live_count(&self) -> usize {
        self.live_count
    }

    pub(crate) fn open_count(&self) -> usize {
        self.open_count
    }

    /// The live options and open items together, which is how subtrees are told large from small.
    pub(crate) fn bulk(&self) -> usize {
        self.live_count + self.open_count
    }

    /// The number of live options that hold an item.
    pub(crate) fn size(&self, item: u32) -> u32 {
        self.items[item as usize].size
    }

    /// How many more options an item must have.
    pub(crate) fn need(&self, item: u32) -> u32 {
        self.items[item as usize].need.max(0) as u32
    }

    /// How many more options a primary item may have.
    pub(crate) fn room(&self, item: u32) -> u32 {
        self.items[item as usize].room
    }

    /// The items that need an option.
    pub(crate) fn open_items(&self) -> impl Iterator<Item = u32> {
        let head = self.model.item_count() as u32;
        let right = |&item: &u32| Some(self.items[item as usize].right);
        std::iter::successors(right(&head), right).take_while(move |&item| item != head)
    }

    /// The live options that hold an item.
    pub(crate) fn options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        self.entries_of(item).map(|(option, _)| option)
    }

    /// The same, each with the shade that it gives the item.
    pub(crate) fn entries_of(&self, item: u32) -> impl Iterator<Item = (u32, u32)> {
        let down = |&node: &u32| Some(self.nodes[node as usize].down);
        std::iter::successors(down(&item), down)
            .take_while(move |&node| node != item)
            .map(|node| self.nodes[node as usize])
            .map(|link| (link.option, link.entry_shade))
    }

    /// The first live option of an item that has one.
    pub(crate) fn first_option(&self, item: u32) -> u32 {
        self.nodes[self.nodes[item as usize].down as usize].option
    }

    /// Takes a live option out of the lists of all its items.
    #[inline]
    pub(crate) fn hide(&mut self, option: u32) {
        debug_assert!(self.is_live(option));
        self.trail.push(Change::Hid(option));
        self.live[option as usize] = false;
        self.live_count -= 1;
        let nodes = self.nodes_of(option);
        self.work += 4 * nodes.len() as u64;
        for node in nodes {
            let link = self.nodes[node];
            self.nodes[link.up as usize].down = link.down;
            self.nodes[link.down as usize].up = link.up;
            let item = &mut self.items[link.entry_item as usize];
            item.size -= 1;
            if item.need > 0 && i64::from(item.size) <= item.need {
                self.urgent.push(link.entry_item);
            }
        }
    }

    fn unhide(&mut self, option: u32) {
        self.live[option as usize] = true;
        self.live_count += 1;
        for node in self.nodes_of(option) {
            let link = self.nodes[node];
            self.nodes[link.up as usize].down = node as u32;
            self.nodes[link.down as usize].up = node as u32;
            self.items[link.entry_item as usize].size += 1;
        }
    }

    /// Chooses a live option, and hides those that no longer fit.
    pub(crate) fn take(&mut self, option: u32) {
        self.choose(option);
        self.hide(option);
        self.hide_all_rivals(option);
    }

    /// Hides every option of an item, and appends them to `options`. This is Knuth's *cover*: done once for all
    /// the item's branches, it keeps their cost linear in their number.
    pub(super) fn cover(&mut self, item: u32, options: &mut Vec<u32>) {
        let start = options.len();
        options.extend(self.options_of(item));
        options[start..].iter().for_each(|&option| self.hide(option));
    }

    /// Chooses an option that [`cover`](Self::cover) has just hidden.
    pub(super) fn take_covered(&mut self, option: u32) {
        self.work += 4 * self.nodes_of(option).len() as u64;
        self.choose(option);
        self.hide_all_rivals(option);
    }

    #[inline]
    fn choose(&mut self, option: u32) {
        self.trail.push(Change::Took(option));
        self.chosen.push(option);
        for node in self.nodes_of(option) {
            self.count_use(self.entry_at(node));
        }
    }

    #[inline]
    fn hide_all_rivals(&mut self, option: u32) {
        for node in self.nodes_of(option) {
            let entry = self.entry_at(node);
            let item = &self.items[entry.item as usize];
            // A colour's first taker has hidden all who disagree.
            if item.room == 0 || (entry.shade != 0 && item.sharers == 1) {
                self.hide_rivals(entry);
            }
        }
    }

    fn entry_at(&self, node: usize) -> Entry {
        Entry { item: self.nodes[node].entry_item, shade: self.nodes[node].entry_shade }
    }

    fn hide_rivals(&mut self, entry: Entry) {
        let mut node = self.nodes[entry.item as usize].down;
        while node != entry.item {
            let rival = self.nodes[node as usize];
            if entry.clashes(rival.entry_shade) {
                self.hide(rival.option);
            }
            node = rival.down;
        }
    }

    fn count_use(&mut self, entry: Entry) {
        let item = &mut self.items[entry.item as usize];
        if entry.shade != 0 {
            item.sharers += 1;
            return;
        }
        item.room -= 1;
        item.need -= 1;
        if item.need == 0 {
            let (left, right) = (item.left, item.right);
            self.items[left as usize].right = right;
            self.items[right as usize].left = left;
            self.open_count -= 1;
        }
    }

    fn uncount_use(&mut self, entry: Entry) {
        let item = &mut self.items[entry.item as usize];
        if entry.shade != 0 {
            item.sharers -= 1;
            return;
        }
        item.room += 1;
        item.need += 1;
        if item.need == 1 {
            self.reopen(entry.item);
        }
    }

    fn reopen(&mut self, item: u32) {
        let ItemState { left, right, .. } = self.items[item as usize];
        self.items[left as usize].right = item;
        self.items[right as usize].left = item;
        self.open_count += 1;
    }

    /// Takes forced options until none is left, or names an item that can no longer be covered.
    pub(crate) fn propagate(&mut self) -> Result<(), u32> {
        while let Some(&item) = self.urgent.get(self.urgent_seen) {
            let ItemState { size, need, .. } = self.items[item as usize];
            if i64::from(size) < need {
                return Err(item);
            }
            self.urgent_seen += 1;
            if need > 0 && i64::from(size) == need {
                self.take(self.first_option(item));
            }
        }
        self.check_invariants();
        Ok(())
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), urgent: self.urgent.len(), urgent_seen: self.urgent_seen }
    }

    pub(crate) fn undo(&mut self, mark: Mark) {
        self.urgent.truncate(mark.urgent);
        self.urgent_seen = mark.urgent_seen;
        // Whatever left a ring remembers its neighbours as they were then,
        // so all must come back in the opposite order.
        for index in (mark.trail..self.trail.len()).rev() {
            match self.trail[index] {
                Change::Hid(option) => self.unhide(option),
                Change::Took(option) => {
                    self.chosen.pop();
                    for node in self.nodes_of(option).rev() {
                        self.uncount_use(self.entry_at(node));
                    }
                }
            }
        }
        self.trail.truncate(mark.trail);
        self.check_invariants();
    }

    /// Goes to the root of a scope, and says whether its required options fit together.
    pub(crate) fn start(&mut self, scope: &Scope) -> bool {
        self.undo(Mark::default());
        self.urgent = self.open_items().collect();
        self.work += self.urgent.len() as u64;
        for &option in &scope.forbidden {
            if self.is_live(option) {
                self.hide(option);
            }
        }
        scope.required.iter().all(|&option| {
            let fits = self.is_live(option);
            if fits {
                self.take(option);
            }
            fits
        })
    }
}
