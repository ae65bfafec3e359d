//! The linear program of a node: a column for each option, and a row for each item that binds.
//!
//! It holds no bounds of its own. Those are read from the matrix, so one program serves a subtree.

use std::sync::{Arc, OnceLock};

use crate::engine::Matrix;
use crate::problem::FlatLists;
use crate::relax::journal::{OddSet, PricedRows, Row, binding_item};

/// Why the options of a row are limited. The limit follows from the matrix at any node.
#[derive(Clone)]
pub(super) enum RowKind {
    Item(u32),
    /// These options rule each other out.
    Clique(Arc<[u32]>),
    /// No two of these options can both be left out.
    AllButOne(Arc<[u32]>),
    /// Each takes room in two of these items.
    OddSet(Arc<[u32]>),
}

impl RowKind {
    /// How many more of its options a solution must have, and may have.
    #[inline]
    pub(super) fn quota(&self, matrix: &Matrix) -> (u32, u32) {
        match self {
            Self::Item(item) => (matrix.need(*item), matrix.usable_room(*item)),
            Self::Clique(_) => (0, 1),
            Self::AllButOne(members) => {
                let live = members.iter().filter(|&&option| matrix.is_live(option)).count() as u32;
                (live.saturating_sub(1), live)
            }
            Self::OddSet(items) => {
                let room: u32 = items.iter().map(|&item| matrix.usable_room(item)).sum();
                (0, room / 2)
            }
        }
    }
}

/// A row to be added.
pub(super) struct Cut {
    pub row: RowKind,
    pub options: Vec<u32>,
}

pub(crate) struct Program {
    kinds: Arc<[RowKind]>,
    price_limit: i64,
    /// The option of each column, ascending.
    options: Vec<u32>,
    columns: FlatLists<u32>,
    /// Built for the first pivot.
    rows: OnceLock<FlatLists<u32>>,
}

impl Program {
    fn new(kinds: Arc<[RowKind]>, options: Vec<u32>, columns: FlatLists<u32>) -> Self {
        let longest = (0..options.len()).map(|at| columns.get(at).len()).fold(0, usize::max);
        let price_limit = (1 << 61) / (longest as i64 + 1);
        Self { kinds, price_limit, options, columns, rows: OnceLock::new() }
    }

    /// The program over the live options. Colours are left to the cuts.
    pub(super) fn of(matrix: &Matrix) -> Self {
        let model = matrix.model();
        let binds = |item| matrix.need(item) > 0 || matrix.size(item) > matrix.room(item);
        let mut items = Vec::new();
        let mut row_of = vec![None; model.item_count()];
        for item in model.items().filter(|&item| binds(item)) {
            row_of[item as usize] = Some(items.len() as u32);
            items.push(RowKind::Item(item));
        }
        let options: Vec<u32> = matrix.live_options().collect();
        let mut columns = FlatLists::default();
        for &option in &options {
            let uncolored = model.entries(option).iter().filter(|entry| entry.color_id == 0);
            columns.push(uncolored.filter_map(|entry| row_of[entry.item as usize]));
        }
        Self::new(items.into(), options, columns)
    }

    /// The same rows, over some of the columns.
    pub(super) fn select(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut options = Vec::new();
        let mut columns = FlatLists::default();
        for column in (0..self.options.len()).filter(|&column| is_kept(column)) {
            options.push(self.options[column]);
            columns.push(self.column(column).iter().copied());
        }
        Self::new(Arc::clone(&self.kinds), options, columns)
    }

    /// The same columns, with some of the rows and then the cuts.
    pub(super) fn with_rows(&self, is_kept: &[bool], cuts: Vec<Cut>) -> Self {
        let mut kinds = Vec::new();
        let mut rows = FlatLists::default();
        for row in (0..self.kinds.len()).filter(|&row| is_kept[row]) {
            kinds.push(self.kinds[row].clone());
            rows.push(self.rows().get(row).iter().copied());
        }
        for Cut { row, options } in cuts {
            kinds.push(row);
            let columns =
                options.iter().filter_map(|option| self.options.binary_search(option).ok());
            rows.push(columns.map(|column| column as u32));
        }
        Self::new(kinds.into(), self.options.clone(), transposed(&rows, self.options.len()))
    }

