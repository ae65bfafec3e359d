//! The open nodes of a count, and the making of their children. States are `N` words long.

use std::array::from_fn;

use super::judge::{BRANCH_BITS, CountField};
use crate::engine::bitsliced::plane::{GROUPS, LANES, NIBBLE_MAX, Slab};
use crate::engine::sets::{bits_of, clear, set_range};
use crate::engine::table::Table;
use crate::simd::{BitSet, Line, Simd};

#[derive(Clone, Copy, Default)]
struct Branching {
    item: u16,
    /// Branches not yet begun, unless the item runs out of options first.
    left: u16,
}

pub(super) struct Stack<const N: usize> {
    /// For each option, the bits that survive it.
    survivors: Vec<[u64; N]>,
    /// For each option, what it takes from the counts. It is empty if there are none.
    spendings: Vec<[u64; N]>,
    /// The options of each needy item, and then all options.
    columns: Vec<[u64; N]>,
    /// The first `height` of these two are the open nodes.
    states: Vec<[u64; N]>,
    branchings: Vec<Branching>,
    height: usize,
    pub batch: Box<[Slab; N]>,
}

impl<const N: usize> Stack<N> {
    /// An empty stack, and the table's root as the first node of the batch.
    pub(super) fn new(table: &Table, counts: &[Option<CountField>]) -> Self {
        let option_count = table.options.len();
        let mut survivors = vec![[!0; N]; option_count];
        let mut spendings = vec![[0; N]; if table.has_counts { option_count } else { 0 }];
        let mut columns = vec![[0; N]; table.needy + 1];
        let mut root = [0; N];
        write_rows(table, counts, N, survivors.as_flattened_mut(), spendings.as_flattened_mut());
        for (item, column) in columns[..table.needy].iter_mut().enumerate() {
            column[..table.column_words].copy_from_slice(table.column(item));
        }
        set_range(&mut columns[table.needy], 0..option_count);
        table.write_root(&mut root);
        for (quota, field) in table.quotas.iter().zip(counts) {
            if let Some(field) = field {
                field.add(&mut root, field.spare + quota.need);
            }
        }

        let mut batch: Box<[Slab; N]> =
            vec![Slab::EMPTY; N].try_into().unwrap_or_else(|_| unreachable!("there are N"));
        write_lane(&mut batch, 0, &root);
        Self {
            survivors,
            spendings,
            columns,
            states: Vec::new(),
            branchings: Vec::new(),
            height: 0,
            batch,
        }
    }

    /// Pushes these nodes of the batch, each with the choice that the judge made for it.
    #[inline(always)]
    pub(super) fn push_from_batch(&mut self, nodes: &Line, choices: &[Line; 64]) {
        let count = nodes.0.into_iter().map(u64::count_ones).sum::<u32>() as usize;
        let top = self.height..self.height + count;
        if self.states.len() < top.end {
            self.states.resize(top.end, [0; N]);
            self.branchings.resize(top.end, Branching::default());
        }
        self.height = top.end;
        let mut slots = self.states[top.clone()].iter_mut().zip(&mut self.branchings[top]);
        let batch = &*self.batch;
        for group in 0..GROUPS {
            for (row, (state, branching)) in bits_of(nodes.0[group]).zip(&mut slots) {
                let choice = choices[row % 64].0[group] as u16;
                let branches = choice % (1 << BRANCH_BITS);
                for (word, slab) in state.iter_mut().zip(batch) {
                    *word = slab.rows[row % 64].0[group];
                }
                *branching = Branching {
                    item: choice >> BRANCH_BITS,
                    // The judge stops counting there.
                    left: if branches == NIBBLE_MAX as u16 { u16::MAX } else { branches },
                };
            }
        }
    }

    /// Puts the next child of each of the topmost nodes in the batch, and returns their number.
    ///
    /// It takes three loops so that no step waits for the one before it: each store's address is
    /// known early, and no branch depends on a node.
    #[inline(always)]
    pub(super) fn fill_batch<S: Simd>(&mut self, simd: S) -> usize {
        let mut options = [0_u16; LANES];
        let mut lanes = 0;
        while lanes < LANES && self.height > 0 {
            let top = self.height.saturating_sub(LANES - lanes)..self.height;
            let states = &mut self.states[top.clone()];
            let branchings = &mut self.branchings[top.clone()];
            let columns = &self.columns[..];
            let survivors = &self.survivors[..];
            let spendings = &self.spendings[..];
            let batch = &mut *self.batch;

            // Find each node's next option.
            for ((state, branching), option) in
                states.iter().zip(&mut *branchings).zip(&mut options)
            {
                let (first, has_more) =
                    first_option(simd, state, &columns[branching.item as usize]);
                *option = first as u16;
                branching.left = (branching.left - 1) * u16::from(has_more);
            }
            // Take it in a lane of the batch.
            for (index, (state, &option)) in states.iter().zip(&options).enumerate() {
                let survivors = &survivors[option as usize];
                let mut child = from_fn(|word| state[word] & survivors[word]);
                if let Some(spending) = spendings.get(option as usize) {
                    child = from_fn(|word| child[word] - spending[word]);
                }
                write_lane(batch, lanes + index, &child);
            }
            // Forbid it in the node, and keep the nodes that have branches left.
            let mut kept = 0;
            for (index, &option) in options[..states.len()].iter().enumerate() {
                let branching = branchings[index];
                states[kept] = states[index];
                branchings[kept] = branching;
                clear(&mut states[kept], option as usize);
                kept += usize::from(branching.left > 0);
            }
            lanes += top.len();
            self.height = top.start + kept;
        }
        lanes
    }
}

/// Fills in what each option leaves and spends. It is not generic, so it is compiled only once.
fn write_rows(
    table: &Table,
    counts: &[Option<CountField>],
    words: usize,
    survivors: &mut [u64],
    spendings: &mut [u64],
) {
    for (option, row) in survivors.chunks_mut(words).enumerate() {
        table.clear_conflicts(option, row);
    }
    for (option, row) in spendings.chunks_mut(words).enumerate() {
        let fields = table.cells(option).iter().filter_map(|cell| counts[cell.item as usize]);
        for field in fields {
            field.add(row, 1);
        }
    }
}

#[inline(always)]
fn write_lane<const N: usize>(batch: &mut [Slab; N], lane: usize, state: &[u64; N]) {
    for (slab, &word) in batch.iter_mut().zip(state) {
        *slab.word_mut(lane) = word;
    }
}

/// The first option of a column that is live, and whether there is another.
#[inline(always)]
fn first_option<S: Simd, const N: usize>(
    simd: S,
    state: &[u64; N],
    column: &[u64; N],
) -> (usize, bool) {
    // A bit for each word that has such an option.
    let mut occupied = 0_u64;
    let (state_lines, _) = state.as_chunks::<8>();
    let (column_lines, _) = column.as_chunks::<8>();
    for (index, (&state, &column)) in state_lines.iter().zip(column_lines).enumerate() {
        occupied |= u64::from((Line(state).load(simd) & Line(column).load(simd)).nonzero_words())
            << (8 * index);
    }
    for word in N / 8 * 8..N {
        occupied |= u64::from(state[word] & column[word] != 0) << word;
    }
    let word = (occupied.trailing_zeros() as usize).min(N - 1);
    let bits = state[word] & column[word];
    let more = (occupied & occupied.wrapping_sub(1)) | (bits & bits.wrapping_sub(1));
    (64 * word + bits.trailing_zeros() as usize, more != 0)
}
