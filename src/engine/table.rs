//! A subproblem as rows and columns of bits, with its options and items numbered afresh.
//!
//! A position is one bit set, its state:
//!
//! ```text
//!   | live options ... | pad to 16 | open items ... |
//! ```
//!
//! Taking an option clears the bits of its conflict row: the options that it rules out, itself,
//! and the items that it covers. Only an item with room for several needs a count beside that.

use super::Matrix;
use super::sets::{clear, set_range, size_of_set, subtract};
use super::subproblem::{Quota, Subproblem};
use crate::problem::{FlatLists, Model};

/// Open items are scanned in blocks of this many.
pub(super) const BLOCK: usize = 16;
pub(super) const MAX_NEEDY_ITEMS: usize = 1 << 14;
const ABSENT: u32 = u32::MAX;

/// Whether a table is likely to beat links: if it is small, or not too large and dense.
pub(super) fn suits_bits(table_bits: u64, entries: usize) -> bool {
    const SMALL_TABLE: u64 = 1 << 23;
    const DENSE_TABLE: u64 = 1 << 28;
    /// A table is dense if at least one bit in this many is set.
    const DENSE_ONE_IN: u64 = 64;
    let is_dense = table_bits <= DENSE_ONE_IN * entries as u64;
    table_bits <= SMALL_TABLE || (table_bits <= DENSE_TABLE && is_dense)
}

/// The forecast work of moving into a table of `options`, with `chosen` others taken before it.
pub(super) fn setup_work(model: &Model, options: usize, chosen: usize) -> usize {
    const FIXED_WORK: usize = 1000;
    const WORK_PER_ENTRY: usize = 6;
    FIXED_WORK + WORK_PER_ENTRY * likely_entries(model, options) + chosen
}

/// The entries of this many options of average length.
fn likely_entries(model: &Model, options: usize) -> usize {
    options * (model.entry_count() / model.option_count().max(1))
}

/// One item of one option, as the columns of the item and of its colour.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub item: u32,
    /// The options that agree with this one on the item. Without a colour it is [`ABSENT`].
    agreeing: u32,
}

pub(super) struct Table {
    /// The problem's number for each option.
    pub options: Vec<u32>,
    /// The items that need an option, then the other items, then one entry for each colour in use.
    pub quotas: Vec<Quota>,
    /// How many items need an option.
    pub needy: usize,
    /// Whether some item has room for several options.
    pub has_counts: bool,
    pub has_colors: bool,
    /// The words that the live options span.
    pub column_words: usize,
    /// For each of the quotas, the set of its options.
    columns: Vec<u64>,
    /// The cells of each option.
    cells: FlatLists<Cell>,
}

/// Maps the problem's items and colour ids to columns. It is kept from one table to the next, so
/// that a small table of a large problem is cheap.
#[derive(Default)]
pub(super) struct Numbering(Vec<u32>);

impl Table {
    pub(super) fn new(model: &Model, subproblem: Subproblem, numbering: &mut Numbering) -> Self {
        let Subproblem { options, mut quotas } = subproblem;
        if model.has_multiplicities() {
            quotas.sort_by_key(|quota| quota.need == 0);
        }
        let needy = quotas.partition_point(|quota| quota.need > 0);
        let has_counts = quotas.iter().any(|quota| quota.room > 1);

        // Colour ids are numbered after the items.
        let column_of = &mut numbering.0;
        column_of.resize(model.item_count() + model.color_id_count() + 1, ABSENT);
        for (column, quota) in quotas.iter().enumerate() {
            column_of[quota.item as usize] = column as u32;
        }
        let mut column_for = |item: u32| {
            let column = &mut column_of[item as usize];
            if *column == ABSENT {
                *column = quotas.len() as u32;
                quotas.push(Quota { item, need: 0, room: 1 });
            }
            *column
        };
        let cell_count = options.iter().map(|&option| model.span(option).len()).sum();
        let mut cells = FlatLists::with_capacity(options.len(), cell_count);
        for &option in &options {
            cells.push(model.entries(option).iter().map(|entry| Cell {
                item: column_for(entry.item),
                agreeing: match entry.color_id {
                    0 => ABSENT,
                    color_id => column_for(model.items().end + color_id),
                },
            }));
        }
        // The next table must find the numbering empty.
        for quota in &quotas {
            column_of[quota.item as usize] = ABSENT;
        }

        let column_words = options.len().div_ceil(64);
        let mut table = Self {
            columns: vec![0; quotas.len() * column_words],
            has_colors: quotas.iter().any(|quota| quota.item >= model.items().end),
            options,
            quotas,
            needy,
            has_counts,
            column_words,
            cells,
        };
        table.fill_columns();
        debug_assert!(table.columns_match_cells(), "each bit of a column is a cell");
        table
    }

