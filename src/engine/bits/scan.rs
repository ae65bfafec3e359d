//! Sizes up all open items at once, sixteen to a vector.
//!
//! The columns are cut into tiles of 16 items by 32 options, and only tiles with a bit are kept:
//!
//! ```text
//!               options 0-31   32-63    64-95
//!   items  0-15   [tile]       [tile]     .
//!   items 16-31     .          [tile]   [tile]
//! ```
//!
//! One AND and one popcount of a tile with 32 live bits add to the sizes of all its items. Where few
//! options are left in a wide table, it is quicker to add up a row of bytes for each of them.

use crate::engine::failures::MAX_FACTOR;
use crate::engine::table::{BLOCK, MAX_NEEDY_ITEMS, Table, bits_of};
use crate::simd::{Line, Select, Simd, SimdBase, SimdInt, SimdMask, mask32x16, u32x16};

/// A key is an item's weighted size above its number, so that the least key names the best item.
const ITEM_BITS: u32 = MAX_NEEDY_ITEMS.ilog2();
const MAX_SIZE: u32 = (u32::MAX >> ITEM_BITS) / MAX_FACTOR - 1;

/// A byte for each item. Byte `b` of a line's lanes is for its block number `b`.
type Row = [Line; 2];
pub(super) const MAX_ROW_ITEMS: usize = size_of::<Row>();
/// With fewer tiles than this, rows would not repay their making.
const MANY_TILES: usize = 24;

struct Block {
    /// One less than the options that each item needs.
    excess: Line,
    /// Shifted to stand above the item's number.
    factors: Line,
    tiles_end: usize,
}

pub(super) struct Scanner {
    blocks: Vec<Block>,
    tiles: Vec<Line>,
    /// Which 32 options each tile is for.
    tile_offsets: Vec<u32>,
    first_open_bit: usize,
    /// For each option, a 1 for each of its items. There are none in most tables.
    rows: Vec<Row>,
    /// For each block, the items that the last scan found to have no option to spare.
    pub forced: Vec<u16>,
}

pub(super) enum Verdict {
    NoneOpen,
    Dead,
    /// See [`Scanner::forced`].
    Forced,
    Tightest(usize),
}

impl Scanner {
    pub(super) fn new(table: &Table) -> Self {
        let block_count = table.needy.div_ceil(BLOCK);
        let mut scanner = Self {
            blocks: Vec::with_capacity(block_count),
            tiles: Vec::with_capacity(4 * block_count),
            tile_offsets: Vec::with_capacity(4 * block_count),
            first_open_bit: table.first_open_bit(),
            rows: Vec::new(),
            forced: vec![0; block_count],
        };
        for first in (0..table.needy).step_by(BLOCK) {
            let items = first..table.needy.min(first + BLOCK);
            for word in 0..table.column_words {
                let mut words = [0; BLOCK];
                for (lane, item) in words.iter_mut().zip(items.clone()) {
                    *lane = table.column(item)[word];
                }
                scanner.add_tile(2 * word, words.map(|word| word as u32));
                scanner.add_tile(2 * word + 1, words.map(|word| (word >> 32) as u32));
            }
            scanner.blocks.push(Block {
                excess: Line::default(),
                factors: Line::from_lanes([1 << ITEM_BITS; BLOCK]),
                tiles_end: scanner.tiles.len(),
            });
        }
        if table.needy <= MAX_ROW_ITEMS && scanner.tiles.len() >= MANY_TILES {
            scanner.add_rows(table);
        }
        scanner
    }

    fn add_rows(&mut self, table: &Table) {
        self.rows.resize(table.options.len(), Row::default());
        for (option, row) in self.rows.iter_mut().enumerate() {
            let items = table.cells(option).iter().map(|cell| cell.item as usize);
            for item in items.filter(|&item| item < table.needy) {
                let block = item / BLOCK;
                row[block / 4].lanes_mut()[item % BLOCK] |= 1 << (8 * (block % 4));
            }
        }
    }

