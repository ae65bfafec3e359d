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
//! One AND and one popcount of a tile with 32 live bits add to the sizes of all its items. Where
//! few options are left in a wide table, it is quicker to add up a row of bytes for each of them.

use crate::engine::failures::MAX_FACTOR;
use crate::engine::sets::{bits_of, size_of_set};
use crate::engine::table::{BLOCK, MAX_NEEDY_ITEMS, Table};
use crate::simd::{Line, Select, Simd, SimdBase, SimdInt, SimdMask, mask32x16, u32x16};

/// A key is an item's weighted size above its number, so that the least key names the best item.
const ITEM_BITS: u32 = MAX_NEEDY_ITEMS.ilog2();
/// Sizes are capped at this, so that a key cannot overflow.
const MAX_SIZE: u32 = (u32::MAX >> ITEM_BITS) / MAX_FACTOR - 1;

/// A byte for each item. A line serves four blocks: the first has the lowest byte of each lane.
type ByteRow = [Line; 2];
pub(super) const MAX_ROW_ITEMS: usize = size_of::<ByteRow>();
const BLOCKS_PER_LINE: usize = 4;
/// Adding up this many rows takes as long as one tile.
const ROWS_PER_TILE: usize = 2;
/// With fewer tiles than this, rows would not repay their making.
const MANY_TILES: usize = 24;

/// What is known of 16 items, each in a lane.
struct Block {
    /// One less than the options that each item needs.
    excess: Line,
    /// Shifted to stand above the item's number.
    factors: Line,
    /// Its tiles follow those of the block before, and end here.
    tiles_end: usize,
}

pub(super) struct Scanner {
    blocks: Vec<Block>,
    tiles: Vec<Line>,
    /// Which 32 options each tile is for.
    tile_offsets: Vec<u32>,
    first_open_bit: usize,
    /// For each option, a 1 for each of its items. There are none in most tables.
    rows: Vec<ByteRow>,
    /// For each block, the items that the last scan found to have no option to spare.
    pub forced: Vec<u16>,
}

pub(super) enum Scan {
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
        self.rows.resize(table.options.len(), ByteRow::default());
        for (option, row) in self.rows.iter_mut().enumerate() {
            let items = table.cells(option).iter().map(|cell| cell.item as usize);
            for item in items.filter(|&item| item < table.needy) {
                let block = item / BLOCK;
                row[block / BLOCKS_PER_LINE].lanes_mut()[item % BLOCK] |= 1 << byte_shift(block);
            }
        }
    }

    /// The sizes of all items as one row, if few options are live.
    #[inline(always)]
    fn sum_of_rows<S: Simd>(&self, simd: S, state: &[u64]) -> Option<[u32x16<S>; 2]> {
        let last = self.rows.len().checked_sub(1)?;
        let words = &state[..last / 64];
        // The last word of options may hold open items too.
        let tail = state[last / 64] & (!0 >> (63 - last % 64));
        let live = (size_of_set(words) + tail.count_ones()) as usize;
        if live > ROWS_PER_TILE * self.tiles.len() || live > u8::MAX.into() {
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
            // A scan reads the state as half words, whose order depends on the machine.
            let offset = if cfg!(target_endian = "big") { offset ^ 1 } else { offset };
            self.tile_offsets.push(offset as u32);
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

    /// Counts the branches of every open item, and finds the forced ones or else the tightest.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(&mut self, simd: S, state: &[u64]) -> Scan {
        let live: &[u32] = bytemuck::cast_slice(state);
        let lane_numbers = u32x16::from_fn(simd, |lane| lane as u32);
        let nothing = u32x16::splat(simd, !0);
        let sums = self.sum_of_rows(simd, state);
        let mut least_keys = nothing;
        let mut any_forced = 0;
        let mut tiles_start = 0;
        for (index, (block, forced)) in self.blocks.iter().zip(&mut self.forced).enumerate() {
            let span = tiles_start..block.tiles_end;
            tiles_start = block.tiles_end;
            let open_at = self.first_open_bit + index * BLOCK;
            let open = (state[open_at / 64] >> (open_at % 64)) as u16;
            *forced = 0;
            if open == 0 {
                continue;
            }
            let mut sizes = u32x16::splat(simd, 0);
            if let Some(sums) = &sums {
                sizes = (sums[index / BLOCKS_PER_LINE] >> byte_shift(index)) & 0xff;
            } else {
                let tiles = &self.tiles[span.clone()];
                for (tile, &offset) in tiles.iter().zip(&self.tile_offsets[span]) {
                    sizes += (tile.load_lanes(simd) & live[offset as usize]).count_ones();
                }
            }
            let branches = sizes - sizes.min(block.excess.load_lanes(simd));
            *forced = open & branches.simd_eq(1).to_bitmask() as u16;
            any_forced |= *forced;

            let weighted = branches.min(MAX_SIZE) * block.factors.load_lanes(simd);
            let numbers = lane_numbers | (index * BLOCK) as u32;
            let is_open = mask32x16::from_bitmask(simd, open.into());
            least_keys = least_keys.min(is_open.select(weighted | numbers, nothing));
        }
        match least_keys.reduce_min() {
            u32::MAX => Scan::NoneOpen,
            key if key >> ITEM_BITS == 0 => Scan::Dead,
            _ if any_forced != 0 => Scan::Forced,
            key => Scan::Tightest(key as usize % MAX_NEEDY_ITEMS),
        }
    }
}

/// Where a block's bytes lie within the lanes of a [`ByteRow`].
#[inline(always)]
fn byte_shift(block: usize) -> u32 {
    u8::BITS * (block % BLOCKS_PER_LINE) as u32
}