    fn fill_columns(&mut self) {
        for option in 0..self.options.len() {
            let word = option / 64;
            let bit = 1 << (option % 64);
            for cell in self.cells.get(option) {
                self.columns[cell.item as usize * self.column_words + word] |= bit;
                if cell.agreeing != ABSENT {
                    self.columns[cell.agreeing as usize * self.column_words + word] |= bit;
                }
            }
        }
    }

    fn columns_match_cells(&self) -> bool {
        let cells = (0..self.options.len()).flat_map(|option| self.cells(option));
        let colored = cells.filter(|cell| cell.agreeing != ABSENT).count();
        size_of_set(&self.columns) as usize == self.cell_count() + colored
    }

    /// The work of a table for what is left in a matrix, if that suits one.
    pub(super) fn work_for(matrix: &Matrix) -> Option<usize> {
        /// Secondary items are not counted as they go, and are guessed from the live options.
        const OPTIONS_PER_COLUMN: usize = 8;
        let model = matrix.model();
        let options = matrix.live_count();
        let columns =
            (matrix.open_count() + model.color_id_count()).max(options / OPTIONS_PER_COLUMN);
        let table_bits = options as u64 * columns as u64;
        if matrix.open_count() > MAX_NEEDY_ITEMS
            || !suits_bits(table_bits, likely_entries(model, options))
        {
            return None;
        }
        let mut work = setup_work(model, options, matrix.chosen().len());
        if model.has_multiplicities() {
            // Then only a scan of the whole problem finds what is left.
            work += model.item_count() + model.option_count();
        }
        Some(work)
    }

    /// The work of building this table.
    pub(super) fn work(&self) -> u64 {
        (200 + 3 * self.cell_count() + self.columns.len()) as u64
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.total()
    }

    /// The cells of the items that need an option.
    pub(super) fn needy_cell_count(&self) -> usize {
        size_of_set(&self.columns[..self.needy * self.column_words]) as usize
    }

    /// Where the open items begin in a state.
    #[inline(always)]
    pub(super) fn first_open_bit(&self) -> usize {
        self.options.len().next_multiple_of(BLOCK)
    }

    pub(super) fn state_bits(&self) -> usize {
        self.first_open_bit() + self.needy
    }

    /// Sets the bits of the table's root in an empty state.
    pub(super) fn write_root(&self, state: &mut [u64]) {
        set_range(state, 0..self.options.len());
        set_range(state, self.first_open_bit()..self.state_bits());
    }

    #[inline(always)]
    pub(super) fn column(&self, item: usize) -> &[u64] {
        &self.columns[item * self.column_words..][..self.column_words]
    }

    #[inline(always)]
    pub(super) fn cells(&self, option: usize) -> &[Cell] {
        self.cells.get(option)
    }

    /// Clears the bits of an option's conflict row in a state.
    #[inline(always)]
    pub(super) fn clear_conflicts(&self, option: usize, state: &mut [u64]) {
        clear(state, option);
        for cell in self.cells(option) {
            let item = cell.item as usize;
            if self.quotas[item].room > 1 {
                continue;
            }
            if cell.agreeing == ABSENT {
                subtract(state, self.column(item));
            } else {
                let columns = self.column(item).iter().zip(self.column(cell.agreeing as usize));
                for (word, (rivals, agreeing)) in state.iter_mut().zip(columns) {
                    *word &= !rivals | agreeing;
                }
            }
            if item < self.needy {
                clear(state, self.first_open_bit() + item);
            }
        }
    }
}