    pub(crate) fn options(&self) -> &[u32] {
        &self.options
    }

    pub(crate) fn row_count(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn kinds(&self) -> &[RowKind] {
        &self.kinds
    }

    /// The work of one look at all of it.
    pub(crate) fn size(&self) -> usize {
        self.columns.total() + 4 * (self.options.len() + self.kinds.len())
    }

    /// The rows of a column.
    #[inline(always)]
    pub(super) fn column(&self, column: usize) -> &[u32] {
        self.columns.get(column)
    }

    /// The sum of a column's rows, each with its value.
    #[inline(always)]
    pub(super) fn dot(&self, column: usize, values: &[f64]) -> f64 {
        self.column(column).iter().map(|&row| values[row as usize]).sum()
    }

    /// The columns of each row.
    pub(super) fn rows(&self) -> &FlatLists<u32> {
        self.rows.get_or_init(|| transposed(&self.columns, self.kinds.len()))
    }

    /// The most that the live options can add to the gain, in integers and from any prices at all.
    ///
    /// A completion gains the price of each row for each of its options there, and beyond that the
    /// options' reduced gains. So no completion beats each price at the better end of its quota,
    /// together with all reduced gains that are positive. They are left in `reduced_gains`.
    pub(super) fn certify(
        &self,
        matrix: &Matrix,
        prices: impl Iterator<Item = f64>,
        gain: impl Fn(u32) -> i64,
        reduced_gains: &mut Vec<i64>,
    ) -> i128 {
        let prices: Vec<i64> = prices.map(|price| self.whole_price(price)).collect();
        let mut bound = 0;
        for (row, &price) in self.kinds.iter().zip(&prices) {
            let (need, room) = row.quota(matrix);
            bound += i128::from(price) * i128::from(if price > 0 { room } else { need });
        }
        reduced_gains.clear();
        let mut live = 0;
        for (column, &option) in self.options.iter().enumerate() {
            let mut reduced = 0;
            if matrix.is_live(option) {
                let paid: i64 = self.column(column).iter().map(|&row| prices[row as usize]).sum();
                reduced = gain(option) - paid;
                live += 1;
            }
            bound += i128::from(reduced.max(0));
            reduced_gains.push(reduced);
        }
        assert_eq!(live, matrix.live_count(), "a bound must take in every live option");
        bound
    }

    /// The rows that [`certify`](Self::certify) needs for its bound, with the prices that it uses.
    pub(super) fn priced_rows(
        &self,
        matrix: &Matrix,
        prices: impl Iterator<Item = f64>,
    ) -> PricedRows {
        let priced = self.kinds.iter().zip(prices.map(|price| self.whole_price(price)));
        let binding = priced.filter_map(|(row, price)| match row {
            RowKind::Item(item) => binding_item(matrix, *item, price),
            RowKind::Clique(members) => (price > 0).then(|| (Row::Clique(members.clone()), price)),
            RowKind::AllButOne(members) => {
                let (need, _) = row.quota(matrix);
                (price < 0 && need > 0).then(|| (Row::AllButOne(members.clone()), price))
            }
            RowKind::OddSet(items) if price > 0 => {
                Some((Row::OddSet(Box::new(OddSet::of(matrix, items)?)), price))
            }
            RowKind::OddSet(_) => None,
        });
        binding.collect()
    }

    /// Limits a price so that those of one column add up without overflow.
    #[inline]
    fn whole_price(&self, price: f64) -> i64 {
        (price as i64).clamp(-self.price_limit, self.price_limit)
    }
}

/// Turns columns into rows, or rows into columns. The result has `count` lists.
fn transposed(lists: &FlatLists<u32>, count: usize) -> FlatLists<u32> {
    lists.transpose_of(0..lists.len() as u32, count, |&member| member)
}
