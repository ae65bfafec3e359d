//! The links that dance: a sparse matrix whose rows can be hidden and brought back.
//!
//! A column is an item and a row is an option. Each entry is a *node*, and the nodes of an item's
//! live options form a doubly linked ring, through a head node that has the item's number:
//!
//! ```text
//!   [ 0 ]     [ 1 ]     [ 2 ]        the heads of items 0, 1 and 2
//!     |         |         |
//!   [ 3 ]-----[ 4 ]       |          option 0
//!     |         |         |
//!     |       [ 5 ]-----[ 6 ]        option 1
//!     |         |         |
//!   (back to the head)
//! ```
//!
//! Links are indices into one array. An option's nodes lie side by side, so they need no left and
//! right links. A node that leaves its ring keeps its own links, which say where it goes back.
//!
//! The items that still need an option are *open*, and form one more ring of the same kind.
//!
//! This file builds the matrix and reads it. [`moves`] changes it.

mod invariants;
mod moves;

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::order::Order;
use crate::problem::{Entry, Model};
use moves::Change;
pub(crate) use moves::Mark;

/// One entry of the matrix. In a head, only the links mean anything.
#[derive(Clone, Copy, Default)]
struct Node {
    up: u32,
    down: u32,
    item: u32,
    /// The colour that the option gives the item, as in [`Entry::color_id`].
    color_id: u32,
    option: u32,
}

impl Node {
    fn entry(self) -> Entry {
        Entry { item: self.item, color_id: self.color_id }
    }
}

#[derive(Clone, Copy, Default)]
struct ItemState {
    /// The number of live options that hold the item.
    size: u32,
    /// Its lower bound, less the chosen options that hold it. The item is open while this is
    /// positive.
    need: i64,
    /// Its upper bound, less the same.
    room: u32,
    /// The number of chosen options that give it a colour. They count toward neither bound.
    colorers: u32,
    /// Its neighbours in the ring of open items.
    left: u32,
    right: u32,
}

/// A position of a search: the options that are chosen, and those that are *live*, or still fit.
pub(crate) struct Matrix {
    model: Arc<Model>,
    /// The heads, and then the nodes of each option in turn.
    nodes: Vec<Node>,
    /// The items, and then the head of the ring of open items.
    items: Vec<ItemState>,
    is_live: Vec<bool>,
    live_count: usize,
    open_count: usize,
    chosen: Vec<u32>,
    /// Every change since the root, so that no depth of search needs the call stack.
    trail: Vec<Change>,
    /// A queue of the open items that may have no option to spare.
    tight: Vec<u32>,
    /// The front of that queue. The items before it stay, since an undo may need them again.
    next_tight: usize,
    work: u64,
}

impl Matrix {
    /// The root of a problem. A `seed` shuffles the order within each ring.
    pub(crate) fn new(model: &Arc<Model>, seed: Option<u64>) -> Self {
        let order = Order::new(model, seed);
        let mut matrix = Self {
            model: Arc::clone(model),
            nodes: vec![Node::default(); model.item_count() + model.entry_count()],
            items: vec![ItemState::default(); model.item_count() + 1],
            is_live: vec![false; model.option_count()],
            live_count: order.options.len(),
            open_count: 0,
            chosen: Vec::new(),
            trail: Vec::with_capacity(model.option_count()),
            tight: Vec::new(),
            next_tight: 0,
            work: 0,
        };
        let head = matrix.head_of_open_items();
        matrix.items[head as usize].left = head;
        matrix.items[head as usize].right = head;
        for item in order.items {
            matrix.add_item(item);
        }
        for option in order.options {
            matrix.add_option(option);
        }
        matrix
    }

    /// Gives an item an empty ring, and puts it last among the open items if it needs an option.
    fn add_item(&mut self, item: u32) {
        self.nodes[item as usize].up = item;
        self.nodes[item as usize].down = item;

        let demand = self.model.demand(item);
        let head = self.head_of_open_items();
        self.items[item as usize] = ItemState {
            need: demand.low.into(),
            room: demand.high,
            left: self.items[head as usize].left,
            right: head,
            ..ItemState::default()
        };
        if demand.low > 0 {
            self.open_item(item);
        }
    }

    /// Puts an option last in the ring of each of its items.
    fn add_option(&mut self, option: u32) {
        self.is_live[option as usize] = true;
        for (node, &Entry { item, color_id }) in
            self.nodes_of(option).zip(self.model.entries(option))
        {
            let last = self.nodes[item as usize].up;
            self.nodes[node] = Node { up: last, down: item, item, color_id, option };
            self.nodes[last as usize].down = node as u32;
            self.nodes[item as usize].up = node as u32;
            self.items[item as usize].size += 1;
        }
    }

    fn head_of_open_items(&self) -> u32 {
        self.model.item_count() as u32
    }

    #[inline]
    fn nodes_of(&self, option: u32) -> Range<usize> {
        let head_count = self.model.item_count();
        let entries = self.model.span(option);
        head_count + entries.start..head_count + entries.end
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
        self.is_live[option as usize]
    }

    /// The live options, ascending. It reads through all the others too.
    pub(crate) fn live_options(&self) -> impl Iterator<Item = u32> {
        self.model.options().filter(|&option| self.is_live(option))
    }

    pub(crate) fn live_count(&self) -> usize {
        self.live_count
    }

    pub(crate) fn open_count(&self) -> usize {
        self.open_count
    }

    /// The number of live options and open items, which tells a large subtree from a small one.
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

    /// How much of an item's room its live options could fill.
    pub(crate) fn usable_room(&self, item: u32) -> u32 {
        self.room(item).min(self.size(item))
    }

    /// The items that need an option.
    pub(crate) fn open_items(&self) -> impl Iterator<Item = u32> {
        let head = self.head_of_open_items();
        let right = |&item: &u32| Some(self.items[item as usize].right);
        successors(right(&head), right).take_while(move |&item| item != head)
    }

    /// The live options that hold an item.
    pub(crate) fn options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        self.entries_of(item).map(|(option, _)| option)
    }

    /// The live options that hold an item, each with the colour id that it gives the item.
    pub(crate) fn entries_of(&self, item: u32) -> impl Iterator<Item = (u32, u32)> {
        let down = |&node: &u32| Some(self.nodes[node as usize].down);
        successors(down(&item), down)
            .take_while(move |&node| node != item)
            .map(|node| self.nodes[node as usize])
            .map(|node| (node.option, node.color_id))
    }

    /// The first live option of an item that has one.
    pub(crate) fn first_option(&self, item: u32) -> u32 {
        let first_node = self.nodes[item as usize].down;
        self.nodes[first_node as usize].option
    }
}
