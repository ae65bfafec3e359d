//! Counts each item's live options in planes, and finds each node's tightest item.

use std::ops::Range;

use super::plane::{NIBBLE_MAX, Nibble, bit_of, none};
use crate::engine::sets::members;
use crate::engine::table::Table;
use crate::simd::{BitSet, Line, Simd, Vector};

/// The planes of each item's options. An option's plane has its number in the table.
pub(super) struct Columns {
    /// In fours, filled up with a plane that is always empty.
    quads: Vec<[u16; 4]>,
    /// For each item.
    spans: Vec<Span>,
}

struct Span {
    quads: Range<usize>,
    /// The number of options, without the filling.
    size: usize,
}

impl Columns {
    /// An item that is not `wanted` is left without options.
    pub(super) fn new(table: &Table, empty_plane: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let mut options: Vec<u16> = Vec::with_capacity(table.cell_count());
        let spans = (0..table.quotas.len()).map(|item| {
            let start = options.len();
            if wanted(item) {
                options.extend(members(table.column(item)).map(|option| option as u16));
            }
            let size = options.len() - start;
            options.resize(options.len().next_multiple_of(4), empty_plane as u16);
            Span { quads: start / 4..options.len() / 4, size }
        });
        Self { spans: spans.collect(), quads: options.as_chunks().0.to_vec() }
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    /// The work of reading every column once.
    pub(super) fn work(&self) -> u64 {
        2 * self.quads.len() as u64
    }

    #[inline(always)]
    pub(super) fn options(&self, item: usize) -> &[u16] {
        let span = &self.spans[item];
        &self.quads[span.quads.clone()].as_flattened()[..span.size]
    }

    /// An item's live options less its excess, from 0 to 15.
    #[inline(always)]
    pub(super) fn count<S: Simd>(
        &self,
        simd: S,
        planes: &[Line],
        item: usize,
        excess: Option<Nibble<S>>,
    ) -> Nibble<S> {
        let mut count = Nibble::splat(simd, 0);
        let mut overflowed = none(simd);
        for quad in &self.quads[self.spans[item].quads.clone()] {
            let [a, b, c, d] = quad.map(usize::from);
            overflowed |= count.add_four([
                planes[a].load(simd),
                planes[b].load(simd),
                planes[c].load(simd),
                planes[d].load(simd),
            ]);
        }
        if let Some(excess) = excess {
            let too_few;
            (count, too_few) = count.minus(excess);
            count.set_where(too_few, Nibble::splat(simd, 0));
        }
        count.set_where(overflowed, Nibble::splat(simd, NIBBLE_MAX));
        count
    }
}

/// For each node, the first open item with the fewest branches among those offered.
pub(super) struct Tightest<'a, S: Simd> {
    pub branches: Nibble<S>,
    pub any_open: Vector<S>,
    /// The bits of the item's number.
    number: &'a mut [Line],
}

impl<'a, S: Simd> Tightest<'a, S> {
    /// Writes numbers to the first of these planes. A node with no open item gets `items`.
    #[inline(always)]
    pub(super) fn new(simd: S, items: usize, planes: &'a mut [Line]) -> Self {
        let number = &mut planes[..(usize::BITS - items.leading_zeros()) as usize];
        for (bit, plane) in number.iter_mut().enumerate() {
            plane.store(bit_of(simd, items, bit));
        }
        Self { branches: Nibble::splat(simd, 0), any_open: none(simd), number }
    }

    /// Offers an item to the nodes in which it is `open`.
    #[inline(always)]
    pub(super) fn offer(&mut self, item: usize, open: Vector<S>, branches: Nibble<S>) {
        let (_, has_fewer) = branches.minus(self.branches);
        let better = open & (has_fewer | !self.any_open);
        self.any_open |= open;
        self.branches.set_where(better, branches);
        for (bit, plane) in self.number.iter_mut().enumerate() {
            plane.store(better.blend(bit_of(open.simd, item, bit), plane.load(open.simd)));
        }
    }
}