    /// The sizes of all items as one row, if few options are live.
    #[inline(always)]
    fn sum_of_rows<S: Simd>(&self, simd: S, state: &[u64]) -> Option<[u32x16<S>; 2]> {
        let last = self.rows.len().checked_sub(1)?;
        let (words, tail) = (&state[..last / 64], state[last / 64] & !0 >> (63 - last % 64));
        let live = words.iter().fold(tail.count_ones(), |live, word| live + word.count_ones());
        if live as usize > (2 * self.tiles.len()).min(u8::MAX.into()) {
            return None;
        }
        let mut sums = [u32x16::splat(simd, 0); 2];
        for (index, rows) in self.rows.chunks(64).enumerate() {
            let word = words.get(index).copied().unwrap_or(tail);
            for [low, high] in bits_of(word).map(|bit| &rows[bit]) {
                sums = [sums[0] + low.load_lanes(simd), sums[1] + high.load_lanes(simd)];
            }
        }
        Some(sums)
    }

    fn add_tile(&mut self, offset: usize, tile: [u32; BLOCK]) {
        if tile != [0; BLOCK] {
            self.tiles.push(Line::from_lanes(tile));
            self.tile_offsets.push(offset as u32 ^ u32::from(cfg!(target_endian = "big")));
        }
    }

    /// The work of one scan.
    pub(super) fn work(&self) -> u64 {
        (15 + self.blocks.len() + self.tiles.len() / 4) as u64
    }

    /// An open item needs one option at least.
    #[inline(always)]
    pub(super) fn set_need(&mut self, item: usize, need: u32) {
        self.blocks[item / BLOCK].excess.lanes_mut()[item % BLOCK] = need - 1;
    }

    #[inline(always)]
    pub(super) fn set_factor(&mut self, item: usize, factor: u32) {
        self.blocks[item / BLOCK].factors.lanes_mut()[item % BLOCK] = factor << ITEM_BITS;
    }

    #[inline(always)]
    pub(super) fn scan<S: Simd>(&mut self, simd: S, state: &[u64]) -> Verdict {
        let live: &[u32] = bytemuck::cast_slice(state);
        let lane_numbers = u32x16::from_fn(simd, |lane| lane as u32);
        let nothing = u32x16::splat(simd, !0);
        let sums = self.sum_of_rows(simd, state);
        let (mut least, mut any_forced, mut tiles_start) = (nothing, 0, 0);
        for (index, (block, forced)) in self.blocks.iter().zip(&mut self.forced).enumerate() {
            let span = std::mem::replace(&mut tiles_start, block.tiles_end)..block.tiles_end;
            let open_at = self.first_open_bit + index * BLOCK;
            let open = (state[open_at / 64] >> (open_at % 64)) as u16;
            *forced = 0;
            if open == 0 {
                continue;
            }
            let mut sizes = u32x16::splat(simd, 0);
            if let Some(sums) = &sums {
                sizes = (sums[index / 4] >> (8 * (index as u32 % 4))) & 0xff;
            } else {
                for (tile, &offset) in self.tiles[span.clone()].iter().zip(&self.tile_offsets[span])
                {
                    sizes += (tile.load_lanes(simd) & live[offset as usize]).count_ones();
                }
            }
            let branches = sizes - sizes.min(block.excess.load_lanes(simd));
            *forced = open & branches.simd_eq(1).to_bitmask() as u16;
            any_forced |= *forced;

            let weighted = branches.min(MAX_SIZE) * block.factors.load_lanes(simd);
            let numbers = lane_numbers | (index * BLOCK) as u32;
            let is_open = mask32x16::from_bitmask(simd, open.into());
            least = least.min(is_open.select(weighted | numbers, nothing));
        }
        match least.reduce_min() {
            u32::MAX => Verdict::NoneOpen,
            key if key >> ITEM_BITS == 0 => Verdict::Dead,
            _ if any_forced != 0 => Verdict::Forced,
            key => Verdict::Tightest(key as usize % MAX_NEEDY_ITEMS),
        }
    }
}
